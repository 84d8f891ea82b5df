"""The line numbers of an `.ipynb` file.

A `SourceLocation` in a notebook does not count lines of JSON. It counts the lines of the cells'
sources, laid end to end with a fixed gap, so that every stage can treat the notebook as one text.
"""

import json
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

lazy import nbformat

CELL_GAP = 4
"""The lines after each cell, in which the reader closes what the cell has left open."""


class CellLine(NamedTuple):
    cell_number: int
    line_number: int
    text: str


def decode_notebook(data: bytes) -> Any:
    """The JSON in `data`, upgraded to nbformat 4. Raises ValueError."""
    document = json.loads(data)
    if isinstance(document, dict) and document.get("nbformat") in (2, 3):
        try:
            return nbformat.reads(data.decode("utf-8-sig"), 4)  # type: ignore[no-untyped-call]
        except (nbformat.ValidationError, AttributeError, LookupError, TypeError) as error:
            raise ValueError(f"nbformat cannot upgrade it: {error}") from None
    return document


def join_source(source: str | Iterable[str]) -> str:
    return "".join(source).replace("\r\n", "\n").replace("\r", "\n")


def get_first_lines(sources: Iterable[str]) -> list[int]:
    lengths = [source.count("\n") + 1 + CELL_GAP for source in sources]
    return list(accumulate(lengths, initial=1))[:-1]


def find_cell_line(file: Path, line: int) -> CellLine | None:
    """None if `file` is not a readable notebook."""
    if file.suffix.lower() != ".ipynb":
        return None
    try:
        sources = _read_sources(file, file.stat().st_mtime_ns)
    except OSError, ValueError, LookupError, TypeError, RecursionError:
        return None
    starts = [start for start in get_first_lines(sources) if start <= line]
    if not starts:
        return None
    lines = sources[len(starts) - 1].split("\n")
    index = min(line - starts[-1], len(lines) - 1)
    return CellLine(len(starts), index + 1, lines[index])


@lru_cache(maxsize=8)
def _read_sources(file: Path, modification_time: int) -> list[str]:
    return [join_source(cell["source"]) for cell in decode_notebook(file.read_bytes())["cells"]]
