"""Displays a dict of columns, or a pandas DataFrame or Series, as an HTML table."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from pycore._math_text import build_math_nodes
from pycore.demo.readouts import Node
from pycore.translation import translate

type Columns = list[tuple[str, list[object]]]
"""Headings with their cells. A DataFrame's headings need not be unique."""
_MAX_ROW_COUNT = 200


def format_cell(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, Integral):
        number = float(value) + 0.0
        if number != number:
            return translate("undefined")
        return f"{number:.0f}" if 1e6 <= abs(number) < 1e15 else f"{number:.6g}"
    return "" if value is None else str(value)


def convert_to_columns(table: Any) -> Columns:
    columns: Columns = []
    if hasattr(table, "iloc"):
        table = table.to_frame(table.name or "") if table.ndim == 1 else table
        if table.index.name or list(table.index) != list(range(len(table))):
            columns.append((str(table.index.name or ""), list(table.index)))
    lengths = {str(name): len(cells) for name, cells in table.items() if _is_column(cells)}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"The columns of a table differ in length: {lengths}")
    row_count = max(lengths.values(), default=1)
    return columns + [
        (str(name), list(cells) if _is_column(cells) else [cells] * row_count)
        for name, cells in table.items()
    ]


def _is_column(cells: object) -> bool:
    return isinstance(cells, list | tuple) or np.ndim(cells) > 0  # type: ignore[arg-type]


def build_table_node(columns: Columns) -> Node:
    row_count = len(columns[0][1]) if columns else 0
    alignments = [
        {"class": "number"} if all(isinstance(cell, Real | None) for cell in cells) else {}
        for _, cells in columns
    ]
    headings = [
        ["th", {"scope": "col", **alignment}, build_math_nodes(name)] if name else ["td", {}, []]
        for (name, _), alignment in zip(columns, alignments, strict=True)
    ]

    def build_row(index: int) -> Node:
        texts = (build_math_nodes(format_cell(cells[index])) for _, cells in columns)
        return ["tr", {}, [["td", *pair] for pair in zip(alignments, texts, strict=True)]]

    sections: list[Node] = [
        ["thead", {}, [["tr", {}, headings]]],
        ["tbody", {}, list(map(build_row, range(min(row_count, _MAX_ROW_COUNT))))],
    ]
    if row_count > _MAX_ROW_COUNT:
        caption = translate(
            "The first {shown} of {count} rows", shown=_MAX_ROW_COUNT, count=row_count
        )
        sections.insert(0, ["caption", {}, [caption]])
    region = {"class": "demo-table", "tabindex": "0", "role": "group"}
    return ["div", region | {"aria-label": translate("Table")}, [["table", {}, sections]]]
