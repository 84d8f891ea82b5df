"""Computes an exercise's expected values from its solution.

Each job's locations are those of the solution, the starter and the cases.
"""

import ast
import io
import sys
import time
import tokenize
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from types import FrameType
from typing import Any, NamedTuple

from pycore.practice.exercises import (
    CODE_FILENAME,
    MAX_TEXT_LENGTH,
    Case,
    capture_output,
    check_code,
    evaluate_call,
    execute_code,
)
from pycore.practice.values import compare_values, parse_value

from .context import JobContext, JobError
from .protocol import Location, Sample

MAX_RUN_SECONDS = 5


class _Code(NamedTuple):
    text: str
    start: Location

    def locate(self, line: int | None) -> Location:
        return self.start[0], self.start[1] + (line or 1) - 1


def compute_cases(
    context: JobContext, sources: list[str], unavailable_names: list[str]
) -> list[Case]:
    solution, starter, calls = map(_Code, sources, context.locations, strict=True)
    _import_packages(context, _parse_code(solution), solution, unavailable_names)
    _import_packages(context, _parse_code(starter, may_be_invalid=True), starter, unavailable_names)
    seconds = min(MAX_RUN_SECONDS, context.timeout / 2)

    def count_passed(code: _Code) -> int:
        with context.run_user_code(code.start), _limit_time(seconds):
            return check_code(code.text, cases).passed

    with (
        _run_solution(context, solution, solution.start, "The solution fails."),
        _limit_time(seconds),
    ):
        namespace = execute_code(solution.text)
    cases, locations = [], []
    for call, advice, location in _read_calls(calls):
        failure = f"The solution fails on {call}."
        with _run_solution(context, solution, location, failure), _limit_time(seconds):
            value = evaluate_call(call, namespace)
        cases.append(Case(call, _serialize_value(value, location), advice))
        locations.append(location)
    if not cases:
        raise JobError("Write at least one call in {cases}.", calls.locate(0))
    if (passed_count := count_passed(solution)) < len(cases):
        message = "The solution gives another value each time. Seed its random numbers."
        raise JobError(message, locations[passed_count])
    if count_passed(starter) == len(cases):
        raise JobError("The starter code passes every case already.", starter.start)
    return cases


def sample_cases(context: JobContext, sources: list[str], expected: list[str]) -> list[Sample]:
    """A value that students' checker accepts is replaced by the expected one."""
    solution, _, calls = map(_Code, sources, context.locations, strict=True)
    _parse_code(solution)
    with _run_solution(context, solution, solution.start, "The solution fails."):
        namespace = execute_code(solution.text)
    samples: list[Sample] = []
    for (call, _, location), text in zip(_read_calls(calls), expected, strict=True):
        with _run_solution(context, solution, location, f"The solution fails on {call}."):
            value = evaluate_call(call, namespace)
            output = text if compare_values(value, parse_value(text)) else repr(value)
        samples.append({"inputs": call, "location": location, "output": output, "is_exact": True})
    return samples


def _read_calls(calls: _Code) -> Iterator[tuple[str, str, Location]]:
    """Each expression, with the comments above and beside it."""
    statements = _parse_code(calls).body
    tokens = tokenize.generate_tokens(io.StringIO(calls.text).readline)
    comments = {t.start[0]: t.string.lstrip("# ") for t in tokens if t.type == tokenize.COMMENT}
    for statement in statements:
        location = calls.locate(statement.lineno)
        if not isinstance(statement, ast.Expr):
            message = "A case is one expression, such as f(2). The solution gives its value."
            raise JobError(message, location)
        lines = [line for line in comments if line <= (statement.end_lineno or 0)]
        advice = " ".join(comments.pop(line) for line in lines)
        yield ast.get_source_segment(calls.text, statement) or "", advice, location


def _parse_code(code: _Code, may_be_invalid: bool = False) -> ast.Module:
    try:
        return ast.parse(code.text)
    except SyntaxError as error:
        if may_be_invalid:
            return ast.Module([], [])
        raise JobError(f"SyntaxError: {error.msg}", code.locate(error.lineno)) from None


def _import_packages(
    context: JobContext, tree: ast.Module, code: _Code, unavailable_names: list[str]
) -> None:
    """Before the time limit starts, as a large package takes seconds to import."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            parent, location = getattr(node, "module", None), code.locate(node.lineno)
            for module in [parent] if parent else [alias.name for alias in node.names]:
                if module.partition(".")[0] in unavailable_names:
                    hint = "Use pycore, a package of Pyodide's distribution, or one in `packages`."
                    raise JobError(f"Students cannot import {module}. {hint}", location)
                if module.partition(".")[0] not in sys.stdlib_module_names:
                    with context.run_user_code(location), suppress(ImportError):
                        import_module(module)


def _serialize_value(value: object, location: Location) -> str:
    try:
        text = repr(value)
        if len(text) > MAX_TEXT_LENGTH:
            raise JobError(
                f"This value has over {MAX_TEXT_LENGTH} characters. Use less data.", location
            )
        if compare_values(value, parse_value(text)):
            return text
    except ValueError as error:
        raise JobError(f"This value cannot be written: {error}", location) from None
    except SyntaxError, NameError, TypeError:
        pass
    kinds = "numbers, text, None, or lists, arrays, dicts and sets of them"
    raise JobError(f"This case gives {text}. Only {kinds} can be checked.", location)


@contextmanager
def _run_solution(
    context: JobContext, solution: _Code, start: Location, failure: str
) -> Iterator[None]:
    """Reports an exception at the solution's last line that ran, or else at `start`."""
    with context.run_user_code(start):
        try:
            with capture_output():
                yield
        except BaseException as error:
            frames = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in frames if frame.f_code.co_filename == CODE_FILENAME]
            location = solution.locate(lines[-1]) if lines else start
            name = "TimeoutError" if isinstance(error, KeyboardInterrupt) else type(error).__name__
            raise JobError(f"{failure} {name}: {error}", location) from None


@contextmanager
def _limit_time(seconds: float) -> Iterator[None]:
    """An unfinished starter may loop for ever, which must not end the worker."""
    deadline = time.monotonic() + seconds

    def check_deadline(frame: FrameType, *_: object) -> Any:
        if frame.f_code.co_filename != CODE_FILENAME:
            return None
        frame.f_trace_opcodes = True  # A loop on one line may never start a new line.
        if time.monotonic() > deadline:
            raise TimeoutError(f"It ran for {seconds:g} seconds.")
        return check_deadline

    sys.settrace(check_deadline)
    try:
        yield
    finally:
        sys.settrace(None)
