import csv
import re
import struct
from urllib.parse import quote
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.support.demo_driver import DemoDriver
from tests.support.small_course import LABELS, PUBLISHED_URL, read_share_dialog, write_course

PAGE_PATH = quote("第 1 课/one.html")


def test_share_links_and_downloads_reflect_demo_state(published_course, serve, new_page):
    page = new_page(color_scheme="dark", permissions=["clipboard-read", "clipboard-write"])
    page.goto(serve(published_course.output_directory, "/preview/").url + PAGE_PATH)
    demo = DemoDriver(page, "line")
    button = demo.root.get_by_role("button", name="Share")
    # The link must include the page's initial value, since the demo page has another default.
    assert read_share_dialog(page, button)[0] == f"{PUBLISHED_URL}demos/line.html#slope=2"
    demo.wait_until_live().set_controls(slope=-3)
    assert (
        read_share_dialog(page, page.locator("nav .open-share"))[0]
        == f"{PUBLISHED_URL}{PAGE_PATH}#line.slope=-3"
    )
    button.press("Enter")
    page.get_by_role("button", name="Copy HTML").click()
    expect(page.locator(".share [role=status]")).to_have_text("Copied the HTML.")
    snippet = page.evaluate("navigator.clipboard.readText()")
    assert f'src="{PUBLISHED_URL}demos/line.html?view=embed#slope=-3"' in snippet
    assert not re.search(r"\\|\$\$|onload|<style", snippet)
    page.keyboard.press("Escape")
    expect(button).to_be_focused()

    demo.root.get_by_role("button", name="Data and downloads: Points").click()
    expect(page.locator("dialog.chart-data .dialog-title")).to_have_text("Points")
    rows = page.get_by_role("table", name="points").locator("tbody tr")
    expect(rows.locator("td:nth-child(2)")).to_have_text([str(-3 * x) for x in range(7)])
    assert rows.locator("td:nth-child(3)").all_text_contents() == LABELS

    def download_file(file_format):
        with page.expect_download() as download:
            page.get_by_role("button", name=file_format).click()
        assert download.value.suggested_filename == f"line-points.{file_format.lower()}"
        return download.value.path().read_bytes()

    escaped_labels = [f"'{label}" for label in LABELS[:5]] + LABELS[5:]
    lines = download_file("CSV").decode("utf-8-sig").splitlines()
    assert list(csv.reader(lines, quoting=csv.QUOTE_NONNUMERIC)) == [
        ["table", "x", "y", "label"],
        *(["points", x, -3 * x, label] for x, label in enumerate(escaped_labels)),
    ]
    svg = ElementTree.fromstring(download_file("SVG"))
    assert len(svg.findall(".//{*}path[@fill='#1565c0']")) == 7
    assert "−15" in svg.itertext()
    png = download_file("PNG")
    width, height = struct.unpack(">II", png[16:24])
    assert (
        width == 1600 and abs(height - width * int(svg.get("height")) / int(svg.get("width"))) < 1
    )
    read_pixels_script = """async (bytes) => {
        const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(image, 0, 0);
        const { data } = context.getImageData(0, 0, image.width, image.height);
        const pixels = new Uint32Array(data.buffer);
        return [pixels[0], pixels.includes(0xffc06515)];
    }"""
    assert page.evaluate(read_pixels_script, list(png)) == [0xFFFFFFFF, True]


def test_share_dialog_hides_embed_snippet_without_site_url(tmp_path, page):
    source = write_course(tmp_path / "course")
    write_site(build_site(source).files, tmp_path / "out", source)
    page.goto((tmp_path / "out/index.html").as_uri())
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_text("no published address")).to_be_visible()
    expect(page.get_by_role("button", name="Copy HTML")).to_be_hidden()


@pytest.mark.slow
def test_public_copy_shares_its_current_url(published_course, browser):
    """No request leaves the browser: the route fulfills each from the output directory."""
    with browser.new_context(offline=True) as context:
        page, upload_url = context.new_page(), "https://moodle.invalid/file/7/"
        context.route(
            "**/*",
            lambda route: route.fulfill(
                path=published_course.output_directory
                / route.request.url.removeprefix(upload_url).partition("?")[0]
            ),
        )
        page.goto(f"{upload_url}index.html?embed=1")
        assert read_share_dialog(page, page.locator(".open-share"))[0] == f"{upload_url}index.html"


@pytest.mark.slow
def test_svg_download_includes_draggable_point(site, dist, page):
    path = next(
        site_page.path
        for site_page in site.pages
        if site_page.kind == "demo" and 'class="handle"' in site_page.body
    )
    page.route("**/interpreter-*", lambda route: route.abort())  # Python is not needed.
    page.goto((dist / path).as_uri())
    chart = page.locator(".chart:has(.handle):visible").first
    handle, drawing = (
        chart.locator(selector).first.bounding_box()
        for selector in (".handle", ".chart-graphic svg")
    )
    chart.locator(".open-data").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").click()
    svg = ElementTree.parse(download.value.path()).getroot()
    for axis, dimension in [("x", "width"), ("y", "height")]:
        expected_fraction = (handle[axis] + handle[dimension] / 2 - drawing[axis]) / drawing[
            dimension
        ]
        actual_fraction = float(svg.find("{*}circle").get(f"c{axis}")) / float(svg.get(dimension))
        assert actual_fraction == pytest.approx(expected_fraction, abs=0.005)
