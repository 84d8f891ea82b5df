"""A seeded sample from two Gaussian classes, fast enough to recompute as a slider moves.

A case is mean + sd * z. The standard normals z are drawn and sorted once, so a new mean or standard
deviation moves the same cases and preserves their order.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from pycore.binormal import Binormal, Normal
from pycore.curves import auc_of_scores, sweep
from pycore.errors import DataError
from pycore.gaussian import Floats
from pycore.translation import translate
from pycore.undefined import to_count

MAX_CASES = 1_000_000
CURVE_POINTS = 400


class Sample:
    """Random cases, scored by their log odds under the true model.

    Parameters
    ----------
    model : Binormal
        The population.
    n_positive : int
        The number of positive cases, from 1 to `MAX_CASES`.
    n_negative : int
        The number of negative cases, from 1 to `MAX_CASES`.
    seed : int
        The random seed.

    Examples
    --------
    >>> model = Binormal(Normal(5, 1), Normal(-5, 1), prior=0.6)
    >>> sample = Sample(model, n_positive=30, n_negative=20, seed=1)
    >>> sample.counts(cut=0), sample.auc()
    ((30, 0), 1.0)
    """

    def __init__(self, model: Binormal, n_positive: int, n_negative: int, seed: int) -> None:
        model.validate()
        for size in (n_positive, n_negative):
            if not 1 <= size <= MAX_CASES or size % 1:
                raise DataError(
                    translate(
                        "A class size must be a whole number from 1 to {max_cases:,}, not {size}.",
                        max_cases=MAX_CASES,
                        size=size,
                    )
                )
        self.model = model
        self.n_positive, self.n_negative = int(n_positive), int(n_negative)
        self.seed = to_count(seed, translate("The seed"))
        self._positive = _ClassSample(model.positive, self.n_positive, self.seed, stream=0)
        self._negative = _ClassSample(model.negative, self.n_negative, self.seed, stream=1)

    @cached_property
    def positives(self) -> Floats:
        """The x of each positive case, ascending, of shape (n_positive,)."""
        return self._positive.compute_values()

    @cached_property
    def negatives(self) -> Floats:
        """The x of each negative case, ascending, of shape (n_negative,)."""
        return self._negative.compute_values()

    def counts(self, cut: float) -> tuple[int, int]:
        """Count the cases that are labelled positive, by binary search for the boundaries.

        Parameters
        ----------
        cut : float
            The threshold on the log odds.

        Returns
        -------
        true_positives, false_positives : int

        Examples
        --------
        >>> sample = Sample(Binormal(Normal(5, 1), Normal(-5, 1), 0.5), 2, 1, seed=1)
        >>> sample.counts(cut=0)
        (2, 0)
        """
        region = self.model.positive_region(cut)
        return self._positive.count_in_region(region), self._negative.count_in_region(region)

    def auc(self) -> float:
        """Compute the area under the sample's ROC curve.

        Returns
        -------
        float
            The fraction of (positive, negative) pairs in the correct order. A tie counts half.

        Examples
        --------
        >>> sample = Sample(Binormal(Normal(5, 1), Normal(-5, 1), 0.5), 2, 1, seed=1)
        >>> sample.auc()
        1.0
        """
        return _compute_roc(self._positive, self._negative).auc

    def curve(self) -> tuple[Floats, Floats]:
        """Compute the sample's ROC curve, from (0, 0) to (1, 1).

        With more than `CURVE_POINTS` cases, the curve is subsampled to at most that many points.
        Identical classes give all cases one score, so the curve has only its end points.

        Returns
        -------
        fpr, tpr : read-only ndarray of shape (n_points,)

        Examples
        --------
        >>> sample = Sample(Binormal(Normal(5, 1), Normal(-5, 1), 0.5), 2, 1, seed=1)
        >>> [rates.tolist() for rates in sample.curve()]
        [[0.0, 0.0, 0.0, 1.0], [0.0, 0.5, 1.0, 1.0]]
        """
        roc = _compute_roc(self._positive, self._negative)
        return roc.fpr, roc.tpr

    def shown(self, limit: int) -> tuple[Floats, Floats]:
        """Select cases to draw, evenly spaced by rank.

        Parameters
        ----------
        limit : int
            The maximum number of cases per class.

        Returns
        -------
        positives, negatives : ndarray of shape (at most limit,)
            The x of the selected cases.

        Examples
        --------
        >>> sample = Sample(Binormal(Normal(5, 1), Normal(-5, 1), 0.5), 2, 1, seed=1)
        >>> [len(x) for x in sample.shown(limit=1)]
        [1, 1]
        """
        limit = to_count(limit, translate("The number of cases to show"))
        return self._positive.subsample(limit), self._negative.subsample(limit)


class _ClassSample(NamedTuple):
    """The hashable parameters of one class's cases. `stream` makes the classes independent."""

    normal: Normal
    size: int
    seed: int
    stream: int

    def get_z_scores(self) -> Floats:
        return _draw_sorted_normals(self.size, self.seed, self.stream)

    def compute_values(self) -> Floats:
        return self.normal.mean + self.normal.sd * self.get_z_scores()

    def subsample(self, limit: int) -> Floats:
        # Take the middle case of each equal-sized group, so the tails are not over-represented.
        group_count = min(limit, self.size)
        ranks = ((np.arange(group_count) + 0.5) * self.size / max(group_count, 1)).astype(np.intp)
        return self.normal.mean + self.normal.sd * self.get_z_scores()[ranks]

    def count_in_region(self, region: list[tuple[float, float]]) -> int:
        z_scores, standardise = self.get_z_scores(), self.normal.standardise
        return sum(
            int(
                z_scores.searchsorted(standardise(high))
                - z_scores.searchsorted(standardise(low), "right")
            )
            for low, high in region
        )


