"""What each tool's configuration is translated to."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lecturepages.model.course import Dialect
from lecturepages.support.config import Config
from lecturepages.support.diagnostics import SourceLocation


class Entry(NamedTuple):
    """An item of a table of contents."""

    target: str = ""
    """A path from the content directory, whose suffix is optional; a glob; or "" for a caption."""
    title: str = ""
    children: tuple[Entry, ...] = ()
    location: SourceLocation | None = None
    is_hidden: bool = False
    """Whether its pages are published, but left out of the navigation."""


class Structure(NamedTuple):
    directory: Path
    """The content directory, to which output paths are relative."""
    dialect: Dialect = ""
    config: Config = Config()
    settings: Mapping[str, object] = frozendict()
    """Defaults for the keys of site.toml. Empty texts and None are ignored."""
    entries: tuple[Entry, ...] = ()
    excluded_pages: tuple[str, ...] = ()
    """Patterns in the syntax of .gitignore, as are `excluded_files`."""
    excluded_files: tuple[str, ...] = ()
    publishes_unlisted: bool = True
    bibliography: tuple[Path, ...] = ()


def convert_glob(pattern: str) -> str:
    """A glob from the content directory, in which `**` may be part of a name, as in .gitignore."""
    pattern = re.sub(r"\*\*(?=[^/])", "**/*", pattern.removeprefix("./").lstrip("/"))
    return "/" + re.sub(r"(?<=[^/])\*\*", "*", pattern)


def read_timeout(config: Config) -> int | None:
    """None for a value that site.toml's `timeout` does not accept, such as -1 for no limit."""
    text = config.get_text()
    return min(int(text), 86_400) or None if re.fullmatch(r"[0-9]{1,9}", text) else None
