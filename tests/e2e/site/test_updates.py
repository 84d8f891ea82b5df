"""The site is redeployed while a page from the previous build is open or cached."""

import pytest
from playwright.sync_api import expect

from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.support.demo_driver import DemoDriver
from tests.support.small_course import write_course

pytestmark = pytest.mark.slow


@pytest.fixture
def publish(tmp_path):
    """A function that optionally edits one source file, and rebuilds into the same directory."""
    source = write_course(tmp_path / "course")

    def publish_course(name="index.md", old="", new=""):
        text = (source / name).read_text(encoding="utf-8")
        (source / name).write_text(text.replace(old, new), encoding="utf-8")
        write_site(build_site(source).files, tmp_path / "out", source)
        return tmp_path / "out"

    return publish_course


def test_assets_from_different_builds_are_never_mixed(publish, serve, page):
    host = serve(publish(), "/course/")
    page.goto(f"{host.url}demos/line.html")
    demo = DemoDriver(page, "line").wait_until_live()

    def pop_downloaded_bundles():
        names = {
            path.rpartition("/")[2].partition("-")[0]
            for path, *_ in host.request_log
            if ".bin" in path
        }
        host.request_log.clear()
        return names

    assert "interpreter" in pop_downloaded_bundles()
    publish("第 1 课/one.md", "# One", "# Reworded")
    page.reload()
    demo.wait_until_live()
    assert pop_downloaded_bundles() == set()

    publish("demos/line.py", "6 * s.slope", "7 * s.slope")
    assert (
        demo.set_controls(slope=3).get_readout("end") == "18"
    )  # The open page still runs the old build.
    page.get_by_text("Contents", exact=True).click()
    page.locator(".menu").get_by_role("link", name="Reworded").click()
    expect(page.locator("h1")).to_have_text("Reworded")
    assert demo.wait_until_live().set_controls(slope=3).get_readout("end") == "21"
    assert pop_downloaded_bundles() <= {"course", "decoder"}


def test_text_update_invalidates_cached_pages_and_search_index(build, serve, page):
    def publish_edition(edition):
        return build({f"{name}.md": f"# {name}\n\n{name} {edition}" for name in "abc"})

    def follow_link(name):
        page.locator(f'.menu a[href="{name}.html"]').click()
        expect(page.locator("h1")).to_have_text(name)

    def assert_search_finds(edition):
        page.get_by_role("button", name="Search").click()
        page.get_by_label("Search for").fill(edition)
        expect(page.locator(".search [role=status]")).to_have_text("3 found.")
        page.locator(".search").get_by_role("button", name="Close").click()

    page.goto(serve(publish_edition("draft"), "/course/").url + "a.html")
    follow_link("c")
    follow_link("a")
    publish_edition("revised")
    assert_search_finds("revised")  # This page references a deleted search index.
    follow_link("c")
    expect(page.locator("main")).to_contain_text("c revised")
    publish_edition("final")
    page.go_back()
    expect(page.locator("main")).to_contain_text("a final")
    assert_search_finds("final")


def test_cached_iframe_with_deleted_assets_recovers_on_reload(publish, serve, page):
    host = serve(publish(), "/course/")
    frame = f'<iframe src="{host.url}demos/line.html" width=900></iframe>'
    host.outer_html = f"<details><summary>Week 2</summary>{frame}</details>"
    page.goto(f"{host.origin}/outer")
    publish("demos/line.py", "6 * s.slope", "7 * s.slope")
    page.get_by_text("Week 2").click()
    demo = DemoDriver(page.frame_locator("iframe"), "line").wait_for_state("error")
    demo.root.get_by_role("button", name="Reload the page").click()
    assert demo.wait_until_live().get_readout("end") == "7"
