"""A course overrides one template or colour, and inherits the other defaults."""

import pytest

from tests.support.courses import LINE_DEMO
from tests.support.demo_driver import DemoDriver

pytestmark = pytest.mark.slow


def test_custom_colors_templates_and_credit_apply_to_nested_page(build, serve, new_page):
    output_directory = build(
        {
            "site.toml": 'credit = "By [us](about.md), for $x$"',
            "about.md": "# About us",
            "one/two/a.md": "$\\orange{x}$\n:::{notes}\nSaid.\n:::\n```{demo} line\n```\nPlain.",
            "demos/line.py": LINE_DEMO,
            "style.css": ":root { --orange-light: #010203; --orange-dark: #fbfcfd }",
            "static/logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
            "templates/header.html": '<img alt="Logo" src="{{ root }}static/logo.svg">'
            '{% include "default/header.html" %}',
        }
    )
    page = new_page()
    page.goto(serve(output_directory, "/course/").url + "one/two/a.html")
    DemoDriver(page, "line").wait_until_live().set_controls(slope=1.25)
    get_style_script = "(node, name) => getComputedStyle(node)[name]"
    for scheme, colour in [("light", "rgb(1, 2, 3)"), ("dark", "rgb(251, 252, 253)")]:
        page.emulate_media(color_scheme=scheme)
        assert (
            page.locator('.chart-graphic [stroke="#b84f00"]').evaluate(get_style_script, "stroke")
            == colour
        )
        assert page.locator(".katex [data-tone]").evaluate(get_style_script, "color") == colour
    assert page.locator("body").evaluate(get_style_script, "backgroundColor") == "rgb(20, 23, 28)"
    notes_bounds, paragraph_bounds = (
        page.get_by_text(text).bounding_box() for text in ("Said.", "Plain.")
    )
    assert (notes_bounds["x"], notes_bounds["width"]) == (
        paragraph_bounds["x"],
        paragraph_bounds["width"],
    )
    assert page.get_by_alt_text("Logo").evaluate("image => image.naturalWidth") == 9
    assert page.locator(".site-header").is_visible()
    page.get_by_role("link", name="us", exact=True).click()
    page.get_by_role("heading", name="About us").wait_for()
