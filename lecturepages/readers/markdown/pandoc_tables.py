"""Pandoc's grid, simple and multiline tables, and its captions below any table."""

import re
from itertools import pairwise
from textwrap import dedent
from typing import NamedTuple
from unicodedata import east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from lecturepages.readers.markdown.fences import Fence, create_directive_tokens
from lecturepages.readers.markdown.pandoc import parse_attributes
from lecturepages.readers.markdown.rules import (
    ALL_DIALECTS,
    get_line,
    push_blocks,
    tighten_paragraphs,
)

_BORDER = re.compile(r"\+(?:[-=:]+\+)+")
_DASH_GROUPS = re.compile(r"-{2,}(?: +-{2,})+")
_CAPTION = re.compile(
    r"(?:[Tt]able)?: +(?P<text>.*?)\s*(?P<attributes>\{\s*[#.a-z][^{}]*\})?", re.S
)
_ALIGNMENTS = {(True, True): "center", (False, True): "right"}


class _Cell(NamedTuple):
    text: str
    line_index: int
    column: int
    column_count: int = 1
    row_count: int = 1


def pandoc_tables_plugin(md: MarkdownIt) -> None:
    md.block.ruler.before("table", "grid_table", _parse_grid_table)
    md.block.ruler.before("table", "simple_table", _parse_simple_table)
    # The rules that end a block quotation also end a pipe table.
    md.block.ruler.before("table", "table_caption", _parse_caption, {"alt": ["blockquote"]})


def _push_table(
    state: StateBlock, rows: list[list[_Cell]], header_count: int, alignments: list[str], first: int
) -> None:
    state.push("table_open", "table", 1).map = [first, state.line]
    for section, tag, section_rows in (
        ("thead", "th", rows[:header_count]),
        ("tbody", "td", rows[header_count:]),
    ):
        if not section_rows:
            continue
        state.push(f"{section}_open", section, 1)
        for row in section_rows:
            state.push("tr_open", "tr", 1)
            for cell in row:
                token = state.push(f"{tag}_open", tag, 1)
                spans = {"colspan": cell.column_count, "rowspan": cell.row_count}
                token.attrs = {name: count for name, count in spans.items() if count > 1}
                if alignment := alignments[cell.column]:
                    token.attrs["style"] = f"text-align:{alignment}"
                tokens = push_blocks(state, cell.text, cell.line_index)
                tighten_paragraphs(tokens if "\n\n" not in cell.text.strip() else [])
                state.push(f"{tag}_close", tag, -1)
            state.push("tr_close", "tr", -1)
        state.push(f"{section}_close", section, -1)
    state.push("table_close", "table", -1)


def _split_columns(line: str) -> list[str]:
    """One entry for each column on screen, where a Chinese character takes two."""
    return [
        *([character, ""] if east_asian_width(character) in "WF" else [character])
        for character in line
    ]


def _align_row(line: str, edges: list[int]) -> list[str]:
    """A row with a bar for each edge is split there, however wide its cells are typed."""
    parts = re.split(r"(?<!\\)\|", line)
    columns = _split_columns(line)
    if len(parts) != len(edges) + 1 or len(columns) == edges[-1] + 1:
        return columns + [" "] * (edges[-1] + 1 - len(columns))
    cells = zip(parts[1:], pairwise(edges), strict=False)
    return [*(*["|", text, *[""] * (right - left - 2)] for text, (left, right) in cells), "|"]


