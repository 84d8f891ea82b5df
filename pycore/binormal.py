"""Two Gaussian classes on one axis: the population behind the ROC demo.

The score of a case is its log odds, positive class over negative. A `cut` is a threshold on
that score, log T. A case is labelled positive when its score is strictly above the cut.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from pycore.errors import DataError
from pycore.gaussian import Floats
from pycore.translation import translate

Values = TypeVar("Values", float, Floats)

MAX_Z = 8.0  # A Gaussian has less than 1e-15 of its probability above this z-score.
CURVE_POINTS = 151  # Odd, so that one point falls on the corner of a perfect curve.


class Normal(NamedTuple):
    """A Gaussian distribution of one predictor.

    Parameters
    ----------
    mean : float
        The mean.
    sd : float
        The standard deviation, above 0.

    Examples
    --------
    >>> round(Normal(mean=1, sd=2).cdf(3), 3)
    0.841
    """

    mean: float
    sd: float

    def validate(self) -> None:
        """Raise `DataError` unless `mean` is finite and `sd` is finite and positive.

        Examples
        --------
        >>> Normal(mean=0, sd=0).validate()
        Traceback (most recent call last):
        pycore.errors.DataError: A standard deviation must be finite and above 0, not 0.
        """
        if not math.isfinite(self.mean):
            raise DataError(
                translate("A mean must be a finite number, not {mean}.", mean=self.mean)
            )
        if not 0 < self.sd < math.inf:
            raise DataError(
                translate("A standard deviation must be finite and above 0, not {sd}.", sd=self.sd)
            )

    def standardise(self, x: Values) -> Values:
        """Compute the z-score (x - mean) / sd.

        Parameters
        ----------
        x : float or ndarray
            Values of the predictor, of any shape.

        Returns
        -------
        float or ndarray of the shape of `x`

        Examples
        --------
        >>> Normal(1, 2).standardise(5)
        2.0
        """
        self.validate()
        if np.isnan(x).any():
            raise DataError(translate("A value of x is missing (NaN)."))
        return (x - self.mean) / self.sd

    def log_density(self, x: Values) -> Values:
        """Compute the logarithm of the probability density.

        Parameters
        ----------
        x : float or ndarray
            Values of the predictor, of any shape.

        Returns
        -------
        float or ndarray of the shape of `x`

        Examples
        --------
        >>> round(Normal(0, 1).log_density(0), 3)
        -0.919
        """
        z = self.standardise(x)
        return -z * z / 2 - math.log(self.sd * math.sqrt(2 * math.pi))

    def density(self, x: Values) -> Values:
        """Compute the probability density.

        Parameters
        ----------
        x : float or ndarray
            Values of the predictor, of any shape.

        Returns
        -------
        float or ndarray of the shape of `x`

        Examples
        --------
        >>> round(Normal(0, 1).density(0), 3)
        0.399
        """
        density: Values = math.e ** self.log_density(x)
        return density

    def cdf(self, x: Values) -> Values:
        """Compute the cumulative distribution function, P(X <= x).

        Parameters
        ----------
        x : float or ndarray
            Values of the predictor, of any shape.

        Returns
        -------
        float or ndarray of the shape of `x`

        Examples
        --------
        >>> Normal(1, 2).cdf(1)
        0.5
        """
        scaled = -self.standardise(x) / math.sqrt(2)
        if isinstance(scaled, np.ndarray):  # NumPy has no erfc.
            tails: Floats = np.array([math.erfc(value) for value in scaled.ravel().tolist()])
            return tails.reshape(scaled.shape) / 2
        else:  # noqa: RET505 (mypy narrows the type of x in each branch)
            return math.erfc(scaled) / 2

    def probability_between(self, low: float, high: float) -> float:
        """Compute P(low < X < high), accurately even far into either tail.

        Parameters
        ----------
        low : float
            The lower limit, or -inf.
        high : float
            The upper limit, or inf.

        Returns
        -------
        float

        Examples
        --------
        >>> round(Normal(0, 1).probability_between(-1, 1), 3)
        0.683
        """
        if low > self.mean:  # Both CDFs could round to 1, so use the symmetric lower tail.
            reflected = Normal(-self.mean, self.sd)
            return reflected.cdf(-low) - reflected.cdf(-high)
        return self.cdf(high) - self.cdf(low)


class Rates(NamedTuple):
    """A point on the ROC curve.

    Parameters
    ----------
    tpr : float
        The fraction of positive cases that are labelled positive.
    fpr : float
        The fraction of negative cases that are labelled positive.

    Examples
    --------
    >>> Rates(tpr=0.8, fpr=0.1).tpr
    0.8
    """

    tpr: float
    fpr: float


class Binormal(NamedTuple):
    """A population of two Gaussian classes.

    Parameters
    ----------
    positive : Normal
        The distribution of the positive class.
    negative : Normal
        The distribution of the negative class.
    prior : float
        The prior of the positive class, strictly between 0 and 1.

    Examples
    --------
    >>> model = Binormal(positive=Normal(1, 1), negative=Normal(-1, 1), prior=0.5)
    >>> model.positive_region(cut=0)
    [(0.0, inf)]
    >>> round(model.accuracy(cut=0), 3), round(model.auc(), 3)
    (0.841, 0.921)
    """

    positive: Normal
    negative: Normal
    prior: float

    def validate(self) -> None:
        """Raise `DataError` unless both Gaussians and `prior` are valid.

        Examples
        --------
        >>> Binormal(Normal(1, 1), Normal(-1, 1), prior=0.5).validate()
        """
        self.positive.validate()
        self.negative.validate()
        if not 0 < self.prior < 1:
            raise DataError(
                translate(
                    "With two classes a prior must be above 0 and below 1, not {prior}.",
                    prior=self.prior,
                )
            )

    def prior_log_odds(self) -> float:
        """Compute log(prior / (1 - prior)).

        Returns
        -------
        float

        Examples
        --------
        >>> model = Binormal(Normal(1, 1), Normal(-1, 1), prior=0.5)
        >>> model.prior_log_odds()
        0.0
        """
        self.validate()
        return math.log(self.prior / (1 - self.prior))

    def log_likelihood_ratio(self, x: Values) -> Values:
        """Compute log p(x | positive) - log p(x | negative).

        Parameters
        ----------
        x : float or ndarray
            Finite values of the predictor, of any shape.

        Returns
        -------
        float or ndarray of the shape of `x`

        Examples
        --------
        >>> model = Binormal(Normal(1, 1), Normal(-1, 1), prior=0.5)
        >>> model.log_likelihood_ratio(1)
        2.0
        """
        z_positive, z_negative = self.positive.standardise(x), self.negative.standardise(x)
        stretch, gap = self._compute_stretch_and_gap()
        # z_negative - z_positive, in a form that avoids catastrophic cancellation.
        difference = stretch * z_positive + gap
        return difference * (z_negative + z_positive) / 2 - math.log1p(stretch)

    def log_odds(self, x: Values) -> Values:
        """Compute the posterior log odds, which stay finite where both densities underflow.

        Parameters
        ----------
        x : float or ndarray
            Finite values of the predictor, of any shape.

        Returns
        -------
        float or ndarray of the shape of `x`

        Examples
        --------
        >>> model = Binormal(Normal(1, 1), Normal(-1, 1), prior=0.5)
        >>> model.log_odds(100)
        200.0
        """
        return self.log_likelihood_ratio(x) + self.prior_log_odds()

    def boundaries(self, cut: float) -> list[float]:
        """Solve for the values of x where the log odds equal `cut`.

        Parameters
        ----------
        cut : float
            The threshold on the log odds.

        Returns
        -------
        list of float
            The 0, 1 or 2 decision boundaries, ascending.

        Examples
        --------
        >>> model = Binormal(Normal(1, 1), Normal(-1, 1), prior=0.5)
        >>> model.boundaries(cut=2)
        [1.0]
        """
        a, b, c = self._compute_quadratic(cut)
        discriminant = b * b - 4 * a * c
        if a == b == 0 or not 0 <= discriminant < math.inf:
            return []
        if a == 0:
            roots = [-c / b]
        elif discriminant == 0:
            roots = [-b / (2 * a)]
        else:
            # The numerically stable quadratic formula: the usual one loses a root for tiny a.
            q = -(b + math.copysign(math.sqrt(discriminant), b)) / 2
            roots = [q / a, c / q]
        return sorted(self.positive.mean + self.positive.sd * z for z in roots)

    def positive_region(self, cut: float) -> list[tuple[float, float]]:
        """Find the values of x that are labelled positive.

        Parameters
        ----------
        cut : float
            The threshold on the log odds.

        Returns
        -------
        list of (float, float)
            Open intervals, ascending.

        Examples
        --------
        >>> model = Binormal(Normal(1, 1), Normal(-1, 1), prior=0.5)
        >>> model.positive_region(cut=2)
        [(1.0, inf)]
        """
        a, b, c = self._compute_quadratic(cut)
        edges = self.boundaries(cut)
        if not edges:  # No boundary, so the sign at z = 0 is the sign everywhere.
            return [(-math.inf, math.inf)] if c > 0 else []
        left, right = (-math.inf, edges[0]), (edges[-1], math.inf)
        if a == 0:  # Equal standard deviations: the score is linear.
            return [right] if b > 0 else [left]
        if a > 0:  # The positive class is wider, so it is predicted in both tails.
            return [left, right]
        return [(edges[0], edges[-1])] if edges[0] < edges[-1] else []

    def rates(self, cut: float) -> Rates:
        """Compute the true and false positive rates.

        Parameters
        ----------
        cut : float
            The threshold on the log odds.

        Returns
        -------
        Rates

        Examples
        --------
        >>> model = Binormal(Normal(1, 1), Normal(-1, 1), prior=0.5)
        >>> round(model.rates(cut=0).fpr, 3)
        0.159
        """
        region = self.positive_region(cut)

        def integrate_density(normal: Normal) -> float:
            return math.fsum(normal.probability_between(low, high) for low, high in region)

        return Rates(tpr=integrate_density(self.positive), fpr=integrate_density(self.negative))

    def accuracy(self, cut: float) -> float:
        """Compute the mean of the per-class accuracies, weighted by the priors.

        Parameters
        ----------
        cut : float
            The threshold on the log odds.

        Returns
        -------
        float

        Examples
        --------
        >>> model = Binormal(Normal(1, 1), Normal(-1, 1), prior=0.5)
        >>> round(model.accuracy(cut=0), 3)
        0.841
        """
        tpr, fpr = self.rates(cut)
        return self.prior * tpr + (1 - self.prior) * (1 - fpr)

    def auc(self) -> float:
        """Compute the area under the ROC curve, by Simpson's rule.

        Returns
        -------
        float
            The probability that a positive case scores above a negative one. A tie counts half.

        Examples
        --------
        >>> model = Binormal(Normal(1, 1), Normal(-1, 1), prior=0.5)
        >>> round(model.auc(), 3)
        0.921
        """
        canonical = _CanonicalModel.from_model(self)
        if self.positive == self.negative:
            return 0.5
        # Integrate the narrow class's density times the wide class's tail probability.
        edges, step = np.linspace(max(canonical.centre, -MAX_Z), MAX_Z, 1201, retstep=True)
        density = _STANDARD_NORMAL.density(edges) + _STANDARD_NORMAL.density(
            canonical.reflect(edges)
        )
        integrand = density * canonical.compute_tail_probability(canonical.wide, edges)
        simpson = (integrand[:-1:2] + 4 * integrand[1::2] + integrand[2::2]).sum() * step / 3
        return min(float(simpson), 1.0)

    def curve(self) -> tuple[Floats, Floats]:
        """Compute the ROC curve, from (0, 0) to (1, 1).

        Returns
        -------
        fpr, tpr : ndarray of shape (CURVE_POINTS,)

        Examples
        --------
        >>> model = Binormal(Normal(1, 1), Normal(-1, 1), prior=0.5)
        >>> fpr, tpr = model.curve()
        >>> fpr[[0, 75, -1]].round(2).tolist(), tpr[[0, 75, -1]].round(2).tolist()
        ([0.0, 0.16, 1.0], [0.0, 0.84, 1.0])
        """
        canonical = _CanonicalModel.from_model(self)
        # A descending grid that covers both classes.
        z = np.linspace(-MAX_Z, MAX_Z, 161)
        grid = np.concatenate(
            [z, canonical.wide.mean + canonical.wide.sd * z, [max(canonical.centre, -MAX_Z)]]
        )
        grid = np.sort(np.maximum(grid, canonical.reflect(grid)))[::-1]
        # Interpolate edges that are equally spaced along the curve, measured by FPR + TPR.
        arc_lengths = canonical.compute_tail_probability(
            _STANDARD_NORMAL, grid
        ) + canonical.compute_tail_probability(canonical.wide, grid)
        edges = np.interp(np.linspace(0, 2, CURVE_POINTS)[1:-1], arc_lengths, grid)
        narrow, wide = (
            np.concatenate([[0], canonical.compute_tail_probability(normal, edges), [1]])
            for normal in (_STANDARD_NORMAL, canonical.wide)
        )
        if self.positive.sd >= self.negative.sd:
            return narrow, wide
        return 1 - wide[::-1], 1 - narrow[::-1]  # The positive class is the narrow one.

    def cut_for(self, *, tpr: float | None = None, fpr: float | None = None) -> float:
        """Find the cut that meets a target for one rate and optimises the other rate.

        Parameters
        ----------
        tpr : float or None, default=None
            The minimum true positive rate.
        fpr : float or None, default=None
            The maximum false positive rate. Give exactly one of `tpr` and `fpr`.

        Returns
        -------
        float
            The cut. For identical classes it is -inf or inf.

        Examples
        --------
        >>> model = Binormal(Normal(1, 1), Normal(-1, 1), prior=0.5)
        >>> round(model.rates(model.cut_for(fpr=0.3)).tpr, 3)
        0.93
        """
        self.validate()
        targets = [target for target in (tpr, fpr) if target is not None]
        if len(targets) != 1 or not 0 <= targets[0] <= 1:
            raise DataError(translate("Give either tpr or fpr, as a number from 0 to 1."))
        target = targets[0]
        if target in (0, 1):
            return math.inf if target == 0 else -math.inf
        if self.positive == self.negative:
            return math.inf if tpr is None else -math.inf
        # Both rates decrease as the cut increases.
        if tpr is not None:
            return _bisect(lambda cut: self.rates(cut).tpr >= target, start=-1.0)
        return _bisect(lambda cut: self.rates(cut).fpr <= target, start=1.0)

    def _compute_stretch_and_gap(self) -> tuple[float, float]:
        """Return (stretch, gap) such that z_negative = (1 + stretch) * z_positive + gap."""
        positive, negative = self.positive, self.negative
        return (positive.sd - negative.sd) / negative.sd, negative.standardise(positive.mean)

    def _compute_quadratic(self, cut: float) -> tuple[float, float, float]:
        """Return (a, b, c) such that log odds - cut = a z² + b z + c, where z is z_positive."""
        if math.isnan(cut):
            raise DataError(translate("The threshold must be a number, but it is missing (NaN)."))
        c = self.log_odds(self.positive.mean) - cut
        stretch, gap = self._compute_stretch_and_gap()
        return float(stretch * (stretch + 2) / 2), float((1 + stretch) * gap), float(c)


_STANDARD_NORMAL = Normal(0.0, 1.0)


class _CanonicalModel(NamedTuple):
    """The model rescaled so that the narrow class is N(0, 1) and the wide one has mean >= 0.

    The score is quadratic in x, so it depends only on the distance from its vertex, `centre`. Every
    threshold assigns two tails to the wide class: beyond an edge, and beyond that edge's
    reflection. With equal standard deviations, `centre` is -inf and the second tail is empty.
    """

    wide: Normal
    centre: float

    @staticmethod
    def from_model(model: Binormal) -> _CanonicalModel:
        model.validate()
        narrow, other = sorted([model.negative, model.positive], key=lambda normal: normal.sd)
        wide = Normal(abs(narrow.standardise(other.mean)), other.sd / narrow.sd)
        return _CanonicalModel(wide, -math.inf if wide.sd == 1 else -wide.mean / (wide.sd**2 - 1))

    def reflect(self, edges: Floats) -> Floats:
        return 2 * self.centre - edges

    def compute_tail_probability(self, normal: Normal, edges: Floats) -> Floats:
        return normal.cdf(self.reflect(edges)) + (1 - normal.cdf(edges))


def _bisect(predicate: Callable[[float], bool], start: float) -> float:
    """Find the last cut where `predicate` is true. It must be true towards `start` × inf."""
    true_cut, false_cut = start, -start
    while not predicate(true_cut):
        true_cut *= 2
    while predicate(false_cut):
        false_cut *= 2
    for _ in range(200):
        middle = (true_cut + false_cut) / 2
        if middle in (true_cut, false_cut):
            break
        true_cut, false_cut = (middle, false_cut) if predicate(middle) else (true_cut, middle)
    return true_cut
