"""Test a classifier on your own data

It starts on made-up patients. Open a CSV or Excel file to use your own: it stays on your device.
Check the columns first, then move the threshold. The thick curve is the one in use.
"""

from typing import TYPE_CHECKING, Self

import numpy as np
from demos import _own_data_views as views
from demos._own_data_analysis import Evaluation, evaluate_classifiers, rank_column, split_rows
from demos._own_data_selection import ColumnSelector, Selection
from demos._own_data_text import describe_columns
from demos._own_data_views import MODELS

from pycore import DataError
from pycore.demo import (
    Checklist,
    File,
    Frame,
    Grid,
    IntSlider,
    Readout,
    Seed,
    Select,
    Slider,
    State,
    action,
)
from pycore.demo.scaled import ScaledSlider, ScaleValue
from pycore.show import decimal
from pycore.tables import MAX_BYTES, PACKAGES
from pycore.threshold_choice import Ranking, Scale

if TYPE_CHECKING:
    from lecturepages.charts import AnyChart

COLUMNS_GROUP, GO_TO_GROUP, TRAINING_GROUP = "Columns", "Go to", "Training"


class Settings(State):
    threshold = ScaledSlider("Threshold", 0.5, step=0.02)
    file = File(
        "Open file", accept=".csv,.tsv,.txt,.xlsx,text/*", packages=PACKAGES, most_bytes=MAX_BYTES
    )

    encoding = Select("Encoding", group=COLUMNS_GROUP)
    sheet = Select("Sheet", group=COLUMNS_GROUP)
    label = Select("Label column", group=COLUMNS_GROUP)
    positive = Select("Positive class", group=COLUMNS_GROUP)
    source = Select("Score from", group=COLUMNS_GROUP)
    direction = Select("Positive means", group=COLUMNS_GROUP)
    predictors = Checklist("Predictors", group=COLUMNS_GROUP)

    @action("Best accuracy", group=GO_TO_GROUP)
    def best_accuracy(self) -> Self:
        return self.replace(threshold=self.compute_ranking().best(lambda tp, fp, fn, tn: tp + tn))

    @action("Best F1", group=GO_TO_GROUP)
    def best_f1(self) -> Self:
        best = self.compute_ranking().best(lambda tp, fp, fn, tn: 2 * tp / (2 * tp + fp + fn))
        return self.replace(threshold=best)

    @action("Best with 95% sensitivity", group=GO_TO_GROUP)
    def sensitive(self) -> Self:
        # Maximize TN subject to sensitivity >= 0.95 (TP >= 19 FN). TP breaks ties.
        best = self.compute_ranking().best(
            lambda tp, fp, fn, tn: np.where(tp >= 19 * fn, tn + tp / (tp + fn + 1), -1)
        )
        return self.replace(threshold=best)

    share = Slider("Share of rows held out", 0.1, 0.5, 0.3, step=0.05, group=TRAINING_GROUP)
    k = IntSlider("Neighbours k", 1, 51, 15, step=2, group=TRAINING_GROUP)
    seed = Seed("New split", group=TRAINING_GROUP)

    def compute_ranking(self) -> Ranking:
        return compute_scores(self, ColumnSelector(self).resolve_selection())[0]


def compute_scores(s: Settings, selection: Selection) -> tuple[Ranking, list[Evaluation]]:
    """Return the selected ranking, and all four evaluations if a classifier is the source."""
    task, columns, model = selection.task, selection.columns, selection.model
    if model is None:
        return rank_column(task, columns[0], selection.is_reversed), []
    evaluations = evaluate_classifiers(task, columns, s.share, s.seed, s.k)
    ranking, note = evaluations[model]
    if not ranking:
        raise DataError(
            f"{MODELS[model]} cannot be fitted. {note} Change the predictors or the score."
        )
    return ranking, evaluations


def locate_threshold(threshold: float, scale: Scale) -> tuple[float, str]:
    """Return the position on `scale` in [0, 1], and a note if `threshold` is out of range."""
    if not isinstance(threshold, ScaleValue):
        return threshold, ""
    if scale.low <= threshold <= scale.high:
        return scale.locate(threshold), ""
    return 0.5, (
        f"The threshold must be from {scale.low:.12g} to {scale.high:.12g}, so the middle is "
        f"used in place of {threshold:.12g}."
    )


def frame(s: Settings) -> Frame:
    selector = ColumnSelector(s)
    try:
        selection = selector.resolve_selection()
        ranking, evaluations = compute_scores(s, selection)
    except DataError as error:
        # Return the options, so that the user can correct the selection.
        sentence = " ".join(["There is nothing to draw yet.", *selector.notes])
        return Frame(
            sentence, hidden=["roc", "scores"], options=selector.options, notice=str(error)
        )
    task, model, scale = selection.task, selection.model, ranking.scale
    position, threshold_note = locate_threshold(s.threshold, scale)
    counts, threshold_value = ranking.at(position), float(scale.value(position))
    rule = f"{'below' if scale.falling else 'above'} {threshold_value:.12g}"
    if scale.takes_all(position):
        rule = "anything at all"
    readouts: dict[str, Readout | Grid] = {
        "auc": Readout("AUC", decimal(ranking.auc), "held-out rows" if evaluations else "all rows"),
        **views.build_metric_readouts(counts),
    }
    if model is None:
        rows_text = f"all {counts.total:,} rows are used"
        if counts.total < len(task.data.table.row_numbers):
            rows_text = f"{counts.total:,} rows are used"
        score_name = f"its “{task.data.names[selection.columns[0]]}”"
    else:
        train_count = len(split_rows(task, selection.columns, s.share, s.seed).train)
        rows_text = (
            f"{train_count:,} rows are for training and {counts.total:,} are held out for testing"
        )
        score_name = f"its posterior from {MODELS[model]}"
        readouts["models"] = views.build_comparison_grid(evaluations, model, position)
    class_name = task.data.classes[task.label][task.positive].name
    sentences = [
        f"{'Your file' if s.file else 'Made-up example'}: {rows_text}. "
        f"A case is called “{class_name}” if {score_name} is {rule}. "
        f"That finds {counts.tp:,} of {ranking.positives:,}, and "
        f"wrongly includes {counts.fp:,} of the other {ranking.negatives:,}.",
        threshold_note,
        describe_columns(task, selection.columns, is_score=model is None),
        *selector.notes,
    ]
    return Frame(
        " ".join(filter(None, sentences)),
        views.build_score_tables(ranking, position)
        | views.build_roc_tables(ranking, counts, evaluations),
        readouts,
        options=selector.options
        | {"threshold": ScaledSlider.describe_scale(scale.low, scale.high, threshold_value)},
    )


def charts() -> dict[str, AnyChart]:
    return views.create_charts()
