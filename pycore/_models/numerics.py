"""Numerically stable array operations that the classifiers share."""

import numpy as np
from numpy.typing import NDArray

from pycore.gaussian import Floats

Indices = NDArray[np.intp]


def log_softmax(log_scores: Floats) -> Floats:
    """Normalise each column of (n_classes, n) to sum to 1, in logs: Bayes' denominator.

    >>> np.exp(log_softmax(np.array([[-5000.0], [-5000.0]]))).tolist()
    [[0.5], [0.5]]
    """
    shifted = log_scores - log_scores.max(axis=0)  # Shift the maximum to 0, so the sum cannot be 0.
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=0)))


def centre_points(points: Floats) -> tuple[Floats, Floats]:
    """Return the mean (K,) of `points` (n, K), and the deviations from it (n, K).

    >>> centre_points(np.full((3, 1), 0.1))[1].tolist()
    [[0.0], [0.0], [0.0]]
    """
    # Subtract the first point first, so a constant predictor has deviations of exactly 0.
    offsets = points - points[0]
    mean_offset = offsets.mean(axis=0)
    return points[0] + mean_offset, offsets - mean_offset


def compute_scales(values: Floats) -> Floats:
    """Return the power of 2 just above the largest magnitude in each column of (n, K).

    Dividing by it is exact, and prevents underflow: 1e-170 squared would be 0.

    >>> compute_scales(np.array([[3.0, 0.0], [-5.0, 0.0]])).tolist()
    [8.0, 1.0]
    """
    _, exponents = np.frexp(np.abs(values).max(axis=0))
    return np.asarray(np.ldexp(1.0, exponents))
