"""Collects the tables of one chart, and counts what they cannot show."""

from collections import Counter
from typing import Any

import numpy as np

from pycore._interact.axes import is_graph
from pycore._interact.layout import ChartLayout
from pycore._interact.panel import Panel
from pycore._interact.series import Series
from pycore._math_text import format_plain_text
from pycore.demo import Table, stack
from pycore.plot._arrays import Array
from pycore.plot.marks import Mark
from pycore.translation import mark_message

UNDEFINED = mark_message("Not drawn, as they are undefined or infinite: {count} of the values.")
NOT_POSITIVE = mark_message("Not drawn, as a log axis has no 0 or below: {count} of the values.")
OUTSIDE_AXES = mark_message("Beyond the axes: {count} of the points.")
CURVE_OUTSIDE_AXES = mark_message("Part of a curve lies beyond the axes.")
OUTSIDE_BINS = mark_message("Beyond the bins: {count} of the values.")
OUTSIDE_COLOURS = mark_message("Beyond the range of colours: {count} of the values.")


class Canvas:
    def __init__(self, panel: Panel, layout: ChartLayout) -> None:
        self.panel, self.layout = panel, layout
        self.x, self.y = panel.create_scales(layout)
        self.colour_limits = panel.find_colour_limits(layout)
        self.omissions = Counter[str]()
        """The number of values for each of this module's messages."""
        self._rows: dict[str, list[Table]] = {}

    def add_rows(self, table: str, **columns: Any) -> None:
        self._rows.setdefault(table, []).append(columns)

    def add_points(self, table: str, series: Series, x: Array, y: Array, **columns: Any) -> None:
        """Rows in data coordinates. On an axis of categories, they also get their names."""
        for axis, positions in ((self.panel.x, x), (self.panel.y, y)):
            if axis.categories and f"{axis.name}_name" not in columns:
                names = dict(enumerate(map(format_plain_text, axis.categories)))
                columns[f"{axis.name}_name"] = [names.get(p, "") for p in positions.tolist()]
        self.add_rows(table, series=series.name, x=x, y=y, **columns)

    def check_points(self, x: Array, y: Array, *, curve: Mark | None = None) -> Array:
        """Count the points that will not be seen. Return whether each can be drawn at all."""
        is_undefined = np.isnan(x) | np.isnan(y)
        is_drawable = ~np.isnan(self.x.project(x) + self.y.project(y))
        is_beside, is_outside = self.x.is_outside(x), self.y.is_outside(y)
        # The graph of a function is expected to continue to the left and right.
        is_expected = curve is not None and is_graph(curve) and not is_beside[is_drawable].all()
        if is_expected:
            is_outside &= np.convolve(~is_beside, [1, 1, 1])[1:-1] > 0  # With their neighbours.
        else:
            is_outside |= is_beside
        self.omissions[UNDEFINED] += int(is_undefined.sum())
        self.omissions[NOT_POSITIVE] += int((~is_drawable & ~is_undefined).sum())
        message = CURVE_OUTSIDE_AXES if curve else OUTSIDE_AXES
        self.omissions[message] += int((is_outside & is_drawable).sum())
        return is_drawable

    def check_colours(self, values: Array, limits: tuple[float, float]) -> None:
        low, high = sorted(limits)
        tolerance = 1e-9 * (high - low)
        is_outside = (values < low - tolerance) | (values > high + tolerance)
        self.omissions[OUTSIDE_COLOURS] += int(np.count_nonzero(is_outside))
        self.omissions[UNDEFINED] += int(np.count_nonzero(np.isnan(values)))

    def create_tables(self) -> dict[str, Table]:
        tables: dict[str, Table] = {}
        for name, parts in self._rows.items():
            columns = dict.fromkeys(column for part in parts for column in part)
            table = dict(stack(*({**columns, **part} for part in parts)))
            for scale in (self.x, self.y):
                low, high = map(scale.axis.convert_to_position, scale.limits)
                # A frame rounds a column of floats to six digits, and keeps one of objects exact.
                if abs(high - low) < 1e-2 * abs(low):
                    for column in table.keys() & {scale.axis.name, f"{scale.axis.name}2"}:
                        table[column] = table[column].astype(object)
            tables[f"{self.panel.name}_{name}"] = table
        return tables
