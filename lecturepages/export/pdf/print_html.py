"""Renders a page tree as static HTML for print, and parses it.

Authors' tags span nodes, and generated questions and outputs are HTML already, so only an HTML
parser can tell what contains what. The `print-…` elements are described in `converter.py`.
"""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element

import tinyhtml5
from markupsafe import Markup

from lecturepages.export.pdf.demos import render_demo, render_story
from lecturepages.export.pdf.dom import clear_element, get_classes, is_invisible
from lecturepages.export.pdf.tasks import render_task
from lecturepages.model import nodes as n
from lecturepages.model.pages import RenderedPage
from lecturepages.model.tree import find_nodes
from lecturepages.rendering.html import HtmlRenderer, format_url_suffix
from lecturepages.site.assembly import Site
from lecturepages.support.catalogue import use_language
from lecturepages.support.diagnostics import SourceLocation
from pycore._math_text import render_math_html
from pycore.translation import translate

SITE_SCHEME = "site:"
"""Starts a URL that is relative to the root of the site."""


class PrintDocument(NamedTuple):
    page: RenderedPage
    root: Element
    locations: dict[str, SourceLocation]
    """By the text of the comment that precedes the content from each."""


def split_site_url(url: str) -> tuple[str, str]:
    """The decoded path and anchor."""
    path, _, fragment = url.removeprefix(SITE_SCHEME).partition("#")
    return unquote(path.partition("?")[0]), unquote(fragment.partition("&")[0])


def render_print_document(site: Site, page: RenderedPage, has_credit: bool) -> PrintDocument:
    tree, renderer = page.resolved.tree, _PrintRenderer(page.path, site)
    with use_language(page.language):
        html = renderer.render_nodes(tree.nodes)
        if has_credit and site.layout.credit:
            html += f"<hr><small>{renderer.render_nodes(site.layout.credit)}</small>"
    document = tinyhtml5.parse(f"<!doctype html><body>{html}", namespace_html_elements=False)
    root = document.find("body")
    for element in root.iter():
        is_solution = "solution" in get_classes(element)
        if is_invisible(element) or (is_solution and not site.options.is_instructor):
            clear_element(element)
    _remove_unused_footnotes(root)
    if root.find(".//h1") is None:
        title = tree.title_nodes or (n.Text(SourceLocation(tree.file), tree.title),)
        heading = f"<h1>{renderer.render_nodes(title)}</h1>"
        root.insert(0, tinyhtml5.parse(heading, namespace_html_elements=False).find(".//h1"))
        root[0].tail, root.text = root.text, None
    return PrintDocument(page, root, {key: value for value, key in renderer.keys.items()})


def _remove_unused_footnotes(root: Element) -> None:
    """A footnote to a solution is part of that solution."""
    unused = {item.get("id"): item for item in root.iterfind(".//li[@class='footnote-item']")}

    def iter_references(element: Element) -> Iterator[str]:
        for child in element:
            if child.get("class") == "footnote-ref":
                yield from (link.get("href", "").rpartition("#")[2] for link in child)
            elif child.get("class") != "footnote-item":
                yield from iter_references(child)

    for number, item in enumerate(unused.values(), 1):
        item.set("value", str(number))
    references = list(iter_references(root))
    for reference in references:
        if reference in unused:
            references += iter_references(unused.pop(reference))
    for item in unused.values():
        clear_element(item)


class _PrintRenderer(HtmlRenderer):
    def __init__(self, path: str, site: Site) -> None:
        super().__init__(path)
        self._is_instructor = site.options.is_instructor
        self._page_url = site.settings.url and site.settings.url + quote(path)
        self.keys = dict[SourceLocation, str]()

    def format_url(self, url: n.SiteUrl) -> str:
        return SITE_SCHEME + quote(url.path) + format_url_suffix(url)

    def render_node(self, node: n.Node) -> str:
        html = self._render_content(node)
        match node:  # These may be inside a script or a text area, where a comment is text.
            case n.SiteUrl() | n.RawText(is_code=True) | n.HtmlTag(is_end=True):
                return html
        return html and f"<!--{self.keys.setdefault(node.location, str(len(self.keys)))}-->{html}"

    def _render_content(self, node: n.Node) -> str:
        match node:
            case n.Formula():
                template = '<span data-tex="{}" data-definitions="{}" display="{}"></span>'
                display = "block" if node.is_display else "inline"
                return str(Markup(template).format(node.tex, node.definitions, display))
            case n.Diagram():
                caption = translate("The source of a diagram, which the online page draws:")
                return f"<print-title>{caption}</print-title>{_render_code(node.code)}"
            case n.CodeBlock():
                return _render_code(node.code, node.language, node.emphasized_lines)
            case n.SourceListing():
                return _render_code(node.code, "python")
            case n.CellNode():
                return _render_code(node.code, "python") + self.render_nodes(node.children)
            case n.DemoNode():
                return render_demo(node, self, self._page_url)
            case n.Story():
                return render_story(node, self, self._page_url)
            case n.DemoReference() if not node.assignments:
                return render_math_html("".join(t.text for t in find_nodes([node], n.Text)))
            case n.TaskNode():
                starter = node.starter_code if isinstance(node, n.ExerciseNode) else None
                code = _render_code(starter.text, "python") if starter else ""
                return render_task(node, self, code, self._page_url, self._is_instructor)
            case n.Solution() if not self._is_instructor:
                return ""
            case n.Contents():  # The handout has its own table of contents.
                return ""
        return super().render_node(node)


def _render_code(code: str, language: str = "", emphasized_lines: tuple[int, ...] = ()) -> str:
    template = Markup('<pre data-language="{}" data-lines="{}">\n{}</pre>')
    return str(template.format(language, " ".join(map(str, emphasized_lines)), code))
