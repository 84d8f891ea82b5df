"""Puts a rendered body into the page template, with the site's navigation."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from lecturepages.model import nodes as n
from lecturepages.model.course import INDEX
from lecturepages.model.messages import SiteConfig
from lecturepages.model.pages import PageTree, RenderedPage
from lecturepages.model.tree import find_nodes
from lecturepages.rendering.labels import Formulas, find_page_formulas
from lecturepages.rendering.math import typeset_formulas
from lecturepages.rendering.navigation import collapses_sections, create_menu
from lecturepages.rendering.page import PageRenderer, RenderContext, get_root
from lecturepages.rendering.popovers import format_popover_key, get_popover_content
from lecturepages.support.catalogue import use_language

NOT_FOUND_PAGE = "404.html"


class Popover(NamedTuple):
    key: str
    html: Markup
    page: RenderedPage
    """The page that the content comes from."""
    href: str


class Layout(NamedTuple):
    context: RenderContext
    config: SiteConfig
    credit: n.Nodes
    pages: Mapping[str, RenderedPage]
    """By path."""

    def get_root(self, path: str) -> str:
        # The 404 page is served at any depth, so only an absolute URL works there.
        return self.context.settings.url if path == NOT_FOUND_PAGE else get_root(path)

    def render_document(self, page: RenderedPage, is_single_file: bool = False) -> str:
        lectures, settings = tuple(self.context.lectures), self.context.settings
        index = lectures.index(page) if page in lectures else None
        index_page, menu = self.pages[INDEX], create_menu(lectures)
        is_named_by_index = settings.title == index_page.resolved.tree.title
        with use_language(page.language):
            html = self.context.templates.render(
                "page.html",
                root=self.get_root(page.path),
                page=page,
                body=page.body,
                pages=lectures,
                previous=lectures[index - 1] if index else None,
                next=lectures[index + 1] if index is not None and page != lectures[-1] else None,
                menu=menu,
                collapses_sections=collapses_sections(menu),
                popovers=list(self._render_popovers(page)),
                site_title=index_page.title if is_named_by_index else settings.title,
                site_title_html=index_page.title_html if is_named_by_index else settings.title,
                settings=settings,
                config=self.config,
                credit=PageRenderer(page.path, self.context).render(self.credit),
                is_single_file=is_single_file,
            )
            return self._mark_document(html) if self.context.is_instructor else str(html)

    def _mark_document(self, html: str) -> str:
        """Not in page.html, which a course may replace."""
        mark = str(self.context.templates.render("instructor-mark.html"))
        position = body.end() if (body := re.search(r"<body\b[^>]*>", html, re.I)) else len(html)
        return str(html[:position]) + mark + str(html[position:])

    def _render_popovers(self, page: RenderedPage) -> Iterator[Popover]:
        """One for each target of the links in `page`, and of the links in those popovers."""
        urls, keys = list(page.popover_urls), set[str]()
        for url in urls:
            if (key := format_popover_key(url)) in keys or not (source := self.pages.get(url.path)):
                continue
            keys.add(key)
            if not (nodes := get_popover_content(source.resolved.tree, url.fragment)):
                continue
            formulas: Formulas = {}
            if find_nodes(nodes, n.Formula):
                formulas = _load_formulas(source.resolved.tree, self.context.settings.macros)
            renderer = PageRenderer(page.path, self.context._replace(formulas=formulas))
            yield Popover(key, renderer.render(nodes), source, renderer.format_url(url) or "")
            urls += renderer.popover_urls


@lru_cache(maxsize=64)
def _load_formulas(page: PageTree, macros: frozendict[str, str]) -> Formulas:
    """Rendering `page` has put them in the cache, so this does not run KaTeX."""
    return typeset_formulas([find_page_formulas(page)], macros)
