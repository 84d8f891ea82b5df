"""The charts of the `roc` demo whose x axis is the predictor."""

from math import inf
from typing import TYPE_CHECKING

import numpy as np
from demos._intervals import build_interval_labels, build_interval_table

from pycore.binormal import Binormal, Normal
from pycore.binormal_sample import Sample
from pycore.costs import posterior_of
from pycore.demo import Table, stack
from pycore.gaussian import Floats
from pycore.show import percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

MAX_DOTS_PER_CLASS = 100
ODDS_DOMAIN = (1e-4, 1e4)
CHART_HEIGHT = 180
Z_GRID = np.linspace(-4, 4, 61)
TONES = ("orange", "blue")
OUTCOMES = (("tp", "fn"), ("fp", "tn"))
"""For each class, the key of its cases that are labelled class 1, and of the others."""


def compute_x_limit(model: Binormal) -> float:
    """Return the x axis's half-width, rounded up to an even number so that it rarely changes."""
    extent = max(abs(normal.mean) + 2.5 * normal.sd for normal in (model.positive, model.negative))
    return float(max(4, 2 * np.ceil(extent / 2)))


def build_class_tables(sample: Sample, cut: float) -> dict[str, Table]:
    """Return the tables of the chart of both classes."""
    model, x_limit = sample.model, compute_x_limit(sample.model)
    classes = [(model.positive, model.prior), (model.negative, 1 - model.prior)]
    peaks = [prior * normal.density(normal.mean) for normal, prior in classes]
    y_limit = 0.4 * 2 ** np.ceil(np.log2(max(peaks) / 0.4))  # Quantized, so that it rarely changes.
    intervals = build_interval_table(model, cut, x_limit)
    boundaries = intervals["x"][1:]
    densities, cases, areas = [], [], {}
    for (normal, prior), dots, tone, keys in zip(
        classes, sample.shown(MAX_DOTS_PER_CLASS), TONES, OUTCOMES, strict=True
    ):
        x = normal.mean + normal.sd * Z_GRID
        densities.append({"x": x, "y": prior * normal.density(x), "tone": tone})
        # Each dot is somewhere under its class's curve, so that an area holds its share of dots.
        jitter = 0.04 + 0.92 * (np.arange(len(dots)) * 0.618 % 1)
        outcomes = np.where(model.log_odds(dots) > cut, *keys)
        heights = (jitter * prior * normal.density(dots)).round(5)
        cases.append({"x": dots.round(3), "y": heights, "tone": tone, "linked": outcomes})
        x = insert_boundaries(x, boundaries)
        y, says_class1 = (prior * normal.density(x)).round(4), model.log_odds(x) > cut
        for key, is_inside in zip(keys, (says_class1, ~says_class1), strict=True):
            areas[key] = {"x": x, "y": y * is_inside, "tone": tone, "linked": key}
    choices = build_interval_labels(intervals, {"orange": "1", "blue": "2"}, x_limit / 3)
    return {
        "view": {"x": [-x_limit, x_limit]},
        "height": {"y": [-0.04 * y_limit, 1.55 * y_limit]},
        "densities": stack(*densities),
        "cases": stack(*cases),
        "correct": stack(areas["tp"], areas["tn"]),
        "errors": stack(areas["fn"], areas["fp"]),
        "regions": {**intervals, "y": -y_limit, "y2": 2 * y_limit},
        "choices": {**choices, "y": 1.44 * y_limit},
        "error_labels": {**build_error_labels(model, intervals, x_limit), "y": 1.25 * y_limit},
        "boundaries": {"x": boundaries},
        "peak1": {"x": model.positive.mean, "y": peaks[0]},
        "peak2": {"x": model.negative.mean, "y": peaks[1]},
    }


def insert_boundaries(x: Floats, boundaries: Floats) -> Floats:
    """Return `x` with a value just beside each side of each boundary, and always four more."""
    edges = np.resize(boundaries, 2) if len(boundaries) else x[:2]
    return np.sort(np.concatenate([x, edges - 1e-4, edges + 1e-4]))


def build_error_labels(model: Binormal, intervals: Table, x_limit: float) -> Table:
    """Return, for each interval that is wide enough, the share of the other class that is in it."""
    edges = [-inf, *intervals["x"][1:], inf]
    says_class1 = intervals["tone"] == "orange"
    labels = []
    for low, high, is_class1 in zip(edges, edges[1:], says_class1, strict=False):
        other: Normal = model.negative if is_class1 else model.positive
        share = percent(other.probability_between(low, high))
        labels.append(f"{share} of class {2 if is_class1 else 1}")
    return {
        "x": (intervals["x"] + intervals["x2"]) / 2,
        "label": np.where(intervals["x2"] - intervals["x"] < 0.68 * x_limit, "", labels),
        "tone": np.where(says_class1, "blue", "orange"),
    }


def build_score_tables(
    model: Binormal, posterior: float, tone: str, odds: float
) -> dict[str, Table]:
    """Return the tables of the posterior and odds charts, with the threshold in each unit.

    `tone` is that of the class whose posterior the threshold applies to.
    """
    x = np.linspace(-compute_x_limit(model), compute_x_limit(model), 161)
    log_odds = model.log_odds(x)
    return {
        "posteriors": stack(
            {"x": x, "y": posterior_of(log_odds), "tone": "orange"},
            {"x": x, "y": posterior_of(-log_odds), "tone": "blue"},
        ),
        "posterior_cut": {"y": posterior, "tone": tone},
        "odds": {"x": x, "y": np.exp(log_odds.clip(-30, 30))},  # Clipped to avoid overflow.
        "odds_cut": {"y": np.clip(odds, *ODDS_DOMAIN)},
    }


def create_charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    x = Axis("predictor x", "view")
    classes = Plot("Classes 1 (●) and 2 (■)", x, Axis("", "height"), CHART_HEIGHT)
    posterior_axis = Axis("posterior", (-0.04, 1.04), [0, 0.5, 1], "~g")
    posterior = Plot("The posteriors, and the threshold", x, posterior_axis, CHART_HEIGHT)
    odds_axis = Axis("odds of class 1", ODDS_DOMAIN, [0.001, 0.1, 10, 1000], "~g", log=True)
    odds = Plot("The odds, and the threshold T", x, odds_axis, CHART_HEIGHT)
    return {
        "posterior": posterior.of(
            posterior.line("posteriors", "tone"),
            posterior.verticals("boundaries"),
            posterior.horizontals("posterior_cut", "tone", strokeDash=[4, 3]),
        ),
        "odds": odds.of(
            odds.line("odds", "orange"),
            odds.verticals("boundaries"),
            odds.horizontals("odds_cut", strokeDash=[4, 3]),
        ),
        "classes": classes.of(
            classes.boxes("regions", "tone", opacity=0.06),
            classes.area("correct", "tone", by="linked", opacity=0.04),
            classes.area("errors", "tone", by="linked", opacity=0.4),
            classes.line("densities", "tone", strokeWidth=1.5),
            classes.points("cases", "tone", size=13, opacity=0.85),
            classes.verticals("boundaries"),
            classes.labels("choices", "tone", fontWeight="bold"),
            classes.labels("error_labels", "tone", fontSize=11),
        ),
    }
