"""Converts each series of a panel to rows of the chart's tables."""

from itertools import pairwise

import numpy as np

from pycore._interact.canvas import OUTSIDE_BINS, UNDEFINED, Canvas
from pycore._interact.geometry import (
    clip_segments,
    create_arrowheads,
    format_polylines,
    select_extremes,
)
from pycore._interact.grid_drawing import draw_contour, draw_raster
from pycore._interact.layout import format_value
from pycore._interact.raster import format_colours
from pycore._interact.series import Series
from pycore._math_text import format_plain_text
from pycore.plot._arrays import Array
from pycore.plot.grids import Contour, GridMark
from pycore.plot.marks import MAX_VERTEX_COUNT, Area, Arrow, Bar, Histogram, Line, Scatter, Text

_FAR_PIXELS = 10_000
"""A line that goes further is clipped here, as SVG would lose its direction or reject it."""
_CLIP_BOUNDS = (-20, 400)
_BUCKET_COUNT = 1000
_MAX_LISTED_ARROWS = 500


def draw_series(canvas: Canvas, series: Series) -> None:
    mark, rows = series.mark, series.rows
    x, y = (axis.get_positions(mark)[rows] for axis in (canvas.panel.x, canvas.panel.y))
    canvas.add_rows(
        "series",
        series=series.name,
        label=series.label,
        colour=series.colour,
        dash=series.dash,
        shape=series.shape,
        width=getattr(mark, "width", 1.3),
        opacity=mark.opacity,
    )
    match mark:
        case Contour():
            draw_contour(canvas, series, mark)
        case GridMark():
            draw_raster(canvas, series, mark)
        case Line():
            _draw_line(canvas, series, x, y, mark.line_indices[rows])
        case Scatter():
            _draw_scatter(canvas, series, x, y, mark)
        case Bar() | Histogram():
            _draw_bars(canvas, series, x, y, mark)
        case Area():
            _draw_area(canvas, series, x, y, mark.baseline[rows])
        case Arrow():
            _draw_arrows(canvas, series, x, y, mark.dx[rows], mark.dy[rows])
        case Text():
            is_drawn = canvas.check_points(x, y)
            texts = [format_plain_text(text) for text in mark.text[rows][is_drawn].tolist()]
            canvas.add_points("text", series, x[is_drawn], y[is_drawn], text=np.array(texts, str))


def _project_points(canvas: Canvas, x: Array, y: Array) -> Array:
    return np.column_stack([canvas.x.project(x), canvas.y.project(y)])


def _select_vertices(canvas: Canvas, x: Array, y: Array, is_drawable: Array) -> Array | slice:
    """A long, evenly sampled signal keeps the extremes within each fraction of a pixel."""
    if len(x) > 4 * _BUCKET_COUNT and is_drawable.all():
        pixels = canvas.x.project(x)
        steps = np.diff(pixels)
        if np.ptp(steps) < 1e-3 * abs(steps[0]) and np.ptp(pixels) < 1.2 * canvas.layout.width:
            # Rounded, so that round-off does not choose between equal extremes.
            return select_extremes(canvas.y.project(y).round(3), _BUCKET_COUNT)
    if len(x) > MAX_VERTEX_COUNT:
        raise ValueError(f"A line has {len(x):,} points; the limit is {MAX_VERTEX_COUNT:,}.")
    return slice(None)


def _draw_line(canvas: Canvas, series: Series, x: Array, y: Array, line_indices: Array) -> None:
    is_drawable = canvas.check_points(x, y, curve=series.mark)
    # Each column, and each run between undrawable points, is a path of its own.
    paths = np.cumsum(~is_drawable) + line_indices
    selected = _select_vertices(canvas, x, y, is_drawable)
    x, y, paths = (array[selected][is_drawable[selected]] for array in (x, y, paths))
    points = _project_points(canvas, x, y)
    if np.any(np.abs(points) > _FAR_PIXELS):
        is_joined = paths[1:] == paths[:-1]
        segments = clip_segments(points[:-1][is_joined], points[1:][is_joined], *_CLIP_BOUNDS)
        canvas.add_rows("clipped", series=series.name, path=_join_segments(segments))
        canvas.add_points("values", series, x, y, path=paths)
    else:
        canvas.add_points("line", series, x, y, path=paths)


def _join_segments(segments: Array) -> str:
    """Consecutive segments form one polyline, along which a dash pattern continues."""
    starts = np.flatnonzero(np.any(segments[1:, 0] != segments[:-1, 1], axis=1)) + 1
    runs = np.split(segments, starts) if len(segments) else []
    return "".join(format_polylines(np.vstack([run[:1, 0], run[:, 1]])[None]) for run in runs)


