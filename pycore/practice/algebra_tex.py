"""Formats a parsed expression as TeX, so that a student sees how it was read."""

import re

from pycore.practice.algebra import Expression

_GREEK_NAME = re.compile(
    "alpha|beta|[Gg]amma|[Dd]elta|epsilon|zeta|eta|[Tt]heta|iota|kappa|[Ll]ambda|mu|nu|[Xx]i|[Pp]i|"
    "rho|[Ss]igma|tau|[Pp]hi|chi|[Pp]si|[Oo]mega"
)
_PRECEDENCE = {"+": 1, "-": 1, "negate": 1, "*": 2, "/": 3, "^": 3}
_ATOM = 4


def format_tex(expression: Expression) -> str:
    r"""Format `expression` with only the brackets that it needs.

    Examples
    --------
    >>> from pycore.practice.algebra import parse_expression
    >>> print(format_tex(parse_expression("(mu1 - x)^2 / 2")))
    \frac{\left(\mu_{1} - x\right)^{2}}{2}
    """
    match expression:
        case (symbol, ()):
            return _format_name(symbol) if symbol[0].isalpha() else _format_number(symbol)
        case ("+" | "-" as symbol, (left, right)):
            return f"{format_tex(left)} {symbol} {_format_operand(right, 2)}"
        case ("*", (left, right)):
            first = format_tex(left) if left.symbol == "negate" else _format_operand(left, 2)
            return rf"{first} \cdot {_format_operand(right, 2)}"
        case ("/", (left, right)):
            return rf"\frac{{{format_tex(left)}}}{{{format_tex(right)}}}"
        case ("^", (base, exponent)):
            return f"{_format_operand(base, _ATOM)}^{{{format_tex(exponent)}}}"
        case ("negate", (operand,)):
            return f"-{_format_operand(operand, 2)}"
        case ("sqrt", (operand,)):
            return rf"\sqrt{{{format_tex(operand)}}}"
        case ("abs", (operand,)):
            return rf"\left|{format_tex(operand)}\right|"
    function = re.sub(r"\d+", r"_{\g<0>}", expression.symbol)
    return rf"\{function}\left({format_tex(expression.operands[0])}\right)"


def _format_operand(operand: Expression, min_precedence: int) -> str:
    tex = format_tex(operand)
    return (
        tex if _PRECEDENCE.get(operand.symbol, _ATOM) >= min_precedence else rf"\left({tex}\right)"
    )


def _format_number(text: str) -> str:
    return re.sub(r"(.+)[eE]\+?(.+)", r"\\left(\1 \\times 10^{\2}\\right)", text)


def _format_name(name: str) -> str:
    stem, *subscripts = re.findall(r"[A-Za-z]+|\d+", name)
    if _GREEK_NAME.fullmatch(stem):
        stem = f"\\{stem}"
    elif len(stem) > 1:
        stem = rf"\mathrm{{{stem}}}"
    return f"{stem}_{{{','.join(map(_format_subscript, subscripts))}}}" if subscripts else stem


def _format_subscript(text: str) -> str:
    return text if text.isdigit() else _format_name(text)
