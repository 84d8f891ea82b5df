"""Runs an exercise's code on its test cases, for both the build and the browser."""

import io
import json
import linecache
import sys
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pycore.practice.values import (
    compare_values,
    format_mismatch,
    normalize_value,
    parse_value,
    round_value,
)
from pycore.translation import translate

if TYPE_CHECKING:
    from pycore._messages import ExerciseReport, ExerciseRequest

type Namespace = dict[str, object]

CODE_FILENAME = "your code"
MAX_TEXT_LENGTH = 2_000
MAX_OUTPUT_LENGTH = 200_000
_MAX_TRACEBACK_FRAMES = 8


class Case(NamedTuple):
    """One test case of an exercise.

    Parameters
    ----------
    call : str
        The expression to evaluate.
    expected : str
        The `repr` of the solution's result.
    advice : str, default=""
        The hint to display if the case fails.

    Examples
    --------
    >>> Case("double(2)", "4").call
    'double(2)'
    """

    call: str
    expected: str
    advice: str = ""


class Report(NamedTuple):
    """The result of `check_code`. The last five fields describe the first failure, if any.

    Parameters
    ----------
    passed : int
        The number of cases that passed before the first failure.
    printed : str
        The captured output.
    call : str, default=""
        The failing expression.
    expected : str, default=""
        Its expected value.
    actual : str, default=""
        Its actual value.
    error : str, default=""
        The traceback, if the code raised an exception.
    advice : str, default=""
        A hint for the student.

    Examples
    --------
    >>> check_code("x = 3", [Case("x", "4")]).actual
    '3'
    """

    passed: int
    printed: str
    call: str = ""
    expected: str = ""
    actual: str = ""
    error: str = ""
    advice: str = ""


class TooMuchOutput(BaseException):
    """Not an `Exception`, so that `except Exception` in an infinite loop does not catch it."""


class _OutputBuffer(io.TextIOBase):
    """A stream that retains only the start of its text."""

    prefix, length = "", 0

    def write(self, text: str) -> int:
        self.prefix += text[: MAX_TEXT_LENGTH + 1 - len(self.prefix)]
        self.length += len(text)
        if self.length > MAX_OUTPUT_LENGTH:
            raise TooMuchOutput(translate("Your code prints too much. Does a loop never end?"))
        return len(text)

    def drain(self) -> str:
        text, self.prefix, self.length = self.prefix, "", 0
        return text


def check_code(code: str, cases: Sequence[Case]) -> Report:
    """Run a student's code on the test cases, stopping at the first failure.

    Parameters
    ----------
    code : str
        The source of a module.
    cases : sequence of Case
        The test cases, in order.

    Returns
    -------
    Report
        After a failure, `printed` has only the output of the module and of the failing case.

    Examples
    --------
    >>> check_code("def double(x): return 2 * x", [Case("double(2)", "4")]).passed
    1
    """
    with capture_output() as output:
        try:
            namespace = execute_code(code)
        except BaseException as error:
            return Report(
                0,
                _truncate(output.drain()),
                error=_format_traceback(error),
                advice=_get_advice(error),
            )
        printed = module_output = output.drain()
        for passed, case in enumerate(cases):
            failure = _run_case(case, namespace)
            case_output = output.drain()
            if failure:
                return Report(passed, _truncate(module_output + case_output), case.call, **failure)
            printed += case_output
    return Report(len(cases), _truncate(printed))


def check_code_to_json(request: str) -> str:
    """Call `check_code` for the worker: an `ExerciseRequest` in, an `ExerciseReport` out."""
    arguments: ExerciseRequest = json.loads(request)
    report = check_code(arguments["code"], [Case(*case) for case in arguments["cases"]])
    reply: ExerciseReport = {
        "passed": report.passed,
        "printed": report.printed,
        "call": report.call,
        "expected": report.expected,
        "actual": report.actual,
        "error": report.error,
        "advice": report.advice,
    }
    return json.dumps(reply)


