"""Runs the cells of one page in one namespace."""

import ast
import linecache
import re
import sys
import traceback
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import groupby
from types import ModuleType
from typing import TYPE_CHECKING

from pycore._cells.graph import Unit, create_units, find_required_units
from pycore._cells.magics import convert_magics, find_unsupported_magic, split_magics
from pycore._cells.outputs import (
    collect_outputs,
    display,
    display_result,
    show_figures,
    truncate_text,
)
from pycore._cells.schedule import RunHistory
from pycore.practice.exercises import get_syntax_advice
from pycore.translation import translate

if TYPE_CHECKING:
    from pycore._messages import CellOutput, CellResult

_MAX_TRACEBACK_FRAMES = 8
_CELL_FILENAME = re.compile(r"<cell (\d+)>")


class Session:
    def __init__(self) -> None:
        self.module = ModuleType("__main__")
        """Its attributes are the page's namespace."""
        vars(self.module)["display"] = display
        self._history = RunHistory()
        self._steps: dict[int, list[Unit]] = {}
        self._required: set[Unit] = set()
        self._is_plan_valid = True

    def plan_run(self, codes: Sequence[str], target: int) -> list[int]:
        """The indexes of the cells to pass to `run_step`, in order. The last one is `target`."""
        for index, code in enumerate(codes):  # For tracebacks.
            lines, filename = [f"{line}\n" for line in code.split("\n")], f"<cell {index}>"
            linecache.cache[filename] = len(code), None, lines, filename
        units = create_units(codes[: target + 1])
        scheduled = self._history.schedule_units(units, target)
        self._steps = {cell: list(step) for cell, step in groupby(scheduled, lambda u: u.cell)}
        self._required = find_required_units(self._steps[target])
        self._is_plan_valid = True
        return list(self._steps)

    def run_step(self, cell: int) -> CellResult:
        if not self._is_plan_valid:
            return {"status": "outdated", "outputs": None}
        units = self._steps[cell]
        _locate_imports(units)
        has_run_body, error_outputs = False, []
        with collect_outputs() as collected:
            for unit in units:
                if not self._history.is_runnable(unit):
                    self._history.record_run(unit, has_failed=True)
                    continue
                error = self._execute_unit(unit)
                self._history.record_run(unit, has_failed=error is not None)
                has_run_body = not unit.is_import and error is None
                if error and unit in self._required:
                    error_outputs = _describe_error(error, cell)
                    break
        if not has_run_body and not error_outputs:
            return {"status": "done", "outputs": None}
        notes = _describe_skipped_lines(units[-1]) if cell == max(self._steps) else []
        outputs = [*notes, *collected.outputs, *error_outputs]
        return {"status": "failed" if error_outputs else "done", "outputs": outputs}

    def _execute_unit(self, unit: Unit) -> BaseException | None:
        main_module, sys.modules["__main__"] = sys.modules["__main__"], self.module  # For pickle.
        try:
            try:
                _execute_statements(unit, vars(self.module))
            finally:
                show_figures()
        except BaseException as error:
            if type(error).__name__ != "BundleRequired":
                return error
            # The worker installs the bundle and repeats the call. Half of the cell may have
            # changed its inputs, so those are computed again.
            if not unit.is_import:
                self._history, self._is_plan_valid = RunHistory(), False
            raise
        finally:
            sys.modules["__main__"] = main_module
        return None


def _locate_imports(units: Sequence[Unit]) -> None:
    """Makes the worker install a missing package now, and not in the middle of the cell."""
    for node in (node for unit in units for s in unit.statements for node in ast.walk(s)):
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            for alias in node.names:
                name = (getattr(node, "module", None) or alias.name).partition(".")[0]
                if name not in sys.modules:
                    find_spec(name)


def _execute_statements(unit: Unit, namespace: dict[str, object]) -> None:
    filename, statements = f"<cell {unit.cell}>", list(unit.statements)
    if not unit.is_import:
        if magic := find_unsupported_magic(unit.source):
            raise SyntaxError(translate("{magic} does not work in a browser.", magic=magic))
        if not statements:  # Raises the syntax error, if that is why it has none.
            ast.parse(convert_magics(unit.source), filename)
    last = statements[-1] if statements else None
    expression = last.value if isinstance(last, ast.Expr) else None
    module = ast.Module(statements[:-1] if expression else statements, [])
    exec(compile(module, filename, "exec", dont_inherit=True), namespace)
    if last and expression:
        code = compile(ast.Expression(expression), filename, "eval", dont_inherit=True)
        value = eval(code, namespace)
        # A final semicolon suppresses the value, as in IPython.
        last_line = convert_magics(unit.source).split("\n")[(last.end_lineno or 1) - 1]
        if not last_line.encode()[last.end_col_offset :].lstrip().startswith(b";"):
            display_result(value)


def _describe_skipped_lines(unit: Unit) -> list[CellOutput]:
    return [
        {"kind": "note", "text": translate("Skipped in the browser: {line}", line=line)}
        for line in split_magics(unit.source)[1]
    ]


def _describe_error(error: BaseException, cell: int) -> list[CellOutput]:
    """A traceback with only the frames of cells, and advice if there is any."""
    exception, lines = traceback.TracebackException.from_exception(error), []
    for frame in exception.stack:
        if match := _CELL_FILENAME.fullmatch(frame.filename):
            position = (
                translate("Line {line}", line=frame.lineno)
                if int(match[1]) == cell
                else translate("Line {line} of another cell", line=frame.lineno)
            )
            function = "" if frame.name == "<module>" else f", {frame.name}()"
            lines.append(f"{position}{function}\n" + (f"    {frame.line}\n" if frame.line else ""))
    message = re.sub(
        r'\A  File "<cell \d+>", line (\d+)',
        lambda match: translate("Line {line}", line=match[1]),
        "".join(exception.format_exception_only()).removeprefix("pycore.practice.exercises."),
    )
    text = truncate_text("".join(lines[-_MAX_TRACEBACK_FRAMES:]) + message.rstrip())
    outputs: list[CellOutput] = [{"kind": "error", "text": text}]
    return outputs + [{"kind": "note", "text": advice} for advice in [_get_advice(error)] if advice]


def _get_advice(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return translate("This site does not have that package for the browser.")
    if isinstance(error, FileNotFoundError):
        return translate("This site has only the files that the lecturer's cells read.")
    if isinstance(error, EOFError):
        return translate("input() does not work here. Write the value in the code.")
    return get_syntax_advice(error)
