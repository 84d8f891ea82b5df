"""Three populations with a known Bayes boundary, and four classifiers fitted to their samples."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from demos._boundaries import PLANE
from demos._plane import XY

from pycore import KNN, LDA, QDA, LogisticModel
from pycore.gaussian import Floats, covariance_2d, log_density, sample

Cluster = tuple[XY, Floats]  # (mean, covariance)

METHODS = {"logistic": "Logistic", "lda": "LDA", "qda": "QDA", "knn": "kNN"}
INLIER = (-1.5, -1.0)  # A typical orange case in every population.

UNIT_COVARIANCE = covariance_2d(1, 1)
WIDE_COVARIANCE = covariance_2d(1.4, 1.4)
NARROW_COVARIANCE = covariance_2d(0.5, 0.6)
STRIPE_COVARIANCE = covariance_2d(0.6, 1.1)
# The clusters of the orange class, then those of the blue class. The priors are equal.
POPULATIONS: dict[str, tuple[list[Cluster], list[Cluster]]] = {
    "same": ([((-1.1, -0.5), UNIT_COVARIANCE)], [((1.1, 0.5), UNIT_COVARIANCE)]),
    "different": ([((-0.4, 0), WIDE_COVARIANCE)], [((0.6, 0), NARROW_COVARIANCE)]),
    "stripes": (
        [((-1.1, 0), STRIPE_COVARIANCE), ((3.3, 0), STRIPE_COVARIANCE)],
        [((1.1, 0), STRIPE_COVARIANCE), ((-3.3, 0), STRIPE_COVARIANCE)],
    ),
}


class FitResult(NamedTuple):
    cases: Floats  # Shape (2n, 2), with the orange cases first.
    scores: dict[str, Floats]  # By method; > 0 at the grid points predicted orange.
    is_separable: bool


@lru_cache(maxsize=3)
def compute_joint_probabilities(population: str) -> Floats:
    """Return P(class, grid cell), shape (2, n_points). Row 0 is orange and row 1 is blue."""
    densities = [
        np.mean([np.exp(log_density(PLANE.points, *cluster)) for cluster in clusters], axis=0)
        for clusters in POPULATIONS[population]
    ]
    return np.asarray(densities / np.sum(densities))


def compute_true_log_odds(population: str) -> Floats:
    """Return the true log odds of orange at each grid point."""
    orange, blue = compute_joint_probabilities(population)
    return np.asarray(np.log(orange / blue))


def compute_accuracy(population: str, scores: Floats) -> float:
    """Integrate the accuracy of `scores` > 0 over the grid, to within about 0.01."""
    orange, blue = compute_joint_probabilities(population)
    return float(np.where(scores > 0, orange, blue).sum())


def compute_disagreement(population: str, scores_a: Floats, scores_b: Floats) -> float:
    """Return the fraction of the population on which two classifiers disagree."""
    return float(compute_joint_probabilities(population)[:, (scores_a > 0) != (scores_b > 0)].sum())


@lru_cache(maxsize=16)
def fit_classifiers(
    population: str, n: int, seed: int, k: int = 5, outlier: XY = INLIER
) -> FitResult:
    """Sample `n` cases per class, move the first orange one to `outlier`, and fit each method."""
    class_samples = []
    for i, clusters in enumerate(POPULATIONS[population]):
        cluster_samples = [sample(*cluster, n, (seed, i, j)) for j, cluster in enumerate(clusters)]
        class_samples.append(
            np.hstack(cluster_samples).reshape(-1, 2)[:n]
        )  # Interleave the clusters.
    cases, is_orange = np.vstack(class_samples), [True] * n + [False] * n
    cases[0] = outlier
    logistic = LogisticModel()
    scores = {
        name: model.fit(cases, is_orange).log_odds(PLANE.points)
        for name, model in {"logistic": logistic, "lda": LDA(), "qda": QDA()}.items()
    }
    knn = KNN(k=min(k, 2 * n - 1)).fit(cases, is_orange)
    scores["knn"] = knn.predict_proba(PLANE.points)[:, 1] - 0.5
    return FitResult(cases, scores, logistic.separated_)
