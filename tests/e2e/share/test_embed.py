import re

import pytest
from playwright.sync_api import expect

from tests.support.demo_driver import PHONE, DemoDriver
from tests.support.small_course import PUBLISHED_URL, TITLE, read_share_dialog

pytestmark = pytest.mark.slow

FITS_CONTENT = "Math.abs(document.body.offsetHeight - innerHeight) <= 1"
HAS_NO_OVERFLOW = (
    "(h => h.scrollHeight <= innerHeight && h.scrollWidth <= innerWidth)(document.documentElement)"
)


@pytest.fixture
def embed_setup(published_course, serve, page):
    """The site's host, a Moodle host on another origin, and the demo's embed snippet."""
    site_host, moodle = (
        serve(published_course.output_directory, "/course/"),
        serve(published_course.output_directory, moodle=True),
    )
    page.goto((published_course.output_directory / "demos/line.html").as_uri() + "#slope=4")
    _, snippet = read_share_dialog(page, page.locator(".demo-toolbar .open-share"))
    return site_host, moodle, snippet.replace(PUBLISHED_URL, site_host.url)


def wait_for_frame(locator):
    locator.content_frame.locator(":root[data-script=running]").wait_for()
    return locator.element_handle().content_frame()


def test_embeds_fit_content_and_start_only_when_visible(embed_setup, page):
    _, moodle, snippet = embed_setup
    spacer = '<p style="height: 1500px"></p>'
    collapsed_embed = f'<details style="width: 500px"><summary>Week 2</summary>{snippet}</details>'
    # Disable lazy loading, as some browsers and HTML editors do.
    moodle.outer_html = (collapsed_embed + spacer.join([snippet] * 4)).replace('loading="lazy"', "")
    page.goto(f"{moodle.origin}/outer")
    frames = page.locator("iframe").all()
    demos = [DemoDriver(frame.content_frame, "line") for frame in frames]
    assert demos[1].wait_until_live().get_readout("end") == "24"
    states = [demo.root.get_attribute("data-state") for demo in demos]
    assert states == ["static", "live", "static", "static", "static"]
    assert len(page.workers) == 1

    page.get_by_text("Week 2").click()
    for frame, demo in zip(frames, demos, strict=True):
        frame.scroll_into_view_if_needed()
        assert demo.wait_until_live().get_readout("end") == "24"
        wait_for_frame(frame).wait_for_function(f"{FITS_CONTENT} && {HAS_NO_OVERFLOW}")
        expect(frame.content_frame.locator(".site-header")).to_be_hidden()
    assert 440 < demos[0].root.locator(".chart-graphic svg").bounding_box()["width"] < 500
    assert frames[0].bounding_box()["height"] != frames[1].bounding_box()["height"]


def test_snippet_works_with_script_removed(embed_setup, page):
    site_host, moodle, snippet = embed_setup
    site_host.outer_html = moodle.outer_html = re.sub("<script>.*</script>", "", snippet)
    page.goto(f"{moodle.origin}/outer")
    expect(page.frame_locator("iframe").locator("[name=slope]")).to_be_in_viewport()
    assert page.locator("iframe").bounding_box()["height"] == 800
    link = page.get_by_role("link", name=f"Open “{TITLE}” in a new tab")
    assert link.get_attribute("href") == f"{site_host.url}demos/line.html#slope=4"

    # A same-origin embed needs no script, and a demo page needs no ?view=embed.
    site_host.outer_html = site_host.outer_html.replace("?view=embed", "")
    page.goto(f"{site_host.origin}/outer")
    wait_for_frame(page.locator("iframe")).wait_for_function(FITS_CONTENT)
    expect(page.frame_locator("iframe").locator(".site-header")).to_be_hidden()


def test_embedded_page_opens_links_in_new_tab(embed_setup, page):
    site_host, moodle, snippet = embed_setup
    moodle.outer_html = snippet.replace("demos/line.html", "第 1 课/one.html")
    page.goto(f"{moodle.origin}/outer")
    frame = wait_for_frame(page.locator("iframe"))
    with page.expect_popup() as popup:
        frame.get_by_text("the index").click()
    expect(popup.value.locator(".site-header")).to_be_visible()
    assert popup.value.url == f"{site_host.url}index.html" and "one.html" in frame.url


def test_embedded_controls_and_dialogs_stay_in_phone_viewport(embed_setup, host, new_page):
    site_host, moodle, snippet = embed_setup
    roc_snippet = snippet.replace(f"{site_host.url}demos/line", f"{host.url}demos/roc")
    moodle.outer_html = f'<meta name="viewport" content="width=device-width">{roc_snippet}'
    page = new_page(**PHONE | {"viewport": {"width": 360, "height": 640}})
    page.goto(f"{moodle.origin}/outer")
    frame = wait_for_frame(page.locator("iframe"))
    frame.wait_for_function(f"{FITS_CONTENT} && innerHeight > 1000 && {HAS_NO_OVERFLOW}")
    expect(DemoDriver(frame).get_slider("threshold")).to_be_in_viewport(ratio=1)
    frame.get_by_role("button", name="Classes", exact=True).click()
    controls = frame.locator(".controls")
    expect(controls).to_be_in_viewport(ratio=0.99)
    chart_bounds = frame.locator(".chart-graphic svg").first.bounding_box()
    assert chart_bounds["y"] + chart_bounds["height"] <= controls.bounding_box()["y"]
    assert controls.bounding_box()["height"] < 0.45 * 640
    frame.locator(".open-data").first.click()
    expect(frame.locator("dialog[open] table").first).to_be_visible()
    expect(frame.locator("dialog[open]")).to_be_in_viewport(ratio=1)
