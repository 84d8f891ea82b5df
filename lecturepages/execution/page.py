"""Replaces each node that holds Python with its result."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lecturepages.execution.cells import link_cells
from lecturepages.execution.demos import execute_demo
from lecturepages.execution.executor import Executor, Job
from lecturepages.execution.instances import execute_instances
from lecturepages.execution.tasks import (
    execute_exercise,
    execute_generator,
    execute_goal,
    find_snippet_imports,
)
from lecturepages.model import nodes as n
from lecturepages.model.demos import CodeDependencies
from lecturepages.model.pages import PageTree
from lecturepages.model.tree import find_nodes, transform, transform_children, walk
from lecturepages.support.diagnostics import DiagnosticCollector, SourceLocation
from lecturepages.support.files import PYCORE
from lecturepages.support.imports import find_imported_names, find_module_files
from lecturepages.support.virtual_files import VirtualFile, locate_line
from pycore.practice.answers import Expected

# Code that imports one of these may give another result at the next build.
_VOLATILE_MODULES = frozenset(
    {"time", "datetime", "os", "subprocess", "socket", "urllib", "http", "getpass", "platform"}
)
# Their versions are part of every cache key.
_VERSIONED_PACKAGES = frozenset({"numpy", "pycore", "altair", "lecturepages"})
_CACHEABLE_MODULES = (sys.stdlib_module_names - _VOLATILE_MODULES) | _VERSIONED_PACKAGES


def execute_page(page: PageTree, executor: Executor) -> PageTree:
    diagnostics = DiagnosticCollector(page.diagnostics)
    run_demo = partial(_execute_demo, executor=executor, diagnostics=diagnostics)
    page = replace(page, nodes=execute_instances(page.nodes, run_demo, executor, diagnostics))
    script = _PageScript(page, executor)
    results: dict[n.Node, Any] = {}
    with diagnostics.catch_errors():
        results = script.run()

    def visit(node: n.Node) -> Iterable[n.Node] | None:
        match node:
            case n.Setup():
                return []
            case n.Eval():
                return [n.Text(node.location, results.get(node, "?"))]
            case n.TaskNode():
                with diagnostics.catch_errors():
                    node = _execute_task(node, results.get(node), executor)
                return [transform_children(node, visit)]
        return None

    nodes = link_cells(transform(page.nodes, visit), page, executor)
    return replace(page, nodes=nodes, diagnostics=diagnostics.get_diagnostics())


def _execute_demo(
    node: n.DemoNode, executor: Executor, diagnostics: DiagnosticCollector
) -> n.DemoNode:
    node = execute_demo(node, executor)
    _check_data_files(node, executor, diagnostics)
    return node


def _check_data_files(
    node: n.DemoNode, executor: Executor, diagnostics: DiagnosticCollector
) -> None:
    """The build tries only some settings, and will not guess that a similar file is public."""
    if node.result and (published := node.result.dependencies.data_files):
        for pattern in executor.finder.find_incomplete_series(node.file, published):
            message = (
                f"This demo computes the names of files such as {pattern}, and only those that the "
                f'build saw it open are published. For all, add data = ["{pattern}"] to site.toml.'
            )
            diagnostics.add_warning(message, locate_line(node.file))


def _execute_task(task: n.TaskNode, result: Any, executor: Executor) -> n.TaskNode:
    """`result` is that of the task's step in the page's script, if it has one."""
    match task:
        case n.ExerciseNode():
            return execute_exercise(task, executor)
        case n.QuestionNode(kind="generated"):
            return execute_generator(task, executor)
        case n.QuestionNode(kind="goal", demo_node=n.DemoNode() as demo):
            return execute_goal(task, demo, result or {}, executor)
        case n.QuestionNode(kind="numbers") if result:
            fields: dict[n.Node, list[n.Node]] = {
                field: [
                    replace(
                        field,
                        expected=tuple(Expected(*entry) for entry in expected),
                        follow_through=definition,
                    )
                ]
                for field, (expected, definition) in zip(
                    find_nodes(task.prompt, n.AnswerField), result, strict=True
                )
            }
            return replace(task, prompt=transform(task.prompt, fields.get))
    return task


class _PageScript:
    """The code that shares the page's namespace, as the steps of one job."""

    def __init__(self, page: PageTree, executor: Executor) -> None:
        self._executor, self._locations = executor, [SourceLocation(page.file)]
        self._imported_names: list[str] = []
        self._steps: dict[n.Node, tuple[str, dict[str, object]]] = {}
        self._demo_files = {demo.name: demo.file for demo in find_nodes(page.nodes, n.DemoNode)}
        self._inline_demos: set[Path] = set()
        self._add_steps(page.nodes)

    def run(self) -> dict[n.Node, Any]:
        if not self._steps:
            return {}
        directory = self._executor.course.directory
        files = find_module_files(self._imported_names, directory)
        files += [
            file
            for file in self._demo_files.values()
            if any(f"{name}.".startswith(f"demos.{file.stem}.") for name in self._imported_names)
        ]
        modules = self._executor.finder.find_modules(f for f in files if PYCORE not in f.parents)
        names = [*self._imported_names, *(*find_imported_names(m, directory) for m in modules)]
        course_names = {
            module.relative_to(directory).parts[0].removesuffix(".py") for module in modules
        }
        is_cacheable = {
            name.partition(".")[0] for name in names
        } <= _CACHEABLE_MODULES | course_names
        job = Job(
            "pages.execute_steps",
            {"steps": list(self._steps.values())},
            tuple(self._locations),
            CodeDependencies(frozenset({*modules, *self._inline_demos})),
            is_cacheable=is_cacheable,
        )
        return dict(zip(self._steps, self._executor.run_job(job).value, strict=True))

    def _add_code(self, text: str, location: SourceLocation) -> tuple[str, int]:
        self._locations.append(location)
        self._imported_names += (
            ["__import__"] if "__import__" in text else find_snippet_imports(text)
        )
        return text, len(self._locations) - 1

    def _add_steps(self, nodes: n.Nodes) -> None:
        for node in walk(nodes):
            if isinstance(node, n.Setup):
                self._steps[node] = "run_setup", {"code": self._add_code(node.code, node.location)}
            elif isinstance(node, n.Eval):
                code = self._add_code(node.expression, node.location)
                self._steps[node] = "evaluate_text", {"code": code, "is_tex": node.is_tex}
            elif isinstance(node, n.QuestionNode) and node.kind == "numbers":
                self._steps[node] = "evaluate_answers", self._describe_answers(node)
            elif isinstance(node, n.QuestionNode) and "answer" in node.options:
                if not (file := self._demo_files.get(node.demo)):
                    continue
                self._inline_demos |= {file} if isinstance(file, VirtualFile) else set()
                code = self._add_code(*node.options["answer"])
                self._steps[node] = "evaluate_settings", {"code": code, "demo": file.stem}

    def _describe_answers(self, question: n.QuestionNode) -> dict[str, object]:
        fields = find_nodes(question.prompt, n.AnswerField)
        rounding = (name for name in ("places", "tolerance") if name in question.options)
        return {
            "key": question.key,
            "fields": [(self._add_code(f.expression, f.location), f.name) for f in fields],
            "feedback": [
                (
                    self._add_code(item.expression, item.location),
                    item.is_correct,
                    item.field_expression,
                )
                for item in question.feedback
            ],
            "rounding": {name: self._add_code(*question.options[name]) for name in rounding},
        }
