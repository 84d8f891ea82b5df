"""History, scroll position, focus and demo state, across links within and between pages."""

import pytest
from playwright.sync_api import expect

from benchmarks.hosts import LOGIN_PAGE, Response
from tests.support.demo_driver import DemoDriver, reset_connection
from tests.support.small_course import DEMO

FILLER = "\n\n".join(f"Paragraph {index}." for index in range(30))
COURSE = {
    "demos/line.py": DEMO,
    "data.csv": "a,b\n",
    "1.md": "\n\n".join(
        [
            "# One",
            "[First link](2.md) and [the table](data.csv)",
            FILLER,
            "```{demo} line\n```",
            "[Skip ahead](#retraining)",
            FILLER,
            "## Retraining",
            "[Before](3.md), [the term](2.md#harmonic) and [after](3.md)",
            FILLER,
        ]
    ),
    "2.md": f"# Two\n\n{FILLER}\n\n## Harmonic\n\n[Preset](1.md#retraining)\n\n{FILLER}",
    "3.md": '# Three\n\n<a href="https://example.org/">Elsewhere</a>',
}


@pytest.fixture
def host(build, serve):
    return serve(build(COURSE), "/course/")


def get_link(page, name):
    return page.locator("main").get_by_role("link", name=name, exact=True)


def search_for(page, query):
    page.get_by_role("button", name="Search").click()
    page.get_by_label("Search for").fill(query)
    page.locator("dialog").get_by_role("link", name=query, exact=True).click()


def assert_tab_reaches(page, link_name):
    """Asserts that Tab focuses the link named `link_name` without scrolling the page."""
    page.evaluate("new Promise((resolve) => setTimeout(resolve))")
    scroll_position = page.evaluate("scrollY")
    page.keyboard.press("Tab")
    expect(get_link(page, link_name)).to_be_focused(timeout=2000)
    assert page.evaluate("scrollY") == scroll_position > 0


def test_back_and_search_restore_page_scroll_position_and_tab_order(host, page):
    page.goto(host.url + "1.html")
    page.locator(".menu").get_by_role("link", name="Retraining").click()
    page.evaluate("scrollBy(0, -120)")
    scroll_position = page.evaluate("scrollY")
    get_link(page, "the term").click()
    expect(page.locator("#harmonic")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("h1")).to_have_text("One")
    assert page.evaluate("scrollY") == scroll_position
    assert_tab_reaches(page, "after")
    page.go_back()
    expect(page.locator("h1")).to_be_in_viewport()

    search_for(page, "Retraining")
    assert_tab_reaches(page, "Before")
    search_for(page, "Harmonic")
    expect(page.locator("h1")).to_have_text("Two")
    assert_tab_reaches(page, "Preset")
    page.reload()
    expect(page.locator("#harmonic")).to_be_in_viewport()
    assert_tab_reaches(page, "Preset")


@pytest.mark.parametrize("origin", ["server", pytest.param("disk", marks=pytest.mark.slow)])
def test_anchors_keep_demo_state_and_back_reverts_pasted_url(host, page, new_page, origin):
    url = host.url + "1.html" if origin == "server" else (host.directory / "1.html").as_uri()
    page.goto(url)
    demo = DemoDriver(page, "line").wait_until_live()

    def assert_slope(slope, fragment):
        expect(demo.get_input("slope")).to_have_value(str(slope))
        assert demo.wait_until_idle().get_readout("end") == str(6 * slope)
        expect(page).to_have_url(url + fragment)

    page.goto(url + "#line.slope=4")
    assert_slope(4, "#line.slope=4")
    expect(demo.root).to_be_in_viewport()
    page.go_back()
    assert_slope(1, "")
    expect(page.locator("h1")).to_be_in_viewport()

    demo.set_controls(slope=2).set_controls(slope=3)
    get_link(page, "Skip ahead").click()
    assert_slope(3, "#retraining&line.slope=3")
    expect(page.locator("h2:target")).to_be_in_viewport()
    other_page = new_page()
    other_page.goto(page.url)
    expect(DemoDriver(other_page, "line").get_input("slope")).to_have_value("3")
    expect(other_page.locator("#retraining")).to_be_in_viewport()
    other_page.close()

    page.goto(url + "#line.slope=-2")
    assert_slope(-2, "#line.slope=-2")
    expect(demo.root).to_be_in_viewport()
    page.go_back()
    assert_slope(3, "#retraining&line.slope=3")
    # An anchor does not change demo state, so Back across it keeps a later edit.
    demo.set_controls(slope=5)
    page.go_back()
    assert_slope(5, "#line.slope=5")


def test_back_returns_to_slide_before_in_page_link(host, page):
    page.goto(host.url + "1.html?view=slides&slide=3")
    get_link(page, "Skip ahead").click()
    expect(page.locator("#retraining")).to_be_visible()
    page.go_back()
    expect(get_link(page, "Skip ahead")).to_be_visible()
    expect(page.locator("#retraining")).to_be_hidden()


@pytest.mark.slow
def test_failed_navigation_keeps_current_page(host, page):
    page.goto(host.url + "3.html")
    page.locator("a[rel=prev]").click()
    get_link(page, "Preset").click()
    demo = DemoDriver(page, "line").wait_until_live().set_controls(slope=2)
    url, entry_count = page.url, page.evaluate("history.length")
    notice = page.get_by_role("alert").filter(has_text="That page could not be loaded")
    host.intercept_response = reset_connection
    for link in [get_link(page, "the table"), page.locator(".site-title")]:
        link.click()
        expect(notice).to_be_visible()
        assert (page.url, page.evaluate("history.length")) == (url, entry_count)
        notice.get_by_role("button", name="Close").click()
    page.locator(".menu").get_by_role("link", name="One").click()
    assert demo.set_controls(slope=3).get_readout("end") == "18"

    page.go_back()
    for title in ["Two", "Three"]:
        page.go_back()
        expect(page.locator("h1")).to_have_text(title)
    page.context.set_offline(True)
    get_link(page, "Elsewhere").click()
    expect(notice).to_be_visible()
    page.context.set_offline(False)

    host.intercept_response = lambda *_: Response(503, b"Unavailable", {})
    notice.get_by_role("button", name="Close").click()
    page.locator(".site-title").click()
    expect(notice).to_be_visible()
    host.intercept_response = lambda _, response: response
    notice.get_by_role("button", name="Try again").click()
    expect(page.locator(".index-page")).to_be_visible()


@pytest.mark.slow
def test_login_redirect_is_not_treated_as_network_error(host, serve, page):
    login_host = serve(host.directory)
    login_host.outer_html = LOGIN_PAGE.decode()
    page.goto(host.url + "3.html")
    host.intercept_response = lambda *_: Response(
        303, b"", {"Location": f"{login_host.origin}/outer"}
    )
    page.locator(".site-title").click()
    expect(page.locator("h1")).to_have_text("Log in")


@pytest.mark.slow
def test_python_download_resumes_after_connection_reset(host, page):
    page.clock.install()
    host.intercept_response = lambda path, response: (
        reset_connection() if "/numpy-" in path else response
    )
    page.goto(host.url + "demos/line.html#slope=2.5")
    demo = DemoDriver(page, "line").wait_for_state("error")
    with page.expect_event("requestfailed", lambda request: "/numpy-" in request.url):
        page.clock.run_for(2000)
    host.intercept_response = lambda _, response: response
    page.clock.run_for(4000)
    assert demo.wait_until_live().get_readout("end") == "15"
    assert sum("/interpreter-" in path for path, *_ in host.request_log) == 1
