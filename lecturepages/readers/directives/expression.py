"""The `:expression:` and `:variables:` options of a question."""

import re
from dataclasses import replace

from lecturepages.model import nodes as n
from lecturepages.support.diagnostics import BuildError, SourceLocation
from pycore.errors import DataError
from pycore.practice.algebra import FUNCTIONS, Expression, normalize_variable, parse_expression
from pycore.practice.algebra_tex import format_tex
from pycore.practice.equivalence import MIN_SAMPLE_COUNT, are_equivalent, evaluate_samples

_NUMBER = r"\s*(-?\d+(?:\.\d+)?)\s*"
_DECLARATION = re.compile(rf"([A-Za-z]\w*)\s*(?:={_NUMBER}\.\.{_NUMBER})?", re.A)


def add_expression(question: n.QuestionNode) -> n.QuestionNode:
    """Validates the answer and its typical mistakes, and shows the answer in the solution."""
    option = question.options["expression"]
    declared = _read_variables(question.options.get("variables"))
    sources = [option, *(n.SourceCode(f.expression, f.location) for f in question.feedback)]
    variables, expressions = dict(declared), list[Expression]()
    for text, location in sources:
        try:
            expressions.append(expression := parse_expression(text, declared))
        except DataError as error:
            raise BuildError(f"{text!r} is not a formula. {error}", location) from None
        for name in expression.list_variables():
            if declared and name not in declared:
                raise BuildError(f"{name!r} is not among the :variables:.", location)
            variables.setdefault(name, None)
        if (
            len([v for v in evaluate_samples(expression, variables) if v is not None])
            < MIN_SAMPLE_COUNT
        ):
            message = f"{text!r} is rarely defined. Give ranges, as in :variables: x=10..20, y."
            raise BuildError(message, location)
    for item, expression in zip(question.feedback, expressions[1:], strict=True):
        if not item.is_correct and are_equivalent(expression, expressions[0], variables):
            raise BuildError("This mistake is equivalent to the right answer.", item.location)
    answer = _create_formula(expressions[0], option.location)
    return replace(
        question,
        solution=(answer, *question.solution),
        expression={"expressions": [source.text for source in sources], "variables": variables},
    )


def _read_variables(option: n.SourceCode | None) -> dict[str, list[float] | None]:
    variables: dict[str, list[float] | None] = {}
    for entry in re.split("[,，]", option.text) if option else ():
        match = _DECLARATION.fullmatch(normalize_variable(entry))
        limits = [float(match[2]), float(match[3])] if match and match[2] else None
        if not match or match[1] in FUNCTIONS or (limits and limits[0] >= limits[1]):
            message = f"Write each variable as NAME or NAME=LOW..HIGH, not {entry.strip()!r}."
            raise BuildError(message, option and option.location)
        variables[match[1]] = limits
    return variables


def _create_formula(expression: Expression, location: SourceLocation) -> n.Math:
    return n.Math(location, (n.Text(location, format_tex(expression)),), is_display=True)
