"""A question that asks "what percentage" has two correct inputs: 25, and 0.25, which is 25%."""

import math
import re
from decimal import Decimal

from pycore.practice.answers import Expected

_PERCENTAGE_REQUEST = re.compile(r"\b(what|which|as a|in)\s+per\s?cent(age)?\b|百分之几", re.I)


def add_percentage_scale(prompt_html: str, expected: list[Expected]) -> list[Expected]:
    """Add each value on its other scale, if the prompt asks for a percentage.

    Parameters
    ----------
    prompt_html : str
        The question's prompt.
    expected : list of Expected
        The answer first, then the other values.

    Returns
    -------
    list of Expected
        The correct values first.

    Examples
    --------
    >>> expected = add_percentage_scale("What percentage?", [Expected(25, 0, 0, True, "")])
    >>> [item.value for item in expected]
    [25, 0.25]
    """
    value = expected[0].value
    if not value or math.isinf(value):
        return expected
    if not _PERCENTAGE_REQUEST.search(re.sub("<[^>]*>", "", prompt_html)):
        return expected
    exponent = 2 if abs(value) <= 1 else -2
    scaled = [_scale_expected(item, exponent) for item in expected]
    # An explicit entry takes precedence, such as a mistake for the missing % sign.
    added = [item for item in scaled if not any(map(item.is_same_number, expected))]
    return sorted(expected + added, key=lambda item: not item.is_correct)


def _scale_expected(expected: Expected, exponent: int) -> Expected:
    if expected.value is None:
        return expected
    return expected._replace(
        value=float(Decimal(repr(expected.value)).scaleb(exponent)),
        places=None if expected.places is None else expected.places - exponent,
        tolerance=float(Decimal(str(expected.tolerance)).scaleb(exponent)),
    )
