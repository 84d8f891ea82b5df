"""A page after each stage of the build. Diagnostics accumulate from stage to stage."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from markupsafe import Markup

from lecturepages.model.course import Exclusion, Navigation
from lecturepages.model.demos import CodeDependencies, Demo
from lecturepages.model.nodes import Nodes, Reference, SiteUrl
from lecturepages.model.tasks import Task
from lecturepages.support.assets import Asset
from lecturepages.support.diagnostics import Diagnostic

type PageKind = Literal["index", "lecture", "demo", "code", "help"]


@dataclass(frozen=True, eq=False)
class PageTree:
    file: Path
    path: str
    kind: PageKind
    nodes: Nodes
    title: str = ""
    """Numbering derives an empty title or description from `nodes`."""
    description: str = ""
    section: str = ""
    diagnostics: tuple[Diagnostic, ...] = ()
    exclusions: tuple[Exclusion, ...] = ()
    included_files: frozendict[Path, int] = frozendict()
    """The modification time of each, in nanoseconds."""
    title_nodes: Nodes = ()
    """The title of an index or lecture as `Text` and `Formula`s. Numbering sets it."""
    description_nodes: Nodes = ()
    language: str = "en"
    navigation: Navigation = Navigation()  # noqa: RUF009 (immutable)


class GlossaryEntry(NamedTuple):
    anchor: str
    definition: str


class Label(NamedTuple):
    name: str
    text: str
    """The text of a link to it."""
    number: str = ""
    caption: str = ""
    is_equation: bool = False


class PageTargets(NamedTuple):
    """What links can refer to in one page."""

    title: str
    anchors: frozenset[str] = frozenset()
    labels: frozendict[str, Label] = frozendict()
    """By id, which differs from the name only if two labels share that."""
    terms: frozendict[str, GlossaryEntry] = frozendict()
    references: tuple[Reference, ...] = ()


@dataclass(frozen=True, eq=False)
class NumberedPage:
    """Its headings, tasks and demos have ids, and its equations and figures have numbers."""

    tree: PageTree
    targets: PageTargets


@dataclass(frozen=True, eq=False)
class ResolvedPage:
    """Its tree has no `Url` left."""

    tree: PageTree
    linked_files: frozendict[str, Path]
    """By output path."""


class HeadingEntry(NamedTuple):
    level: int
    id: str
    html: Markup
    """Escaped plain text."""
    label: Markup
    """With typeset formulas."""


class PageOutline(NamedTuple):
    headings: list[HeadingEntry]
    demos: list[Demo]
    tasks: list[Task]


class SearchEntry(NamedTuple):
    id: str
    page: str
    heading: str
    text: str
    keywords: str
    formulas: tuple[str, ...]
    """The MathML for each U+FFFC in `heading`, and then in `text`."""


@dataclass(frozen=True, eq=False)
class RenderedPage:
    """`page` in the templates."""

    resolved: ResolvedPage
    path: str
    kind: PageKind
    title: str
    description: str
    title_html: Markup
    description_html: Markup
    section: str
    body: Markup
    popover_urls: tuple[SiteUrl, ...]
    document: PageOutline
    assets: tuple[Asset, ...]
    """The data that the page's demos and questions load."""
    dependencies: CodeDependencies
    search_entries: tuple[SearchEntry, ...]
    catalog_entries: frozendict[str, object]
    """The fingerprint of each task, by key."""
    has_contents: bool
    diagnostics: tuple[Diagnostic, ...]

    @property
    def language(self) -> str:
        return self.resolved.tree.language

    @property
    def navigation(self) -> Navigation:
        return self.resolved.tree.navigation
