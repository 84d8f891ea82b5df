"""Confusion-matrix cell names, metric definitions and read-outs for the detection demos."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pycore.demo import Cell, Grid, Readout
from pycore.metrics import Detection, Metric
from pycore.show import decimal
from pycore.undefined import Undefined

TONES = {"A": "orange", "B": "blue"}
CELL_NAMES = {"A": [["TP", "FP"], ["FN", "TN"]], "B": [["TN", "FN"], ["FP", "TP"]]}
"""Keyed by the positive class. Rows are predicted A, B and columns are actual A, B."""


class MetricDefinition(NamedTuple):
    """A ratio of two sums of cells. Each sum is a space-separated list of cell names."""

    label: str
    numerator: str
    denominator: str

    @property
    def formula(self) -> str:
        sums = (
            cells.replace("TP TP", "2TP").split() for cells in (self.numerator, self.denominator)
        )
        return " / ".join(f"({' + '.join(terms)})" if terms[1:] else terms[0] for terms in sums)

    def format_fraction(self, detection: Detection) -> str:
        """Return the metric as an unreduced fraction of counts, such as "10/12"."""
        numerator, denominator = (
            sum(getattr(detection, cell.lower()) for cell in cells.split())
            for cells in (self.numerator, self.denominator)
        )
        return f"{numerator}/{denominator}"


METRIC_DEFINITIONS = {  # Keyed by attribute name in `Detection`.
    "sensitivity": MetricDefinition("Sensitivity", "TP", "TP FN"),
    "specificity": MetricDefinition("Specificity", "TN", "TN FP"),
    "fpr": MetricDefinition("FPR", "FP", "FP TN"),
    "fnr": MetricDefinition("FNR", "FN", "FN TP"),
    "precision": MetricDefinition("Precision", "TP", "TP FP"),
    "f1_from_counts": MetricDefinition("F1", "TP TP", "TP TP FP FN"),
    "accuracy": MetricDefinition("Accuracy", "TP TN", "TP FP FN TN"),
    "error_rate": MetricDefinition("Error rate", "FP FN", "TP FP FN TN"),
}


def format_counts(detection: Detection) -> str:
    return f"TP = {detection.tp}, FP = {detection.fp}, FN = {detection.fn} and TN = {detection.tn}."


def create_readout(
    label: str, value: Metric, note: str = "", tone: str = "", linked: str = ""
) -> Readout:
    """Return a read-out of `value`. If it is undefined, the reason replaces `note`."""
    note = f"0/0: {value.reason}" if isinstance(value, Undefined) else note
    return Readout(label, decimal(value), note, tone, linked=linked)


def to_coordinate(value: Metric, default: float = math.nan) -> float:
    """Convert `value` to a float, or `default` if it is undefined. Charts omit marks at NaN."""
    return default if isinstance(value, Undefined) else float(value)


def create_metric_readout(detection: Detection, name: str, tone: str = "") -> Readout:
    """Return a read-out of the metric `name`, with its fraction, linked to the cells it uses."""
    definition = METRIC_DEFINITIONS[name]
    return create_readout(
        definition.label,
        getattr(detection, name),
        definition.format_fraction(detection),
        tone,
        definition.denominator.lower(),
    )


def build_count_grid(
    counts: Sequence[Sequence[int]], positive: str, shaded: str = "", boxed: str = ""
) -> Grid:
    """Return the 2 × 2 `counts` as a grid, with each cell labelled TP, FP, FN or TN.

    `shaded` and `boxed` are space-separated names of the cells to highlight and to outline.
    """
    headings = [
        Cell(label, "positive" if label == positive else "negative", tone)
        for label, tone in TONES.items()
    ]
    cells = [
        [
            Cell(
                f"{count:,}",
                name,
                tone,
                lit=name in shaded,
                outlined=name in boxed,
                linked=name.lower(),
            )
            for count, name, tone in zip(row, names, TONES.values(), strict=True)
        ]
        for row, names in zip(counts, CELL_NAMES[positive], strict=True)
    ]
    return Grid("Counts", headings, headings, cells, "Predicted", "Actual")
