"""`scorm.lock`: each task's index in `cmi.interactions`, which no later export may change."""

import re
from collections.abc import Mapping
from pathlib import Path

from lecturepages.support.diagnostics import BuildError, SourceLocation
from lecturepages.support.files import read_text, write_atomically

INTERACTION_LOCK = "scorm.lock"
_HEADER = "# The columns of Moodle's Interactions report. Commit this file, and do not edit it.\n"
_ENTRY = re.compile(r"\s*(\d+)\s+([0-9a-f]{8})(\s.*)?")


def read_interaction_keys(directory: Path) -> list[str]:
    """The task keys in index order, with those of tasks that have been removed."""
    file, keys = directory / INTERACTION_LOCK, list[str]()
    lines = read_text(file).split("\n") if file.exists() else []
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith("#"):
            continue
        if not (entry := _ENTRY.fullmatch(line)) or int(entry[1]) != len(keys) or entry[2] in keys:
            message = f"Expected index {len(keys)} and a new task key. Restore this file."
            raise BuildError(message, SourceLocation(file, number))
        keys.append(entry[2])
    return keys


def lock_interactions(directory: Path, descriptions: Mapping[str, str]) -> list[str]:
    """Appends the task keys in `descriptions` that the lock lacks, and returns all of its keys."""
    file, keys = directory / INTERACTION_LOCK, read_interaction_keys(directory)
    if new_keys := [key for key in descriptions if key not in keys]:
        text = read_text(file).rstrip() + "\n" if file.exists() else _HEADER
        for index, key in enumerate(new_keys, len(keys)):
            text += f"{index} {key} {' '.join(descriptions[key].split())}\n"
        write_atomically(file, text.encode())
    return keys + new_keys
