"""Parses an algebraic expression as a student types it. The text is never executed."""

import math
import operator
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from pycore.errors import DataError
from pycore.translation import translate

MAX_LENGTH = 300
_MAX_DEPTH = 30
CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS: dict[str, Callable[[float], float]] = {
    **{name: getattr(math, name) for name in ("sqrt", "exp", "log", "log2", "log10")},
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "ln": math.log,
    "abs": abs,
}
_OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "negate": operator.neg,
    **FUNCTIONS,
}
_SYMBOLS = str.maketrans("−–×·⋅∗÷⁄[{【]}】。", "--****//((())).")
_SUPERSCRIPT = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_FRACTION = re.compile("[¼-¾⅐-⅞]")
_GREEK_LETTER = re.compile("[α-ωΑ-Ω]")
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|[A-Za-z][A-Za-z0-9_]*|\S")


class Expression(NamedTuple):
    """A node of the syntax tree. Without `operands`, `symbol` is a number or a name."""

    symbol: str
    operands: tuple[Expression, ...] = ()

    def list_variables(self) -> list[str]:
        """Return the names other than `pi` and `e`, in order of appearance."""
        if self.operands:
            names = (name for operand in self.operands for name in operand.list_variables())
            return list(dict.fromkeys(names))
        return [self.symbol] if self.symbol[0].isalpha() and self.symbol not in CONSTANTS else []

    def evaluate(self, values: Mapping[str, float]) -> float:
        """Raise ArithmeticError or ValueError where the expression has no real value."""
        if self.operands:
            return _OPERATIONS[self.symbol](*(node.evaluate(values) for node in self.operands))
        if self.symbol in values:
            return values[self.symbol]
        return CONSTANTS[self.symbol] if self.symbol in CONSTANTS else float(self.symbol)


def parse_expression(text: str, variables: Collection[str] = ()) -> Expression:
    """Parse `text`. A name that joins known names, such as `xy`, is their product.

    Examples
    --------
    >>> parse_expression("2XY²", ["x", "y"]).evaluate({"x": 3, "y": 2})
    24.0
    """
    if len(text) > MAX_LENGTH:
        raise DataError(translate("That is too long for a formula."))
    # A student may name the result, as in "recall = …".
    text = re.sub(r"^[\w ]*=", "", _normalize_text(text))
    if not text.strip():
        raise DataError(translate("Type a formula."))
    return _Parser(list(_split_tokens(text, variables))).parse_all()


def normalize_variable(name: str) -> str:
    """Spell Greek letters out, so that `μ1` is `mu1`."""
    return _normalize_text(name).strip()


def _normalize_text(text: str) -> str:
    def spell_letter(match: re.Match[str]) -> str:
        name = unicodedata.name(match[0]).split()[-1].replace("LAMDA", "LAMBDA")
        return name.title() if match[0].isupper() else name.lower()

    # Before NFKC, which would turn x² into x2 and ½x into 1/2x.
    text = _FRACTION.sub(r"(\g<0>)", _SUPERSCRIPT.sub(r"^(\g<0>)", text))
    text = unicodedata.normalize("NFKC", text).translate(_SYMBOLS)
    return _GREEK_LETTER.sub(spell_letter, text).replace("**", "^").replace("√", " sqrt ")


def _split_tokens(text: str, variables: Collection[str]) -> Iterator[str]:
    for token in _TOKEN.findall(text):
        is_name = token[0].isascii() and token[0].isalpha()
        yield from _split_name(token, variables) or [token] if is_name else [token]


def _split_name(text: str, variables: Collection[str]) -> list[str] | None:
    """Spell `text` with known names, longest first. Underscores and letter case may differ."""
    names = sorted([*variables, *FUNCTIONS, *CONSTANTS], key=len, reverse=True)
    letters = text.replace("_", "")
    if not variables and text.lower() not in names:  # Otherwise "epi" would be e times pi.
        return None
    for fold_case in (str, str.lower):
        spellings = [(fold_case(name.replace("_", "")), name) for name in names]
        # Keyed by start index, so that a long name takes linear time.
        suffixes: dict[int, list[str]] = {len(letters): []}
        for start in reversed(range(len(letters))):
            for spelling, name in spellings:
                end = start + len(spelling)
                if end in suffixes and fold_case(letters[start:end]) == spelling:
                    suffixes.setdefault(start, [name, *suffixes[end]])
        if 0 in suffixes:
            return suffixes[0]
    return None


class _Parser:
    """Recursive descent. An implied product has the precedence of `*`, so `1/2x` is `(1/2)*x`."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens = ["", *reversed(tokens)]
        self._closers: list[str] = []

    def parse_all(self) -> Expression:
        expression = self._parse_sum()
        if self._tokens[-1]:
            raise self._create_error()
        return expression

    def _accept(self, *symbols: str) -> str:
        return self._tokens.pop() if self._tokens[-1] in symbols else ""

    def _parse_sum(self) -> Expression:
        left = self._parse_product()
        while symbol := self._accept("+", "-"):
            left = Expression(symbol, (left, self._parse_product()))
        return left

    def _parse_product(self) -> Expression:
        left = self._parse_signed()
        while (symbol := self._accept("*", "/")) or self._starts_factor():
            left = Expression(symbol or "*", (left, self._parse_signed()))
        return left

    def _starts_factor(self) -> bool:
        token = self._tokens[-1]
        is_opening_bar = token == "|" and self._closers[-1:] != ["|"]
        return token == "(" or is_opening_bar or (token.isascii() and token[:1].isalpha())

    def _parse_signed(self) -> Expression:
        if sign := self._accept("+", "-"):
            operand = self._parse_signed()
            return Expression("negate", (operand,)) if sign == "-" else operand
        base = self._parse_atom()
        return Expression("^", (base, self._parse_signed())) if self._accept("^") else base

    def _parse_atom(self) -> Expression:
        if self._accept("("):
            return self._parse_group(")")
        if self._accept("|"):
            return Expression("abs", (self._parse_group("|"),))
        if function := self._accept(*FUNCTIONS):
            argument = self._parse_group(")") if self._accept("(") else self._parse_signed()
            return Expression(function, (argument,))
        token = self._tokens[-1]
        if _NUMBER.fullmatch(token) or (token.isascii() and token[:1].isalpha()):
            return Expression(self._tokens.pop())
        raise self._create_error()

    def _parse_group(self, closer: str) -> Expression:
        if len(self._closers) == _MAX_DEPTH:
            raise DataError(translate("That is too long for a formula."))
        self._closers.append(closer)
        expression = self._parse_sum()
        if not self._accept(closer):
            raise self._create_error()
        self._closers.pop()
        return expression

    def _create_error(self) -> DataError:
        if token := self._tokens[-1]:
            return DataError(translate("“{token}” cannot stand there in a formula.", token=token))
        if self._closers:
            return DataError(translate("A bracket is not closed."))
        return DataError(translate("The formula is not finished."))
