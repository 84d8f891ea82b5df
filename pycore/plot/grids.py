"""Marks that draw a value at each point of a rectangular grid."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pycore.plot._arrays import Array, convert_array, convert_numbers, is_text, validate_limits
from pycore.plot.marks import Mark

_MAX_CELL_COUNT = 4_000_000
_COLORMAPS = ("viridis", "diverging", "gray")


class GridMark(Mark):
    """`z[row, column]` lies at `x[column]`, `y[row]`."""

    z: Array

    def _set_grid(self, arrays: tuple[Any, ...], x: Any, y: Any) -> None:
        if len(arrays) not in (1, 3):
            raise TypeError(f"{self._name} takes z, or x, y and z, not {len(arrays)} arrays.")
        x, y, z = arrays if len(arrays) == 3 else (x, y, *arrays)
        if hasattr(z, "iloc") and x is None and y is None:
            x, y = getattr(z, "columns", None), z.index
        self.z = convert_numbers(z, f"{self._name}: z")
        self._validate_size(self.z.shape, self.z.ndim == 2, "(n_rows, n_columns)")
        self.is_matrix = y is None
        x, y = (None if c is None else convert_array(c, f"{self._name}: x and y") for c in (x, y))
        if x is not None and y is not None and x.ndim == 2 and np.all(x == x[:, :1]) and x.size > 1:
            x, y, self.z = x.T, y.T, self.z.T  # From np.mgrid, or indexing="ij".
        self.x = self._convert_coordinates(x, "x", self.z.shape[1])
        self.y = self._convert_coordinates(y if y is None else y.T, "y", self.z.shape[0])

    def _validate_size(self, shape: tuple[int, ...], is_valid: bool, expected: str) -> None:
        if not is_valid or 0 in shape:
            raise ValueError(f"{self._name}: the array has shape {shape}, not {expected}.")
        if shape[0] * shape[1] > _MAX_CELL_COUNT:
            limit = f"the limit is {_MAX_CELL_COUNT:,} cells"
            raise ValueError(f"{self._name}: the array has shape {shape}; {limit}.")

    def _convert_coordinates(self, values: Array | None, name: str, count: int) -> Array:
        if values is None:
            return np.arange(count, dtype=float)
        if values.ndim == 2 and np.all(values == values[:1]):
            values = values[0]
        if values.shape == (2,) and not is_text(values):
            values = np.linspace(values[0], values[1], count)
        if values.shape != (count,):
            raise ValueError(
                f"{self._name}: z has shape {self.z.shape}, so {name} must be {count} values, "
                f"a pair (low, high) or a rectangular meshgrid, not of shape {values.shape}."
            )
        if is_text(values):
            is_ordered = len(set(values.tolist())) == count
        else:
            is_ordered = bool(np.all(np.diff(values) > 0) or np.all(np.diff(values) < 0))
        if not is_ordered:
            raise ValueError(f"{self._name}: {name} must increase or decrease, with no repeats.")
        return values


class Heatmap(GridMark):
    """A matrix of values as coloured cells, with a colour bar. NaN is transparent.

    Parameters
    ----------
    *arrays : array-like
        `z` of shape (n_rows, n_columns), or `x, y, z`. Without `y`, row 0 is at the top.
    x : array-like, default=None
        The centre of each column: a vector, a meshgrid, a pair (low, high), or names.
    y : array-like, default=None
        The same for each row.
    limits : (float, float), default=None
        The values at the ends of the colour bar. None is automatic.
    colormap : {"viridis", "diverging", "gray"}, default="viridis"
        Without `limits`, "diverging" is white at 0.
    label : str, default=""
        The title of the colour bar.
    opacity : float, default=1
        From 0 to 1.

    Examples
    --------
    >>> Heatmap([[1, 2, 3], [4, 5, 6]], x=(0, 1)).x.tolist()
    [0.0, 0.5, 1.0]
    """

    def __init__(
        self,
        *arrays: ArrayLike,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        limits: tuple[float | None, float | None] | None = None,
        colormap: str = "viridis",
        label: str = "",
        opacity: float = 1,
    ) -> None:
        super().__init__(label, None, opacity)
        if colormap not in _COLORMAPS:
            raise ValueError(f"Heatmap: colormap={colormap!r} must be one of {_COLORMAPS}.")
        self._set_grid(arrays, x, y)
        self.values, self.colormap = self.z, colormap
        self.value_limits = validate_limits(limits, "Heatmap: limits")


class Image(GridMark):
    """An array that a demo returns. `z` holds grey values, or RGB(A) from 0 to 1."""

    colormap, is_matrix = "gray", True

    def __init__(self, pixels: Any) -> None:
        super().__init__("", None, 1)
        if hasattr(pixels, "getbands") and pixels.mode not in ("L", "F", "RGB"):
            pixels = pixels.convert("RGBA")  # The array of a Pillow image may index a palette.
        array = np.asarray(pixels)
        is_colour = array.ndim == 3 and array.shape[2] in (3, 4)
        expected = "(height, width), or (height, width, 3 or 4) for colour"
        self._validate_size(array.shape, is_colour or array.ndim == 2, expected)
        self.z = convert_numbers(pixels, "An image")
        self.y, self.x = (np.arange(count, dtype=float) for count in array.shape[:2])
        if not is_colour:
            self.values = self.z
            self.value_limits = {"uint8": (0, 255), "bool": (0, 1)}.get(
                array.dtype.name, (None, None)
            )
        elif array.dtype.kind in "iu" or np.any(self.z > 2):  # Floats may overshoot 1 a little.
            self.z /= 255


class Contour(GridMark):
    """Lines along which `z` is constant, with a colour bar.

    Parameters
    ----------
    *arrays : array-like
        `z` of shape (n_rows, n_columns), or `x, y, z`.
    x : array-like, default=None
        The coordinate of each column: a vector, a meshgrid, or a pair (low, high).
    y : array-like, default=None
        The same for each row.
    levels : int or array-like, default=10
        The approximate number of lines, or their values.
    filled : bool, default=False
        Whether to fill the bands between the levels.
    label : str, default=""
        The title of the colour bar, or the entry in the legend for lines of one colour.
    color : str or int, default=None
        One colour for all lines: a theme colour such as "grey", "#rrggbb", or a class index.
    opacity : float, default=1
        From 0 to 1.

    Examples
    --------
    >>> Contour([[0, 1], [1, 2]], levels=[1.5, 0.5]).levels.tolist()
    [0.5, 1.5]
    """

    def __init__(
        self,
        *arrays: ArrayLike,
        x: ArrayLike | None = None,
        y: ArrayLike | None = None,
        levels: ArrayLike = 10,
        filled: bool = False,
        label: str = "",
        color: str | int | None = None,
        opacity: float = 1,
    ) -> None:
        super().__init__(label, color, opacity)
        self._set_grid(arrays, x, y)
        self._validate_size(self.z.shape, min(self.z.shape) > 1, "at least (2, 2)")
        self.filled, self.is_matrix = filled, False
        self.level_count = int(levels) if isinstance(levels, int | np.integer) else 0
        listed = convert_numbers([] if self.level_count else levels, "Contour: levels")
        self.levels = np.array(sorted(set(listed.ravel().tolist())))
        if not 0 < (self.level_count or len(self.levels)) <= 100 or np.isnan(self.levels).any():
            raise ValueError(f"Contour: levels={levels!r} must give 1 to 100 finite levels.")
        if filled and (self.color or len(self.levels) == 1):
            raise ValueError("Contour: filled=True needs two or more levels, and no color.")
        if not self.color and len(self.levels) != 1:
            self.values = self.z if self.level_count else self.levels
            self.colormap = "viridis" if filled else "lines"
