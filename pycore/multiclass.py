"""Two ways to build a multiclass classifier from binary classifiers.

Both take a model such as `LDA()` or `KNN(k=3)` and fit copies of it. If that model has priors, they
are the priors of all the classes, and each copy's two priors are derived from them.
"""

from copy import copy
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pycore._models.numerics import Indices
from pycore.classifier import Classifier
from pycore.errors import DataError
from pycore.gaussian import Flags, Floats
from pycore.translation import translate


class _BinaryEnsemble(Classifier):
    """A classifier made of two-class copies of one model."""

    models_: list[Classifier]

    def __init__(self, model: Classifier) -> None:
        if not isinstance(model, Classifier):
            raise DataError(
                translate("Give a model to copy, with its brackets: for example LDA().")
            )
        super().__init__(priors=model.priors)
        self.model = model

    def _fit_copy(
        self, points: Floats, is_positive: Flags, prior: float, description: str
    ) -> Classifier:
        """Fit a copy of the model to the labels `is_positive`. `prior` is the prior of True."""
        model = copy(self.model)
        model.priors = None if self.priors is None else [1 - prior, prior]
        try:
            return model.fit(points, is_positive)
        except DataError as error:
            raise DataError(
                translate(
                    "The model for {description} cannot be fitted. {error}",
                    description=description,
                    error=error,
                )
            ) from None

    def model_log_odds(self, X: ArrayLike) -> Floats:
        """Compute the log odds from each of `models_`. A model's boundary is at 0.

        Parameters
        ----------
        X : array-like of shape (n, K) or (n,)
            The predictors.

        Returns
        -------
        ndarray of shape (n, n_models)

        Examples
        --------
        >>> from pycore import LDA
        >>> scheme = OneVsAll(LDA()).fit([0, 1, 4, 5, 8, 9], list("aabbcc"))
        >>> scheme.model_log_odds([0, 9]).shape
        (2, 3)
        """
        points = self._validate_queries(X)
        return np.array([model.log_odds(points) for model in self.models_]).T


