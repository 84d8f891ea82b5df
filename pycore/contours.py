"""Boundaries and shaded areas of a function of two predictors, as tables for a chart.

Evaluate the function on `Plane.points`, then pass the values to `lines`, `bands` or `regions`.

A *shape* is an SVG path in unit coordinates: x runs from 0 to 1 to the right, and y from 0 to 1
downwards, as on a screen. Holes are wound the other way. An empty area has the shape "".
"""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import ContourGenerator, contour_generator
from numpy.typing import ArrayLike

from pycore.errors import DataError
from pycore.gaussian import Floats
from pycore.translation import translate

Table = dict[str, list[Any]]


class Plane:
    """A rectangular grid on which to evaluate a function of x and y.

    Parameters
    ----------
    x : (float, float)
        The range of the horizontal axis.
    y : (float, float)
        The range of the vertical axis.
    size : int, default=60
        The number of grid points along each axis.

    Attributes
    ----------
    points : ndarray of shape (size², 2)
        The grid points, with x changing fastest.

    Examples
    --------
    >>> plane = Plane(x=(0, 4), y=(0, 10), size=2)
    >>> plane.points.tolist()
    [[0.0, 0.0], [4.0, 0.0], [0.0, 10.0], [4.0, 10.0]]
    """

    def __init__(self, x: tuple[float, float], y: tuple[float, float], size: int = 60) -> None:
        if not all(-math.inf < low < high < math.inf for low, high in (x, y)):
            raise DataError(
                translate("Each axis needs a finite range (low, high), with low below high.")
            )
        if size < 2:
            raise DataError(
                translate("A plane needs at least 2 points along each side, not {size}.", size=size)
            )
        self.x, self.y, self.size = x, y, size
        self._grid = np.meshgrid(np.linspace(*x, size), np.linspace(*y, size))
        self._unit_grid = np.meshgrid(np.linspace(0, 1, size), np.linspace(1, 0, size))
        self.points: Floats = np.column_stack([axis.ravel() for axis in self._grid])

    def lines(self, values: ArrayLike, level: float) -> Table:
        """Trace the contour lines at one level.

        Parameters
        ----------
        values : array-like of shape (size²,)
            The function's value at each of `points`.
        level : float
            The value along the lines.

        Returns
        -------
        dict of lists
            The columns x and y (in the plane's units), path (one number per separate line) and
            order (the index within that line).

        Examples
        --------
        >>> plane = Plane(x=(0, 4), y=(0, 10), size=2)
        >>> plane.lines(plane.points[:, 0], level=1)
        {'x': [1.0, 1.0], 'y': [10.0, 0.0], 'path': [0, 0], 'order': [0, 1]}
        """
        if math.isnan(level):
            raise DataError(
                translate("The level of a line must be a number, but it is missing (NaN).")
            )
        heights = _clip_infinities(self._validate_values(values, ndim=1), [level])
        grid_x, grid_y = self._grid
        generator = contour_generator(
            grid_x, grid_y, heights.reshape(grid_x.shape), line_type="Separate"
        )
        table: Table = {"x": [], "y": [], "path": [], "order": []}
        for path, line in enumerate(generator.lines(level)):
            x, y = np.asarray(line).T.tolist()
            table["x"] += x
            table["y"] += y
            table["path"] += [path] * len(x)
            table["order"] += range(len(x))
        return table

    def bands(self, values: ArrayLike, levels: Iterable[float]) -> Table:
        """Fill the areas where low < value <= high, for each pair of consecutive levels.

        Parameters
        ----------
        values : array-like of shape (size²,)
            The function's value at each of `points`.
        levels : iterable of float
            Strictly increasing; the outer ones can be infinite. The first band includes its lower
            level, so levels from 0 to 1 cover every posterior.

        Returns
        -------
        dict of lists
            The columns band (index), low, high and shape.

        Examples
        --------
        >>> plane = Plane(x=(0, 4), y=(0, 10), size=2)
        >>> plane.bands(plane.points[:, 1], levels=[8, math.inf])["shape"]
        ['M0,0 0,0.2 1,0.2 1,0Z']
        """
        edges = [float(level) for level in levels]
        if len(edges) < 2 or not all(low < high for low, high in pairwise(edges)):
            raise DataError(
                translate("Give at least two levels, each one higher than the one before.")
            )
        generator = self._create_fill_generator(
            _clip_infinities(self._validate_values(values, ndim=1), edges)
        )
        limits = [math.nextafter(edges[0], -math.inf), *edges[1:]]
        shapes = [_format_svg_path(generator, low, high) for low, high in pairwise(limits)]
        bands = list(range(len(shapes)))
        return {"band": bands, "low": edges[:-1], "high": edges[1:], "shape": shapes}

    def regions(self, scores: ArrayLike) -> Table:
        """Fill the area where each class has the highest score. A tie goes to the first class.

        Where three regions meet, a gap smaller than one grid cell can remain.

        Parameters
        ----------
        scores : array-like of shape (size², n_classes)
            The scores at each of `points`. Log posteriors give the smoothest boundaries.

        Returns
        -------
        dict of lists
            The columns region (class index) and shape.

        Examples
        --------
        >>> plane = Plane(x=(0, 4), y=(0, 10), size=2)
        >>> plane.regions([[1, 0]] * 4)
        {'region': [0, 1], 'shape': ['M0,1 1,1 1,0 0,0Z', '']}
        """
        scores_by_class = _clip_infinities(self._validate_values(scores, ndim=2), []).T.copy()
        if len(scores_by_class) < 2:
            raise DataError(translate("Regions need scores for at least two classes."))
        best_indices = scores_by_class.argmax(axis=0)
        shapes = []
        for index, class_scores in enumerate(scores_by_class):
            # The margin is interpolated between grid points, so the boundary is smooth.
            margin = class_scores - np.delete(scores_by_class, index, axis=0).max(axis=0)
            tie_break = np.where(best_indices == index, 1e-300, -1e-300)
            shapes.append(
                _format_svg_path(self._create_fill_generator(margin + tie_break), 0, math.inf)
            )
        return {"region": list(range(len(shapes))), "shape": shapes}

    def _create_fill_generator(self, heights: Floats) -> ContourGenerator:
        x, y = self._unit_grid
        return contour_generator(x, y, heights.reshape(x.shape), fill_type="OuterOffset")

    def _validate_values(self, values: ArrayLike, ndim: int) -> Floats:
        numbers = np.asarray(values, dtype=np.float64)
        if numbers.ndim != ndim or len(numbers) != len(self.points):
            expected = translate("one value") if ndim == 1 else translate("a row of scores")
            raise DataError(
                translate(
                    "Give {expected} for each of the plane's {count} points.",
                    expected=expected,
                    count=len(self.points),
                )
            )
        if np.isnan(numbers).any():
            raise DataError(
                translate("Some values are missing (NaN), so the picture cannot be drawn.")
            )
        return numbers


def _clip_infinities(values: Floats, levels: list[float]) -> Floats:
    """Clip ±inf, such as kNN's log odds, to beyond every finite value and level.

    contourpy would leave holes at those points.
    """
    all_values = np.append(values, levels)
    limit = 2 * np.abs(all_values[np.isfinite(all_values)]).max(initial=1)
    return np.asarray(np.clip(values, -limit, limit))


def _format_svg_path(generator: ContourGenerator, low: float, high: float) -> str:
    """The SVG path of the area where low < height <= high."""
    polygons: Any = generator.filled(low, high)
    rings = []
    for points, offsets in zip(*polygons, strict=True):  # The outer ring, then its holes.
        vertices = [f"{x:g},{y:g}" for x, y in (points.round(3) + 0).tolist()]  # -0 + 0 is 0
        for start, end in pairwise(offsets.tolist()):
            rings.append("M" + " ".join(vertices[start : end - 1]) + "Z")  # Z closes the ring
    return "".join(rings)
