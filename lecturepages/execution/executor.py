"""The one way to run an author's Python: in a subprocess, with a timeout and a cache."""

import base64
import json
import logging
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from threading import Event, Lock
from typing import Any, NamedTuple
lazy from importlib.metadata import version

from lecturepages.execution.comparison import check_agreement, check_repeatability
from lecturepages.execution.dependencies import DependencyFinder
from lecturepages.execution.process import (
    WORKER_DIRECTORY,
    WORKERS,
    BackendName,
    Command,
    get_cpython_command,
    get_pyodide_command,
)
from lecturepages.execution.worker.protocol import Request, Response
from lecturepages.model.course import Course
from lecturepages.model.demos import CodeDependencies
from lecturepages.runtime.extras import find_bundles, get_extras, install_host_packages
from lecturepages.runtime.library import compute_library_key
from lecturepages.support.cache import compute_digest, digest_files, get_cached_directory
from lecturepages.support.catalogue import get_current_messages
from lecturepages.support.diagnostics import BuildError, Diagnostic, SourceLocation
from lecturepages.support.files import PYCORE
from lecturepages.support.toolchain import GENERATOR, digest_tool
from lecturepages.support.virtual_files import VirtualFile, relocate_error

log = logging.getLogger(__name__)


class Job(NamedTuple):
    function: str
    """`MODULE.FUNCTION` in `execution/worker`."""
    arguments: Mapping[str, object]
    locations: tuple[SourceLocation, ...]
    """Where errors are reported. They are not in the cache key, so moved code stays cached."""
    dependencies: CodeDependencies = CodeDependencies()
    imported_names: frozenset[str] = frozenset()
    """The top-level packages that the code imports, which suggest the cause of a difference."""
    is_cacheable: bool = True
    description: str = ""
    """Logged when the job is not cached."""
    cache_key: str = ""
    """Whatever else the result depends on."""
    accepts_result: Callable[[Any], bool] | None = None
    """A result that it rejects is returned, but not cached."""


class JobResult(NamedTuple):
    value: Any
    dependencies: CodeDependencies
    """The job's own, and those found by running it."""


class _Outcome(NamedTuple):
    """A result as it is cached. Its paths are relative to the course's directory."""

    value: str
    inputs: list[tuple[str, str, str]]
    """Each path that was read, with its glob pattern or "", and the digest of what was found."""
    modules: list[str]
    data_files: list[str]
    library_files: list[str] = []  # noqa: RUF012
    packages: list[str] = []  # noqa: RUF012
    is_cacheable: bool = True


class _UncacheableOutcome(Exception):
    def __init__(self, outcome: _Outcome) -> None:
        self.outcome = outcome


