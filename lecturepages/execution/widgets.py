"""Makes a demo of each call of `ipywidgets.interact` in a notebook."""

import ast
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from lecturepages.execution.cell_files import CellFileFinder
from lecturepages.execution.demos import execute_demo
from lecturepages.execution.executor import Executor
from lecturepages.execution.packages import find_unavailable_names
from lecturepages.execution.runtime_imports import get_top_level_names
from lecturepages.model import nodes as n
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import find_nodes, transform
from lecturepages.support.catalogue import use_language
from lecturepages.support.diagnostics import BuildError, DiagnosticCollector
from lecturepages.support.notebook_module import NotebookModule
from pycore._cells.graph import create_units, parse_cell
from pycore._cells.magics import convert_magics
from pycore.translation import translate

_INTERACT_NAMES = ("interact", "interact_manual", "interactive")
_WIDGETS, _DISPLAY = "pycore._interact.widgets", "pycore._interact.notebook"
_IMPORT_REPLACEMENTS = (
    (r"from (?:ipywidgets[\w.]*|IPython\.html\.widgets) import\b", f"from {_WIDGETS} import"),
    (r"import ipywidgets(?:\.widgets)? as\b", f"import {_WIDGETS} as"),
    (r"import ipywidgets$", f"import {_WIDGETS} as ipywidgets"),
    (r"from IPython(?:\.core)?\.display import\b", f"from {_DISPLAY} import"),
    (r"import IPython\.display as\b", f"import {_DISPLAY} as"),
    (r"from IPython import display$", f"import {_DISPLAY} as display"),
)
_HEADER = """\
{title!r}
from pycore._interact.notebook import NotebookDemo
_demo = NotebookDemo(globals(), {directory!r}, is_random={is_random})"""


class _Statement(NamedTuple):
    code: n.SourceCode
    tree: ast.stmt
    cell: n.CellNode


def add_widget_demos(page: PageTree, executor: Executor) -> PageTree:
    """Each demo follows its cell. One that cannot be made is a warning."""
    cells = [cell for cell in find_nodes(page.nodes, n.CellNode) if _is_runnable(cell)]
    uses_widgets = any(re.search(r"ipywidgets|html\.widgets", cell.code) for cell in cells)
    if not uses_widgets or not executor.course.settings.execute:
        return page
    statements = [*_split_statements(cell) for cell in cells]
    units = create_units([statement.code.text for statement in statements])
    diagnostics, names = DiagnosticCollector(page.diagnostics), Counter[str]()
    demos: dict[n.Node, list[n.Node]] = {}
    for unit in units:
        last = statements[unit.cell]
        function_name = _find_function_name(last.tree) if unit.statements else None
        if function_name is None or last.cell.output_visibility == "removed":
            continue
        needed, pending = {unit}, [unit]
        while pending:
            current = pending.pop()
            pending += (added := {*current.requires.values(), *current.follows} - needed)
            needed |= added
        segments = [
            # Of `from a import b, c`, only the name that is used.
            statement._replace(code=statement.code._replace(text=other.source))
            for other in units
            if other in needed and (statement := statements[other.cell])
        ]
        try:
            with use_language(page.language):
                demo = _create_demo(segments, function_name, names, page, executor)
        except BuildError as error:
            message, location, _ = error.diagnostics[0]
            message = f"This interact cannot become a demo. {message}"
            diagnostics.add_warning(message, location or last.code.location)
        else:
            demos.setdefault(last.cell, []).append(demo)

    def append_demos(node: n.Node) -> list[n.Node] | None:
        if node not in demos or not isinstance(node, n.CellNode):
            return None
        results = tuple(
            replace(result, options=result.options._replace(has_demo=True))
            for result in find_nodes(node.children, n.CellOutputs)
        )
        return [replace(node, children=results), *demos[node]]

    nodes = transform(page.nodes, append_demos)
    return replace(page, nodes=nodes, diagnostics=diagnostics.get_diagnostics())


def _is_runnable(cell: n.CellNode) -> bool:
    return any(isinstance(x, n.CellOutputs) and x.run_mode != "skip" for x in cell.children)


def _split_statements(cell: n.CellNode) -> Iterator[_Statement]:
    """Single statements, so that a demo runs as little of the notebook as it can."""
    code = convert_magics(cell.code)
    for tree in parse_cell(cell.code).body:
        first_line = min(x.lineno for x in [tree, *getattr(tree, "decorator_list", ())])
        decorators = code.split("\n")[first_line - 1 : tree.lineno - 1]
        text = "\n".join([*decorators, ast.get_source_segment(code, tree) or ""])
        yield _Statement(n.SourceCode(text, cell.location.shift(first_line - 1)), tree, cell)


def _find_function_name(statement: ast.stmt) -> str | None:
    """None unless `statement` calls `interact`, and "" if the function has no name."""

    def is_interact(node: ast.expr) -> bool:
        while isinstance(node, ast.Call):
            node = node.func
        *owners, name = ast.unparse(node).removesuffix(".options").split(".")
        return name in _INTERACT_NAMES and not {"plt", "matplotlib", "mpl"} & {*owners}

    match statement:
        case ast.FunctionDef() if any(map(is_interact, statement.decorator_list)):
            return statement.name
        case ast.Expr() | ast.Assign():
            for call in ast.walk(statement):
                if isinstance(call, ast.Call) and call.args and is_interact(call):
                    return getattr(call.args[0], "id", "")
    return None


def _create_demo(
    segments: Sequence[_Statement],
    function_name: str,
    name_counts: Counter[str],
    page: PageTree,
    executor: Executor,
) -> n.DemoNode:
    """It is live if the browser has its packages and agrees with the build, and is published."""
    course, location = executor.course, segments[-1].code.location
    is_private = any(segment.cell.input_visibility == "removed" for segment in segments)
    function_name = "" if is_private or len(function_name) < 3 else function_name
    title = function_name.replace("_", " ").strip().capitalize() or translate("Try it")
    name = re.sub(
        r"\W+", "-", f"{PurePosixPath(page.path).with_suffix('')}-{function_name or 'demo'}"
    )
    name = name.strip("-_")
    name_counts[name] += 1
    name += f"-{name_counts[name]}" * (name_counts[name] > 1)

    lines = [
        (_replace_import(line), start.shift(index))
        for (text, start), *_ in segments
        for index, line in enumerate(text.split("\n"))
    ]
    body = "".join(f"{line}\n" for line, _ in lines)
    finder = CellFileFinder(course, page.file, [tree := ast.parse(body)])
    modules = finder.find_modules(tree).values()
    header = _HEADER.format(
        title=title,
        directory=posixpath.dirname(course.get_relative_path(page.file)),
        is_random=any("random" in ast.dump(module) for module in (tree, *modules)),
    )
    locations = [*[location] * (header.count("\n") + 1), *(at for _, at in lines), location]
    file = NotebookModule(
        course.directory / f"demos/{name}.py", f"{header}\n{body}_demo.start()\n", locations
    )
    imports = get_top_level_names(finder.find_library_imports(tree))
    file.is_private = is_private
    file.missing_packages = (
        ["removed code"] if is_private else find_unavailable_names(executor, imports)
    )
    node = n.DemoNode(location, (), name, title, file=file)
    try:
        execute_demo(node, executor)
    except BuildError:
        if file.missing_packages:
            raise
        file.missing_packages = ["the build's Python"]
        execute_demo(node, executor)
    return node


def _replace_import(line: str) -> str:
    for pattern, replacement in _IMPORT_REPLACEMENTS:
        line = re.sub(rf"^(\s*){pattern}", rf"\1{replacement}", line)
    return line