def _draw_scatter(canvas: Canvas, series: Series, x: Array, y: Array, mark: Scatter) -> None:
    is_drawn, columns = canvas.check_points(x, y), {"size": mark.size[series.rows]}
    if mark.values is not None:
        canvas.check_colours(mark.values[is_drawn], canvas.colour_limits)
        is_drawn &= ~np.isnan(mark.values)
        columns["value"] = mark.values
    columns = {name: column[is_drawn] for name, column in columns.items()}
    if mark.values is not None:
        colormap = canvas.panel.coloured_marks[0].colormap
        colours = format_colours(columns["value"], canvas.colour_limits, colormap)
        columns["fill"] = np.array(colours, str)
    canvas.add_points("scatter", series, x[is_drawn], y[is_drawn], **columns)


def _get_baseline(canvas: Canvas, axis_name: str, baseline: Array) -> Array:
    """A log axis has no 0, so a bar or an area starts at its lower end."""
    scale = canvas.x if axis_name == "x" else canvas.y
    lowest = scale.axis.convert_to_position(min(scale.limits))
    return np.where(baseline <= 0, lowest, baseline) if scale.axis.is_log else baseline


def _draw_bars(canvas: Canvas, series: Series, x: Array, y: Array, mark: Bar | Histogram) -> None:
    is_horizontal = isinstance(mark, Bar) and mark.horizontal
    base_axis, value_name = (canvas.panel.y, "x") if is_horizontal else (canvas.panel.x, "y")
    positions, values = (y, x) if is_horizontal else (x, y)
    if isinstance(mark, Bar):
        starts, ends = (edges[series.rows] for edges in base_axis.get_bar_edges(mark))
        items = getattr(mark, base_axis.name)[series.rows].tolist()
        names = [format_plain_text(i) if isinstance(i, str) else f"{i:.12g}" for i in items]
        is_drawn = canvas.check_points(x, y)
    else:
        starts, ends, span = mark.edges[:-1], mark.edges[1:], float(np.diff(mark.edges).min())
        edges = [format_value(edge, span) for edge in mark.edges.tolist()]
        names = [f"{start} … {end}" for start, end in pairwise(edges)]
        canvas.omissions.update({UNDEFINED: mark.undefined_count, OUTSIDE_BINS: mark.outside_count})
        is_drawn = values > 0
        is_drawn[is_drawn] = canvas.check_points(positions[is_drawn], values[is_drawn])
    columns = {
        base_axis.name: _get_baseline(canvas, base_axis.name, starts),
        f"{base_axis.name}2": ends,
        f"{base_axis.name}_name": np.array(names, str),
        value_name: values,
        f"{value_name}2": _get_baseline(canvas, value_name, np.zeros(len(values))),
    }
    canvas.add_points("bar", series, **{name: column[is_drawn] for name, column in columns.items()})


def _draw_area(canvas: Canvas, series: Series, x: Array, y: Array, baseline: Array) -> None:
    is_drawable = canvas.check_points(x, np.where(np.isnan(baseline), np.nan, y), curve=series.mark)
    columns = {"y2": _get_baseline(canvas, "y", baseline), "path": np.cumsum(~is_drawable)}
    columns = {name: column[is_drawable] for name, column in columns.items()}
    canvas.add_points("area", series, x[is_drawable], y[is_drawable], **columns)


def _draw_arrows(canvas: Canvas, series: Series, x: Array, y: Array, dx: Array, dy: Array) -> None:
    tails, tips = _project_points(canvas, x, y), _project_points(canvas, x + dx, y + dy)
    # An arrow is counted by its tail, as those at the border of a vector field point outwards.
    has_tip = ~np.isnan(tips).any(axis=1)
    is_drawn = canvas.check_points(*(np.where(has_tip, a, a + d) for a, d in ((x, dx), (y, dy))))
    tails, tips = tails[is_drawn], tips[is_drawn]
    is_near = np.all(np.abs(tips) < _FAR_PIXELS, axis=1)
    shafts = format_polylines(clip_segments(tails, tips, *_CLIP_BOUNDS))
    heads = format_polylines(create_arrowheads(tails[is_near], tips[is_near]))
    canvas.add_rows("arrow", series=series.name, path=shafts + heads)
    listed = np.flatnonzero(is_drawn)[:: 1 + len(x) // _MAX_LISTED_ARROWS]
    columns = {"dx": dx[listed], "dy": dy[listed], "path": listed}
    canvas.add_points("values", series, x[listed], y[listed], **columns)
