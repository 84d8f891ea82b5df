"""What each label costs

The lower line is the cheaper label. Lending to a bad business costs far more than refusing a good
one, so the lines cross at the far right. Lower that cost, and watch the crossing move. With equal
costs, it is in the middle.
"""

from fractions import Fraction
from typing import TYPE_CHECKING, Self

import numpy as np

from pycore.costs import cheapest_labels, expected_costs, posterior_of_odds, threshold_from_costs
from pycore.demo import Drag, Frame, IntSlider, Readout, State, Table, action
from pycore.show import decimal

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

DECISIONS = {"orange": "lend", "blue": "refuse"}


class Settings(State):
    good = IntSlider(
        "Posterior of good (%)",
        0,
        100,
        90,
        step=2,
        tone="orange",
        drag=Drag("lines", "posterior", "stops"),
    )
    miss_bad = IntSlider("Lend to bad (£)", 1, 10_000, 5000, log=True, tone="blue")
    miss_good = IntSlider("Refuse good (£)", 1, 10_000, 20, log=True, tone="orange")

    @action("Equal costs")
    def equal(self) -> Self:
        return self.replace(miss_bad=self.miss_good)


def frame(s: Settings) -> Frame:
    p = Fraction(s.good, 100)
    posteriors, costs = {"orange": p, "blue": 1 - p}, {"orange": s.miss_good, "blue": s.miss_bad}
    expected, cheapest = expected_costs(posteriors, costs), cheapest_labels(posteriors, costs)
    lend_cost, refuse_cost = expected["orange"], expected["blue"]
    odds = threshold_from_costs(miss_numerator=s.miss_good, miss_denominator=s.miss_bad)
    crossing = float(posterior_of_odds(odds))
    # Round up to a 1-2-5 series, so that the axis rarely changes with a cost.
    y_limit = min(
        limit
        for n in range(5)
        for limit in (10**n, 2 * 10**n, 5 * 10**n)
        if limit >= max(costs.values())
    )

    error_count = {"orange": 100 - s.good, "blue": s.good}[cheapest[0]]
    verdict = f"It is cheaper to {DECISIONS[cheapest[0]]}, which is wrong for {error_count} in 100."
    if len(cheapest) > 1:
        verdict = "That is a tie, and a tie goes to blue: refuse."
    return Frame(
        f"On average, lending costs {format_pounds(lend_cost)} "
        f"and refusing costs {format_pounds(refuse_cost)}. {verdict}",
        {
            "height": {"y": [-0.04 * y_limit, 1.04 * y_limit]},
            "lines": {
                "x": [0, 1, 0, 1],
                "y": [s.miss_bad, 0, 0, s.miss_good],
                "tone": ["orange", "orange", "blue", "blue"],
            },
            "regions": {
                "x": [0, crossing],
                "x2": [crossing, 1],
                "y": -y_limit,
                "y2": 2 * y_limit,
                "tone": ["blue", "orange"],
            },
            "crossing": {"x": crossing, "x2": crossing, "y": 0, "y2": y_limit},
            "prices": {
                "x": p,
                "y": [lend_cost, refuse_cost],
                "tone": ["orange", "blue"],
                "linked": ["lend", "refuse"],
            },
            "posterior": {"x": p},
            "stops": {"x": np.arange(0, 101, 2) / 100, "value": np.arange(0, 101, 2)},
            "names": {
                "x": [0.22, 0.74],
                "y": 1.04 * y_limit,
                "label": [
                    f"● lend: {format_pounds(lend_cost)}",
                    f"■ refuse: {format_pounds(refuse_cost)}",
                ],
                "tone": ["orange", "blue"],
            },
            **build_outcome_tables(s.good),
            "bills": {
                "x": [4.5, 16.5],
                "y": -1.4,
                "label": [
                    f"bill: {format_pounds(100 * cost)}" for cost in (lend_cost, refuse_cost)
                ],
            },
        },
        {
            "lend": Readout(
                "Lend",
                format_pounds(lend_cost),
                f"£{s.miss_bad:,} × {decimal(1 - p, 2)}",
                linked="lend",
            ),
            "refuse": Readout(
                "Refuse",
                format_pounds(refuse_cost),
                f"£{s.miss_good:,} × {decimal(p, 2)}",
                linked="refuse",
            ),
            "crossing": Readout("Lines cross at", decimal(crossing, 4), "the posterior"),
            "odds": Readout("Threshold T", f"{float(odds):.5g}", "on the odds"),
        },
    )


def format_pounds(amount: float | Fraction) -> str:
    return f"£{float(amount):,.2f}".removesuffix(".00")


def build_outcome_tables(good_count: int) -> dict[str, Table]:
    """Return two dot grids of the same 100 businesses: all accepted (left), all refused (right)."""
    index = np.arange(200)
    is_refused, is_good = index >= 100, index % 100 < good_count
    x, y = index % 10 + 12 * is_refused, 9 - index % 100 // 10
    tones, is_error = np.where(is_good, "orange", "blue"), is_good == is_refused
    dots = {"x": x, "y": y, "tone": tones}
    errors = dots | {"linked": np.where(is_refused, "refuse", "lend")}
    return {
        "wrong": {column: values[is_error] for column, values in errors.items()},
        "right": {column: values[~is_error] for column, values in dots.items()},
        "deeds": {"x": [4.5, 16.5], "y": 10.3, "label": ["Lend to all", "Refuse all"]},
        "key": {
            "x": [4.5, 16.5],
            "y": -2.8,
            "label": [f"■ {100 - good_count} bad get a loan", f"● {good_count} good are refused"],
            "tone": ["blue", "orange"],
        },
    }


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    x, y = Axis("posterior of good", (0, 1)), Axis("expected cost (£)", "height")
    lines = Plot("One business", x, y, 224, left=66, top=24)
    outcomes = Plot("100 such businesses", Axis("", (-1, 22)), Axis("", (-3.6, 11)), 224)
    return {
        "lines": lines.of(
            lines.boxes("regions", "tone", opacity=0.08),
            lines.segments("crossing", "grey", strokeDash=[3, 3]),
            lines.verticals("posterior", strokeWidth=1),
            lines.line("lines", "tone"),
            lines.points("prices", "tone", size=80, clip=False),
            lines.labels("names", "tone", fontWeight="bold", dy=-12),
        ),
        "crowd": outcomes.of(
            outcomes.points("right", "tone", size=70, filled=False, strokeWidth=1, opacity=0.7),
            outcomes.points("wrong", "tone", size=90),
            outcomes.labels("deeds", fontWeight="bold"),
            outcomes.labels("bills", fontWeight="bold"),
            outcomes.labels("key", "tone"),
        ),
    }
