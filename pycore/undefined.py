"""Exact arithmetic with fractions, and `Undefined`, the result of 0/0."""

import math
from fractions import Fraction
from numbers import Rational

from pycore.errors import DataError
from pycore.translation import translate


class Undefined:
    """The result of 0/0. Unlike NaN, it records the reason.

    Parameters
    ----------
    reason : str
        Why the denominator is 0.

    Examples
    --------
    >>> precision = Undefined("no case was predicted positive")
    >>> f"{precision:.3f}, because {precision.reason}"
    'undefined, because no case was predicted positive'
    """

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def __str__(self) -> str:
        return translate("undefined")

    def __format__(self, spec: str) -> str:
        return translate("undefined")

    def __repr__(self) -> str:
        return f"Undefined({self.reason!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Undefined) and self.reason == other.reason

    def __hash__(self) -> int:
        return hash(self.reason)


def ratio(
    numerator: int | Fraction, denominator: int | Fraction, reason: str
) -> Fraction | Undefined:
    """Divide exactly.

    Parameters
    ----------
    numerator : int or Fraction
        The dividend.
    denominator : int or Fraction
        The divisor.
    reason : str
        The reason to report if `denominator` is 0.

    Returns
    -------
    Fraction or Undefined

    Examples
    --------
    >>> ratio(10, 12, "there are no positive cases")
    Fraction(5, 6)
    >>> ratio(0, 0, "there are no positive cases")
    Undefined('there are no positive cases')
    """
    if denominator == 0:
        return Undefined(reason)
    quotient = Fraction(numerator, denominator)
    # Convert NumPy integers to int, or later arithmetic could overflow.
    return Fraction(int(quotient.numerator), int(quotient.denominator))


def to_fraction(number: float | Fraction, name: str) -> Fraction:
    """Convert a number to the simple fraction that it approximates.

    A float cannot represent 3/10 or 1/3, and its rounding error would break an exact tie.

    Parameters
    ----------
    number : float or Fraction
        A finite number.
    name : str
        The subject of an error message.

    Returns
    -------
    Fraction

    Examples
    --------
    >>> to_fraction(1 - 0.7, "A prior"), to_fraction(1 / 3, "A prior")
    (Fraction(3, 10), Fraction(1, 3))
    """
    if isinstance(number, Rational):  # int(), because NumPy integers can overflow.
        return Fraction(int(number.numerator), int(number.denominator))
    try:
        is_finite = math.isfinite(number)
    except TypeError:
        raise DataError(
            translate("{name} must be a number, not {number!r}.", name=name, number=number)
        ) from None
    if not is_finite:
        raise DataError(
            translate("{name} must be a finite number, not {number}.", name=name, number=number)
        )
    literal = Fraction(str(float(number)))
    short_decimal = Fraction(f"{number:.9g}")
    if math.isclose(short_decimal, literal, rel_tol=1e-15):
        return short_decimal
    small_fraction = literal.limit_denominator(1_000_000)
    return small_fraction if math.isclose(small_fraction, literal, rel_tol=1e-12) else literal


def to_probability(number: float | Fraction, name: str) -> Fraction:
    """Convert a probability to a fraction, as `to_fraction` does.

    Parameters
    ----------
    number : float or Fraction
        A number from 0 to 1.
    name : str
        The subject of an error message.

    Returns
    -------
    Fraction

    Examples
    --------
    >>> to_probability(0.97, "The specificity")
    Fraction(97, 100)
    """
    probability = to_fraction(number, name)
    if not 0 <= probability <= 1:
        raise DataError(
            translate(
                "{name} is a probability, so it must be from 0 to 1, not {number}.",
                name=name,
                number=number,
            )
        )
    return probability


def to_count(number: float | Fraction, name: str = "A count") -> int:
    """Convert a count to a Python integer, which cannot overflow.

    Parameters
    ----------
    number : float or Fraction
        A non-negative integer value.
    name : str, default="A count"
        The subject of an error message.

    Returns
    -------
    int

    Examples
    --------
    >>> to_count(3.0)
    3
    """
    count = to_fraction(number, name)
    if count < 0 or count.denominator != 1:
        raise DataError(
            translate(
                "{name} must be a whole number, 0 or more, not {number}.", name=name, number=number
            )
        )
    return count.numerator
