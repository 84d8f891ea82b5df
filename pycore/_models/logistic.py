"""The logistic model: each class's log odds against the first class are linear in x.

The weights minimise the log loss, with no penalty. Newton's method finds them: approximate
the loss by a quadratic, step to that quadratic's minimum, and repeat.
"""

from typing import NamedTuple

import numpy as np

from pycore._models.numerics import Indices, centre_points, log_softmax
from pycore.classifier import Classifier
from pycore.gaussian import Flags, Floats

MAX_ITERATIONS = 80  # Convergence takes about 10.
LOSS_TOLERANCE = 1e-11  # A smaller decrease in the mean log loss counts as no progress.
ROUNDOFF = 1e-14  # Smaller differences may be rounding errors.
SATURATED_POSTERIOR = 1 - 1e-6  # A higher posterior adds almost nothing to the loss.
MAX_OUTLIER_DISTANCE = 1e6  # In units of the unsaturated cases' largest deviation.
MAX_REFITS = 25  # A refit can reveal a smaller outlier that a larger one masked.


class LogisticModel(Classifier):
    """Unpenalised logistic regression, for any number of classes.

    Parameters
    ----------
    priors : mapping, sequence of shape (n_classes,) or None, default=None
        The priors, which shift the intercepts after the fit. None uses the training frequencies.

    Attributes
    ----------
    coef_ : ndarray of shape (n_classes - 1, K)
        The log odds of class c + 1 against class 0 are intercept_[c] + coef_[c] · x.
    intercept_ : ndarray of shape (n_classes - 1,)
        The log odds at x = 0.
    separated_ : bool
        Whether some classes are linearly separable, so that the loss has no minimum. The fit then
        stops when the loss stalls: the boundary is usable, but the posteriors are overconfident.

    Examples
    --------
    >>> model = LogisticModel().fit([0, 0, 0, 1, 1, 1], ["a", "a", "b", "a", "b", "b"])
    >>> model.predict_proba([0, 1]).round(3).tolist(), model.separated_
    ([[0.667, 0.333], [0.333, 0.667]], False)
    >>> LogisticModel().fit([0, 1, 2, 3], ["a", "a", "b", "b"]).separated_
    True
    """

    coef_: Floats
    intercept_: Floats
    separated_: bool

    def _fit_parameters(self, points: Floats, class_indices: Indices) -> None:
        fit = _fit_with_outliers(points, class_indices)
        self._centre, self.coef_, self.separated_ = fit.centre, fit.slopes, fit.diverged
        # Prior correction: replace each class's training frequency by its prior.
        shift = np.log(self.priors_ / self.counts_)
        self._log_odds_at_centre = fit.log_odds_at_centre + shift[1:] - shift[0]
        self.intercept_ = self._log_odds_at_centre - self.coef_ @ self._centre

    def _compute_log_scores(self, points: Floats) -> Floats:
        log_odds = self._log_odds_at_centre[:, None] + self.coef_ @ (points - self._centre).T
        return _prepend_reference_class(log_odds)


class _FitResult(NamedTuple):
    centre: Floats  # (K,)
    log_odds_at_centre: Floats  # (classes - 1,)
    slopes: Floats  # (classes - 1, K)
    diverged: bool  # The weights were still growing when the loss stopped decreasing.


def _fit_with_outliers(points: Floats, class_indices: Indices) -> _FitResult:
    """Fit the weights, also where an outlier such as x = 1e10 stalls Newton's method.

    The outlier dominates the Hessian, so the steps are too small to fit the other cases. Once it
    is classified with certainty, only its side of the boundary matters. Multiplying its log odds
    by a small positive factor keeps that side, and lets the other cases be fitted.
    """
    factors = distances = np.ones(len(points))
    fit = _fit_weights(points, class_indices, centre_points(points)[0], factors)
    for _ in range(MAX_REFITS):
        if not fit.diverged:
            return fit
        log_odds = fit.log_odds_at_centre[:, None] + fit.slopes @ (points - fit.centre).T
        log_posteriors = log_softmax(_prepend_reference_class(log_odds))
        is_uncertain = log_posteriors[class_indices, np.arange(len(points))] < np.log(
            SATURATED_POSTERIOR
        )
        if not is_uncertain.any():
            return fit  # Every case is classified correctly: complete separation.
        centre, distances = _measure_distances(points, is_uncertain)
        new_factors = np.minimum(1, MAX_OUTLIER_DISTANCE / distances)
        if (new_factors > factors / 2).all():
            break
        factors = new_factors
        fit = _fit_weights(points, class_indices, centre, factors)
    if fit.diverged and distances.max() > 100:
        # Separation depends only on sides, so test it with every case equally near the centre.
        fit = fit._replace(
            diverged=_fit_weights(points, class_indices, centre, 1 / distances).diverged
        )
    return fit


