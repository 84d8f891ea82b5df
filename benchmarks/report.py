"""The time of `lecturepages report` on work files that answer every question of the course."""

import json
import random
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.harness import SITE_SRC, BenchmarkContext, measure_seconds, print_table
from lecturepages.model.tasks import Question

_STUDENT_COUNTS = (50, 500)


def write_work_files(directory: Path, questions: Sequence[Question], student_count: int) -> None:
    """The seeds of generated questions are random, so that no cache holds their variants."""
    directory.mkdir(parents=True)
    for index in range(student_count):
        tasks = {
            question.key: {
                "done": False,
                "work": _create_work(question),
                "first": {"work": _create_work(question), "isCorrect": False},
            }
            for question in questions
        }
        content = {"format": "lecturepages-work", "version": 1, "title": "", "tasks": tasks}
        (directory / f"student-{index}.json").write_text(json.dumps(content), encoding="utf-8")


def _create_work(question: Question) -> dict[str, str]:
    if question.choices:
        return {random.choice(question.choices).key: "on"}
    if question.expression:
        return {"0": random.choice([*question.expression["expressions"], "1/2"])}
    if question.kind == "generated":
        return {"seed": str(random.randrange(10**6)), "0": f"{random.random():.2f}"}
    return {
        str(index): str(random.choice([*(e.value for e in blank.expected), random.randrange(99)]))
        for index, blank in enumerate(question.content.blanks)
    }


def benchmark_report(context: BenchmarkContext) -> None:
    tasks = (*page.document.tasks for page in context.site.pages)
    questions, rows = [task for task in tasks if isinstance(task, Question)], []
    for count in _STUDENT_COUNTS:
        write_work_files(directory := context.scratch_directory / f"work-{count}", questions, count)
        options = [f"--source={SITE_SRC}", f"--out={directory}.html"]
        command = [sys.executable, SITE_SRC.parent / "build.py", "report", directory, *options]
        report = partial(subprocess.run, list(map(str, command)), check=True, capture_output=True)
        rows.append([count, f"{measure_seconds(report):.1f}"])
    print_table(f"The class report on {len(questions)} questions", ["Students", "Seconds"], rows)
