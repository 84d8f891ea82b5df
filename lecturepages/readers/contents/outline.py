"""Matches a table of contents with the course's files, which gives their order and nesting."""

import posixpath
import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from lecturepages.model.course import PAGE_SUFFIXES, Navigation, get_output_path
from lecturepages.readers.contents.structure import Entry
from lecturepages.support.diagnostics import DiagnosticCollector, format_suggestion
from lecturepages.support.files import normalize_name


class Position(NamedTuple):
    section: str = ""
    navigation: Navigation = Navigation()
    is_named: bool = False
    """Whether an entry names the file itself, and not by a glob."""


def create_outline(
    entries: Iterable[Entry], paths: Collection[str], diagnostics: DiagnosticCollector
) -> dict[str, Position]:
    """The position of each listed file among `paths`, in reading order."""
    outline: dict[str, Position] = {}

    def add_entries(entries: Iterable[Entry], section: str | None, parent: Navigation) -> None:
        """`section` is None at the top level, where a caption starts a section."""
        for entry in entries:
            navigation = parent._replace(is_listed=parent.is_listed and not entry.is_hidden)
            matches = _match_entry(entry, paths, diagnostics)
            is_named = not _is_glob(entry.target)
            for path in matches:
                labelled = navigation._replace(label=entry.title * is_named)
                outline.setdefault(path, Position(section or "", labelled, is_named))
            if matches and is_named:
                below = navigation._replace(parent=get_output_path(matches[0]), groups=())
                add_entries(entry.children, section or "", below)
            elif section is None:
                add_entries(entry.children, entry.title or None, navigation)
            else:
                groups = (*navigation.groups, *filter(None, [entry.title]))
                add_entries(entry.children, section, navigation._replace(groups=groups))

    add_entries(entries, None, Navigation())
    return outline


def _is_glob(target: str) -> bool:
    return "*" in target or "?" in target


def _match_entry(
    entry: Entry, paths: Collection[str], diagnostics: DiagnosticCollector
) -> list[str]:
    if not entry.target:
        return []
    target = normalize_name(posixpath.normpath(entry.target.replace("\\", "/")).lstrip("/"))
    if _is_glob(target):
        return [
            path
            for path in paths
            if path.lower().endswith(PAGE_SUFFIXES)
            and any(PurePosixPath(name).full_match(target) for name in (path, _remove_suffix(path)))
        ]
    suffixes = (*PAGE_SUFFIXES, ".py")
    stem = target.removesuffix(".html")
    names = [target] * target.lower().endswith(suffixes) + [stem + suffix for suffix in suffixes]
    if matches := [name for name in names if name in paths][:1]:
        return matches
    if other := next((path for path in (target, f"{stem}.rst") if path in paths), None):
        message = f"{other} is left out: a page is a {', '.join(PAGE_SUFFIXES)} or .py file."
    else:
        pages = (path for path in paths if path.lower().endswith(PAGE_SUFFIXES))
        message = f"There is no page {entry.target!r}.{format_suggestion(target, pages)}"
    diagnostics.add_warning(message, entry.location)
    return []


def _remove_suffix(path: str) -> str:
    return re.sub(r"\.\w+$", "", path)
