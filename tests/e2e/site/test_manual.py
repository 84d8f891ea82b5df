"""The manual builds as a site without a warning, and its gallery works."""

import re
import tomllib

import pytest
from playwright.sync_api import expect

from lecturepages.model.options import BuildOptions
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.integration.docs.manual import DOCS_DIRECTORY, extract_examples, read_page
from tests.support.demo_driver import DemoDriver

NEW_SETTINGS = {
    "fit_polynomial": {"degree": 6},
    "cluster_points": {"k": 2},
    "descend_gradient": {"momentum": 0.5},
    "learn_spiral": {"units": 5, "frame": 3},
    "compress_image": {"rank": 20},
    "sum_harmonics": {"terms": 9},
    "average_draws": {"n": 30},
    "swing_pendulum": {"damping": 0.6},
}


def test_gallery_has_eight_examples_of_at_most_25_lines():
    line_counts = [code.count("\n") for code in extract_examples("gallery.md", "python")]
    assert len(line_counts) == 8
    assert max(line_counts) <= 25


def test_contents_list_every_page():
    sections = tomllib.loads(read_page("site.toml"))["section"]
    listed_names = [*section["pages"] for section in sections]
    assert sorted([*listed_names, "index.md"]) == sorted(
        f.name for f in DOCS_DIRECTORY.glob("*.md")
    )


def test_every_complete_interact_example_is_live():
    fences = [
        (file.name, match[2])
        for file in DOCS_DIRECTORY.glob("*.md")
        for match in re.finditer(r"^(`{3,})(.*?)\n(.*?)^\1$", read_page(file.name), re.S | re.M)
        if re.search(r"import .*\binteract\b", match[3]) and "ipywidgets" not in match[3]
    ]
    assert fences
    assert [(name, info) for name, info in fences if not re.search(" (live|file=)", info)] == []


@pytest.mark.slow
def test_manual_builds_and_each_gallery_example_redraws(tmp_path, serve, page):
    write_site(
        build_site(DOCS_DIRECTORY, options=BuildOptions(is_strict=True)).files,
        tmp_path / "manual",
        DOCS_DIRECTORY,
    )
    page.goto(serve(tmp_path / "manual", "/manual/").url + "gallery.html")
    for function_name, settings in NEW_SETTINGS.items():
        demo = DemoDriver(page, f"gallery-{function_name}")
        demo.root.scroll_into_view_if_needed()
        demo.wait_until_live()
        expect(page.locator(".example", has=demo.root).locator("pre")).to_contain_text(
            function_name
        )
        chart = demo.root.locator(".chart-graphic").first
        picture = chart.screenshot()
        demo.set_controls(**settings)
        assert chart.screenshot() != picture, function_name
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
