"""Renders a title, heading or description for use outside its page's text, as in a menu."""

from collections.abc import Iterable, Iterator, Mapping

from markupsafe import Markup

from lecturepages.model import nodes as n
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import find_nodes, iter_text_and_formulas
from lecturepages.rendering.formula_markup import format_plain_text
from lecturepages.rendering.math import TypesetFormula

type Formulas = Mapping[n.Formula, TypesetFormula]


def find_page_formulas(page: PageTree) -> list[n.Formula]:
    """Including those that only its front matter has."""
    return find_nodes((*page.nodes, *page.title_nodes, *page.description_nodes), n.Formula)


def render_label(nodes: Iterable[n.Node], formulas: Formulas) -> Markup:
    """Text and typeset formulas only, since a label is usually inside a link."""
    parts = _iter_parts(nodes, formulas)
    html = Markup().join(part if isinstance(part, str) else Markup(part.html) for part in parts)
    return html.strip()


def format_plain_label(nodes: Iterable[n.Node], formulas: Formulas) -> str:
    parts = _iter_parts(nodes, formulas)
    texts = (part if isinstance(part, str) else format_plain_text(part.html) for part in parts)
    return " ".join("".join(texts).split())


def _iter_parts(nodes: Iterable[n.Node], formulas: Formulas) -> Iterator[str | TypesetFormula]:
    for part in iter_text_and_formulas(nodes):
        if isinstance(part, str):
            yield part
        else:
            yield part.tex if formulas[part].error else formulas[part]
