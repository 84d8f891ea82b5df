"""Runs one job, and translates exceptions into errors at the author's lines."""

import difflib
import json
import os
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from .protocol import Location, Progress, Request, Response


class JobError(Exception):
    def __init__(self, message: str, location: Location) -> None:
        self.message, self.location = message, location


class Backend(Protocol):
    def write_line(self, line: str) -> None: ...
    def set_timeout(self, seconds: float) -> None:
        """0 cancels the timeout."""


class JobContext:
    def __init__(self, request: Request, backend: Backend) -> None:
        self.source, self.timeout, self._backend = (
            Path(request["source"]),
            request["timeout"],
            backend,
        )
        self.locations: list[Location] = [(file, line) for file, line in request["locations"]]
        self.errors: list[tuple[str, Location]] = []
        self.is_build_only = False
        """Whether the running code is only ever run by the build, so its files stay private."""
        self.records_accesses = True
        """Whether the files that are opened now are inputs of the job."""
        self.record_imports: Callable[[], None] = lambda: None
        """Notes the modules imported so far, which the browser then downloads at start-up."""

    @contextmanager
    def run_user_code(
        self, location: Location, syntax_hint: str = "", inputs: str = ""
    ) -> Iterator[None]:
        """Apply the timeout, and report an exception at the author's last line or at `location`.

        `syntax_hint` is for an author who may not have meant the text as Python.
        """
        self._backend.write_line(json.dumps(Progress(started=location, inputs=inputs)))
        self._backend.set_timeout(self.timeout)
        try:
            yield
        except JobError:
            raise
        except BaseException as error:
            self._backend.set_timeout(0)
            message = _describe_error(error, syntax_hint) + (inputs and f" (with {inputs})")
            raise JobError(message, self._locate_error(error) or location) from None
        finally:
            self._backend.set_timeout(0)
            self._backend.write_line(json.dumps(Progress(started=None, inputs="")))

    @contextmanager
    def collect_errors(self) -> Iterator[None]:
        try:
            yield
        except JobError as error:
            self.errors.append((error.message, error.location))

    def locate_file(self, file: str, line: int | None = 1) -> Location | None:
        """None if `file` is not the author's."""
        path = Path(file)
        if not path.is_relative_to(self.source) or "site-packages" in path.parts:
            return None
        return path.relative_to(self.source).as_posix(), line or 1

    def locate_function(self, function: object, default: Location) -> Location:
        code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
        return (code and self.locate_file(code.co_filename, code.co_firstlineno)) or default

    def _locate_error(self, error: BaseException) -> Location | None:
        frames = [
            (f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)
        ]
        frames += (
            [(error.filename or "", error.lineno or 1)] if isinstance(error, SyntaxError) else []
        )
        return next(filter(None, (self.locate_file(*frame) for frame in reversed(frames))), None)


def run_job(request: Request, context: JobContext) -> Response:
    from pycore.translation import use_messages  # Pyodide unloads pycore after each job.

    module_name, _, function_name = request["function"].partition(".")
    job = getattr(import_module(f"{__package__}.{module_name}"), function_name)
    value = "null"
    os.chdir(request["cwd"])
    initial_entries = set(sys.path)
    sys.path.insert(0, str(context.source))
    try:
        with context.collect_errors(), use_messages(request["messages"]):
            result = job(context, **request["arguments"])
            with context.run_user_code(context.locations[0]):
                value = json.dumps(result, default=_convert_to_json)
    finally:
        added = {x for x in sys.path if Path(x).is_relative_to(context.source)} - initial_entries
        sys.path[:] = [entry for entry in sys.path if entry not in added]
        sys.path_importer_cache.clear()
    return {"value": value, "errors": context.errors}


def reset_global_state() -> None:
    """A result is cached by its own inputs, so an earlier job must not influence it."""
    import random

    import numpy as np

    random.seed()
    np.random.seed()  # noqa: NPY002
    np.seterr(divide="warn", over="warn", under="ignore", invalid="warn")
    np.set_printoptions(precision=8, threshold=1000, linewidth=75, suppress=False, legacy=False)


def _convert_to_json(value: Any) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "items"):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"Expected text, a number, a list or a dict, not {type(value).__name__}.")


def format_suggestion(name: str, known_names: Iterable[str]) -> str:
    matches = difflib.get_close_matches(name, list(known_names), n=1)
    return f" Did you mean {matches[0]!r}?" if matches else ""


def _describe_error(error: BaseException, syntax_hint: str) -> str:
    if isinstance(error, KeyboardInterrupt):  # Pyodide's timeout.
        return "TimeoutError: This line was still running when `timeout` in site.toml expired."
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    if isinstance(error, NameError | AttributeError) and error.name:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        names = frame.f_globals | frame.f_locals if isinstance(error, NameError) else dir(error.obj)
        message += f".{format_suggestion(error.name, names)}"
    if isinstance(error, NameError | SyntaxError) and syntax_hint:
        message += f"{'' if message.endswith(('.', '?')) else '.'} {syntax_hint}"
    is_browser = sys.platform == "emscripten"
    if isinstance(error, SyntaxError) and is_browser:
        message += f". The browser has Python {sys.version_info.major}.{sys.version_info.minor}."
    if isinstance(error, ModuleNotFoundError):
        if (error.name or "").partition(".")[0] in ("altair", "lecturepages"):
            message += ". Import it inside charts(), which only the build calls."
        else:
            message += ". Check its spelling, or add its package to `packages` in site.toml."
    if isinstance(error, FileNotFoundError):
        message += ". Find a data file from Path(__file__).parent."
        message += " Drafts and files outside the course are not published." * is_browser
    return f"{type(error).__name__}: {message}"
