"""Loads `.ipynb` files, and `.py` files in jupytext's percent format."""

import json
import re
from pathlib import Path
from typing import Any

import msgspec
lazy import jupytext

from lecturepages.model.notebooks import Cell, MimeBundle, Notebook, Output
from lecturepages.support.cache import compute_digest
from lecturepages.support.diagnostics import BuildError, SourceLocation
from lecturepages.support.files import read_text
from lecturepages.support.notebook_lines import decode_notebook, get_first_lines, join_source

MAX_NOTEBOOK_BYTES = 100_000_000
_CELL_MARKER = re.compile(r"\s*#\s*%%+(\s|$)")


class _StoredCell(msgspec.Struct):
    cell_type: str
    source: str | list[str]
    metadata: dict[str, Any] = {}
    outputs: tuple[Output, ...] = ()
    attachments: dict[str, MimeBundle] | None = None


class _StoredNotebook(msgspec.Struct):
    """Only what is read. Jupyter opens many files that nbformat's own schema rejects."""

    cells: list[_StoredCell]
    metadata: dict[str, Any] = {}


def is_percent_script(file: Path) -> bool:
    if file.suffix.lower() != ".py":
        return False
    return any(map(_CELL_MARKER.match, file.read_text("utf-8-sig", "replace").split("\n")))


def load_notebook(file: Path) -> Notebook:
    if file.suffix.lower() == ".py":
        return _load_percent_script(file)
    if (size := file.stat().st_size) > MAX_NOTEBOOK_BYTES:
        raise BuildError(
            f"{file} has {size:,} bytes; the limit for a notebook is {MAX_NOTEBOOK_BYTES:,}. "
            "Clear its largest outputs, or split it."
        )
    data = file.read_bytes()
    try:
        stored = msgspec.convert(decode_notebook(data), _StoredNotebook)
    except (ValueError, RecursionError) as error:
        raise BuildError(
            f"{file} is not a valid notebook. {_describe_error(error, data)}"
        ) from None
    sources = [join_source(cell.source) for cell in stored.cells]
    return _create_notebook(stored, get_first_lines(sources), compute_digest(data))


def _describe_error(error: Exception, data: bytes) -> str:
    if data.startswith(b"version https://git-lfs"):
        return "It is a Git LFS pointer. Run: git lfs pull"
    if not data.strip():
        return "It is empty."
    if isinstance(error, json.JSONDecodeError):
        hint = " Resolve the merge conflict in it." * (b"\n<<<<<<< " in data)
        return f"Its JSON is malformed at line {error.lineno}: {error.msg}.{hint}"
    cell = re.search(r"\$\.cells\[(\d+)\]", str(error))
    return f"In cell {int(cell[1]) + 1}: {error}." if cell else f"{error}."


def _load_percent_script(file: Path) -> Notebook:
    """Its locations are the lines of the file."""
    text = read_text(file)
    try:
        stored = msgspec.convert(jupytext.reads(text, "py:percent"), _StoredNotebook)
    except Exception as error:  # jupytext lets the errors of its YAML and JSON parsers through.
        message = f"This is not a notebook in the percent format: {error}"
        raise BuildError(message, SourceLocation(file)) from None
    lines, first_lines, index = text.split("\n"), [], 0
    for cell in stored.cells:
        # jupytext gives no positions. It uncomments Markdown and magics, so lines match by suffix.
        source_lines = join_source(cell.source).split("\n")
        offset, first_text = next(((i, s) for i, s in enumerate(source_lines) if s), (0, ""))
        matches = (
            position
            for position in range(index, len(lines))
            if lines[position].endswith(first_text) and not _CELL_MARKER.match(lines[position])
        )
        index = max(index, next(matches, index) - offset)
        first_lines.append(index + 1)
        index += len(source_lines)
    return _create_notebook(stored, first_lines, compute_digest(text))


def _create_notebook(stored: _StoredNotebook, first_lines: list[int], digest: str) -> Notebook:
    cells = (
        Cell(c.cell_type, join_source(c.source), line, c.metadata, c.outputs, c.attachments or {})
        for c, line in zip(stored.cells, first_lines, strict=True)
    )
    return Notebook(digest, tuple(cells), stored.metadata)
