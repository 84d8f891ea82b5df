"""Parses and formats the numbers in input fields. A question's fields follow the same rules."""

import re
import unicodedata

from pycore.errors import DataError
from pycore.translation import translate

_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([, ][0-9]{3})+(\.[0-9]*)?")
_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?")
_HOMOGLYPHS = str.maketrans("−–。", "--.")
_SUPERSCRIPT_EXPONENT = re.compile(r"([xX×*] *10)([⁺⁻]?[⁰¹²³⁴-⁹]+)")
_POWER_OF_TEN = re.compile(r" *[x×*] *10(?:\^|\*\*)(?=[+-]?[0-9]+$)")
_VULGAR_FRACTION = re.compile(r"[+−-]?[¼-¾⅐-⅞]")
MAX_LENGTH = 40


def normalize_text(text: str) -> str:
    """Convert full-width characters and typographic minus signs to lower-case ASCII.

    Parameters
    ----------
    text : str
        The user's input.

    Returns
    -------
    str

    Examples
    --------
    >>> normalize_text(" −１E３ ")
    '-1e3'
    """
    text = text.strip()
    # NFKC would turn 10² into 102, and 1½ into 11/2.
    categories = map(unicodedata.category, _SUPERSCRIPT_EXPONENT.sub("", text))
    if "No" in categories and not _VULGAR_FRACTION.fullmatch(text):
        raise DataError(translate("Type “{text}” as a decimal.", text=text))
    expanded = _SUPERSCRIPT_EXPONENT.sub(r"\1^\2", text)
    return unicodedata.normalize("NFKC", expanded).translate(_HOMOGLYPHS).strip().lower()


def parse_number(text: str, *, integer: bool = False) -> float:
    """Parse a number with a decimal point or comma, or with thousands separators.

    Parameters
    ----------
    text : str
        The user's input.
    integer : bool, default=False
        Whether to require an integer value.

    Returns
    -------
    float

    Examples
    --------
    >>> parse_number("0,83"), parse_number("1,000", integer=True), parse_number("－１．５")
    (0.83, 1000.0, -1.5)
    """
    if len(text) > MAX_LENGTH:
        raise DataError(translate("That is too long for a number."))
    text = normalize_text(text)
    if not text:
        raise DataError(translate("Type a number."))
    if _GROUPED.fullmatch(text):
        ungrouped = re.sub("[, ]", "", text)
        if not integer and text.count(",") == 1 and "." not in text:
            raise DataError(
                translate(
                    "Type {ungrouped} or {decimal}: {text} can mean both.",
                    ungrouped=ungrouped,
                    decimal=text.replace(",", "."),
                    text=text,
                )
            )
        text = ungrouped
    decimal = _POWER_OF_TEN.sub("e", text).replace(",", ".")
    if not _DECIMAL.fullmatch(decimal):
        raise DataError(translate("“{text}” is not a number.", text=text))
    number = float(decimal)
    if integer and not number.is_integer():
        raise DataError(translate("Type a whole number."))
    return number


def parse_bounded_number(text: str, low: float, high: float, *, integer: bool = False) -> float:
    """Parse a number, and raise `DataError` unless low <= number <= high.

    Parameters
    ----------
    text : str
        The user's input.
    low : float
        The minimum.
    high : float
        The maximum.
    integer : bool, default=False
        Whether to require an integer value.

    Returns
    -------
    float

    Examples
    --------
    >>> parse_bounded_number("0,5", 0, 1)
    0.5
    """
    number = parse_number(text, integer=integer)
    if not low <= number <= high:
        raise DataError(
            translate("Use a number from {low:,.10g} to {high:,.10g}.", low=low, high=high)
        )
    return number


def format_number(number: float) -> str:
    """Format a number as the shortest text that parses back to it.

    Parameters
    ----------
    number : float
        A finite number.

    Returns
    -------
    str

    Examples
    --------
    >>> format_number(3.0), format_number(0.1)
    ('3', '0.1')
    """
    return repr(float(number) + 0.0).removesuffix(".0")
