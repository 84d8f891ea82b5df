"""LDA and QDA with two predictors

Drag the means, and change the shapes. The model sees only the sample. LDA gives both classes the
same rings, so its boundary is always straight. QDA can bend, but a small sample can mislead it.
The accuracies are estimated on new cases.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, Self

import numpy as np
from demos._boundaries import PLANE, trace_boundary, trace_regions
from demos._plane import (
    XY,
    build_ellipse_table,
    build_point_table,
    create_handle,
    create_plane_plot,
)

from pycore.demo import Choice, Frame, IntSlider, Readout, Seed, Slider, State, action
from pycore.discriminant import LDA, QDA, BayesClassifier
from pycore.gaussian import Floats, covariance_2d, sample
from pycore.show import percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

SAMPLE_GROUP, ORANGE_GROUP, BLUE_GROUP = "Sample", "Orange", "Blue"
CLASSES = ["orange", "blue"]
ClassParameters = tuple[XY, float, float, float]
"""A class's mean, its two standard deviations and its correlation."""


def create_spread_slider(label: str, default: float, group: str) -> Slider:
    return Slider(label, 0.4, 2.5, default, step=0.1, tone=group.lower(), group=group)


def create_correlation_slider(default: float, group: str) -> Slider:
    label = f"{group} correlation"
    return Slider(label, -0.9, 0.9, default, step=0.1, tone=group.lower(), group=group)


class Settings(State):
    model = Choice("Fit the covariance", {"lda": "shared (LDA)", "qda": "separately (QDA)"})

    n = IntSlider("Cases in each class", 3, 150, 30, log=True, group=SAMPLE_GROUP)
    seed = Seed(group=SAMPLE_GROUP)

    mean_blue = create_handle(
        "Blue mean", (1.2, 0.5), chart="truth", mark="B", tone="blue", group=BLUE_GROUP
    )
    width_blue = create_spread_slider("Blue spread of x₁", 1.6, BLUE_GROUP)
    height_blue = create_spread_slider("Blue spread of x₂", 1.6, BLUE_GROUP)
    tilt_blue = create_correlation_slider(-0.3, BLUE_GROUP)

    @action("Copy orange's covariance", group=BLUE_GROUP)
    def share(self) -> Self:
        return self.replace(
            width_blue=self.width_orange, height_blue=self.height_orange, tilt_blue=self.tilt_orange
        )

    mean_orange = create_handle(
        "Orange mean", (-1, -0.5), chart="truth", mark="O", tone="orange", group=ORANGE_GROUP
    )
    width_orange = create_spread_slider("Orange spread of x₁", 0.9, ORANGE_GROUP)
    height_orange = create_spread_slider("Orange spread of x₂", 0.7, ORANGE_GROUP)
    tilt_orange = create_correlation_slider(0.4, ORANGE_GROUP)


def frame(s: Settings) -> Frame:
    orange = (s.mean_orange, s.width_orange, s.height_orange, s.tilt_orange)
    blue = (s.mean_blue, s.width_blue, s.height_blue, s.tilt_blue)
    true_model, true_scores, test_cases, posteriors = build_population(orange, blue)
    points, labels = sample_cases(true_model, s.n, s.seed), np.repeat([0, 1], s.n)
    model = (LDA() if s.model == "lda" else QDA()).fit(points, labels)
    covariances = [model.covariance_] * 2 if isinstance(model, LDA) else model.covariances_
    scores = model.log_odds(PLANE.points, numerator=0)

    # The expected accuracy is the mean true posterior of the predicted class.
    is_predicted_orange = model.log_odds(test_cases, numerator=0) > 0
    accuracy = np.where(is_predicted_orange, posteriors, 1 - posteriors).mean()
    bayes_accuracy = np.maximum(posteriors, 1 - posteriors).mean()

    if orange == blue:
        description = "The classes are the same, so there is no true boundary."
    elif orange[1:] == blue[1:]:
        description = "The true covariances are equal, so the true boundary is straight."
    else:
        description = "The true covariances differ, so the true boundary is quadratic."
    name, shape = ("LDA", "a straight line") if s.model == "lda" else ("QDA", "a curve")
    return Frame(
        f"{description} {name} fits {shape} to {2 * s.n} cases.",
        {
            "true_sides": trace_regions(true_scores),
            "true_boundary": trace_boundary(true_scores),
            "true_rings": build_ellipse_table(true_model.means_, true_model.covariances_),
            "sides": trace_regions(scores),
            "boundary": trace_boundary(scores),
            "rings": build_ellipse_table(model.means_, np.array(covariances), radii=(2,)),
            "cases": build_point_table(points, np.repeat(CLASSES, s.n)),
        },
        {
            "best": Readout("True boundary", percent(bayes_accuracy), "accuracy"),
            "accuracy": Readout(f"{name} boundary", percent(accuracy), "accuracy"),
        },
    )


@lru_cache(maxsize=2)
def build_population(*classes: ClassParameters) -> tuple[BayesClassifier, Floats, Floats, Floats]:
    """Return the true model, its log odds on the grid, a test set and its true posteriors."""
    means = [parameters[0] for parameters in classes]
    covariances = [covariance_2d(*parameters[1:]) for parameters in classes]
    true_model = BayesClassifier(means, covariances, priors=[0.5, 0.5])
    test_cases = sample_cases(true_model, n=2000, seed=Seed.HIGHEST + 1)
    posteriors = true_model.predict_proba(test_cases)[:, 0]
    return true_model, true_model.log_odds(PLANE.points, numerator=0), test_cases, posteriors


def sample_cases(true_model: BayesClassifier, n: int, seed: int) -> Floats:
    """Sample `n` orange cases followed by `n` blue cases."""
    return np.vstack(
        [sample(true_model.means_[i], true_model.covariances_[i], n, (seed, i)) for i in (0, 1)]
    )


def charts() -> dict[str, AnyChart]:
    truth_plot = create_plane_plot("The truth", top=24)
    fit_plot = create_plane_plot("The sample and the fit", top=24)
    return {
        "truth": truth_plot.of(
            truth_plot.regions("true_sides", "tone", opacity=0.1),
            truth_plot.line("true_rings", "tone", by="ring", strokeWidth=1.5),
            truth_plot.line("true_boundary", by="path", strokeDash=[2, 3]),
            truth_plot.key("true_boundary", "··· true boundary"),
        ),
        "fit": fit_plot.of(
            fit_plot.regions("sides", "tone", opacity=0.1),
            fit_plot.line("rings", "tone", by="ring", strokeWidth=1.5),
            fit_plot.points("cases", "tone", size=22, opacity=0.75),
            fit_plot.line("true_boundary", by="path", strokeWidth=1.5, strokeDash=[2, 3]),
            fit_plot.line("boundary", by="path", strokeWidth=2.5),
            fit_plot.key("true_boundary", "··· true boundary"),
            fit_plot.key("boundary", "━━ fitted boundary", start=0.5),
        ),
    }
