"""Recognises a float that is only the round-off error of a calculation whose result is 0."""

import math
from fractions import Fraction

_MAX_ROUNDOFF = 1e-12
_MAX_DIVISOR = 1000
# Cancellation leaves a multiple of the operands' last bit. Trigonometry leaves one of pi's error.
_ERROR_UNITS = (2.0**-60, math.sin(math.pi))


def is_roundoff(value: float) -> bool:
    """Test whether a float is a small rational multiple of a typical rounding error.

    A threshold alone would also match physical constants and small probabilities.

    Parameters
    ----------
    value : float
        The result of a calculation.

    Returns
    -------
    bool

    Examples
    --------
    >>> [is_roundoff(x) for x in (1 - 0.9 - 0.1, math.cos(math.pi / 2), 1.602e-19, 1e-16, 0.0)]
    [True, True, False, False, False]
    """
    if not 0 < abs(value) < _MAX_ROUNDOFF:
        return False
    ratios = (value / unit for unit in _ERROR_UNITS)
    return any(
        math.isclose(Fraction(ratio).limit_denominator(_MAX_DIVISOR), ratio, rel_tol=4e-16)
        for ratio in ratios
    )
