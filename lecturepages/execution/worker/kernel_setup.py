"""Runs in a notebook's kernel before its first cell. The worker never imports it."""

import builtins
import json
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

_SHELL_LINE_MAGICS = ("pip", "conda", "mamba", "micromamba", "uv", "sx", "system", "sc")
_SHELL_CELL_MAGICS = ("bash", "sh", "script", "cmd", "sx", "system", "!")
_accessed_paths: set[tuple[str, bool]] = set()
"""Each path in the course that the cells have read, and whether it was listed as a directory."""


def prepare_kernel(shell: Any, course_directory: str, library_directories: list[str]) -> None:
    """Shell commands are disabled in the kernel, which alone can tell them from Python."""

    def ignore_call(*arguments: object, **options: object) -> None:
        pass

    def record_access(event: str, arguments: tuple[Any, ...]) -> None:
        is_listing = event in ("os.listdir", "os.scandir")
        if is_listing and "importlib" in sys._getframe(1).f_globals.get("__name__", ""):
            return
        if is_listing or event in ("open", "sqlite3.connect"):
            name = "." if is_listing and not arguments[0] else arguments[0]
            if isinstance(name, str | os.PathLike):
                path = Path(os.path.normpath(Path(name).absolute()))
                if path.is_relative_to(course_directory) and "site-packages" not in path.parts:
                    _accessed_paths.add((str(path), is_listing))

    def dump_accessed_paths() -> str:
        """A module that is imported from its bytecode is not opened."""
        for module in list(sys.modules.values()):
            record_access("open", (getattr(module, "__dict__", {}).get("__file__"),))
        return json.dumps(sorted(_accessed_paths))

    def display_as_text(value: Any) -> None:
        value = value.data if hasattr(value, "_repr_markdown_") else value
        text = f"{value:.6g}" if isinstance(value, float) and abs(value) < 1e6 else str(value)
        shell.display_pub.publish({"text/plain": text})

    def glue(name: str, value: object, display: bool = True) -> None:
        """Writes what MyST-NB's does, which would need Sphinx."""
        data, metadata = shell.display_formatter.format(value)
        prefix = "" if display else "application/papermill.record/"
        metadata["scrapbook"] = {"name": name, "mime_prefix": prefix}
        shell.display_pub.publish({prefix + key: item for key, item in data.items()}, metadata)

    sys.modules["myst_nb"] = ModuleType("myst_nb")
    vars(sys.modules["myst_nb"])["glue"] = glue
    shell.system = ignore_call
    shell.getoutput = lambda *arguments, **options: []
    for kind, names in (("line", _SHELL_LINE_MAGICS), ("cell", _SHELL_CELL_MAGICS)):
        for name in names:
            shell.register_magic_function(ignore_call, kind, name)
    # Any other backend needs a display or a browser.
    shell.register_magic_function(ignore_call, "line", "matplotlib")
    sys.path += [directory for directory in library_directories if directory not in sys.path]
    sys.dont_write_bytecode = True
    sys.addaudithook(record_access)
    # The builtins survive %reset.
    vars(builtins)["_display_as_text"] = display_as_text
    vars(builtins)["_dump_accessed_paths"] = dump_accessed_paths
