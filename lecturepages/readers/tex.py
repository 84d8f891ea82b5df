"""TeX as nodes."""

import html
import re
from collections.abc import Iterable, Iterator

from lecturepages.model.nodes import Eval, HtmlTag, Math, Node, RawText, Text, Url
from lecturepages.model.tree import create_element
from lecturepages.readers.markdown.maths import EVAL, extract_tex, find_formulas, is_display
from lecturepages.support.diagnostics import SourceLocation
from lecturepages.support.macros import EQUATION_REFERENCE

_LITERAL_TAGS = {"pre", "code", "svg"}


def read_tex(tex: str, start: SourceLocation, is_display: bool = False) -> Node:
    """A formula, or a link if `tex` is only a reference."""
    if reference := EQUATION_REFERENCE.fullmatch(tex.strip()):
        url = Url(start, reference["label"], "equation" if reference["parentheses"] else "number")
        return create_element(start, "a", href=url)
    parts: list[Node] = []
    position = 0
    for match in EVAL.finditer(tex):
        location = start.shift(tex.count("\n", 0, match.start()))
        parts.append(Text(start, tex[position : match.start()]))
        if not re.search(r"(?<!\\)%", EVAL.sub("", tex[: match.start()].rpartition("\n")[2])):
            parts.append(Eval(location, match[1].strip(), is_tex=True))
        position = match.end()
    return Math(start, (*parts, Text(start, tex[position:])), is_display)


def split_formulas(nodes: Iterable[Node]) -> Iterator[Node]:
    """The nodes of an HTML block, with the formulas in its text as nodes of their own."""
    literal_depth = 0
    for node in nodes:
        if isinstance(node, HtmlTag) and node.name in _LITERAL_TAGS:
            literal_depth = max(0, literal_depth + (-1 if node.is_end else 1))
        if not isinstance(node, RawText) or node.is_code or literal_depth:
            yield node
            continue
        position = 0
        for match in find_formulas(node.text):
            location = node.location.shift(node.text.count("\n", 0, match.start()))
            yield RawText(location, node.text[position : match.start()])
            yield read_tex(html.unescape(extract_tex(match)), location, is_display(match))
            position = match.end()
        yield RawText(node.location, node.text[position:])
