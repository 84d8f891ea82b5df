"""A notebook's stored outputs in the browser."""

import pytest
from playwright.sync_api import expect

from lecturepages.export.single_file import create_single_file
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.support.notebooks import (
    create_code_cell,
    create_display,
    create_notebook,
    create_stream,
    encode_image,
)

SCRIPT = "<p id='origin'></p><script>document.querySelector('p').append(self.origin)</script>"
SVG = '<svg width="90" height="30"><rect width="90" height="30" fill="red"/></svg>'
TABLE = f"<table><tr>{'<td>a long value</td>' * 20}</tr></table>"


@pytest.mark.slow
def test_outputs_fit_a_phone_and_scripts_have_an_opaque_origin(course, tmp_path, serve, new_page):
    notebook = create_notebook(
        create_code_cell("a", create_display({"text/html": SCRIPT})),
        create_code_cell("b", create_display({"image/png": encode_image(900, 300)})),
        create_code_cell("c", create_display({"image/svg+xml": SVG})),
        create_code_cell("d", create_display({"text/html": TABLE}), create_stream("wide " * 99)),
    )
    site = build_site(source := course({"a.ipynb": notebook}))
    write_site(site.files, tmp_path / "out", source)
    (tmp_path / "single.html").write_bytes(create_single_file(site, "a"))
    host = serve(tmp_path / "out", "/course/")
    page = new_page(viewport={"width": 390, "height": 2000})
    for url in (f"{host.url}a.html", (tmp_path / "single.html").as_uri()):
        page.goto(url)
        frame = page.frame_locator(".output-frame").frame_locator("iframe")
        expect(frame.locator("#origin")).to_have_text("null")
        for image, width in zip(page.locator(".output-image").all(), (900, 90), strict=True):
            image.scroll_into_view_if_needed()
            expect(image).to_have_js_property("naturalWidth", width)
        assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.goto(host.url + next(path for path in site.files if "output" in path and ".html" in path))
    expect(page.frame_locator("iframe").locator("#origin")).to_have_text("null")
