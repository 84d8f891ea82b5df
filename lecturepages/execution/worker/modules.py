"""Byte-compiles and imports modules. It runs on Pyodide only."""

import binascii
import py_compile
from importlib import import_module
from pathlib import Path

from .context import JobContext


def compile_modules(context: JobContext, paths: list[str], optimize: int) -> dict[str, str]:
    """The bytecode of each module in base64, by its path with the suffix .pyc."""
    bytecode, output = {}, Path("/tmp/module.pyc")
    for path in paths:
        file = Path("/tool" if path.startswith("pycore/") else context.source, path)
        with context.collect_errors(), context.run_user_code((path, 1)):
            try:
                mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
                py_compile.compile(str(file), str(output), f"/course/{path}", True, optimize, mode)
            except py_compile.PyCompileError as error:
                raise error.exc_value from None
            bytecode[f"{path}c"] = binascii.b2a_base64(output.read_bytes()).decode()
    return bytecode


def import_modules(context: JobContext, names: list[str]) -> None:
    with context.run_user_code(context.locations[0]):
        for name in names:
            import_module(name)
