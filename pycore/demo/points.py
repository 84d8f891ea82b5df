"""A control for a set of points on a chart.

Its text is compact, for links: each coordinate is a count of steps from the low end of its range,
as two base-62 digits, and a class is one more digit. `js/demo/point-codec.ts` writes the same text.
"""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from pycore.demo.controls import Control
from pycore.demo.number_text import normalize_text, parse_bounded_number
from pycore.errors import DataError
from pycore.translation import translate

_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_BASE = len(_DIGITS)
_CLASS_TONES = ("orange", "blue", "green", "purple", "red")


class Points(Control[np.ndarray]):
    """Points on a chart, which the user adds, drags and deletes.

    The value is an array of shape (n_points, 2). With `classes`, a third column holds the index of
    each point's class. Coordinates are rounded to a power of ten near a thousandth of their range.

    Parameters
    ----------
    label : str
        The text beside the control.
    default : array-like of shape (n_points, 2) or (n_points, 3), default=()
        The initial points.
    x : (float, float) or None, default=None
        The range of the horizontal coordinate. None fits it around `default`.
    y : (float, float) or None, default=None
        The range of the vertical coordinate. None fits it around `default`.
    classes : sequence of str, default=()
        The names of up to five classes.
    min_count : int or None, default=None
        The minimum number of points. None means 1, or 0 if `default` is empty.
    max_count : int, default=200
        The maximum number of points.
    chart : str, default=""
        The name of the chart. "" selects the first.
    tone : str, default=""
        The name of a theme colour for points without classes.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> points = Points("Data", x=(0, 10), y=(0, 10))
    >>> points.write([(1.5, 2), (3, 4)])
    '2Q3E4q6S'
    >>> points.parse("2Q3E4q6S").tolist() == points.parse("1.5 2; 3 4").tolist()
    True
    """

    kind = "points"

    def __init__(
        self,
        label: str,
        default: Any = (),
        *,
        x: tuple[float, float] | None = None,
        y: tuple[float, float] | None = None,
        classes: Sequence[str] = (),
        min_count: int | None = None,
        max_count: int = 200,
        chart: str = "",
        tone: str = "",
        group: str = "",
    ) -> None:
        if not isinstance(label, str):
            raise TypeError('Points needs its label first, as in Points("Data", [(1, 2)]).')
        if isinstance(classes, str) or len(classes) > len(_CLASS_TONES):
            raise DataError(f"Points {label!r}: classes={classes!r} must list at most five names.")
        self.label, self.classes, self.max_count = label, list(map(str, classes)), max_count
        self.chart, self.tones = chart, _CLASS_TONES[: len(classes)] or (tone or "ink",)
        points = self._convert_to_array(default)
        self.min_count = min(len(points), 1) if min_count is None else min_count
        if not self.min_count <= len(points) <= max_count:
            limits = f"min_count={self.min_count} and max_count={max_count}"
            raise DataError(f"Points {label!r}: default has {len(points)} points, but {limits}.")
        self.x, self.y = x or _fit_range(points[:, 0]), y or _fit_range(points[:, 1])
        for axis, (low, high) in zip("xy", (self.x, self.y), strict=True):
            if not 0 < high - low < math.inf:
                raise DataError(f"Points {label!r}: {axis}={low, high} must be finite and rising.")
        self.decimals = [
            math.floor(math.log10((_BASE**2 - 1) / (high - low))) for low, high in (self.x, self.y)
        ]
        super().__init__(label, self.parse(self.write(points)), group)

    def parse(self, text: str) -> np.ndarray:
        is_compact = re.fullmatch("[0-9A-Za-z]*", text)
        rows = self._parse_compact(text) if is_compact else self._parse_listed(text)
        if len(rows) < self.min_count:
            raise DataError(
                translate("Add points: this needs at least {count}.", count=self.min_count)
            )
        if len(rows) > self.max_count:
            raise DataError(translate("Use at most {count} points.", count=self.max_count))
        return np.array(rows, dtype=float).reshape(-1, self._get_column_count())

    def write(self, value: Any) -> str:
        digits: list[int] = []
        for point in self._convert_to_array(value).tolist():
            for axis, (low, high) in enumerate((self.x, self.y)):
                if not low <= point[axis] <= high:
                    limits = f"{'xy'[axis]}={low, high}"
                    raise DataError(f"Points {self.label!r}: {tuple(point)} is outside {limits}.")
                digits += divmod(round((point[axis] - low) * 10.0 ** self.decimals[axis]), _BASE)
            digits += map(int, point[2:])
        return "".join(_DIGITS[digit] for digit in digits)

    def list_examples(self) -> list[str]:
        """List valid texts with which the build tries the demo.

        Returns
        -------
        list of str
            The default points, then those and seven more that are spread over the ranges.

        Examples
        --------
        >>> points = Points("Data", [(0.5, 0.5)])
        >>> [len(points.parse(text)) for text in points.list_examples()]
        [1, 8]
        """
        indices = np.arange(7)
        columns = [
            np.interp(indices, [0, 6], self.x),
            np.interp(3 * indices % 7, [0, 6], self.y),
            indices % len(self.tones),
        ]
        spread = np.column_stack(columns[: self._get_column_count()])
        extended = np.vstack([self.default, spread])[: self.max_count]
        return [self.write(self.default), self.write(extended)]

    def _get_column_count(self) -> int:
        return 3 if self.classes else 2

    def _convert_to_array(self, value: Any) -> np.ndarray:
        points, column_count = np.array(value, dtype=float), self._get_column_count()
        if points.size and points.shape[1:] != (column_count,):
            row = "(x, y, class index)" if self.classes else "(x, y), or give classes=[…]"
            raise DataError(f"Points {self.label!r}: each point must be {row}.")
        points = points.reshape(-1, column_count)
        if not np.isfinite(points).all():
            raise DataError(f"Points {self.label!r}: each coordinate must be finite.")
        if unknown := set(points[:, 2:].flat) - set(range(len(self.classes))):
            raise DataError(f"Points {self.label!r}: {min(unknown):g} is not an index of classes.")
        return points

    def _parse_compact(self, text: str) -> list[list[float]]:
        width, rows = self._get_column_count() + 2, []
        corrupt_error = DataError(translate("The points in this link are corrupt."))
        for start in range(0, len(text), width):
            digits = [*map(_DIGITS.index, text[start : start + width])]
            if len(digits) < width or max(digits[4:], default=0) >= len(self.tones):
                raise corrupt_error
            row: list[float] = []
            for axis, (low, high) in enumerate((self.x, self.y)):
                step_count = digits[2 * axis] * _BASE + digits[2 * axis + 1]
                scale = 10.0 ** self.decimals[axis]
                if step_count > (high - low) * scale + 0.501:
                    raise corrupt_error
                coordinate = round(low + step_count / scale, self.decimals[axis])
                row.append(min(max(coordinate, low), high))
            rows.append(row + digits[4:])
        return rows

    def _parse_listed(self, text: str) -> list[list[float]]:
        """Parse the form that authors write, such as "1.5 2; 3 4"."""
        items = filter(str.strip, normalize_text(text).split(";"))
        rows = [item.replace(",", " ").split() for item in items]
        if any(len(row) != self._get_column_count() for row in rows):
            example = "1.5 2 0; 3 4 1" if self.classes else "1.5 2; 3 4"
            raise DataError(translate("Write the points as in {example}.", example=example))
        return [
            [
                parse_bounded_number(x, *self.x),
                parse_bounded_number(y, *self.y),
                *(parse_bounded_number(c, 0, len(self.tones) - 1, integer=True) for c in indices),
            ]
            for x, y, *indices in rows
        ]


def _fit_range(values: np.ndarray) -> tuple[float, float]:
    """A range with round ends, and with a margin in which to add points."""
    if not len(values):
        return 0, 1
    low, high = float(values.min()), float(values.max())
    margin = (high - low) / 5 or abs(low) or 1
    decimals = -math.floor(math.log10(margin))
    return round(low - margin, decimals), round(high + margin, decimals)
