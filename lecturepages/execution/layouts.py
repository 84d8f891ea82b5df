"""Gives an `interact` demo the layout of its charts, as a module beside its own."""

from dataclasses import replace
from pathlib import Path

from lecturepages.execution.executor import Executor, Job
from lecturepages.model.demos import CodeDependencies
from lecturepages.support.catalogue import use_language
from lecturepages.support.virtual_files import VirtualFile, locate_line
from pycore._interact import LAYOUT_SUFFIX

PLOT_BUNDLE = "plot"


def add_layout(job: Job, file: Path, executor: Executor) -> Job:
    """`job` has the dependencies of the demo in `file`. Any other kind of demo is unchanged."""
    if not any(b"interact" in module.read_bytes() for module in job.dependencies.modules):
        return job
    survey = job._replace(function="survey.survey_demo", arguments={"name": file.stem})
    with use_language("en"):  # Pages in every language share the module.
        result = executor.run_job(survey)
    if result.value is None:
        return job
    path = file.with_stem(file.stem + LAYOUT_SUFFIX)
    module = VirtualFile(path, f"LAYOUTS = {result.value!r}\n", [locate_line(file)])
    layout = CodeDependencies(frozenset({module}), packages=frozenset({PLOT_BUNDLE}))
    opened_files = replace(result.dependencies, modules=frozenset())
    return job._replace(dependencies=job.dependencies | opened_files | layout)
