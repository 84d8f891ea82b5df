"""The marks as CSV, with one row for each student."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from lecturepages.report.marking import Attempt, Student
from lecturepages.report.tasks import ReportTask

# Spreadsheets run a formula, and turn text such as 1/3, 007 or "Mar 5" into a number or a date.
_REINTERPRETED = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]|(?i:true|false)$|\W*\d|\w{3,9}[ -]\d+$")


def format_marks(students: Sequence[Student], tasks: Sequence[ReportTask]) -> bytes:
    details = list(dict.fromkeys([*student.submission.details for student in students]))
    marked = [task for task in tasks if task.is_marked]
    has_last = any(result.last for student in students for result in student.results.values())
    stages = ["first", "last"] if has_last else ["first"]
    headings = ["Student", *details, "File", *(f"Right at {stage}" for stage in stages), "Out of"]
    for task in tasks:
        headings += [f"Q{task.name} ({stage} {p})" for stage in stages for p in _list_parts(task)]
    rows: list[Iterable[str | int]] = [headings]
    for student in students:
        submission, results = student.submission, student.results
        attempts = [{key: getattr(r, stage) for key, r in results.items()} for stage in stages]
        row: list[str | int] = [submission.student]
        row += [*(submission.details.get(name, "") for name in details), submission.source]
        for by_task in attempts:
            answered = [attempt for task in marked if (attempt := by_task.get(task.key))]
            is_unknown = results and not any(by_task.values())
            row.append("" if is_unknown else sum(attempt.is_correct for attempt in answered))
        row.append(len(marked))
        for task in tasks:
            row += [_get_cell(a.get(task.key), p) for a in attempts for p in _list_parts(task)]
        rows.append(row)
    output = io.StringIO()
    csv.writer(output, quoting=csv.QUOTE_STRINGS).writerows(map(_protect_text, r) for r in rows)
    return output.getvalue().encode("utf-8-sig", "replace")  # Excel needs the byte order mark.


def _list_parts(task: ReportTask) -> list[str]:
    if task.is_marked:
        return ["answer", "mark"]
    return ["answer"] if task.fingerprint["kind"] == "open" else ["self-reported pass"]


def _get_cell(attempt: Attempt | None, part: str) -> str | int:
    if not attempt:
        return ""
    return attempt.text if part == "answer" else int(bool(attempt.is_correct))


def _protect_text(cell: str | int) -> str | int:
    return f"'{cell}" if isinstance(cell, str) and _REINTERPRETED.match(cell) else cell
