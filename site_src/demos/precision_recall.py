"""Two curves, one detector

Every chart shows one detector. Move the threshold, and the point slides along both curves. Now make
the positives rare. The ROC curve stays, but the precision-recall curve sinks.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from demos._detection import create_readout, to_coordinate
from demos._rate_plane import create_rate_plot, resize_plane

from pycore.binormal import Binormal, Normal
from pycore.curves import precision_of_rates
from pycore.demo import Drag, Frame, Readout, Slider, State, Table, action, stack
from pycore.gaussian import Floats
from pycore.metrics import Detection
from pycore.show import decimal, percent

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

NEGATIVES = Normal(0, 1)
MIN_THRESHOLD, MAX_THRESHOLD, THRESHOLD_STEP = -2, 5, 0.05
CURVE_THRESHOLDS = np.linspace(6.5, -4, 106)
SLIDER_VALUES = CURVE_THRESHOLDS.clip(MIN_THRESHOLD, MAX_THRESHOLD)
"""The slider's value for each point of a curve, when that point is dragged."""
SCORE_DOMAIN = (-3, 5.5)


class Settings(State):
    prevalence = Slider("Prevalence (%)", 0.1, 50, 50, log=True)
    threshold = Slider(
        "Score threshold",
        MIN_THRESHOLD,
        MAX_THRESHOLD,
        1.5,
        step=THRESHOLD_STEP,
        sweep=True,
        drag=[
            Drag("scores", "threshold"),
            Drag("metrics", "threshold"),
            Drag("roc", "roc_point", "roc"),
            Drag("precision_recall", "point", "curve"),
        ],
    )
    gap = Slider("Gap between the classes' mean scores", 0, 3, 2, step=0.1, group="Detector")

    @action("Go to the best F1", group="Detector")
    def best_f1(self) -> Self:
        thresholds = [float(value) for value in Settings.threshold.stops()]
        return self.replace(
            threshold=max(thresholds, key=lambda t: to_coordinate(self.compute_detection(t).f1, 0))
        )

    def compute_detection(self, threshold: float) -> Detection:
        """Return the detection rates of the rule score > `threshold`."""
        return Detection.from_rates(
            sensitivity=round(1 - Normal(self.gap, 1).cdf(threshold), 12),
            specificity=round(NEGATIVES.cdf(threshold), 12),
            prevalence=self.prevalence / 100,
        )


@lru_cache(maxsize=4)
def compute_roc(gap: float) -> tuple[Floats, Floats, float]:
    """Return the FPRs, the TPRs and the AUC, which are all independent of the prevalence."""
    positives = Normal(gap, 1)
    auc = Binormal(positives, NEGATIVES, prior=0.5).auc()
    return 1 - NEGATIVES.cdf(CURVE_THRESHOLDS), 1 - positives.cdf(CURVE_THRESHOLDS), auc


def frame(s: Settings) -> Frame:
    detection, prevalence = s.compute_detection(s.threshold), s.prevalence / 100
    fpr, tpr, auc = compute_roc(s.gap)
    precision = precision_of_rates(tpr, fpr, prevalence)
    return Frame(
        f"The detector finds {percent(detection.recall, 1)} of the positives, "
        f"and raises a false alarm for {percent(detection.fpr, 1)} of the negatives. "
        f"With {s.prevalence:g}% of cases positive, "
        f"{percent(detection.precision, 1)} of its alarms are right.",
        {
            **build_score_tables(s),
            "threshold": {"x": s.threshold},
            "recall": {"x": CURVE_THRESHOLDS, "y": tpr},
            "precision": {"x": CURVE_THRESHOLDS, "y": precision},
            "f1": {"x": CURVE_THRESHOLDS, "y": 2 * precision * tpr / (precision + tpr)},
            "roc": {"x": fpr, "y": tpr, "value": SLIDER_VALUES},
            "roc_point": {"x": to_coordinate(detection.fpr), "y": to_coordinate(detection.tpr)},
            "diagonal": {"x": [0, 1], "y": [0, 1]},
            "curve": {"x": tpr, "y": precision, "value": SLIDER_VALUES},
            "balanced": {"x": tpr, "y": precision_of_rates(tpr, fpr, 0.5)},
            "point": {
                "x": to_coordinate(detection.recall),
                "y": to_coordinate(detection.precision),
            },
            "guessing": {"y": prevalence},
        },
        {
            "recall": create_readout("Recall", detection.recall, "sensitivity", "orange", "tp fn"),
            "specificity": create_readout(
                "Specificity", detection.specificity, "1 − FPR", "blue", "tn fp"
            ),
            "precision": create_readout(
                "Precision", detection.precision, tone="purple", linked="tp fp"
            ),
            "f1": create_readout("F1", detection.f1, tone="green", linked="tp fp fn"),
            "auc": Readout("AUC", decimal(auc), "ROC curve"),
        },
    )


