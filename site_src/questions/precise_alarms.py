"""Goal for `precision_recall`: maximize recall, subject to 50% precision at 1% prevalence."""

from demos._detection import to_coordinate
from demos.precision_recall import THRESHOLD_STEP, Settings

from pycore.practice import Verdict
from pycore.show import percent

PREVALENCE, MIN_PRECISION = 1, 0.5


def goal(s: Settings) -> Verdict:
    if (s.prevalence, s.gap) != (PREVALENCE, Settings().gap):
        return Verdict(False, f"Set prevalence to {PREVALENCE} and the gap to {Settings().gap}.")
    detection = s.compute_detection(s.threshold)
    summary = (
        f"Precision is {percent(detection.precision, 1)} "
        f"and recall is {percent(detection.recall, 1)}."
    )
    if to_coordinate(detection.precision) < MIN_PRECISION:
        return Verdict(False, f"{summary} Too many alarms are false.")
    if to_coordinate(s.compute_detection(s.threshold - THRESHOLD_STEP).precision) >= MIN_PRECISION:
        return Verdict(False, f"{summary} That is precise enough, but the recall can be better.")
    return Verdict(True, f"{summary} To get this precision, you had to miss most of the positives.")
