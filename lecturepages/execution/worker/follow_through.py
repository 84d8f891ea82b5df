"""Reduces a box's Python expression to a formula of earlier boxes, for the browser."""

import ast
from collections.abc import Callable, Collection

from pycore.practice.algebra import FUNCTIONS, MAX_LENGTH

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}


def find_box_names(node: ast.AST, box_names: Collection[str]) -> list[str]:
    names = (child.id for child in ast.walk(node) if isinstance(child, ast.Name))
    return [name for name in dict.fromkeys(names) if name in box_names]


def create_formula(root: ast.expr, names: list[str], evaluate: Callable[[str], float]) -> str:
    """`names[i]` becomes `x{i}`, and each part without one of them becomes its value."""

    def convert_node(node: ast.expr) -> str:
        match node:
            case _ if not find_box_names(node, names):
                return f"({float(evaluate(ast.unparse(node)))!r})"
            case ast.Name(name):
                return f"x{names.index(name)}"
            case ast.UnaryOp(ast.USub(), operand):
                return f"(-{convert_node(operand)})"
            case ast.BinOp(left, operation, right) if symbol := _OPERATORS.get(type(operation)):
                return f"({convert_node(left)}{symbol}{convert_node(right)})"
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), [argument], []) if (
                name in FUNCTIONS
            ):
                return f"{name}({convert_node(argument)})"
        raise ValueError(
            f"{ast.unparse(node)} cannot follow from a student's boxes. "
            f"Use only + - * / ** and {', '.join(FUNCTIONS)}."
        )

    if len(formula := convert_node(root)) > MAX_LENGTH:
        raise ValueError(f"This formula is longer than {MAX_LENGTH} characters. Split it.")
    return formula