def build_score_tables(s: Settings) -> dict[str, Table]:
    """Return each class's density times its share, split at the threshold into its two cells."""
    prevalence, (low, high) = s.prevalence / 100, SCORE_DOMAIN

    def build_area(cell: str, tone: str, start: float, end: float) -> Table:
        x = np.linspace(start, end, 41)
        if tone == "orange":
            y = prevalence * Normal(s.gap, 1).density(x)
        else:
            y = (1 - prevalence) * NEGATIVES.density(x)
        return {"x": x, "y": y.round(4), "tone": tone, "linked": cell}

    cut = s.threshold
    return {
        "silent": stack(build_area("tn", "blue", low, cut), build_area("fn", "orange", low, cut)),
        "alarms": stack(build_area("fp", "blue", cut, high), build_area("tp", "orange", cut, high)),
    }


def charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    score_axis = Axis("alarm above this score", SCORE_DOMAIN)
    scores = Plot("Scores", score_axis, Axis("share × density", (0, 0.42)), 190, top=24)
    metric_axis = Axis("metric", (-0.02, 1.02), [0, 0.5, 1])
    metrics = Plot("The metrics at every threshold", score_axis, metric_axis, 190, top=24)
    roc_plot = create_rate_plot("ROC curve", "false positive rate", "recall (TPR)")
    pr_plot = create_rate_plot("Precision-recall curve", "recall (TPR)", "precision")
    guessing_style: dict[str, Any] = {"strokeWidth": 1, "strokeDash": [3, 3]}
    return {
        "scores": scores.of(
            scores.area("silent", "tone", by="linked", opacity=0.1),
            scores.area("alarms", "tone", by="linked", opacity=0.45),
            *(scores.line(name, "tone", by="linked") for name in ("silent", "alarms")),
            scores.verticals("threshold"),
            scores.key("silent", "- - negative cases", "blue"),
            scores.key("silent", "━━ positive cases", "orange", start=0.5),
        ),
        "metrics": metrics.of(
            metrics.line("recall", "orange"),
            metrics.line("precision", "purple", strokeDash=[7, 3]),
            metrics.line("f1", "green", strokeDash=[2, 3]),
            metrics.verticals("threshold"),
            metrics.key("recall", "━━ recall", "orange"),
            metrics.key("precision", "- - precision", "purple", start=0.3),
            metrics.key("f1", "··· F1", "green", start=0.7),
        ),
        "roc": resize_plane(
            roc_plot.of(
                roc_plot.line("diagonal", "grey", **guessing_style),
                roc_plot.line("roc"),
                roc_plot.points("roc_point", size=130, clip=False),
                roc_plot.key("diagonal", "··· guessing", "grey"),
            )
        ),
        "precision_recall": resize_plane(
            pr_plot.of(
                pr_plot.horizontals("guessing", "grey", **guessing_style),
                pr_plot.line("balanced", "grey", strokeWidth=1),
                pr_plot.line("curve", "purple", strokeWidth=2.5),
                pr_plot.points("point", "purple", size=150, clip=False),
                pr_plot.key("guessing", "··· guessing", "grey"),
                pr_plot.key("balanced", "── at 50% prevalence", "grey", start=0.4),
            )
        ),
    }
