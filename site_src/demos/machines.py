"""Test a machine on 100 patients

Choose machine A, then swap its answers: right and wrong change places. Next choose D, which calls
everybody healthy, and make the disease rare. A, B and C are taken to be equally accurate on ill
and healthy patients.
"""

from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np
from demos._dot_plot import build_case_tables, build_dot_grid, create_dot_marks

from pycore.demo import Choice, Frame, IntSlider, Readout, State, Toggle
from pycore.metrics import Detection
from pycore.show import percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

PATIENT_COUNT = 100
CORRECT_COUNTS = {"A": 6, "B": 89, "C": 56}
MACHINES = {"A": "A", "B": "B", "C": "C", "D": "D: always “healthy”"}


class Settings(State):
    machine = Choice("Machine", MACHINES, "B")
    swap = Toggle("Swap its answers")
    ill = IntSlider("Prevalence (%)", 0, PATIENT_COUNT, 30, step=1, tone="orange")


def compute_detection(machine: str, ill_count: int, swap: bool = False) -> Detection:
    """Return the confusion counts of `machine`. `swap` inverts every prediction."""
    healthy_count = PATIENT_COUNT - ill_count
    tp, tn = 0, healthy_count
    if machine in CORRECT_COUNTS:
        tp = round(Fraction(CORRECT_COUNTS[machine] * ill_count, PATIENT_COUNT))
        tn = CORRECT_COUNTS[machine] - tp
    if swap:
        tp, tn = ill_count - tp, healthy_count - tn
    return Detection(tp=tp, fn=ill_count - tp, tn=tn, fp=healthy_count - tn)


def frame(s: Settings) -> Frame:
    detections = {
        name: compute_detection(name, s.ill, s.swap and name == s.machine) for name in MACHINES
    }
    selected, healthy_count = detections[s.machine], PATIENT_COUNT - s.ill
    tp, fn, tn, fp = map(int, (selected.tp, selected.fn, selected.tn, selected.fp))
    is_correct = [True] * tp + [False] * fn + [True] * tn + [False] * fp
    rows = -np.arange(len(detections))
    accuracies = [detection.accuracy for detection in detections.values()]
    tones = ["green" if name == s.machine else "grey" for name in detections]
    labels = [
        percent(detection.accuracy) + (" swapped" if s.swap and name == s.machine else "")
        for name, detection in detections.items()
    ]
    return Frame(
        f"Machine {s.machine}{', with its answers swapped,' if s.swap else ''} is right about "
        f"{tp + tn} of the {PATIENT_COUNT} patients: {tp} of the {s.ill} ill, "
        f"and {tn} of the {healthy_count} healthy.",
        build_case_tables(
            build_dot_grid(["orange"] * s.ill + ["blue"] * healthy_count, column_count=20),
            is_correct,
        )
        | {
            "bars": {"x": accuracies, "x2": 0, "y": rows - 0.3, "y2": rows + 0.3, "tone": tones},
            "scores": {"x": accuracies, "y": rows, "label": labels, "tone": tones},
        },
        {
            "accuracy": Readout(
                "Accuracy", percent(selected.accuracy), "right ÷ all", "green", linked="right"
            ),
            "error_rate": Readout(
                "Error rate", percent(selected.error_rate), "wrong ÷ all", linked="wrong"
            ),
            "found": Readout("Ill and found", f"{tp} of {s.ill}", tone="orange"),
        },
    )


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    patients = Plot("The patients", Axis("", (-0.6, 19.6)), Axis("", (-4.6, 0.6)), 130, top=24)
    machine_axis = Axis("", (-3.5, 0.5), {-row: name for row, name in enumerate(MACHINES)})
    accuracy_axis = Axis("", (0, 1.42), [0, 0.5, 1], "%")
    bars = Plot("Accuracy of each machine", accuracy_axis, machine_axis, height=130, left=24)
    return {
        "patients": patients.of(
            *create_dot_marks(patients, size=140),
            patients.key("cases", "● ill", "orange"),
            patients.key("cases", "■ healthy", "blue", start=0.2),
            patients.key("wrong", "× wrong answer", start=0.55),
        ),
        "accuracies": bars.of(
            bars.boxes("bars", "tone"), bars.labels("scores", "tone", align="left", dx=5)
        ),
    }
