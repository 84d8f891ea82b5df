import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import mahalanobis

from pycore import DataError
from pycore.gaussian import covariance_2d, ellipse, log_density, sample, squared_mahalanobis


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_density_and_distance_match_scipy_in_any_units(seed, n_predictors):
    rng = np.random.default_rng(seed)
    mixing = rng.normal(size=(n_predictors, n_predictors + 1))
    mean, covariance = rng.normal(size=n_predictors), mixing @ mixing.T
    points = 5 * rng.normal(size=(6, n_predictors))
    units = 10 ** rng.uniform(-9, 9, n_predictors)
    scaled = points * units, mean * units, covariance * np.outer(units, units)

    density = stats.multivariate_normal(mean, covariance).logpdf(points)
    assert_allclose(log_density(*scaled) + np.log(units).sum(), density, rtol=1e-8)
    distances = [mahalanobis(point, mean, np.linalg.inv(covariance)) for point in points]
    assert_allclose(squared_mahalanobis(*scaled), np.square(distances), rtol=1e-8)


def test_scalar_variance_gives_finite_log_density_in_tails():
    assert_allclose(log_density([0, 1e4], 1, 9), stats.norm(1, 3).logpdf([0, 1e4]))


def test_sample_has_requested_mean_and_covariance():
    points = sample([1, -2], covariance_2d(2, 0.5, -0.8), 200_000, seed=3)
    assert_allclose(points.mean(axis=0), [1, -2], atol=0.02)
    assert_allclose(np.cov(points.T), [[4, -0.8], [-0.8, 0.25]], rtol=0.02)


def test_sample_is_continuous_where_principal_axis_flips():
    before = sample([0, 0], covariance_2d(1.001, 1, -0.001), 50, seed=1)
    after = sample([0, 0], covariance_2d(1, 1.001, 0.001), 80, seed=1)
    assert_allclose(after[:50], before, atol=0.02)
    assert not np.allclose(sample(0, 1, 5, seed=(1, 1)), sample(0, 1, 5, seed=(1, 2)))


def test_an_ellipse_is_a_closed_contour():
    mean, covariance = [3, -1], covariance_2d(2, 0.3, 0.9)
    points = ellipse(mean, covariance, radius=2)
    assert_allclose(squared_mahalanobis(points, mean, covariance), 4)
    assert_allclose(np.ptp(points, axis=0), [8, 1.2], rtol=0.01)
    assert_array_equal(points[0], points[-1])


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (log_density, ([[0, 0]], [0, 0], [[1, 2], [2, 4]]), "on a line"),
        (log_density, ([[0, 0]], [0, 0], [[1, 0], [0, 0]]), "predictor 2 does not vary"),
        (log_density, ([[0, 0]], [0, 0], [[1, 2], [2, 1]]), "correlations that data could have"),
        (log_density, ([[0, 0]], [0, 0], [[1, 0.5], [0, 1]]), "symmetric"),
        (log_density, ([[0, 0]], [0, 0], [1, 1]), "square"),
        (log_density, ([0], 0, -1), "negative variance"),
        (log_density, ([[0, 0]], [0], np.eye(2)), "mean needs one number"),
        (log_density, ([0, 0], [0, 0], np.eye(2)), "row per point"),
        (log_density, ([0], np.nan, 1), "missing"),
        (sample, (0, 1, 2.5, 0), "whole number"),
        (covariance_2d, (0, 1, 0), "spread"),
        (covariance_2d, (1, 1, 1), "correlation"),
        (ellipse, (0, 1), "two predictors"),
        (ellipse, ([0, 0], np.eye(2), -1), "radius"),
    ],
)
def test_invalid_input_raises_data_error(function, arguments, message):
    with pytest.raises(DataError, match=message):
        function(*arguments)
