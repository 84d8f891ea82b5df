"""Converts an HTML table to a call of `data-table` in handout.typ."""

from collections import Counter
from collections.abc import Callable
from itertools import takewhile
from xml.etree.ElementTree import Element

from lecturepages.export.pdf.dom import get_classes, get_integer, get_style, get_text
from lecturepages.export.pdf.typst_code import format_array, format_call, format_colour

_ALIGNMENTS = ("left", "center", "right")
_MAX_COLUMN_SPAN = 100
_CELL_PADDING = 2.5
_INPUT_WIDTH = 12
"""Both are in characters."""


def convert_table(table: Element, convert_cell: Callable[[Element], str]) -> str:
    rows = [
        [cell for cell in row if cell.tag in ("td", "th")]
        for section in ("thead", "tbody", "tfoot")
        for row in table.iterfind(f"{section}/tr")
    ]
    header_count = len(table.findall("thead/tr")) or len(
        list(takewhile(lambda row: all(cell.tag == "th" for cell in row), rows[:1]))
    )
    header, body = list[str](), list[str]()
    occupied, min_widths = set[tuple[int, int]](), Counter[int]()
    for y, row in enumerate(rows):
        x, section_end = 0, header_count if y < header_count else len(rows)
        for cell in row:
            while (x, y) in occupied:
                x += 1
            max_span = min(max(1, get_integer(cell, "colspan", 1)), _MAX_COLUMN_SPAN)
            width = len(list(takewhile(lambda i: (x + i, y) not in occupied, range(max_span))))  # noqa: B023
            height = min(get_integer(cell, "rowspan", 1) or section_end, section_end - y)
            occupied.update((x + i, y + j) for i in range(width) for j in range(height))
            if width == 1:
                min_widths[x] = max(min_widths[x], _estimate_min_width(cell))
            position = {"x": x, "y": y, "colspan": width, "rowspan": height}
            (header if y < header_count else body).append(
                _format_cell(cell, convert_cell, position)
            )
    column_count = max((x + 1 for x, _ in occupied), default=1)
    return format_call(
        "data-table",
        str(column_count),
        format_array(header),
        format_array(body),
        has_inputs="true" * (table.find(".//input") is not None),
        min_characters=str(min_widths.total() + _CELL_PADDING * column_count),
    )


def _estimate_min_width(cell: Element) -> int:
    lengths = [
        len(word) if word.isascii() else min(len(word), 8) for word in get_text(cell).split()
    ]
    return max([*lengths, _INPUT_WIDTH * (cell.find(".//input") is not None)])


def _format_cell(
    cell: Element, convert_cell: Callable[[Element], str], position: dict[str, int]
) -> str:
    alignment = get_style(cell, "text-align") or cell.get("align", "")
    fill = format_colour(get_style(cell, "background(?:-color)?"))
    if get_classes(cell) & {"highlighted", "outlined"}:
        fill = f"{format_colour(cell.get('data-tone', '')) or 'gray'}.lighten(85%)"
    return format_call(
        "table.cell",
        format_call("strong", convert_cell(cell)) if cell.tag == "th" else convert_cell(cell),
        align=alignment if alignment in _ALIGNMENTS else None,
        fill=fill,
        **{name: str(value) for name, value in position.items()},
    )
