"""Marks each answer again, whatever the student's browser said about it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from lecturepages.execution.executor import Executor
from lecturepages.execution.tasks import generate_variants
from lecturepages.model.tasks import Question
from lecturepages.report.submissions import Submission
from lecturepages.report.tasks import ReportTask
from lecturepages.support.toolchain import run_tool
from pycore.practice.answers import Expected
from pycore.practice.equivalence import mark_expression
from pycore.practice.markup import Blank

type Work = frozendict[str, str]
type _Number = tuple[str, tuple[Expected, ...]]


class Mistake(NamedTuple):
    text: str
    """Plain text that is the same for equivalent answers."""
    feedback: Markup


class Attempt(NamedTuple):
    text: str
    is_correct: bool | None
    """None for a written answer."""
    mistakes: tuple[Mistake, ...] = ()


class Result(NamedTuple):
    first: Attempt
    last: Attempt | None
    """Only a work file has it."""


class Student(NamedTuple):
    submission: Submission
    results: dict[str, Result]
    unmatched_count: int
    """The answers that are corrupt, or belong to no current task."""


def mark_submissions(
    submissions: Sequence[Submission], tasks: Mapping[str, ReportTask], executor: Executor
) -> list[Student]:
    fingerprints = {key: task.fingerprint for key, task in tasks.items()}
    request = {"fingerprints": fingerprints, "submissions": [s.answers for s in submissions]}
    replies = run_tool("mark", request | {"numbers": []})["submissions"]
    works: list[dict[str, list[Work]]] = [
        {
            key: [frozendict(work) for work in versions if work is not None]
            for key, *versions in filter(None, reply)
        }
        for reply in replies
    ]
    distinct = {
        (key, w) for student in works for key, versions in student.items() for w in versions
    }
    attempts = _Marker(tasks, executor).mark_all(distinct)
    return [
        Student(
            submission,
            {
                key: Result(attempts[key, first], attempts[key, later[0]] if later else None)
                for key, (first, *later) in student_works.items()
            },
            reply.count(None),
        )
        for submission, student_works, reply in zip(submissions, works, replies, strict=True)
    ]


def _get_seed(work: Work) -> int:
    return int(seed) if re.fullmatch(r"[0-9]{1,7}", seed := work.get("seed", "")) else 0


class _Marker:
    def __init__(self, tasks: Mapping[str, ReportTask], executor: Executor) -> None:
        self._tasks, self._executor = tasks, executor
        self._blanks: dict[tuple[str, int], Sequence[Blank]] = {}
        self._numbers: dict[_Number, tuple[bool, int | None, str]] = {}

    def mark_all(self, works: set[tuple[str, Work]]) -> dict[tuple[str, Work], Attempt]:
        self._load_blanks(works)
        numbers = list({number for key, w in works for _, number in self._list_numbers(key, w)})
        request = [(text, [*map(_encode_expected, expected)]) for text, expected in numbers]
        reply = run_tool("mark", {"fingerprints": {}, "submissions": [], "numbers": request})
        self._numbers = dict(zip(numbers, reply["numbers"], strict=True))
        return {(key, work): self._mark_work(key, work) for key, work in works}

    def _load_blanks(self, works: Iterable[tuple[str, Work]]) -> None:
        seeds_by_task = defaultdict[str, set[int]](set)
        for key, work in works:
            seeds_by_task[key].add(_get_seed(work))
        for key, seed_set in seeds_by_task.items():
            if question := self._tasks[key].question:
                seeds = sorted(seed_set)
                contents = (
                    generate_variants(self._executor, question.file, seeds)
                    if question.kind == "generated"
                    else [question.content] * len(seeds)
                )
                for seed, content in zip(seeds, contents, strict=True):
                    self._blanks[key, seed] = content.with_percentage_scale().blanks

    def _list_numbers(self, key: str, work: Work) -> list[tuple[str, _Number]]:
        blanks = enumerate(self._blanks.get((key, _get_seed(work)), ()))
        return [(b.label, (work.get(str(index), ""), tuple(b.expected))) for index, b in blanks]

    def _mark_work(self, key: str, work: Work) -> Attempt:
        question = self._tasks[key].question
        if not question or question.kind == "goal":
            return Attempt("", work.get("passed") == "yes")
        if question.kind == "open":
            return Attempt(work.get("text", ""), None)
        if question.choices:
            return _mark_choices(question, work, self._tasks[key].fingerprint["fields"])
        if question.expression:
            return _mark_formula(question, work.get("0", ""))
        return self._mark_numbers(question, self._list_numbers(key, work))

    def _mark_numbers(self, question: Question, fields: list[tuple[str, _Number]]) -> Attempt:
        texts, mistakes = [], []
        for label, (text, expected) in fields:
            is_correct, index, number = self._numbers[text, expected]
            prefix = f"{label}: " if len(fields) > 1 else ""
            texts.append(prefix + text)
            if not is_correct:
                feedback = Markup("" if index is None else expected[index].feedback)
                if question.kind == "generated" and number:  # Each student has other numbers.
                    number = "another number" if index is None else "a typical mistake"
                mistakes.append(Mistake(prefix + (number or "left empty"), feedback))
        return Attempt("; ".join(texts), not mistakes, tuple(mistakes))


def _encode_expected(expected: Expected) -> dict[str, object]:
    value = None if expected.value is None else json.dumps(expected.value)
    return expected._asdict() | {"value": value, "right": expected.is_correct, "feedback": ""}


def _mark_choices(question: Question, work: Work, fields: Mapping[str, tuple[str, str]]) -> Attempt:
    chosen = [fields[choice.key][0] for choice in question.choices if choice.key in work]
    mistakes = tuple(
        Mistake("Did not choose: " * choice.is_correct + fields[choice.key][0], choice.feedback)
        for choice in question.choices
        if (choice.key in work) != choice.is_correct
        and (question.kind == "several" or not choice.is_correct or not chosen)
    )
    return Attempt("; ".join(chosen), not mistakes, mistakes)


def _mark_formula(question: Question, text: str) -> Attempt:
    assert question.expression
    index = mark_expression(text, question.expression)["match"]
    if index is None:
        return Attempt(text, False, (Mistake("".join(text.split()) or "left empty", Markup()),))
    if index == 0 or (feedback := question.expression_feedback[index - 1]).is_correct:
        return Attempt(text, True)
    return Attempt(
        text, False, (Mistake(question.expression["expressions"][index], feedback.html),)
    )