class _RocSummary(NamedTuple):
    auc: float
    fpr: Floats
    tpr: Floats


@lru_cache(maxsize=6)  # Up to 8 MB per entry.
def _draw_sorted_normals(size: int, seed: int, stream: int) -> Floats:
    z_scores = np.random.default_rng([stream, seed]).standard_normal(size)
    # A radix sort on int16 keys nearly sorts the array, which is much faster in the browser.
    z_scores = z_scores[(z_scores * 4096).astype(np.int16).argsort(kind="stable")]
    z_scores.sort(kind="stable")
    z_scores.flags.writeable = False  # The cache shares the array between samples.
    return z_scores


@lru_cache(maxsize=32)  # A few kB per entry.
def _compute_roc(positive: _ClassSample, negative: _ClassSample) -> _RocSummary:
    # The prior adds the same number to every score, so it cannot change their order.
    score = Binormal(positive.normal, negative.normal, prior=0.5).log_likelihood_ratio
    # The score is quadratic in sorted x, so the stable sort merges at most two runs.
    positives = np.sort(score(positive.compute_values()), kind="stable")
    negatives = np.sort(score(negative.compute_values()), kind="stable")
    if positive.size + negative.size <= CURVE_POINTS:
        fpr, tpr, _ = sweep(positives, negatives).roc()
    else:
        fpr, tpr = _subsample_curve(positives, negatives)
    fpr.flags.writeable = tpr.flags.writeable = False
    return _RocSummary(auc_of_scores(positives, negatives), fpr, tpr)


def _subsample_curve(positives: Floats, negatives: Floats) -> tuple[Floats, Floats]:
    """Return (fpr, tpr) at both ends of the steps at evenly spaced quantiles of sorted scores."""
    quantiles = np.linspace(0, 1, CURVE_POINTS // 4)
    class_cuts = [
        s[np.rint(quantiles * (len(s) - 1)).astype(np.intp)] for s in (positives, negatives)
    ]
    cuts = np.concatenate(class_cuts)

    def compute_rates(scores: Floats) -> Floats:
        counts_below = np.concatenate(
            [scores.searchsorted(cuts), scores.searchsorted(cuts, "right")]
        )
        # Both rates are monotonic along the curve, so sorting each preserves the pairs.
        return np.asarray(np.sort((len(scores) - counts_below) / len(scores)))

    fpr, tpr = compute_rates(negatives), compute_rates(positives)
    is_new = np.append(True, np.diff(fpr + tpr) > 0)
    return fpr[is_new], tpr[is_new]
