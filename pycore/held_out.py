"""Hold-out evaluation: fit a classifier to training rows, and score the test rows."""

from typing import NamedTuple

import numpy as np

from pycore._models.neighbours import KNN
from pycore._models.numerics import Indices, centre_points, compute_scales
from pycore.classifier import Classifier
from pycore.errors import DataError
from pycore.gaussian import Flags, Floats
from pycore.translation import translate

# kNN may compare every test row with every training row. This many take a few seconds.
MAX_KNN_OPERATIONS = 600_000_000
MIN_KNN_ROWS = 200


class Split(NamedTuple):
    """The row indices of a training set and a test set.

    Parameters
    ----------
    train : ndarray of shape (n_train,)
        Every prefix is a stratified random sample.
    test : ndarray of shape (n_test,)
        The held-out rows.

    Examples
    --------
    >>> Split(train=np.array([0, 2]), test=np.array([1])).test.tolist()
    [1]
    """

    train: Indices
    test: Indices


def split(is_positive: Flags, test_fraction: float, seed: int) -> Split:
    """Make a stratified random split, with at least one case of each class in each set.

    Parameters
    ----------
    is_positive : bool ndarray of shape (n,)
        The actual class of each case.
    test_fraction : float
        The fraction of each class to hold out.
    seed : int
        The random seed.

    Returns
    -------
    Split

    Examples
    --------
    >>> is_positive = np.arange(100) < 20
    >>> test = split(is_positive, 0.3, seed=1).test
    >>> len(test), int(is_positive[test].sum())
    (30, 6)
    """
    rng = np.random.default_rng(seed)
    train, test, quantiles = [], [], []
    for rows in (np.flatnonzero(is_positive), np.flatnonzero(~is_positive)):
        if len(rows) < 2:
            raise DataError(
                translate("Each class needs at least 2 rows: one to train on and one to test on.")
            )
        shuffled = rng.permutation(rows)
        test_count = min(max(round(test_fraction * len(rows)), 1), len(rows) - 1)
        test.append(shuffled[:test_count])
        train.append(shuffled[test_count:])
        quantiles.append(np.linspace(0, 1, len(rows) - test_count, endpoint=False))
    interleaved = np.concatenate(quantiles).argsort(kind="stable")
    return Split(np.concatenate(train)[interleaved], np.concatenate(test))


def for_knn(rows: Split, n_predictors: int) -> Split:
    """Truncate the training set so that kNN needs at most about `MAX_KNN_OPERATIONS`.

    Parameters
    ----------
    rows : Split
        The training and test rows.
    n_predictors : int
        The number of predictors.

    Returns
    -------
    Split
        The same test rows, and a prefix of the training rows.

    Examples
    --------
    >>> len(for_knn(Split(np.arange(70_000), np.arange(30_000)), n_predictors=5).train)
    2000
    """
    max_train_count = MAX_KNN_OPERATIONS // (len(rows.test) * (n_predictors + 5))
    return Split(rows.train[: max(max_train_count, MIN_KNN_ROWS)], rows.test)


def held_out_scores(model: Classifier, X: Floats, is_positive: Flags, rows: Split) -> Floats:
    """Fit `model` to the training rows, and score the test rows.

    The predictors are standardised, or their units would determine kNN's distances. The mean and
    standard deviation come from the training rows only.

    Parameters
    ----------
    model : Classifier
        The model to fit.
    X : ndarray of shape (n, K)
        The predictors.
    is_positive : bool ndarray of shape (n,)
        The actual class of each case.
    rows : Split
        The training and test rows.

    Returns
    -------
    ndarray of shape (n_test,)
        For kNN, the fraction of positive votes. For other models, the log odds.

    Examples
    --------
    >>> X, rows = np.array([[0.0], [9], [1], [8]]), Split(np.array([0, 1]), np.array([2, 3]))
    >>> held_out_scores(KNN(k=1), X, X[:, 0] > 5, rows).tolist()
    [0.0, 1.0]
    """
    mean, deviations = centre_points(X[rows.train])
    scales = compute_scales(deviations)
    sds = (deviations / scales).std(axis=0) * scales
    sds[sds == 0] = 1
    model.fit(deviations / sds, np.where(is_positive[rows.train], "positive", "negative"))
    test_points = (X[rows.test] - mean) / sds
    if isinstance(model, KNN):
        return model.predict_proba(test_points)[:, 1]
    return model.log_odds(test_points, numerator="positive")
