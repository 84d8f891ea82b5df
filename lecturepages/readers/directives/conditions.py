"""Directives whose content is for some output formats only."""

import ast
import re

from lecturepages.model import nodes as n
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.includes import expand_code_includes
from lecturepages.readers.markdown.directive import Directive
from lecturepages.support.diagnostics import BuildWarning

_TRUE_TAGS = {"html", "html4", "html5", "builder_html", "format_html", "True"}


def read_raw(directive: Directive, converter: Converter) -> n.Nodes:
    if _TRUE_TAGS.isdisjoint(directive.argument.lower().split()):
        return (n.Private(directive.location, (), "hidden block"),)
    return converter.convert_html(*expand_code_includes(directive.raw_body, converter.page))


def read_only(directive: Directive, converter: Converter) -> n.Nodes:
    """A build has no tags of its own, so a condition that names one is false either way."""
    try:
        expression = ast.parse(directive.argument, mode="eval").body
    except SyntaxError, ValueError:
        message = (
            f"{{only}} needs a condition such as html or not latex, not {directive.argument!r}."
        )
        raise BuildWarning(message, directive.location) from None
    if _evaluate_condition(expression):
        return converter.convert(directive.body)
    return (converter.create_private_node(directive.location, directive.body),)


def _evaluate_condition(node: ast.expr) -> bool | None:
    """None if it depends on an unknown tag."""
    match node:
        case ast.Name(id=name) if name in _TRUE_TAGS:
            return True
        case ast.Name(id=name) if re.fullmatch(
            r"(builder_|format_)?(latex|pdf|epub|text|man|jupyter|dirhtml|singlehtml)", name
        ):
            return False
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return None if (value := _evaluate_condition(operand)) is None else not value
        case ast.BoolOp(op=operator, values=operands):
            values, decisive = set(map(_evaluate_condition, operands)), isinstance(operator, ast.Or)
            return decisive if decisive in values else None if None in values else not decisive
    return None
