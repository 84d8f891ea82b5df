"""Marks that draw points, and shapes through points."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pycore.plot._arrays import (
    Array,
    broadcast_columns,
    convert_array,
    convert_numbers,
    is_text,
    validate_limits,
)
from pycore.plot._colours import resolve_colour

_MAX_ELEMENT_COUNT = 20_000
"""Each point, bar or label is an SVG element, and a phone stalls beyond this number."""
MAX_VERTEX_COUNT = 200_000
_MAX_CLASS_COUNT = 12


class Mark:
    """The base class of marks. `x` and `y` hold floats, or the names of categories."""

    x: Array
    y: Array
    classes: Array | None = None
    """The class of each row: integers, or text."""
    values: Array | None = None
    """The numbers that a colour bar explains."""
    value_limits: tuple[float | None, float | None] = (None, None)
    colormap = "viridis"
    axis_labels = ("", "")

    def __init__(self, label: str | Sequence[str], color: Any, opacity: float) -> None:
        self._name = type(self).__name__
        if not 0 <= opacity <= 1:
            raise ValueError(f"{self._name}: opacity={opacity} must be from 0 to 1.")
        self.opacity = opacity
        self.label = "" if np.ndim(label) else str(label)
        self.class_labels = list(map(str, label)) if np.ndim(label) else []
        is_constant = color is not None and not np.ndim(color)
        self.color = resolve_colour(color, self._name) if is_constant else ""

    def _set_points(self, x: Any, y: Any, color: Any, **others: Array) -> list[Array]:
        """Set `x`, `y` and each row's colour. Return `others`, broadcast to the same rows."""
        self.axis_labels = _get_column_name(x), _get_column_name(y)
        columns = {"x": convert_array(x, f"{self._name}: x")}
        columns |= {"y": convert_array(y, f"{self._name}: y")} | others
        if np.ndim(color):
            columns["color"] = convert_array(color, f"{self._name}: color")
        self.x, self.y, *arrays = broadcast_columns(self._name, **columns)
        if np.ndim(color):
            self._set_row_colours(arrays.pop(), np.asarray(color).dtype.kind == "b")
        elif self.class_labels:
            raise TypeError(f"{self._name}: label lists classes, so color must give each row's.")
        limit = MAX_VERTEX_COUNT if isinstance(self, Area) else _MAX_ELEMENT_COUNT
        if len(self.x) > limit:
            counts = f"{len(self.x):,} rows; the limit is {limit:,}"
            raise ValueError(f"{self._name} has {counts}. Draw a sample, or a Heatmap of counts.")
        return arrays

    def _set_row_colours(self, colours: Array, is_boolean: bool = False) -> None:
        if is_text(colours):
            self.classes = colours
        elif np.all((np.abs(colours) < _MAX_CLASS_COUNT) & (colours == colours.round())):
            self.classes = colours.astype(int)
            self.class_labels = self.class_labels or ["False", "True"] * is_boolean
        elif isinstance(self, Scatter):
            self.values, self.colormap = colours, "lines"
        else:
            limit = f"integers below {_MAX_CLASS_COUNT}"
            raise ValueError(f"{self._name}: an array in color must hold names, or {limit}.")


def _get_column_name(values: object) -> str:
    """The name of a pandas column or index, which is the default axis label."""
    name = getattr(values, "name", "")
    return name if isinstance(name, str) else ""


def _split_index(values: Any) -> tuple[Any, Any]:
    """The x and y of a mark that was given only y."""
    if isinstance(values, Mapping):
        return list(values), list(values.values())
    return values.index if hasattr(values, "iloc") else np.arange(len(values)), values


