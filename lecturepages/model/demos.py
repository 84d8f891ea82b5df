"""The results of running the course's Python."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from lecturepages.model.messages import GridFrame, GridStates
from pycore._messages import EncodedFrame

type VegaJson = dict[str, Any]
"""A part of a Vega or Vega-Lite specification, whose schema is theirs."""


class Member(TypedDict):
    """A control or an action. A control also has the attributes of its class, and `stops`."""

    name: str
    kind: str
    label: str
    group: str


class HandlePlane(TypedDict):
    """The CSS inset of a chart's plot area, and the spans of its axes."""

    inset: str
    x: list[float]
    y: list[float]


class Chart(TypedDict):
    title: str
    spec: VegaJson
    tables: list[str]
    """The frame's tables that `spec` reads. `drawn` names those that have marks."""
    drawn: list[str]
    svg: str
    plane: NotRequired[HandlePlane]


class ComputedGrid(GridStates):
    """`size` is in bytes. `is_truncated` means that an animation has more frames than these."""

    chunks: list[list[GridFrame]]
    size: int
    is_truncated: bool


class DemoState(TypedDict):
    values: dict[str, str]
    frame: EncodedFrame


@dataclass(frozen=True)
class CodeDependencies:
    """What some Python code needs in the browser."""

    modules: frozenset[Path] = frozenset()
    data_files: frozenset[Path] = frozenset()
    library_files: frozenset[str] = frozenset()
    """The files of the standard library and NumPy that a demo's first frame imports."""
    packages: frozenset[str] = frozenset()
    """The further runtime bundles that a demo's first frame imports."""
    cell_files: frozenset[Path] = frozenset()
    """The modules and data that cells read. Each is an asset, and not in the course's bundle."""

    def __or__(self, other: CodeDependencies) -> CodeDependencies:
        return CodeDependencies(
            self.modules | other.modules,
            self.data_files | other.data_files,
            self.library_files | other.library_files,
            self.packages | other.packages,
            self.cell_files | other.cell_files,
        )


@dataclass(frozen=True, eq=False)
class Demo:
    """The fields from `members` to `lead` hold the JSON that templates and the browser read."""

    name: str
    title: str
    members: list[Member]
    values: dict[str, str]
    frame: EncodedFrame
    charts: dict[str, Chart]
    lead: dict[str, object]
    """The precomputed frames of the first control that has stops."""
    dependencies: CodeDependencies
    grid: ComputedGrid | None = None
    """Every frame of a demo that cannot run in the browser, which lacks `missing_packages`."""
    missing_packages: tuple[str, ...] = ()
    states: tuple[DemoState, ...] = ()
    """The precomputed frames of the page's steps and `{set}` links."""
