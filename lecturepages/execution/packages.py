"""Gives the browser the packages that the course's code imports, and finds those that it lacks."""

import ast
import logging
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lecturepages.execution.cell_files import CellFileFinder
from lecturepages.execution.executor import Executor
from lecturepages.execution.runtime_imports import find_runtime_imports, get_top_level_names
from lecturepages.model import nodes as n
from lecturepages.model.course import Course
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import walk
from lecturepages.runtime.extras import get_extras, list_provided_modules
from lecturepages.runtime.imported import fetch_imported_packages, find_distribution_packages
from lecturepages.support.diagnostics import BuildError
from lecturepages.support.imports import find_module_files, parse_module
from pycore._cells.graph import parse_cell

log = logging.getLogger(__name__)


def add_imported_packages(executor: Executor, pages: Sequence[PageTree]) -> None:
    """Adds to the executor's course each package of Pyodide's distribution that `pages` import."""
    course = executor.course
    entry_points, host_names, cell_names = set[Path](), set[str](), set[str]()
    for page in pages:
        cells = []
        for node in walk(page.nodes):
            if isinstance(node, n.DemoNode):
                entry_points.add(node.file)
            elif isinstance(node, n.QuestionNode) and node.module in course.questions:
                entry_points.add(course.questions[node.module])
            elif isinstance(node, n.ExerciseNode):
                host_names |= find_exercise_imports(node)
            elif isinstance(node, n.CellNode):
                cells.append(node)
        if cells:
            cell_names |= _find_cell_imports(course, page, cells)
    for file in entry_points:
        with suppress(BuildError):  # A syntax error is reported when the code runs.
            host_names |= _find_library_imports(executor, [file])
    if not (names := find_unavailable_names(executor, host_names | cell_names)):
        return
    packages = find_distribution_packages(names)
    if unknown := cell_names.intersection(names) - packages.keys() - {"IPython", "ipywidgets"}:
        advice = "`packages` in site.toml can add those that are pure Python."
        log.info(
            "Cells that need %s cannot run in a browser. %s", ", ".join(sorted(unknown)), advice
        )
    pins = fetch_imported_packages(course, set(packages.values()))
    host_packages = {packages[name] for name in host_names & packages.keys()}
    executor.replace_course(
        replace(
            course,
            locked_packages=tuple(sorted({*course.locked_packages, *pins})),
            host_packages=tuple(sorted({*course.host_packages, *host_packages})),
        )
    )


def find_unavailable_imports(executor: Executor, entry_points: Iterable[Path]) -> list[str]:
    """The top-level modules that the code in `entry_points` needs, and the browser lacks."""
    return find_unavailable_names(executor, _find_library_imports(executor, entry_points))


def find_unavailable_names(executor: Executor, names: Iterable[str]) -> list[str]:
    """Those of the top-level `names` that no library in the browser provides."""
    if names := set(names) - sys.stdlib_module_names - {"numpy", "pycore"}:
        names -= list_provided_modules(get_extras(executor.course.locked_packages))
    return sorted(names)


def find_exercise_imports(exercise: n.ExerciseNode) -> set[str]:
    """The top-level names that its solution and its starter import, anywhere."""
    blocks = filter(None, [exercise.solution_code, exercise.starter_code])
    return {
        name.partition(".")[0]
        for block in blocks
        for node in ast.walk(parse_cell(block.text))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in [getattr(node, "module", None) or alias.name for alias in node.names]
    }


def _find_library_imports(executor: Executor, entry_points: Iterable[Path]) -> set[str]:
    """An import of the generator is a mistake, which the check on Pyodide explains."""
    modules = executor.finder.find_modules(entry_points)
    names = find_runtime_imports(map(parse_module, modules))
    directory = executor.course.directory
    local_names = {module.relative_to(directory).parts[0] for module in modules}
    local_names |= {name for name in names if find_module_files([name], directory)}
    return get_top_level_names(names) - get_top_level_names(local_names) - {"lecturepages"}


def _find_cell_imports(course: Course, page: PageTree, cells: Sequence[n.CellNode]) -> set[str]:
    """Of a removed cell, only the leading imports can reach the browser."""
    statements = [
        statement
        for cell in cells
        for statement in parse_cell(cell.code).body
        if cell.input_visibility != "removed" or isinstance(statement, ast.Import | ast.ImportFrom)
    ]
    tree = ast.Module(statements, [])
    return get_top_level_names(CellFileFinder(course, page.file, [tree]).find_library_imports(tree))
