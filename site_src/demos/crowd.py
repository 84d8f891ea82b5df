"""Test a crowd

Orange circles are ill and blue squares are well. Look only at the people who test positive: how
many are ill? Make the illness rarer. The test is the same, but false alarms fill that group. The
picture is rounded to whole people.
"""

from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np
from demos._detection import create_readout, to_coordinate

from pycore.curves import precision_of_rates
from pycore.demo import Cell, Drag, Frame, Grid, Slider, State, Table, stack
from pycore.metrics import Detection
from pycore.show import decimal, percent
from pycore.undefined import Undefined

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

POPULATION_SIZE, COLUMN_COUNT, ROW_COUNT = 1000, 40, 33  # Includes the rows of two headings.
PREVALENCES = np.geomspace(0.1, 50, 50)


class Settings(State):
    prevalence = Slider("Prevalence (% ill)", 0.1, 50, 20, log=True, drag=Drag("curve", "point"))
    sensitivity = Slider("Sensitivity (%)", 0, 100, 80, step=1, tone="orange")
    specificity = Slider("Specificity (%)", 50, 100, 97, step=0.5, tone="blue")


def frame(s: Settings) -> Frame:
    tpr, tnr = s.sensitivity / 100, s.specificity / 100
    detection = Detection.from_rates(
        sensitivity=tpr, specificity=tnr, prevalence=s.prevalence / 100
    )
    ill_count = round_count(detection.tp + detection.fn, POPULATION_SIZE)
    tp, fp = round_count(tpr, ill_count), round_count(1 - tnr, POPULATION_SIZE - ill_count)
    fn, tn = ill_count - tp, POPULATION_SIZE - ill_count - fp
    negatives_top = 2 + np.ceil((tp + fp) / COLUMN_COUNT) + 4  # First row of negative results.
    precision_text = (
        "Nobody can test positive, so the precision is undefined."
        if isinstance(detection.precision, Undefined)
        else f"After a positive test, the chance of being ill is {percent(detection.precision, 1)}."
    )
    expected_cells = [
        [
            Cell(
                decimal(POPULATION_SIZE * getattr(detection, name.lower()), 1),
                name,
                tone,
                linked=name.lower(),
            )
            for name, tone in row
        ]
        for row in ([("TP", "orange"), ("FP", "blue")], [("FN", "orange"), ("TN", "blue")])
    ]
    classes = [Cell("ill", tone="orange"), Cell("well", tone="blue")]
    return Frame(
        f"Of {POPULATION_SIZE:,} people, about {tp} ill and {fp} well people test positive. "
        f"{precision_text}",
        {
            "ill": stack(
                build_dot_rows(0, tp, 2, "tp"), build_dot_rows(0, fn, negatives_top, "fn")
            ),
            "well": stack(
                build_dot_rows(tp, fp, 2, "fp"), build_dot_rows(fn, tn, negatives_top, "tn")
            ),
            "positives": {
                "x": -0.3,
                "x2": COLUMN_COUNT + 0.3,
                "y": -1.2,
                "y2": negatives_top - 3.8,
            },
            "headings": {
                "x": 0.2,
                "y": [0.3, negatives_top - 1.7],
                "label": [
                    f"Test positive: {tp} ill, {fp} well",
                    f"Test negative: {fn} ill, {tn} well",
                ],
            },
            "curve": {"x": PREVALENCES, "y": precision_of_rates(tpr, 1 - tnr, PREVALENCES / 100)},
            "point": {"x": s.prevalence, "y": to_coordinate(detection.precision)},
            "sensitivity": {"y": tpr},
        },
        {
            "precision": create_readout(
                "Precision", detection.precision, "P(ill | positive)", "purple", "tp fp"
            ),
            "recall": create_readout(
                "Sensitivity", detection.sensitivity, "P(positive | ill)", "orange", "tp fn"
            ),
            "accuracy": create_readout(
                "Accuracy", detection.accuracy, "of the test", linked="tp tn"
            ),
            "baseline": create_readout(
                "“All well”", detection.accuracy_of_always_negative, "accuracy", linked="tn fp"
            ),
            "expected": Grid(
                "Average counts",
                ["positive", "negative"],
                classes,
                expected_cells,
                "Predicted",
                "Actual",
            ),
        },
    )


def round_count(fraction: float | Fraction, size: int) -> int:
    """Return `fraction` × `size`, rounded half up after removing floating-point error."""
    return int(decimal(round(float(fraction) * size, 9), 0))


def build_dot_rows(start_index: int, count: int, top: float, cell: str) -> Table:
    """Return one dashed segment per row, with one dash per person: faster than 1,000 marks."""
    rows = np.arange(
        start_index // COLUMN_COUNT, (start_index + count - 1) // COLUMN_COUNT + 1 if count else 0
    )
    starts = np.maximum(start_index - rows * COLUMN_COUNT, 0)
    ends = np.minimum(start_index + count - rows * COLUMN_COUNT, COLUMN_COUNT)
    y = top + rows + 0.3
    return {"x": starts + 0.5, "x2": ends, "y": y, "y2": y, "linked": cell}


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    crowd = Plot(
        "1,000 people", Axis("", (-0.5, COLUMN_COUNT + 0.5)), Axis("", (ROW_COUNT - 1, -1.5)), 278
    )
    pitch = crowd.of().width / (COLUMN_COUNT + 1)
    dash_style = {"strokeDash": [0.01, pitch - 0.01]}
    ticks = {0.1: "0.1%", 1: "1%", 10: "10%", 50: "50%"}
    curve = Plot(
        "The same test at every prevalence",
        Axis("prevalence (log scale)", (0.1, 50), ticks, log=True),
        Axis("probability", (0, 1.02), [0, 0.25, 0.5, 0.75, 1], "%"),
        278,
        left=54,
        top=24,
    )
    return {
        "crowd": crowd.of(
            crowd.boxes("positives", "purple", filled=False, strokeWidth=1.5, cornerRadius=4),
            crowd.segments("ill", "orange", strokeCap="round", strokeWidth=6.8, **dash_style),
            crowd.segments("well", "blue", strokeCap="square", strokeWidth=4.4, **dash_style),
            crowd.labels("headings", align="left", fontWeight="bold"),
        ),
        "curve": curve.of(
            curve.horizontals("sensitivity", "orange", strokeDash=[4, 3]),
            curve.line("curve", "purple"),
            curve.points("point", "purple", size=130, clip=False),
            curve.key("sensitivity", "- - sensitivity", "orange"),
            curve.key("curve", "━━ precision", "purple", start=0.45),
        ),
    }