def _measure_distances(points: Floats, is_reference: Flags) -> tuple[Floats, Floats]:
    """The reference cases' mean (K,), and each case's distance (n,) from it, at least 1.

    The unit of each predictor is the reference cases' largest deviation.
    """
    centre, deviations = centre_points(points[is_reference])
    scales = np.abs(deviations).max(axis=0)
    scales[scales == 0] = np.inf  # A predictor that is constant among them defines no unit.
    return centre, np.maximum(1, (np.abs(points - centre) / scales).max(axis=1))


def _fit_weights(
    points: Floats, class_indices: Indices, centre: Floats, factors: Floats
) -> _FitResult:
    """Minimise the log loss, with each case's log odds multiplied by its factor (n,)."""
    deviations = (points - centre) * factors[:, None]
    whitening = _compute_whitening(deviations)
    features = np.vstack([factors, whitening @ deviations.T])
    weights, diverged = _minimise_loss(features, class_indices)
    return _FitResult(centre, weights[:, 0], weights[:, 1:] @ whitening, diverged)


def _compute_whitening(deviations: Floats) -> Floats:
    """Return a matrix (at most K, K) that makes the predictors uncorrelated, with variance 1.

    It changes no posterior, but keeps the problem well conditioned in any units. Directions with no
    variance are omitted.
    """
    scales = np.abs(deviations).max(axis=0)
    scales[scales == 0] = 1
    _, singular_values, directions = np.linalg.svd(deviations / scales, full_matrices=False)
    has_variance = singular_values > 1e-10 * singular_values[0]
    sds = singular_values[has_variance] / np.sqrt(len(deviations))
    return np.asarray(directions[has_variance] / sds[:, None] / scales)


def _minimise_loss(features: Floats, class_indices: Indices) -> tuple[Floats, bool]:
    """The weights (classes - 1, F) for features (F, n), and whether the classes are separated."""
    n = len(class_indices)
    is_actual = np.arange(class_indices.max() + 1)[:, None] == class_indices  # (classes, n)

    def evaluate_loss(weights: Floats) -> tuple[float, Floats]:
        log_posteriors = log_softmax(_prepend_reference_class(weights @ features))
        return -(log_posteriors * is_actual).sum() / n, np.exp(log_posteriors[1:])

    weights = np.zeros((len(is_actual) - 1, len(features)))
    loss, posteriors = evaluate_loss(weights)
    stalled_steps = 0
    for _ in range(MAX_ITERATIONS):
        gradient = (posteriors - is_actual[1:]) @ features.T / n
        try:
            step = np.linalg.solve(_compute_hessian(features, posteriors), -gradient.ravel())
        except np.linalg.LinAlgError:
            break  # Saturated posteriors have left the loss flat in some direction.
        step = step.reshape(weights.shape)
        if -(gradient * step).sum() < LOSS_TOLERANCE:
            # Near a minimum, Newton steps shrink quadratically. With separated classes they never
            # shrink: each adds about 1 to the log odds of the cases nearest the boundary.
            if np.abs(step @ features).max() < 0.01:
                return weights + step, False
            stalled_steps += 1
            if stalled_steps == 5:
                break
        while (trial := evaluate_loss(weights + step))[0] > loss + ROUNDOFF:
            step /= 2  # Backtracking line search: halve until the loss stops increasing.
        weights, (loss, posteriors) = weights + step, trial
    return weights, True  # The weights diverge, so the loss has no minimum.


def _compute_hessian(features: Floats, posteriors: Floats) -> Floats:
    """The second derivatives of the mean log loss, with an (F, F) block per pair of classes."""
    n_rows, (n_features, n) = len(posteriors), features.shape
    blocks = np.empty((n_rows, n_features, n_rows, n_features))
    for a in range(n_rows):
        for b in range(a + 1):
            case_weights = posteriors[a] * ((a == b) - posteriors[b])  # p (1 - p) for two classes
            blocks[a, :, b] = blocks[b, :, a] = (features * case_weights) @ features.T / n
    matrix = blocks.reshape(n_rows * n_features, -1)
    # Damping keeps the step finite where the loss is flat, without moving the minimum.
    return matrix + np.diag(ROUNDOFF * (matrix.diagonal() + ROUNDOFF))


def _prepend_reference_class(log_odds: Floats) -> Floats:
    """Prepend a row of zeros: the first class's log odds against itself."""
    return np.vstack([np.zeros(log_odds.shape[1]), log_odds])
