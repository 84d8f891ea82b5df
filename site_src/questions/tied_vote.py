"""Goal for `multiclass`: find a point where one-vs-one voting is tied."""

from demos.multiclass import Settings, fit_model

from pycore.multiclass import OneVsOne
from pycore.practice import Verdict


def goal(s: Settings) -> Verdict:
    model, _ = fit_model(s.scheme, s.centres)
    if not isinstance(model, OneVsOne):
        return Verdict(False, "Choose the one-vs-one scheme first.")
    a, b, c = model.votes([s.case])[0]
    return Verdict(bool(model.tied([s.case])[0]), f"The votes are A: {a}, B: {b} and C: {c}.")
