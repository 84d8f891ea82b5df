import csv
import io
import time
import zipfile
from contextlib import suppress
from typing import Any

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pycore._csv.cells import normalize_cell
from pycore.errors import DataError
from pycore.tables import detect_format, parse_table, read_table

PLAIN_CSV = "label,score,n\nill,0.9,3\nwell,-0.25,1200\nill,1234.5,5\n"
EXPECTED_COLUMNS = {
    "label": ["ill", "well", "ill"],
    "score": [0.9, -0.25, 1234.5],
    "n": [3, 1200, 5],
}
EUROPEAN = PLAIN_CSV.replace(",", ";").replace(".", ",")
CSV_BY_DIALECT = {
    "plain": PLAIN_CSV,
    "CRLF": PLAIN_CSV.replace("\n", "\r\n"),
    "CR": PLAIN_CSV.replace("\n", "\r"),
    "no last line end": PLAIN_CSV.strip(),
    "tabs": PLAIN_CSV.replace(",", "\t"),
    "semicolons": PLAIN_CSV.replace(",", ";"),
    "spaces": PLAIN_CSV.replace(",", " , "),
    "decimal comma": EUROPEAN,
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("1234", "1.234"),
    "thousands spaces": EUROPEAN.replace("1200", "1\xa0200"),
    "thousands commas": PLAIN_CSV.replace("1200", '"1,200"'),
    "typed by hand": PLAIN_CSV.replace("0.9", "90%").replace("-0.25", "−０．２５"),
    "exponents": PLAIN_CSV.replace("1200", "1.2E+03"),
    "separator hint": "sep=|\r\n" + PLAIN_CSV.replace(",", "|"),
    "title": "My results\n" + PLAIN_CSV,
    "padded title": "Results, May;;\n;;\n" + EUROPEAN,
    "export details": "Exported,2024-05-01\nBy,Li\n\n" + PLAIN_CSV,
    "comment": "# trial 2, day 3\n" + PLAIN_CSV,
    "empty rows": PLAIN_CSV.replace("\n", "\n\n,,\n  \n"),
    "empty columns": PLAIN_CSV.replace("\n", ",,\n"),
    "starts in B2": ",Title,,\n" + "".join(f",{line}\n" for line in PLAIN_CSV.split()),
    "pandas": ",label,score,n\n7,ill,0.9,3.0\n0,well,-0.25,1200.0\n2,ill,1234.5,5.0\n",
    "pd.concat": ",label,score,n\n0,ill,0.9,3\n1,well,-0.25,1200\n0,ill,1234.5,5\n",
    "MultiIndex": ",,label,score,n\n0,0,ill,0.9,3\n0,1,well,-0.25,1200\n1,0,ill,1234.5,5\n",
    "single spaces": PLAIN_CSV.replace(",", " "),
    "aligned": " label   score   n \n   ill   0.9   3\n  well   -0.25  1200\nill 1234.5 5  \n",
    "printed": "  label score n\n0 ill 0.9 3\n1 well -0.25 1200\n2 ill 1234.5 5\n",
    "pounds": 'label,score,n\nill,£0.90,£3\nwell,-£0.25,"£1,200"\nill,"£1,234.50",5\n',
    "accounting": 'label,score,n\nill,$ 0.90,3元\nwell,($0.25),1200元\nill,"$1,234.50",5元\n',
    "euros": "label;score;n\nill;0,90 €;3 EUR\nwell;-0,25 €;1.200 EUR\nill;1.234,50\xa0€;5 EUR\n",
    "write.csv": '"","label","score","n"\n"a","ill",0.9,3\n"b","well",-0.25,1200\n'
    '"c","ill",1234.5,5\n',
    "write.table": '"label" "score" "n"\n"1" "ill" 0.9 3\n"2" "well" -0.25 1200\n'
    '"3" "ill" 1234.5 5\n',
}


def read_columns(text: str, encoding: str = "utf-8-sig") -> dict[str, list[Any]]:
    return {name: array.tolist() for name, array in read_table(text.encode(encoding)).items()}


@pytest.mark.parametrize("dialect", CSV_BY_DIALECT)
def test_all_dialects_give_the_same_table(dialect: str) -> None:
    assert read_columns(CSV_BY_DIALECT[dialect]) == EXPECTED_COLUMNS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_chinese_headings_and_labels(encoding: str) -> None:
    text = "实验结果\r\n诊断,得分\r\n患病,0.91\r\n健康,0.12\r\n"
    assert read_columns(text, encoding) == {"诊断": ["患病", "健康"], "得分": [0.91, 0.12]}


