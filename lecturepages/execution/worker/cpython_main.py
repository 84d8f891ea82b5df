"""The entry point of the CPython backend. It also records the files that a job accesses."""

import faulthandler
import json
import linecache
import os
import signal
import sys
from pathlib import Path
from typing import Any

from .context import JobContext, reset_global_state, run_job
from .virtual_modules import provide_virtual_modules

_GENERATOR = Path(__file__).parents[2]


class _Backend:
    def __init__(self) -> None:
        # The protocol gets descriptors of its own, so that print() and input() cannot corrupt it.
        self.requests = os.fdopen(os.dup(0), encoding="utf-8")
        self._responses = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        faulthandler.enable(self._responses, all_threads=False)

    def write_line(self, line: str) -> None:
        print(line, file=self._responses, flush=True)

    def set_timeout(self, seconds: float) -> None:
        # Its watchdog needs no GIL, so it also ends a loop inside compiled code.
        faulthandler.cancel_dump_traceback_later()
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True, file=self._responses)


class _AccessRecorder:
    """An audit hook that collects `Response.accesses`."""

    def __init__(self) -> None:
        self.context: JobContext | None = None
        self.initial_directory = ""
        self.accesses: set[tuple[str, str, bool]] = set()
        self._library_directories = tuple(
            f"{directory}{os.sep}"
            for directory in (sys.prefix, sys.base_prefix, _GENERATOR, *sys.argv[1:])
        )

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.context or not self.context.records_accesses:
            return
        if event in ("open", "sqlite3.connect"):
            self._record(arguments[0], "")
        elif event in ("os.listdir", "os.scandir"):
            caller = sys._getframe(1).f_globals.get("__name__", "")
            if "importlib" not in caller and caller != "glob":  # A glob has its own event.
                self._record(arguments[0] or ".", "*")
        elif event == "pathlib.Path.glob":
            self._record(arguments[0], str(arguments[1]))
        elif event == "pathlib.Path.rglob":
            self._record(arguments[0], f"**/{arguments[1]}")
        elif event == "glob.glob/2":
            pattern = Path(os.fsdecode(arguments[2] or ""), os.fsdecode(arguments[0])).absolute()
            self._record(pattern.anchor, str(pattern.relative_to(pattern.anchor)))

    def _record(self, path: object, pattern: str) -> None:
        if self.context and isinstance(path, str | bytes | os.PathLike):
            name = os.fsdecode(path)
            if str(Path.cwd()) != self.initial_directory:  # A notebook's demo runs in its own.
                name = str(Path(name).absolute())
            is_metadata = name.endswith(".pyc") or ".egg-info" in name
            if not is_metadata and not name.startswith(self._library_directories):
                self.accesses.add((name, pattern, self.context.is_build_only))


def _unload_course_modules(source: Path) -> list[str]:
    """Returns their files. The next job imports them again, and so sees an edit."""
    files = []
    for name, module in list(sys.modules.items()):
        attributes, top_level = getattr(module, "__dict__", {}), name.partition(".")[0]
        origin = attributes.get("__file__") or next(iter(attributes.get("__path__", ())), "")
        is_generator = top_level in ("pycore", "lecturepages")
        # A notebook imports from its own directory. A virtual environment may be in the course.
        is_local = str(origin).startswith(f"{source}{os.sep}") and "site-packages" not in str(
            origin
        )
        if is_local and not is_generator and top_level not in sys.stdlib_module_names:
            files.append((name, attributes.get("__file__")))
    for name, _ in files:
        del sys.modules[name]
    linecache.clearcache()
    return [file for _, file in files if file]


def main() -> None:
    """The command-line arguments are further directories that hold libraries."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The host stops this process.
    backend, recorder = _Backend(), _AccessRecorder()
    sys.addaudithook(recorder)
    for line in backend.requests:
        request = json.loads(line)
        context = JobContext(request, backend)
        reset_global_state()
        recorder.context, recorder.accesses = context, set()
        recorder.initial_directory = request["cwd"]
        with provide_virtual_modules(context.source, request["files"]):
            response = run_job(request, context)
        recorder.context = None
        response["modules"] = modules = _unload_course_modules(context.source)
        # A module that is imported from its bytecode is not opened.
        response["accesses"] = sorted(recorder.accesses | {(file, "", True) for file in modules})
        sys.stdout.flush()
        backend.write_line(json.dumps(response))
