"""Four classifiers, one sample

All four learn from the same cases. The dashed line is the Bayes boundary, which they try to find.
Change the population, shrink the sample, or drag the orange star far away. Each small picture
gives its accuracy on the whole population.
"""

from typing import TYPE_CHECKING, Self

import numpy as np
from demos._boundaries import PLANE, trace_boundary, trace_regions
from demos._plane import (
    X_DOMAIN,
    Y_DOMAIN,
    build_point_table,
    create_halo_labels,
    create_handle,
    create_plane_plot,
)
from demos._populations import (
    INLIER,
    METHODS,
    compute_accuracy,
    compute_disagreement,
    compute_true_log_odds,
    fit_classifiers,
)

from pycore.contours import Plane
from pycore.demo import Choice, Frame, Grid, IntSlider, Readout, Seed, State, Table, action, stack
from pycore.gaussian import Floats
from pycore.show import percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

PRESETS_GROUP, VIEW_GROUP = "Try", "More"
POPULATION_LABELS = {"same": "same shape", "different": "different shapes", "stripes": "stripes"}
OVERLAYS = {"none": "nothing", "samples": "4 other samples", "home": "the star at home"}
SMALL_N, DEFAULT_N, LARGE_N = 4, 20, 50
SAME_SIDE_OUTLIER, OPPOSITE_SIDE_OUTLIER = (-4.5, -3.6), (4.5, -3.0)
# The four panels are the quadrants of one grid.
TILED_PLANE = Plane((0, 2), (0, 2), size=2 * PLANE.size)


class Settings(State):
    n = IntSlider("Cases in each class", 3, 100, DEFAULT_N, log=True)
    seed = Seed()
    population = Choice("The classes have", POPULATION_LABELS, "different")

    @action("Few cases", group=PRESETS_GROUP)
    def few(self) -> Self:
        return self.replace(population="same", n=SMALL_N, outlier=INLIER, thin="samples")

    @action("Many cases", group=PRESETS_GROUP)
    def many(self) -> Self:
        return self.replace(population="same", n=LARGE_N, outlier=INLIER, thin="samples")

    @action("Outlier, own side", group=PRESETS_GROUP)
    def own_side(self) -> Self:
        return self.replace(population="same", n=DEFAULT_N, outlier=SAME_SIDE_OUTLIER, thin="home")

    @action("Outlier, wrong side", group=PRESETS_GROUP)
    def wrong_side(self) -> Self:
        return self.replace(
            population="same", n=DEFAULT_N, outlier=OPPOSITE_SIDE_OUTLIER, thin="home"
        )

    thin = Choice("Thin lines show", OVERLAYS, group=VIEW_GROUP)
    k = IntSlider("Neighbours k", 1, 25, 5, step=2, group=VIEW_GROUP)
    outlier = create_handle(
        "The star", INLIER, chart="sample", mark="★", tone="orange", group=VIEW_GROUP
    )