class OneVsAll(_BinaryEnsemble):
    """One model per class, which separates that class from all the others.

    A model *claims* a point when its class's odds are strictly above 1. A point can have one claim,
    several or none. `predict` selects the class with the highest odds, and `predict_proba`
    normalises the models' posteriors to sum to 1.

    Parameters
    ----------
    model : Classifier
        The binary model to copy.

    Examples
    --------
    >>> from pycore import LDA
    >>> scheme = OneVsAll(LDA()).fit([0, 1, 4, 5, 8, 9], list("aabbcc"))
    >>> scheme.claims([0, 4.5]).tolist()
    [[True, False, False], [False, False, False]]
    >>> scheme.predict([0, 4.5]).tolist()
    ['a', 'b']
    """

    @staticmethod
    def model_count(n_classes: int) -> int:
        """Count the models: one per class.

        Parameters
        ----------
        n_classes : int
            The number of classes.

        Returns
        -------
        int

        Examples
        --------
        >>> OneVsAll.model_count(4)
        4
        """
        return n_classes

    def claims(self, X: ArrayLike) -> Flags:
        """Test whether each class claims each point.

        Parameters
        ----------
        X : array-like of shape (n, K) or (n,)
            The predictors.

        Returns
        -------
        bool ndarray of shape (n, n_classes)

        Examples
        --------
        >>> from pycore import LDA
        >>> scheme = OneVsAll(LDA()).fit([0, 1, 4, 5, 8, 9], list("aabbcc"))
        >>> scheme.claims([9]).tolist()
        [[False, False, True]]
        """
        return self.model_log_odds(X) > 0

    def unclaimed(self, X: ArrayLike) -> Flags:
        """Test whether no class claims each point.

        Parameters
        ----------
        X : array-like of shape (n, K) or (n,)
            The predictors.

        Returns
        -------
        bool ndarray of shape (n,)

        Examples
        --------
        >>> from pycore import LDA
        >>> scheme = OneVsAll(LDA()).fit([0, 1, 4, 5, 8, 9], list("aabbcc"))
        >>> scheme.unclaimed([0, 4.5]).tolist()
        [False, True]
        """
        return np.asarray(self.claims(X).sum(axis=1) == 0)

    def tied(self, X: ArrayLike) -> Flags:
        """Test whether several classes claim each point.

        Parameters
        ----------
        X : array-like of shape (n, K) or (n,)
            The predictors.

        Returns
        -------
        bool ndarray of shape (n,)

        Examples
        --------
        >>> from pycore import LDA
        >>> scheme = OneVsAll(LDA()).fit([0, 1, 4, 5, 8, 9], list("aabbcc"))
        >>> scheme.tied([0, 4.5]).tolist()
        [False, False]
        """
        return np.asarray(self.claims(X).sum(axis=1) > 1)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Predict the class with the highest log odds, as two posteriors could both round to 1.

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
        >>> scheme = OneVsAll(LDA()).fit([0, 1, 4, 5, 8, 9], list("aabbcc"))
        >>> scheme.predict([0, 9]).tolist()
        ['a', 'c']
        """
        best_indices: Indices = self.model_log_odds(X).argmax(axis=1)
        return np.asarray(self.classes_[best_indices])

    def _fit_parameters(self, points: Floats, class_indices: Indices) -> None:
        self.models_ = []
        for index, label in enumerate(self.classes_.tolist()):
            description = translate("{label!r} (True) against the rest (False)", label=label)
            model = self._fit_copy(points, class_indices == index, self.priors_[index], description)
            self.models_.append(model)

    def _compute_log_scores(self, points: Floats) -> Floats:
        return np.array([model.predict_log_proba(points)[:, 1] for model in self.models_])


class OneVsOne(_BinaryEnsemble):
    """One model per pair of classes, fitted to the cases of those two. Each model has one vote.

    Every tie, inside a pair or in the votes, goes to the class that comes first in `classes_`.
    `predict_proba` gives each class's fraction of the votes, which is not a posterior.

    Parameters
    ----------
    model : Classifier
        The binary model to copy.

    Examples
    --------
    >>> from pycore import LDA
    >>> scheme = OneVsOne(LDA()).fit([0, 1, 4, 5, 8, 9], list("aabbcc"))
    >>> scheme.votes([0, 5]).tolist(), scheme.predict([0, 5]).tolist()
    ([[2, 1, 0], [0, 2, 1]], ['a', 'b'])
    >>> OneVsOne.model_count(10), OneVsAll.model_count(10)
    (45, 10)
    """

    # Indices into `classes_`, one pair per model. The second is the numerator of its odds.
    pairs_: list[tuple[int, int]]

    @staticmethod
    def model_count(n_classes: int) -> int:
        """Count the models: one per pair of classes.

        Parameters
        ----------
        n_classes : int
            The number of classes.

        Returns
        -------
        int

        Examples
        --------
        >>> OneVsOne.model_count(4)
        6
        """
        return n_classes * (n_classes - 1) // 2

    def votes(self, X: ArrayLike) -> Indices:
        """Count the pairwise models that vote for each class.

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
        >>> scheme = OneVsOne(LDA()).fit([0, 1, 4, 5, 8, 9], list("aabbcc"))
        >>> scheme.votes([9]).tolist()
        [[0, 1, 2]]
        """
        second_wins = self.model_log_odds(X) > 0
        votes = np.zeros((len(second_wins), len(self.classes_)), dtype=np.intp)
        for (first, second), wins in zip(self.pairs_, second_wins.T, strict=True):
            votes[:, first] += ~wins
            votes[:, second] += wins
        return votes

    def tied(self, X: ArrayLike) -> Flags:
        """Test whether several classes have the maximum number of votes.

        Parameters
        ----------
        X : array-like of shape (n, K) or (n,)
            The predictors.

        Returns
        -------
        bool ndarray of shape (n,)

        Examples
        --------
        >>> from pycore import LDA
        >>> scheme = OneVsOne(LDA()).fit([0, 1, 4, 5, 8, 9], list("aabbcc"))
        >>> scheme.tied([0, 5]).tolist()
        [False, False]
        """
        votes = self.votes(X)
        return np.asarray((votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1)

    def _fit_parameters(self, points: Floats, class_indices: Indices) -> None:
        labels = self.classes_.tolist()
        self.pairs_ = list(combinations(range(len(labels)), 2))
        self.models_ = []
        for first, second in self.pairs_:
            in_pair = (class_indices == first) | (class_indices == second)
            is_second = class_indices[in_pair] == second
            prior = self.priors_[second] / (self.priors_[first] + self.priors_[second])
            description = translate(
                "{second!r} (True) against {first!r} (False)",
                second=labels[second],
                first=labels[first],
            )
            self.models_.append(self._fit_copy(points[in_pair], is_second, prior, description))

    def _compute_log_scores(self, points: Floats) -> Floats:
        with np.errstate(divide="ignore"):  # Zero votes give log 0 = -inf.
            return np.log(self.votes(points).T.astype(np.float64))
