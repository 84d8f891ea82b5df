"""The base class of the classifiers. A subclass adds how it fits and how it scores a class.

`X` has shape (n, K): a row per case and a column per predictor. A flat list is one predictor. `y`
has one label per case, of any hashable type. `classes_` lists the labels in sorted order, and every
result with a column per class follows that order.

A tie between posteriors goes to the class that comes first in `classes_`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pycore._labels import check_same_length, list_classes, to_label_array, validate_labels
from pycore._models.numerics import Indices, log_softmax
from pycore._models.priors import Priors, validate_priors
from pycore.errors import DataError
from pycore.gaussian import Floats, validate_points
from pycore.translation import translate


class Classifier(ABC):
    """A classifier with scikit-learn's `fit` and `predict` interface.

    Parameters
    ----------
    priors : mapping, sequence of shape (n_classes,) or None, default=None
        The priors, by label or in the order of `classes_`. None uses the training frequencies.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    counts_ : ndarray of shape (n_classes,)
        The number of training cases in each class.
    priors_ : ndarray of shape (n_classes,)
        The priors in use.

    Examples
    --------
    >>> from pycore import LDA
    >>> model = LDA().fit([0, 2, 4, 6], ["well", "well", "ill", "ill"])
    >>> model.classes_.tolist(), model.predict([1, 5]).tolist()
    (['ill', 'well'], ['well', 'ill'])
    >>> model.log_odds([1, 5], numerator="ill").round(9).tolist()
    [-4.0, 4.0]
    """

    classes_: NDArray[Any]
    counts_: Indices
    priors_: Floats

    def __init__(self, *, priors: Priors | None = None) -> None:
        self.priors = priors
        self._n_predictors: int | None = None  # None until a fit succeeds

    @abstractmethod
    def _fit_parameters(self, points: Floats, class_indices: Indices) -> None:
        """Fit to `points` (n, K), whose labels are `classes_[class_indices]`."""

    @abstractmethod
    def _compute_log_scores(self, points: Floats) -> Floats:
        """Return unnormalised log posteriors, of shape (n_classes, n).

        Classes are rows here, because NumPy is much faster on a few long rows.
        """

    def fit(self, X: ArrayLike, y: Iterable[Any]) -> Self:
        """Fit the model to training data.

        Parameters
        ----------
        X : array-like of shape (n, K) or (n,)
            The predictors.
        y : iterable of shape (n,)
            The labels.

        Returns
        -------
        self

        Examples
        --------
        >>> from pycore import LDA
        >>> LDA().fit([0, 2, 4, 6], ["a", "a", "b", "b"]).counts_.tolist()
        [2, 2]
        """
        self._n_predictors = None
        points, labels = validate_points(X), validate_labels(y, translate("labels"))
        check_same_length(points, translate("rows of predictors"), labels, translate("labels"))
        classes = list_classes(labels)
        if len(classes) == 1:
            raise DataError(
                translate(
                    "Every case is of class {label!r}. Give at least two classes.", label=labels[0]
                )
            )
        index_by_label = {label: index for index, label in enumerate(classes)}
        class_indices = np.array([index_by_label[label] for label in labels], dtype=np.intp)
        self.classes_ = to_label_array(classes)
        self.counts_ = np.bincount(class_indices)
        if self.priors is None:
            self.priors_ = self.counts_ / len(labels)
        else:
            self.priors_ = validate_priors(self.priors, classes)
        self._fit_parameters(points, class_indices)
        self._n_predictors = points.shape[1]
        return self

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """Compute the logarithm of each class's posterior.

        Parameters
        ----------
        X : array-like of shape (n, K) or (n,)
            The predictors.

        Returns
        -------
        ndarray of shape (n, n_classes)

        Examples
        --------
        >>> from pycore import LDA
        >>> model = LDA().fit([0, 2, 4, 6], ["a", "a", "b", "b"])
        >>> model.predict_log_proba([3]).round(3).tolist()
        [[-0.693, -0.693]]
        """
        return log_softmax(self._compute_log_scores(self._validate_queries(X))).T

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Compute each class's posterior.

        Parameters
        ----------
        X : array-like of shape (n, K) or (n,)
            The predictors.

        Returns
        -------
        ndarray of shape (n, n_classes)
            Each row sums to 1.

        Examples
        --------
        >>> from pycore import LDA
        >>> model = LDA().fit([0, 2, 4, 6], ["a", "a", "b", "b"])
        >>> model.predict_proba([2]).round(3).tolist()
        [[0.881, 0.119]]
        """
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Predict the label with the highest posterior.

        Parameters
        ----------
        X : array-like of shape (n, K) or (n,)
            The predictors.

        Returns
        -------
        ndarray of shape (n,)

        Examples
        --------
        >>> from pycore import LDA
        >>> model = LDA().fit([0, 2, 4, 6], ["a", "a", "b", "b"])
        >>> model.predict([1, 5]).tolist()
        ['a', 'b']
        """
        best_indices: Indices = self.predict_proba(X).argmax(axis=1)  # The first, in a tie.
        return np.asarray(self.classes_[best_indices])

    def log_odds(self, X: ArrayLike, numerator: Any = None) -> Floats:
        """Compute log(posterior of `numerator` / posterior of the other class), for two classes.

        Log odds still rank cases whose posteriors have all rounded to 0 or 1.

        Parameters
        ----------
        X : array-like of shape (n, K) or (n,)
            The predictors.
        numerator : label or None, default=None
            The class in the numerator. None means `classes_[1]`.

        Returns
        -------
        ndarray of shape (n,)

        Examples
        --------
        >>> from pycore import LDA
        >>> model = LDA().fit([0, 2, 4, 6], ["a", "a", "b", "b"])
        >>> model.log_odds([1, 5]).round(3).tolist()
        [-4.0, 4.0]
        """
        points, classes = self._validate_queries(X), self.classes_.tolist()
        if len(classes) != 2:
            raise DataError(
                translate(
                    "Odds compare two classes, but this model has {count}.", count=len(classes)
                )
            )
        if numerator is not None and numerator not in classes:
            raise DataError(
                translate(
                    "The numerator must be one of {classes}, not {numerator!r}.",
                    classes=classes,
                    numerator=numerator,
                )
            )
        numerator_index = 1 if numerator is None else classes.index(numerator)
        scores = self._compute_log_scores(points)
        return np.asarray(scores[numerator_index] - scores[1 - numerator_index])

    def _validate_queries(self, X: ArrayLike) -> Floats:
        if self._n_predictors is None:
            raise DataError(
                translate("This model has not learned anything yet. Call fit(X, y) first.")
            )
        return validate_points(X, self._n_predictors)