def _parse_grid_table(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    if state.env["dialect"] not in ALL_DIALECTS or not _BORDER.fullmatch(get_line(state, first)):
        return False
    end = next((i for i in range(first, limit) if get_line(state, i)[:1] not in ("+", "|")), limit)
    lines = [get_line(state, index) for index in range(first, end)]
    if state.is_code_block(first) or len(lines) < 3 or not _BORDER.fullmatch(lines[-1]):
        return False
    borders = filter(_BORDER.fullmatch, lines)
    edges = sorted({*(match.start() for match in re.finditer(r"\+", line)) for line in borders})
    grid = [_align_row(line, edges) for line in lines]
    rules = [y for y, line in enumerate(lines) if re.search(r"\+[-=:]+\+", line)]
    if not (rows := _find_cells(grid, rules, edges, first)):
        return False
    header_count = next((i for i, y in enumerate(rules[:-1]) if "=" in lines[y]), 0)
    ruler = grid[rules[header_count]]
    alignments = [
        _ALIGNMENTS.get((ruler[left + 1] == ":", ruler[right - 1] == ":"), "")
        for left, right in pairwise(edges)
    ]
    state.line = end
    _push_table(state, rows, header_count, alignments, first)
    return True


def _find_cells(
    grid: list[list[str]], rules: list[int], edges: list[int], first: int
) -> list[list[_Cell]]:
    """`rules` are the lines between rows. The result is empty if the grid is malformed."""
    rows, covered = list[list[_Cell]](), set[tuple[int, int]]()
    for row, top in enumerate(rules[:-1]):
        rows.append([])
        for column, left in enumerate(edges[:-1]):
            if (row, column) in covered:
                continue
            columns, lower_rows = range(column + 1, len(edges)), range(row + 1, len(rules))
            end_column = next((i for i in columns if grid[top + 1][edges[i]] in ("|", "+")), 0)
            end_row = next(
                (i for i in lower_rows if grid[rules[i]][left + 1] in ("-", "=", ":")), 0
            )
            if not end_column or not end_row:
                return []
            covered |= {(y, x) for y in range(row, end_row) for x in range(column, end_column)}
            lines = (line[left + 1 : edges[end_column]] for line in grid[top + 1 : rules[end_row]])
            text = dedent("\n".join("".join(line).rstrip() for line in lines))
            rows[-1].append(
                _Cell(text, first + top + 1, column, end_column - column, end_row - row)
            )
    return rows


def _parse_simple_table(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """Groups of dashes mark the columns. Below a top border, blank lines separate the rows."""
    if state.env["dialect"] != "quarto" or state.is_code_block(first):
        return False

    def find_line(start: int, pattern: str) -> int:
        return next(
            (i for i in range(start, limit) if re.fullmatch(pattern, get_line(state, i))), limit
        )

    has_border = bool(re.fullmatch(r"-{4,}", get_line(state, first)))
    ruler = find_line(first + 1, r"[- ]*") if has_border else first + 1
    is_headless = bool(_DASH_GROUPS.fullmatch(get_line(state, first)))
    ruler = first if is_headless else ruler
    if (
        ruler + 1 >= limit
        or state.isEmpty(ruler + 1)
        or not _DASH_GROUPS.fullmatch(get_line(state, ruler))
    ):
        return False
    end = find_line(ruler + 1, r"-[- ]+" if has_border or is_headless else r"[- ]*")
    if end == limit and (has_border or is_headless):
        return False
    lines = state.getLines(first, end, state.blkIndent, False).split("\n")
    starts = [0, *[match.start() for match in re.finditer(r"-+", lines[ruler - first])][1:], None]

    def create_row(start: int, stop: int) -> list[_Cell]:
        grid = list(map(_split_columns, lines[start - first : stop - first]))
        texts = (
            "\n".join("".join(line[a:b]).strip() for line in grid) for a, b in pairwise(starts)
        )
        return [_Cell(text, start, column) for column, text in enumerate(texts)]

    breaks = [ruler, *filter(state.isEmpty, range(ruler, end)), end]
    spans = [(a + 1, b) for a, b in pairwise(breaks) if b > a + 1]
    if len(breaks) == 2 and not has_border:
        spans = [(index, index + 1) for index in range(ruler + 1, end)]
    header = [] if is_headless else [(first + has_border, ruler)]
    state.line = min(end + 1, limit)
    rows = [create_row(*span) for span in header + spans]
    _push_table(state, rows, len(header), [""] * len(starts), first)
    return True


def _parse_caption(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    if state.env["dialect"] not in ALL_DIALECTS or not _CAPTION.match(get_line(state, first)):
        return False
    end = next(filter(state.isEmpty, range(first, limit)), limit)
    match = _CAPTION.fullmatch(state.getLines(first, end, state.blkIndent, False).strip())
    if not match or not (state.env["dialect"] == "quarto" or "{#tbl-" in match[0]):
        return False
    if silent:
        return state.parentType == "table"
    if not state.tokens or state.tokens[-1].type != "table_close":
        return False
    start = next(
        index
        for index, token in reversed(list(enumerate(state.tokens)))
        if token.type == "table_open" and token.level == state.level
    )
    fence = Fence("table", match["text"], parse_attributes(match["attributes"] or ""))
    state.tokens[start:] = create_directive_tokens(fence, [first, end], state.tokens[start:])
    state.line = end
    return True
