"""What the build tells the browser's code. Its TypeScript types are generated from these."""

from typing import NotRequired, TypedDict

from pycore._messages import EncodedFrame, GoalVerdict


class BundleEntry(TypedDict):
    """`script` holds the bytes of `file` in base64, for pages that cannot fetch.

    An import of one of its `modules` installs it, with the bundles that it `requires`.
    """

    file: str
    script: str
    size: int
    unpackedSize: int
    sha256: str
    modules: NotRequired[list[str]]
    requires: NotRequired[list[str]]


class CellConfig(TypedDict):
    """As in `CellRuntime`, but `files` gives the asset that holds each file."""

    directory: str
    files: dict[str, str]
    preamble: str


class Runtime(TypedDict):
    worker: str
    workerScript: str
    bundles: dict[str, BundleEntry]


class SiteConfig(TypedDict):
    """File names are relative to the assets. `build` differs between builds whose code differs.

    `packages` gives the further bundles that each demo needs. `tasks` is the catalog of tasks.
    `catalogues` gives the script with the translated messages, for each language that has one.
    """

    title: str
    id: str
    url: str
    runtime: Runtime
    packages: dict[str, list[str]]
    tasks: str
    scripts: dict[str, str]
    catalogues: dict[str, str]
    style: str
    icon: str
    build: str
    search: str


class Fingerprint(TypedDict):
    """Identifies a task across the author's edits.

    `id` is its `:id:`, or "". `text` is its title and its prompt or starter code. `fields` gives
    the label and answer hash of each input or choice; an incorrect choice has the hash "". A task
    without fields has the hashes of its cases, module or model answer in `answers`. `solution` is
    a hash if the solution is distinctive enough to identify the task, or "".
    """

    page: str
    kind: str
    id: str
    text: str
    fields: dict[str, tuple[str, str]]
    answers: list[str]
    solution: str


class GridAxis(TypedDict):
    """The precomputed values of one control. A slider also has the `limits` of a typed number."""

    name: str
    label: str
    values: list[str]
    limits: NotRequired[tuple[float, float]]


class GridFrame(TypedDict):
    frame: EncodedFrame | None
    notice: str


class GridStates(TypedDict):
    """The states are the product of `axes`, in row-major order. Those of an animation have several
    frames, which the control `playback` indexes. State i has the frames from `stateOffsets[i]` up
    to `stateOffsets[i + 1]`.
    """

    axes: list[GridAxis]
    playback: str
    stateOffsets: list[int]


class FrameGrid(GridStates):
    """`chunks` gives the index of the first frame in each file of `GridFrame`s, and its name."""

    chunks: list[tuple[int, str]]


class VerdictGrid(GridStates):
    """A goal's verdict for each frame of a precomputed demo."""

    verdicts: list[GoalVerdict]
