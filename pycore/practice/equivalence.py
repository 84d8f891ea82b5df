"""Marks an algebraic answer by comparing values at seeded sample points."""

import json
import math
import random
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pycore.errors import DataError
from pycore.practice.algebra import Expression, parse_expression
from pycore.practice.algebra_tex import format_tex
from pycore.practice.answers import Answer
from pycore.translation import translate
from pycore.undefined import Undefined

if TYPE_CHECKING:
    from pycore._messages import ExpressionAnswer, ExpressionVerdict, FollowThroughRequest

type Ranges = Mapping[str, Sequence[float] | None]
"""The (low, high) of each variable, or None for the default."""

SAMPLE_COUNT = 48
MIN_SAMPLE_COUNT = 8
_RELATIVE_TOLERANCE = 1e-9
_ROUNDOFF = 1e-13


def evaluate_samples(
    expression: Expression, ranges: Ranges, is_signed: bool = False
) -> list[float | None]:
    """Return the value at each sample point, or None where it has no finite real value."""
    results: list[float | None] = []
    columns = {
        name: _sample_variable(name, ranges.get(name), is_signed)
        for name in (*ranges, *expression.list_variables())
    }
    for index in range(SAMPLE_COUNT):
        try:
            value = expression.evaluate({name: column[index] for name, column in columns.items()})
        except ArithmeticError, ValueError:
            value = math.nan
        results.append(value if math.isfinite(value) else None)
    return results


def _sample_variable(name: str, limits: Sequence[float] | None, is_signed: bool) -> list[float]:
    generator = random.Random(name)
    if limits:
        return [generator.uniform(*limits) for _ in range(SAMPLE_COUNT)]
    # In the first half every variable is below 1, where formulas of probabilities are defined.
    half = SAMPLE_COUNT // 2
    values = [generator.uniform(0.05, 0.95) for _ in range(half)]
    signs = (1, -1) if is_signed else (1,)
    return values + [generator.choice(signs) * generator.uniform(0.05, 5) for _ in range(half)]


def are_equivalent(response: Expression, expected: Expression, ranges: Ranges) -> bool:
    """Test whether two expressions agree wherever both are defined.

    Examples
    --------
    >>> are_equivalent(parse_expression("1 - b/(a+b)"), parse_expression("a/(a+b)"), {})
    True
    """
    # Only negative values tell |x| from x. Otherwise they would tell sqrt(s^2) from s.
    is_signed = _has_symbol(expected, "abs")
    responses, values = (evaluate_samples(e, ranges, is_signed) for e in (response, expected))
    pairs = [
        (a, b) for a, b in zip(responses, values, strict=True) if a is not None and b is not None
    ]
    if len(pairs) < MIN_SAMPLE_COUNT:
        return False
    magnitudes = sorted(abs(value) for _, value in pairs)
    roundoff = _ROUNDOFF * (magnitudes[len(pairs) // 2] or 1)
    return all(math.isclose(a, b, rel_tol=_RELATIVE_TOLERANCE, abs_tol=roundoff) for a, b in pairs)


def _has_symbol(expression: Expression, symbol: str) -> bool:
    return expression.symbol == symbol or any(_has_symbol(e, symbol) for e in expression.operands)


def mark_expression(text: str, answer: ExpressionAnswer) -> ExpressionVerdict:
    """Compare `text` with the correct expression, then with each typical mistake."""
    variables = answer["variables"]
    try:
        response = parse_expression(text, variables)
    except DataError as error:
        return {"tex": "", "match": None, "advice": str(error)}
    for index, expected in enumerate(answer["expressions"]):
        if are_equivalent(response, parse_expression(expected, variables), variables):
            return {"tex": format_tex(response), "match": index, "advice": ""}
    unknown = ", ".join(name for name in response.list_variables() if name not in variables)
    advice = unknown and translate("The answer does not use {names}.", names=unknown)
    return {"tex": format_tex(response), "match": None, "advice": advice}


def mark_expression_to_json(request: str) -> str:
    """Call `mark_expression` for the browser's worker, on a JSON list of its arguments."""
    return json.dumps(mark_expression(*json.loads(request)))


def compute_follow_through(request: FollowThroughRequest) -> tuple[float | None, int | None, float]:
    """Return the (value, places, tolerance) of a box, given the student's earlier `values`."""
    values = request["values"]
    try:
        value: float | Undefined = parse_expression(request["formula"], values).evaluate(values)
    except ArithmeticError, ValueError:
        value = Undefined("")
    if isinstance(value, float):
        # Remove round-off, or a whole number would count as a decimal.
        value = float(f"{value:.12g}") if math.isfinite(value) else Undefined("")
    [expected, *_] = Answer(value, (), (), request["places"], request["tolerance"]).list_expected()
    return expected.value, expected.places, expected.tolerance


def compute_follow_through_to_json(request: str) -> str:
    """Call `compute_follow_through` for the browser's worker, on each item of a JSON list."""
    return json.dumps([compute_follow_through(item) for item in json.loads(request)])
