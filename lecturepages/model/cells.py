"""What the browser needs to run a cell."""

from pathlib import Path
from typing import NamedTuple


class CellRuntime(NamedTuple):
    key: str = ""
    """Saved edits are stored under it."""
    directory: str = ""
    """The working directory, relative to the course."""
    files: frozendict[str, Path] = frozendict()
    """The modules and data files that it reads, by relative path."""
    preamble: str = ""
    """Code that represents the removed cells before it, without disclosing theirs."""
    obstacle: str = ""
    """Tells the student why it cannot run in a browser, or is ""."""
