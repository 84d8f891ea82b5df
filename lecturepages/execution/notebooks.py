"""Runs a notebook that has no stored outputs."""

import builtins
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple
lazy from importlib.metadata import distributions

from lecturepages.execution.executor import Executor, Job
from lecturepages.execution.worker.notebooks import NotebookResult
from lecturepages.model import nodes as n
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import create_placeholder, find_nodes, transform, walk
from lecturepages.support.cache import compute_digest
from lecturepages.support.diagnostics import DiagnosticCollector, SourceLocation
from pycore._cells.graph import parse_cell
from pycore._cells.names import analyze_names
from pycore.translation import translate

_IMPORT = re.compile(r"^(?:import (\w+)|from (\w+)[\w.]* import\b)", re.M)
_MAY_PROVIDE_MODULES = re.compile(r"sys\.path|chdir|%cd|\.py\b|\.zip\b")
_MAX_CAUSE_LENGTH = 200
_failed_runs: dict[str, NotebookResult] = {}
"""Under `serve`, a notebook that writes a file and then fails would start builds forever."""


class _Step(NamedTuple):
    """Code for the kernel: a cell, or an expression in the text."""

    code: str
    may_raise: bool
    node: n.CellOutputs | n.Eval
    is_shown: bool = True


def execute_notebook(page: PageTree, executor: Executor) -> PageTree:
    """A failure is one warning. The page keeps its code, and the outputs of the earlier cells."""
    results = find_nodes(page.nodes, n.CellOutputs)
    if not results:
        return page
    steps, diagnostics = list(_list_steps(page.nodes)), DiagnosticCollector(page.diagnostics)
    needs_run = any(result.run_mode in ("require_success", "allow_errors") for result in results)
    run: NotebookResult = {"outputs": [], "failure": None}
    if steps and needs_run and executor.course.settings.execute:
        run = _run_steps(steps, page, executor)
    if run["failure"]:
        index, offset, cause = run["failure"]
        cause = cause.strip().partition("\n")[0][:_MAX_CAUSE_LENGTH].rstrip(".")
        message = f"The notebook cannot run, so its code is published without outputs. {cause}."
        if run["outputs"]:
            message = f"The notebook stops here, so the later cells have no outputs. {cause}."
        diagnostics.add_warning(message, steps[index].node.location.shift(offset))

    replacements: dict[n.Node, list[n.Node]] = {}
    if glued := [
        o for outputs in run["outputs"] for o in outputs if "scrapbook" in o.get("metadata", ())
    ]:
        replacements = {
            x: [replace(x, outputs=tuple(glued))] for x in results if x.options.glue_key
        }
    for index, (_, _, node, is_shown) in enumerate(steps):
        outputs = run["outputs"][index] if index < len(run["outputs"]) else None
        if isinstance(node, n.CellOutputs):
            if outputs and is_shown:
                replacements[node] = [replace(node, outputs=tuple(outputs))]
        elif outputs:
            replacements[node] = [n.Text(node.location, outputs[-1]["data"]["text/plain"])]
        else:
            text = "?" if node.is_tex else translate("Value unavailable")
            replacements[node] = [create_placeholder(node.location, text)]
            if not run["failure"]:
                message = "This value needs the notebook's cells, which the build does not run."
                diagnostics.add_warning(message, node.location)
    nodes = transform(page.nodes, replacements.get) if replacements else page.nodes
    return replace(page, nodes=nodes, diagnostics=diagnostics.get_diagnostics())


def _list_steps(nodes: n.Nodes) -> Iterator[_Step]:
    """On a page with no `{setup}`, an `{eval}` gets its variables from the cells above it."""
    has_setup = bool(find_nodes(nodes, n.Setup))
    for node in walk(nodes):
        if isinstance(node, n.CellNode):
            is_shown = node.output_visibility != "removed"
            for result in find_nodes(node.children, n.CellOutputs):
                if result.run_mode in ("require_success", "allow_errors"):
                    yield _Step(node.code, result.run_mode == "allow_errors", result, is_shown)
        elif isinstance(node, n.Eval) and not has_setup and _reads_variables(node.expression):
            yield _Step(f"_display_as_text(({node.expression}))", False, node)


def _reads_variables(expression: str) -> bool:
    return bool(analyze_names(parse_cell(expression).body).reads - vars(builtins).keys())


def _run_steps(steps: Sequence[_Step], page: PageTree, executor: Executor) -> NotebookResult:
    if not (find_spec("nbclient") and find_spec("ipykernel")):
        cause = "To run notebooks: pip install 'lecturepages[notebooks]'"
        return {"outputs": [], "failure": (0, 0, cause)}
    path = executor.course.get_relative_path(page.file)
    arguments = {
        "path": path,
        "cells": [(step.code, step.may_raise) for step in steps],
        "imports": list(_find_required_imports(steps)),
        "timeout": executor.course.settings.timeout,
    }
    if (key := compute_digest(str(page.file), repr(arguments))) in _failed_runs:
        return _failed_runs[key]
    job = Job(
        "notebooks.execute_cells",
        arguments,
        (SourceLocation(page.file),),
        description=f"Running the notebook {path}",
        cache_key=_digest_installed_packages(),
        accepts_result=lambda run: not run["failure"],
    )
    run: NotebookResult = executor.run_job(job).value
    if run["failure"] and run["outputs"]:
        _failed_runs[key] = run
    return run


def _find_required_imports(steps: Sequence[_Step]) -> Iterator[tuple[str, int, int]]:
    """Each top-level module, with the index of its step and the offset of its line."""
    for index, (code, may_raise, *_) in enumerate(steps):
        if _MAY_PROVIDE_MODULES.search(code):
            return
        if not may_raise and not re.search(r"\A%%|'''|\"\"\"", code):
            for match in _IMPORT.finditer(code):
                if (name := match[1] or match[2]) not in {*sys.stdlib_module_names, "myst_nb"}:
                    yield name, index, code.count("\n", 0, match.start())


@cache
def _digest_installed_packages() -> str:
    return compute_digest(*sorted(f"{item.name} {item.version}" for item in distributions()))
