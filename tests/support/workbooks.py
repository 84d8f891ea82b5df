"""Writes .xlsx fixtures with openpyxl, which shares no code with the reader."""

import io

from openpyxl import Workbook


def write_workbook(rows_by_sheet, hidden=()):
    workbook, file = Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for name, rows in rows_by_sheet.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    workbook.save(file)
    return file.getvalue()
