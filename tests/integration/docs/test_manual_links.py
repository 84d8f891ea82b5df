"""Every relative link in the manual resolves to a file, and to a heading in it."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from tests.support.courses import PROJECT

PAGES = sorted([*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")])


@cache
def render_page(page):
    markdown = MarkdownIt().enable("table").use(anchors_plugin, max_level=6)
    return markdown.render(page.read_text(encoding="utf-8"))


def extract_urls(page):
    return re.findall(r'<(?:a href|img src)="([^"]*)"', render_page(page))


def is_valid_url(url, page):
    parts = urlsplit(url)
    if parts.scheme:
        return True
    target = page.parent / unquote(parts.path or page.name)
    if not target.exists():
        return False
    return not parts.fragment or f'id="{parts.fragment}"' in render_page(target)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    assert [url for url in extract_urls(page) if not is_valid_url(url, page)] == []


def test_readme_links_to_every_page():
    linked_files = {PROJECT / urlsplit(url).path for url in extract_urls(PROJECT / "README.md")}
    assert set(PROJECT.glob("docs/*.md")) - linked_files <= {PROJECT / "docs/index.md"}
