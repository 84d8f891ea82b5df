"""Question: one metric of a random confusion matrix. The other metrics are the distractors."""

from itertools import pairwise
from random import Random

from demos._detection import METRIC_DEFINITIONS, MetricDefinition, format_counts

from pycore.metrics import ConfusionMatrix, Detection
from pycore.practice import Answer, Variant
from pycore.show import decimal

CLASSES = ["A", "B"]


def question(rng: Random) -> Variant:
    name, positive = rng.choice(list(METRIC_DEFINITIONS)), rng.choice(CLASSES)
    counts = generate_counts(rng)
    detection = ConfusionMatrix(counts, CLASSES).detection(positive)
    value = getattr(detection, name)
    definition = METRIC_DEFINITIONS[name]
    mistakes = [
        (getattr(detection, key), f"That is the {format_metric_name(other)}: {other.formula}.")
        for key, other in METRIC_DEFINITIONS.items()
        if key != name
    ]
    mistakes.append(
        (getattr(detection.swapped(), name), f"Check the positive class: it is {positive}.")
    )
    table: list[list[str | int]] = [
        ["", "Actual A", "Actual B"],
        ["Predicted A", *counts[0]],
        ["Predicted B", *counts[1]],
    ]
    return Variant(
        [table, f"Class {positive} is positive. What is the {format_metric_name(definition)}?"],
        answer=Answer(value, mistakes=mistakes),
        hints=[
            f"Name the four cells first. TP is predicted {positive} and actually {positive}.",
            f"The {format_metric_name(definition)} is {definition.formula}.",
        ],
        solution=[
            format_counts(detection),
            f"{definition.formula} = {definition.format_fraction(detection)} = {decimal(value)}.",
        ],
    )


def generate_counts(rng: Random) -> list[list[int]]:
    """Rejection-sample counts with distinct metrics, so each distractor identifies one mistake."""
    while True:
        tp, tn = rng.randint(20, 90), rng.randint(20, 90)
        fp, fn = rng.randint(2, 40), rng.randint(2, 40)
        detection = Detection(tp=tp, fp=fp, fn=fn, tn=tn)
        values = [getattr(detection, name) for name in (*METRIC_DEFINITIONS, "npv")]
        values.append(detection.swapped().f1_from_counts)
        if all(high - low > 0.011 for low, high in pairwise(sorted(values))):
            return [[tp, fp], [fn, tn]]


def format_metric_name(definition: MetricDefinition) -> str:
    """Return the label for use mid-sentence: lower case, unless it is an abbreviation."""
    return definition.label if definition.label.isupper() else definition.label.lower()
