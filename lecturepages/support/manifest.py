"""The manifest in an output directory, which lists the files that builds wrote there."""

import json
from collections.abc import Mapping, Set
from pathlib import Path

from lecturepages.support.files import write_atomically

MANIFEST = ".lecturepages.json"


def read_manifest(directory: Path) -> dict[str, set[str]]:
    """The checksums that each path may have. An empty set means that none was recorded."""
    try:
        entries = json.loads((directory / MANIFEST).read_bytes())
        return {
            path: set(entries[path] if isinstance(entries, dict) else ())
            for path in entries
            if directory in (directory / path).resolve().parents
        }
    except FileNotFoundError, NotADirectoryError, ValueError, TypeError:
        return {}


def write_manifest(directory: Path, checksums: Mapping[str, Set[str]]) -> None:
    entries = {path: sorted(checksums[path]) for path in sorted(checksums)}
    write_atomically(directory / MANIFEST, json.dumps(entries, indent=0).encode())