class Executor:
    """For one build of one course. Its methods are thread-safe, and raise `BuildError`."""

    def __init__(self, course: Course, cancellation: Event | None = None) -> None:
        self.course, self.finder = course, DependencyFinder(course)
        self.cancellation = cancellation or Event()
        self._results: dict[str, JobResult] = {}
        self._failures: dict[tuple[str, tuple[SourceLocation, ...]], BuildError] = {}
        self._commands: dict[BackendName, Command | BuildError] = {}
        self._locks: dict[str, Lock] = {}

    def replace_course(self, course: Course) -> None:
        """For the same course with more packages, which the workers then restart with."""
        self.course = course
        self._commands.clear()

    def run_job(self, job: Job, backend: BackendName = "cpython") -> JobResult:
        def compute_outcome() -> _Outcome:
            return self._create_outcome(self._send_job(job, backend, job.dependencies))

        return self._get_result(job, backend, compute_outcome)

    def verify_job(self, job: Job) -> CodeDependencies:
        """Run a job that returns samples on both backends, and require them to agree."""
        directory = self.course.directory

        def compute_outcome() -> _Outcome:
            outcome = self._create_outcome(self._send_job(job, "cpython", job.dependencies))
            check_repeatability(samples := json.loads(outcome.value), directory, job.imported_names)
            # Pyodide gets only the files that will be published.
            response = self._send_job(job, "pyodide", self._merge_dependencies(job, outcome))
            check_agreement(samples, json.loads(response["value"]), directory, job.imported_names)
            extras = get_extras(self.course.locked_packages)
            packages = find_bundles(set(response["imported_names"]), extras)
            library_files = response["library_files"]
            return outcome._replace(value="null", library_files=library_files, packages=packages)

        return self._get_result(job, "both", compute_outcome).dependencies

    def _get_result(self, job: Job, mode: str, compute: Callable[[], _Outcome]) -> JobResult:
        files = sorted(job.dependencies.modules | job.dependencies.data_files)
        key = compute_digest(
            _digest_environment() + job.cache_key,
            json.dumps([mode, job.function, job.arguments, self.course.locked_packages]),
            json.dumps(dict(get_current_messages())),
            *(*(self.course.get_relative_path(file), file.read_bytes()) for file in files),
        )
        with self._locks.setdefault(key, Lock()):
            if failure := self._failures.get((key, job.locations)):
                raise failure  # A second timeout would tell the author nothing new.
            if key not in self._results:
                try:
                    outcome = self._load_or_compute(job, key, compute)
                except BuildError as error:
                    self._failures[key, job.locations] = failure = relocate_error(error, files)
                    raise failure from None
                dependencies = self._merge_dependencies(job, outcome)
                self._results[key] = JobResult(json.loads(outcome.value), dependencies)
            return self._results[key]

    def _load_or_compute(self, job: Job, key: str, compute: Callable[[], _Outcome]) -> _Outcome:
        def write_entry(directory: Path) -> None:
            if job.description:
                log.info("%s", job.description)
            outcome = compute()
            is_rejected = job.accepts_result and not job.accepts_result(json.loads(outcome.value))
            if is_rejected or not outcome.is_cacheable:
                raise _UncacheableOutcome(outcome)
            (directory / "result").write_text(outcome.value, encoding="utf-8")
            (directory / "outcome.json").write_text(json.dumps(outcome[1:]), encoding="utf-8")

        def is_current(directory: Path) -> bool:
            inputs = json.loads((directory / "outcome.json").read_bytes())[0]
            return all(self._digest_input(path, glob) == digest for path, glob, digest in inputs)

        if not job.is_cacheable:
            return compute()
        try:
            directory = get_cached_directory("jobs", key, write_entry, is_current)
        except _UncacheableOutcome as uncacheable:
            return uncacheable.outcome
        value = (directory / "result").read_text(encoding="utf-8")
        return _Outcome(value, *json.loads((directory / "outcome.json").read_bytes()))

    def _merge_dependencies(self, job: Job, outcome: _Outcome) -> CodeDependencies:
        directory = self.course.directory
        data_files = (directory / path for path in outcome.data_files)
        modules = frozenset(directory / path for path in outcome.modules)
        return job.dependencies | CodeDependencies(
            modules,
            frozenset(filter(self.finder.is_publishable_data, data_files)),
            frozenset(outcome.library_files),
            frozenset(outcome.packages),
        )

    def _send_job(self, job: Job, backend: BackendName, files: CodeDependencies) -> Response:
        course = self.course
        request: Request = {
            "function": job.function,
            "arguments": job.arguments,
            "locations": [(course.get_relative_path(file), line) for file, line in job.locations],
            "timeout": course.settings.timeout,
            "source": str(course.directory),
            "cwd": str(Path.cwd()),
            "messages": dict(get_current_messages()),
        }
        if backend == "pyodide":
            request["source"] = request["cwd"] = "/course"
            request["files"] = {
                course.get_relative_path(file): base64.b64encode(file.read_bytes()).decode()
                for file in files.modules | files.data_files
            }
        else:
            virtual_files = (file for file in files.modules if isinstance(file, VirtualFile))
            request["files"] = {course.get_relative_path(f): f.text for f in virtual_files}
        try:
            with (worker := WORKERS[backend]).lock:
                command = self._get_command(backend)
                response = worker.send_request(
                    command, request, course.directory, self.cancellation
                )
            if response["errors"]:
                raise BuildError(
                    Diagnostic(message, SourceLocation(course.directory / path, line))
                    for message, (path, line) in response["errors"]
                )
        except BuildError as error:
            prefix = "This fails in the browser. " * (backend == "pyodide")
            raise BuildError(
                d._replace(message=prefix + d.message) if d.location else d
                for d in error.diagnostics
            ) from None
        return response

    def _get_command(self, backend: BackendName) -> Command:
        """It may download packages, so a failure is not retried for each job."""
        if backend not in self._commands:
            requirements = *self.course.settings.packages, *self.course.host_packages
            packages = self.course.locked_packages
            try:
                self._commands[backend] = (
                    get_cpython_command(install_host_packages(requirements, packages))
                    if backend == "cpython"
                    else get_pyodide_command(get_extras(packages))
                )
            except BuildError as error:
                self._commands[backend] = error
        if isinstance(command := self._commands[backend], BuildError):
            raise command
        return command

    def _create_outcome(self, response: Response) -> _Outcome:
        directory, inputs = self.course.directory, set[tuple[str, str, str]]()
        data_files, is_cacheable = set[str](), True
        for name, pattern, is_build_only in response.get("accesses", ()):
            path = Path(os.path.normpath(Path(name, pattern).absolute()))
            # The cache cannot follow the working directory, or files outside the course.
            is_cacheable &= Path(name).is_absolute() and path.is_relative_to(directory)
            if not path.is_relative_to(directory):
                continue
            relative = self.course.get_relative_path(path)
            if pattern and not Path(name).is_relative_to(directory):
                relative, pattern = "", relative
            elif pattern:
                relative = self.course.get_relative_path(Path(os.path.normpath(name)))
            inputs.add((relative, pattern, self._digest_input(relative, pattern)))
            if not is_build_only:
                data_files.update(self._list_input(relative, pattern))
        modules = map(Path, response.get("modules", ()))
        return _Outcome(
            response["value"],
            sorted(inputs),
            sorted(self.course.get_relative_path(module) for module in modules),
            sorted(data_files),
            is_cacheable=is_cacheable,
        )

    def _list_input(self, path: str, pattern: str) -> Iterable[str]:
        if not pattern:
            return [path]
        matches = (self.course.directory / path).glob(pattern)
        return sorted(os.path.normpath(self.course.get_relative_path(match)) for match in matches)

    def _digest_input(self, path: str, pattern: str) -> str:
        if pattern:
            return compute_digest(*self._list_input(path, pattern))
        file = self.course.directory / path
        return compute_digest(file.read_bytes()) if file.is_file() else ""


@cache
def _digest_environment() -> str:
    """Changes with the generator's code and libraries that can influence a result."""
    sources = [*WORKER_DIRECTORY.parent.rglob("*.py"), *PYCORE.rglob("*.py")]
    return compute_digest(
        digest_files([*sources, GENERATOR / "charts.py", GENERATOR / "theme.py"]),
        compute_library_key(),
        digest_tool("executor"),
        sys.version,
        *map(version, ["altair", "vl-convert-python", "numpy"]),
    )
