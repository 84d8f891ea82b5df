"""Keeps a paragraph whole where a line of its formula resembles a list, underline or block."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from lecturepages.readers.markdown.maths import find_formulas
from lecturepages.readers.markdown.rules import FOREIGN_DIALECTS, get_line

_TEX_MARKUP = re.compile(r"\\[A-Za-z]|\^|_\{")
_UNDERLINE = re.compile(r"(?:=+|-+) *")
_CODE_SPAN = re.compile(r"(`+)[^`\n]+\1")
_FENCE_OR_HEADING = re.compile(r"\n\s*(?:```|~~~|:::|#+ )")
_MAX_LINE_COUNT = 100
"""Bounds the lookahead, so that text without blank lines parses in linear time."""


def formula_paragraphs_plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("lheading", "formula_paragraph", _parse_paragraph)


def _parse_paragraph(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    if state.env["dialect"] not in FOREIGN_DIALECTS:
        return False
    if not (formula_lines := _find_formula_lines(state, first, limit)):
        return False
    parent_type, state.parentType = state.parentType, "paragraph"
    end = first + 1
    while end < limit and (end in formula_lines or not _ends_paragraph(state, end, limit)):
        end += 1
    state.parentType = parent_type
    if end <= min(formula_lines):
        return False
    state.push("paragraph_open", "p", 1).map = [first, end]
    inline = state.push("inline", "", 0)
    inline.content = state.getLines(first, end, state.blkIndent, False).strip()
    inline.map, inline.children = [first, end], []
    state.push("paragraph_close", "p", -1)
    state.line = end
    return True


def _find_formula_lines(state: StateBlock, first: int, limit: int) -> set[int]:
    """The indices of the lines that start inside a formula, up to the next blank line."""
    end, limit = first + 1, min(limit, first + _MAX_LINE_COUNT)
    while end < limit and not state.isEmpty(end) and state.sCount[end] >= state.blkIndent:
        end += 1
    text = _CODE_SPAN.sub("code", state.getLines(first, end, state.blkIndent, False))
    indices = set[int]()
    for match in find_formulas(text) if "\n" in text else ():
        is_tex = match["dollars"] or _TEX_MARKUP.search(match[0])
        if is_tex and not _FENCE_OR_HEADING.search(match[0]):
            start = first + text.count("\n", 0, match.start()) + 1
            indices.update(range(start, start + match[0].count("\n")))
    return indices


def _ends_paragraph(state: StateBlock, index: int, limit: int) -> bool:
    if state.isEmpty(index):
        return True
    if state.is_code_block(index) or state.sCount[index] < 0:  # A lazy continuation line.
        return False
    return bool(_UNDERLINE.fullmatch(get_line(state, index))) or any(
        rule(state, index, limit, True) for rule in state.md.block.ruler.getRules("paragraph")
    )
