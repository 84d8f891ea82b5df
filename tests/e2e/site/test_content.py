"""Tabs, diagrams, videos and citations in the browser."""

import pytest
from playwright.sync_api import expect

from lecturepages.export.single_file import create_single_file
from lecturepages.model.options import BuildOptions
from lecturepages.site.build import build_site
from lecturepages.site.writer import write_site
from tests.support.courses import write_files

pytestmark = pytest.mark.slow
FILES = {
    "index.md": "# Home\n\n[To the second tab](a.md#inner)",
    "works.bib": "@book{key, author = {Ada Lovelace}, title = {Notes}, year = 1843}",
    "a.md": """# Tabs

=== "One"
    First panel

=== "Two"
    ## Inner

```{bilibili} BV1ab411c7de
```

```{youtube} abcdefghijk
```

See [@key].

    total = first_value + second_value + third_value + fourth_value + fifth_value
""",
    "b.md": "# Diagram\n\n```mermaid\ngraph TD\nScores-->Decision\n```\n\nBelow",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    source, output = (
        write_files(tmp_path_factory.mktemp("content"), FILES),
        tmp_path_factory.mktemp("out"),
    )
    site = build_site(source, options=BuildOptions(is_strict=True))
    write_site(site.files, output, source)
    return site, output


def test_tabs_citations_and_videos_work_after_navigation(built, serve, browser):
    host, remote_urls = serve(built[1], "/"), []
    with browser.new_context(viewport={"width": 390, "height": 800}) as context:
        # The player's request is answered here, and never sent.
        context.route(
            lambda url: not url.startswith(host.url),
            lambda route: (remote_urls.append(route.request.url), route.fulfill(body="Player")),
        )
        page = context.new_page()
        page.goto(host.url)
        page.get_by_role("link", name="To the second tab").click()
        expect(page.get_by_role("heading", name="Inner")).to_be_visible()
        expect(page.get_by_text("First panel")).to_be_hidden()
        page.emulate_media(media="print")
        expect(page.get_by_text("First panel")).to_be_visible()
        page.emulate_media(media="screen")
        page.get_by_role("button", name="One").press("Enter")
        expect(page.get_by_text("First panel")).to_be_visible()
        expect(page.get_by_role("heading", name="Inner")).to_be_hidden()
        assert page.evaluate("document.documentElement.scrollWidth") == 390

        page.get_by_role("link", name="Lovelace, 1843").click()
        expect(page.get_by_text("Ada Lovelace (1843)")).to_have_count(2)
        page.keyboard.press("Escape")

        assert remote_urls == []
        height = page.evaluate("document.body.scrollHeight")
        for index, name in enumerate(["Bilibili", "YouTube"]):
            page.get_by_role("link", name=f"Play on {name}").click()
            expect(page.frame_locator("main iframe").nth(index).locator("body")).to_have_text(
                "Player"
            )
        assert page.evaluate("document.body.scrollHeight") == height
    assert remote_urls == [
        "https://player.bilibili.com/player.html?bvid=BV1ab411c7de",
        "https://www.youtube-nocookie.com/embed/abcdefghijk?autoplay=1",
    ]
    assert not [path for path, *_ in host.request_log if "mermaid" in path]


def test_diagram_is_drawn_from_disk_and_in_a_single_file(built, page, tmp_path):
    site, output = built
    (single_file := tmp_path / "b.html").write_bytes(create_single_file(site, "b"))
    for file in (output / "b.html", single_file):
        page.goto(file.as_uri(), wait_until="commit")
        height = page.locator(".diagram").bounding_box()["height"]
        expect(page.locator(".diagram svg .node")).to_have_text(["Scores", "Decision"])
        assert page.locator(".diagram").bounding_box()["height"] == height
    assert b"mermaid" not in create_single_file(site, "a")
