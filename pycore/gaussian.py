"""The Gaussian (normal) distribution of K predictors.

    log p(x) = -1/2 [ (x - μ)ᵀ Σ⁻¹ (x - μ)  +  log det Σ  +  K log 2π ]

Points have shape (n, K), a mean μ has shape (K,) and a covariance Σ has shape (K, K).
With one predictor, the points can be a flat list, and the mean and *variance* plain numbers.

The functions use the Cholesky factor L, the triangular matrix with L Lᵀ = Σ. It generalises the
standard deviation: x = μ + L z transforms a standard normal z into this Gaussian.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pycore.errors import DataError
from pycore.translation import translate
from pycore.undefined import to_count

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# A correlation matrix with an eigenvalue below this is singular, apart from rounding errors.
SINGULARITY_TOLERANCE = 1e-12
# The limit on a predictor's absolute value, so that sums of squares cannot overflow.
MAX_MAGNITUDE = 1e100


def log_density(points: ArrayLike, mean: ArrayLike, covariance: ArrayLike) -> Floats:
    """Compute log p(x), which stays finite where p(x) would underflow to 0.

    Parameters
    ----------
    points : array-like of shape (n, K)
        One row per point.
    mean : array-like of shape (K,)
        The mean μ.
    covariance : array-like of shape (K, K)
        The covariance Σ.

    Returns
    -------
    ndarray of shape (n,)

    Examples
    --------
    >>> log_density([0, 100], mean=0, covariance=1).round(3).tolist()
    [-0.919, -5000.919]
    """
    centre, factor = _validate_gaussian(mean, covariance)
    log_determinant = 2 * float(np.log(factor.diagonal()).sum())
    distances = _compute_squared_distances(points, centre, factor)
    return -(distances + log_determinant + len(centre) * math.log(2 * math.pi)) / 2


def squared_mahalanobis(points: ArrayLike, mean: ArrayLike, covariance: ArrayLike) -> Floats:
    """Compute (x - μ)ᵀ Σ⁻¹ (x - μ), the squared Mahalanobis distance from the mean.

    Parameters
    ----------
    points : array-like of shape (n, K)
        One row per point.
    mean : array-like of shape (K,)
        The mean μ.
    covariance : array-like of shape (K, K)
        The covariance Σ.

    Returns
    -------
    ndarray of shape (n,)

    Examples
    --------
    >>> squared_mahalanobis([[4, 0], [0, 4]], [0, 0], [[4, 0], [0, 1]]).tolist()
    [4.0, 16.0]
    """
    return _compute_squared_distances(points, *_validate_gaussian(mean, covariance))


def sample(mean: ArrayLike, covariance: ArrayLike, n: int, seed: int | tuple[int, ...]) -> Floats:
    """Draw random points.

    The seed determines z, so the points vary continuously with `mean` and `covariance`, and a
    larger `n` leaves the earlier points unchanged.

    Parameters
    ----------
    mean : array-like of shape (K,)
        The mean μ.
    covariance : array-like of shape (K, K)
        The covariance Σ.
    n : int
        The number of points.
    seed : int or tuple of int
        The random seed. A tuple such as (seed, 2) gives each class an independent stream.

    Returns
    -------
    ndarray of shape (n, K)

    Examples
    --------
    >>> before, after = (sample([x, 0], np.eye(2), n=2, seed=1) for x in (0, 5))
    >>> (after - before).round(9).tolist()
    [[5.0, 0.0], [5.0, 0.0]]
    """
    centre, factor = _validate_gaussian(mean, covariance)
    shape = to_count(n, translate("The number of points")), len(centre)
    z = np.random.default_rng(seed).standard_normal(shape)
    return np.asarray(centre + z @ factor.T)


def covariance_2d(spread_x: float, spread_y: float, correlation: float = 0) -> Floats:
    """Build the covariance matrix of two predictors.

    Parameters
    ----------
    spread_x : float
        The standard deviation of the first predictor.
    spread_y : float
        The standard deviation of the second predictor.
    correlation : float, default=0
        Strictly between -1 and 1.

    Returns
    -------
    ndarray of shape (2, 2)

    Examples
    --------
    >>> covariance_2d(2, 3, correlation=0.5).tolist()
    [[4.0, 3.0], [3.0, 9.0]]
    """
    if not (0 < spread_x < math.inf and 0 < spread_y < math.inf):
        raise DataError(translate("Each spread must be a finite number above 0."))
    if not -1 < correlation < 1:
        raise DataError(
            translate(
                "The correlation must be above -1 and below 1, not {correlation}.",
                correlation=correlation,
            )
        )
    cross_covariance = correlation * spread_x * spread_y
    return np.array(
        [[spread_x**2, cross_covariance], [cross_covariance, spread_y**2]], dtype=np.float64
    )


def ellipse(mean: ArrayLike, covariance: ArrayLike, radius: float = 1, n: int = 65) -> Floats:
    """Compute points on a density contour of a Gaussian with K = 2.

    Parameters
    ----------
    mean : array-like of shape (K,)
        The mean μ.
    covariance : array-like of shape (K, K)
        The covariance Σ.
    radius : float, default=1
        The contour's Mahalanobis distance. It encloses the probability 1 - exp(-radius² / 2): 39%
        at radius 1 and 86% at radius 2.
    n : int, default=65
        The number of points.

    Returns
    -------
    ndarray of shape (n, 2)
        The last point repeats the first.

    Examples
    --------
    >>> ellipse([10, 10], covariance_2d(2, 1), n=5).round(9).tolist()
    [[12.0, 10.0], [10.0, 11.0], [8.0, 10.0], [10.0, 9.0], [12.0, 10.0]]
    """
    centre, factor = _validate_gaussian(mean, covariance)
    if len(centre) != 2:
        raise DataError(
            translate(
                "An ellipse needs two predictors, but this Gaussian has {count}.", count=len(centre)
            )
        )
    if not 0 <= radius < math.inf or n < 4:
        raise DataError(
            translate("An ellipse needs a finite radius, 0 or more, and at least 4 points.")
        )
    angles = np.linspace(0, 2 * math.pi, n) % (2 * math.pi)
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(centre + circle @ factor.T)


def compute_cholesky_factor(covariance: ArrayLike, name: str = "covariance") -> Floats:
    """Compute the lower triangular L with L Lᵀ = Σ. Raise `DataError` if Σ is singular.

    Parameters
    ----------
    covariance : array-like of shape (K, K)
        The covariance Σ.
    name : str, default="covariance"
        The name of `covariance` in an error message.

    Returns
    -------
    ndarray of shape (K, K)

    Examples
    --------
    >>> compute_cholesky_factor([[4, 0], [0, 9]]).tolist()
    [[2.0, 0.0], [0.0, 3.0]]
    """
    matrix = np.atleast_2d(_validate_finite(covariance, name))
    if matrix.shape != (len(matrix), len(matrix)) or (matrix.diagonal() < 0).any():
        raise DataError(
            translate("The {name} must be a square table, with no negative variance.", name=name)
        )
    sds = np.sqrt(matrix.diagonal())
    if not sds.all():
        raise DataError(
            translate(
                "The {name} is singular: predictor {number} does not vary.",
                name=name,
                number=sds.argmin() + 1,
            )
        )
    # Test the correlation matrix, which does not depend on the predictors' units.
    correlations = matrix / np.outer(sds, sds)
    min_eigenvalue = np.linalg.eigvalsh(correlations)[0]
    if np.abs(correlations - correlations.T).max() > 1e-9 or min_eigenvalue < -1e-9:
        raise DataError(
            translate(
                "The {name} must be symmetric, with correlations that data could have.", name=name
            )
        )
    if min_eigenvalue < SINGULARITY_TOLERANCE:
        raise DataError(
            translate(
                "The {name} is singular: the points lie on a line or a plane, so one "
                "predictor follows from the others. Remove that predictor, or add more "
                "varied points.",
                name=name,
            )
        )
    return np.asarray(sds[:, None] * np.linalg.cholesky(correlations), dtype=np.float64)


def validate_points(points: ArrayLike, n_predictors: int | None = None) -> Floats:
    """Convert points to a finite two-dimensional array, or raise `DataError`.

    Parameters
    ----------
    points : array-like of shape (n, K) or (n,)
        A flat list is n values of one predictor.
    n_predictors : int or None, default=None
        The required K, if any.

    Returns
    -------
    ndarray of shape (n, K)

    Examples
    --------
    >>> validate_points([1, 2]).tolist()
    [[1.0], [2.0]]
    """
    array = _validate_finite(points, translate("predictors"))
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    if array.ndim > 2 or array.shape[1] == 0:
        raise DataError(
            translate("Give the points as a table: a row per point and a column per predictor.")
        )
    if n_predictors not in (None, array.shape[1]):
        raise DataError(
            translate(
                "Each point needs one value per predictor: {n_predictors}, not {count}. Give "
                "a row per point, even for a single point: [[...]].",
                n_predictors=n_predictors,
                count=array.shape[1],
            )
        )
    if (np.abs(array) > MAX_MAGNITUDE).any():
        raise DataError(
            translate("Some predictors are too large to compute with. Use larger units.")
        )
    return array


def _compute_squared_distances(points: ArrayLike, centre: Floats, factor: Floats) -> Floats:
    # Whitening: in z = L⁻¹ (x - μ), the Mahalanobis distance is the Euclidean distance.
    z = np.linalg.inv(factor) @ (validate_points(points, len(centre)) - centre).T
    return np.asarray((z**2).sum(axis=0))


def _validate_gaussian(mean: ArrayLike, covariance: ArrayLike) -> tuple[Floats, Floats]:
    centre, factor = (
        np.atleast_1d(_validate_finite(mean, translate("mean"))),
        compute_cholesky_factor(covariance),
    )
    if centre.shape != (len(factor),):
        raise DataError(
            translate(
                "The mean needs one number per row of the covariance: {count}.", count=len(factor)
            )
        )
    return centre, factor


def _validate_finite(values: ArrayLike, name: str) -> Floats:
    try:
        numbers = np.asarray(values, dtype=np.float64)
    except TypeError, ValueError, OverflowError:
        raise DataError(
            translate("The {name} must hold only numbers, in rows of equal length.", name=name)
        ) from None
    if not np.isfinite(numbers).all():
        raise DataError(
            translate(
                "A value in the {name} is missing (NaN) or infinite. Fix or remove it.", name=name
            )
        )
    return numbers
