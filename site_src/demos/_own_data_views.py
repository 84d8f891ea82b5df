"""Tables, read-outs and charts for the `own_data` demo."""

from typing import TYPE_CHECKING

import numpy as np
from demos._detection import create_readout
from demos._own_data_analysis import Evaluation
from demos._rate_plane import create_rate_plot, resize_plane

from pycore.demo import Cell, Grid, Readout, Table, stack
from pycore.metrics import Detection
from pycore.show import decimal
from pycore.threshold_choice import BINS, Ranking

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

MODELS = ["LDA", "QDA", "Logistic", "kNN"]
LINE_STYLES = [("red", [1, 0]), ("green", [2, 2]), ("purple", [8, 3, 2, 3]), ("grey", [6, 3])]
LEGEND_Y = [0.36, 0.26, 0.16, 0.06]


def build_score_tables(ranking: Ranking, threshold: float) -> dict[str, Table]:
    scale, (positive_bins, negative_bins) = ranking.scale, ranking.histograms
    edges, threshold_value = scale.value(np.linspace(0, 1, BINS + 1)), scale.value(threshold)
    y_limit = 1.3 * np.ceil(10 * max(positive_bins.max(), negative_bins.max())) / 10
    bins = {"x": edges[:-1], "x2": edges[1:], "y": 0}
    negative_end, positive_end = (
        (scale.high, scale.low) if scale.falling else (scale.low, scale.high)
    )
    return {
        "view": {"x": [scale.low, scale.high], "y": [-y_limit, y_limit]},
        "bars": stack(
            bins | {"y2": positive_bins, "tone": "orange"},
            bins | {"y2": -negative_bins, "tone": "blue"},
        ),
        "classes": {
            "x": (negative_end + positive_end) / 2,
            "y": [0.9 * y_limit, -0.9 * y_limit],
            "label": ["▲ actually positive", "▼ actually negative"],
            "tone": ["orange", "blue"],
        },
        "called": {
            "x": threshold_value,
            "x2": positive_end,
            "y": -0.8 * y_limit,
            "y2": 0.8 * y_limit,
        },
        "cut": {
            "x": threshold_value,
            "x2": threshold_value,
            "y": -0.8 * y_limit,
            "y2": 0.8 * y_limit,
        },
    }


def build_roc_tables(
    ranking: Ranking, counts: Detection, evaluations: list[Evaluation]
) -> dict[str, Table]:
    tables: dict[str, Table] = {
        "chance": {"x": [0, 1], "y": [0, 1]},
        "chosen": dict(zip("xy", ranking.curve, strict=True)),
        "column": {"x": [], "y": []}
        if evaluations
        else dict(zip("xy", ranking.curve, strict=True)),
        "point": {"x": counts.fp / ranking.negatives, "y": counts.tp / ranking.positives},
    }
    rankings = {
        name: evaluation.ranking
        for name, evaluation in zip(MODELS, evaluations, strict=False)
        if evaluation.ranking
    }
    for name, legend_y in zip(MODELS, LEGEND_Y, strict=True):
        tables[name] = {"x": [], "y": [], "part": []}
        if name in rankings:
            fpr, tpr = rankings[name].curve
            legend_line = {"x": [0.66, 0.77], "y": legend_y, "part": 1}
            tables[name] = stack({"x": fpr, "y": tpr, "part": 0}, legend_line)
    label_y = [LEGEND_Y[MODELS.index(name)] for name in rankings]
    return tables | {"key": {"x": 0.8, "y": label_y, "label": list(rankings)}}


def build_metric_readouts(counts: Detection) -> dict[str, Readout | Grid]:
    baseline = max(counts.tp + counts.fn, counts.fp + counts.tn) / counts.total
    headings = [Cell("positive", tone="orange"), Cell("negative", tone="blue")]
    cells = [
        [Cell(f"{counts.tp:,}", "TP"), Cell(f"{counts.fp:,}", "FP")],
        [Cell(f"{counts.fn:,}", "FN"), Cell(f"{counts.tn:,}", "TN")],
    ]
    return {
        "accuracy": create_readout("Accuracy", counts.accuracy, f"baseline {decimal(baseline)}"),
        "sensitivity": create_readout("Sensitivity", counts.sensitivity),
        "specificity": create_readout("Specificity", counts.specificity),
        "precision": create_readout("Precision", counts.precision),
        "f1": create_readout("F1", counts.f1),
        "counts": Grid("Confusion matrix", headings, headings, cells, "Predicted", "Actual"),
    }


def build_comparison_grid(
    evaluations: list[Evaluation], selected_index: int, threshold: float
) -> Grid:
    def build_row(ranking: Ranking | None, is_selected: bool) -> list[Cell]:
        if not ranking:
            return [Cell("no fit")] * 3
        counts = ranking.at(threshold)
        return [
            Cell(decimal(x), lit=is_selected) for x in (ranking.auc, counts.accuracy, counts.f1)
        ]

    names = [
        Cell(name, evaluation.note) for name, evaluation in zip(MODELS, evaluations, strict=True)
    ]
    cells = [
        build_row(evaluation.ranking, i == selected_index)
        for i, evaluation in enumerate(evaluations)
    ]
    return Grid("On the held-out rows", names, ["AUC", "Accuracy", "F1"], cells)


def create_charts() -> dict[str, AnyChart]:
    from lecturepages.charts import Axis, Plot

    roc = create_rate_plot("ROC curve", "1 − specificity (FPR)", "sensitivity (TPR)")
    title = "Scores (shaded: called positive)"
    scores = Plot(title, Axis("score", "view"), Axis("", "view"), roc.height)
    return {
        "roc": resize_plane(
            roc.of(
                roc.line("chance", "grey", strokeWidth=1, strokeDash=[3, 3], opacity=0.5),
                roc.line("chosen", "ink", strokeWidth=6, opacity=0.25),
                *(
                    roc.line(name, tone, by="part", strokeDash=dash, strokeWidth=1.6)
                    for name, (tone, dash) in zip(MODELS, LINE_STYLES, strict=True)
                ),
                roc.line("column"),
                roc.labels("key", align="left"),
                roc.points("point", size=110, clip=False),
            )
        ),
        "scores": scores.of(
            scores.boxes("called", "orange", opacity=0.12),
            scores.boxes("bars", "tone", opacity=0.85),
            scores.segments("cut", strokeWidth=2, clip=False),
            scores.labels("classes", "tone", fontWeight="bold"),
        ),
    }
