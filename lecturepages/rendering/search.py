"""The search index: one entry for each section and glossary term."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote

from lecturepages.model import nodes as n
from lecturepages.model.pages import PageTree, SearchEntry
from lecturepages.model.tree import (
    extract_raw_text,
    get_children,
    is_footnote_link,
    iter_unfolded,
    separates_words,
)
from lecturepages.rendering.formula_markup import extract_mathml
from lecturepages.rendering.labels import Formulas, format_plain_label
from pycore.translation import translate

_FORMULA_PLACEHOLDER = "\ufffc"
_MAX_MATHML_LENGTH = 1_500
"""A longer formula would fill an excerpt, so it becomes an ellipsis."""


class _Keywords(NamedTuple):
    """Text that is searched, but is not prose and so appears in no excerpt."""

    text: str


type _Part = str | n.Formula | _Keywords


def create_search_entries(
    page: PageTree, title: n.Nodes, formulas: Formulas
) -> Iterator[SearchEntry]:
    if page.kind not in ("lecture", "demo"):
        return
    sections: list[tuple[str, n.Nodes, list[_Part]]] = [("", title, [])]
    for part in _iter_searchable(page.nodes):
        if isinstance(part, n.Heading | n.Term):
            sections.append((part.id, part.children, []))
        else:
            sections[-1][2].append(part)
    source = format_plain_label(title, formulas) if page.kind == "lecture" else translate("Demo")
    for anchor, heading_nodes, parts in sections:
        heading, heading_mathml = _join_prose(_iter_searchable(heading_nodes), formulas)
        text, text_mathml = _join_prose(parts, formulas)
        words = (*part.text.split() for part in parts if isinstance(part, _Keywords))
        keywords = " ".join(dict.fromkeys(words))
        url = quote(page.path) + (anchor and f"#{anchor}")
        yield SearchEntry(url, source, heading, text, keywords, (*heading_mathml, *text_mathml))


def _join_prose(parts: Iterable[object], formulas: Formulas) -> tuple[str, list[str]]:
    """The text with a placeholder for each formula, and the MathML of those formulas."""
    texts, mathml = [], []
    for part in parts:
        if isinstance(part, str):
            texts.append(part.replace(_FORMULA_PLACEHOLDER, ""))
        elif isinstance(part, n.Formula):
            is_short = len(element := extract_mathml(formulas[part].html)) <= _MAX_MATHML_LENGTH
            mathml += [element] * is_short
            text = _FORMULA_PLACEHOLDER if is_short else "…"
            texts.append(f" {text} " if part.is_display else text)
    return " ".join("".join(texts).split()), mathml


def _iter_searchable(nodes: Iterable[n.Node]) -> Iterator[_Part | n.Heading | n.Term]:
    """Text, and the nodes that start an entry. An excerpt of a task could give its answer away."""
    for node in iter_unfolded(nodes):
        match node:
            case n.Text():
                yield node.text
            case n.Heading(level=2 | 3) | n.Term() | n.Formula():
                yield node
            case n.TaskNode():
                yield " "
            case n.Attribute():
                pass
            case n.Element() if is_footnote_link(node):
                pass
            case n.Heading(level=1) | n.CodeBlock() | n.Element(name="table"):
                yield from (" ", _Keywords(_extract_keywords(node)))
            case n.CellNode():
                yield from (" ", _Keywords(node.code * (node.input_visibility == "visible")))
            case n.DemoNode(result=demo) if demo:
                charts = " ".join(chart["title"] for chart in demo.charts.values())
                yield _Keywords(f"{node.title} {charts} {demo.frame['sentence']}")
                yield from (" ", *_iter_searchable(node.children), " ")
            case _ if node.child_fields:
                separator = " " * separates_words(node)
                yield from (separator, *_iter_searchable(get_children(node)), separator)
            case _:
                yield extract_raw_text(node)


def _extract_keywords(node: n.Node) -> str:
    if isinstance(node, n.CodeBlock):
        return node.code
    return "".join(part for part in _iter_searchable(get_children(node)) if isinstance(part, str))
