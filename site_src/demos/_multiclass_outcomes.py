"""The outcomes of each scheme in the `multiclass` demo: a class, or an ambiguous result.

`pycore.multiclass` returns discrete predictions. Smooth contours need a continuous function, so
each outcome has a signed margin that is 0 on the boundary of its region.
"""

from typing import NamedTuple

import numpy as np
from demos._plane import TONES

from pycore import LDA
from pycore.gaussian import Floats
from pycore.multiclass import OneVsAll, OneVsOne

Model = OneVsAll | OneVsOne | LDA
CLASSES = dict(zip("ABC", TONES, strict=True))


class Outcome(NamedTuple):
    """One possible result of a scheme, which applies at the points where `margin` > 0."""

    label: str
    tone: str
    margin: Floats


def compute_outcomes(model: Model, points: Floats, force_class: bool) -> list[Outcome]:
    """Return the three class outcomes at `points`, followed by the ambiguous outcomes.

    With `force_class`, the scheme's tie-breaking rule applies, so no outcome is ambiguous.
    """
    if isinstance(model, LDA):
        return create_class_outcomes(compute_margins(model.predict_log_proba(points).T))
    log_odds = model.model_log_odds(points).T
    if isinstance(model, OneVsAll):
        if force_class:
            return create_class_outcomes(compute_margins(log_odds))
        a, b, c = log_odds
        return [
            *create_class_outcomes(np.min([[a, -b, -c], [-a, b, -c], [-a, -b, c]], axis=1)),
            Outcome("none", "grey", -log_odds.max(axis=0)),
            Outcome("A and B", "purple", np.min([a, b, -c], axis=0)),
            Outcome("A and C", "purple", np.min([a, -b, c], axis=0)),
            Outcome("B and C", "purple", np.min([-a, b, c], axis=0)),
            Outcome("all three", "purple", log_odds.min(axis=0)),
        ]
    b_a, c_a, c_b = log_odds  # b_a > 0 where B beats A.
    wins_both = np.min([[-b_a, -c_a], [b_a, -c_b], [c_a, c_b]], axis=1)
    if force_class:  # Ties resolve to the first class, so A is the complement of B and C.
        return create_class_outcomes(np.vstack([-wins_both[1:].max(axis=0), wins_both[1:]]))
    # A three-way tie is a cycle of pairwise wins, in either direction.
    cycles = np.min([[b_a, c_b, -c_a], [-b_a, -c_b, c_a]], axis=1)
    return [
        *create_class_outcomes(wins_both),
        *(Outcome("tie", "purple", cycle) for cycle in cycles),
    ]


def compute_margins(scores: Floats) -> Floats:
    """Return each class's score minus the maximum of the other two. Shape: (3, n_points)."""
    return np.array([scores[i] - np.maximum(scores[i - 1], scores[i - 2]) for i in range(3)])


def create_class_outcomes(margins: Floats) -> list[Outcome]:
    return [
        Outcome(name, CLASSES[name], margin) for name, margin in zip(CLASSES, margins, strict=True)
    ]
