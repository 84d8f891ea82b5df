"""What stays the same in every frame of a chart. The build finds it by sampling the controls."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pycore.plot._arrays import Limits

LAYERS = ("image", "contour", "area", "bar", "line", "scatter", "arrow", "text")
"""The kinds of mark, in their default order from back to front."""
LEGEND_ROW_HEIGHT = 17


class ChartLayout(NamedTuple):
    """Lengths are in pixels. `width` and `height` are those of the area between the axes."""

    width: float = 272
    height: float = 190
    left: float = 54
    right: float = 14
    axis_height: float = 40
    """The space for the horizontal axis, below which the legend starts."""
    legend_row_count: int = 2
    label_angle: float = 0
    limits: Mapping[str, Limits] = {}
    """The range of the data, by `get_limits_key`. On a log axis, that of its logarithm."""
    series_keys: Sequence[str] = ()
    """Every series in order of appearance, so that each keeps its colour."""
    layers: Sequence[str] = LAYERS


def mask_numbers(label: str) -> str:
    """A label that quotes a control's value still names the same quantity."""
    return re.sub(r"[-−]?\d[\d.,]*(e[-+]?\d+)?", "#", label)


def get_limits_key(channel: str, label: str) -> str:
    return f"{channel}:{mask_numbers(label)}"


def unite_limits(*ranges: Limits | None) -> Limits | None:
    ends = [end for limits in ranges if limits for end in limits]
    return (min(ends), max(ends)) if ends else None


def widen_limits(limits: Limits | None) -> Limits:
    """Give a range that is empty, or a single value up to round-off, a width."""
    low, high = limits or (0, 1)
    if abs(high - low) > max(1e-12 * abs(low), 1e-290):
        return low, high
    margin = abs(low) / 10 if abs(low) > 1e-280 else 1
    return low - margin, high + margin


def list_ticks(low: float, high: float, count: int) -> list[float]:
    """About `count` multiples of 1, 2 or 5 times a power of ten, from `low` to `high`."""
    exponent = math.log10((high - low) / count)
    power = 10.0 ** math.floor(exponent)
    step = power * min((1, 2, 5, 10), key=lambda factor: abs(math.log10(factor) - exponent % 1))
    first, last = math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6)
    return [index * step for index in range(first, last + 1)]


def format_value(value: float, span: float = 0) -> str:
    """Four significant figures, or three of `span` if it is given."""
    if span:
        digits = 2 - math.floor(math.log10(span) + 1e-6)
        value = round(round(value, digits + 6), digits) + 0.0  # Round-off must not decide a tie.
    text = f"{value:.12g}" if span and 1e-4 <= abs(value) < 1e6 else f"{value:z.4g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")


def estimate_text_width(text: str) -> float:
    """In pixels, at the charts' font size. A CJK character is about twice as wide as a letter."""
    return sum(12 if ord(character) >= 0x2E80 else 6.6 for character in text)
