"""A notebook's cells and outputs, as nbformat 4 defines them."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from msgspec import Struct

type MimeBundle = dict[str, Any]


class Output(Struct, frozen=True, omit_defaults=True):
    output_type: str
    name: str = ""
    """A stream's: `stdout` or `stderr`."""
    text: str | list[str] = ""
    data: MimeBundle = {}
    metadata: dict[str, Any] = {}
    ename: str = ""
    evalue: str = ""
    traceback: list[str] = []


class Cell(Struct, frozen=True):
    cell_type: str
    source: str
    line: int
    """The line of a `SourceLocation` at which `source` starts."""
    metadata: dict[str, Any] = {}
    outputs: tuple[Output, ...] = ()
    attachments: dict[str, MimeBundle] = {}


@dataclass(frozen=True)
class Notebook:
    digest: str
    """Of the file. It stands for the other fields in comparisons."""
    cells: tuple[Cell, ...] = field(compare=False)
    metadata: dict[str, Any] = field(compare=False)


class OutputOptions(NamedTuple):
    """How the outputs of one cell are shown."""

    hidden_streams: frozenset[str] = frozenset()
    withheld_lines: frozenset[str] = frozenset()
    """Removed code, stripped, which a traceback or a warning must not quote."""
    is_markdown: bool = False
    """Whether what the cell prints is Markdown."""
    alt_texts: tuple[str, ...] = ()
    width: str = ""
    """A CSS length for images."""
    has_demo: bool = False
    """Whether a demo replaces the cell's widget."""
    glue_key: str = ""
    """If set, the outputs are the page's glued ones, of which only this one is shown."""
    is_inline: bool = False


type RunMode = Literal["skip", "use_stored", "require_success", "allow_errors"]
