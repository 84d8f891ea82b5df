"""Lays out a chart's axes, legend and colour bar. Their text changes with the frame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pycore._interact.canvas import Canvas
from pycore._interact.layout import (
    LEGEND_ROW_HEIGHT,
    estimate_text_width,
    format_value,
    list_ticks,
)
from pycore._interact.raster import encode_levels
from pycore._interact.series import Series
from pycore._math_text import format_plain_text
from pycore.plot._colours import LEVEL_COUNT

CHART_WIDTH = 340
_LEGEND_MARGIN = 10
_KEY_WIDTH, _ENTRY_GAP = 24, 12
_MAX_LABEL_WIDTH = CHART_WIDTH - 2 * _LEGEND_MARGIN - _KEY_WIDTH
_KEY_SHAPES = {"area": "square", "bar": "square"}


class LegendEntry(NamedTuple):
    series: Series
    row: int
    offset: float


def arrange_legend(series: Sequence[Series]) -> list[LegendEntry]:
    """One entry for each label and style, in rows that fit the chart."""
    entries: dict[tuple[str, str], LegendEntry] = {}
    row, offset = 0, 0.0
    for item in series:
        if item.label and (item.label, item.layer) not in entries:
            width = _KEY_WIDTH + min(estimate_text_width(item.label), _MAX_LABEL_WIDTH)
            if offset + width > CHART_WIDTH - 2 * _LEGEND_MARGIN:
                row, offset = row + 1, 0
            entries[item.label, item.layer] = LegendEntry(item, row, offset)
            offset += width + _ENTRY_GAP
    return list(entries.values())


def draw_guides(canvas: Canvas) -> None:
    _draw_axes(canvas)
    _draw_legend(canvas)
    if canvas.panel.has_colour_bar:
        _draw_colour_bar(canvas)


def _add_label(
    canvas: Canvas, text: str, x: float, y: float, align: str, angle: int = 0, colour: str = "ink"
) -> None:
    if text := format_plain_text(text):
        canvas.add_rows("labels", text=text, left=x, top=y, align=align, angle=angle, colour=colour)


def _draw_axes(canvas: Canvas) -> None:
    panel, layout = canvas.panel, canvas.layout
    x, y = (
        np.array([scale.axis.convert_to_position(end) for end in scale.limits])
        for scale in (canvas.x, canvas.y)
    )
    steps = {
        f"{scale.axis.name}_step": int(np.ptp(ends) > 1 and scale.axis.has_integer_positions())
        for scale, ends in ((canvas.x, x), (canvas.y, y))
    }
    x, y = x.astype(object), y.astype(object)  # Not rounded, as handles rely on these limits.
    canvas.add_rows("axes", x=x, y=y, x_label=panel.x.label, y_label=panel.y.label, **steps)
    for axis in (panel.x, panel.y):
        if axis.categories:
            names = list(map(format_plain_text, axis.categories))
            canvas.add_rows(f"{axis.name}_names", name=names)
    _add_label(
        canvas, panel.x.label, layout.width / 2, layout.height + layout.axis_height - 9, "center"
    )
    _add_label(canvas, panel.y.label, 8 - layout.left, layout.height / 2, "center", -90)


def _draw_legend(canvas: Canvas) -> None:
    """It is centred below the axes. Entries beyond the reserved rows become an ellipsis."""
    layout, entries = canvas.layout, arrange_legend(canvas.panel.series)
    visible = [entry for entry in entries if entry.row < layout.legend_row_count]
    ends = [e.offset + _KEY_WIDTH + estimate_text_width(e.series.label) for e in visible]
    centre = (CHART_WIDTH - max(ends, default=0)) / 2
    for entry in visible:
        series, left = entry.series, max(centre, _LEGEND_MARGIN) - layout.left + entry.offset
        top = layout.height + layout.axis_height + (entry.row + 0.5) * LEGEND_ROW_HEIGHT
        if entry is visible[-1] and len(entries) > len(visible):
            _add_label(canvas, f"+{len(entries) - len(visible) + 1} …", left, top, "left")
            break
        key = series.shape if series.layer == "scatter" else _KEY_SHAPES.get(series.layer, "stroke")
        canvas.add_rows("legend", series=series.name, key=key, left=left + 10, top=top)
        _add_label(canvas, series.label, left + _KEY_WIDTH, top, "left")


def _draw_colour_bar(canvas: Canvas) -> None:
    layout, (low, high) = canvas.layout, canvas.colour_limits
    levels = np.arange(LEVEL_COUNT, dtype=np.uint8)[::-1, None]
    url = encode_levels(levels, (mark := canvas.panel.coloured_marks[0]).colormap)
    left, right = layout.width + 8, layout.width + 18
    box = {"left": left, "top": 0, "right": right, "bottom": layout.height}
    canvas.add_rows("colour_bar", url=url, opacity=mark.opacity, **box)
    for tick in list_ticks(min(low, high), max(low, high), 4):
        top = layout.height * (high - tick) / (high - low)
        _add_label(canvas, format_value(tick, abs(high - low)), right + 4, top, "left", 0, "grey")
    label_left = layout.width + layout.right - 8
    _add_label(canvas, canvas.panel.colour_label, label_left, layout.height / 2, "center", -90)
