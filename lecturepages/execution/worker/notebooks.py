"""Runs the cells of a notebook in a Jupyter kernel. CPython only."""

import ast
import json
import os
import re
import subprocess
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypedDict

from .context import JobContext

_KERNEL_SETUP = Path(__file__).with_name("kernel_setup.py")
_STARTUP_SECONDS = 120
_ERROR_LINE = re.compile(r"Cell.*?In\[\d+\].*?line (\d+)")


class NotebookResult(TypedDict):
    outputs: list[list[dict[str, Any]]]
    """Those of each cell before the one that failed."""
    failure: tuple[int, int, str] | None
    """The index of that cell, the offset of the line within it, and the cause."""


def execute_cells(
    context: JobContext,
    path: str,
    cells: list[tuple[str, bool]],
    imports: list[tuple[str, int, int]],
    timeout: float,
) -> NotebookResult:
    """`cells` gives the code of each, and whether it may raise. `timeout` is for one cell.

    `imports` are checked first, as they are the usual failure and a kernel takes seconds to start.
    """
    directory = (context.source / path).parent
    context.records_accesses = False  # Jupyter's own files are not inputs.
    for name, index, offset in imports:
        if not (PathFinder.find_spec(name, [str(directory)]) or find_spec(name)):
            cause = f"The module {name} is not installed"
            return {"outputs": [], "failure": (index, offset, cause)}
    result, accessed_paths = _run_kernel(context.source, directory, cells, timeout)
    context.records_accesses = context.is_build_only = True
    for name, is_listing in accessed_paths:
        sys.audit("os.listdir" if is_listing else "open", name)
    return result


def _run_kernel(
    source: Path, directory: Path, cells: list[tuple[str, bool]], timeout: float
) -> tuple[NotebookResult, list[tuple[str, bool]]]:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, CellTimeoutError
    from nbformat import v4

    setup = (
        f"__import__('runpy').run_path({str(_KERNEL_SETUP)!r})"
        f"['prepare_kernel'](get_ipython(), {str(source)!r}, {sys.path!r})"
    )
    notebook: Any = v4.new_notebook()  # type: ignore[no-untyped-call]
    for code, may_raise in [(setup, False), *cells, ("_dump_accessed_paths()", False)]:
        metadata = {"tags": ["raises-exception"] * may_raise}
        notebook.cells.append(v4.new_code_cell(code, metadata=metadata))  # type: ignore[no-untyped-call]
    # With no kernel directories, the kernel is this Python, whichever one the notebook names.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        manager,
        timeout=max(1, round(timeout)),
        startup_timeout=_STARTUP_SECONDS,
        shutdown_kernel="immediate",
        store_widget_state=False,
    )
    environment = os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    options = {"cwd": str(directory), "env": environment, "stderr": subprocess.DEVNULL}
    index, offset, cause = 0, 0, ""
    try:
        with client.setup_kernel(cleanup_kc=True, stdout=subprocess.DEVNULL, **options):
            for index, cell in enumerate(notebook.cells):
                client.execute_cell(cell, index)
    except CellTimeoutError:
        cause = f"This cell was still running after {timeout:g} s. Raise `timeout` in site.toml"
    except CellExecutionError as error:
        line = _ERROR_LINE.search(re.sub(r"\x1b\[[\d;]*m", "", error.traceback))
        offset, cause = int(line[1]) - 1 if line else 0, f"{error.ename}: {error.evalue}"
    except RuntimeError as error:
        cause = f"The kernel crashed or did not start ({error})"
    outputs = [cell.outputs for cell in notebook.cells[1:index]]
    if cause:
        return {
            "outputs": outputs,
            "failure": (min(max(0, index - 1), len(cells) - 1), offset, cause),
        }, []
    dump = notebook.cells[-1].outputs[-1].data["text/plain"]
    return {"outputs": outputs, "failure": None}, json.loads(ast.literal_eval(dump))
