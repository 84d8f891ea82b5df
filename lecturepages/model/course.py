"""A course directory, as read from disk."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from lecturepages.model.notebooks import Notebook
from lecturepages.model.options import BuildOptions
from lecturepages.support.config import Config
from lecturepages.support.diagnostics import Diagnostic, SourceLocation
from lecturepages.support.schedule import Release, Schedule

INDEX = "index.html"
PAGE_SUFFIXES = (".md", ".qmd", ".ipynb")
"""By precedence. A percent-format `.py` file is a page only where the contents name it."""
WITHHELD_CATEGORIES = ("solution", "instructor note", "graded question", "unreleased include")
"""The `Exclusion`s that hold course material, unlike comments and other formats' markup."""
type KeyPath = tuple[str | int, ...]
type Dialect = Literal["", "myst", "quarto", "mkdocs", "jupyter"]
"""The tool that a page was written for, or "" for this one."""


def get_output_path(source_path: str) -> str:
    path = PurePosixPath(source_path).with_suffix(".html").as_posix()
    return INDEX if path.lower() == INDEX else path


# Each description completes the error "KEY must be …".
_Text = Annotated[str, Meta(description="text in quotes")]
_TextList = Annotated[tuple[str, ...], Meta(description="a list of texts in quotes")]
_Url = Annotated[
    str, Meta(pattern=r"^(https?://[^\s?#]+)?$", description="an address such as https://…/course/")
]
_Release = Annotated[bool | datetime, Meta(description="true or false, or a date")]
_Seconds = Annotated[float, Meta(gt=0, le=86_400, description="above 0 and at most 86400 seconds")]


class Section(Struct, frozen=True):
    title: _Text = ""
    pages: _TextList = ()
    publish: _Release = True


class Settings(Struct, frozen=True):
    """The schema of site.toml."""

    title: _Text = ""
    description: _Text = ""
    language: _Text = "en"
    url: _Url = ""
    credit: _Text = ""
    id: _Text = ""
    solutions: _Release = True
    timezone: _Text = "UTC"
    execute: Annotated[bool, Meta(description="true or false")] = True
    timeout: _Seconds = 30
    data: _TextList = ()
    packages: _TextList = ()
    macros: Annotated[frozendict[str, str], Meta(description="a table of texts")] = frozendict()
    section: Annotated[tuple[Section, ...], Meta(description="written as [[section]]")] = ()


class LockedPackage(NamedTuple):
    """An entry of packages.lock."""

    name: str
    version: str
    sha256: str
    pyodide_file: str
    """Its file name in Pyodide's distribution, or "" if it comes from the package index."""


class MacroSource(NamedTuple):
    name: str
    tex: str
    location: SourceLocation


class FrontMatter(NamedTuple):
    title: str = ""
    description: str = ""
    macros: tuple[MacroSource, ...] = ()
    is_draft: bool = False
    publish: tuple[Release, ...] = ()
    solutions: tuple[Release, ...] = ()
    """A key may be repeated, and then every value applies."""
    language: str = ""
    metadata: Config = Config()


class Navigation(NamedTuple):
    """A page's position in nested contents."""

    parent: str = ""
    """The output path of the parent page, or "" at the top of its section."""
    groups: tuple[str, ...] = ()
    """Captions with no page of their own between the parent and this page, outermost first."""
    label: str = ""
    """A short title for the course menu."""
    is_listed: bool = True
    """An unlisted page is published and searchable, but is in no menu."""


class PageSource(NamedTuple):
    file: Path
    path: str
    """The output path, such as `a/b.html`."""
    text: str
    """With blank lines replacing the front matter, so that line numbers are preserved."""
    front_matter: FrontMatter = FrontMatter()
    section: str = ""
    navigation: Navigation = Navigation()
    dialect: Dialect = ""
    bibliography: tuple[Path, ...] = ()
    notebook: Notebook | None = None
    """The cells of an `.ipynb` or `.py` file, from which `text` is composed."""


class Project(NamedTuple):
    root: Path
    """The course's directory, or the one above it that holds the repository or mkdocs.yml."""
    config: Config
    """Another tool's configuration, such as _config.yml."""


class Exclusion(NamedTuple):
    """Something that the build does not publish."""

    category: str
    location: SourceLocation


@dataclass(frozen=True)
class Course:
    directory: Path
    settings: Settings
    locate_setting: Callable[[KeyPath], SourceLocation]
    files: frozendict[str, Path]
    """Every file that may be published, by its normalized relative path."""
    private_files: frozendict[str, Path]
    """Hidden files, drafts, unreleased pages, and files that symbolic links reach elsewhere."""
    pages: tuple[PageSource, ...]
    """In reading order."""
    on_demand_paths: frozenset[str]
    """The paths of the `pages` that are published only if a published page links to them."""
    demos: frozendict[str, Path]
    questions: frozendict[str, Path]
    locked_packages: tuple[LockedPackage, ...]
    diagnostics: tuple[Diagnostic, ...]
    project: Project
    options: BuildOptions
    schedule: Schedule
    releases: frozendict[Path, tuple[Release, ...]]
    """The `publish` values that apply to a source file: its own, and its sections'."""
    host_packages: tuple[str, ...] = ()
    """Packages that site.toml does not list, and that code which the build runs imports."""

    def is_released(self, file: Path) -> bool:
        return self.schedule.is_due(*self.releases.get(file, ()))

    def is_published(self, page: PageSource) -> bool:
        return self.schedule.is_due(not page.front_matter.is_draft) and self.is_released(page.file)

    def get_relative_path(self, file: Path) -> str:
        return file.relative_to(self.directory).as_posix()
