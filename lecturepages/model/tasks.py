"""Rendered questions and exercises, as templates and exports read them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from markupsafe import Markup

from lecturepages.support.diagnostics import SourceLocation
from pycore._messages import ExpressionAnswer, FollowThrough
from pycore.practice.exercises import Case
from pycore.practice.markup import Content

type QuestionKind = Literal["one", "several", "numbers", "expression", "open", "generated", "goal"]
PREBUILT_VARIANT_COUNT = 20


@dataclass(frozen=True)
class Task:
    key: str
    """Identifies the task in saved progress, across the course."""
    id: str
    """Its anchor in the page."""
    title: Markup
    location: SourceLocation


class Choice(NamedTuple):
    key: str
    """A digest of its text, so that a saved answer survives reordering."""
    label: Markup
    is_correct: bool
    feedback: Markup


class ExpressionFeedback(NamedTuple):
    is_correct: bool
    html: Markup


@dataclass(frozen=True)
class Question(Task):
    kind: QuestionKind
    content: Content
    """For a generated question, only the directive's own text."""
    choices: tuple[Choice, ...] = ()
    poll: str = ""
    module: str = ""
    """NAME in `questions/NAME.py`."""
    file: Path = Path()
    """The source of `module`."""
    demo: str = ""
    expression: ExpressionAnswer | None = None
    expression_feedback: tuple[ExpressionFeedback, ...] = ()
    """For each of the expressions after the first."""
    follow_through: frozendict[int, FollowThrough] = frozendict()

    @property
    def is_marked_in_python(self) -> bool:
        return bool(self.expression or self.follow_through)


@dataclass(frozen=True)
class Exercise(Task):
    starter: str
    cases: tuple[Case, ...]
