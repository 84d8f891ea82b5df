"""Homework steps

Each step asks one thing. Work it out first, then show the answer. A later step shows the
answers to the steps before it, so take them in order.
"""

from typing import TYPE_CHECKING, NamedTuple, Self

from demos._bar_chart import Bar, build_bar_tables, create_bar_chart
from demos._detection import (
    METRIC_DEFINITIONS,
    TONES,
    build_count_grid,
    create_metric_readout,
    create_readout,
    format_counts,
)
from demos._matrix_chart import build_matrix_tables, create_matrix_chart

from pycore.demo import Cell, Choice, Frame, Grid, Pins, Readout, State, action
from pycore.metrics import ConfusionMatrix
from pycore.show import decimal, percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

STEPS = ["describe", "fill", "compute", "swap", "choose"]
METRICS = ["accuracy", "sensitivity", "specificity", "precision", "f1_from_counts"]


class Case(NamedTuple):
    total: int
    actual_a: int
    predicted_a: int
    correct_a: int

    def given(self) -> str:
        """Return the problem statement."""
        return f"Of {self.total} samples, {self.actual_a} are class A and the rest are B. " + (
            f"The model predicts A for {self.predicted_a}, and {self.correct_a} of those are right."
            if self.predicted_a
            else "The model predicts B for all of them."
        )

    def build_matrix(self) -> ConfusionMatrix:
        """Derive the remaining three cells from the row, column and overall totals."""
        false_a, false_b = self.predicted_a - self.correct_a, self.actual_a - self.correct_a
        correct_b = self.total - self.actual_a - false_a
        return ConfusionMatrix([[self.correct_a, false_a], [false_b, correct_b]], TONES)


CASES = {"1": Case(550, 220, 250, 180), "2": Case(380, 40, 0, 0)}


class Settings(State):
    step = Choice("Step", {step: step for step in STEPS})
    case = Choice("Show", {name: f"Case {name}" for name in CASES})
    # Stores the (step, case) pair, so that changing either hides the answer.
    shown = Pins("Answer shown", of=["step", "case"], most=1, kept=False)

    @action("Show or hide the answer")
    def show(self) -> Self:
        return self.replace(shown=() if self.is_answer_visible else ((self.step, self.case),))

    @action("Next step")
    def next_step(self) -> Self:
        """Advance one step. The last step wraps to the first step of the other case."""
        if self.step == STEPS[-1]:
            return self.replace(step=STEPS[0], case="2" if self.case == "1" else "1", shown=())
        return self.replace(step=STEPS[STEPS.index(self.step) + 1], shown=())

    @property
    def is_answer_visible(self) -> bool:
        return (self.step, self.case) in self.shown

    def is_reached(self, step: str) -> bool:
        return STEPS.index(step) <= STEPS.index(self.step)

    def is_answered(self, step: str) -> bool:
        return self.is_answer_visible if step == self.step else self.is_reached(step)


def frame(s: Settings) -> Frame:
    case = CASES[s.case]
    matrix = case.build_matrix()
    positive = "B" if s.is_answered("swap") else "A"
    detection = matrix.detection(positive)

    def build_bars(metric: str) -> list[Bar]:
        return [
            Bar(
                getattr(matrix.detection(label), metric) if s.is_answered(step) else None,
                tone,
                f"{label}: ",
            )
            for (label, tone), step in zip(TONES.items(), ["compute", "swap"], strict=True)
            if label == "A" or s.is_reached("swap")
        ]

    rows = {METRIC_DEFINITIONS[metric].label: build_bars(metric) for metric in METRICS}
    readouts: dict[str, Readout] = {}
    if s.is_answered("compute"):
        readouts = {
            metric: create_metric_readout(detection, metric, TONES[positive]) for metric in METRICS
        }
    if s.is_answered("choose"):
        rows["Balanced"] = build_bars("balanced_accuracy")
        readouts["balanced"] = create_readout("Balanced", detection.balanced_accuracy, "accuracy")
    if s.is_answered("fill"):
        tables = build_matrix_tables(build_count_grid(matrix.counts, positive), matrix.counts)
    else:
        tables = build_matrix_tables(build_blank_grid(case))
    texts = format_answers(matrix) if s.is_answer_visible else format_questions(case)
    hidden = [] if s.is_reached("compute") else ["bars"]
    return Frame(
        f"Case {s.case}: {s.step}. {texts[s.step]}",
        tables | build_bar_tables(rows),
        readouts,
        hidden,
    )


def build_blank_grid(case: Case) -> Grid:
    """Return the matrix with only the counts in the problem statement filled in."""
    actual = [Cell("A", f"{case.actual_a} in all", "orange"), Cell("B", "the rest", "blue")]
    predicted = [Cell("A", f"{case.predicted_a} in all", "orange"), Cell("B", "the rest", "blue")]
    known_cell = Cell(str(case.correct_a), "given", "orange") if case.predicted_a else Cell("?")
    return Grid("Counts", predicted, actual, [[known_cell, "?"], ["?", "?"]], "Predicted", "Actual")


def format_questions(case: Case) -> dict[str, str]:
    return {
        "describe": f"{case.given()} In words, what is the model doing?",
        "fill": f"{case.given()} Fill in the matrix.",
        "compute": "Take A as the positive class. Compute the five metrics from the matrix.",
        "swap": "Now suppose that B is the positive class. Which metrics change, and to what?",
        "choose": "Which metric shows best how good this model is, whichever class is positive?",
    }


def format_answers(matrix: ConfusionMatrix) -> dict[str, str]:
    a, b = matrix.detection("A"), matrix.detection("B")
    is_chance_level = a.tpr == a.fpr
    return {
        "describe": "The model gives one answer to every sample, so it cannot tell A from B."
        if is_chance_level
        else "The model finds most of each class, with mistakes in both directions.",
        "fill": f"With A positive, {format_counts(a)}",
        "compute": f"With A positive, the accuracy is {percent(a.accuracy, 1)} and the model finds "
        f"{percent(a.sensitivity, 1)} of class A. Recall is another name for sensitivity.",
        "swap": "With B positive, sensitivity and specificity change places and accuracy stays. "
        f"F1 goes from {decimal(a.f1_from_counts)} to {decimal(b.f1_from_counts)}.",
        "choose": "Look at sensitivity and specificity together. Their mean, the balanced "
        f"accuracy, is {decimal(a.balanced_accuracy)} for either positive class: "
        f"{'the same as' if is_chance_level else 'better than'} guessing.",
    }


def charts() -> dict[str, AnyChart]:
    return {
        "matrix": create_matrix_chart("Confusion matrix"),
        "bars": create_bar_chart("Metrics, by positive class"),
    }
