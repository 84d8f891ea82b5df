"""The expensive steps of the `own_data` demo, cached so that a threshold change repeats none."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pycore import KNN, LDA, QDA, DataError, LogisticModel
from pycore._csv.dataset import Dataset
from pycore.classifier import Classifier
from pycore.demo import Upload
from pycore.gaussian import Flags
from pycore.held_out import Split, for_knn, held_out_scores, split
from pycore.tables import FileFormat, ParsedTable, detect_format, parse_table
from pycore.threshold_choice import Ranking, Scale

MAX_PREDICTORS = 30


class BinaryTask(NamedTuple):
    """A one-vs-rest task: `label` is a column index, and `positive` a class index within it."""

    data: Dataset
    label: int
    positive: int


class Evaluation(NamedTuple):
    """A classifier's held-out scores. If fitting failed, `ranking` is None and `note` says why."""

    ranking: Ranking | None
    note: str = ""


def generate_example_dataset() -> Dataset:
    """Generate 400 synthetic patients. The ill have a higher mean marker and pulse variance."""
    rng = np.random.default_rng(5)
    is_ill = np.arange(400) < 120
    table = {
        "diagnosis": np.where(is_ill, "ill", "well"),
        "marker": rng.normal(np.where(is_ill, 6.4, 5), 1.2).round(1),
        "pulse": rng.normal(75, np.where(is_ill, 18, 4)).round(),
        "age": rng.normal(np.where(is_ill, 54, 50), 11).round(),
    }
    return Dataset(ParsedTable(table, range(2, 402)))


@lru_cache(maxsize=1)
def inspect_file(file: Upload) -> FileFormat:
    return detect_format(file.data)


@lru_cache(maxsize=1)
def load_dataset(file: Upload | None, encoding: str | None, sheet: str | None) -> Dataset | str:
    """Return the dataset or the error message, as `lru_cache` does not cache exceptions."""
    # These caches' keys reference the previous dataset; clear them to release it.
    for function in (select_rows, rank_column, split_rows, evaluate_classifier):
        function.cache_clear()
    if not file:
        return generate_example_dataset()
    try:
        return Dataset(parse_table(file.data, encoding=encoding, sheet=sheet))
    except DataError as error:
        return str(error)


@lru_cache(maxsize=1)
def select_rows(task: BinaryTask, columns: tuple[int, ...]) -> tuple[Flags, Flags]:
    """Return a mask of the rows complete in the label and `columns`, and their binary labels."""
    for column in columns:
        task.data.get_numbers(column)  # Raises if a cell is invalid.
    is_used = task.data.find_complete_rows([task.label, *columns])
    is_positive = task.data.find_class_rows(task.label, task.positive)[is_used]
    if is_positive.all() or not is_positive.any():
        missing_class = "negative" if is_positive.any() else "positive"
        raise DataError(
            f"Every {missing_class} row has a gap in a chosen column. Choose other columns."
        )
    return is_used, is_positive


@lru_cache(maxsize=2)
def rank_column(task: BinaryTask, column: int, is_reversed: bool) -> Ranking:
    is_used, is_positive = select_rows(task, (column,))
    scores = task.data.get_numbers(column)[is_used]
    return Ranking(scores, is_positive, Scale.around(scores, is_reversed))


@lru_cache(maxsize=1)
def split_rows(
    task: BinaryTask, columns: tuple[int, ...], test_fraction: float, seed: int
) -> Split:
    return split(select_rows(task, columns)[1], test_fraction, seed)


def evaluate_classifiers(
    task: BinaryTask, columns: tuple[int, ...], test_fraction: float, seed: int, k: int
) -> list[Evaluation]:
    """Evaluate LDA, QDA, logistic regression and kNN on the same train/test split."""
    if not 1 <= len(columns) <= MAX_PREDICTORS:
        raise DataError(f"Tick from 1 to {MAX_PREDICTORS} predictors.")
    models = [(LDA,), (QDA,), (LogisticModel,), (KNN, k)]
    return [evaluate_classifier(task, columns, test_fraction, seed, *model) for model in models]


@lru_cache(maxsize=4)
def evaluate_classifier(
    task: BinaryTask,
    columns: tuple[int, ...],
    test_fraction: float,
    seed: int,
    model_type: type[Classifier],
    *k: int,
) -> Evaluation:
    """Fit one `model_type` and score the test rows. Pass `k` for `KNN` only."""
    is_used, is_positive = select_rows(task, columns)
    X = np.column_stack([task.data.get_numbers(column)[is_used] for column in columns])
    model = KNN(*k) if k else model_type()
    row_split = split_rows(task, columns, test_fraction, seed)
    note = ""
    if k and len((subsample := for_knn(row_split, len(columns))).train) < len(row_split.train):
        row_split, note = subsample, f"trained on only {len(subsample.train):,} rows, to be quick"
    try:
        scores = held_out_scores(model, X, is_positive, row_split)
    except DataError as error:
        return Evaluation(None, str(error))
    if isinstance(model, LogisticModel) and model.separated_:
        note = "too sure: a straight boundary parts the training rows"
    return Evaluation(Ranking(scores, is_positive[row_split.test], Scale(log_odds=not k)), note)