class Line(Mark):
    """A line through points, in their order. It has a gap at each NaN.

    Parameters
    ----------
    x : array-like of shape (n_points,) or (n_points, n_lines)
        The horizontal coordinates: numbers, or the names of categories. Without `y`, the vertical
        coordinates, which are drawn against their index.
    y : array-like of shape (n_points,) or (n_points, n_lines), default=None
        The vertical coordinates. Each column is a line, and a single number is repeated.
    label : str or sequence of str, default=""
        The entry in the legend, or one for each column.
    color : str or int, default=None
        A theme colour such as "orange", "#rrggbb", or a class index. None is automatic.
    dashed : bool, default=None
        None gives each labelled line after the first a dash pattern of its own.
    width : float, default=2
        The width of the stroke, in pixels.
    opacity : float, default=1
        From 0 to 1.

    Examples
    --------
    >>> Line([1, 4, 9]).x.tolist()
    [0.0, 1.0, 2.0]
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike | None = None,
        *,
        label: str | Sequence[str] = "",
        color: str | int | None = None,
        dashed: bool | None = None,
        width: float = 2,
        opacity: float = 1,
    ) -> None:
        super().__init__(label, color, opacity)
        self.dashed, self.width = dashed, width
        if color is not None and np.ndim(color):
            raise TypeError("Line: color must be one colour. Return a Line for each colour.")
        x, y = _split_index(x) if y is None else (x, y)
        self.axis_labels = _get_column_name(x), _get_column_name(y)
        if hasattr(y, "columns") and not (self.label or self.class_labels):
            self.class_labels = list(map(str, y.columns))
        arrays = [convert_array(x, "Line: x"), convert_array(y, "Line: y")]
        columns = [a.reshape(-1, 1) if a.ndim < 2 else a for a in arrays]
        lengths = {len(array) for array in arrays if array.ndim}
        line_counts = {array.shape[1] for array in columns} - {1}
        if len(lengths) != 1 or len(line_counts) > 1 or max(a.ndim for a in arrays) > 2:
            shapes = f"x has shape {arrays[0].shape} and y has shape {arrays[1].shape}"
            raise ValueError(f"Line: {shapes}. Each must be (n_points,) or (n_points, n_lines).")
        x_columns, y_columns = np.broadcast_arrays(*columns)
        point_count, line_count = y_columns.shape
        self.x, self.y = x_columns.T.ravel(), y_columns.T.ravel()
        self.line_indices = np.arange(line_count).repeat(point_count)
        if self.class_labels and len(self.class_labels) != line_count:
            counts = f"{len(self.class_labels)} labels for {line_count} lines"
            raise ValueError(f"Line: label has {counts}.")
        if self.class_labels:
            self.classes = np.array(self.class_labels)[self.line_indices]


class Scatter(Mark):
    """A symbol at each point.

    Parameters
    ----------
    x : array-like or float
        The horizontal coordinates: numbers, or the names of categories.
    y : array-like or float
        The vertical coordinates.
    label : str or sequence of str, default=""
        The entry in the legend, the title of the colour bar, or the name of each class index.
    color : str, int or array-like, default=None
        A theme colour such as "orange", "#rrggbb", or a class index. None is automatic. An array of
        text or of integers below 12 gives each point's class. Other numbers get a colour bar.
    size : float or array-like, default=7
        The diameter, in pixels.
    opacity : float, default=0.85
        From 0 to 1.

    Examples
    --------
    >>> Scatter([0, 1, 2], 5, color=[0, 1, 1]).y.tolist()
    [5.0, 5.0, 5.0]
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        label: str | Sequence[str] = "",
        color: ArrayLike | None = None,
        size: ArrayLike = 7,
        opacity: float = 0.85,
    ) -> None:
        super().__init__(label, color, opacity)
        (self.size,) = self._set_points(x, y, color, size=convert_numbers(size, "Scatter: size"))
        if not np.all(self.size >= 0):
            raise ValueError("Scatter: each size must be a finite number, and at least 0.")


class Bar(Mark):
    """A bar from 0 to each height. The bars of several marks stand side by side.

    Parameters
    ----------
    x : array-like or mapping
        The name or position of each bar. Without `height`, the heights, or a mapping to them.
    height : array-like, default=None
        The value of each bar.
    label : str or sequence of str, default=""
        The entry in the legend, or the name of each class index.
    color : str, int or array-like, default=None
        A theme colour such as "orange", "#rrggbb", or a class index, also one for each bar.
    horizontal : bool, default=False
        Whether the bars extend to the right, which leaves room for long names.
    opacity : float, default=0.9
        From 0 to 1.

    Examples
    --------
    >>> Bar({"heads": 6, "tails": 4}).x.tolist()
    ['heads', 'tails']
    """

    def __init__(
        self,
        x: ArrayLike | Mapping[Any, float],
        height: ArrayLike | None = None,
        *,
        label: str | Sequence[str] = "",
        color: ArrayLike | None = None,
        horizontal: bool = False,
        opacity: float = 0.9,
    ) -> None:
        super().__init__(label, color, opacity)
        x, height = _split_index(x) if height is None else (x, height)
        self._set_points(x, height, color)
        self.y = convert_numbers(self.y, "Bar: height")
        if len(set(positions := self.x.tolist())) < len(positions):
            repeated = next(position for position in positions if positions.count(position) > 1)
            raise ValueError(f"Bar: x holds {repeated!r} twice, so one bar would hide another.")
        self.horizontal = horizontal
        if horizontal:
            self.x, self.y, self.axis_labels = self.y, self.x, self.axis_labels[::-1]


