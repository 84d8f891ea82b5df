"""Derives a page's title and description from its tree."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from textwrap import shorten

from lecturepages.model import nodes as n
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import (
    create_element,
    extract_text,
    find_nodes,
    get_children,
    iter_text_and_formulas,
    iter_unfolded,
    transform,
)
from lecturepages.support.diagnostics import SourceLocation

_MAX_DESCRIPTION_LENGTH = 160
_INLINE_MATH = re.compile(r"(?<!\\)\$(?=\S)([^$]+)(?<=[^\s\\])\$(?!\d)")
_FORMULA_PLACEHOLDER = "\ufffc"


def add_metadata(page: PageTree, macro_definitions: str) -> PageTree:
    """Also adds the `<h1>` and the index's contents, where the author wrote none."""
    if page.kind == "demo":
        results = [demo.result for demo in find_nodes(page.nodes, n.DemoNode) if demo.result]
        return replace(page, description=results[0].frame["sentence"] if results else "")
    if page.kind not in ("index", "lecture"):
        return page
    nodes, location = page.nodes, SourceLocation(page.file)
    headings = [node for node in _walk_exposed(nodes) if isinstance(node, n.Heading)]
    first = next((h for i, h in enumerate(headings) if h.level <= (1 if i else 2)), None)
    heading = _create_label(first.children if first else (), location)
    title = _read_label(page.title, location, macro_definitions) or heading
    title = title or (n.Text(location, page.navigation.label or _get_default_title(page)),)
    if not any(h.level == 1 and h.children for h in headings):
        if first and heading and not page.title:  # A first ## heading becomes the <h1>.
            nodes = transform(nodes, lambda x: [replace(first, level=1)] if x is first else None)
        else:
            nodes = (create_element(location, "h1", *title), *nodes)
    if page.kind == "index" and not find_nodes(nodes, n.Contents):
        nodes = (*nodes, n.Contents(location))
    summaries = (
        _create_label(iter_unfolded(node.children), location, _MAX_DESCRIPTION_LENGTH)
        for node in _walk_exposed(nodes)
        if isinstance(node, n.Paragraph) and not node.is_tight
    )
    description = _read_label(page.description, location, macro_definitions)
    description = description or next(filter(None, summaries), ())
    page = replace(page, nodes=nodes, title_nodes=title, description_nodes=description)
    return replace(page, title=extract_text(title), description=extract_text(description))


def _read_label(text: str, location: SourceLocation, macro_definitions: str) -> n.Nodes:
    """Front matter is plain text, except for `$…$`."""
    return tuple(
        n.Formula(location, part, False, macro_definitions) if index % 2 else n.Text(location, part)
        for index, part in enumerate(_INLINE_MATH.split(text))
        if part
    )


def _create_label(nodes: Iterable[n.Node], location: SourceLocation, width: int = 1000) -> n.Nodes:
    """The text and inline formulas of `nodes`, shortened to `width` characters."""
    parts = list(iter_text_and_formulas(nodes))
    formulas = (part for part in parts if isinstance(part, n.Formula))
    text = "".join(
        part.replace(_FORMULA_PLACEHOLDER, "") if isinstance(part, str) else _FORMULA_PLACEHOLDER
        for part in parts
    )
    return tuple(
        next(formulas) if part == _FORMULA_PLACEHOLDER else n.Text(location, part)
        for part in re.split(f"({_FORMULA_PLACEHOLDER})", shorten_text(text, width))
        if part
    )


def shorten_text(text: str, width: int) -> str:
    shortened = shorten(text, width, placeholder="…")
    if shortened == "…":  # Chinese has no spaces to break at.
        return text.strip()[: width - 1] + "…" * (len(text) >= width)
    return shortened


def _get_default_title(page: PageTree) -> str:
    is_directory_page = page.file.stem.lower() in ("index", "readme") and "/" in page.path
    return page.file.parent.name if is_directory_page else page.file.stem


def _walk_exposed(nodes: Iterable[n.Node]) -> Iterator[n.Node]:
    """The nodes that a reader sees without opening or answering anything."""
    for node in iter_unfolded(nodes):
        yield node
        yield from _walk_exposed(
            node.prompt if isinstance(node, n.TaskNode) else get_children(node)
        )
