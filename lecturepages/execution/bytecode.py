"""Prepares the course's code for the browser, on the browser's Python."""

import base64

from lecturepages.execution.executor import Executor, Job
from lecturepages.model.demos import CodeDependencies
from lecturepages.runtime.extras import find_main_modules
from lecturepages.support.diagnostics import BuildError, DiagnosticCollector, SourceLocation
from lecturepages.support.files import PYCORE


def compile_pycore(executor: Executor) -> dict[str, bytes]:
    """Without docstrings, which are a large part of its size."""
    paths = [file.relative_to(PYCORE.parent).as_posix() for file in PYCORE.rglob("*.py")]
    return _run_compiler(executor, paths, CodeDependencies(), optimize=2)


def compile_course(executor: Executor, dependencies: CodeDependencies) -> dict[str, bytes]:
    """The bytecode keeps asserts and docstrings, so that it behaves as it does on CPython."""
    paths = list(map(executor.course.get_relative_path, dependencies.modules))
    modules = CodeDependencies(dependencies.modules)
    return _run_compiler(executor, paths, modules, optimize=0) if paths else {}


def _run_compiler(
    executor: Executor, paths: list[str], modules: CodeDependencies, optimize: int
) -> dict[str, bytes]:
    arguments = {"paths": sorted(paths), "optimize": optimize}
    locations = (SourceLocation(executor.course.directory / paths[0]),)
    job = Job("modules.compile_modules", arguments, locations, modules)
    bytecode = executor.run_job(job, "pyodide").value
    return {path: base64.b64decode(data) for path, data in bytecode.items()}


def check_packages(executor: Executor, diagnostics: DiagnosticCollector) -> None:
    """Each package in site.toml must be importable in the browser."""
    course = executor.course
    for index, requirement in enumerate(course.settings.packages):
        location = course.locate_setting(("packages", index))
        names = find_main_modules(requirement, course.locked_packages)
        try:
            executor.run_job(
                Job("modules.import_modules", {"names": names}, (location,)), "pyodide"
            )
        except BuildError as error:
            cause = error.diagnostics[0].message.removeprefix("This fails in the browser. ")
            message = f"The package {requirement} cannot run in the browser. {cause}"
            diagnostics.add_error(message, location)
