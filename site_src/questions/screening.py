"""Goal for `roc`: maximize specificity, subject to 95% sensitivity, with the Usual preset."""

from demos.roc import Settings

from pycore.practice import Verdict
from pycore.show import percent

MIN_SENSITIVITY = 0.95
FPR_TOLERANCE = 0.01  # Large enough for one slider step to pass.


def goal(s: Settings) -> Verdict:
    model, expected_model = s.model(), Settings.usual.apply(s).model()
    if model != expected_model:
        return Verdict(False, "Press Reset, then move only the threshold.")
    tpr, fpr = model.rates(s.cut())
    summary = f"Sensitivity is {percent(tpr, 2)} and specificity is {percent(1 - fpr, 1)}."
    if tpr < MIN_SENSITIVITY:
        return Verdict(False, f"{summary} The test still misses too many ill patients.")
    if fpr > model.rates(model.cut_for(tpr=MIN_SENSITIVITY)).fpr + FPR_TOLERANCE:
        return Verdict(False, f"{summary} You can keep 95% with fewer false alarms.")
    return Verdict(True, f"{summary} That is the price of finding 95% of the ill patients.")
