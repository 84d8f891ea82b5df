"""The `report` command."""

import logging
from collections.abc import Sequence
from pathlib import Path

from lecturepages.execution.executor import Executor
from lecturepages.model.options import DEFAULT_OPTIONS, BuildOptions
from lecturepages.readers.course import load_course
from lecturepages.readers.file_scan import STATIC_DIRECTORY
from lecturepages.rendering.templates import Templates
from lecturepages.report import page
from lecturepages.report.marking import mark_submissions
from lecturepages.report.marks_csv import format_marks
from lecturepages.report.submissions import SubmissionReader
from lecturepages.report.tasks import load_tasks
from lecturepages.support.cache import compute_digest
from lecturepages.support.diagnostics import BuildError
from lecturepages.support.files import write_atomically
from lecturepages.support.interaction_lock import read_interaction_keys
from lecturepages.support.manifest import MANIFEST

log = logging.getLogger(__name__)
DEFAULT_REPORT = Path("exports/report.html")
_MARKER = b'<meta name="lecturepages-report"'


def write_report(
    paths: Sequence[Path], source: Path, report_file: Path, options: BuildOptions = DEFAULT_OPTIONS
) -> None:
    course = load_course(source, options)
    marks_file = _validate_output(report_file, course.directory)
    reader = SubmissionReader(read_interaction_keys(course.directory))
    for path in paths:
        reader.read_path(path)
    for failure in reader.failures:
        log.warning("Warning: Skipped %s", failure)
    if not reader.submissions:
        raise BuildError("No student's work could be read, so there is no report.")
    tasks = load_tasks(executor := Executor(course))
    students = mark_submissions(reader.submissions, {task.key: task for task in tasks}, executor)
    if unmatched := [student for student in students if student.unmatched_count]:
        count = sum(student.unmatched_count for student in unmatched)
        log.warning("Warning: Answers that match no current question: %d. See the report.", count)
    summaries, marks = page.summarize_tasks(students, tasks), format_marks(students, tasks)
    marked = [summary for summary in summaries if summary.task.is_marked]
    html = Templates(course.directory).render(
        "report.html",
        title=course.settings.title,
        student_count=len(students),
        marked=marked,
        unmarked=[summary for summary in summaries if not summary.task.is_marked],
        difficulty_chart=marked and page.render_difficulty_chart(marked),
        score_chart=marked and page.render_score_chart(students, tasks),
        failures=reader.failures,
        unmatched=unmatched,
        marks_name=marks_file.name,
        marks_digest=compute_digest(marks),
    )
    write_atomically(report_file, html.encode("utf-8", "replace"))
    write_atomically(marks_file, marks)
    log.info("Students: %d. Wrote %s and %s", len(students), report_file, marks_file)


def _validate_output(report_file: Path, course_directory: Path) -> Path:
    """Returns the CSV's path. Students' marks must not be published, nor replace another file."""
    if report_file.is_dir() or report_file.suffix.lower() != ".html":
        raise BuildError(
            f"--out must name a file that ends in .html, which {report_file} does not."
        )
    for directory in report_file.resolve().parents:
        if (directory / MANIFEST).exists() or directory == course_directory / STATIC_DIRECTORY:
            raise BuildError(f"{report_file} would be published. Choose another --out.")
    marks_file = report_file.with_suffix(".csv")
    earlier = report_file.read_bytes() if report_file.exists() else b""
    is_own = {
        report_file: _MARKER in earlier,
        marks_file: marks_file.is_file()
        and compute_digest(marks_file.read_bytes()).encode() in earlier,
    }
    for file in (
        file for file in is_own if file.exists(follow_symlinks=False) and not is_own[file]
    ):
        message = f"{file} is not an unmodified report, and would be replaced."
        raise BuildError(f"{message} Move it, or choose another --out.")
    return marks_file
