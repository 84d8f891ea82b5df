"""Reads a CSV file or an Excel workbook as named columns."""

from collections.abc import Mapping, Sequence
from itertools import dropwhile
from typing import Any, NamedTuple

from numpy.typing import NDArray

from pycore._csv.cells import Column, infer_decimal_marks, is_missing, is_number
from pycore._csv.encodings import ENCODINGS, decode_text, detect_encoding
from pycore._csv.layout import MAX_ROWS, Layout, arrange_rows, detect_layout
from pycore._csv.workbook import ZIP_SIGNATURE, list_sheets, read_sheet
from pycore.errors import DataError
from pycore.translation import translate

__all__ = [
    "ENCODINGS",
    "MAX_BYTES",
    "MAX_ROWS",
    "PACKAGES",
    "FileFormat",
    "ParsedTable",
    "detect_format",
    "parse_table",
    "read_table",
]

MAX_BYTES = 100_000_000
PACKAGES = ("chardet", "python_calamine")
"""The packages that `read_table` imports. Pass them to a `File` control as `packages`."""
# .xls, PDF, gzip and Parquet. Some of them would decode as text.
_BINARY_SIGNATURES = (b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"PAR1\x15")
_SUMMARY_LABELS = {"total", "totals", "grand total", "sum", "average", "合计", "总计", "平均值"}


class FileFormat(NamedTuple):
    """The result of `detect_format`.

    Parameters
    ----------
    encoding : str or None, default=None
        For a text file, a key of `ENCODINGS`.
    sheets : sequence of str, default=()
        For a workbook, the names of its visible sheets.

    Examples
    --------
    >>> FileFormat(sheets=["Results"]).encoding is None
    True
    """

    encoding: str | None = None
    sheets: Sequence[str] = ()


class ParsedTable(NamedTuple):
    """The result of `parse_table`.

    Parameters
    ----------
    columns : mapping of str to ndarray of shape (n,)
        The columns, by heading. A numeric column with an invalid cell is left as text.
    row_numbers : sequence of int
        Each row's number, as a spreadsheet displays it.
    errors : mapping of str to str, default={}
        The error message of each column with an invalid cell.
    sheet : str or None, default=None
        The sheet that was read, or None for a text file.

    Examples
    --------
    >>> parse_table(b"label,x\\nill,1\\n\\nwell,2\\n").row_numbers
    [2, 4]
    """

    columns: Mapping[str, NDArray[Any]]
    row_numbers: Sequence[int]
    errors: Mapping[str, str] = {}
    sheet: str | None = None


def read_table(
    data: bytes, *, encoding: str | None = None, sheet: str | None = None
) -> dict[str, NDArray[Any]]:
    """Read a CSV file or an .xlsx workbook.

    A missing value, such as an empty cell or NA, is NaN among numbers and "" among text. Title
    lines, empty rows and an unnamed index are omitted. Any other irregularity raises a `DataError`
    that gives its location.

    Parameters
    ----------
    data : bytes
        The file's contents.
    encoding : str or None, default=None
        The encoding of a text file. None detects it.
    sheet : str or None, default=None
        The sheet of a workbook. None selects the first that is not empty.

    Returns
    -------
    dict of str to ndarray of shape (n,)
        One array per heading: int64 for integers, float64 for other numbers, or text.

    Examples
    --------
    >>> table = read_table(b"My results\\r\\nlabel;score\\r\\nill;0,9\\r\\nwell;NA\\r\\n")
    >>> table["label"].tolist(), table["score"].tolist()
    (['ill', 'well'], [0.9, nan])
    >>> read_table(b"label,x\\nill,0.9\\nwell,O.2\\n")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    pycore.errors.DataError: Row 3, column “x” has “O.2”, which is not a usable number. ...
    """
    table = parse_table(data, encoding=encoding, sheet=sheet)
    if table.errors:
        raise DataError(next(iter(table.errors.values())))
    return dict(table.columns)


def detect_format(data: bytes) -> FileFormat:
    """Detect the encoding of a text file, or list the sheets of a workbook.

    Parameters
    ----------
    data : bytes
        The file's contents.

    Returns
    -------
    FileFormat

    Examples
    --------
    >>> detect_format("température\\n20\\n".encode())
    FileFormat(encoding='utf-8', sheets=())
    """
    _check_file(data)
    if data.startswith(ZIP_SIGNATURE):
        return FileFormat(sheets=list_sheets(data))
    return FileFormat(encoding=detect_encoding(data))


