"""One map, many boundaries

The thin lines join places with equal odds. Move T: the map stays, and the boundary moves from line
to line. Accuracy is highest at T = 1, but the bill is lowest where T equals the ratio of the costs.
"""

from functools import cache
from math import inf
from typing import TYPE_CHECKING, Self

import numpy as np
from demos._boundaries import PLANE, trace_boundary
from demos._plane import Y_DOMAIN, build_point_table, create_plane_plot

from pycore.costs import posterior_of_odds, threshold_from_costs
from pycore.demo import Drag, Frame, IntSlider, Readout, Slider, State, Table, action, stack
from pycore.discriminant import BayesClassifier
from pycore.gaussian import Floats, covariance_2d, log_density, sample
from pycore.show import decimal, percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

COSTS_GROUP = "Costs"
MIN_THRESHOLD, MAX_THRESHOLD = 0.002, 500
LEVELS = [0.01, 0.1, 1, 10, 100]
GRIP_Y = -3  # The height of the boundary's handle on the map.
MEANS = [(-1.3, -0.2), (1.3, 0.2)]
COVARIANCES = [covariance_2d(1.3, 1.5), covariance_2d(1.3, 1.2)]

# The model is constant: no control affects it.
MODEL = BayesClassifier(MEANS, COVARIANCES, priors=[0.5, 0.5], classes=["orange", "blue"])
GRID_LOG_ODDS = MODEL.log_odds(PLANE.points, numerator="orange")


class Settings(State):
    t = Slider(
        "Threshold T",
        MIN_THRESHOLD,
        MAX_THRESHOLD,
        1,
        log=True,
        sweep=True,
        drag=[Drag("map", "grip", "grip_track"), Drag("bill", "now")],
    )

    miss_blue = IntSlider("Miss blue (£)", 10, 5000, 200, log=True, tone="blue", group=COSTS_GROUP)
    miss_orange = IntSlider(
        "Miss orange (£)", 10, 5000, 20, log=True, tone="orange", group=COSTS_GROUP
    )

    @action("Set T from the costs", group=COSTS_GROUP)
    def from_costs(self) -> Self:
        return self.replace(t=self.compute_optimal_threshold())

    def compute_optimal_threshold(self) -> float:
        t = threshold_from_costs(miss_numerator=self.miss_orange, miss_denominator=self.miss_blue)
        return float(t)


def frame(s: Settings) -> Frame:
    def compute_cost(t: Floats) -> Floats:
        orange, blue = compute_error_fractions(t)
        return 100 * (s.miss_orange * orange + s.miss_blue * blue)

    thresholds = np.geomspace(MIN_THRESHOLD, MAX_THRESHOLD, 61)
    marked_thresholds = np.array([s.t, s.compute_optimal_threshold()])
    costs, (current_cost, min_cost) = compute_cost(thresholds), compute_cost(marked_thresholds)
    orange, blue = (float(fraction[0]) for fraction in compute_error_fractions(marked_thresholds))
    return Frame(
        f"We say orange where the odds are above {s.t:g}. That is right for "
        f"{percent(1 - 2 * orange)} of the orange cases and {percent(1 - 2 * blue)} of the blue.",
        build_static_tables()
        | {
            "boundary": trace_boundary(GRID_LOG_ODDS, np.log(s.t)),
            "grip": locate_grips(np.array([s.t])),
            "height": {"y": [min_cost / 1.5, costs.max() * 1.3]},
            "bills": {"x": thresholds, "y": costs},
            "now": {"x": s.t, "y": current_cost},
            "least": {"x": s.compute_optimal_threshold(), "y": min_cost},
        },
        {
            "posterior": Readout("Posterior", decimal(posterior_of_odds(s.t)), "T / (1 + T)"),
            "accuracy": Readout("Accuracy", percent(1 - orange - blue), "of all cases"),
            "bill": Readout("Bill", f"£{current_cost:,.0f}", "for 100 cases"),
            "least": Readout(
                "Lowest bill", f"£{min_cost:,.0f}", f"at T = {s.compute_optimal_threshold():.3g}"
            ),
        },
    )


