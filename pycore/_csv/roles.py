"""Infers which columns are the label, the score and the predictors.

Where several columns fit a role equally well, all are returned, for the user to choose from.
"""

from typing import NamedTuple

import numpy as np

from pycore._csv import headings
from pycore._csv.dataset import Dataset
from pycore.translation import translate

_MIN_SERIAL_ROWS = 8  # Fewer measurements can be in order by chance.


class Score(NamedTuple):
    """A column of scores. `class_index` is the class that its heading names, as prob_1 does."""

    column: int
    class_index: int | None = None


def infer_labels(data: Dataset) -> list[int]:
    """The columns that are most likely to hold the true class. A prediction is never one.

    >>> from pycore.tables import parse_table
    >>> infer_labels(Dataset(parse_table(b"y_pred,y_test\\n1,0\\n0,1\\n1,1\\n")))
    [1]
    """

    def rank_column(column: int) -> tuple[bool, int, bool, bool]:
        classes, name_rank = data.classes[column], headings.rank_label_heading(data.names[column])
        is_binary, is_text = len(classes) == 2, not data.is_numeric(column)
        is_discrete = is_text or all(
            float(label_class.values[0]).is_integer() for label_class in classes
        )
        # Among columns of many values, small integers are usually counts and not classes.
        is_discrete &= is_binary or any(label_class.size > 1 for label_class in classes)
        return (
            is_discrete or (is_binary and name_rank > 0),
            name_rank,
            is_binary,
            is_text and not is_binary,
        )

    ranks = {column: rank_column(column) for column in data.classes}
    ranks = {column: rank for column, rank in ranks.items() if rank[0] and rank[1] >= 0}
    return [column for column, rank in ranks.items() if rank == max(ranks.values())]


def infer_positive_class(data: Dataset, label: int) -> tuple[int, bool]:
    """The index of the positive class, and whether a name implies it. Else the rarest class."""
    classes = data.classes[label]
    polarities = [headings.get_polarity(label_class.name) for label_class in classes]
    named_by_score = {score.class_index for score in _find_named_scores(data, label)} - {None}
    if -1 not in polarities and data.is_numeric(label):
        polarities = [0] * len(classes)  # Without a class 0, as in 1 and 2, class 1 is just a code.
    if polarities.count(1) == 1 and (len(classes) == 2 or not data.is_numeric(label)):
        return polarities.index(1), True
    if sorted(polarities) == [-1, 0]:
        return polarities.index(0), True
    if len(named_by_score) == 1 and (class_index := named_by_score.pop()) is not None:
        return class_index, True
    # A class of very few rows beside two real ones is probably a typo.
    min_size = sorted(label_class.size for label_class in classes)[-2] / 10
    candidates = [
        index for index, label_class in enumerate(classes) if label_class.size >= min_size
    ]
    return min(candidates, key=lambda i: (-polarities[i], classes[i].size)), False


def infer_scores(data: Dataset, label: int, positive: int) -> list[Score]:
    """The columns that are most likely to score class `positive`. Empty if all are predictors."""
    scores = _find_named_scores(data, label)
    if matching := [score for score in scores if score.class_index == positive]:
        return matching
    if scores:
        return scores
    columns = [column for column in data.numeric_columns if column != label]
    if len(columns) > 1:
        columns = [column for column in columns if not is_identifier(data, column)]
    if len(columns) == 1 and not headings.is_identifier_heading(data.names[columns[0]]):
        return [Score(columns[0])]
    return []


def is_reversed_score(data: Dataset, label: int, positive: int, column: int) -> bool:
    """Whether the column scores the other of two classes, so that a low score means positive."""
    is_binary = len(data.classes[label]) == 2
    return is_binary and Score(column, 1 - positive) in _find_named_scores(data, label)


def get_exclusion_reason(data: Dataset, column: int) -> str:
    """Why a numeric column does not start as a predictor, or "" if it does."""
    if is_identifier(data, column):
        return translate("it looks like an ID")
    if headings.is_prediction_heading(data.names[column]):
        return translate("it looks like a model's output")
    if data.missing_masks[column].mean() > 0.5:
        return translate("most of it is missing")
    values = data.columns[column][~data.missing_masks[column]]
    return translate("it never changes") if (values == values[0]).all() else ""


def is_identifier(data: Dataset, column: int) -> bool:
    """Whether it numbers the rows, which leaks the label in a file sorted by class."""
    name, values = data.names[column], data.columns[column]
    if headings.is_identifier_heading(name):
        return True
    if values.dtype.kind != "i" or len(values) < _MIN_SERIAL_ROWS:
        return False
    differences = np.diff(values)
    if (differences > 0).all() or (differences < 0).all():
        return True
    sorted_differences = np.diff(np.sort(values))
    is_nearly_unique = bool((sorted_differences > 0).mean() > 0.9)
    return bool((sorted_differences == 1).all()) or (
        is_nearly_unique and headings.is_serial_heading(name)
    )


def _find_named_scores(data: Dataset, label: int) -> list[Score]:
    """The columns whose headings name a model's score, and not a predictor like credit_score."""
    scores, suffixes = [], []
    for column in data.numeric_columns:
        parsed = headings.parse_score_heading(data.names[column])
        if column == label or not parsed or headings.is_identifier_heading(data.names[column]):
            continue
        is_probability, suffix = parsed
        class_index = _match_class(data, label, suffix)
        is_output = is_probability or headings.is_prediction_heading(data.names[column])
        if is_output or not suffix or suffix.isdecimal() or class_index is not None:
            scores.append(Score(column, class_index))
            suffixes.append(suffix)
    # Beside score_2, score_1 numbers a model and not a class.
    if any(s.isdecimal() and c is None for s, (_, c) in zip(suffixes, scores, strict=True)):
        scores = [Score(score.column) for score in scores]
    # Predicted classes have only one threshold, so they are the last resort.
    continuous_scores = [
        score for score in scores if not _contains_class_labels(data, score.column, label)
    ]
    return continuous_scores or scores


def _contains_class_labels(data: Dataset, column: int, label: int) -> bool:
    names = {label_class.name for label_class in data.classes.get(column, [])}
    return bool(names) and names <= {
        "0",
        "1",
        *(label_class.name for label_class in data.classes[label]),
    }


def _match_class(data: Dataset, label: int, suffix: str) -> int | None:
    """The class that `suffix` names: "ill" for prob_ill, or "yes" for prob_1 beside "no"."""
    names = [label_class.name for label_class in data.classes[label]]
    polarities = [headings.get_polarity(name) for name in names]
    tokens = [headings.normalize_heading(name) for name in names]
    if suffix and tokens.count(suffix) == 1:
        return tokens.index(suffix)
    # A model numbers the classes in sorted order, so its class 1 is "well" and not "ill".
    if sorted(polarities) == [-1, 1] and (polarities[1] == 1 or not suffix.isdecimal()):
        polarity = headings.get_polarity(suffix)
        return polarities.index(polarity) if polarity else None
    return None
