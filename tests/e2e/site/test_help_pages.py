import re

import pytest
from playwright.sync_api import expect

from benchmarks.hosts import LOGIN_PAGE, Response
from lecturepages.support.toolchain import TEMPLATES
from tests.support.demo_driver import DemoDriver


def get_failed_checks(page):
    expect(page.locator(".verdict")).not_to_be_empty()
    failed_items = page.locator("[data-result=failed]").all()
    assert page.locator(".troubleshooting:visible").count() == len(failed_items)
    return {item.get_attribute("data-check") for item in failed_items}


def create_interceptor(path_substring, body, status=200):
    return lambda path, response: Response(status, body, {}) if path_substring in path else response


def test_python_check_passes_when_only_storage_fails(published_course, page):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('refused'); }")
    page.goto((published_course.output_directory / "check.html").as_uri())
    assert get_failed_checks(page) == {"storage"}
    expect(page.locator("[data-check=python] .result")).to_have_text("Passed")
    expect(page.locator(".verdict")).to_have_text("The demos work in this browser.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("requirement", "script", "blocked_path"),
    [
        ("webassembly", "delete window.WebAssembly", "nothing"),
        ("workers", "delete window.Worker", "nothing"),
        ("downloads", "", ".bin"),
        ("python", "", "/interpreter-"),
    ],
)
def test_failed_demo_links_to_check_page_that_names_requirement(
    requirement, script, blocked_path, published_course, serve, page
):
    host = serve(published_course.output_directory, "/course/")
    host.intercept_response = create_interceptor(blocked_path, LOGIN_PAGE)
    page.add_init_script(script)
    page.goto(f"{host.url}demos/line.html")
    DemoDriver(page, "line").wait_for_state("error").root.get_by_text("Check this browser").click()
    assert get_failed_checks(page) == {requirement}
    expect(page.locator(".verdict")).to_contain_text("cannot run here")


def test_check_page_runs_without_main_script_or_modern_syntax(published_course, serve, page):
    host = serve(published_course.output_directory, "/course/")
    host.intercept_response = create_interceptor("/page-", b"")
    page.add_init_script("delete Array.prototype.at; delete window.DecompressionStream")
    page.goto(f"{host.url}index.html")
    page.locator(".script-failed").get_by_role("link", name="Check this browser").click()
    assert get_failed_checks(page) == {"browser"}
    code = re.sub(r'"[^"\n]*"|//.*', "", (TEMPLATES / "check.js").read_text(encoding="utf-8"))
    assert not re.search(r"=>|`|\?[.?]|\.\.\.|\b(let|const|class|async|Promise|fetch)\b", code)


def test_404_page_links_to_site_from_any_depth(published_course, host, serve, page):
    """Covers a site without `url`, and a site served at a path other than its `url`."""
    for site_host, missing_path in [
        (host, "a/b%20c/d/"),
        (serve(published_course.output_directory, "/"), "gone.html"),
    ]:
        assert page.goto(site_host.url + missing_path).status == 404
        expect(page.locator("nav a").first).to_have_attribute("href", f"{site_host.url}index.html")
        page.locator("nav li a").first.click()
        expect(page.locator(".lecture-page")).to_be_visible()


def test_every_page_has_title_description_and_icon(site):
    for page in site.pages:
        head = site.files[page.path].decode().partition("</head>")[0]
        assert head.startswith("<!doctype html>"), page.path
        for pattern in ("<title>[^<]", '"description" content="[^"]', '<link rel="icon"'):
            assert re.search(pattern, head), (page.path, pattern)
