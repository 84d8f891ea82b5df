"""Finds the table in a CSV text: its separator, its headings and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from pycore._csv.cells import Column, format_column_letter, is_missing, is_number, normalize_cell
from pycore.errors import DataError
from pycore.translation import translate

MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000

_SEPARATORS = "\t;,"
_SAMPLE_ROWS = 50
_SAMPLE_CHARACTERS = 200_000
_EXCEL_HINT = re.compile(r'"?sep=([\t;,|])"?(?:\r\n|\r|\n)')
_QUOTED = re.compile(r'"[^"]*"')

Row = tuple[int, list[str]]  # The spreadsheet row number, and the cells.


class Layout(NamedTuple):
    separator: str
    heading_row: int
    columns: list[Column]


def detect_layout(text: str) -> Layout:
    """Split the text into columns of cells, omitting those with no heading and no values.

    >>> layout = detect_layout("Results;;\\n\\nlabel;score;\\nill;0,9;\\n")
    >>> layout.heading_row, [(column.name, column.cells) for column in layout.columns]
    (3, [('label', ['ill']), ('score', ['0,9'])])
    """
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]  # Excel does not count it as a row.
    else:
        separator = _detect_separator(text)
    text = _strip_empty_rows(text, separator)
    is_padded = separator != " " or not _has_single_spaces(text)
    if separator == " " and is_padded:
        text = re.sub('("[^"]*")|( ) +', r"\1\2", text)  # Padding must not count as cells.
    # Counting characters is fast, so a file that is too large is never parsed.
    line_count = max(text.count("\n"), text.count("\r"))
    check_size(line_count, line_count + text.count(separator))
    return arrange_rows(_iter_filled_rows(text, separator, is_padded), separator)


def arrange_rows(rows: Iterator[Row], separator: str = "") -> Layout:
    """Find the headings among the non-empty `rows`, and make columns of the cells below them."""
    sample = list(islice(rows, _SAMPLE_ROWS))
    if not any(_find_filled_indices(cells) for _, cells in sample):
        raise DataError(translate("The file is empty."))
    start = _find_heading_index(sample)
    (heading_row, headings), first_rows = sample[start], sample[start + 1 :]
    if not first_rows:
        raise DataError(
            translate(
                "There are no rows of data below the headings in row {heading_row}.",
                heading_row=heading_row,
            )
        )
    if _has_row_names(headings, first_rows, separator):
        headings = ["", *headings]
    return Layout(separator, heading_row, _build_columns(headings, chain(first_rows, rows)))


def check_size(row_count: int, cell_count: int) -> None:
    """Raise `DataError` for a table above the limits."""
    if row_count > MAX_ROWS:
        raise DataError(
            translate(
                "The file has more than the limit of {max_rows:,} rows. Keep fewer rows.",
                max_rows=MAX_ROWS,
            )
        )
    if cell_count > MAX_CELLS + MAX_COLUMNS:  # The headings do not count.
        raise DataError(
            translate(
                "The file has more than the limit of {max_cells:,} cells. Keep fewer rows or "
                "columns.",
                max_cells=MAX_CELLS,
            )
        )


def _detect_separator(text: str) -> str:
    """The separator that leaves the fewest lines with another one inside a cell.

    `csv.Sniffer` fails on one column, and can take a decimal comma for the separator.
    """
    lines = _sample_lines(text)
    if _is_space_separated(lines):
        return " "
    conflicts = {
        mark: sum(_has_other_separator(line, mark) for line in lines) for mark in _SEPARATORS
    }
    candidates = [mark for mark in _SEPARATORS if conflicts[mark] == min(conflicts.values())]
    if conflicts["\t"] == 0:
        return "\t"  # Also for a single column, whose commas can only be inside numbers.
    present = [mark for mark in candidates if any(mark in line for line in lines)]
    if present == [";", ","]:
        raise DataError(
            translate(
                "Either commas or semicolons could separate the columns of this file. Take "
                "them out of the headings, or add a first line that says “sep=,” or “sep=;”."
            )
        )
    return (present or candidates)[0]


def _sample_lines(text: str) -> list[str]:
    """The first non-empty lines, with the contents of quoted cells removed."""
    sample = _QUOTED.sub('""', text[:_SAMPLE_CHARACTERS])
    return [line for line in sample.splitlines() if line.strip()][:_SAMPLE_ROWS]


def _is_space_separated(lines: list[str]) -> bool:
    """Whether spaces, and no other separator, split most lines into several cells."""
    if lines and re.fullmatch('""( "")+', lines[0]):
        return True  # R's write.table
    rows = [line.split() for line in lines if not line.startswith("#")]
    if len(rows) < 2 or any("\t" in line for line in lines):
        return False
    table_rows = [cells for cells in rows if len(cells) > 1]
    # A single column of names such as "Ann Lee" has spaces too, but no numbers.
    numeric_rows = [cells for cells in table_rows if any(map(is_number, cells))]
    return (
        2 * len(numeric_rows) >= len(rows)
        and len(numeric_rows) < len(table_rows)  # There is a row of headings.
        and not any(_has_other_separator(" ".join(cells), " ") for cells in table_rows)
    )


def _has_single_spaces(text: str) -> bool:
    """Whether each space ends a cell, so that two in a row are an empty cell, not padding."""
    lines = _sample_lines(text)
    return len({line.count(" ") for line in lines}) == 1 and "  " not in lines[0]


def _has_other_separator(line: str, separator: str) -> bool:
    return any(
        any(mark in cell for mark in _SEPARATORS) and not is_number(cell)
        for cell in line.split(separator)
    )


def _strip_empty_rows(text: str, separator: str) -> str:
    """Excel can save a million empty rows below a table. They must not count as its size."""
    end = len(text.rstrip(separator + " \r\n"))
    return text[:end] + re.split("[\r\n]", text[end:], maxsplit=1)[0]


def _iter_filled_rows(text: str, separator: str, is_padded: bool) -> Iterator[Row]:
    # Without strict=True, an unclosed quote consumes all the following rows.
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        skipinitialspace=is_padded,
        strict=True,
    )
    row_number = 0
    try:
        for row_number, cells in enumerate(reader, start=1):
            if any(map(str.strip, cells)) or cells == [""]:  # A row of [""] can be a missing value.
                yield row_number, cells
    except csv.Error:
        raise DataError(
            translate(
                'Row {row_number} has a quotation mark (") out of place, or a very long '
                "cell. Correct it, or save the file as CSV from a spreadsheet program.",
                row_number=row_number + 1,
            )
        ) from None


def _find_filled_indices(cells: list[str]) -> list[int]:
    return [index for index, cell in enumerate(cells) if cell.strip()]


def _find_heading_index(sample: list[Row]) -> int:
    """The index of the row of headings. Only rows too narrow to be data are skipped."""
    filled_by_row = {
        index: indices
        for index, (_, cells) in enumerate(sample)
        if (indices := _find_filled_indices(cells))
    }
    widths = Counter(map(len, filled_by_row.values()))
    width = max(widths, key=lambda width: (widths[width], width))
    if width == 1:
        return _find_single_column_heading_index(sample, list(filled_by_row))
    first_column = min(indices[0] for indices in filled_by_row.values())
    # An index column has an empty heading, but the heading row is still full.
    full_row_index = next(
        i
        for i, indices in filled_by_row.items()
        if len(indices) + (indices[0] > first_column) >= width
    )
    for index in range(full_row_index):
        is_separated = sample[full_row_index][0] - sample[index][0] > full_row_index - index
        is_comment = sample[index][1][0].startswith("#")
        if len(filled_by_row.get(index, [])) > 1 and not is_separated and not is_comment:
            return index
    return full_row_index


def _find_single_column_heading_index(sample: list[Row], row_indices: list[int]) -> int:
    """With one column a title is as wide as the data, so only an empty row can mark it."""
    if len(row_indices) < 3 or sample[row_indices[1]][0] == sample[row_indices[0]][0] + 1:
        return row_indices[0]
    second_cell, *later_cells = ("".join(sample[index][1]) for index in row_indices[1:])
    if is_number(second_cell) or is_missing(second_cell) or second_cell in later_cells:
        return row_indices[0]
    if is_number(later_cells[0]):
        return row_indices[1]
    raise DataError(
        translate(
            "Either row {first_row} or row {second_row} could be the heading. Delete the "
            "empty rows between them, and the title if there is one.",
            first_row=sample[row_indices[0]][0],
            second_row=sample[row_indices[1]][0],
        )
    )


def _has_row_names(headings: list[str], rows: list[Row], separator: str) -> bool:
    """R's write.table and a printed data frame have no heading cell above the row names."""
    # With other separators, a stray decimal comma would also give each row one cell too many.
    return len(rows) > 1 and all(
        len(cells) == len(headings) + 1
        and cells[-1].strip()
        and (cells[0] == str(count) or separator == " ")
        for count, (_, cells) in enumerate(rows, start=1)
    )


