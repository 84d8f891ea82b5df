"""Timings of pycore's classifiers and curves relative to scikit-learn's, on CPython."""

from collections.abc import Callable
from functools import partial
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray
from sklearn import (  # type: ignore[import-untyped]
    discriminant_analysis,
    linear_model,
    metrics,
    neighbors,
)

import pycore
from benchmarks.harness import BenchmarkContext, measure_seconds, print_table
from pycore import curves

ROW_COUNTS = (200, 20_000, 200_000)
_WIDE_KNN_JOB = "kNN, 30 predictors"
type Features = NDArray[np.float64]
type Labels = NDArray[np.int64]
type Job = Callable[[Features, Labels], object]


class Estimator(Protocol):
    def fit(self, x: Features, y: Labels, /) -> Self: ...

    def predict_proba(self, x: Features, /) -> object: ...


def _create_fit_job(model: Estimator) -> Job:
    return lambda x, y: model.fit(x, y).predict_proba(x[:2000])


def _create_metric_job(metric: Callable[[Labels, Features], object]) -> Job:
    return lambda x, y: metric(y, x[:, 0])


def benchmark_library(context: BenchmarkContext) -> None:
    estimator_pairs: dict[str, tuple[Estimator, Estimator]] = {
        "LDA": (pycore.LDA(), discriminant_analysis.LinearDiscriminantAnalysis()),
        "QDA": (pycore.QDA(), discriminant_analysis.QuadraticDiscriminantAnalysis()),
        "Logistic": (pycore.LogisticModel(), linear_model.LogisticRegression(alpha=1e-12)),
        "kNN": (pycore.KNN(k=15), neighbors.KNeighborsClassifier(15)),
        _WIDE_KNN_JOB: (pycore.KNN(k=15), neighbors.KNeighborsClassifier(15)),
    }
    jobs = {
        name: [_create_fit_job(model) for model in pair] for name, pair in estimator_pairs.items()
    } | {
        "AUC": [_create_metric_job(pycore.roc_auc), _create_metric_job(metrics.roc_auc_score)],
        "ROC curve": [_create_metric_job(curves.roc_curve), _create_metric_job(metrics.roc_curve)],
    }
    rng = np.random.default_rng(7)
    rows = [[name] for name in jobs]
    for row_count in ROW_COUNTS:
        y = rng.integers(2, size=row_count)
        for row, (name, pair) in zip(rows, jobs.items(), strict=True):
            x = rng.normal(size=(row_count, 30 if name == _WIDE_KNN_JOB else 5)) + y[:, None] / 2
            pycore_seconds, sklearn_seconds = (
                measure_seconds(partial(job, x, y), context.round_count) for job in pair
            )
            row.append(f"{pycore_seconds * 1000:.1f} ms ({pycore_seconds / sklearn_seconds:.2f}×)")
    print_table(
        "pycore, and its ratio to scikit-learn",
        ["Job", *(f"{row_count:,} rows" for row_count in ROW_COUNTS)],
        rows,
    )
