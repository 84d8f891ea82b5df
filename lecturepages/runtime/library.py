"""The standard library and the shipped wheels, byte-compiled for the browser's Python."""

import json
import logging
import re
import sys
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any
lazy import zipfile

from lecturepages.support.cache import compute_digest, digest_files, get_cached_directory
from lecturepages.support.toolchain import digest_tool, get_node_modules, run_command, run_tool

log = logging.getLogger(__name__)
PYODIDE_TASKS = Path(__file__).with_name("pyodide_tasks.py")
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
STDLIB = "stdlib"
BROWSER_TARGET = ["--only-binary=:all:", "--python-version", PYTHON, "--platform", PLATFORM]
# Test suites, type stubs and the inputs of compilers. `from numpy import *` imports f2py's Python.
_UNUSED = r"(^|/)(tests|include|_examples|f2py/src|_pyinstaller)/|\.(pyi|pxd|a|pc|ini)$"


def _run_in_pyodide(
    function: str, argument: object, mounts: Mapping[str, Path], optimize: int = 2
) -> Any:
    """Call a function of `pyodide_tasks.py`, with each directory in `mounts` at /NAME.

    At `optimize` level 2, bytecode has no docstrings or asserts.
    """
    request = {
        "code": PYODIDE_TASKS.read_text(encoding="utf-8"),
        "function": function,
        "argument": json.dumps(argument),
        "mounts": {name: str(directory) for name, directory in mounts.items()},
        "optimize": str(optimize),
    }
    return run_tool("pyodide", request)


def read_requirements(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def download_wheels(requirements: str) -> list[Path]:
    """`requirements` is the text of a requirements file with hashes."""

    def run_pip(directory: Path) -> None:
        log.info("Downloading %s", ", ".join(re.findall(r"^(\S+)==", requirements, re.M)))
        (file := directory / "requirements.txt").write_text(requirements, encoding="utf-8")
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--require-hashes"]
        run_command(
            [*pip, *BROWSER_TARGET, "-r", file, "-d", directory],
            "Could not download the browser's wheels. The first build needs the network.",
        )

    return sorted(
        get_cached_directory("wheels", compute_digest(requirements), run_pip).glob("*.whl")
    )


@cache
def compute_library_key() -> str:
    here = Path(__file__)
    sources = digest_files([*here.parent.glob("*.txt"), PYODIDE_TASKS, here])
    return compute_digest(sources, digest_tool("pyodide"))


@cache
def get_library() -> Path:
    """A directory for each package, and `core.json`: the files that every demo imports."""

    def compile_library(directory: Path) -> None:
        wheels = download_wheels(read_requirements("shipped.txt"))
        archives = {wheel.name.split("-")[0]: wheel for wheel in wheels}
        archives[STDLIB] = get_node_modules() / "pyodide" / "python_stdlib.zip"
        log.info("Byte-compiling Python and NumPy with pyodide-build (first build only)")
        compile_archives(directory, archives, unused=_UNUSED, optimize=2)
        core = _run_in_pyodide("trace_core", None, {"library": directory})
        (directory / "core.json").write_text(json.dumps(core), encoding="utf-8")

    return get_cached_directory("library", compute_library_key(), compile_library)


def list_packages(*roots: Path) -> dict[str, Path]:
    return {p.name: p for root in roots for p in sorted(root.iterdir()) if p.is_dir()}


def compile_archives(
    directory: Path, archives: Mapping[str, Path], unused: str, optimize: int
) -> None:
    """Unpack each archive into `directory`/NAME, byte-compiled, without `unused` paths."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        work = Path(temporary_directory)
        for wheel in download_wheels(read_requirements("compiler.txt")):
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(work / "compiler")
        for name, path in archives.items():
            with (
                zipfile.ZipFile(path) as full,
                zipfile.ZipFile(work / f"{name}.zip", "w") as trimmed,
            ):
                for member in full.namelist():
                    if not re.search(unused, member):
                        trimmed.writestr(member, full.read(member))
        _run_in_pyodide("compile_archives", sorted(archives), {"work": work}, optimize)
        for name in archives:
            with zipfile.ZipFile(work / f"{name}.zip") as archive:
                archive.extractall(directory / name)
