"""Converts heat maps, images and contours to rows of a chart's tables."""

from itertools import pairwise
from typing import Any

import numpy as np

from pycore._interact.axes import Scale
from pycore._interact.canvas import Canvas
from pycore._interact.geometry import format_polylines
from pycore._interact.layout import list_ticks, widen_limits
from pycore._interact.raster import encode_colours, encode_levels, format_colours, quantize_values
from pycore._interact.series import Series
from pycore.plot._arrays import Array, get_extent
from pycore.plot.grids import Contour, GridMark

_RESAMPLED_SIZE = 600
_MAX_LISTED_CELLS = 400
_PROBE_COUNT = 15
"""Along each axis of a larger grid, the number of cells whose values a tooltip shows."""


def draw_raster(canvas: Canvas, series: Series, mark: GridMark) -> None:
    columns, x, x2 = _select_cells(canvas.x, mark)
    rows, y, y2 = _select_cells(canvas.y, mark)
    if not len(rows) or not len(columns):
        canvas.check_points(*map(np.ravel, np.meshgrid(*_get_positions(canvas, mark))))
        return
    cells = mark.z[rows][:, columns]
    if mark.values is None:
        canvas.check_colours(mark.z, (0, 1))
        url = encode_colours(cells)
    else:
        canvas.check_colours(mark.z, canvas.colour_limits)
        colormap = canvas.panel.coloured_marks[0].colormap
        url = encode_levels(quantize_values(cells, canvas.colour_limits), colormap)
        _list_values(canvas, series, mark)
    box = {"left": x, "top": y, "right": x2, "bottom": y2}
    is_dense = len(columns) > x2 - x or len(rows) > y2 - y
    canvas.add_rows("image", url=url, opacity=mark.opacity, is_dense=bool(is_dense), **box)


def _select_cells(scale: Scale, mark: GridMark) -> tuple[Array, float, float]:
    """The index of the cell at each pixel of the raster, and the ends of the raster."""
    edges = scale.project_units(scale.axis.get_cell_edges(mark))
    indices = np.arange(len(edges) - 1)
    if edges[0] > edges[-1]:
        edges, indices = edges[::-1], indices[::-1]
    size, widths = abs(scale.end - scale.start), np.diff(edges)
    if np.ptp(widths) < 1e-3 * widths[0] and edges[0] > -size and edges[-1] < 2 * size:
        return indices, edges[0], edges[-1]
    start, end = max(edges[0], 0), min(edges[-1], size)
    centres = (
        start + (np.arange(_RESAMPLED_SIZE * (start < end)) + 0.5) * (end - start) / _RESAMPLED_SIZE
    )
    return indices[np.searchsorted(edges, centres) - 1], start, end


def _get_positions(canvas: Canvas, mark: GridMark) -> tuple[Array, Array]:
    return canvas.panel.x.get_positions(mark), canvas.panel.y.get_positions(mark)


def _list_values(canvas: Canvas, series: Series, mark: GridMark) -> None:
    """Cells for tooltips and the Data dialog: all of a small grid, or an even sample."""
    rows, columns = np.meshgrid(
        *(
            np.arange(count)
            if mark.z.size <= _MAX_LISTED_CELLS or count <= _PROBE_COUNT
            else (2 * np.arange(_PROBE_COUNT) + 1) * count // (2 * _PROBE_COUNT)
            for count in mark.z.shape
        ),
        indexing="ij",
    )
    (x, y), rows, columns = _get_positions(canvas, mark), rows.ravel(), columns.ravel()
    canvas.add_points("values", series, x[columns], y[rows], value=mark.z[rows, columns], path=rows)


def draw_contour(canvas: Canvas, series: Series, mark: Contour) -> None:
    from contourpy import contour_generator  # A download that other marks do not need.

    canvas.check_colours(mark.z, (-1e300, 1e300))
    _list_values(canvas, series, mark)
    if not (extent := get_extent(mark.z)):
        return
    low, span = extent[0], extent[1] - extent[0]
    is_flat = widen_limits(extent) != extent
    levels = mark.levels.tolist() or ([] if is_flat else list_ticks(*extent, mark.level_count))
    if mark.filled and mark.level_count:
        levels = [low, *(level for level in levels if low < level < extent[1]), extent[1]]

    scale = 1 if is_flat else span

    def normalize_heights(heights: Any) -> Any:
        """Rounded, so that round-off does not decide the side of a level that a point is on."""
        return np.round(np.clip(np.asarray(heights) - low, -2 * scale, 2 * scale) / scale, 10)

    x, y = _get_positions(canvas, mark)
    pixels = canvas.x.project(x), canvas.y.project(y)
    options = {"line_type": "Separate", "fill_type": "OuterOffset"}
    generator: Any = contour_generator(*pixels, normalize_heights(mark.z), **options)  # type: ignore[arg-type]
    heights = normalize_heights(levels)
    if mark.filled:
        heights[0] -= 1e-9  # A band excludes its lower level.
        is_distinct = np.diff(heights, prepend=-np.inf) > 0
        heights, levels = heights[is_distinct], np.array(levels)[is_distinct].tolist()
        shapes = [
            [
                points[start:end]
                for points, offsets in zip(*generator.filled(*band), strict=True)
                for start, end in pairwise(offsets)
            ]
            for band in pairwise(heights)
        ]
        levels = [(lower + upper) / 2 for lower, upper in pairwise(levels)]
    else:
        shapes = [generator.lines(height) for height in heights]
    colours = [series.colour] * len(levels)
    if series.has_colour_bar:
        colormap = canvas.panel.coloured_marks[0].colormap
        colours = format_colours(np.array(levels), canvas.colour_limits, colormap)
    for lines, colour in zip(shapes, colours, strict=True):
        path = "".join(format_polylines(line[None]) for line in lines)
        fill = colour * mark.filled
        canvas.add_rows("contour", series=series.name, path=path, stroke=colour, fill=fill)
