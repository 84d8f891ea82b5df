"""Trace an ROC curve

Drag the boundary, or the point in a plane. The point slides along the curve, but the curve and its
AUC stay put. Only the classes themselves can change those: pin a curve, then drag a peak. The black
curve is the population's. The green steps are one sample's.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, Self

from demos import _roc_views as views
from demos._intervals import format_region
from demos._roc_planes import RocCurve, build_roc_tables, create_roc_chart
from demos._roc_tracks import build_tracks

from pycore.binormal import Binormal, Normal, Rates
from pycore.binormal_sample import Sample
from pycore.costs import (
    log_odds_of,
    log_odds_of_odds,
    odds_of_log_odds,
    posterior_of,
    threshold_from_costs,
)
from pycore.demo import (
    Cell,
    Choice,
    Drag,
    Frame,
    Grid,
    IntSlider,
    Pins,
    Readout,
    Seed,
    Slider,
    State,
    Toggle,
    action,
)
from pycore.metrics import ConfusionMatrix
from pycore.show import decimal, percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

CLASSES_GROUP, GO_TO_GROUP, CURVES_GROUP, VIEW_GROUP = "Classes", "Go to", "Curves", "View"
MAX_CLASS_SIZE = 1_000_000
MAX_LOG_ODDS = 30  # Larger log odds would round to a posterior of 1.
THRESHOLD_MARKS = [
    Drag("classes", "boundaries", along="boundary_track"),
    Drag("posterior", "posterior_cut", along="y"),
    Drag("roc", "point", along="track"),
    Drag("simple", "simple_point", along="simple_track"),
]


def create_mean_slider(label: str, default: float, tone: str, peak_table: str) -> Slider:
    peak = Drag("classes", peak_table)
    return Slider(label, -5, 5, default, step=0.1, tone=tone, group=CLASSES_GROUP, drag=peak)


class Settings(State):
    threshold = Slider("Threshold (posterior)", 0, 1, 0.5, sweep=True, drag=THRESHOLD_MARKS)

    mu1 = create_mean_slider("Class 1 mean μ₁", -1, "orange", "peak1")
    sigma1 = Slider(
        "Class 1 spread σ₁", 0.12, 2, 0.6, step=0.02, tone="orange", group=CLASSES_GROUP
    )
    n1 = IntSlider(
        "Class 1 size N₁", 1, MAX_CLASS_SIZE, 100, log=True, tone="orange", group=CLASSES_GROUP
    )
    mu2 = create_mean_slider("Class 2 mean μ₂", 1, "blue", "peak2")
    sigma2 = Slider("Class 2 spread σ₂", 0.12, 2, 0.6, step=0.02, tone="blue", group=CLASSES_GROUP)
    n2 = IntSlider(
        "Class 2 size N₂", 1, MAX_CLASS_SIZE, 100, log=True, tone="blue", group=CLASSES_GROUP
    )
    seed = Seed(group=CLASSES_GROUP)

    @action("Ideal", group=CURVES_GROUP)
    def ideal(self) -> Self:
        return self.replace(mu1=-2.5, sigma1=0.4, mu2=2.5, sigma2=0.4)

    @action("Usual", group=CURVES_GROUP)
    def usual(self) -> Self:
        return self.replace(mu1=-0.6, sigma1=1, mu2=0.6, sigma2=1)

    @action("Worst", group=CURVES_GROUP)
    def worst(self) -> Self:
        return self.replace(mu1=0, sigma1=1, mu2=0, sigma2=1)

    pins = Pins("Pinned curves", of=["mu1", "sigma1", "mu2", "sigma2"], group=CURVES_GROUP)

    @action("Pin this curve", group=CURVES_GROUP)
    def pin(self) -> Self:
        parameters = (self.mu1, self.sigma1, self.mu2, self.sigma2)
        return self.replace(pins=self.pins if parameters in self.pins else (*self.pins, parameters))

    @action("Clear pins", group=CURVES_GROUP)
    def clear(self) -> Self:
        return self.replace(pins=())

    @action("Bayes point", group=GO_TO_GROUP)
    def bayes(self) -> Self:
        return self.replace_cut(cut=0)

    @action("Least cost", group=GO_TO_GROUP)
    def least_cost(self) -> Self:
        odds = threshold_from_costs(miss_numerator=self.cost1, miss_denominator=self.cost2)
        return self.replace_cut(log_odds_of_odds(odds))

    @action("Best with 70% on class 1", group=GO_TO_GROUP)
    def floor1(self) -> Self:
        return self.replace_cut(self.model().cut_for(tpr=0.7))

    @action("Best with 70% on class 2", group=GO_TO_GROUP)
    def floor2(self) -> Self:
        return self.replace_cut(self.model().cut_for(fpr=0.3))

    cost1 = Slider(
        "Cost of missing class 1", 1, 10_000, 10, log=True, tone="orange", group=GO_TO_GROUP
    )
    cost2 = Slider(
        "Cost of missing class 2", 1, 10_000, 1, log=True, tone="blue", group=GO_TO_GROUP
    )

    score = Choice(
        "Show the score as", {"posterior": "posteriors", "odds": "odds"}, group=VIEW_GROUP
    )
    on_class2 = Toggle("Apply the threshold to class 2", group=VIEW_GROUP)

    def model(self) -> Binormal:
        """Return the population model, with priors proportional to the class sizes."""
        prior = self.n1 / (self.n1 + self.n2)
        return Binormal(Normal(self.mu1, self.sigma1), Normal(self.mu2, self.sigma2), prior)

    def cut(self) -> float:
        """Return the threshold as log odds of class 1 against class 2."""
        return -log_odds_of(self.threshold) if self.on_class2 else log_odds_of(self.threshold)

    def replace_cut(self, cut: float) -> Self:
        """Return a copy whose threshold corresponds to the log odds `cut`."""
        cut = min(max(cut, -MAX_LOG_ODDS), MAX_LOG_ODDS)
        return self.replace(threshold=posterior_of(-cut if self.on_class2 else cut))


@lru_cache(maxsize=16)
def compute_population_roc(positive: Normal, negative: Normal) -> RocCurve:
    """Return the ROC curve and AUC, which are independent of the threshold and the priors."""
    model = Binormal(positive, negative, prior=0.5)
    return RocCurve(*model.curve(), model.auc())


def link_cells(texts: list[list[str]]) -> list[list[Cell]]:
    """Return the cells of a matrix whose rows are predictions, each linked to its cases."""
    return [
        [Cell(text, linked=views.OUTCOMES[actual][predicted]) for actual, text in enumerate(row)]
        for predicted, row in enumerate(texts)
    ]


def frame(s: Settings) -> Frame:
    model, cut = s.model(), s.cut()
    sample = Sample(model, s.n1, s.n2, s.seed)
    tp, fp = sample.counts(cut)
    matrix = ConfusionMatrix([[tp, fp], [s.n1 - tp, s.n2 - fp]])
    rates = model.rates(cut)
    curve = compute_population_roc(model.positive, model.negative)
    pinned = [compute_population_roc(Normal(*pin[:2]), Normal(*pin[2:])) for pin in s.pins]
    sample_rates = Rates(tpr=tp / s.n1, fpr=fp / s.n2)
    odds = odds_of_log_odds(cut)
    headings = [Cell("1", tone="orange"), Cell("2", tone="blue")]
    cost = (s.n1 - tp) * s.cost1 + fp * s.cost2
    grids = {
        "counts": ("Sample counts", [[f"{n:,}" for n in row] for row in matrix.counts]),
        "rates": ("Sample rates", [[decimal(rate) for rate in row] for row in matrix.rates]),
    }
    boundary_track, point_track = build_tracks(model, s.on_class2, views.compute_x_limit(model))
    return Frame(
        f"Class 1 is chosen {format_region(model.positive_region(cut))}. "
        f"In the population that is right for {percent(rates.tpr, 1)} of class 1 "
        f"and {percent(1 - rates.fpr, 1)} of class 2.",
        views.build_class_tables(sample, cut)
        | views.build_score_tables(model, s.threshold, "blue" if s.on_class2 else "orange", odds)
        | build_roc_tables(curve, pinned, sample, rates, sample_rates, point_track)
        | {"boundary_track": boundary_track},
        {
            "tpr": Readout("TPR", percent(rates.tpr, 1), "population", "orange", linked="tp"),
            "fpr": Readout("FPR", percent(rates.fpr, 1), "population", "blue", linked="fp"),
            "odds": Readout("Threshold T", f"{odds:.4g}".replace("inf", "∞"), "on the odds"),
            "accuracy": Readout("Accuracy", decimal(matrix.accuracy), "sample", "green"),
            "true_accuracy": Readout("Accuracy", decimal(model.accuracy(cut)), "population"),
            "auc": Readout("AUC", decimal(sample.auc()), "sample", "green"),
            "true_auc": Readout("AUC", decimal(curve.auc), "population"),
            "cost": Readout("Cost of errors", f"{cost:,.0f}", "sample", "green"),
            **{
                name: Grid(label, headings, headings, link_cells(texts), "Predicted", "Actual")
                for name, (label, texts) in grids.items()
            },
        },
        hidden=["odds" if s.score == "posterior" else "posterior"],
    )


def charts() -> dict[str, AnyChart]:
    return views.create_charts() | {
        "roc": create_roc_chart("Conventional ROC plane", "1 − accuracy on class 2 (FPR)"),
        "simple": create_roc_chart("Simplified ROC plane", "accuracy on class 2", "simple_"),
    }
