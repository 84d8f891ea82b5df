"""Prepares a page's cells to run in the browser. It runs none of their code."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lecturepages.execution.cell_files import CellFileFinder, get_function_name
from lecturepages.execution.executor import Executor
from lecturepages.execution.packages import find_unavailable_names
from lecturepages.execution.runtime_imports import get_top_level_names
from lecturepages.model import nodes as n
from lecturepages.model.cells import CellRuntime
from lecturepages.model.demos import CodeDependencies
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import find_nodes, transform, transform_children
from lecturepages.runtime.bundles import CELLS_BUNDLE
from lecturepages.support.cache import compute_digest
from pycore._cells import ipython_display
from pycore._cells.graph import Unit, create_units, parse_cell
from pycore._cells.magics import find_unsupported_magic
from pycore._cells.names import STAR
from pycore.translation import translate

MAX_FILE_MEGABYTES = 20
_IPYTHON_NAMES = frozenset(
    {"IPython", "IPython.display", "IPython.get_ipython", f"IPython.display.{STAR}"}
    | {f"IPython.display.{name}" for name in ipython_display.__all__}
)
# Pyodide removes these from the standard library.
_REMOVED_STDLIB = frozenset({"curses", "idlelib", "readline", "tkinter", "turtle", "venv"})
_URL_READERS = ("read_", "urlopen", "urlretrieve", "download", "load", "genfromtxt")
_DATASET_READERS = ("fetch_openml", "fetch_california_housing", "load_dataset")


def link_cells(nodes: n.Nodes, page: PageTree, executor: Executor) -> n.Nodes:
    """Gives each cell its `runtime`, and discards the code of those whose input is removed."""
    if not (cells := find_nodes(nodes, n.CellNode)):
        return nodes
    # A question replaces its own markup, so a cell inside it is only shown.
    in_tasks = {*find_nodes(find_nodes(nodes, n.TaskNode), n.CellNode)}
    linked = _PageCells([c for c in cells if c not in in_tasks], page, executor).link()

    def visit(node: n.Node) -> n.Nodes | None:
        if not isinstance(node, n.CellNode):
            return None
        if node in linked:
            return (transform_children(linked[node], visit),)
        code = n.CodeBlock(node.location, node.code, "python")
        return (*([] if node.input_visibility == "removed" else [code]), *node.children)

    return transform(nodes, visit)


class _PageCells:
    def __init__(self, cells: Sequence[n.CellNode], page: PageTree, executor: Executor) -> None:
        self._cells, self._page, self._executor = cells, page, executor
        self._codes = [cell.code.replace("\r\n", "\n").rstrip().lstrip("\n") for cell in cells]
        self._is_removed = [cell.input_visibility == "removed" for cell in cells]
        self._units = create_units(self._codes)
        published = [c for c, r in zip(self._codes, self._is_removed, strict=True) if not r]
        self._finder = CellFileFinder(executor.course, page.file, list(map(parse_cell, published)))
        self._url_names = set[str]()
        self._files: dict[Unit, set[str]] = {}
        self._obstacles: dict[Unit, str] = {}
        for unit in self._units:
            inherited = (self._obstacles[other] for other in _sort_requirements(unit))
            self._obstacles[unit] = self._find_obstacle(unit) or next(filter(None, inherited), "")

    def link(self) -> dict[n.Node, n.CellNode]:
        """The published cells."""
        units_by_cell: list[list[Unit]] = [[] for _ in self._cells]
        for unit in self._units:
            units_by_cell[unit.cell].append(unit)
        used = self._find_used_names()
        linked: dict[n.Node, n.CellNode] = {}
        occurrences, preamble, course = Counter[str](), list[str](), self._executor.course
        listed_data = self._executor.finder.find_dependencies([]).data_files
        for index, (cell, units) in enumerate(zip(self._cells, units_by_cell, strict=True)):
            if self._is_removed[index]:
                preamble += self._create_preamble(units, used)
                continue
            occurrences[code := self._codes[index]] += 1
            paths = {*self._files[unit] for unit in units if not self._obstacles[unit]}
            files = frozendict({path: course.files[path] for path in sorted(paths)})
            runtime = CellRuntime(
                key=compute_digest(self._page.path, "cell", code, str(occurrences[code]))[:8],
                directory=self._finder.directory,
                files=files,
                # Imports first, as only the leading ones can run alone.
                preamble="\n".join(sorted(preamble, key=lambda line: line.startswith("del "))),
                obstacle=next(filter(None, map(self._obstacles.get, units)), ""),
            )
            dependencies = CodeDependencies(
                data_files=listed_data,
                packages=frozenset({CELLS_BUNDLE}),
                cell_files=frozenset(files.values()),
            )
            linked[cell] = replace(cell, code=code, runtime=runtime, dependencies=dependencies)
            preamble = []
        return linked

    def _find_used_names(self) -> set[tuple[Unit, str]]:
        """Each name that published code reads, with the unit that writes it."""
        used = set[tuple[Unit, str]]()
        for unit in reversed(self._units):
            is_used_import = unit.is_import and any((unit, name) in used for name in unit.writes)
            if is_used_import or not self._is_removed[unit.cell]:
                used |= {(writer, name) for name, writer in unit.requires.items()}
        return used

    def _create_preamble(self, units: list[Unit], used: set[tuple[Unit, str]]) -> Iterator[str]:
        """Only names that published cells read: a library is imported, and any other fails."""
        for unit in units:
            names = sorted(name for name in unit.writes if (unit, name) in used)
            if names and not self._obstacles[unit]:
                yield unit.source
            elif names := [name for name in names if name.isidentifier()]:
                yield f"del __removed_cell__, {', '.join(names)}"

    def _find_obstacle(self, unit: Unit) -> str:
        tree, finder = ast.Module(unit.statements, []), self._finder
        modules = finder.find_modules(tree)
        if self._is_removed[unit.cell] and (modules or not unit.is_import):
            return translate("This cannot run in a browser: it needs code that is not published.")
        if magic := find_unsupported_magic(unit.source):
            return _format_need(magic)
        if missing := self._find_missing_modules(finder.find_library_imports(tree)):
            return _format_need(", ".join(missing))
        self._files[unit] = paths = {*modules, *finder.find_data_files(tree)}
        for path in sorted(paths):
            if self._executor.course.files[path].stat().st_size > MAX_FILE_MEGABYTES * 10**6:
                return translate(
                    "This cannot run in a browser: {file} is larger than {size} MB.",
                    file=path,
                    size=MAX_FILE_MEGABYTES,
                )
        if self._reads_url(unit.statements, paths):
            return translate("This cannot run in a browser: it needs data from another site.")
        return ""

    def _find_missing_modules(self, dotted_names: set[str]) -> list[str]:
        names = get_top_level_names(dotted_names)
        ipython_names = {name for name in dotted_names if name.partition(".")[0] == "IPython"}
        unavailable = find_unavailable_names(self._executor, names - {"IPython"})
        return sorted({*unavailable, *names & _REMOVED_STDLIB, *ipython_names - _IPYTHON_NAMES})

    def _reads_url(self, statements: Sequence[ast.stmt], paths: set[str]) -> bool:
        """Notes the names that hold URLs. A download in an `if` is usually of a missing file."""
        for statement in statements:
            if not isinstance(statement, ast.Assign | ast.Expr | ast.With | ast.For):
                continue
            calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
            for call in calls:
                name = get_function_name(call)
                is_reader = name.startswith(_URL_READERS) and not (name == "download" and paths)
                if name in _DATASET_READERS or (is_reader and self._has_url(call)):
                    return True
            if isinstance(statement, ast.Assign):
                targets = {
                    target.id for target in statement.targets if isinstance(target, ast.Name)
                }
                is_url = not calls and self._has_url(statement.value)
                self._url_names = self._url_names | targets if is_url else self._url_names - targets
        return False

    def _has_url(self, expression: ast.expr) -> bool:
        return any(
            node.id in self._url_names
            if isinstance(node, ast.Name)
            else isinstance(node, ast.Constant) and str(node.value).startswith(("http:", "https:"))
            for node in ast.walk(expression)
        )


def _sort_requirements(unit: Unit) -> list[Unit]:
    """By name, so that each build reports the same obstacle."""
    return [unit.requires[name] for name in sorted(unit.requires)]


def _format_need(name: str) -> str:
    return translate("This cannot run in a browser: it needs {name}.", name=name)