def execute_code(code: str) -> Namespace:
    """Execute `code` in a new namespace.

    Parameters
    ----------
    code : str
        The source of a module.

    Returns
    -------
    dict
        The module's global variables.

    Examples
    --------
    >>> execute_code("x = 1 + 1")["x"]
    2
    """
    lines = [f"{line}\n" for line in code.split("\n")]
    linecache.cache[CODE_FILENAME] = len(code), None, lines, CODE_FILENAME  # For tracebacks.
    namespace: Namespace = {"__name__": "__main__"}
    exec(compile(code, CODE_FILENAME, "exec"), namespace)
    return namespace


def evaluate_call(call: str, namespace: Namespace) -> object:
    """Evaluate an expression, and normalise its value.

    Parameters
    ----------
    call : str
        The expression. It can also use `np` and `Fraction`.
    namespace : dict
        The result of `execute_code`.

    Returns
    -------
    object

    Examples
    --------
    >>> evaluate_call("np.arange(x)", {"x": 3})
    [0, 1, 2]
    """
    return normalize_value(eval(call, namespace | {"np": np, "Fraction": Fraction}))


@contextmanager
def capture_output() -> Iterator[_OutputBuffer]:
    """Capture stdout, stderr and warnings. Inside the context, `input()` raises `EOFError`.

    Returns
    -------
    context manager
        It yields a buffer, whose `drain` method returns and clears the text.

    Examples
    --------
    >>> with capture_output() as output:
    ...     print("Hello")
    >>> output.drain()
    'Hello\\n'
    """
    streams, output = (sys.stdin, sys.stdout, sys.stderr), _OutputBuffer()
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), output, output
    try:
        with warnings.catch_warnings(action="default"):
            yield output
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams


def _run_case(case: Case, namespace: Namespace) -> dict[str, str] | None:
    """Return the `Report` fields that describe the failure, or None if `case` passes."""
    expected = parse_value(case.expected)
    failure = {"expected": repr(round_value(expected))}
    try:
        actual = evaluate_call(case.call, namespace)
        if compare_values(actual, expected):
            return None
        if actual is None or actual is ...:
            advice = translate("Your function gave no value here. Use return to give one back.")
            return failure | {
                "actual": translate("nothing"),
                "advice": f"{advice} {case.advice}".strip(),
            }
        actual_text, expected_text = format_mismatch(actual, expected)
        return {"expected": expected_text, "actual": _truncate(actual_text), "advice": case.advice}
    except BaseException as error:
        return failure | {
            "error": _format_traceback(error),
            "advice": _get_advice(error) or case.advice,
        }


def _format_traceback(error: BaseException) -> str:
    """Format `error` with only the stack frames of the student's code."""
    exception = traceback.TracebackException.from_exception(error)
    user_frames = [frame for frame in exception.stack if frame.filename == CODE_FILENAME]
    lines = [
        translate(
            "Line {line_number}, in {name}\n    {source}\n",
            line_number=frame.lineno,
            name=frame.name,
            source=frame.line,
        )
        for frame in user_frames[-_MAX_TRACEBACK_FRAMES:]
    ]
    message = "".join(exception.format_exception_only()).removeprefix(f"{__name__}.")
    message = message.replace(f'  File "{CODE_FILENAME}", line', translate("Line")).rstrip()
    return _truncate("".join(lines)) + _truncate(message)


def _get_advice(error: BaseException) -> str:
    if isinstance(error, EOFError):
        return translate("input() does not work here. Use your function's arguments.")
    return get_syntax_advice(error)


def get_syntax_advice(error: BaseException) -> str:
    """Explain a syntax error that a Chinese keyboard causes. For any other error, return ""."""
    if isinstance(error, SyntaxError) and "invalid character" in str(error):
        return translate(
            "Python needs English punctuation, such as ( ) , and :. Switch your keyboard."
        )
    if isinstance(error, SyntaxError) and "non-printable character" in str(error):
        return translate(
            "This line has a special space. Type its spaces again, with an English keyboard."
        )
    return ""


def _truncate(text: str) -> str:
    return (
        text
        if len(text) <= MAX_TEXT_LENGTH
        else translate("{text}… (the rest is cut)", text=text[:MAX_TEXT_LENGTH])
    )
