"""Six matrices, six points

The top row of a rate matrix is one point in the ROC plane. Matrices 1 to 3 are one classifier at
three thresholds, and 4 to 6 are another. Choose matrix 1 and make the positives rare: its accuracy
climbs, though it is only guessing.
"""

from fractions import Fraction
from typing import TYPE_CHECKING

from demos._detection import CELL_NAMES, TONES, create_readout
from demos._matrix_chart import build_matrix_tables, create_matrix_chart
from demos._rate_plane import create_rate_plot, resize_plane

from pycore.curves import auc_of_points
from pycore.demo import Cell, Choice, Frame, Grid, Slider, State, Table
from pycore.metrics import Detection
from pycore.show import decimal, percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

PERCENTAGES = [(5, 5), (50, 50), (92, 92), (50, 100), (5, 95), (0, 50)]
POINTS = {  # (FPR, TPR)
    str(i): (Fraction(fpr, 100), Fraction(tpr, 100)) for i, (fpr, tpr) in enumerate(PERCENTAGES, 1)
}
CLASSIFIERS = [["1", "2", "3"], ["4", "5", "6"]]


class Settings(State):
    matrix = Choice("Matrix", {name: name for name in POINTS})
    prevalence = Slider("Prevalence (%)", 1, 99, 50, step=1)


def frame(s: Settings) -> Frame:
    fpr, tpr = POINTS[s.matrix]
    detection = Detection.from_rates(
        sensitivity=tpr, specificity=1 - fpr, prevalence=s.prevalence / 100
    )
    cells = [
        [
            Cell(
                decimal(getattr(detection, f"{name.lower()}r"), 2),
                f"{name}R",
                tone,
                lit="P" in name,
                linked=name.lower(),
            )
            for name, tone in zip(row, TONES.values(), strict=True)
        ]
        for row in CELL_NAMES["A"]
    ]
    headings = [Cell("+", "positive", "orange"), Cell("−", "negative", "blue")]
    counts = [[int(100 * tpr), int(100 * fpr)], [int(100 - 100 * tpr), int(100 - 100 * fpr)]]
    classifier_points = [
        POINTS[name] for name in next(matrices for matrices in CLASSIFIERS if s.matrix in matrices)
    ]
    verdict = (
        "It treats both classes alike, so it is on the diagonal: it is only guessing."
        if tpr == fpr
        else "It treats the classes differently, so it is above the diagonal."
    )
    return Frame(
        f"Matrix {s.matrix} says “positive” for {percent(tpr)} of the positives and "
        f"{percent(fpr)} of the negatives. {verdict}",
        build_matrix_tables(Grid("Rates", headings, headings, cells, "Predicted", "Actual"), counts)
        | {
            "diagonal": build_curve_table([]),
            "curve": build_curve_table(classifier_points),
            "points": {**build_point_table(list(POINTS.values())), "label": list(POINTS)},
            "chosen": {**build_point_table([(fpr, tpr)]), "label": s.matrix},
        },
        {
            "accuracy": create_readout(
                "Accuracy", detection.accuracy, f"{s.prevalence:g}% positive"
            ),
            "balanced": create_readout("Balanced", detection.balanced_accuracy, "accuracy"),
            "auc": create_readout("Shaded area", auc_of_points(classifier_points), "AUC", "purple"),
        },
    )


def build_point_table(points: list[tuple[Fraction, Fraction]]) -> dict[str, list[float]]:
    return {"x": [float(x) for x, _ in points], "y": [float(y) for _, y in points]}


def build_curve_table(points: list[tuple[Fraction, Fraction]]) -> Table:
    """Return the ROC polyline from (0, 0) through `points` to (1, 1)."""
    return build_point_table(
        [(Fraction(0), Fraction(0)), *sorted(points), (Fraction(1), Fraction(1))]
    )


def charts() -> dict[str, AnyChart]:
    plane = create_rate_plot("ROC plane", "false positive rate", "true positive rate")
    return {
        "matrix": create_matrix_chart("Rate matrix"),
        "plane": resize_plane(
            plane.of(
                plane.area("curve", "purple", opacity=0.1),
                plane.line("diagonal", "grey", strokeWidth=1, strokeDash=[3, 3]),
                plane.line("curve", "purple"),
                plane.points("points", "grey", size=250, opacity=1, clip=False),
                plane.labels("points", "paper", fontWeight="bold"),
                plane.points("chosen", "purple", shape="circle", size=520, opacity=1, clip=False),
                plane.labels("chosen", "paper", fontWeight="bold"),
                plane.key("diagonal", "··· guessing", "grey"),
            )
        ),
    }
