"""The nodes of a page tree. Readers create them, transforms replace them, renderers read them.

Nodes are immutable, and compare by identity.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, dataclass_transform
from urllib.parse import quote

from lecturepages.model.cells import CellRuntime
from lecturepages.model.demos import CodeDependencies, Demo
from lecturepages.model.messages import VerdictGrid
from lecturepages.model.notebooks import Output, OutputOptions, RunMode
from lecturepages.model.scenes import Assignments, Scene
from lecturepages.model.tasks import QuestionKind
from lecturepages.support.diagnostics import SourceLocation
from pycore._messages import DemoStep, ExpressionAnswer, FollowThrough
from pycore.practice.answers import Expected
from pycore.practice.exercises import Case
from pycore.practice.markup import Content

type Nodes = tuple[Node, ...]
type Visibility = Literal["visible", "folded", "removed"]


@dataclass_transform(frozen_default=True, eq_default=False)
def define_node[T](cls: type[T]) -> type[T]:
    return dataclass(frozen=True, slots=True, eq=False)(cls)


class SourceCode(NamedTuple):
    text: str
    location: SourceLocation
    """The location of its first line."""


@define_node
class Node:
    location: SourceLocation
    child_fields: ClassVar[tuple[str, ...]] = ()
    """The names of the fields that hold nodes, in document order."""


@define_node
class Container(Node):
    children: Nodes = ()
    child_fields = ("children",)


# Text and markup


@define_node
class Text(Node):
    text: str


@define_node
class RawText(Node):
    """Text between the tags of an HTML block, with its character references undecoded."""

    text: str
    is_code: bool = False
    """Whether it is the content of a script or style sheet."""


@define_node
class Paragraph(Container):
    is_tight: bool = False
    """The paragraphs of a tight list have no `<p>`."""


@define_node
class Heading(Container):
    level: int = 1
    id: str = ""


@define_node
class CodeBlock(Node):
    code: str
    language: str = ""
    emphasized_lines: tuple[int, ...] = ()
    """Counted from 1."""


@define_node
class Diagram(CodeBlock):
    """Mermaid's code, which the site's pages draw and other outputs show as code."""


@define_node
class Attribute(Container):
    """Its children are `Text` and URLs, as `srcset` and `style` hold several URLs."""

    name: str = ""


@define_node
class Tag(Node):
    name: str
    attributes: tuple[Attribute, ...] = ()
    child_fields: ClassVar[tuple[str, ...]] = ("attributes",)

    def get_attribute(self, name: str) -> Attribute | None:
        return next((attribute for attribute in self.attributes if attribute.name == name), None)


@define_node
class Element(Tag):
    children: Nodes = ()
    child_fields = ("attributes", "children")


@define_node
class HtmlTag(Tag):
    """A start or end tag in the author's HTML. A pair of them may span Markdown blocks."""

    is_end: bool = False
    is_self_closing: bool = False
    source: str = ""


# Links


@define_node
class Url(Node):
    """A link target or resource as the author wrote it. Resolution replaces it."""

    value: str
    kind: Literal["link", "download", "resource", "label", "equation", "number", "term"] = "link"
    """A resource is requested when the page loads. `number` is a label's bare number."""
    template: str = ""
    """The text of a link to a label, with `{number}` and `{name}` to fill in."""


@define_node
class SiteUrl(Node):
    path: str
    """Relative to the root of the site, and not percent-encoded."""
    query: str = ""
    fragment: str = ""
    file: Path | None = None
    """The source file to publish, unless `path` is a page."""
    is_resource: bool = False
    is_implicit: bool = False
    """Whether the author wrote only a query or a fragment."""
    data: bytes | None = None
    """The content to publish at `path`, where it is not that of a source file."""
    is_equation: bool = False
    """Whether the fragment is a label whose text is a number in parentheses."""


@define_node
class Anchor(Node):
    """Defines a label. Links to it read as `text`, or else as the next `Heading` or `Title`."""

    name: str
    text: str = ""


@define_node
class Title(Container):
    """The title of a box. It adds no markup."""


@define_node
class Counter(Node):
    """The number of a labelled figure, table or listing, or of a theorem."""

    kind: str
    label: str
    caption: str = ""
    is_in_title: bool = False
    """Then it is plain text, and otherwise the bold start of a caption."""


class Reference(NamedTuple):
    """A work that can be cited."""

    key: str
    short_authors: str
    authors: str
    year: str
    title: str
    container: str
    """The journal or book that holds it."""
    details: str
    url: str

    @property
    def anchor(self) -> str:
        return f"ref-{quote(self.key, safe='').replace('%', '_')}"


@define_node
class Citation(Container):
    reference: Reference | None = None


@define_node
class Bibliography(Node):
    """Lists the page's references, or the whole course's if the page cites nothing."""

    uncited: tuple[Reference, ...] = ()


@define_node
class Term(Container):
    """A `<dt>` in a glossary."""

    source: str = ""
    """Its synonyms, separated by commas."""
    id: str = ""


@define_node
class FootnoteReference(Node):
    key: str


@define_node
class Footnote(Container):
    key: str = ""


# Maths and Python