def _build_columns(headings: list[str], rows: Iterator[Row]) -> list[Column]:
    width = _find_filled_indices(headings)[-1] + 1
    if width > MAX_COLUMNS:
        raise DataError(
            translate(
                "The file has more than the limit of {max_columns:,} columns. Keep fewer.",
                max_columns=MAX_COLUMNS,
            )
        )
    row_numbers: list[int] = []
    flat_cells: list[str] = []  # A list per row would trigger frequent garbage collection.
    for row_number, cells in rows:
        if len(cells) != width:
            if cells == [""]:  # A blank line. It is a missing value only if width is 1.
                continue
            _check_width(row_number, cells, headings, width)
        row_numbers.append(row_number)
        flat_cells += cells[:width]
    if not row_numbers:
        raise DataError(translate("There are no rows of data below the headings."))
    columns = (
        Column(normalize_cell(headings[index]), index, flat_cells[index::width], row_numbers)
        for index in range(width)
    )
    return [column for column in columns if column.name or any(map(str.strip, column.cells))]


def _check_width(row_number: int, cells: list[str], headings: list[str], width: int) -> None:
    if len(cells) < width:
        missing_column = normalize_cell(headings[len(cells)]) or format_column_letter(len(cells))
        raise DataError(
            translate(
                "Row {row_number} ends before column “{missing_column}”. Complete the row, "
                "or delete it.",
                row_number=row_number,
                missing_column=missing_column,
            )
        )
    if any(map(str.strip, cells[width:])):
        letter = format_column_letter(width + _find_filled_indices(cells[width:])[0])
        raise DataError(
            translate(
                "Row {row_number} has a value in column {letter}, which has no heading. Use "
                "one row of headings that names every column, and look for a stray comma or "
                "other separator.",
                row_number=row_number,
                letter=letter,
            )
        )
