"""Compares what a student's function returns with what the solution returned."""

import math
from collections.abc import Mapping, Set
from decimal import Decimal
from numbers import Integral, Real

import numpy as np

from pycore.undefined import Undefined

RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 1e-6, 1e-12
MIN_DIGITS, _MAX_DIGITS = 4, 12


def normalize_value(value: object) -> object:
    """Convert a value to built-in types, recursively, where an equivalent exists.

    Parameters
    ----------
    value : object
        Any value.

    Returns
    -------
    object

    Examples
    --------
    >>> from fractions import Fraction
    >>> normalize_value((np.array([[1, 2]]), Fraction(1, 4), {np.str_("a"): range(2)}))
    ([[1, 2]], 0.25, {'a': [0, 1]})
    """
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Undefined):
        return None
    if isinstance(value, Integral):
        return value
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, list | range):
        return [normalize_value(item) for item in value]
    if isinstance(value, tuple):
        return tuple(normalize_value(item) for item in value)
    if isinstance(value, Mapping):
        return {normalize_value(key): normalize_value(item) for key, item in value.items()}
    if isinstance(value, Set):
        return {normalize_value(item) for item in value}
    return value


def compare_values(actual: object, expected: object) -> bool:
    """Test whether two normalised values are equal, up to rounding error.

    Parameters
    ----------
    actual : object
        The student's value.
    expected : object
        The solution's value.

    Returns
    -------
    bool

    Examples
    --------
    >>> compare_values((0.1 + 0.2, 2), [0.3, 2.0])
    True
    >>> compare_values([0.3], 0.3), compare_values(0, None)
    (False, False)
    """
    if isinstance(actual, int) and isinstance(expected, int):
        return actual == expected
    if isinstance(actual, int | float) and isinstance(expected, int | float):
        both_nan = math.isnan(actual) and math.isnan(expected)
        return both_nan or math.isclose(
            actual, expected, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE
        )
    if isinstance(actual, list | tuple) and isinstance(expected, list | tuple):
        return len(actual) == len(expected) and all(
            map(compare_values, actual, expected, strict=False)
        )
    if isinstance(actual, dict) and isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(
            compare_values(actual[key], expected[key]) for key in expected
        )
    return type(actual) is type(expected) and actual == expected


def format_mismatch(actual: object, expected: object) -> tuple[str, str]:
    """Format two unequal values with the fewest digits that distinguish them.

    Parameters
    ----------
    actual : object
        The student's value.
    expected : object
        The solution's value.

    Returns
    -------
    actual_text, expected_text : str

    Examples
    --------
    >>> format_mismatch([0.1 + 0.2, 2 / 3], [0.3, 1 / 3]), format_mismatch(0.33333, 1 / 3)
    (('[0.3, 0.6667]', '[0.3, 0.3333]'), ('0.33333', '0.333333'))
    """
    # Remove floating-point noise first, which could round two equal numbers differently.
    denoised = round_value(actual, _MAX_DIGITS), round_value(expected, _MAX_DIGITS)
    for digits in range(MIN_DIGITS, _MAX_DIGITS):
        rounded_actual, rounded_expected = (round_value(item, digits) for item in denoised)
        if not compare_values(rounded_actual, rounded_expected):
            return repr(rounded_actual), repr(rounded_expected)
    return repr(actual), repr(expected)


def round_value(value: object, digits: int = MIN_DIGITS) -> object:
    """Round every float in a value, except dict keys, which must match exactly.

    Parameters
    ----------
    value : object
        Any value.
    digits : int, default=MIN_DIGITS
        The number of decimal places, or of significant figures for a magnitude below 1.

    Returns
    -------
    object

    Examples
    --------
    >>> round_value([12.345678, 0.00012345678])
    [12.3457, 0.0001235]
    """
    if isinstance(value, float):
        return round(value, digits) if abs(value) >= 1 else float(f"{value:.{digits}g}")
    if isinstance(value, list | tuple):
        return type(value)(round_value(item, digits) for item in value)
    if isinstance(value, dict):
        return {key: round_value(item, digits) for key, item in value.items()}
    return value


def parse_value(text: str) -> object:
    """Invert `repr` for a normalised value. Unlike JSON, this preserves nan and numeric keys.

    Parameters
    ----------
    text : str
        A `repr` that the build produced. It is passed to `eval`.

    Returns
    -------
    object

    Examples
    --------
    >>> parse_value("{1: [nan]}")
    {1: [nan]}
    """
    return eval(text, {"__builtins__": {}, "nan": math.nan, "inf": math.inf, "set": set})
