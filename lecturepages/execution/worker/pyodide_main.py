"""The entry point of the Pyodide backend, run as a script after `runtime/pyodide_tasks.py`.

Each job starts with only the modules that the browser has at start-up, and only its own files.
"""

import binascii
import json
import os
import shutil
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, cast

import __main__

if TYPE_CHECKING:
    from importlib.abc import Loader

_COURSE, _TOOL = Path("/course"), Path("/tool")
_CORE_FILES = frozenset(__main__.trace_core(None))
_host = import_module("_host")


def _install_extras() -> None:
    """Laid out as in the browser, where compiled modules look for their shared libraries."""
    site_packages = next(path for path in sys.path if path.endswith("site-packages"))
    for package in filter(Path.is_dir, Path("/extras").iterdir()):
        shutil.copytree(package, site_packages, copy_function=shutil.copyfile, dirs_exist_ok=True)


def _write_course(files: dict[str, str]) -> None:
    for directory in (_COURSE, Path(f"{sys.pycache_prefix}{_COURSE}")):
        shutil.rmtree(directory, ignore_errors=True)
    _COURSE.mkdir(exist_ok=True)
    for path, data in files.items():
        (_COURSE / path).parent.mkdir(parents=True, exist_ok=True)
        (_COURSE / path).write_bytes(binascii.a2b_base64(data))


def _find_loaded_modules() -> dict[str, ModuleType]:
    """The modules that were imported from files since start-up."""
    return {
        name: module
        for name, module in list(sys.modules.items())
        if getattr(module, "__dict__", {}).keys() & {"__file__", "__path__"}
        and name not in _INITIAL_NAMES
    }


class _CompiledModuleCache(dict[str, ModuleType]):
    """A finder and loader that hands out the same module again, as it cannot be loaded twice."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, cast("Loader", self)) if name in self else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self[spec.name]

    def exec_module(self, module: ModuleType) -> None:
        pass


def _unload_modules() -> bool:
    """Returns whether the worker must restart, which takes seconds.

    The compiled modules of the built-in library can be reused. Those of a course's packages may
    refer to Python classes that a second import would define again.
    """
    modules = _find_loaded_modules()
    for name in modules:
        del sys.modules[name]
        parent, _, child = name.rpartition(".")
        getattr(sys.modules.get(parent), "__dict__", {}).pop(child, None)
    compiled = {
        name: m for name, m in modules.items() if str(vars(m).get("__file__")).endswith(".so")
    }
    _compiled_modules.update(compiled)
    return not all(map(__main__.get_library_path, compiled.values()))


def handle_line(line: str) -> None:
    request = json.loads(line)
    context = _context.JobContext(request, _host)
    imports: dict[str, list[str]] = {"library_files": [], "imported_names": []}

    def record_imports() -> None:
        modules = _find_loaded_modules()
        imports["library_files"] = sorted(
            {*map(__main__.get_library_path, modules.values())} - {""}
        )
        imports["imported_names"] = sorted({name.partition(".")[0] for name in modules})

    context.record_imports = record_imports
    _write_course(request["files"])
    _context.reset_global_state()
    response = _context.run_job(request, context)
    _host.write_line(json.dumps(response | imports | {"must_restart": _unload_modules()}))


_compiled_modules = _CompiledModuleCache()
sys.meta_path.insert(0, _compiled_modules)
_install_extras()
os.environ["MPLBACKEND"] = "agg"  # As in the browser.
sys.dont_write_bytecode = False
sys.path[:0] = [str(_TOOL), "/library/stdlib"]
_context = import_module("_worker.context")
_INITIAL_NAMES = {"_worker", "_worker.context", "_host", "__main__"} | {
    name
    for name, module in sys.modules.items()
    if __main__.get_library_path(module) in {"", *_CORE_FILES}
}
_unload_modules()
