"""Runs inside Pyodide to prepare the library, as bytecode and imports depend on its version.

The top level imports only what Pyodide has loaded already, since any other import would be traced.
"""

import sys
from importlib import import_module
from pathlib import Path


def compile_archives(names: list[str]) -> None:
    sys.path.insert(0, "/work/compiler")
    from pyodide_build.cli.py_compile import main

    for name in names:
        main([f"/work/{name}.zip", "--silent", "--compression-level=0"], standalone_mode=False)


def trace_core(_: None) -> list[str]:
    """The library files that Pyodide, NumPy and the demo engine import."""
    sys.dont_write_bytecode = True
    sys.path += [str(p) for p in Path("/library").iterdir() if p.is_dir() and p.name != "stdlib"]
    for name in ("numpy", "numpy.random", "fractions", "json", "typing"):
        import_module(name)
    return sorted(set(map(get_library_path, list(sys.modules.values()))) - {""})


def get_library_path(module: object) -> str:
    """Its file within the library, or "". Pyodide imports the standard library from a zip."""
    file: str = getattr(module, "__dict__", {}).get("__file__") or ""
    if ".zip/" in file:
        return f"stdlib/{file.partition('.zip/')[2]}c"
    return file.removeprefix("/library/") if file.startswith("/library/") else ""
