"""The worker subprocesses. They outlive a build, as Pyodide takes seconds to start."""

import atexit
import json
import os
import queue
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Literal, cast

from lecturepages.execution.worker.protocol import Request, Response
from lecturepages.runtime.library import PYODIDE_TASKS, get_library
from lecturepages.support.diagnostics import BuildError, SourceLocation
from lecturepages.support.files import PYCORE
from lecturepages.support.toolchain import GENERATOR, TOOL_ENVIRONMENT, get_tool_command

type BackendName = Literal["cpython", "pyodide"]
type Command = Sequence[str | Path]
WORKER_DIRECTORY = Path(__file__).with_name("worker")
_GRACE_SECONDS = 3
"""The worker enforces the timeout itself, unless it is stuck in WebAssembly."""
_POLL_SECONDS = 0.05
_CPYTHON_BOOTSTRAP = (
    "import sys; root, *sys.argv[1:] = sys.argv[1:]; sys.path += sys.argv[2:];"
    "root in sys.path or sys.path.insert(0, root);"
    "from lecturepages.execution.worker.cpython_main import main; main()"
)
_STACK_FRAME = re.compile(r'  File "(.*)", line (\d+) in ')
_ESCAPED_CHARACTER = re.compile(r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4})|U([0-9a-f]{8}))")


class BuildCancelled(Exception):
    """The sources have changed, or the user has interrupted the build."""


def get_cpython_command(host_packages: Iterable[Path]) -> Command:
    options = ["-P", "-B", "-X", "utf8", "-c", _CPYTHON_BOOTSTRAP]
    return [sys.executable, *options, GENERATOR.parent, PYCORE, *host_packages]


def get_pyodide_command(extras: Path) -> Command:
    mounts = {
        "/library": get_library(),
        "/extras": extras,
        "/tool/pycore": PYCORE,
        "/tool/_worker": WORKER_DIRECTORY,
    }
    config = {"mounts": mounts, "bootstrap": [PYODIDE_TASKS, WORKER_DIRECTORY / "pyodide_main.py"]}
    return [*get_tool_command("executor"), json.dumps(config, default=str)]


class WorkerProcess:
    """Runs one request at a time, and restarts after a timeout or a crash."""

    def __init__(self) -> None:
        self.lock = Lock()
        self._command: Command = ()
        self._process: subprocess.Popen[str] | None = None
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        atexit.register(self.stop)

    def send_request(
        self, command: Command, request: Request, source: Path, cancellation: Event
    ) -> Response:
        """The caller must hold `lock`."""
        if cancellation.is_set():
            raise BuildCancelled
        if not self._process or self._process.poll() is not None or command != self._command:
            self._start(command)
        try:
            response = self._exchange_messages(request, source, cancellation)
        except BaseException:
            self.stop()
            raise
        if response.get("must_restart"):
            self._start(command)
        return response

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            if process.stdin:
                with suppress(OSError):
                    process.stdin.close()

    def _start(self, command: Command) -> None:
        self.stop()
        # A fixed hash seed makes results reproducible.
        environment = {**os.environ, **TOOL_ENVIRONMENT, "PYTHONHASHSEED": "0"}
        environment.pop("PYTHONOPTIMIZE", None)
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, encoding="utf-8", errors="replace", env=environment
        )
        self._command, self._lines = command, queue.SimpleQueue()
        Thread(target=_forward_lines, args=(self._process, self._lines), daemon=True).start()

    def _exchange_messages(self, request: Request, source: Path, cancellation: Event) -> Response:
        if self._process and self._process.stdin:
            with suppress(OSError):  # A worker that has died is reported below.
                print(json.dumps(request), file=self._process.stdin, flush=True)
        location, inputs, deadline = request["locations"][0], "", float("inf")
        dump: list[str] = []
        while time.monotonic() < deadline:
            if cancellation.is_set():
                raise BuildCancelled
            try:
                line = self._lines.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if line is None:
                break
            if not line.startswith('{"'):
                dump.append(line)
            elif "value" in (message := json.loads(line)):
                return cast(Response, message)
            elif message["started"]:
                location, inputs = message["started"], message["inputs"]
                deadline = time.monotonic() + request["timeout"] + _GRACE_SECONDS
            else:
                deadline = float("inf")
        cause = "The Python process crashed or exited while it ran this"
        if time.monotonic() >= deadline or any(line.startswith("Timeout (") for line in dump):
            cause = f"TimeoutError: This line was still running after {request['timeout']:g} s"
            hint = " End the loop, or raise `timeout` in site.toml."
        else:
            hint = ""
        default = SourceLocation(source / location[0], location[1])
        message = f"{cause}{inputs and f' (with {inputs})'}.{hint}"
        raise BuildError(message, _find_author_frame(dump, source) or default)


def _forward_lines(process: subprocess.Popen[str], lines: queue.SimpleQueue[str | None]) -> None:
    if process.stdout:
        with process.stdout:
            for line in process.stdout:
                lines.put(line)
    lines.put(None)


def _find_author_frame(dump: Iterable[str], source: Path) -> SourceLocation | None:
    """faulthandler lists the innermost frame first, and escapes characters beyond ASCII."""
    for frame in filter(None, map(_STACK_FRAME.match, dump)):
        name = _ESCAPED_CHARACTER.sub(
            lambda match: chr(int(match[match.lastindex or 0], 16)), frame[1]
        )
        if Path(name).is_relative_to(source) and "site-packages" not in name:
            return SourceLocation(Path(name), int(frame[2]))
    return None


WORKERS: frozendict[BackendName, WorkerProcess] = frozendict(
    {"cpython": WorkerProcess(), "pyodide": WorkerProcess()}
)
