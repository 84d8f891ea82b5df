"""The JSON messages between Python and the page, from which the TypeScript types are generated.

Use only str, int, float, bool, None, list, tuple, dict, unions, and the types in this module.
Modules that run in the browser import this under `TYPE_CHECKING`, so it adds no start-up time.
"""

from typing import NotRequired, TypedDict, final

type ControlValues = dict[str, str]
"""The serialized value of each control, by name."""
type ReadoutNode = str | tuple[str, dict[str, str], list[ReadoutNode]]
"""A text, or an element as its tag, attributes and children."""
type DemoStep = SetStep | PressStep


@final
class SetStep(TypedDict):
    """Sets controls to the given texts, by name."""

    set: ControlValues


@final
class PressStep(TypedDict):
    """Presses the action or seed button with this name."""

    press: str


class DemoRequest(TypedDict):
    """The argument of `respond_to_json`."""

    demo: str
    values: ControlValues
    steps: list[DemoStep]


class ControlOptions(TypedDict):
    """The options of one control: [value, label] pairs, and the selected values."""

    labels: list[list[str]]
    chosen: list[str]


class EncodedFrame(TypedDict):
    """A frame. Each of `tables`, and `readouts`, is a nested JSON string.

    `sentenceNodes` is present if the sentence has formulas. `charts` holds the JSON of each chart
    that the frame defines: Vega-Lite, which the build compiles to a `ChartSource`.
    `titles` replaces the titles of charts.
    """

    sentence: str
    tables: dict[str, str]
    readouts: str
    hidden: list[str]
    options: dict[str, ControlOptions]
    sentenceNodes: NotRequired[list[ReadoutNode]]
    charts: NotRequired[dict[str, str]]
    titles: NotRequired[dict[str, list[ReadoutNode]]]


class DemoReply(TypedDict):
    """The result of `respond_to_json`. `values` and `errors` are keyed by control name.

    `isLastFrame` means that an animation has no later frame. `partialIndex` is the index of `frame`
    if the time ran out before the requested one, so that the request should be repeated.
    """

    values: ControlValues
    errors: dict[str, str]
    notice: str
    frame: EncodedFrame | None
    isLastFrame: NotRequired[bool]
    partialIndex: NotRequired[int]


class FileChunk(TypedDict):
    """The argument of `receive_chunk`. `ticket` is the upload's ID, and `at` is a byte offset."""

    slot: str
    ticket: str
    at: int
    last: bool
    base64: str


class ExerciseRequest(TypedDict):
    """The argument of `check_code_to_json`. Each case is [call, expected, advice]."""

    code: str
    cases: list[list[str]]


class ExerciseReport(TypedDict):
    """The result of `check_code_to_json`. The last five fields describe the first failure."""

    passed: int
    printed: str
    call: str
    expected: str
    actual: str
    error: str
    advice: str


class CellPlanRequest(TypedDict):
    """The argument of `plan_run_to_json`. `files` has the paths that each cell reads."""

    codes: list[str]
    files: list[list[str]]
    target: int
    directory: str


class CellStep(TypedDict):
    """A cell to run, and the paths of the files that the worker lacks for it."""

    cell: int
    files: list[str]


class CellStepRequest(TypedDict):
    """The argument of `run_step_to_json`. Each file is compressed by zlib, and in base64."""

    cell: int
    files: dict[str, str]
    directory: str


class CellOutput(TypedDict):
    """`data` is markup or a data URL, for which `text` is the alternative. `size` is in pixels."""

    kind: str
    text: str
    data: NotRequired[str]
    size: NotRequired[tuple[int, int]]


class CellResult(TypedDict):
    """The result of `run_step_to_json`. Without `outputs`, the cell keeps those that it has.

    `status` is "done", "failed", or "outdated" if the run must be planned again.
    """

    status: str
    outputs: list[CellOutput] | None


class GoalRequest(TypedDict):
    """The argument of `evaluate_goal_to_json`. `name` is a module in questions/."""

    name: str
    demo: str
    values: ControlValues


class GoalVerdict(TypedDict):
    """The result of `evaluate_goal_to_json`."""

    met: bool
    message: str


class VariantRequest(TypedDict):
    """The argument of `generate_variant_to_json`. `name` is a module in questions/."""

    name: str
    seed: int


class QuestionParts(TypedDict):
    """The result of `generate_variant_to_json`: the HTML of each `data-part` of a question."""

    prompt: str
    expected: str
    help: str


class ExpressionAnswer(TypedDict):
    """The correct expression, then the typical mistakes. A variable may have a (low, high)."""

    expressions: list[str]
    variables: dict[str, list[float] | None]


class ExpressionVerdict(TypedDict):
    """`match` is an index into `expressions`. `tex` is "" if the response does not parse."""

    tex: str
    match: int | None
    advice: str


class FollowThrough(TypedDict):
    """Defines a box from earlier ones. `sources` gives each name's task key and field index."""

    formula: str
    sources: dict[str, tuple[str, int]]
    places: int | None
    tolerance: float | None


class FollowThroughRequest(TypedDict):
    """The argument of `compute_follow_through`."""

    formula: str
    values: dict[str, float]
    places: int | None
    tolerance: float | None
