"""Scores that are sorted once, so that evaluating a threshold takes only a binary search.

A threshold is given as a *position* from 0 to 1 along the scores' scale.
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pycore.costs import posterior_of
from pycore.curves import auc_of_scores, sweep
from pycore.gaussian import Floats
from pycore.metrics import Detection

CURVE_POINTS = 100
BINS = 20


class Scale(NamedTuple):
    """A linear map from a slider's position to a threshold.

    Parameters
    ----------
    low : float, default=0
        The threshold at position 0.
    high : float, default=1
        The threshold at position 1.
    log_odds : bool, default=False
        Whether the scores are log odds and the thresholds are posteriors.
    falling : bool, default=False
        Whether a case is positive below the threshold instead of above it.

    Examples
    --------
    >>> float(Scale(300, 700).value(0.5))
    500.0
    """

    low: float = 0
    high: float = 1
    log_odds: bool = False
    falling: bool = False

    @staticmethod
    def around(scores: Floats, falling: bool = False) -> Scale:
        """Choose a scale that covers `scores`: 0 to 1 if they fit, or else round limits.

        Parameters
        ----------
        scores : ndarray of shape (n,)
            The score of each case.
        falling : bool, default=False
            Whether a case is positive below the threshold instead of above it.

        Returns
        -------
        Scale

        Examples
        --------
        >>> Scale.around(np.array([12.5, 97]))[:2], Scale.around(np.array([0.2, 0.7]))[:2]
        ((10.0, 100.0), (0, 1))
        """
        low, high = float(scores.min()), float(scores.max())
        if low >= 0 and high <= 1:
            return Scale(falling=falling)
        unit = 10.0 ** math.floor(math.log10(high - low or abs(high)))
        low, high = math.floor(low / unit) * unit, math.ceil(high / unit) * unit
        return Scale(low, max(high, low + unit), falling=falling)

    def value(self, position: ArrayLike) -> Floats:
        """Convert positions to thresholds.

        Parameters
        ----------
        position : array-like
            From 0 to 1, of any shape.

        Returns
        -------
        ndarray of the shape of `position`

        Examples
        --------
        >>> Scale(0, 100).value([0.29, 1]).tolist()
        [29.0, 100.0]
        """
        value = self.low + np.asarray(position, np.float64) * (self.high - self.low)
        if (self.low, self.high) == (0, 1):
            return value
        # Round, or 0.29 × 100 would be just below a score of 29.
        return np.round(value, 12 - math.ceil(math.log10(self.high - self.low)))

    def locate(self, value: float) -> float:
        """Convert a threshold to a position: the inverse of `value`.

        Parameters
        ----------
        value : float
            The threshold.

        Returns
        -------
        float
            Clipped to the range from 0 to 1.

        Examples
        --------
        >>> Scale(300, 700).locate(536)
        0.59
        """
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    def locate_scores(self, scores: Floats) -> Floats:
        """Convert scores to positions.

        Parameters
        ----------
        scores : ndarray of shape (n,)
            The score of each case.

        Returns
        -------
        ndarray of shape (n,)
            Clipped to the range from 0 to 1.

        Examples
        --------
        >>> Scale(log_odds=True).locate_scores(np.array([0.0])).tolist()
        [0.5]
        """
        values = posterior_of(scores) if self.log_odds else scores
        return np.clip((values - self.low) / (self.high - self.low), 0, 1)

    def takes_all(self, position: ArrayLike) -> NDArray[np.bool_]:
        """Test for the end of the scale that labels every case positive, even one scored there.

        Parameters
        ----------
        position : array-like
            From 0 to 1, of any shape.

        Returns
        -------
        bool ndarray of the shape of `position`

        Examples
        --------
        >>> Scale().takes_all([0, 1]).tolist()
        [True, False]
        """
        return np.asarray(np.asarray(position) == (1 if self.falling else 0))


class Ranking:
    """The sorted scores of cases whose classes are known.

    Parameters
    ----------
    scores : ndarray of shape (n,)
        The score of each case.
    is_positive : bool ndarray of shape (n,)
        The actual class of each case.
    scale : Scale or None, default=None
        The scale of the thresholds. None means from 0 to 1.

    Attributes
    ----------
    positives, negatives : int
        The class sizes.
    auc : float
        The area under the ROC curve.

    Examples
    --------
    >>> ranking = Ranking(np.array([0.9, 0.4, 0.6, 0.1]), np.array([True, True, False, False]))
    >>> ranking.auc, ranking.at(0.5)
    (0.75, Detection(tp=1, fp=1, fn=1, tn=1))
    """

    def __init__(
        self, scores: Floats, is_positive: NDArray[np.bool_], scale: Scale | None = None
    ) -> None:
        self.scale = scale or Scale()
        self._sign = -1 if self.scale.falling else 1
        self._class_scores = [
            np.sort(self._sign * scores[rows], kind="stable")
            for rows in (is_positive, ~is_positive)
        ]
        self.positives, self.negatives = map(len, self._class_scores)
        self.auc = auc_of_scores(*self._class_scores)

    def _count_positives(self, positions: ArrayLike) -> list[Floats]:
        """The true positives and the false positives at each position."""
        cuts = self.scale.value(positions)
        if self.scale.log_odds:
            with np.errstate(divide="ignore"):
                cuts = np.log(cuts / (1 - cuts))
        takes_all = self.scale.takes_all(positions)
        return [
            len(scores) - np.where(takes_all, 0.0, scores.searchsorted(self._sign * cuts, "right"))
            for scores in self._class_scores
        ]

    def at(self, position: float) -> Detection:
        """Compute the confusion matrix at one threshold.

        Parameters
        ----------
        position : float
            The threshold's position, from 0 to 1.

        Returns
        -------
        Detection

        Examples
        --------
        >>> ranking = Ranking(np.array([0.9, 0.7, 0.2]), np.array([True, True, False]))
        >>> ranking.at(0.8)
        Detection(tp=1, fp=0, fn=1, tn=1)
        """
        tp, fp = map(int, self._count_positives(position))
        return Detection(tp=tp, fp=fp, fn=self.positives - tp, tn=self.negatives - fp)

    def best(self, merit: Callable[[Floats, Floats, Floats, Floats], Floats]) -> float:
        """Find the threshold that maximises a metric.

        Parameters
        ----------
        merit : callable
            The metric, as a function of the arrays (tp, fp, fn, tn).

        Returns
        -------
        float
            The position, rounded to the fewest digits that give the same counts.

        Examples
        --------
        >>> ranking = Ranking(np.array([0.9, 0.7, 0.2]), np.array([True, True, False]))
        >>> ranking.best(lambda tp, fp, fn, tn: tp + tn)
        0.4
        """
        positions = np.sort(
            self.scale.locate_scores(self._sign * np.concatenate(self._class_scores)), kind="stable"
        )
        gap_indices = np.flatnonzero(np.diff(positions))
        candidates = np.concatenate(
            [(positions[gap_indices] + positions[gap_indices + 1]) / 2, [0, 1]]
        )
        tp, fp = self._count_positives(candidates)
        best = float(candidates[merit(tp, fp, self.positives - tp, self.negatives - fp).argmax()])
        # Round in the scores' units, which are what the page displays.
        value, width = float(self.scale.value(best)), self.scale.high - self.scale.low
        min_digits = 1 - math.ceil(math.log10(width))
        rounded_positions = (
            self.scale.locate(round(value, digits)) for digits in range(min_digits, min_digits + 15)
        )
        return next(
            (
                p
                for p in rounded_positions
                if self._count_positives(p) == self._count_positives(best)
            ),
            best,
        )

    @cached_property
    def curve(self) -> tuple[Floats, Floats]:
        """The ROC curve as (fpr, tpr), subsampled if it has over 2 × `CURVE_POINTS` points."""
        fpr, tpr, _ = sweep(*self._class_scores).roc()
        if len(fpr) <= 2 * CURVE_POINTS:
            return fpr, tpr
        end_indices = (fpr + tpr).searchsorted(np.linspace(0, 2, CURVE_POINTS)[1:])
        # Both ends of each step, since tied scores make long ones.
        indices = sorted({0, *end_indices.tolist(), *(end_indices - 1).tolist()})
        return fpr[indices], tpr[indices]

    @cached_property
    def histograms(self) -> list[Floats]:
        """For the positive cases and then the others, the fraction in each of BINS equal bins."""
        fractions = []
        for scores in self._class_scores:
            # Bin a score on an edge as a threshold at that edge would classify it.
            positions = np.round(self.scale.locate_scores(self._sign * scores) * BINS, 9)
            bins = np.floor(positions) if self.scale.falling else np.ceil(positions) - 1
            counts = np.bincount(bins.clip(0, BINS - 1).astype(np.intp), minlength=BINS)
            fractions.append(counts / len(scores))
        return fractions
