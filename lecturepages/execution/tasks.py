"""Executes generated questions, goals and exercises."""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from lecturepages.execution.demos import create_module_job
from lecturepages.execution.executor import Executor, Job
from lecturepages.execution.grids import compute_verdicts
from lecturepages.execution.packages import find_exercise_imports, find_unavailable_names
from lecturepages.model.nodes import DemoNode, ExerciseNode, QuestionNode
from lecturepages.model.tasks import PREBUILT_VARIANT_COUNT
from lecturepages.support.diagnostics import SourceLocation
from lecturepages.support.imports import list_imports
from pycore.practice.answers import Expected
from pycore.practice.exercises import Case
from pycore.practice.markup import Blank, Content


def find_snippet_imports(code: str) -> tuple[str, ...]:
    """The dotted names that `code` imports. A syntax error is reported when it runs."""
    with suppress(SyntaxError, ValueError, RecursionError):
        return list_imports(ast.parse(code)) if "import" in code else ()
    return ()


def _create_generator_job(executor: Executor, file: Path, seeds: Sequence[int]) -> Job:
    arguments: dict[str, object] = {"name": file.stem, "seeds": list(seeds)}
    function = "questions.generate_variants"
    return create_module_job(executor, function, arguments, [file], [SourceLocation(file)])


def generate_variants(executor: Executor, file: Path, seeds: Sequence[int]) -> tuple[Content, ...]:
    variants = executor.run_job(_create_generator_job(executor, file, seeds)).value
    return tuple(map(_decode_content, variants))


def _decode_content(value: list[Any]) -> Content:
    content = Content(*value)
    blanks = (Blank(*blank) for blank in content.blanks)
    return content._replace(
        blanks=[blank._replace(expected=[Expected(*e) for e in blank.expected]) for blank in blanks]
    )


def execute_generator(question: QuestionNode, executor: Executor) -> QuestionNode:
    seeds = range(PREBUILT_VARIANT_COUNT)
    question = replace(question, variants=generate_variants(executor, question.file, seeds))
    course = executor.course
    is_due = question.shows_solution and course.schedule.is_due(course.settings.solutions)
    if question.is_graded or not is_due:
        # Its Python holds the solution, so it is not published.
        return question
    job = _create_generator_job(executor, question.file, seeds)
    dependencies = executor.verify_job(job._replace(function="questions.sample_variants"))
    return replace(question, dependencies=dependencies)


def execute_goal(
    question: QuestionNode, demo: DemoNode, answer: Mapping[str, str], executor: Executor
) -> QuestionNode:
    """`demo` has been executed, and `answer` should meet the goal."""
    assert demo.result
    files = [question.file, demo.file]
    arguments: dict[str, object] = {
        "name": files[0].stem,
        "demo": files[1].stem,
        "start": demo.scenes[question.step_index].values,
        "answer": answer,
        "may_define_question": question.shows_solution,
    }
    option = question.options.get("answer")
    locations = [question.location, option.location if option else question.location]
    job = create_module_job(executor, "questions.sample_verdicts", arguments, files, locations)
    if demo.result.grid:
        return replace(question, verdicts=compute_verdicts(demo.result.grid, executor, job))
    return replace(question, dependencies=executor.verify_job(job))


def execute_exercise(exercise: ExerciseNode, executor: Executor) -> ExerciseNode:
    blocks = [*filter(None, [exercise.solution_code, exercise.starter_code, exercise.case_code])]
    arguments: dict[str, object] = {"sources": [block.text for block in blocks]}
    names = frozenset(find_exercise_imports(exercise))
    locations = tuple(block.location for block in blocks)
    imports = {"unavailable_names": find_unavailable_names(executor, names)}
    job = Job("exercises.compute_cases", arguments | imports, locations, imported_names=names)
    cases = tuple(Case(*case) for case in executor.run_job(job).value)
    arguments = arguments | {"expected": [case.expected for case in cases]}
    executor.verify_job(job._replace(function="exercises.sample_cases", arguments=arguments))
    return replace(exercise, cases=cases, solution_code=None)
