"""Parses a column of cells as numbers or as text."""

import math
import re
import unicodedata
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pycore.errors import DataError
from pycore.translation import mark_message, translate

# Text columns are case-sensitive and have fewer markers: "Na", "none" and "-" can be classes.
_MISSING_TEXTS = {"", "NA", "na", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "null", "#N/A", *"?."}
_MISSING_NUMBERS = {text.lower() for text in _MISSING_TEXTS} | {"none", "missing", "--", *"-–—"}
_SAMPLE_CELLS = 1_000
_MAX_NUMBER_LENGTH = 100
_MAX_QUOTED_LENGTH = 40
_MAX_PADDED_LENGTH = 32
_MAX_EXACT_INTEGER = 2**53
_MAX_DISTINCT_TYPOS = 5
_FULL_WIDTH = {ord("！") + offset: ord("!") + offset for offset in range(94)}
_TO_ASCII = _FULL_WIDTH | str.maketrans("−\xa0\u2007\u2009\u202f\u3000￥￡", "-     ¥£")
# Chinese encodings map the same bytes to different dots and dashes.
_HOMOGLYPHS = str.maketrans(
    "\N{KATAKANA MIDDLE DOT}\N{HORIZONTAL BAR}", "\N{MIDDLE DOT}\N{EM DASH}"
)
_CURRENCY = re.compile(
    r" *((?:us|hk|nz|[acrs])?\$|[£€¥₹₩₽₺元]|(?<![a-z])(?:usd|gbp|eur|cny|rmb|chf|zł|kr)(?![a-z])) *"
)


def _compile_number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    groups = f"[1-9][0-9]{{0,2}}(?:[{thousands} '’][0-9]{{3}})+"
    indian_groups = f"[1-9][0-9]?(?:[{thousands}][0-9]{{2}})+[{thousands}][0-9]{{3}}"
    integer = f"(?:[0-9]+|{groups}{'|' + indian_groups if thousands == ',' else ''})"
    digits = f"(?:{integer}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return re.compile(f"[+-]?{digits}(?:e[+-]?[0-9]+| ?%)?")