@pytest.mark.parametrize("rows", [2, 300])
@pytest.mark.parametrize(
    ("encoding", "heading", "labels"),
    [
        ("cp1252", "patient", ["guéri", "malade"]),
        ("cp1252", "résultat", ["bénin", "malin"]),
        ("cp1252", "Temp °C", ["high", "low"]),
        ("cp1252", "Price (£)", ["didn’t pay", "paid"]),
        ("cp1252", "cost €", ["18–25", "26–40"]),
        ("gbk", "label", ["是", "否"]),
        ("gbk", "label", ["阳性", "阴性"]),
        ("gbk", "label", ["患病", "健康"]),
        ("gbk", "姓名", ["王玥", "李明"]),
        ("gbk", "姓名", ["陳偉", "张静"]),
        ("gbk", "姓名", ["艾力·江", "—"]),
    ],
)
def test_excel_in_china_or_uk(encoding: str, heading: str, labels: list[str], rows: int) -> None:
    text = f"{heading},score\r\n" + "".join(f"{label},0.5\r\n" for label in labels) * (rows // 2)
    table = read_table(text.encode(encoding), encoding=encoding)
    assert table[heading].tolist() == labels * (rows // 2)
    if rows == 2:  # The detector needs variety, which 300 rows of the same two labels lack.
        assert read_columns(text, encoding) == {heading: labels, "score": [0.5] * rows}


def test_the_detected_encoding_is_reported_and_can_be_overridden() -> None:
    data = "pontuação;classe\r\n0,9;1\r\n0,2;0\r\n".encode("cp1252")
    assert detect_format(data).encoding == "cp1252"
    assert list(read_table(data)) == ["pontuação", "classe"]
    assert list(read_table("分數,y\n0.5,1\n".encode("big5"), encoding="big5")) == ["分數", "y"]
    with pytest.raises(DataError, match="Line 1 cannot be read as UTF-8"):
        read_table(data, encoding="utf-8")
    with pytest.raises(DataError, match="Unknown encoding='klingon'"):
        read_table(data, encoding="klingon")


def test_a_non_ascii_character_far_into_the_file_is_detected() -> None:
    text = "label,x\n" + "ill,0.5\n" * 30_000 + "guéri,0.5\n"
    assert (
        read_columns(text, "utf-8")["label"][-1]
        == read_columns(text, "utf-16")["label"][-1]
        == "guéri"
    )


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("marker", ["", "NA", "NaN", "N/A", "#N/A", "?", ".", "NULL"])
def test_missing_value_is_nan_or_empty_string(marker: str, separator: str) -> None:
    text = f"label,x,n\nill,0.5,1\n{marker},0.25,2\nwell,{marker},3\nill,2,4\n"
    table = read_columns(text.replace(",", separator))
    assert table["label"] == ["ill", "", "well", "ill"]
    assert np.array_equal(table["x"], [0.5, 0.25, np.nan, 2], equal_nan=True)


def test_an_invalid_cell_fails_only_its_own_column() -> None:
    table = parse_table(b"x,age\n0.5,31\n0.7,4O\n0.1,52\n")
    assert table.columns["x"].tolist() == [0.5, 0.7, 0.1]
    assert list(table.errors) == ["age"]
    assert table.errors["age"].startswith("Row 3, column “age” has “4O”")


def test_codes_that_are_mostly_digits_are_text() -> None:
    tickets = [f"PC {n}" if n % 4 == 0 else str(n) for n in range(100, 140)]
    assert (
        read_columns("ticket,x\n" + "".join(f"{ticket},1\n" for ticket in tickets))["ticket"]
        == tickets
    )


def test_undecodable_bytes_are_not_replaced() -> None:
    with pytest.raises(DataError, match="CSV UTF-8"):
        read_table(b"label,x\n\x81 ,1\n\x8d ,2\n")


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
@pytest.mark.parametrize("word", ["是", "阳性", "正", "真", "通过", "艾力·江", "°C"])
def test_single_non_ascii_word_is_decoded(word: str, encoding: str) -> None:
    for rows in (2, 300):
        numbers = [row + 0.125 for row in range(rows)]
        text = f"x,{word}\r\n" + "".join(f"{number},1\r\n" for number in numbers)
        assert read_columns(text, encoding) == {"x": numbers, word: [1] * rows}


@given(st.text(st.characters(categories=["Ll", "Lo"]), min_size=1, max_size=4))
def test_valid_utf_8_is_always_read_as_utf_8(word: str) -> None:
    assert list(read_columns(f"x,a{word}\n0.5,1\n", "utf-8")) == ["x", normalize_cell(f"a{word}")]


def test_column_dtypes() -> None:
    table = read_table(b"whole,real,huge,text\n3000000000,1,1e30,a\n2.0,0.5,1,b\n")
    assert [array.dtype for array in table.values()] == ["int64", "float64", "float64", "U1"]
    assert table["whole"].tolist() == [3_000_000_000, 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("score\n0.5\n1.234\n", {"score": [0.5, 1.234]}),
        ("score\n0,5\n1,234\n", {"score": [0.5, 1.234]}),
        ("Title\n\nscore\n1\n2\n", {"score": [1, 2]}),
        ("label\n\nill\nwell\nill\n", {"label": ["ill", "well", "ill"]}),
        (",score\n0,0.5\n1,0.7\n", {"score": [0.5, 0.7]}),
        ("a,b\n0,5\n1,7\n", {"a": [0, 1], "b": [5, 7]}),
        ("mass, kg;b\n70,5;x\n1,5;y\n", {"mass, kg": [70.5, 1.5], "b": ["x", "y"]}),
        ("a,tags\nx,p;q\ny,r;s\n", {"a": ["x", "y"], "tags": ["p;q", "r;s"]}),
        ('n,"a, b"\r\n1,"x, ""y""\r\nz"\r\n', {"n": [1], "a, b": ['x, "y"\nz']}),
        ("a;b\n1,234;0,5\n", {"a": [1.234], "b": [0.5]}),
        ("a,b\nTRUE,e\u0301\nFalse,é\n", {"a": ["True", "False"], "b": ["é", "é"]}),
        ("a,note\n1,\n2,NA\n3,late\n", {"a": [1, 2, 3], "note": ["", "", "late"]}),
        ("name\nAnn Lee\nBo Li\n", {"name": ["Ann Lee", "Bo Li"]}),
        ("net mass\n1200\n300\n", {"net mass": [1200, 300]}),
        ("a b\n1 0,5\n0 0,7\n", {"a": [1, 0], "b": [0.5, 0.7]}),
        ("a b,c\nx 1,5\ny 2,7\n", {"a b": ["x 1", "y 2"], "c": [5, 7]}),
        (
            "a,n\npartial,1\ntotal,2\ntotal,3\n",
            {"a": ["partial", "total", "total"], "n": [1, 2, 3]},
        ),
    ],
)
def test_irregular_tables(text: str, expected: dict[str, list[Any]]) -> None:
    assert read_columns(text) == expected


@pytest.mark.parametrize(
    "cell", ["£", "5£5", "inf", "1e999", "#DIV/0!", "O.5", "1_0", "1.2.3", "10²"]
)
def test_invalid_cell_error_gives_spreadsheet_location(cell: str) -> None:
    with pytest.raises(DataError, match=r"^Row 6, column “score”") as error:
        read_columns(f'Title\n\nlabel,score\n"two\nlines",0.5\n\nill,{cell}\nwell,0.7\n')
    assert cell in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (",,\n \n", "is empty"),
        ("label,score\n", "no rows of data"),
        ("ill,0.9\nwell,0.2\n", "Row 1 looks like data"),
        ("ill,NA,3\nwell,0.2,4\n", "Row 1 looks like data"),
        ("ill,well\nwell,well\nill,ill\n", "Row 1 looks like data"),
        ("a,a\n1,2\n", "Two columns in row 1 are called “a”"),
        ("a,,c\n1,2,3\n", "Column B has values but no heading"),
        (",b\n0.5,x\n0.7,y\n", "Column A has values but no heading"),
        (",b\nill,1\nill,2\n", "Column A has values but no heading"),
        ("a,b\n1,2\n3\n5,6\n", "Row 3 ends before column “b”"),
        ("a,b\nx,0,5\ny,0,7\n", "Row 2 has a value in column C"),
        ('a,b\n1,x\n2,"y\n3,z\n', "Row 3 has a quotation mark"),
        ("a,b\nx,p\ny,q\nz,1\nz,2\n", "Row 2, column “b” has “p”.* 2 cells"),
        ("a,b\nx,£5\ny,$5\n", "Row 3, column “b”.*one currency"),
        ("a;b\nx;7 €\ny;1.234 €\n", "Row 3, column “b”.*1.234 or 1234"),
        (",b\n0,5\n1,6\n1,7\n0,8\n1,9\n", "Column A has values but no heading"),
        ("Title\nscore\n1\n2\n", "Row 2.*delete the rows above"),
        ("name\n\nAnn\nBo\n", "Either row 1 or row 3"),
        ("a;b\nx;7\ny;1.234\n", "Row 3, column “b”.*1.234 or 1234"),
        ('a,b\nx,"1,234"\n', "Row 2, column “b”.*1.234 or 1234"),
        ("a;b\nx;0,5\ny;0.5\nz;0,7\n", "Row 3, column “b”.*different decimal mark"),
        ("a;b,c\nd;e,f\n", "commas or semicolons"),
        (PLAIN_CSV + "Total,1235.15,1208\n", "Row 5, column “label” says “Total”"),
    ],
)
def test_ambiguous_file_raises_data_error(text: str, message: str) -> None:
    with pytest.raises(DataError, match=message):
        read_columns(text)


