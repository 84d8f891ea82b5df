"""The numbers that `isAccepted` in `templates/js/practice/marking.ts` accepts."""

from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from typing import NamedTuple

from pycore.practice.answers import Expected

OPEN_END = Decimal("1e-6")
"""An excluded end of a range is moved inwards by this fraction of the last checked place."""


class AcceptedRange(NamedTuple):
    """Each of `points`, and every number from `low` to `high`. The first point is for display."""

    points: list[Decimal]
    low: Decimal
    high: Decimal
    checked_places: int
    """The decimal places that decide whether a number is in the range."""


def get_accepted_range(expected: Expected) -> AcceptedRange:
    """`expected.value` must be finite."""
    value = Decimal(repr(expected.value))
    if expected.places is None:
        tolerance = Decimal(str(expected.tolerance))
        checked_places = 2 - tolerance.adjusted()
        low, high = value - tolerance, value + tolerance
        displayed = round_decimal(value, checked_places) if tolerance else value
        return AcceptedRange(list(dict.fromkeys([displayed, low, high])), low, high, checked_places)
    # A tie may be rounded either way.
    ties = [
        round_decimal(value, expected.places, mode) for mode in (ROUND_HALF_UP, ROUND_HALF_DOWN)
    ]
    checked_places = expected.places + 2
    units = int(abs(value).scaleb(checked_places))
    first, last = min(units - 5, units // 10 * 10), max(units + 5, units // 10 * 10 + 9)
    # Truncation is towards 0, so a range that reaches 0 goes as far on the other side.
    low = Decimal(first) if units >= 10 else -10 + OPEN_END
    high = last + 1 - OPEN_END
    low, high = sorted(
        end.scaleb(-checked_places) * (-1 if value < 0 else 1) for end in (low, high)
    )
    return AcceptedRange(list(dict.fromkeys(ties)), low, high, checked_places)


def round_decimal(value: Decimal, places: int, mode: str = ROUND_HALF_UP) -> Decimal:
    return value.scaleb(places).to_integral_value(mode).scaleb(-places)
