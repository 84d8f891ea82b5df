"""Numbers as the patterns of a Moodle short-answer field, which compares text.

`*` matches any characters, case is ignored, and the first pattern that matches decides the mark.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from fnmatch import fnmatchcase
from itertools import product

from lecturepages.export.moodle.answer_ranges import OPEN_END, get_accepted_range, round_decimal
from pycore.practice.answers import Expected
from pycore.undefined import to_fraction

KEYWORDS = {
    None: ["undefined", "undefined.", "not defined", "nan", "0/0", "未定义", "无定义"],
    math.inf: ["infinity", "infinite", "inf", "∞", "+infinity", "+inf", "+∞"],
    -math.inf: ["-infinity", "-infinite", "-inf", "-∞"],
}
_MAX_DENOMINATOR = 10_000
_MAX_COMMON_FACTOR = 20
_MAX_PADDED_PLACES = 6
_MAX_FIGURES = 15
_MAX_PATTERNS = 600
"""Moodle parses a field with one regular expression, which fails in PHP at 1,600 alternatives."""
_NO_MATCH = Expected(None, None, 0, False, "")


def get_patterns(expected: Sequence[Expected]) -> dict[str, Expected]:
    """Each pattern with the entry that it stands for, in Moodle's order of matching."""
    patterns = _generate_patterns(expected)
    if len(patterns) > _MAX_PATTERNS and not expected[-1].is_correct:
        return get_patterns(expected[:-1])  # This loses a mistake's feedback, but changes no mark.
    return patterns


def _generate_patterns(expected: Sequence[Expected]) -> dict[str, Expected]:
    numbers = [item for item in expected if item.value not in KEYWORDS]
    # Moodle displays the first right pattern as the answer.
    patterns = {_format_answer(expected[0]): expected[0]}
    wildcards: list[str] = []

    def add(pattern: str, item: Expected) -> None:
        if pattern not in patterns and not any(fnmatchcase(pattern, other) for other in wildcards):
            patterns[pattern] = item
            wildcards.extend([pattern] * ("*" in pattern))

    for item in expected:
        for keyword in KEYWORDS.get(item.value, []):
            add(keyword, item)
    # Each notation ends in patterns that reject the rest of it, so that 0.833* fails 0.833%.
    notations: list[tuple[Callable[[Expected], Iterator[str]], list[str]]] = [
        (_iter_fractions, ["*/*", "*:*"]),
        (_iter_scientific, ["*e*", "*^*"]),
        (_iter_percentages, ["*%"]),
        (_iter_decimals, []),
    ]
    if any(item.value == 0 for item in numbers):
        for pattern in ("0/0", "0/0.0", "0/"):
            add(pattern, _NO_MATCH)
    for iter_patterns, rejections in notations:
        for item in numbers:
            for pattern in iter_patterns(item):
                add(pattern, item)
        for pattern in rejections:
            add(pattern, _NO_MATCH)
    return patterns


def _format_answer(expected: Expected) -> str:
    if expected.value in KEYWORDS:
        return KEYWORDS[expected.value][0]
    number = get_accepted_range(expected).points[0].normalize() + 0
    return f"{number:f}" if abs(number.adjusted()) < _MAX_FIGURES else f"{number.normalize():e}"


def _iter_fractions(expected: Expected) -> Iterator[str]:
    numerator, denominator = to_fraction(expected.value or 0, "An answer").as_integer_ratio()
    if not numerator:
        yield "0/*"
    elif denominator <= _MAX_DENOMINATOR:
        for factor in range(1, _MAX_COMMON_FACTOR + 1 if expected.is_correct else 2):
            yield f"{numerator * factor}/{denominator * factor}"
        yield from (f"{numerator}{separator}{denominator}" for separator in (" / ", ":"))


def _iter_scientific(expected: Expected) -> Iterator[str]:
    """Only for a value that is too large or too small to be typed in full."""
    value, accepted = Decimal(repr(expected.value)), get_accepted_range(expected)
    if not value or -4 < value.adjusted() < 6:
        return
    for figure_count, mode in product(range(1, _MAX_FIGURES + 1), (ROUND_HALF_UP, ROUND_DOWN)):
        rounded = round_decimal(value, figure_count - 1 - value.adjusted(), mode)
        if rounded in accepted.points or accepted.low <= rounded <= accepted.high:
            mantissa, exponent = f"{rounded:.{figure_count - 1}e}".split("e")
            formats = ("e{:d}", "e{:+d}", "e{:+03d}", "x10^{:d}")
            yield from (mantissa + suffix.format(int(exponent)) for suffix in formats)


def _iter_percentages(expected: Expected) -> Iterator[str]:
    for pattern in _iter_decimals(expected, exponent=2):
        yield f"{pattern}%"
        if expected.is_correct:
            yield f"{pattern} %"


def _iter_decimals(expected: Expected, exponent: int = 0) -> Iterator[str]:
    """The patterns for the accepted numbers, each multiplied by 10**`exponent`."""
    accepted = get_accepted_range(expected)
    low, high = accepted.low.scaleb(exponent), accepted.high.scaleb(exponent)
    places = accepted.checked_places - exponent
    points = [point.scaleb(exponent) for point in accepted.points]
    if low <= (value := Decimal(repr(expected.value)).scaleb(exponent)) <= high and places < 0:
        points.append(value)
    patterns = []
    for sign, start, end in (("", low, high), ("-", -high, -low)):
        for prefix, prefix_places in _iter_prefixes(max(start, Decimal(0)), end, places):
            patterns.append(f"{sign}{prefix:.{prefix_places}f}{'*' if prefix_places else '.*'}")
            points.append(-prefix if sign else prefix)
    for point in dict.fromkeys(points):
        patterns += _iter_spellings(
            point, _MAX_PADDED_PLACES - exponent if expected.is_correct else 2
        )
    for pattern in patterns:
        yield pattern
        if pattern.startswith(("0.", "-0.")) and pattern != "0.":
            yield pattern.replace("0.", ".", 1)


def _iter_prefixes(low: Decimal, high: Decimal, max_places: int) -> Iterator[tuple[Decimal, int]]:
    """The fewest decimal prefixes, each with its places, whose continuations are all in range."""
    if max_places < 0:  # A pattern cannot count the digits before the point.
        return
    start = math.ceil(low.scaleb(max_places))
    end = math.floor(high.scaleb(max_places) + OPEN_END)
    while start < end:
        dropped = max(
            count
            for count in range(max_places + 1)
            if start % 10**count == 0 and start + 10**count <= end
        )
        yield Decimal(start).scaleb(-max_places), max_places - dropped
        start += 10**dropped


def _iter_spellings(number: Decimal, max_places: int) -> Iterator[str]:
    """`number` with and without trailing zeros."""
    shortest = f"{number.normalize() + 0:f}"
    min_places = len(shortest.partition(".")[2])
    for places in range(min_places, max(min_places + 1, max_places) + 1):
        yield f"{number + 0:.{places}f}"
    if not min_places:
        yield f"{shortest}."
        yield f"{int(number):,}" if number else "-0"
