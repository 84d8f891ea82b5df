"""Recovers from an answer's source expression the precision that its float value has lost."""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction

from pycore.practice.answers import SCIENTIFIC_FROM, Measurement, Number

_SCIENTIFIC_LITERAL = re.compile(r"(?<![\w.])[\d.]+[eE][+-]?\d")
_MAX_SUSPECT_VALUE = 1e-6
_MAX_EXPONENT = 1000
_OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def refine_answer(expression: str, value: Number) -> Number:
    """`value` is the result of `expression`. A returned Fraction is never taken for round-off."""
    if not isinstance(value, float):
        return value
    if abs(value) >= SCIENTIFIC_FROM and _SCIENTIFIC_LITERAL.search(expression):
        return Measurement(value)
    if not 0 < abs(value) < _MAX_SUSPECT_VALUE:
        return value
    root = ast.parse(expression.strip(), mode="eval").body
    try:
        return _evaluate_exactly(root)
    except ValueError, ZeroDivisionError:
        is_power = isinstance(root, ast.BinOp) and isinstance(root.op, ast.Pow)
        return Fraction(value) if is_power else value


def _evaluate_exactly(node: ast.expr) -> Fraction:
    """Rational arithmetic on decimal literals. Raises ValueError for any other expression."""
    match node:
        case ast.Constant(int() | float() as literal):
            return Fraction(repr(literal))
        case ast.UnaryOp(ast.USub(), operand):
            return -_evaluate_exactly(operand)
        case ast.BinOp(left, ast.Pow(), right):
            exponent = _evaluate_exactly(right)
            if exponent.denominator == 1 and abs(exponent) <= _MAX_EXPONENT:
                return _evaluate_exactly(left) ** exponent.numerator
        case ast.BinOp(left, operation, right) if type(operation) in _OPERATORS:
            return _OPERATORS[type(operation)](_evaluate_exactly(left), _evaluate_exactly(right))
    raise ValueError(f"{ast.unparse(node)} is not rational arithmetic on literals.")
