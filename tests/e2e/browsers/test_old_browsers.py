"""Old browsers are simulated by deleting a feature."""

import re

import pytest
from playwright.sync_api import expect

from lecturepages.support.toolchain import TEMPLATES
from tests.support.demo_driver import ROC_PAGE, SITE_SRC, DemoDriver

pytestmark = pytest.mark.slow


def test_check_page_lists_documented_browser_versions():
    docs = (SITE_SRC.parent / "docs/browsers.md").read_text(encoding="utf-8")
    check_page = (TEMPLATES / "check.html").read_text(encoding="utf-8")
    documented_versions = re.findall(r"^\|[^|]+\| (\d+) \| (\d+) \| ([\d.]+) \|$", docs, re.M)
    check_page_versions = re.findall(r"Edge (\d+), Firefox (\d+), or Safari (\d+\.\d)", check_page)
    assert check_page_versions == [documented_versions[0], documented_versions[-1]]


def test_unsupported_browser_shows_static_content_and_error(host, page):
    page.add_init_script("delete window.DecompressionStream")
    page.goto(host.url + ROC_PAGE)
    demo = DemoDriver(page).wait_for_state("error")
    expect(demo.root.locator(".chart-graphic svg").first).to_be_visible()
    expect(page.locator(".katex").first).to_be_visible()
    expect(demo.root.get_by_role("alert")).to_contain_text("too old")
    demo.root.get_by_text("Check this browser").click()
    expect(page.locator(".troubleshooting:visible")).to_contain_text("Firefox 114")


def test_check_page_passes_without_optional_features(host, page):
    page.add_init_script("delete Intl.Segmenter")
    page.goto(host.url + "check.html")
    expect(page.locator(".verdict")).to_have_text("The demos work in this browser.")
    expect(page.locator(".troubleshooting:visible")).to_contain_text("Firefox 125")


def test_scripts_avoid_methods_that_the_oldest_browsers_lack():
    pattern = re.compile(r"\.(with|toSpliced|toSorted|toReversed|throwIfAborted|timeout)\(")
    files = (TEMPLATES / "js").rglob("*.ts")
    assert [file.name for file in files if pattern.search(file.read_text("utf-8"))] == []