def test_binary_file_error_suggests_csv() -> None:
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "<worksheet/>")
    for data in (workbook.getvalue(), b"%PDF-1.4\n1 0 obj\n", bytes(range(256)), b"a,b\n\0\0"):
        with pytest.raises(DataError, match="save it as CSV"):
            read_table(data)


@pytest.mark.parametrize(
    ("chunk", "repeat_count", "limit"),
    [
        (b"x", 100_000_001, "100 MB"),
        (b"1\n", 500_002, "500,000 rows"),
        (b"1," * 99 + b"1\n", 51_000, "5,000,000 cells"),
        (b"a," * 1_000 + b"a\n", 2, "1,000 columns"),
    ],
    ids=["bytes", "rows", "cells", "columns"],
)
def test_size_limits(chunk: bytes, repeat_count: int, limit: str) -> None:
    with pytest.raises(DataError, match=f"limit of {limit}"):
        read_table(chunk * repeat_count)


def test_empty_rows_below_the_table_do_not_count_towards_the_limit() -> None:
    assert read_columns(PLAIN_CSV + ",,\r\n" * 1_000_000) == EXPECTED_COLUMNS


def test_one_long_cell_does_not_widen_all_the_others() -> None:
    notes = read_table(b"n,note\n" + b"1,ok\n" * 1_000 + b"2," + b"long " * 2_000)["note"]
    assert notes.nbytes < 100_000
    assert len(notes[-1]) == 9_999