def parse_table(
    data: bytes, *, encoding: str | None = None, sheet: str | None = None
) -> ParsedTable:
    """Read a file as `read_table` does, but report invalid cells per column instead of raising.

    Parameters
    ----------
    data : bytes
        The file's contents.
    encoding : str or None, default=None
        The encoding of a text file. None detects it.
    sheet : str or None, default=None
        The sheet of a workbook. None selects the first that is not empty.

    Returns
    -------
    ParsedTable

    Examples
    --------
    >>> list(parse_table(b"label,x\\nill,0.9\\nwell,O.2\\n").errors)
    ['x']
    """
    _check_file(data)
    if data.startswith(ZIP_SIGNATURE):
        sheet, rows = read_sheet(data, sheet)
        layout = arrange_rows(rows)
    else:
        text = decode_text(data, encoding or detect_encoding(data))
        _check_is_text("\0" not in text)
        sheet, layout = None, detect_layout(text)
    _check_headings(layout)
    _check_no_summary_row(layout)
    columns = _select_named_columns(layout)
    marks = infer_decimal_marks(columns, layout.separator)
    arrays, errors = {}, {}
    for column in columns:
        try:
            values = column.parse_numbers(marks) if column.is_numeric else column.parse_texts()
        except DataError as error:
            values, errors[column.name] = column.parse_texts(), str(error)
        arrays[column.name] = values
    return ParsedTable(arrays, layout.columns[0].row_numbers, errors, sheet)


def _check_file(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise DataError(
            translate(
                "The file is larger than the limit of {megabytes} MB. Keep fewer rows or columns.",
                megabytes=MAX_BYTES // 1_000_000,
            )
        )
    _check_is_text(not data.startswith(_BINARY_SIGNATURES))


def _check_is_text(is_text: bool) -> None:
    if not is_text:
        raise DataError(
            translate(
                "This file cannot be read as text or as an .xlsx workbook. Open it in your "
                "spreadsheet program and save it as CSV (in Excel: Save As, “CSV UTF-8”)."
            )
        )


def _check_headings(layout: Layout) -> None:
    """Reject a table with no heading row, whose first case would be read as headings."""
    numeric_names = [column.name for column in layout.columns if column.is_numeric]
    if numeric_names:
        looks_like_data = any(map(is_number, numeric_names)) and all(
            is_number(name) or is_missing(name) for name in numeric_names
        )
    else:
        looks_like_data = all(column.name in column.cells for column in layout.columns)
    if looks_like_data:
        raise DataError(
            translate(
                "Row {heading_row} looks like data, not headings. Start the table with a row "
                "that names every column in words, such as “label” and “score”.",
                heading_row=layout.heading_row,
            )
        )


def _check_no_summary_row(layout: Layout) -> None:
    """Reject a final row of totals, which would be read as a case."""
    if not any(column.is_numeric for column in layout.columns):
        return
    for column in layout.columns:
        last = column.cells[-1]
        if last.strip(" :：").lower() in _SUMMARY_LABELS and column.cells.count(last) == 1:
            raise DataError(
                translate(
                    "{location} says “{cell}”, so the row looks like a summary, not a case. "
                    "Delete the row, or change that word if it is a case.",
                    location=column.format_location(-1),
                    cell=last.strip(),
                )
            )


def _select_named_columns(layout: Layout) -> list[Column]:
    columns: dict[str, Column] = {}
    for column in dropwhile(_is_index, layout.columns):
        if column.name in columns:
            raise DataError(
                translate(
                    "Two columns in row {heading_row} are called “{name}”. Rename one.",
                    heading_row=layout.heading_row,
                    name=column.name,
                )
            )
        if not column.name:
            raise DataError(
                translate(
                    "Column {letter} has values but no heading in row {heading_row}. Give it "
                    "a name, or delete it.",
                    letter=column.letter,
                    heading_row=layout.heading_row,
                )
            )
        columns[column.name] = column
    return list(columns.values())


def _is_index(column: Column) -> bool:
    """Test whether `column` is an unnamed row index, as pandas and R write."""
    if column.name:
        return False
    distinct_count = len(set(column.cells))
    if not column.is_numeric:
        return distinct_count == len(column.cells)
    # pd.concat repeats the row numbers. Only two numbers that repeat are more likely classes.
    is_binary = distinct_count == 2 < len(column.cells) / 2
    return all(cell.strip().isdecimal() for cell in column.cells) and not is_binary
