"""The text alternative of a panel."""

import numpy as np

from pycore._interact.layout import format_value
from pycore._interact.panel import Panel
from pycore._interact.series import Series
from pycore.plot._arrays import Array, get_extent, is_text
from pycore.plot.grids import Contour, GridMark, Image
from pycore.plot.marks import Bar, Text
from pycore.translation import mark_message, translate

_MAX_DESCRIBED_SERIES = 6
_MAX_LISTED_ITEMS = 8
_NOUNS = {
    "area": mark_message("Area"),
    "bar": mark_message("Bars"),
    "line": mark_message("Line"),
    "scatter": mark_message("Points"),
    "arrow": mark_message("Arrows"),
    "text": mark_message("Labels"),
    "contour": mark_message("Contours"),
    "image": mark_message("Heat map"),
}


def describe_panel(panel: Panel) -> str:
    sentences = [_describe_series(panel, item) for item in panel.series[:_MAX_DESCRIBED_SERIES]]
    if (remainder := len(panel.series) - _MAX_DESCRIBED_SERIES) > 0:
        sentences.append(translate("Further series: {count}", count=remainder))
    return " ".join(f"{text}." for text in [panel.figure.title.rstrip("."), *sentences] if text)


def _describe_series(panel: Panel, series: Series) -> str:
    mark, rows = series.mark, series.rows
    noun = translate("Image") if isinstance(mark, Image) else translate(_NOUNS[series.layer])
    if isinstance(mark, Bar):
        names, values = (mark.y, mark.x) if mark.horizontal else (mark.x, mark.y)
        items = zip(names[rows].tolist(), values[rows].tolist(), strict=True)
        parts = [
            f"{n if isinstance(n, str) else f'{n:.12g}'} = {format_value(v)}" for n, v in items
        ]
    elif isinstance(mark, Text):
        parts = mark.text[rows].tolist()
    elif isinstance(mark, GridMark):
        size = [] if isinstance(mark, Contour) else [f"{mark.z.shape[1]} × {mark.z.shape[0]}"]
        parts = [*size, _describe_range(mark.label or translate("values"), mark.z)]
        if not np.isnan(mark.z).any():
            mean = format_value(float(mark.z.mean()), float(np.ptp(mark.z)))
            parts.append(translate("mean {value}", value=mean))
    else:
        axes = panel.x, panel.y
        parts = [_describe_range(a.label or a.name, getattr(mark, a.name)[rows]) for a in axes]
    return f"{noun} {series.label}".strip() + f": {_list_items(parts)}"


def _describe_range(name: str, values: Array) -> str:
    if is_text(values):
        return f"{name} = {_list_items(list(dict.fromkeys(values.tolist())))}"
    if not (extent := get_extent(values)):
        return translate("{name} is undefined", name=name)
    span = extent[1] - extent[0]
    low, high = (format_value(end, span * (span > 1e-9 * abs(end))) for end in extent)
    if low == high:
        return f"{name} = {low}"
    return translate("{name} from {low} to {high}", name=name, low=low, high=high)


def _list_items(items: list[str]) -> str:
    return ", ".join(items[:_MAX_LISTED_ITEMS] + ["…"] * (len(items) > _MAX_LISTED_ITEMS))
