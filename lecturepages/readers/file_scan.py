"""Lists the files of a course, and separates those that are never published."""

import os
import re
from collections.abc import Iterator, Set
from pathlib import Path
from typing import NamedTuple

from lecturepages.support.diagnostics import DiagnosticCollector
from lecturepages.support.files import normalize_name
from lecturepages.support.manifest import MANIFEST, read_manifest

STATIC_DIRECTORY = "static"
_DRAFT_DIRECTORIES = {"draft", "drafts", "_draft", "_drafts"}
_GENERATED_NAMES = {"__pycache__", "node_modules", "_build", "thumbs.db", "desktop.ini"}
_EDITOR_FILE = re.compile(r"~\$.*|.*~|#.*#")


class CourseFiles(NamedTuple):
    """By normalized relative path, in reading order (2 before 10)."""

    public: frozendict[str, Path]
    private: frozendict[str, Path]


def is_ignored_name(name: str) -> bool:
    return (
        name.startswith(".")
        or name.casefold() in _GENERATED_NAMES
        or bool(_EDITOR_FILE.fullmatch(name))
    )


def is_draft_directory(name: str) -> bool:
    return name.casefold() in _DRAFT_DIRECTORIES


def scan_course(
    root: Path, diagnostics: DiagnosticCollector, includes_drafts: bool = False
) -> CourseFiles:
    public, private = dict[str, Path](), dict[str, Path]()
    for file, real_path in _walk_directory(root, root, (root,), frozenset(), diagnostics):
        path = file.relative_to(root)
        directories = {*path.parts[:-1], *real_path.relative_to(root).parts[:-1]}
        is_draft = not includes_drafts and any(map(is_draft_directory, directories))
        is_private = is_draft or any(map(is_ignored_name, real_path.relative_to(root).parts))
        (private if is_private else public)[normalize_name(path.as_posix())] = file
    return CourseFiles(frozendict(public), frozendict(private))


def _walk_directory(
    root: Path,
    directory: Path,
    real_ancestors: tuple[Path, ...],
    built_files: Set[Path],
    diagnostics: DiagnosticCollector,
) -> Iterator[tuple[Path, Path]]:
    """Each file with its real path. `real_ancestors` ends with the real path of `directory`."""
    with os.scandir(directory) as iterator:
        entries = sorted(iterator, key=lambda entry: _get_sort_key(entry.name))
    names = {entry.name for entry in entries}
    if "pyvenv.cfg" in names and directory != root:
        return
    if MANIFEST in names:
        built_files = built_files | {directory / path for path in read_manifest(directory)}
    for entry in entries:
        path = directory / entry.name
        if is_ignored_name(entry.name) or path in built_files:
            continue
        real_path = path.resolve() if entry.is_symlink() else real_ancestors[-1] / entry.name
        if not real_path.is_relative_to(root):
            message = "This symbolic link leads outside the course, so it is not published."
            diagnostics.add_warning(f"{path.relative_to(root)}: {message}", None)
        elif real_path.is_file():
            yield path, real_path
        elif real_path.is_dir() and _should_enter(root, path, real_path, real_ancestors):
            ancestors = (*real_ancestors, real_path)
            yield from _walk_directory(root, path, ancestors, built_files, diagnostics)


def _should_enter(root: Path, path: Path, real_path: Path, ancestors: tuple[Path, ...]) -> bool:
    """A linked directory is entered once, and never where that would close a cycle."""
    if not path.is_symlink():
        return True
    is_below_link = ancestors[-1] != path.parent
    return not is_below_link and not any(a.is_relative_to(real_path) for a in (root, *ancestors))


def _get_sort_key(name: str) -> tuple[str, str]:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(12), name.casefold()), name