# Both are keyed by the decimal mark.
_NUMBER = {".": _compile_number_pattern(".", ","), ",": _compile_number_pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def normalize_cell(cell: str) -> str:
    """Strip whitespace, and normalise Unicode, line endings and homoglyphs."""
    return unicodedata.normalize("NFC", cell.strip()).replace("\r\n", "\n").translate(_HOMOGLYPHS)


def is_missing(cell: str) -> bool:
    """Test whether `cell` marks a missing value in a numeric column."""
    return _fold_to_ascii(cell) in _MISSING_NUMBERS


def is_number(cell: str) -> bool:
    return bool(_find_decimal_marks(cell))


def format_column_letter(index: int) -> str:
    """Format a zero-based column index as a spreadsheet's column name.

    >>> format_column_letter(0), format_column_letter(26)
    ('A', 'AA')
    """
    prefix, last = divmod(index, 26)
    return (format_column_letter(prefix - 1) if prefix else "") + chr(ord("A") + last)


def _fold_to_ascii(cell: str) -> str:
    """Map full-width characters to lower-case ASCII. NFKC would also turn 10² into 102."""
    return cell.translate(_TO_ASCII).strip().lower()


def _split_currency(cell: str) -> tuple[str, str]:
    """The amount, and the currency symbol before or after it, if any.

    >>> _split_currency("-£5"), _split_currency("5,50 €"), _split_currency("($5)")
    (('-5', '£'), ('5,50', '€'), ('-5', '$'))
    """
    text = _fold_to_ascii(cell)
    if not (match := _CURRENCY.search(text)):
        return text, ""
    before, after = text[: match.start()], text[match.end() :]
    if before.strip("+-(") and after.strip(")"):
        return text, ""
    amount = before + after
    if amount.startswith("(") and amount.endswith(")"):  # Accounting format for a negative amount.
        amount = "-" + amount[1:-1]
    return amount, match[1]


def _find_decimal_marks(cell: str) -> str:
    """The decimal marks under which the cell is a number: "1,234" is one under both."""
    if len(cell) > _MAX_NUMBER_LENGTH:
        return ""
    amount, currency = _split_currency(cell)
    marks = "".join(mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(amount))
    # In these currencies, "1,234" always means over a thousand.
    is_grouped = marks == ".," and "," in amount and currency in ("£", "$", "¥", "元", "₹")
    return "." if is_grouped else marks


def _parse_number(cell: str, mark: str) -> float:
    """The cell's number under the decimal `mark`, or NaN."""
    amount, _ = _split_currency(cell)
    if not _NUMBER[mark].fullmatch(amount):
        return math.nan
    return float(amount.translate(_TO_PYTHON[mark]).replace("%", "e-2"))


def _parse_plain_number(cell: str, mark: str) -> float:
    """Like `_parse_number` but faster, for a cell with no thousands separator or underscore."""
    try:
        return float(cell.replace(mark, "."))
    except ValueError:
        return _parse_number(cell, mark)


class Column:
    """The cells under one heading, and the spreadsheet's row number for each.

    It is numeric if at least half of its first filled cells are numbers, so that a typo in one
    cell is reported and does not turn the column into text. Many different words among the
    numbers make it text, as in a column of ticket codes.

    >>> Column("score", 0, ["1.234,5", "50%", "NA"], [2, 3, 4]).parse_numbers(".,").tolist()
    [1234.5, 0.5, nan]
    """

    def __init__(self, name: str, index: int, cells: list[str], row_numbers: list[int]) -> None:
        self.name = name
        self.letter = format_column_letter(index)
        self.cells = cells
        self.row_numbers = row_numbers
        sample = list(islice((c for c in cells if c and not is_missing(c)), _SAMPLE_CELLS))
        marks = [_find_decimal_marks(cell) for cell in sample]
        non_numbers = {
            cell for cell, cell_marks in zip(sample, marks, strict=True) if not cell_marks
        }
        is_codes = len(non_numbers) > max(_MAX_DISTINCT_TYPOS, len(sample) / 10)
        self.is_numeric = any(marks) and 2 * marks.count("") <= len(marks) and not is_codes
        self.decimal_mark = self._infer_decimal_mark(marks) if self.is_numeric else ""

    def format_location(self, index: int) -> str:
        return translate(
            "Row {row_number}, column “{name}”",
            row_number=self.row_numbers[index],
            name=self.name or self.letter,
        )

    def parse_numbers(self, table_marks: str) -> NDArray[Any]:
        """int64 if all are integers, or else float64 with NaN for each missing value.

        `table_marks` are the decimal marks to consider if the column's own cells are ambiguous.
        """
        marks = self.decimal_mark or table_marks
        numbers = self._convert_cells(marks[0])
        non_finite = np.flatnonzero(~np.isfinite(numbers)).tolist()
        if invalid := [index for index in non_finite if not is_missing(self.cells[index])]:
            raise DataError(self._format_invalid_cells_error(invalid[0], len(invalid)))
        if len(marks) > 1:
            self._check_unambiguous()
        if np.all((numbers == np.rint(numbers)) & (np.abs(numbers) < _MAX_EXACT_INTEGER)):
            return numbers.astype(np.int64)
        return numbers

    def parse_texts(self) -> NDArray[Any]:
        """The cells as text, with "" for each missing value."""
        texts = {cell: normalize_cell(cell) for cell in set(self.cells)}
        texts = {cell: "" if text in _MISSING_TEXTS else text for cell, text in texts.items()}
        if all(text.lower() in ("true", "false", "") for text in texts.values()):
            # Excel and R write TRUE where pandas writes True.
            texts = {cell: text.capitalize() for cell, text in texts.items()}
        # A str array pads every cell to the longest, so one long cell could exhaust the memory.
        dtype = str if max(map(len, texts.values())) <= _MAX_PADDED_LENGTH else object
        return np.array([texts[cell] for cell in self.cells], dtype)

    def _infer_decimal_mark(self, sampled_marks: list[str]) -> str:
        """Infer the decimal mark from unambiguous cells, such as "0,5" but not "1,234"."""
        if "." in sampled_marks or "," in sampled_marks:
            return max(".,", key=sampled_marks.count)
        punctuated = (cell for cell in self.cells if "." in cell or "," in cell)
        return next(
            (marks for marks in map(_find_decimal_marks, punctuated) if len(marks) == 1), ""
        )

    def _convert_cells(self, mark: str) -> NDArray[np.float64]:
        joined = "\0".join(self.cells)
        thousands = "," if mark == "." else "."
        parse = _parse_number
        # Plain `float` is much faster, but would misread "1.234" and accept "1_2".
        if thousands not in joined and "_" not in joined:
            cells = self.cells if mark == "." else joined.replace(",", ".").split("\0")
            with suppress(ValueError):
                return np.fromiter(map(float, cells), np.float64, len(cells))
            parse = _parse_plain_number
        if len(set(_CURRENCY.findall(_fold_to_ascii(joined)))) > 1:
            self._check_one_currency()
        return np.array([parse(cell, mark) for cell in self.cells], np.float64)

    def _check_one_currency(self) -> None:
        first_currency = ""
        for index, cell in enumerate(self.cells):
            currency = _split_currency(cell)[1]
            first_currency = first_currency or currency
            if currency and currency != first_currency:
                raise DataError(
                    translate(
                        "{location} has “{cell}”, but earlier amounts are in {currency}. "
                        "Convert the column to one currency.",
                        location=self.format_location(index),
                        cell=cell.strip(),
                        currency=first_currency.upper(),
                    )
                )

    def _check_unambiguous(self) -> None:
        for index, cell in enumerate(self.cells):
            if ("." in cell or "," in cell) and not is_missing(cell):
                small, large = sorted((_parse_number(cell, mark) for mark in ".,"), key=abs)
                raise DataError(
                    translate(
                        "{location} has “{cell}”, which can mean {small:g} or {large:g}. "
                        "Save the column without thousands separators, or with four decimal "
                        "places.",
                        location=self.format_location(index),
                        cell=cell.strip(),
                        small=small,
                        large=large,
                    )
                )

    def _format_invalid_cells_error(self, first_index: int, count: int) -> str:
        cell = self.cells[first_index].strip()
        quoted = cell if len(cell) <= _MAX_QUOTED_LENGTH else cell[:_MAX_QUOTED_LENGTH] + "…"
        if is_number(cell) and not any(math.isinf(_parse_number(cell, mark)) for mark in ".,"):
            message = mark_message(
                "{location} has “{cell}”, but other numbers have a different decimal mark. "
                "Type a number, or clear it."
            )
        else:
            message = mark_message(
                "{location} has “{cell}”, which is not a usable number. Type a number, or clear it."
            )
        message = translate(message, location=self.format_location(first_index), cell=quoted)
        if first_index == 0 and not is_number(cell):
            message += translate(
                " If that row holds the headings, delete the rows above it instead."
            )
        if count > 1:
            message += translate(" This column has {count:,} cells to correct.", count=count)
        return message


def infer_decimal_marks(columns: list[Column], separator: str) -> str:
    """Return the table's decimal mark, or both marks if it is ambiguous."""
    column_marks = {column.decimal_mark for column in columns} - {""}
    if len(column_marks) == 1:
        return column_marks.pop()
    # Semicolons come from countries where 1.234 is over a thousand.
    if column_marks or separator == ";":
        return ".,"
    has_commas = any("," in "".join(column.cells) for column in columns if column.is_numeric)
    return ".," if has_commas else "."
