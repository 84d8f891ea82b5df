"""A confusion matrix as a chart, with one dot per case."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pycore.demo import Cell, Grid, Table, stack

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

# Bounds of the cell area, in pixels from the chart's top left corner.
LEFT, TOP, RIGHT, BOTTOM = 68, 46, 314, 218
MAX_DOTS = 600


def build_matrix_tables(grid: Grid, counts: Sequence[Sequence[int]] = ()) -> dict[str, Table]:
    """Return the tables for `create_matrix_chart`. Omit dots if `counts` totals over `MAX_DOTS`."""
    class_count = len(grid.rows)
    width, height = (RIGHT - LEFT) / class_count, (BOTTOM - TOP) / class_count
    cells = [_to_cell(cell) for row in grid.cells for cell in row]
    tones = [cell.tone or "ink" for cell in cells]
    x = LEFT + width * (np.arange(class_count * class_count) % class_count)
    y = TOP + height * (np.arange(class_count * class_count) // class_count)
    boxes = {"x": x + 1.5, "y": y + 1.5, "x2": x + width - 1.5, "y2": y + height - 1.5}
    links = [cell.linked for cell in cells]
    is_lit = np.array([cell.lit for cell in cells])
    is_outlined = np.array([cell.outlined for cell in cells])
    dot_counts = [count for row in counts for count in row]
    if not dot_counts or sum(dot_counts) > MAX_DOTS:
        dot_counts = [0] * class_count * class_count
    headings = [_to_cell(heading) for heading in (*grid.columns, *grid.rows)]
    heading_x = np.append(x[:class_count] + width / 2, [LEFT - 28] * class_count)
    heading_y = np.append([TOP - 23] * class_count, y[::class_count] + height / 2 - 6)
    heading_columns = {
        "x": heading_x,
        "y": heading_y,
        "tone": [heading.tone or "ink" for heading in headings],
    }
    texts = [cell.text for cell in cells]
    font_sizes = [14 if len(text) < 8 else 12 for text in texts]  # Fits "undefined".
    cell_table = boxes | {"tone": np.array(tones), "linked": np.array(links)}
    return {
        "cells": cell_table,
        "shading": {column: values[is_lit] for column, values in cell_table.items()},
        "outlines": {side: coordinates[is_outlined] for side, coordinates in boxes.items()},
        "dots": _build_dot_table(dot_counts, cells, x + 7, y + 24, width - 14, height - 29),
        "values": {"x": x + 7, "y": y + 14, "label": texts, "size": font_sizes},
        "notes": {"x": x + width - 7, "y": y + 14, "label": [cell.note for cell in cells]},
        "headings": heading_columns | {"label": [heading.text for heading in headings]},
        "heading_notes": heading_columns | {"label": [heading.note for heading in headings]},
        "column_title": {"x": (LEFT + RIGHT) / 2, "y": 4, "label": grid.column_title},
        "row_title": {"x": 3, "y": (TOP + BOTTOM) / 2, "label": grid.row_title},
    }


def _to_cell(content: str | Cell) -> Cell:
    return content if isinstance(content, Cell) else Cell(content)


def _build_dot_table(
    dot_counts: list[int],
    cells: list[Cell],
    x: np.ndarray,
    y: np.ndarray,
    width: float,
    height: float,
) -> Table:
    """Lay out each cell's dots from its (x, y), at a pitch that fits the largest count."""
    pitch = 14.0
    while (width // pitch) * (height // pitch) < max(dot_counts):
        pitch *= 0.95
    grid_indices = [np.divmod(np.arange(count), width // pitch) for count in dot_counts]
    return stack(
        *(
            {
                "x": left + pitch * (column + 0.5),
                "y": top + pitch * (row + 0.5),
                "tone": cell.tone or "ink",
                "linked": cell.linked,
                "size": round((0.72 * pitch) ** 2),
            }
            for (row, column), cell, left, top in zip(grid_indices, cells, x, y, strict=True)
        )
    )


def create_matrix_chart(title: str) -> AnyChart:
    import altair as alt

    from lecturepages.charts import Axis, Plot

    plot = Plot(title, Axis("", (0, RIGHT + 2)), Axis("", (BOTTOM + 2, 0)))
    size = alt.Size("size:Q", scale=None)
    return plot.of(
        plot.boxes("cells", "tone", cornerRadius=4, opacity=0.04),
        plot.boxes("shading", "tone", cornerRadius=4, opacity=0.2),
        plot.boxes("cells", "line", cornerRadius=4, filled=False, strokeWidth=1),
        plot.boxes("outlines", cornerRadius=4, filled=False, strokeWidth=2),
        plot.points("dots", "tone").encode(size=size),
        plot.labels("values", align="left", fontWeight="bold").encode(size=size),
        plot.labels("notes", align="right"),
        plot.labels("headings", "tone", fontSize=14, fontWeight="bold"),
        plot.labels("heading_notes", "tone", dy=14, fontSize=11),
        plot.labels("column_title", "grey"),
        plot.labels("row_title", "grey", angle=270),
    )