def test_200_000_rows_are_read_quickly() -> None:
    rows = "".join(f"ill{f';{row},5' * 9}\n" for row in range(20_000))
    data = ("label;a;b;c;d;e;f;g;h;i\n" + rows * 10).encode()
    start = time.process_time()
    table = read_table(data)
    assert time.process_time() - start < 5
    assert np.array_equal(table["i"], np.tile(np.arange(20_000) + 0.5, 10))


FUZZ_TOKENS = [
    *',,;\t\n\n\r" .-%#a病0１\xa0\x1c',
    "1",
    "1,234",
    "0.5",
    "1e999",
    "NA",
    '""',
    "sep=;\n",
]
FUZZED_CSV = st.lists(st.sampled_from(FUZZ_TOKENS), max_size=40).map(
    lambda tokens: "".join(tokens).encode()
)


@settings(max_examples=400)
@given(st.binary() | FUZZED_CSV)
def test_any_bytes_give_a_table_or_a_data_error(data: bytes) -> None:
    with suppress(DataError):
        table = read_table(data)
        (length,) = {len(array) for array in table.values()}
        assert length > 0


LABELS = st.sampled_from(["ill", "患病", "a, b", "a;b", 'say "no"', "two\nlines"])
SCORES = st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(st.tuples(LABELS, SCORES), min_size=1), st.sampled_from(",;\t"))
def test_csv_writer_output_round_trips(rows: list[tuple[str, float]], separator: str) -> None:
    rows = [*rows, ("well", 0.5)]  # Disambiguates the decimal mark.
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("label", "score"), *rows])
    assert list(zip(*read_columns(file.getvalue()).values(), strict=True)) == rows
