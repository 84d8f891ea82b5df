"""Reads work files, and downloads of Moodle's Interactions report."""

import csv
import html
import io
import json
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath
from typing import IO
from zipfile import BadZipFile, ZipFile

import chardet
from python_calamine import CalamineError, CalamineWorkbook

from lecturepages.support.interaction_lock import INTERACTION_LOCK

MAX_FILE_BYTES = 50_000_000
MAX_WORK_FILE_BYTES = 5_000_000
_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
_INDEXED_HEADING = re.compile(r"\D+?(\d+)")
_TASK_KEY = re.compile(r"[0-9a-f]{8}")
_RESPONSE = re.compile(r"\[\w+\]")
_ASSIGNMENT_PATH = re.compile(r"([^/]+)_\d+_assignsubmission_file")
_READ_ERRORS = (OSError, ValueError, RuntimeError, csv.Error, zlib.error, BadZipFile, CalamineError)


@dataclass
class Submission:
    student: str
    source: str
    answers: dict[str, object]
    """By task key: an entry of a work file, or an interaction's response."""
    details: dict[str, str] = field(default_factory=dict)
    """The other columns of Moodle's report, such as the email address."""


class SubmissionReader:
    def __init__(self, interaction_keys: Sequence[str]) -> None:
        self._interaction_keys = interaction_keys
        self.submissions: list[Submission] = []
        self.failures: list[str] = []
        """The name of each file that cannot be read, with the cause."""

    def read_path(self, path: Path) -> None:
        """`path` is a file, a directory, or the zip of an assignment's submissions."""
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if not file.is_dir() and not _is_metadata(file):
                self._read_or_report(file, partial(io.FileIO, file))

    def _read_or_report(self, path: PurePath, open_file: Callable[[], IO[bytes]]) -> None:
        try:
            with open_file() as stream:
                if isinstance(path, Path) and path.suffix.lower() == ".zip":
                    self._read_archive(path, ZipFile(stream))
                else:
                    self.submissions += self._read_file(path, stream.read(MAX_FILE_BYTES + 1))
        except _READ_ERRORS as error:
            self.failures.append(f"{path}: {getattr(error, 'strerror', None) or error}")

    def _read_archive(self, path: Path, archive: ZipFile) -> None:
        for member in archive.infolist():
            name = PurePath(f"{path}/{member.filename}")
            if not member.is_dir() and not _is_metadata(name):
                self._read_or_report(name, partial(archive.open, member))

    def _read_file(self, path: PurePath, data: bytes) -> list[Submission]:
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"It is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        if path.suffix.lower() in _WORKBOOK_SUFFIXES:
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
            cells = workbook.get_sheet_by_name(workbook.sheet_names[0], load_merged_cells=False)
            rows = [list(map(_format_cell, row)) for row in cells.to_python()]
        elif path.suffix.lower() == ".json" or b'"lecturepages-work"' in data[:200]:
            return [_read_work_file(path, data)]
        else:
            rows = _split_rows(data.decode(chardet.detect(data)["encoding"] or "utf-8"))
        return list(self._read_interactions(path, rows))

    def _read_interactions(self, path: PurePath, rows: list[list[str]]) -> Iterator[Submission]:
        rows = [[html.unescape(cell).strip() for cell in row] for row in rows if any(row)]
        start = next((index for index, row in enumerate(rows) if _is_heading_row(row)), None)
        if start is None:
            raise ValueError("It is not a work file, or an Interactions report with responses.")
        headings, students = rows[start], dict[tuple[str, ...], Submission]()
        first_index = next(i for i, text in enumerate(headings) if _get_index(text) == 0)
        names = [text.casefold() for text in headings[:first_index]]
        attempt_column = names.index("attempt") if "attempt" in names else None
        for row in rows[start + 1 :]:
            details = dict(zip(headings[1:first_index], row[1:], strict=False))
            answers = self._read_responses(headings[first_index:], row[first_index:])
            identity = tuple(row[:attempt_column])
            is_retry = attempt_column and row[attempt_column:][:1] not in ([], ["1"], ["-"], [""])
            if is_retry and (earlier := students.get(identity)):
                earlier.answers = answers | earlier.answers
            else:
                students[identity] = Submission(row[0], str(path), answers, details)
                yield students[identity]

    def _read_responses(self, headings: list[str], cells: list[str]) -> dict[str, object]:
        """Columns are told apart by content, as their headings are in Moodle's language."""
        keys, responses = dict(enumerate(self._interaction_keys)), dict[int, str]()
        for heading, cell in zip(headings, cells, strict=False):
            if (index := _get_index(heading)) is not None and _TASK_KEY.fullmatch(cell):
                keys[index] = cell
            elif index is not None and _RESPONSE.search(cell):
                responses[index] = cell
        if unknown := responses.keys() - keys.keys():
            raise ValueError(
                f"{INTERACTION_LOCK} has no question {min(unknown)}. Use the source that the "
                "package was exported from, or download the report with its questions."
            )
        return {keys[index]: response for index, response in responses.items()}


def _is_metadata(path: PurePath) -> bool:
    return path.name.startswith(".") or "__MACOSX" in path.parts


def _format_cell(cell: object) -> str:
    """A workbook stores integers as floats. In a response's text, a final ".0" is significant."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _get_index(heading: str) -> int | None:
    return int(match[1]) if (match := _INDEXED_HEADING.fullmatch(heading)) else None


def _is_heading_row(row: list[str]) -> bool:
    return any(_get_index(cell) == 0 for cell in row[1:])


def _split_rows(text: str) -> list[list[str]]:
    """With the separator that gives a row of headings. A spreadsheet may have changed it."""
    for separator in "\t;,":
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
        if any(map(_is_heading_row, rows[:20])):
            return rows
    return []


def _read_work_file(path: PurePath, data: bytes) -> Submission:
    if len(data) > MAX_WORK_FILE_BYTES:
        raise ValueError(f"A work file has at most {MAX_WORK_FILE_BYTES // 10**6} MB.")
    match json.loads(data, parse_constant=lambda _: None):
        case {"format": "lecturepages-work", "version": 1, "tasks": dict(tasks)}:
            directory = _ASSIGNMENT_PATH.search(path.as_posix())
            entries: dict[str, object] = {
                key: value if isinstance(value, dict) else None for key, value in tasks.items()
            }
            return Submission(directory[1] if directory else _get_student(path), str(path), entries)
    raise ValueError("It is not a work file of version 1, as Download my work saves.")


def _get_student(path: PurePath) -> str:
    """Every download has the same name, so unless it was renamed its directory may tell more."""
    is_default_name = re.search(r" - my work( ?\(\d+\))?$", path.stem)
    return f"{path.parent.name}/{path.stem}".lstrip("/") if is_default_name else path.stem
