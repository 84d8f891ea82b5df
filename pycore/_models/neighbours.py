"""k nearest neighbours: a class's posterior is its fraction of the k closest training cases.

Distance is Euclidean, in the predictors' own units, so a predictor with large numbers dominates.
Among cases at the same distance, the earlier training row counts as nearer.
A tied vote goes to the class that comes first in `classes_`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pycore._models.nearest import SpatialIndex
from pycore._models.numerics import Indices
from pycore._models.priors import Priors
from pycore.classifier import Classifier
from pycore.errors import DataError
from pycore.gaussian import Floats
from pycore.translation import translate
from pycore.undefined import to_fraction


class Neighbours(NamedTuple):
    """Both arrays have shape (queries, k), with the nearest neighbour first."""

    distances: Floats
    rows: Indices  # Indices into the training data.


class KNN(Classifier):
    """A majority vote among the k nearest training cases.

    Parameters
    ----------
    k : int, default=5
        The number of neighbours.
    priors : mapping, sequence of shape (n_classes,) or None, default=None
        If given, each vote is weighted by its class's prior / its class's size.

    Examples
    --------
    >>> model = KNN(k=3).fit([0, 1, 2, 8, 9], ["a", "a", "b", "b", "b"])
    >>> model.predict_proba([0.5, 7]).round(2).tolist()
    [[0.67, 0.33], [0.0, 1.0]]
    >>> model.neighbours([7]).rows.tolist()
    [[3, 4, 2]]
    """

    def __init__(self, k: int = 5, *, priors: Priors | None = None) -> None:
        super().__init__(priors=priors)
        if not isinstance(k, int | float | np.number) or not (k >= 1 and float(k).is_integer()):
            raise DataError(translate("k must be a whole number, 1 or more, not {k!r}.", k=k))
        self.k = int(k)

    def neighbours(self, X: ArrayLike) -> Neighbours:
        """Find the k nearest training cases of each row of `X`.

        Parameters
        ----------
        X : array-like of shape (n, K) or (n,)
            The predictors.

        Returns
        -------
        Neighbours
            `distances` and training `rows`, each of shape (n, k), nearest first.

        Examples
        --------
        >>> model = KNN(k=3).fit([0, 1, 2, 8, 9], ["a", "a", "b", "b", "b"])
        >>> model.neighbours([7]).distances.tolist()
        [[1.0, 2.0, 5.0]]
        """
        batches = list(self._index.iter_neighbours(self._validate_queries(X), self.k))
        distances, rows = (np.concatenate(parts) for parts in zip(*batches, strict=True))
        order = np.lexsort((rows, distances))
        distances, rows = (np.take_along_axis(array, order, axis=1) for array in (distances, rows))
        return Neighbours(distances, rows)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Compute each class's fraction of the votes, without logs, so 3 of 5 is exactly 0.6.

        Parameters
        ----------
        X : array-like of shape (n, K) or (n,)
            The predictors.

        Returns
        -------
        ndarray of shape (n, n_classes)

        Examples
        --------
        >>> model = KNN(k=3).fit([0, 1, 2, 8, 9], ["a", "a", "b", "b", "b"])
        >>> model.predict_proba([7]).tolist()
        [[0.0, 1.0]]
        """
        votes = self._count_votes(self._validate_queries(X))
        return np.asarray(votes / votes.sum(axis=0)).T

    def _fit_parameters(self, points: Floats, class_indices: Indices) -> None:
        if len(points) < self.k:
            raise DataError(
                translate(
                    "k is {k}, but there are only {count} training points.",
                    k=self.k,
                    count=len(points),
                )
            )
        self._index = SpatialIndex(points)
        self._class_indices = class_indices

    def _compute_log_scores(self, points: Floats) -> Floats:
        with np.errstate(divide="ignore"):  # Zero votes give log 0 = -inf.
            return np.log(self._count_votes(points))

    def _count_votes(self, queries: Floats) -> Floats:
        classes = np.arange(len(self.classes_))[:, None, None]
        batches = self._index.iter_neighbours(queries, self.k)
        batch_votes = [(self._class_indices[rows] == classes).sum(axis=2) for _, rows in batches]
        votes = np.hstack(batch_votes, dtype=np.float64)
        if self.priors is not None:
            for index, prior in enumerate(self.priors_):
                weight = to_fraction(prior, translate("A prior")) / int(self.counts_[index])
                # Round only once, so that an exact tie is preserved.
                votes[index] = votes[index] * float(weight.numerator) / float(weight.denominator)
        return votes
