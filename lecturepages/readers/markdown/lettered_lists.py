"""Pandoc's lists with letters, Roman numerals, `#.` or `(1)` as their markers."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from lecturepages.readers.markdown.rules import (
    get_line,
    push_blocks,
    tighten_paragraphs,
)

# "B. Russell" starts no list: a capital and a full stop need two spaces.
_MARKER = re.compile(
    r"(?:\((?P<enclosed>\d{1,3}|[a-zA-Z@]|[ivx]+|[IVX]+)\)"
    r"|(?P<plain>[a-z#]|[ivx]+|(?:[A-Z]|[IVX]{2,})(?=\)|\.  )|[IVX]{2,})(?P<suffix>[.)]))"
    r" {1,4}(?=\S)"
)
_FIRST_VALUES = {"a", "A", "i", "I"}
_ROMAN_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")


def lettered_lists_plugin(md: MarkdownIt) -> None:
    md.block.ruler.after("list", "lettered_list", _parse_list, {"alt": ["paragraph"]})


def _get_value(marker: re.Match[str]) -> str:
    return marker["enclosed"] or marker["plain"]


def _parse_list(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    dialect = state.env["dialect"]
    if dialect not in ("", "quarto") or state.is_code_block(first):
        return False
    if not (opening := _MARKER.match(get_line(state, first))):
        return False
    value = _get_value(opening)
    is_nested = state.blkIndent > 0 or state.env.get("is_in_lettered_list")
    if silent:  # Only a list within an item may directly follow text.
        return bool(is_nested) and value in _FIRST_VALUES
    if (value not in _FIRST_VALUES and dialect != "quarto") or re.match(r"p\. \d", opening.string):
        return False
    items = _find_items(state, first, limit, opening)
    is_tight = not any(state.isEmpty(index) for index in range(first, items[-1][1]))
    state.push("ordered_list_open", "ol", 1).attrs = _get_list_attributes(value)
    state.tokens[-1].map = [first, items[-1][1]]
    was_in_list, state.env["is_in_lettered_list"] = state.env.get("is_in_lettered_list"), True
    for start, end, marker_width in items:
        state.push("list_item_open", "li", 1).map = [start, end]
        tokens = push_blocks(state, _get_item_text(state, start, end, marker_width), start)
        tighten_paragraphs(tokens if is_tight else [])
        state.push("list_item_close", "li", -1)
    state.env["is_in_lettered_list"] = was_in_list
    state.push("ordered_list_close", "ol", -1)
    state.line = items[-1][1]
    return True


def _get_item_text(state: StateBlock, start: int, end: int, marker_width: int) -> str:
    text = get_line(state, start)[marker_width:] + "\n"
    for index in range(start + 1, end):
        # A line within a formula keeps its indentation, so that its minus starts no list.
        is_in_formula = text.count("$") % 2 and "\n\n" not in text
        indent = state.sCount[start] + marker_width * (not is_in_formula)
        text += state.getLines(index, index + 1, indent, True)
    return text


def _find_items(
    state: StateBlock, first: int, limit: int, opening: re.Match[str]
) -> list[tuple[int, int, int]]:
    """The first line, the end and the marker's width of each item."""
    items, interrupters = [(first, first + 1, opening.end())], state.md.block.ruler.getRules("list")
    for index in range(first + 1, limit):
        if not (line := get_line(state, index)):
            continue
        start, end, marker_width = items[-1]
        is_indented = state.sCount[index] >= state.sCount[start] + min(marker_width, 3)
        marker = None if is_indented else _MARKER.match(line)
        if (
            marker
            and marker["suffix"] == opening["suffix"]
            and state.sCount[index] >= state.blkIndent
        ):
            items.append((index, index + 1, marker.end()))
            continue
        is_lazy = end == index and not marker and not re.match(r"([-*+]|\d+[.)]|#+) ", line)
        is_lazy = is_lazy and not any(rule(state, index, limit, True) for rule in interrupters)
        if not is_indented and not is_lazy:
            break
        items[-1] = start, index + 1, marker_width
    return items


def _get_list_attributes(value: str) -> dict[str, str | int | float]:
    if not value.isalpha():
        return {"start": int(value)} if value.isdigit() else {}
    is_roman = value.lower() in _ROMAN_NUMERALS and value.lower() not in "vx"
    kind = "i" if is_roman else "a"
    start = _ROMAN_NUMERALS.index(value.lower()) if is_roman else ord(value[0].lower()) - ord("a")
    return {"type": kind.upper() if value.isupper() else kind} | (
        {"start": start + 1} if start else {}
    )
