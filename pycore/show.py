"""Number formatting for demos and pages.

Halves round away from zero, as on paper. Python rounds them to even, so it would format 1/8 as 0.12
and contradict a student's 0.13.
"""

import math
from fractions import Fraction

from pycore.undefined import Undefined, to_count, to_fraction

Displayable = float | Fraction | Undefined


def decimal(x: Displayable, places: int = 3) -> str:
    """Format a number with a fixed number of decimal places.

    Parameters
    ----------
    x : float, Fraction or Undefined
        The value to format.
    places : int, default=3
        The number of decimal places.

    Returns
    -------
    str

    Examples
    --------
    >>> decimal(Fraction(1, 8), 2), decimal(-0.0001), decimal(Undefined("0/0"))
    ('0.13', '0.000', 'undefined')
    """
    if isinstance(x, Undefined) or x in (math.inf, -math.inf):
        return _format_non_finite(x)
    return _format_rounded(to_fraction(x, "A value to show"), places)


def percent(x: Displayable, places: int = 0) -> str:
    """Format a proportion as a percentage.

    Parameters
    ----------
    x : float, Fraction or Undefined
        The value to format.
    places : int, default=0
        The number of decimal places.

    Returns
    -------
    str

    Examples
    --------
    >>> percent(0.94), percent(Fraction(2, 3), 1)
    ('94%', '66.7%')
    """
    if isinstance(x, Undefined) or x in (math.inf, -math.inf):
        return _format_non_finite(x)
    return _format_rounded(100 * to_fraction(x, "A value to show"), places) + "%"


def fraction(x: Displayable) -> str:
    """Format a number as a fraction in lowest terms. An integer has no denominator.

    Parameters
    ----------
    x : float, Fraction or Undefined
        The value to format.

    Returns
    -------
    str

    Examples
    --------
    >>> fraction(Fraction(10, 28)), fraction(0.25), fraction(3), fraction(math.inf)
    ('5/14', '1/4', '3', '∞')
    """
    if isinstance(x, Undefined) or x in (math.inf, -math.inf):
        return _format_non_finite(x)
    return str(to_fraction(x, "A value to show"))


def _format_non_finite(x: Displayable) -> str:
    if isinstance(x, Undefined):
        return str(x)
    return "∞" if x > 0 else "-∞"


def _format_rounded(x: Fraction, places: int) -> str:
    places = to_count(places, "The number of decimal places")
    scaled = math.floor(abs(x) * 10**places + Fraction(1, 2))
    integer_part, decimals = divmod(scaled, 10**places)
    sign = "-" if x < 0 and scaled > 0 else ""
    return f"{sign}{integer_part}.{decimals:0{places}}" if places else f"{sign}{integer_part}"
