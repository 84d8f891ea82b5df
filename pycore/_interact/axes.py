"""Decides the range of each axis, and maps coordinates to pixels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pycore._interact.layout import get_limits_key, unite_limits, widen_limits
from pycore.plot._arrays import MAX_MAGNITUDE, Array, Limits, get_extent, is_text
from pycore.plot.figure import Figure
from pycore.plot.grids import Contour, GridMark
from pycore.plot.marks import Area, Arrow, Bar, Histogram, Line, Mark

_MARGIN = 0.05
_BAR_WIDTH = 0.8


class Axis:
    """What the marks of one frame put on the axis "x" or "y".

    A *position* is a coordinate, or the index of a category. Ranges are in *axis units*, which are
    positions, or their logarithms on a log axis.
    """

    def __init__(self, name: str, figure: Figure, handle_limits: Limits | None) -> None:
        self.name, self._marks, self._handle_limits = name, figure.marks, handle_limits
        self.is_log: bool = getattr(figure, f"{name}log")
        self.explicit_limits: tuple[float | None, float | None] = getattr(figure, f"{name}lim")
        column_names = {mark.axis_labels[name == "y"] for mark in figure.marks} - {""}
        default_label = column_names.pop() if len(column_names) == 1 else ""
        self.label: str = getattr(figure, f"{name}label") or default_label
        self.limits_key = get_limits_key(name, self.label)
        texts = [getattr(mark, name) for mark in figure.marks if is_text(getattr(mark, name))]
        names = dict.fromkeys(item for array in texts for item in array.tolist())
        self.categories = {category: index for index, category in enumerate(names)}
        if self.categories and self.is_log:
            raise ValueError(f"Figure: {name}log=True needs numbers, but {name} holds names.")
        self._grids = [mark for mark in figure.marks if isinstance(mark, GridMark)]
        self.bars = [m for m in figure.marks if isinstance(m, Bar) and self._is_base_of(m)]

    def get_positions(self, mark: Mark) -> Array:
        values: Array = getattr(mark, self.name)
        if is_text(values):
            return np.array([self.categories[name] for name in values.tolist()], dtype=float)
        return values

    def convert_to_units(self, positions: Array) -> Array:
        """NaN where a position cannot be drawn."""
        return np.log10(np.where(positions > 0, positions, np.nan)) if self.is_log else positions

    def convert_to_position(self, units: float) -> float:
        return float(10 ** np.clip(units, -300, 300)) if self.is_log else units

    def get_cell_edges(self, grid: GridMark) -> Array:
        """In axis units, halfway between the centres."""
        centres = self.convert_to_units(self.get_positions(grid))
        if np.isnan(centres).any():
            raise ValueError(f"With {self.name}log=True, a grid's {self.name} must be above 0.")
        if self.categories and np.any(np.diff(centres) != 1):
            raise ValueError(f"A grid's names in {self.name} must come first, in one order.")
        steps = np.diff(centres) if len(centres) > 1 else np.ones(1)
        inner = centres[:-1] + np.diff(centres) / 2
        return np.concatenate([centres[:1] - steps[0] / 2, inner, centres[-1:] + steps[-1] / 2])

    def get_bar_edges(self, bar: Bar) -> tuple[Array, Array]:
        """The positions of both sides. Bars of several marks at one position share its width."""
        bar_positions = [self.convert_to_units(self.get_positions(other)) for other in self.bars]
        positions = np.sort(np.concatenate(bar_positions))
        steps = np.diff(positions)
        spacing = steps[steps > 0].min() if np.any(steps > 0) else 1
        count, index = (len(self.bars), self.bars.index(bar)) if np.any(steps == 0) else (1, 0)
        width = _BAR_WIDTH * spacing / count
        start = bar_positions[self.bars.index(bar)] + (index - count / 2) * width
        return (10**start, 10 ** (start + width)) if self.is_log else (start, start + width)

    def measure_extent(self) -> Limits | None:
        """The range of the data in axis units."""
        return get_extent(*(self.convert_to_units(a) for m in self._marks for a in self._span(m)))

    def find_limits(self, held_limits: Limits | None) -> Limits:
        """The range to display. It is `held_limits` with a margin, unless the data exceeds that."""
        if self._handle_limits:
            low, high = self.convert_to_units(np.array(self._handle_limits, dtype=float))
        elif self._grids:
            low, high = widen_limits(get_extent(*map(self._get_grid_edges, self._grids)))
        elif self.categories:
            low, high = widen_limits(
                unite_limits((-0.5, len(self.categories) - 0.5), self.measure_extent())
            )
        else:
            extent = self.measure_extent()
            low, high = self._add_margin(widen_limits(held_limits or extent))
            tolerance = 1e-9 * (high - low)
            if extent and (extent[0] < low - tolerance or extent[1] > high + tolerance):
                low, high = self._add_margin(widen_limits(unite_limits(held_limits, extent)))
        if self._is_reversed() and None in self.explicit_limits:
            low, high = high, low
        return self._apply_explicit_limits(float(low), float(high))

    def has_integer_positions(self) -> bool:
        """Whether ticks between integers would be meaningless."""
        marks = self.bars or self._grids
        return bool(marks) and all(np.all(self.get_positions(m) % 1 == 0) for m in marks)

    def _apply_explicit_limits(self, low: float, high: float) -> Limits:
        ends = self.convert_to_units(np.array(self.explicit_limits, dtype=float)).tolist()
        span = high - low
        if None not in self.explicit_limits:
            return ends[0], ends[1]
        if self.explicit_limits[0] is not None:
            return ends[0], high if (high - ends[0]) * span > 0 else ends[0] + span
        if self.explicit_limits[1] is not None:
            return low if (ends[1] - low) * span > 0 else ends[1] - span, ends[1]
        return low, high

    def _is_reversed(self) -> bool:
        """A matrix and a list of names read from the top."""
        is_list = bool(self.categories) or any(grid.is_matrix for grid in self._grids)
        return self.name == "y" and is_list and not self._handle_limits

    def _is_base_of(self, bar: Bar) -> bool:
        return bar.horizontal == (self.name == "y")

    def _get_grid_edges(self, grid: GridMark) -> Array:
        edges = self.get_cell_edges(grid)
        is_contour = isinstance(grid, Contour)
        return self.convert_to_units(self.get_positions(grid)) if is_contour else edges

    def _span(self, mark: Mark) -> Sequence[Array]:
        """The positions that `mark` reaches."""
        positions = self.get_positions(mark)
        match mark:
            case Bar() if self._is_base_of(mark):
                return self.get_bar_edges(mark)
            case Histogram() if self.name == "x":
                return [mark.edges]
            case Bar() | Histogram():
                return [positions, np.zeros(1)]
            case Area() if self.name == "y":
                return [positions, mark.baseline]
            case Arrow():
                return [positions, positions + getattr(mark, f"d{self.name}")]
        return [positions]

    def _add_margin(self, limits: Limits) -> Limits:
        """There is none below a baseline of 0, and none beside the graph of a function."""
        (low, high), margin = limits, _MARGIN * (limits[1] - limits[0])
        if self.name == "x" and all(map(is_graph, self._marks)):
            return limits
        has_baseline = any(
            not self._is_base_of(mark) if isinstance(mark, Bar) else self.name == "y"
            for mark in self._marks
            if isinstance(mark, Bar | Histogram | Area)
        )
        is_flush = has_baseline and not self.is_log
        return low - margin * (low != 0 or not is_flush), high + margin * (
            high != 0 or not is_flush
        )


def is_graph(mark: Mark) -> bool:
    """Whether it runs from left to right, as the graph of a function does."""
    if isinstance(mark, Line):
        return not np.any((mark.x[1:] < mark.x[:-1]) & (np.diff(mark.line_indices) == 0))
    return isinstance(mark, Area | Histogram)


class Scale(NamedTuple):
    """Maps `limits`, in axis units, to the pixels `start` and `end`."""

    axis: Axis
    limits: Limits
    start: float
    end: float

    def project_units(self, units: Array) -> Array:
        low, high = self.limits
        with np.errstate(over="ignore"):
            pixels = self.start + (units - low) / (high - low) * (self.end - self.start)
        return np.asarray(np.clip(pixels, -MAX_MAGNITUDE, MAX_MAGNITUDE))

    def project(self, positions: Array) -> Array:
        return self.project_units(self.axis.convert_to_units(positions))

    def is_outside(self, positions: Array) -> Array:
        """Whether each position is beyond the axis, by more than round-off."""
        size = abs(self.end - self.start)
        return np.asarray(np.abs(self.project(positions) - size / 2) > size / 2 + 0.01)


def equalize_scales(x: Scale, y: Scale) -> tuple[Scale, Scale]:
    """Widen one range about its centre, until a unit has the same length on both axes."""
    densities = [abs((s.limits[1] - s.limits[0]) / (s.end - s.start)) for s in (x, y)]

    def widen_scale(scale: Scale, density: float) -> Scale:
        low, high = scale.limits
        margin = (high - low) * (max(densities) / density - 1) / 2
        return scale._replace(limits=(low - margin, high + margin))

    return widen_scale(x, densities[0]), widen_scale(y, densities[1])
