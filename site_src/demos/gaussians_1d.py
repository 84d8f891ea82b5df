"""From densities to a boundary

The boundary lies where the two weighted curves cross. Raise one prior: the boundary moves away
from that class. Then make one class wider than the other, and count the boundaries.
"""

from typing import TYPE_CHECKING, Self

import numpy as np
from demos._intervals import build_interval_labels, build_interval_table, format_region

from pycore.binormal import Binormal, Normal
from pycore.costs import posterior_of
from pycore.demo import Drag, Frame, Readout, Slider, State, Table, action, stack
from pycore.gaussian import Floats
from pycore.show import decimal, percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

MORE_GROUP, EXAMPLES_GROUP = "More settings", "Examples"
X_LIMIT = 5
X_GRID = np.linspace(-X_LIMIT, X_LIMIT, 101)


class Settings(State):
    prior = Slider("Prior of orange", 0.02, 0.98, 0.5, step=0.02, tone="orange")
    spread_blue = Slider("Blue spread σ", 0.5, 2.5, 0.8, step=0.05, tone="blue")

    spread_orange = Slider(
        "Orange spread σ", 0.5, 2.5, 0.8, step=0.05, tone="orange", group=MORE_GROUP
    )
    mean_orange = Slider(
        "Orange mean μ",
        -3,
        3,
        -1,
        step=0.1,
        tone="orange",
        group=MORE_GROUP,
        drag=Drag("densities", "orange"),
    )
    mean_blue = Slider(
        "Blue mean μ",
        -3,
        3,
        1,
        step=0.1,
        tone="blue",
        group=MORE_GROUP,
        drag=Drag("densities", "blue"),
    )

    @action("Same mean", group=EXAMPLES_GROUP)
    def same_mean(self) -> Self:
        return self.replace(prior=0.5, mean_orange=0, mean_blue=0, spread_orange=0.5, spread_blue=2)

    @action("Blue never wins", group=EXAMPLES_GROUP)
    def never_blue(self) -> Self:
        return self.replace(
            prior=0.86, mean_orange=0, mean_blue=0.5, spread_orange=1.2, spread_blue=0.6
        )


def frame(s: Settings) -> Frame:
    orange, blue = Normal(s.mean_orange, s.spread_orange), Normal(s.mean_blue, s.spread_blue)
    model = Binormal(orange, blue, s.prior)
    boundaries, midpoint = model.boundaries(cut=0), (orange.mean + blue.mean) / 2
    log_odds = model.log_odds(X_GRID)

    # Baseline classifier: threshold at the midpoint of the means.
    orange_left_accuracy = s.prior * orange.cdf(midpoint) + (1 - s.prior) * (1 - blue.cdf(midpoint))
    midpoint_accuracy = (
        orange_left_accuracy if orange.mean <= blue.mean else 1 - orange_left_accuracy
    )

    intervals = build_interval_table(model, cut=0, x_limit=X_LIMIT)
    visible = intervals["x"][1:].tolist()
    count_text = ["is no boundary", "is one boundary", "are two boundaries"][len(boundaries)]
    note = " (off the chart)" if boundaries and not visible else ""
    note = " (one is off the chart)" if len(boundaries) > len(visible) > 0 else note
    return Frame(
        f"There {count_text}{note}. "
        f"Orange is chosen {format_region(model.positive_region(cut=0))}.",
        {
            "densities": build_curve_table(orange.density(X_GRID), blue.density(X_GRID)),
            "weighted": build_curve_table(
                s.prior * orange.density(X_GRID), (1 - s.prior) * blue.density(X_GRID)
            ),
            "posteriors": build_curve_table(posterior_of(log_odds), posterior_of(-log_odds)),
            "orange": {"x": orange.mean, "y": orange.density(orange.mean)},
            "blue": {"x": blue.mean, "y": blue.density(blue.mean)},
            "odds": {"x": X_GRID, "y": np.exp(log_odds.clip(-30, 30))},  # Avoids overflow.
            "even": {"y": 1},
            "regions": {**intervals, "y": 0, "y2": 2},
            "choices": {
                **build_interval_labels(intervals, {"orange": "orange", "blue": "blue"}, 2.9),
                "y": 0.9,
            },
            "boundaries": {"x": visible},
            "half": {"y": 0.5},
        },
        {
            "boundaries": Readout("Boundaries", str(len(boundaries))),
            "accuracy": Readout("Bayes' rule", percent(model.accuracy(cut=0), 1), "accuracy"),
            "midway": Readout(
                "Midway rule", percent(midpoint_accuracy, 1), f"split at {decimal(midpoint, 2)}"
            ),
        },
    )


def build_curve_table(orange: Floats, blue: Floats) -> Table:
    return stack(
        {"x": X_GRID, "y": orange.round(4), "tone": "orange"},
        {"x": X_GRID, "y": blue.round(4), "tone": "blue"},
    )


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    x = Axis("predictor x", (-X_LIMIT, X_LIMIT))
    densities = Plot("Class densities", x, Axis("density", (0, 0.9)), 190, top=24)
    weighted = Plot("Prior × density", x, Axis("prior × density", (0, 0.9)), 190, top=24)
    posteriors = Plot("Posteriors", x, Axis("posterior", (-0.02, 1.02), [0, 0.5, 1]), 170)
    odds_axis = Axis("odds", (1e-3, 1e3), [0.01, 1, 100], "~g", log=True)
    odds = Plot("Odds of orange against blue", x, odds_axis, 170)
    return {
        "densities": densities.of(
            densities.area("densities", "tone"),
            densities.line("densities", "tone"),
            densities.points("orange", "orange"),
            densities.points("blue", "blue"),
            densities.key("densities", "━━ orange", "orange"),
            densities.key("densities", "- - blue", "blue", start=0.3),
        ),
        "weighted": weighted.of(
            weighted.boxes("regions", "tone", opacity=0.08),
            weighted.area("weighted", "tone"),
            weighted.line("weighted", "tone"),
            weighted.verticals("boundaries"),
            weighted.labels("choices", "tone", fontWeight="bold", dy=-12),
        ),
        "posteriors": posteriors.of(
            posteriors.boxes("regions", "tone", opacity=0.08),
            posteriors.horizontals("half", "grey", strokeWidth=1, strokeDash=[3, 3]),
            posteriors.line("posteriors", "tone"),
            posteriors.verticals("boundaries"),
        ),
        "odds": odds.of(
            odds.horizontals("even", "grey", strokeWidth=1, strokeDash=[3, 3]),
            odds.line("odds", "purple"),
            odds.verticals("boundaries"),
        ),
    }
