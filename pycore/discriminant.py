"""Discriminant analysis: describe each class by a Gaussian, then use Bayes' rule.

    log posterior = log prior + log density + a constant that all classes share

QDA estimates a covariance for each class, LDA estimates one for all of them, and the Bayes
classifier is given the true ones. Shapes and the tie rule are in `pycore.classifier`.
"""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pycore._labels import to_label_array, validate_labels
from pycore._models.numerics import Indices, centre_points, compute_scales
from pycore._models.priors import Priors, validate_priors
from pycore.classifier import Classifier
from pycore.errors import DataError
from pycore.gaussian import (
    SINGULARITY_TOLERANCE,
    Floats,
    compute_cholesky_factor,
    log_density,
    validate_points,
)
from pycore.translation import translate


class LDA(Classifier):
    """Linear discriminant analysis: the classes share a covariance, so boundaries are linear.

    The pooled covariance divides by n - n_classes; scikit-learn's divides by n. A predictor that is
    constant, or a linear combination of the others, is ignored.

    Parameters
    ----------
    priors : mapping, sequence of shape (n_classes,) or None, default=None
        The priors, by label or in the order of `classes_`. None uses the training frequencies.

    Attributes
    ----------
    means_ : ndarray of shape (n_classes, K)
        The class means.
    covariance_ : ndarray of shape (K, K)
        The pooled covariance.

    Examples
    --------
    >>> model = LDA().fit([0, 2, 4, 6], ["a", "a", "b", "b"])
    >>> model.means_.tolist(), model.covariance_.tolist()
    ([[1.0], [5.0]], [[2.0]])
    >>> model.predict_proba([3]).round(3).tolist()
    [[0.5, 0.5]]
    """

    means_: Floats
    covariance_: Floats

    def _fit_parameters(self, points: Floats, class_indices: Indices) -> None:
        (n, n_predictors), n_classes = points.shape, len(self.classes_)
        scales = compute_scales(points)
        means, scatters = _compute_class_statistics(points / scales, class_indices)
        covariance = scatters.sum(axis=0) / max(n - n_classes, 1)
        self.means_, self.covariance_ = means * scales, covariance * np.outer(scales, scales)
        centre, mean_offsets = centre_points(means)
        whitening = _compute_whitening(covariance, mean_offsets)
        if whitening is None and n - n_classes < n_predictors:
            raise DataError(
                translate(
                    "LDA needs at least {min_count} points here, one per class and one per "
                    "predictor, but there are only {n}.",
                    min_count=n_classes + n_predictors,
                    n=n,
                )
            )
        if whitening is None:
            raise DataError(
                translate(
                    "A predictor, or a combination of predictors, differs between the "
                    "classes but does not vary within them. It gives the label away, so "
                    "remove it."
                )
            )
        # Whitening: z = W (x - centre) gives every class the identity covariance.
        self._centre, self._whitening = centre * scales, whitening / scales

    def _compute_log_scores(self, points: Floats) -> Floats:
        z = self._whitening @ (points - self._centre).T
        means = (self.means_ - self._centre) @ self._whitening.T
        # -|z - m|²/2 = m·z - |m|²/2 - |z|²/2. All classes share the last term, so it cancels,
        # and what remains is linear in z.
        intercepts = np.log(self.priors_) - (means**2).sum(axis=1) / 2
        return np.asarray(means @ z + intercepts[:, None])


class QDA(Classifier):
    """Quadratic discriminant analysis: one covariance per class, so boundaries are quadratic.

    A class's covariance divides by its size minus 1; scikit-learn's divides by its size.

    Parameters
    ----------
    priors : mapping, sequence of shape (n_classes,) or None, default=None
        The priors, by label or in the order of `classes_`. None uses the training frequencies.

    Attributes
    ----------
    means_ : ndarray of shape (n_classes, K)
        The class means.
    covariances_ : ndarray of shape (n_classes, K, K)
        The class covariances.

    Examples
    --------
    >>> model = QDA().fit([-1, 0, 1, -9, 0, 9], ["narrow"] * 3 + ["wide"] * 3)
    >>> model.predict([-5, 0, 5]).tolist()
    ['wide', 'narrow', 'wide']
    """

    means_: Floats
    covariances_: Floats

    def _fit_parameters(self, points: Floats, class_indices: Indices) -> None:
        min_count = points.shape[1] + 1
        for label, count in zip(self.classes_.tolist(), self.counts_, strict=True):
            if count < min_count:
                raise DataError(
                    translate(
                        "QDA needs at least {min_count} points in each class, one more than "
                        "the number of predictors, but class {label!r} has only {count}.",
                        min_count=min_count,
                        label=label,
                        count=count,
                    )
                )
        self._scales = scales = compute_scales(points)
        means, scatters = _compute_class_statistics(points / scales, class_indices)
        covariances = scatters / (self.counts_ - 1)[:, None, None]
        for label, covariance in zip(self.classes_.tolist(), covariances, strict=True):
            # Raises `DataError` if the covariance is singular.
            compute_cholesky_factor(
                covariance, translate("covariance of class {label!r}", label=label)
            )
        self.means_, self.covariances_ = means * scales, covariances * np.outer(scales, scales)
        self._gaussians = list(zip(means, covariances, strict=True))

    def _compute_log_scores(self, points: Floats) -> Floats:
        # Rescaling adds the same constant to every class's log density.
        scaled = points / self._scales
        log_densities = [log_density(scaled, *gaussian) for gaussian in self._gaussians]
        return np.log(self.priors_)[:, None] + np.array(log_densities)


