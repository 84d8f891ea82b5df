"""Read a confusion matrix

Each dot is one case, and the shaded diagonal holds the right answers. Copy the cases of one class.
The rates do not change, but that class's bar gets wider and pulls the accuracy towards it.
Above 600 cases the dots are left out.
"""

from typing import TYPE_CHECKING

import numpy as np
from demos._detection import create_readout, to_coordinate
from demos._matrix_chart import build_matrix_tables, create_matrix_chart

from pycore import DataError
from pycore.demo import Cell, Choice, Counts, Frame, Grid, IntSlider, State, Table, Toggle
from pycore.metrics import ConfusionMatrix
from pycore.show import decimal, percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

CLASS_NAMES, TONES = ["A", "B", "C"], ["orange", "blue", "green"]


class Settings(State):
    copies = IntSlider("Copies of one class", 1, 20, 1, step=1)
    rates = Toggle("Show rates")
    counts = Counts(
        "Counts before copying",
        ((5, 2, 0), (3, 15, 1), (2, 3, 4)),
        rows=CLASS_NAMES,
        columns=CLASS_NAMES,
        row_title="Predicted",
        column_title="Actual",
        high=999,
        group="Edit",
    )
    copied = Choice("Class to copy", {name: name for name in CLASS_NAMES}, group="More")
    transposed = Toggle("Transpose the matrix", group="More")


def frame(s: Settings) -> Frame:
    factors = [s.copies if name == s.copied else 1 for name in CLASS_NAMES]
    matrix = ConfusionMatrix((np.array(s.counts) * factors).tolist(), CLASS_NAMES)
    if not matrix.total:
        raise DataError("The matrix is empty. Put at least one case in it.")
    counts = build_grid(
        "Counts", [[Cell(f"{n:,}") for n in row] for row in matrix.counts], matrix, s
    )
    rates = build_grid(
        "Rates", [[Cell(decimal(rate, 2)) for rate in row] for row in matrix.rates], matrix, s
    )
    chart_grid, readout_grid = (rates, counts) if s.rates else (counts, rates)
    prevalence = matrix.class_sizes[CLASS_NAMES.index(s.copied)] / matrix.total
    return Frame(
        f"Class {s.copied} has {percent(prevalence)} of the {matrix.total:,} cases. "
        f"The diagonal holds {matrix.correct:,} cases, "
        f"so the accuracy is {percent(matrix.accuracy, 1)}. "
        f"Each {'row' if s.transposed else 'column'} is one actual class.",
        build_matrix_tables(chart_grid, orient_matrix(matrix.counts, s))
        | build_class_bar_tables(matrix),
        {
            "accuracy": create_readout(
                "Accuracy", matrix.accuracy, f"{matrix.correct}/{matrix.total}", linked="AA BB CC"
            ),
            "balanced": create_readout("Mean", matrix.balanced_accuracy, "of the rates", "purple"),
            "matrix": readout_grid,
        },
    )


def orient_matrix[T](rows: list[list[T]], s: Settings) -> list[list[T]]:
    """Return `rows`, transposed if `s.transposed` is set."""
    return [list(column) for column in zip(*rows, strict=True)] if s.transposed else rows


def build_grid(label: str, cells: list[list[Cell]], matrix: ConfusionMatrix, s: Settings) -> Grid:
    """Return `cells` as a grid, coloured by actual class, with the diagonal highlighted.

    A cell's link key is its predicted class, then its actual class, as in "CA".
    """
    cells = [
        [
            cell._replace(tone=TONES[j], lit=i == j, linked=CLASS_NAMES[i] + CLASS_NAMES[j])
            for j, cell in enumerate(row)
        ]
        for i, row in enumerate(cells)
    ]
    predicted = [Cell(name, tone=tone) for name, tone in zip(CLASS_NAMES, TONES, strict=True)]
    sizes = zip(predicted, matrix.class_sizes, strict=True)
    actual = [heading._replace(note=f"n = {size}") for heading, size in sizes]
    if s.transposed:
        return Grid(label, actual, predicted, orient_matrix(cells, s), "Actual", "Predicted")
    return Grid(label, predicted, actual, cells, "Predicted", "Actual")


def build_class_bar_tables(matrix: ConfusionMatrix) -> dict[str, Table]:
    """Return one bar per class: width is prevalence and height is recall, so area is accuracy."""
    edges = np.cumsum([0, *matrix.class_sizes]) / matrix.total
    heights = [to_coordinate(accuracy) for accuracy in matrix.per_class_accuracies]
    centres = (edges[:-1] + edges[1:]) / 2
    names = np.where(np.diff(edges) > 0.04, CLASS_NAMES, "")
    bounds = {"x": edges[:-1], "x2": edges[1:], "y": heights, "y2": 0}
    return {
        "classes": bounds | {"tone": TONES, "linked": [2 * name for name in CLASS_NAMES]},
        "names": {"x": centres, "y": 0.07, "label": names},
        "accuracy": {"y": to_coordinate(matrix.accuracy)},
        "mean": {"y": to_coordinate(matrix.balanced_accuracy)},
    }


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    bars = Plot(
        "Accuracy is the shaded area",
        Axis("share of all cases", (0, 1), format="%"),
        Axis("per-class accuracy", (0, 1), [0, 0.25, 0.5, 0.75, 1], ".2f"),
        left=54,
        top=24,
    )
    return {
        "matrix": create_matrix_chart("Confusion matrix"),
        "classes": bars.of(
            bars.boxes("classes", "tone", opacity=0.35),
            bars.horizontals("accuracy", strokeWidth=2),
            bars.horizontals("mean", "purple", strokeWidth=2, strokeDash=[4, 3]),
            bars.labels("names", fontWeight="bold"),
            bars.key("accuracy", "━━ accuracy"),
            bars.key("mean", "- - mean of the rates", "purple", start=0.4),
        ),
    }
