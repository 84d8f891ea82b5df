"""Which cells make each metric?

Choose a metric. It is the shaded cells divided by the boxed cells. Sensitivity and specificity use
a column, but precision uses a row. Then make B the positive class: no dot moves, but every cell
gets a new name.
"""

from typing import TYPE_CHECKING

from demos._bar_chart import Bar, build_bar_tables, create_bar_chart
from demos._detection import METRIC_DEFINITIONS, TONES, build_count_grid, create_metric_readout
from demos._matrix_chart import build_matrix_tables, create_matrix_chart

from pycore.demo import Choice, Counts, Frame, State, Toggle
from pycore.metrics import ConfusionMatrix
from pycore.show import decimal
from pycore.undefined import Undefined

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

DESCRIPTIONS = {
    "sensitivity": "Sensitivity (recall, TPR) is the share of the actual positives that we find",
    "specificity": "Specificity (TNR) is the share of the actual negatives that we call negative",
    "precision": "Precision is the share of the positive predictions that are right",
    "f1_from_counts": "F1 counts TP twice, above and below the line, and never uses TN",
    "fpr": "The false positive rate is the share of the actual negatives that we call positive",
    "fnr": "The false negative rate is the share of the actual positives that we miss",
    "accuracy": "Accuracy is the share of all cases that we get right",
    "error_rate": "The error rate is the share of all cases that we get wrong",
}


class Settings(State):
    metric = Choice(
        "Metric", {name: definition.label for name, definition in METRIC_DEFINITIONS.items()}
    )
    swapped = Toggle("Make B the positive class")
    counts = Counts(
        "Counts",
        ((10, 11), (2, 9)),
        rows=list(TONES),
        columns=list(TONES),
        row_title="Predicted",
        column_title="Actual",
        group="Edit the counts",
    )


def frame(s: Settings) -> Frame:
    positive, definition = "B" if s.swapped else "A", METRIC_DEFINITIONS[s.metric]
    detection = ConfusionMatrix(s.counts, TONES).detection(positive)
    grid = build_count_grid(
        s.counts, positive, shaded=definition.numerator, boxed=definition.denominator
    )
    bars = {
        other.label: [Bar(getattr(detection, name), "purple" if name == s.metric else "grey")]
        for name, other in METRIC_DEFINITIONS.items()
    }
    value = getattr(detection, s.metric)
    result = f"undefined, as {value.reason}" if isinstance(value, Undefined) else decimal(value)
    if s.metric == "f1_from_counts" and isinstance(detection.f1, Undefined) and value == 0:
        result += f". From precision and recall it is undefined, as {detection.f1.reason}"
    return Frame(
        f"Class {positive} is positive. {DESCRIPTIONS[s.metric]}. "
        f"{definition.formula} = {definition.format_fraction(detection)} = {result}.",
        build_matrix_tables(grid, s.counts) | build_bar_tables(bars),
        {"value": create_metric_readout(detection, s.metric, "purple")},
    )


def charts() -> dict[str, AnyChart]:
    return {
        "matrix": create_matrix_chart("Confusion matrix"),
        "bars": create_bar_chart("Every metric"),
    }
