"""Goal for `dragged_line`: maximize the accuracy on blue, subject to at least 70% on orange."""

from demos.dragged_line import CLASS_SIZE, MIN_ORANGE_ACCURACY, Settings, compute_pareto_front

from pycore.practice import Verdict
from pycore.show import percent


def goal(s: Settings) -> Verdict:
    orange, blue = s.count_correct()
    min_orange = round(MIN_ORANGE_ACCURACY * CLASS_SIZE)
    summary = (
        f"You have {percent(orange / CLASS_SIZE)} on orange "
        f"and {percent(blue / CLASS_SIZE)} on blue."
    )
    if orange < min_orange:
        return Verdict(False, f"{summary} Orange needs at least {percent(MIN_ORANGE_ACCURACY)}.")
    if blue < compute_pareto_front()[min_orange - 1]:
        return Verdict(False, f"{summary} Another line does better on blue.")
    return Verdict(
        True,
        f"{summary} No line with {percent(MIN_ORANGE_ACCURACY)} on orange does better on blue.",
    )