@define_node
class Math(Container):
    """Its children are TeX as `Text`, and `Eval`s. Numbering replaces it with a `Formula`."""

    is_display: bool = False
    is_hidden: bool = False
    """A hidden formula only contributes its macro definitions."""


@define_node
class Formula(Node):
    tex: str
    is_display: bool
    definitions: str
    """The page's macro definitions that precede it."""
    labels: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    """The labels of the equations whose numbers it shows."""


@define_node
class Setup(Node):
    code: str


@define_node
class Eval(Node):
    expression: str
    is_tex: bool = False


@define_node
class DemoNode(Container):
    """Its children are the caption."""

    name: str = ""
    title: str = ""
    overrides: frozendict[str, SourceCode] = frozendict()
    id: str = ""
    result: Demo | None = None
    file: Path = Path()
    """Its module, which is a `VirtualFile` if the code is in the page."""
    key: str = ""
    """Distinguishes it from other instances of the demo in the page, as in `roc-2`."""
    show: SourceCode | None = None
    scenes: tuple[Scene, ...] = ()


@define_node
class Story(Container):
    """A `DemoNode` and its `Step`s. A dock has only steps, and borrows the demo `dock_key`."""

    dock_key: str = ""


@define_node
class Step(Container):
    assignments: Assignments | None = None
    """None for a question that is outside any `{step}`."""
    show: SourceCode | None = None


@define_node
class DemoReference(Container):
    """A `{set}`, which has `assignments`, or a `{readout}`. Execution adds `key` and `requests`."""

    demo: str = ""
    assignments: Assignments | None = None
    readout: str = ""
    key: str = ""
    requests: tuple[DemoStep, ...] = ()


@define_node
class CellNode(Container):
    """Python that the reader can edit and run. Its children are the stored output.

    Execution replaces a cell whose input is removed with its children.
    """

    code: str = ""
    input_visibility: Visibility = "visible"
    output_visibility: Visibility = "visible"
    summary: str = ""
    """The label of the folded input."""
    runtime: CellRuntime = CellRuntime()
    dependencies: CodeDependencies = CodeDependencies()


@define_node
class CellOutputs(Node):
    """Outputs in nbformat's schema. After execution, they are replaced with ordinary nodes."""

    outputs: tuple[Output | dict[str, Any], ...] = ()
    options: OutputOptions = OutputOptions()
    run_mode: RunMode = "skip"
    """How the build runs the enclosing cell to get them."""


@define_node
class SourceListing(Node):
    """The code of a Python module, with links to the pages of the modules that it imports."""

    code: str
    links: frozendict[str, str]
    """File names by page path."""


@define_node
class Contents(Node):
    """A card for each page of the course."""


# Visibility


@define_node
class Private(Container):
    """Never published. Its children still define names and macros for the page."""

    category: str = ""


@define_node
class Solution(Container):
    """A solution that is not part of a task. It adds no markup."""


# Tasks


@define_node
class AnswerField(Node):
    expression: str
    is_in_prompt: bool = True
    index: int = 0
    label: str = ""
    expected: tuple[Expected, ...] = ()
    """Each `feedback` is "" or the index of an `AnswerFeedback` in the question, as text."""
    name: str = ""
    """By which later fields on the page can use the student's number."""
    follow_through: FollowThrough | None = None


@define_node
class AnswerFeedback(Container):
    """Explains one typical value."""

    expression: str = ""
    is_correct: bool = False
    field_expression: str = ""
    """Restricts it to the `AnswerField` with this expression."""


@define_node
class ChoiceNode(Node):
    key: str
    is_correct: bool
    label: Nodes
    feedback: Nodes
    child_fields = ("label", "feedback")


@define_node
class TaskNode(Node):
    key: str
    id: str
    title: Nodes
    prompt: Nodes
    hints: tuple[Container, ...]
    solution: Nodes
    shows_solution: bool = True
    dependencies: CodeDependencies = CodeDependencies()
    child_fields: ClassVar[tuple[str, ...]] = ("title", "prompt", "hints", "solution")


@define_node
class QuestionNode(TaskNode):
    kind: QuestionKind = "open"
    options: frozendict[str, SourceCode] = frozendict()
    choices: tuple[ChoiceNode, ...] = ()
    feedback: tuple[AnswerFeedback, ...] = ()
    module: str = ""
    file: Path = Path()
    """The source of `module`, which is a `VirtualFile` if the code is in the page."""
    demo: str = ""
    demo_node: DemoNode | None = None
    """The executed instance that it is about. It is answered at the scene `step_index`."""
    step_index: int = 0
    variants: tuple[Content, ...] = ()
    verdicts: VerdictGrid | None = None
    """For a goal whose demo is precomputed."""
    expression: ExpressionAnswer | None = None
    is_graded: bool = False
    """Whether it is for the question bank only."""
    child_fields = ("title", "prompt", "choices", "feedback", "hints", "solution")


@define_node
class ExerciseNode(TaskNode):
    starter_code: SourceCode | None = None
    solution_code: SourceCode | None = None
    case_code: SourceCode | None = None
    cases: tuple[Case, ...] = ()
