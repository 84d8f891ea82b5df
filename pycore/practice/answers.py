"""A numeric answer, its typical mistakes, and the tolerance for matching each."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from pycore.errors import DataError
from pycore.practice.roundoff import is_roundoff
from pycore.undefined import Undefined, to_fraction

Number = float | Fraction | Undefined
SCIENTIFIC_FROM = 10**6
"""From this magnitude, three significant figures suffice, except for an exact integer."""
_MAX_EXACT_INTEGER = 10**15
"""A float holds 15 digits, so the page cannot check every digit of a larger integer."""


class Measurement(float):
    """A float that may be rounded even if its value is an integer, such as 2.998e8.

    Examples
    --------
    >>> Answer(Measurement(2.998e8)).list_expected()[0].places
    -6
    """


class Expected(NamedTuple):
    """A number that a student may enter, and the feedback for it.

    Parameters
    ----------
    value : float or None
        The number. None means "undefined".
    places : int or None
        The minimum number of decimal places it may be rounded to; -3 rounds to thousands. None
        allows no rounding.
    tolerance : float
        The maximum absolute error, if `places` is None.
    is_correct : bool
        False for a typical mistake.
    feedback : str
        The text to display when it is entered.

    Examples
    --------
    >>> Expected(5 / 6, places=2, tolerance=0, is_correct=True, feedback="").margin
    0.005
    """

    value: float | None
    places: int | None
    tolerance: float
    is_correct: bool
    feedback: str

    @property
    def margin(self) -> float:
        """The maximum absolute error of an accepted number."""
        return self.tolerance if self.places is None else 10.0**-self.places / 2

    def is_same_number(self, other: Expected) -> bool:
        """Test whether two values are equal, within this one's tolerance.

        Parameters
        ----------
        other : Expected
            The value to compare with.

        Returns
        -------
        bool

        Examples
        --------
        >>> Expected(0.3, 2, 0, True, "").is_same_number(Expected(0.1 + 0.2, 2, 0, False, ""))
        True
        """
        if self.value is None or other.value is None:
            return self.value is other.value
        return math.isclose(self.value, other.value, abs_tol=self.tolerance)


class Answer(NamedTuple):
    """A numeric answer, with feedback for typical mistakes.

    Parameters
    ----------
    value : float, Fraction or Undefined
        The correct value.
    mistakes : sequence of (number, str), default=()
        Typical incorrect values, each with its feedback.
    also : sequence of (number, str), default=()
        Other correct values, each with its feedback.
    places : int or None, default=None
        The minimum number of decimal places, from 0 to 12. None infers it from the value.
    tolerance : float or None, default=None
        The maximum absolute error. Give at most one of `places` and `tolerance`.

    Examples
    --------
    >>> Answer(Fraction(10, 12), mistakes=[(Fraction(10, 15), "That is the precision.")]).value
    Fraction(5, 6)
    """

    value: Number
    mistakes: Sequence[tuple[Number, str]] = ()
    also: Sequence[tuple[Number, str]] = ()
    places: int | None = None
    tolerance: float | None = None

    def list_expected(self) -> list[Expected]:
        """Validate the answer, and list the numbers to match a student's input against.

        Returns
        -------
        list of Expected
            `value`, then `also`, then the `mistakes` that differ from all of those.

        Examples
        --------
        >>> answer = Answer(2, mistakes=[(3, "Too high."), (2, "Ignored.")])
        >>> [(item.value, item.is_correct) for item in answer.list_expected()]
        [(2.0, True), (3.0, False)]
        """
        if self.places is not None and self.tolerance is not None:
            raise DataError("Give places or a tolerance, not both.")
        if self.places not in (None, *range(13)):
            raise DataError(f"places must be a whole number from 0 to 12, not {self.places}.")
        if not 0 <= (self.tolerance or 0) < math.inf:
            raise DataError(f"The tolerance must be 0 or more, not {self.tolerance}.")
        main = self._build_expected(self.value, True, "")
        also = [self._build_expected(value, True, feedback) for value, feedback in self.also]
        if isinstance(self.value, float) and is_roundoff(self.value):
            # A true 0.5**50 is the same float as a round-off error, so it is accepted too.
            also.append(self._build_expected(Fraction(self.value), True, ""))
        main = main._replace(
            feedback=next((e.feedback for e in also if e.is_same_number(main)), "")
        )
        correct = [main, *(e for e in also if not e.is_same_number(main))]
        incorrect = [
            self._build_expected(value, False, feedback) for value, feedback in self.mistakes
        ]
        return correct + [e for e in incorrect if not any(map(e.is_same_number, correct))]

    def _build_expected(self, value: Number, is_correct: bool, feedback: str) -> Expected:
        if isinstance(value, Undefined):
            return Expected(None, None, 0, is_correct, feedback)
        if value in (math.inf, -math.inf):
            return Expected(float(value), None, 0, is_correct, feedback)
        is_zero = isinstance(value, float) and is_roundoff(value)
        number = Fraction(0) if is_zero else to_fraction(value, "An answer")
        if self.tolerance is not None:
            return Expected(float(number), None, float(self.tolerance), is_correct, feedback)
        places = self.places
        if places is None:
            places = get_min_places(number, is_measurement=isinstance(value, Measurement))
        return Expected(float(number), places, 0, is_correct, feedback)


def get_min_places(number: Fraction, *, is_measurement: bool = False) -> int | None:
    """Compute the minimum number of decimal places that an answer may be rounded to.

    Parameters
    ----------
    number : Fraction
        The correct value.
    is_measurement : bool, default=False
        Whether a large integer value may be rounded too.

    Returns
    -------
    int or None
        None for an integer, which must be exact.

    Examples
    --------
    >>> [get_min_places(Fraction(x)) for x in ("5/6", "0.0194", "0.996", "12.46", "123.4", "12")]
    [2, 3, 3, 1, 0, None]
    >>> get_min_places(Fraction("6.02214076e23"))
    -21
    """
    magnitude = abs(number)
    if magnitude.denominator == 1 and magnitude < (
        SCIENTIFIC_FROM if is_measurement else _MAX_EXACT_INTEGER
    ):
        return None
    if magnitude >= SCIENTIFIC_FROM:
        return 3 - len(str(int(magnitude)))
    if magnitude >= 10:
        return 1 if magnitude < 100 else 0
    significant_places = 1 - math.floor(math.log10(magnitude))
    if magnitude > 1:
        return significant_places
    complement_places = -math.floor(math.log10(1 - magnitude))  # 0.996 must not round to 1.
    return max(significant_places, min(complement_places, 4))
