"""Reads a sheet of an Excel workbook (.xlsx) as rows of text, like those of a CSV file."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pycore._csv.layout import Row, check_size
from pycore.errors import DataError
from pycore.translation import translate

ZIP_SIGNATURE = b"PK\x03\x04"
MAX_UNPACKED_BYTES = 300_000_000


def list_sheets(data: bytes) -> list[str]:
    """The names of the visible worksheets, in order."""
    with _open_workbook(data) as workbook:
        from python_calamine import SheetTypeEnum, SheetVisibleEnum

        names = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    if not names:
        raise DataError(translate("The workbook has no visible sheet of cells."))
    return names


def read_sheet(data: bytes, name: str | None) -> tuple[str, Iterator[Row]]:
    """The name and the non-empty rows of that sheet, by default the first that has any."""
    names = list_sheets(data)
    if name is not None and name not in names:
        raise DataError(
            translate("There is no sheet={name!r}. The sheets are {names}.", name=name, names=names)
        )
    with _open_workbook(data) as workbook:
        for candidate in names if name is None else [name]:
            sheet = workbook.get_sheet_by_name(candidate, load_merged_cells=False)
            if sheet.end:
                break
        else:
            raise DataError(translate("The sheet “{candidate}” is empty.", candidate=candidate))
        last_row, last_column = sheet.end
        check_size(last_row, last_row * (last_column + 1))
        values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = enumerate((list(map(_format_cell, row)) for row in values), start=1)
    return candidate, ((number, cells) for number, cells in rows if any(map(str.strip, cells)))


@contextmanager
def _open_workbook(data: bytes) -> Iterator[Any]:
    # Imported here, so that they are downloaded only when a workbook is opened.
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked_bytes = sum(member.file_size for member in archive.infolist())
        if unpacked_bytes > MAX_UNPACKED_BYTES:
            raise DataError(
                translate(
                    "Unpacked, the workbook is larger than the limit of {megabytes:g} MB. "
                    "Save the sheet that you need as CSV.",
                    megabytes=MAX_UNPACKED_BYTES / 1e6,
                )
            )
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            yield workbook
    except (CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
        raise DataError(
            translate(
                "This file cannot be read as an Excel workbook ({error}). Open it in your "
                "spreadsheet program and save it as CSV.",
                error=error,
            )
        ) from None


def _format_cell(value: object) -> str:
    """The value as text that parses back to it.

    >>> [_format_cell(value) for value in (3.0, 1.234, True)]
    ['3', '1.2340', 'True']
    """
    if not isinstance(value, float):
        return str(getattr(value, "value", value))  # An error's `value` is its text: #DIV/0!.
    text = repr(value).removesuffix(".0")
    # Exactly three decimals could be parsed as a thousands group.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text
