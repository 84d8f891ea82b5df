"""A box for a number as Moodle marks it, alone or in Cloze syntax."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from lecturepages.export.moodle.answer_ranges import get_accepted_range
from lecturepages.export.moodle.moodle_patterns import KEYWORDS, get_patterns
from pycore.practice.answers import Expected
from pycore.practice.markup import Blank

_MENTIONS_NOTATION = re.compile(r"\bfractions?\b|\bper\s?cent|%\s+sign|百分|分数", re.I)
_MAX_ADVISED_PLACES = 6
_STORAGE_ERROR = Decimal("1e-13")
"""Moodle stores an answer to 14 significant figures."""
_ADDED_TOLERANCE = Decimal("1e-28")
"""Moodle adds at least this to every tolerance, so it cannot tell Planck's constant from 0."""
_MIN_NUMERICAL_VALUE = 1e-22


class NumericalAnswer(NamedTuple):
    value: str
    tolerance: str
    expected: Expected


def needs_text_fields(prompt_html: str, blanks: Sequence[Blank]) -> bool:
    """A numerical field reads no "undefined", infinity, fraction, percentage or tiny value.

    All fields of a question have one type, so that none gives its answer away.
    """
    wording = " ".join([re.sub("<[^>]*>", "", prompt_html), *(blank.label for blank in blanks)])
    values = [item.value for blank in blanks for item in blank.expected]
    return bool(_MENTIONS_NOTATION.search(wording)) or any(
        value in KEYWORDS or 0 < abs(value or 0) < _MIN_NUMERICAL_VALUE for value in values
    )


def get_numerical_answers(expected: Sequence[Expected]) -> Iterator[NumericalAnswer]:
    """In the page's order: Moodle too takes the first that matches."""
    for item in expected:
        points, low, high, _ = get_accepted_range(item)
        if item.places is not None:
            yield from (NumericalAnswer(_format_number(point), "0", item) for point in points)
        centre, radius = (low + high) / 2, (high - low) / 2
        if radius or centre != int(centre):
            radius = max(Decimal(0), radius + abs(centre) * _STORAGE_ERROR - _ADDED_TOLERANCE)
        yield NumericalAnswer(_format_number(centre), _format_number(radius), item)


def render_instruction(blanks: Sequence[Blank], *, is_text: bool) -> str:
    """Moodle reads fewer notations than the pages do, so each question names them."""
    notation = (
        "Type a decimal, a percentage with its % sign, or a fraction in its lowest terms."
        if is_text
        else "Type a plain number, such as 12 or 3.45. Use no fractions, units or % signs."
    )
    return f"<p><em>{notation}{_format_rounding([b.expected[0] for b in blanks])}</em></p>"


def render_cloze_field(expected: Sequence[Expected], *, is_text: bool) -> str:
    if is_text:
        answers = list(get_patterns(expected).items())
    else:
        numerical = get_numerical_answers(expected)
        answers = [(f"{value}:{tolerance}", item) for value, tolerance, item in numerical]
    alternatives = (
        ("=" if item.is_correct else "%0%")
        + text
        + (item.feedback and f"#{_escape_feedback(item.feedback)}")
        for text, item in answers
    )
    return f"{{1:{'SHORTANSWER' if is_text else 'NUMERICAL'}:{'~'.join(alternatives)}}}"


def escape_cloze(html: str) -> str:
    """HTML in which Moodle finds no field, and no placeholder of a field."""
    return re.sub(r"\{(?=\d*:|#)", "&#123;", html)


def _escape_feedback(html: str) -> str:
    r"""Moodle decodes entities once, and then reads \} and \#. It has no escape for ~."""
    escaped = re.sub("[}#]", r"\\\g<0>", html.replace("&", "&amp;"))
    return re.sub(r"~|\\\Z", lambda match: f"&#{ord(match[0])};", escaped)


def _format_number(number: Decimal) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def _format_rounding(answers: Sequence[Expected]) -> str:
    """A sentence with the rounding that every one of `answers` accepts, if it needs decimals."""
    rounded = [(item.value, item.places) for item in answers if item.places is not None]
    if all(0 <= places <= _MAX_ADVISED_PLACES for _, places in rounded):
        count = max((places for _, places in rounded), default=0)
        unit = "decimal place" if count == 1 else "decimal places"
        return f" If you round, keep at least {count} {unit}." if count else ""
    count = max(places + Decimal(repr(value)).adjusted() + 1 for value, places in rounded)
    return f" You can write 4.5 × 10⁶ as 4.5e6. Keep at least {count} significant figures."
