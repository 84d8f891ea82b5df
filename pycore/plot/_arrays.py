"""Converts and validates the arguments of marks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Limits = tuple[float, float]

MAX_MAGNITUDE = 1e150
"""A larger value counts as infinite, so that no product of two coordinates overflows."""


def convert_array(values: Any, subject: str) -> Array:
    """Copy `values` as floats, or as text. A missing or infinite number becomes NaN."""
    array = np.asarray(list(values) if hasattr(values, "isdisjoint") else values)  # As dict.keys().
    has_text = array.dtype.kind == "O" and any(isinstance(item, str) for item in array.flat)
    if has_text or array.dtype.kind in "UT":
        return np.array(array.tolist(), dtype=str)
    if array.dtype.kind not in "biufO":
        hints = {"c": "Take np.abs or .real.", "M": "Convert dates to numbers, such as years."}
        hint = hints.get(array.dtype.kind, "")
        raise TypeError(f"{subject} must hold real numbers, not {array.dtype}. {hint}".strip())
    try:
        numbers = array.astype(float)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{subject} must hold real numbers: {error}") from None
    numbers[np.abs(numbers) > MAX_MAGNITUDE] = np.nan
    numbers[getattr(values, "_mask", False)] = np.nan  # Without importing numpy.ma.
    return numbers


def convert_numbers(values: Any, subject: str) -> Array:
    array = convert_array(values, subject)
    if is_text(array):
        raise TypeError(f"{subject} must hold numbers, not text such as {str(array.flat[0])!r}.")
    return array


def is_array(value: object) -> bool:
    """Also true of a tensor and of a Pillow image."""
    return hasattr(value, "__array__") or hasattr(value, "__array_interface__")


def is_text(array: Array) -> bool:
    return array.dtype.kind == "U"


def broadcast_columns(subject: str, **columns: Array) -> list[Array]:
    """Flatten arrays of one shape. A single value is repeated."""
    shapes = {name: array.squeeze().shape or (1,) for name, array in columns.items() if array.ndim}
    if len(set(shapes.values())) > 1:
        listing = ", ".join(f"{name} has shape {columns[name].shape}" for name in shapes)
        raise ValueError(f"{subject}: the shapes must be equal, but {listing}.")
    size = next((array.size for array in columns.values() if array.ndim), 1)
    return [array.ravel() if array.ndim else array.repeat(size) for array in columns.values()]


def validate_limits(limits: Any, subject: str) -> tuple[float | None, float | None]:
    """None, as the whole or as one end, leaves that end automatic."""
    if limits is None:
        return None, None
    if np.shape(limits) != (2,):
        raise ValueError(f"{subject}={limits!r} must be a pair (low, high).")
    low, high = (None if end is None else float(end) for end in limits)
    is_finite = all(end is None or abs(end) <= MAX_MAGNITUDE for end in (low, high))
    if not is_finite or (low == high and low is not None):
        raise ValueError(f"{subject}={low, high} must be two different finite numbers.")
    return low, high


def get_extent(*arrays: Array) -> Limits | None:
    """The lowest and highest value that is not NaN."""
    low = min((np.fmin.reduce(a, axis=None, initial=np.inf) for a in arrays), default=np.inf)
    high = max((np.fmax.reduce(a, axis=None, initial=-np.inf) for a in arrays), default=-np.inf)
    return (float(low), float(high)) if low <= high else None
