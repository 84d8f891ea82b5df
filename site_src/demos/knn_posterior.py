"""Estimate a posterior

Drag the new case, marked “?”. kNN counts the classes inside the circle. We made this population,
so we can draw the true posterior too. Take a new sample: both estimates move, but the truth does
not. Then try k = 1, and a large k.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from pycore import KNN, LogisticModel, gaussian
from pycore.costs import posterior_of
from pycore.demo import Frame, IntSlider, Point, Readout, Seed, State
from pycore.gaussian import Floats
from pycore.show import decimal, percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

# Each class's mean and covariance. The priors are equal.
BLUE = ((-0.9, 0.0), gaussian.covariance_2d(1.2, 1.1))
ORANGE = ((1.0, 0.0), gaussian.covariance_2d(0.9, 0.9))
X_DOMAIN, Y_DOMAIN = (-4, 4), (-3, 3)
X_GRID = np.linspace(*X_DOMAIN, 81)


class Settings(State):
    k = IntSlider("Neighbours k", 1, 40, 4, step=1)
    query = Point(
        "New case", (0, -1.5), chart="sample", x=X_DOMAIN, y=Y_DOMAIN, mark="?", group="Cases"
    )
    n = IntSlider("Cases in each class", 20, 200, 25, log=True, group="Cases")
    seed = Seed(default=6, group="Cases")


def compute_true_posterior(points: Floats) -> Floats:
    """Return P(orange | x) by Bayes' rule. The equal priors cancel."""
    return posterior_of(gaussian.log_density(points, *ORANGE) - gaussian.log_density(points, *BLUE))


@lru_cache(maxsize=4)
def sample_and_fit(n: int, seed: int) -> tuple[Floats, list[str], LogisticModel]:
    """Return `n` points per class, their labels, and a logistic model fitted to them."""
    points = np.vstack(
        [
            gaussian.sample(*gaussian_parameters, n, (seed, i))
            for i, gaussian_parameters in enumerate([BLUE, ORANGE])
        ]
    )
    labels = ["blue"] * n + ["orange"] * n
    return points, labels, LogisticModel().fit(points, labels)


def frame(s: Settings) -> Frame:
    points, labels, logistic = sample_and_fit(s.n, s.seed)
    knn, (x, y) = KNN(k=s.k).fit(points, labels), s.query
    distances, indices = (result[0] for result in knn.neighbours([s.query]))
    tones = [labels[index] for index in indices]
    # The horizontal line through the query, with the query itself as one of its points.
    line_x = np.union1d(X_GRID, [x])
    queries, is_query = np.column_stack([line_x, np.full(len(line_x), y)]), line_x == x
    posteriors = {
        "true": compute_true_posterior(queries),
        "knn": knn.predict_proba(queries)[:, 1],
        "logistic": logistic.predict_proba(queries)[:, 1],
    }
    true_posterior, knn_estimate, logistic_estimate = (
        values[is_query].item() for values in posteriors.values()
    )
    votes = tones.count("orange")
    circle = s.query + distances[-1] * gaussian.ellipse((0, 0), np.eye(2))
    return Frame(
        f"Orange has {votes} of the {s.k} nearest, so kNN estimates {percent(knn_estimate)}. "
        f"In the population, {percent(true_posterior)} of the cases at this spot are orange.",
        {
            "cases": {"x": points[:, 0], "y": points[:, 1], "tone": labels},
            "nearest": {"x": points[indices, 0], "y": points[indices, 1], "tone": tones},
            "circle": {"x": circle[:, 0], "y": circle[:, 1]},
            "level": {"y": y},
            "query": {"x": x},
            **{
                name: {"x": line_x, "y": values, "is_query": is_query}
                for name, values in posteriors.items()
            },
        },
        {
            "true": Readout("True posterior", decimal(true_posterior, 2), "of orange"),
            "knn": Readout("kNN estimate", decimal(knn_estimate, 2), f"{votes} of {s.k}", "green"),
            "logistic": Readout("Logistic", decimal(logistic_estimate, 2), "estimate", "purple"),
        },
    )


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    x_axis = Axis("predictor x₁", X_DOMAIN)
    # This height gives both axes the same scale, so the circle is not distorted.
    sample_plot = Plot("The training sample", x_axis, Axis("predictor x₂", Y_DOMAIN), height=258)
    y_axis = Axis("posterior of orange", (-0.04, 1.04), [0, 0.25, 0.5, 0.75, 1])
    posterior_plot = Plot("Along the dashed line", x_axis, y_axis, height=258, top=24)

    def create_curve_marks(name: str, key: str, tone: str, start: float) -> list[AnyChart]:
        return [
            posterior_plot.line(name, tone, strokeDash=[7, 3] if name == "logistic" else [1, 0]),
            posterior_plot.points(name, tone, size=110).transform_filter("datum.is_query"),
            posterior_plot.key(name, key, tone, start),
        ]

    return {
        "sample": sample_plot.of(
            sample_plot.horizontals("level", "grey", strokeDash=[4, 3], strokeWidth=1),
            sample_plot.points("cases", "tone", size=32, opacity=0.55),
            sample_plot.line("circle", strokeWidth=1.5),
            sample_plot.points("nearest", "tone", size=70, opacity=1),
        ),
        "posterior": posterior_plot.of(
            posterior_plot.verticals("query", "grey", strokeWidth=1),
            *create_curve_marks("true", "● true", "ink", 0),
            *create_curve_marks("knn", "▲ kNN", "green", 0.3),
            *create_curve_marks("logistic", "◆ logistic", "purple", 0.6),
        ),
    }