class BayesClassifier(QDA):
    """QDA with the true Gaussians and priors: the rule with the lowest expected error rate.

    Parameters
    ----------
    means : array-like of shape (n_classes, K)
        The class means. With one predictor, a number per class is enough.
    covariances : array-like of shape (n_classes, K, K)
        The class covariances. With one predictor, a variance per class is enough.
    priors : mapping or sequence of shape (n_classes,)
        The priors, by label or in the order of `classes`.
    classes : iterable of shape (n_classes,) or None, default=None
        The labels, in the order of `means`. None means 0, 1, 2 and so on.

    Examples
    --------
    >>> truth = BayesClassifier([-1, 1], [1, 1], priors=[0.9, 0.1], classes=["well", "ill"])
    >>> truth.predict([1.0, 1.2]).tolist()
    ['well', 'ill']
    """

    def __init__(
        self,
        means: ArrayLike,
        covariances: Iterable[ArrayLike],
        priors: Priors,
        classes: Iterable[Any] | None = None,
    ) -> None:
        super().__init__(priors=priors)
        self.means_ = validate_points(means).copy()
        n_classes, n_predictors = self.means_.shape
        labels = validate_labels(
            range(n_classes) if classes is None else classes, translate("classes")
        )
        if not len(labels) == len(set(labels)) == n_classes >= 2:
            raise DataError(
                translate("Give at least two classes, each with a mean and a name of its own.")
            )
        matrices = list(covariances)
        if [len(compute_cholesky_factor(matrix)) for matrix in matrices] != [
            n_predictors
        ] * n_classes:
            raise DataError(
                translate(
                    "Give one {n_predictors} × {n_predictors} covariance for each class.",
                    n_predictors=n_predictors,
                )
            )
        self.covariances_ = np.array(
            [np.atleast_2d(matrix) for matrix in matrices], dtype=np.float64
        )
        self.classes_, self.priors_ = to_label_array(labels), validate_priors(priors, labels)
        self._scales = np.ones(n_predictors)
        self._gaussians = list(zip(self.means_, self.covariances_, strict=True))
        self._n_predictors = n_predictors

    def fit(self, X: ArrayLike, y: Iterable[Any]) -> Self:
        """Ignore the training data, because the parameters are already known.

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
        >>> BayesClassifier([-1, 1], [1, 1], [0.5, 0.5]).fit([7, 8], [0, 1]).means_.tolist()
        [[-1.0], [1.0]]
        """
        return self


def _compute_whitening(covariance: Floats, mean_offsets: Floats) -> Floats | None:
    """W (at most K, K) with W Σ Wᵀ = I, which omits the directions that have no variance.

    None if the classes' `mean_offsets` (classes, K) differ in such a direction: the log odds
    would then be infinite.
    """
    sds = np.sqrt(covariance.diagonal())
    if mean_offsets[:, sds == 0].any():
        return None
    sds[sds == 0] = 1
    # Decompose the correlation matrix, which does not depend on the predictors' units.
    variances, directions = np.linalg.eigh(covariance / np.outer(sds, sds))
    has_variance, offsets = variances >= SINGULARITY_TOLERANCE, mean_offsets / sds
    if (
        np.abs(offsets @ directions[:, ~has_variance]) > 1e-4 * max(1, np.abs(offsets).max())
    ).any():
        return None
    return np.asarray((directions[:, has_variance] / np.sqrt(variances[has_variance])).T / sds)


def _compute_class_statistics(points: Floats, class_indices: Indices) -> tuple[Floats, Floats]:
    """Return each class's mean μ (n_classes, K) and sum of (x - μ)(x - μ)ᵀ (n_classes, K, K)."""
    means, scatters = [], []
    for index in range(class_indices.max() + 1):
        mean, deviations = centre_points(points[class_indices == index])
        means.append(mean)
        scatters.append(deviations.T @ deviations)
    return np.array(means), np.array(scatters)
