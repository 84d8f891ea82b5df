from datetime import date

import numpy as np
import pytest

from pycore import DataError, read_table
from pycore._csv import workbook
from tests.support.workbooks import write_workbook


def test_values_are_read_exactly_below_a_title():
    rows = [
        ["Results"],
        [],
        [None, "诊断", "x", "typed", "n", "paid", "day"],
        [None, "阳性", 1.234, "0,5", 3_000_000_000, True, date(2024, 5, 1)],
        [None, "阴性", None, "1,25", 2, False, date(2024, 5, 2)],
        [None, "阴性", 5.678, "#N/A", 1, False, None],
    ]
    table = read_table(write_workbook({"Sheet": rows}))
    assert table["诊断"].tolist() == ["阳性", "阴性", "阴性"]
    assert np.array_equal(table["x"], [1.234, np.nan, 5.678], equal_nan=True)
    assert np.array_equal(table["typed"], [0.5, 1.25, np.nan], equal_nan=True)
    assert table["n"].tolist() == [3_000_000_000, 2, 1]
    assert table["paid"].tolist() == ["True", "False", "False"]
    assert table["day"].tolist() == ["2024-05-01", "2024-05-02", ""]


def test_the_default_sheet_is_the_first_visible_one_with_cells():
    sheets = {"Empty": [], "Old": [["x"], [1]], "New": [["x"], [2]], "Last": [["x"], [3]]}
    data = write_workbook(sheets, hidden=["Old"])
    assert read_table(data)["x"].tolist() == [2]
    assert read_table(data, sheet="Last")["x"].tolist() == [3]
    with pytest.raises(DataError, match="“Empty” is empty"):
        read_table(data, sheet="Empty")
    with pytest.raises(DataError, match="no sheet='Other'"):
        read_table(data, sheet="Other")


def test_a_formula_error_is_located():
    data = write_workbook({"Sheet": [[], ["y", "x"], [1, 0.5], [0, "#DIV/0!"], [0, 0.2]]})
    with pytest.raises(DataError, match="Row 4, column “x” has “#DIV/0!”"):
        read_table(data)


def test_a_truncated_workbook_is_a_data_error():
    with pytest.raises(DataError, match="cannot be read as an Excel workbook"):
        read_table(write_workbook({"Sheet": [["x"], [1]]})[:-100])


def test_size_limits(monkeypatch):
    data = write_workbook({"Sheet": [["x"], *[[]] * 500_000, [1]]})
    with pytest.raises(DataError, match="limit of 500,000 rows"):
        read_table(data)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", len(data))
    with pytest.raises(DataError, match="Unpacked, the workbook is larger"):
        read_table(data)
