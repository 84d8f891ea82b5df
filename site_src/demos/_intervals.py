"""Decision regions for demos with one predictor, as intervals of x."""

from math import inf

import numpy as np

from pycore.binormal import Binormal
from pycore.demo import Table
from pycore.show import decimal


def build_interval_table(model: Binormal, cut: float, x_limit: float) -> Table:
    """Split [-x_limit, x_limit] at the decision boundaries for the log-odds threshold `cut`.

    The columns are each interval's bounds, `x` and `x2`, and the `tone` of its predicted class.
    """
    boundaries = [x for x in model.boundaries(cut) if abs(x) < x_limit]
    starts, bounds = np.array([-x_limit, *boundaries]), np.array([*boundaries, x_limit])
    region = model.positive_region(cut)
    is_positive = [
        any(low < midpoint < high for low, high in region) for midpoint in (starts + bounds) / 2
    ]
    return {"x": starts, "x2": bounds, "tone": np.where(is_positive, "orange", "blue")}


def build_interval_labels(intervals: Table, class_names: dict[str, str], min_width: float) -> Table:
    """Return a centred label for each interval, empty if it is narrower than `min_width`.

    `class_names` maps a tone to the name of its class.
    """
    labels = [f"say {class_names[tone]}" for tone in intervals["tone"]]
    return {
        "x": (intervals["x"] + intervals["x2"]) / 2,
        "label": np.where(intervals["x2"] - intervals["x"] < min_width, "", labels),
        "tone": intervals["tone"],
    }


def format_region(region: list[tuple[float, float]]) -> str:
    """Describe a union of intervals in English, such as "below x = 0.50"."""

    def format_interval(low: float, high: float) -> str:
        if low == -inf:
            return "everywhere" if high == inf else f"below x = {decimal(high, 2)}"
        if high == inf:
            return f"above x = {decimal(low, 2)}"
        return f"between x = {decimal(low, 2)} and {decimal(high, 2)}"

    return (
        " and ".join(format_interval(*bounds) for bounds in region).replace("-", "−") or "nowhere"
    )