def frame(s: Settings) -> Frame:
    fit = fit_classifiers(s.population, s.n, s.seed, s.k, s.outlier)
    true_scores = compute_true_log_odds(s.population)
    seeds = {"none": [], "home": [s.seed], "samples": [s.seed + i for i in (1, 2, 3, 4)]}[s.thin]
    overlay_scores = [
        fit_classifiers(s.population, s.n, seed, s.k, INLIER).scores for seed in seeds
    ]
    accuracies = [compute_accuracy(s.population, scores) for scores in fit.scores.values()]
    bayes_accuracy = percent(compute_accuracy(s.population, true_scores))
    rows = {"Accuracy": [percent(accuracy) for accuracy in accuracies]}
    if overlay_scores:
        disagreements = [
            [
                compute_disagreement(s.population, overlay[name], fit.scores[name])
                for name in METHODS
            ]
            for overlay in overlay_scores
        ]
        rows["Relabelled"] = [
            percent(disagreement) for disagreement in np.mean(disagreements, axis=0)
        ]
    sentence = (
        f"The Bayes classifier reaches {bayes_accuracy}. With {s.n} cases in each class, "
        f"the best of the four reaches {percent(max(accuracies))}, "
        f"and the worst {percent(min(accuracies))}."
    )
    if overlay_scores:
        sentence += f" The thin purple lines show the fits with {OVERLAYS[s.thin]}."
    if fit.is_separable:
        sentence += " A straight line separates this sample, so no logistic fit is the best one."
    if s.k >= 2 * s.n:
        sentence += f" With so few cases, kNN uses k = {2 * s.n - 1}."
    tiled_scores = tile_grids(*fit.scores.values())
    shapes = TILED_PLANE.bands(tiled_scores, levels=[-np.inf, 0, np.inf])["shape"]
    labels = [
        f"{name} {accuracy}"
        for name, accuracy in zip(METHODS.values(), rows["Accuracy"], strict=True)
    ]
    return Frame(
        sentence,
        {
            "true_regions": trace_regions(true_scores),
            "true_boundary": trace_boundary(true_scores),
            "cases": build_point_table(fit.cases[1:], ["orange"] * (s.n - 1) + ["blue"] * s.n),
            "regions": {"shape": shapes, "tone": ["blue", "orange"]},
            "boundaries": TILED_PLANE.lines(tiled_scores, level=0),
            "bayes": TILED_PLANE.lines(
                tile_grids(true_scores, true_scores, true_scores, true_scores), level=0
            ),
            "thin": build_overlay_table(
                [tile_grids(*overlay.values()) for overlay in overlay_scores]
            ),
            "stars": {
                "x": np.interp(s.outlier[0], X_DOMAIN, (0, 1)) + np.array([0, 1, 0, 1]),
                "y": np.interp(s.outlier[1], Y_DOMAIN, (0, 1)) + np.array([1, 1, 0, 0]),
                "label": "★",
            },
            "names": {"x": [0.06, 1.06] * 2, "y": [1.9, 1.9, 0.88, 0.88], "label": labels},
            "gutters": {"x": 1, "y": 1},
        },
        {
            "bayes": Readout("Bayes classifier", bayes_accuracy, "the best accuracy"),
            "scores": Grid("On the population", [*rows], [*METHODS.values()], [*rows.values()]),
        },
    )


def tile_grids(*score_grids: Floats) -> Floats:
    """Tile four grids 2 × 2: top left, top right, bottom left, bottom right. Row 0 is lowest."""
    a, b, c, d = (scores.reshape(PLANE.size, PLANE.size) for scores in score_grids)
    return np.block([[c, d], [a, b]]).ravel()


def build_overlay_table(score_grids: list[Floats]) -> Table:
    lines = [TILED_PLANE.lines(scores, level=0) for scores in score_grids]
    return stack(
        {"x": [], "y": [], "path": [], "order": []},
        *(line | {"path": np.add(line["path"], 1000 * i)} for i, line in enumerate(lines)),
    )


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    sample_plot = create_plane_plot("The training sample", top=24)
    fits_plot = Plot("What each one learns", Axis("", (0, 2)), Axis("", (0, 2)), 290, top=24)
    return {
        "sample": sample_plot.of(
            sample_plot.regions("true_regions", "tone", opacity=0.08),
            sample_plot.line("true_boundary", by="path", strokeDash=[4, 3], strokeWidth=1.2),
            sample_plot.points("cases", "tone", size=24, opacity=0.8),
            sample_plot.key("true_boundary", "- - Bayes boundary"),
        ),
        "fits": fits_plot.of(
            fits_plot.regions("regions", "tone"),
            fits_plot.line("thin", "purple", by="path", strokeWidth=1.3),
            fits_plot.line("bayes", by="path", strokeDash=[4, 3], strokeWidth=1.2),
            fits_plot.line("boundaries", by="path"),
            fits_plot.verticals("gutters", "paper", strokeWidth=8),
            fits_plot.horizontals("gutters", "paper", strokeWidth=8),
            fits_plot.labels("stars", "orange"),
            *create_halo_labels(fits_plot, "names", align="left"),
            fits_plot.key("boundaries", "━━ learned"),
            fits_plot.key("bayes", "- - Bayes", start=0.36),
            fits_plot.key("thin", "── other fits", "purple", start=0.64),
        ),
    }