class Histogram(Mark):
    """The number of values in each bin, as bars.

    Parameters
    ----------
    values : array-like
        The sample.
    bins : int, str or array-like, default=30
        The number of bins, a rule, or their edges, as for `numpy.histogram`.
    range : (float, float), default=None
        The range of the bins. None is that of `values`.
    density : bool, default=False
        Whether to divide each count by the bin's width and the sample's size.
    label : str, default=""
        The entry in the legend.
    color : str or int, default=None
        A theme colour such as "orange", "#rrggbb", or a class index. None is automatic.
    opacity : float, default=0.6
        From 0 to 1.

    Examples
    --------
    >>> Histogram([1, 1, 3], bins=[0, 2, 4]).y.tolist()
    [2.0, 1.0]
    """

    def __init__(
        self,
        values: ArrayLike,
        bins: ArrayLike = 30,
        *,
        range: tuple[float, float] | None = None,
        density: bool = False,
        label: str = "",
        color: str | int | None = None,
        opacity: float = 0.6,
    ) -> None:
        super().__init__(label, color, opacity)
        validate_limits(range, "Histogram: range")
        sample = convert_numbers(values, "Histogram: values").ravel()
        finite = sample[~np.isnan(sample)]
        counts, self.edges = np.histogram(finite, bins, range)
        self.undefined_count = len(sample) - len(finite)
        self.outside_count = len(finite) - int(counts.sum())
        # Values outside the bins stay in the denominator, so that a density curve still matches.
        heights = counts / (np.diff(self.edges) * max(len(finite), 1)) if density else counts
        self._set_points((self.edges[:-1] + self.edges[1:]) / 2, heights, color)
        self.axis_labels = _get_column_name(values), ""


class Area(Mark):
    """The region between a curve and a baseline.

    Parameters
    ----------
    x : array-like
        The horizontal coordinates.
    y : array-like
        The curve.
    baseline : array-like or float, default=0
        The other edge of the region.
    label : str, default=""
        The entry in the legend.
    color : str or int, default=None
        A theme colour such as "orange", "#rrggbb", or a class index. None is automatic.
    opacity : float, default=0.3
        From 0 to 1.

    Examples
    --------
    >>> Area([0, 1], [2, 3]).baseline.tolist()
    [0.0, 0.0]
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        baseline: ArrayLike = 0,
        *,
        label: str = "",
        color: str | int | None = None,
        opacity: float = 0.3,
    ) -> None:
        super().__init__(label, color, opacity)
        baselines = convert_numbers(baseline, "Area: baseline")
        (self.baseline,) = self._set_points(x, y, color, baseline=baselines)


class Arrow(Mark):
    """An arrow from (x, y) to (x + dx, y + dy). Arrays give a vector field.

    Parameters
    ----------
    x : array-like or float
        The horizontal coordinate of the tail.
    y : array-like or float
        The vertical coordinate of the tail.
    dx : array-like or float
        The horizontal length, in the units of the axis.
    dy : array-like or float
        The vertical length, in the units of the axis.
    label : str, default=""
        The entry in the legend.
    color : str, int or array-like, default=None
        A theme colour such as "orange", "#rrggbb", or a class index, also one for each arrow.
    width : float, default=1.5
        The width of the stroke, in pixels.
    opacity : float, default=1
        From 0 to 1.

    Examples
    --------
    >>> Arrow(0, 0, [1, 0], [0, 1]).x.tolist()
    [0.0, 0.0]
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        dx: ArrayLike,
        dy: ArrayLike,
        *,
        label: str = "",
        color: ArrayLike | None = None,
        width: float = 1.5,
        opacity: float = 1,
    ) -> None:
        super().__init__(label, color, opacity)
        self.width = width
        self.dx, self.dy = self._set_points(
            convert_numbers(x, "Arrow: x"),
            convert_numbers(y, "Arrow: y"),
            color,
            dx=convert_numbers(dx, "Arrow: dx"),
            dy=convert_numbers(dy, "Arrow: dy"),
        )


class Text(Mark):
    """A label just above each point.

    Parameters
    ----------
    x : array-like or float
        The horizontal coordinates.
    y : array-like or float
        The vertical coordinates.
    text : str or sequence
        The labels.
    color : str, int or array-like, default=None
        A theme colour such as "orange", "#rrggbb", or a class index, also one for each label.

    Examples
    --------
    >>> Text([0, 1], 2, ["start", "end"]).text.tolist()
    ['start', 'end']
    """

    def __init__(
        self, x: ArrayLike, y: ArrayLike, text: ArrayLike, *, color: ArrayLike | None = None
    ) -> None:
        super().__init__("", color, 1)
        (self.text,) = self._set_points(x, y, color, text=np.asarray(text).astype(str))
