import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

from pycore import LogisticModel

seeds = st.integers(0, 10**6)


def generate_clusters(seed, n_classes, n_predictors, size=40, separation=0.5):
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(n_classes), size + rng.integers(0, size, n_classes))
    centres = separation * rng.normal(size=(n_classes, n_predictors))
    return centres[y] + rng.normal(size=(len(y), n_predictors)), y


def is_linearly_separable(X, y):
    """Use linear programming to find weights with all margins >= 0 and at least one > 0."""
    classes = np.eye(y.max() + 1)
    margins = np.array(
        [
            np.kron(classes[label] - other, [1, *point])
            for point, label in zip(X, y, strict=True)
            for other in classes
        ]
    )
    best = linprog(-margins.sum(axis=0), A_ub=-margins, b_ub=np.zeros(len(margins)), bounds=(-1, 1))
    return best.fun < -1e-6


@given(seeds, st.integers(2, 4), st.integers(1, 3))
def test_matches_unpenalised_scikit_learn(seed, n_classes, n_predictors):
    X, y = generate_clusters(seed, n_classes, n_predictors)
    oracle = LogisticRegression(alpha=0, solver="newton-cg", tol=1e-9).fit(X, y)
    model = LogisticModel().fit(X, y)
    assert not model.separated_
    assert_allclose(model.predict_proba(X), oracle.predict_proba(X), atol=1e-6)
    log_posteriors = oracle.predict_log_proba(X)
    log_odds = log_posteriors[:, 1:] - log_posteriors[:, :1]
    assert_allclose(X @ model.coef_.T + model.intercept_, log_odds, atol=1e-5)


@given(seeds, st.integers(2, 4))
def test_posteriors_are_invariant_to_affine_transforms(seed, n_classes):
    X, y = generate_clusters(seed, n_classes, 3)
    ill_conditioned = (X[:, :1] + 1e-5 * X + 1e4) * [1e-9, 1, 1e9]
    expected = LogisticModel().fit(X, y).predict_proba(X)
    assert_allclose(
        LogisticModel().fit(ill_conditioned, y).predict_proba(ill_conditioned), expected, atol=1e-5
    )


@settings(max_examples=120)
@given(seeds, st.integers(2, 4), st.integers(1, 3), st.sampled_from([0.5, 2, 20]), st.booleans())
def test_separation_agrees_with_linear_programming(
    seed, n_classes, n_predictors, separation, rounded
):
    X, y = generate_clusters(seed, n_classes, n_predictors, size=5, separation=separation)
    X = X.round() if rounded else X  # rounding puts cases exactly on a boundary
    assert LogisticModel().fit(X, y).separated_ == is_linearly_separable(X, y)


@pytest.mark.parametrize("X", [[[0], [1], [1.001], [9]], [[0, 0], [0, 0], [1, 1], [1, 1]]])
def test_separated_classes_have_a_boundary(X):
    model = LogisticModel().fit(X, [0, 0, 1, 1])
    assert model.separated_
    assert_array_equal(model.predict(X), [0, 0, 1, 1])


def test_overlapping_classes_are_unaffected_by_separated_third():
    model = LogisticModel().fit([0, 0, 0, 1, 1, 1, 9, 10], "aababbcc")
    assert model.separated_
    assert_allclose(model.predict_proba([0, 10]), [[2 / 3, 1 / 3, 0], [0, 0, 1]], atol=1e-6)


@pytest.mark.parametrize("labels", ["aabbcbc", "ccbbaba"])
def test_narrow_separation_is_detected_among_overlapping_classes(labels):
    model = LogisticModel().fit([0, 1, 1.00001, 9, 5, 6, 7], labels)
    assert model.separated_
    assert model.predict([1, 1.00001]).tolist() == list(labels[1:3])


def test_correctly_classified_distant_point_has_no_effect():
    model = LogisticModel().fit([0, 0, 0, 1, 1, 1, 1e5], "aababbb")
    assert not model.separated_
    assert_allclose(model.coef_, [[np.log(4)]], rtol=1e-4)


def test_redundant_predictors_are_ignored():
    X, y = generate_clusters(0, 3, 1)
    padded = np.column_stack([X, 3 * X + 1, np.full(len(X), 0.1)])
    expected = LogisticModel().fit(X, y).predict_proba(X)
    assert_allclose(LogisticModel().fit(padded, y).predict_proba(padded), expected, atol=1e-9)
    assert_allclose(LogisticModel().fit([1, 1, 1, 1], "abbb").predict_proba([5]), [[0.25, 0.75]])


@pytest.mark.parametrize("outliers", [[1e7], [1e10], [1e100], [1e10, 1e30, 1e60], [1e12] * 9])
def test_correctly_classified_outliers_leave_posteriors_unchanged(outliers):
    model = LogisticModel().fit([0, 1, 2, 3, *outliers], [0, 1, 0, 1] + [1] * len(outliers))
    assert not model.separated_
    posteriors = model.predict_proba([0, 1, 2, 3, outliers[0]])[:, 1]
    assert_allclose(posteriors, [0.204, 0.388, 0.612, 0.796, 1], atol=5e-4)


@example(117, 3, 1, 36)  # Its Hessian becomes singular.
@given(seeds, st.integers(2, 3), st.integers(1, 3), st.integers(5, 90))
def test_outliers_in_any_direction_match_scikit_learn_without_them(seed, classes, size, exponent):
    X, y = generate_clusters(seed, classes, size)
    oracle = LogisticRegression(alpha=0, solver="newton-cg", tol=1e-9).fit(X, y)
    outliers = np.random.default_rng(seed).normal(size=(2, size)) * 10.0**exponent
    model = LogisticModel().fit([*X, *outliers], [*y, *oracle.predict(outliers)])
    assert not model.separated_
    assert_allclose(model.predict_proba(X), oracle.predict_proba(X), atol=1e-3)


@pytest.mark.parametrize("outlier", [1e6, 1e10, 1e50])
@pytest.mark.parametrize("labels", [[1, 0, 1, 0], [0, 1, 1, 0]])
def test_an_outlier_against_the_trend_forces_a_flat_slope(outlier, labels):
    model = LogisticModel().fit([0, 1, 2, 3, outlier], [*labels, 1])
    assert not model.separated_
    assert_allclose(model.predict_proba([0, 3, outlier])[:, 1], [0.5, 0.5, 1], atol=1e-4)


def test_outliers_of_both_classes_keep_their_odds():
    model = LogisticModel().fit([0, 1, 2, 3, 1e10, 1e10, 1e10], [0, 1, 0, 1, 1, 1, 0])
    assert_allclose(model.predict_proba([0, 1e10])[:, 1], [1 / 2, 2 / 3], atol=1e-6)


@pytest.mark.parametrize("X", [[0, 1, 2, 3, 1e10], [0, 1, 1, 3, 1e50]])
def test_separation_is_detected_beside_an_outlier(X):
    model = LogisticModel().fit(X, [0, 0, 1, 1, 1])
    assert model.separated_
    assert_allclose(model.predict_proba([0, 3])[:, 1], [0, 1], atol=1e-6)
