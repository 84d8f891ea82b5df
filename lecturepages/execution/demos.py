"""Executes demos."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from lecturepages.execution.drags import resolve_drags
from lecturepages.execution.executor import Executor, Job
from lecturepages.execution.grids import add_grid, find_missing_packages
from lecturepages.execution.layouts import add_layout
from lecturepages.model.demos import CodeDependencies, Demo
from lecturepages.model.nodes import DemoNode
from lecturepages.support.diagnostics import SourceLocation
from lecturepages.support.imports import find_imported_names
from lecturepages.support.notebook_module import NotebookModule
from lecturepages.support.virtual_files import locate_line


def create_module_job(
    executor: Executor,
    function: str,
    arguments: dict[str, object],
    entry_points: Iterable[Path],
    locations: Iterable[SourceLocation],
) -> Job:
    """A job for modules that also run in the browser."""
    dependencies = executor.finder.find_dependencies(entry_points)
    names = (
        name.partition(".")[0]
        for module in dependencies.modules
        for name in find_imported_names(module, executor.course.directory)
    )
    return Job(function, arguments, tuple(locations), dependencies, frozenset(names))


def execute_demo(node: DemoNode, executor: Executor) -> DemoNode:
    file = node.file
    arguments: dict[str, object] = {"name": file.stem, "overrides": {}}
    base = create_module_job(executor, "", arguments, [file], [SourceLocation(file)])
    jobs = [base := add_layout(base, file, executor)]
    if node.overrides:
        overrides = {name: option.text for name, option in node.overrides.items()}
        locations = node.location, *(option.location for option in node.overrides.values())
        jobs.append(
            base._replace(arguments=arguments | {"overrides": overrides}, locations=locations)
        )
    # Without overrides first, so that a fault in the demo is reported once, in its own file.
    dependencies, description = CodeDependencies(), f"Running the demo {node.name}"
    results = []
    missing = (
        file.missing_packages
        if isinstance(file, NotebookModule)
        else find_missing_packages(executor, file)
    )
    for job in jobs:
        job = job._replace(function="precompute.precompute_demo", description=description)
        result = executor.run_job(
            job._replace(arguments={**job.arguments, "needs_lead": not missing})
        )
        results.append(result.value)
        if needs_grid := missing or "charts" in result.value["frame"]:
            continue  # Its code and data are not published.
        verified = executor.verify_job(job._replace(function="demos.sample_frames", description=""))
        dependencies |= replace(result.dependencies, modules=frozenset()) | verified
    demo = Demo(node.name, node.title, **result.value, dependencies=dependencies)
    if needs_grid:
        demo = add_grid(demo, results[0]["values"], missing, executor, base)
    return replace(node, result=resolve_drags(demo, locate_line(file)))
