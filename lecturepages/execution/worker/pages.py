"""Runs a page's `{setup}` blocks, `{eval}` roles and answers in one namespace."""

import ast
import re
from fractions import Fraction
from typing import Any

from pycore._messages import FollowThrough
from pycore.errors import DataError
from pycore.practice.answers import Answer, Expected, Number
from pycore.undefined import Undefined

from .arithmetic import refine_answer
from .context import JobContext, JobError, format_suggestion
from .demos import import_demo
from .follow_through import create_formula, find_box_names

type Code = tuple[str, int]
"""Source text, and the index of its location."""

_ANSWER_HINT = (
    "Write a number as Python does, such as 0.5 or 1/3, or use a name from {setup}. "
    "For an answer in words, give choices or only a {solution}."
)


def execute_steps(context: JobContext, steps: list[tuple[str, dict[str, object]]]) -> list[object]:
    """Each step names a method of `_Page`, and gives its arguments."""
    page, results = _Page(context), list[object]([None] * len(steps))
    for index, (method, arguments) in enumerate(steps):
        with context.collect_errors():
            results[index] = getattr(page, method)(**arguments)
    return results


class _Page:
    def __init__(self, context: JobContext) -> None:
        self._context, self._namespace = context, dict[str, object]()
        self._boxes: dict[str, tuple[object, tuple[str, int]]] = {}
        """The value, task key and field index of each named box."""

    def run_setup(self, code: Code) -> None:
        self._run(code, "exec")

    def evaluate_text(self, code: Code, is_tex: bool) -> str:
        value = self._run(code)
        with self._context.run_user_code(self._context.locations[code[1]]):
            return _format_tex(value) if is_tex else _format_text(value)

    def evaluate_answers(
        self,
        key: str,
        fields: list[tuple[Code, str]],
        feedback: list[tuple[Code, bool, str]],
        rounding: dict[str, Code],
    ) -> list[tuple[list[Expected], FollowThrough | None]]:
        """Each of `fields` has a name or "". A result's `feedback` is "" or an index, as text."""
        locations, numbers, definitions = self._context.locations, [], []
        options = {name: self._run(code) for name, code in rounding.items()}
        for index, (field, name) in enumerate(fields):
            definitions.append(definition := self._define_follow_through(field, options))
            numbers.append(
                number := self._evaluate_number(field, may_be_undefined=bool(definition))
            )
            if name:
                self._namespace[name], self._boxes[name] = number, (number, (key, index))
        values = [self._evaluate_number(code) for code, _, _ in feedback]
        results = []
        for (field, _), number in zip(fields, numbers, strict=True):
            cases: dict[bool, list[tuple[Number, str]]] = {True: [], False: []}
            for index, (_, is_correct, target) in enumerate(feedback):
                if target in ("", field[0]):
                    cases[is_correct].append((values[index], str(index)))
            answer = Answer(number, cases[False], cases[True], **options)
            with self._context.run_user_code(locations[[field, *rounding.values()][-1][1]]):
                results.append(answer.list_expected())
        used = {expected.feedback for result in results for expected in result}
        for index, (code, is_correct, _) in enumerate(feedback):
            if not is_correct and str(index) not in used:
                message = "This mistake equals the right answer. Change the numbers."
                raise JobError(message, locations[code[1]])
        return list(zip(results, definitions, strict=True))

    def _define_follow_through(self, code: Code, rounding: dict[str, Any]) -> FollowThrough | None:
        # A later {setup} block may have given a box's name another value.
        boxes = {k: at for k, (value, at) in self._boxes.items() if self._namespace.get(k) is value}
        with self._context.run_user_code(
            location := self._context.locations[code[1]], _ANSWER_HINT
        ):
            root = ast.parse("\n" * (location[1] - 1) + code[0], mode="eval").body
            if not (names := find_box_names(root, boxes)):
                return None
            return {
                "formula": create_formula(root, names, lambda part: eval(part, self._namespace)),
                "sources": {f"x{index}": boxes[name] for index, name in enumerate(names)},
                "places": rounding.get("places"),
                "tolerance": rounding.get("tolerance"),
            }

    def evaluate_settings(self, code: Code, demo: str) -> dict[str, str]:
        """A goal's `:answer:`, as the texts of the demo's controls."""
        values, location = (
            self._run((f"dict({code[0]})", code[1])),
            self._context.locations[code[1]],
        )
        controls = import_demo(self._context, demo).Settings.controls
        for name in values.keys() - controls.keys():
            hint = format_suggestion(name, controls)
            raise JobError(f"The demo {demo} has no setting {name!r}.{hint}", location)
        with self._context.run_user_code(location):
            return {name: controls[name].write(value) for name, value in values.items()}

    def _run(self, code: Code, mode: str = "eval", syntax_hint: str = "") -> Any:
        path, line = location = self._context.locations[code[1]]
        with self._context.run_user_code(location, syntax_hint):
            source = "\n" * (line - 1) + code[0]
            compiled = compile(source, self._context.source / path, mode, dont_inherit=True)
            return eval(compiled, self._namespace)

    def _divides_by_zero(self, code: Code) -> bool:
        with self._context.run_user_code(self._context.locations[code[1]]):
            try:
                eval(code[0], self._namespace)
            except ZeroDivisionError:
                return True
        return False

    def _evaluate_number(self, code: Code, may_be_undefined: bool = False) -> Number:
        if code[0] == "undefined" or (may_be_undefined and self._divides_by_zero(code)):
            return Undefined("")
        value, location = (
            self._run(code, syntax_hint=_ANSWER_HINT),
            self._context.locations[code[1]],
        )
        with self._context.run_user_code(location):
            try:
                Answer(value).list_expected()
            except DataError as error:
                raise JobError(f"{error} {_ANSWER_HINT}", location) from None
            return refine_answer(code[0], value)


def _format_text(value: object) -> str:
    """Six significant digits hide a float's round-off."""
    return f"{value:.6g}" if isinstance(value, float) and abs(value) < 1e6 else str(value)


def _format_tex(value: object) -> str:
    if isinstance(value, Fraction) and value.denominator > 1:
        return f"{{\\frac{{{value.numerator}}}{{{value.denominator}}}}}"
    text = re.sub(r"^(-?[\d.]+)e\+?(-?)0*(\d+)$", r"\1\\times10^{\2\3}", _format_text(value))
    return "{" + re.sub(r"(?<!\\)%", r"\\%", text).replace(",", "{,}") + "}"