def compute_error_fractions(t: Floats) -> tuple[Floats, Floats]:
    """Return P(orange, predicted blue) and P(blue, predicted orange) for each threshold `t`."""
    log_odds, orange_cumulative, blue_cumulative = compute_cumulative_mass()
    split_index = np.searchsorted(log_odds, np.log(t), side="right")
    return orange_cumulative[split_index], blue_cumulative[-1] - blue_cumulative[split_index]


@cache
def compute_cumulative_mass() -> tuple[Floats, Floats, Floats]:
    """Return the sorted log odds on a fine grid, and each class's cumulative probability mass."""
    axis = np.linspace(-8, 8, 161)
    points = np.column_stack([np.repeat(axis, len(axis)), np.tile(axis, len(axis))])
    orange, blue = (np.exp(log_density(points, MEANS[i], COVARIANCES[i])) for i in (0, 1))
    log_odds = MODEL.log_odds(points, numerator="orange")
    order = np.argsort(log_odds)
    orange, blue = (
        np.append(0, density[order].cumsum()) / (2 * density.sum()) for density in (orange, blue)
    )
    return log_odds[order], orange, blue


def locate_grips(thresholds: Floats) -> Table:
    """Return the point where each threshold's boundary crosses y = `GRIP_Y`."""
    x = np.linspace(8, -8, 33)  # Descending, as np.interp needs ascending log odds.
    log_odds = MODEL.log_odds(np.column_stack([x, np.full(len(x), GRIP_Y)]), numerator="orange")
    return {"x": np.interp(np.log(thresholds), log_odds, x), "y": GRIP_Y, "value": thresholds}


@cache
def build_static_tables() -> dict[str, Table]:
    log_levels = np.log(LEVELS)
    lines = [trace_boundary(GRID_LOG_ODDS, level) for level in log_levels]
    top = Y_DOMAIN[1]
    return {
        "bands": {
            "shape": PLANE.bands(GRID_LOG_ODDS, [-inf, *log_levels, inf])["shape"],
            "tone": np.repeat(["blue", "orange"], 3),
            "opacity": [0.28, 0.17, 0.06, 0.06, 0.17, 0.28],
        },
        "levels": stack(*({**line, "path": i} for i, line in enumerate(lines))),
        "level_labels": {
            "x": [line["x"][np.abs(line["y"] - top).argmin()] for line in lines],
            "y": top,
            "label": [f"{level:g}" for level in LEVELS],
        },
        "grip_track": locate_grips(np.array(Settings.t.stops(), dtype=float)),
        "cases": stack(
            build_point_table(sample(MEANS[0], COVARIANCES[0], 30, seed=4), "orange"),
            build_point_table(sample(MEANS[1], COVARIANCES[1], 30, seed=5), "blue"),
        ),
    }


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    odds_plot = create_plane_plot("The odds of orange", top=24)
    threshold_axis = Axis("threshold T", (MIN_THRESHOLD, MAX_THRESHOLD), LEVELS, "~g", log=True)
    cost_axis = Axis(
        "bill (£)",
        "height",
        [digit * 10**n for n in range(2, 6) for digit in (1, 3)],
        "~s",
        True,
    )
    cost_plot = Plot(
        "Expected bill for 100 cases", threshold_axis, cost_axis, odds_plot.height, left=56, top=24
    )
    return {
        "map": odds_plot.of(
            odds_plot.regions("bands", "tone", opacity="opacity"),
            odds_plot.line("levels", "grey", by="path", strokeWidth=0.75),
            odds_plot.points("cases", "tone", size=24),
            odds_plot.line("boundary", by="path", strokeWidth=3),
            odds_plot.points("grip", size=60),
            odds_plot.labels("level_labels", dy=-9),
        ),
        "bill": cost_plot.of(
            cost_plot.line("bills", "grey"),
            cost_plot.points("now", size=130, clip=False),
            cost_plot.points("least", "green", size=70, clip=False),
            cost_plot.key("now", "● your threshold"),
            cost_plot.key("least", "▲ lowest bill", "green", start=0.5),
        ),
    }
