import tracemalloc
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from pycore import KNN, DataError

cases = given(st.integers(0, 10**6), st.integers(1, 4), st.integers(1, 30))


@cases
def test_matches_scikit_learn_far_from_origin(seed, n_predictors, k):
    rng = np.random.default_rng(seed)
    X, queries = (rng.normal(size=(2, 400, n_predictors)) + 1e7) * rng.uniform(1, 99, n_predictors)
    y = rng.choice(["x", "y", "z"], 400)
    model, oracle = KNN(k=k).fit(X, y), KNeighborsClassifier(k, algorithm="kd_tree").fit(X, y)
    assert_array_equal(model.predict_proba(queries), oracle.predict_proba(queries))
    assert_array_equal(model.predict(queries), oracle.predict(queries))
    assert_allclose(model.neighbours(queries).distances, oracle.kneighbors(queries)[0])


@cases
def test_the_earlier_row_wins_at_equal_distance(seed, n_predictors, k):
    X, queries = np.random.default_rng(seed).integers(0, 7, size=(2, 400, n_predictors))
    expected = cdist(queries, X, "sqeuclidean").argsort(axis=1, kind="stable")[:, :k]
    assert_array_equal(KNN(k=k).fit(X, "ab" * 200).neighbours(queries).rows, expected)


def test_posteriors_equal_priors_when_k_is_sample_size():
    assert KNN(k=5).fit(range(5), "aabbb").predict_proba([0]).tolist() == [[0.4, 0.6]]
    weighted = KNN(k=5, priors=[0.5, 0.5]).fit(range(5), "aabbb")
    assert weighted.predict_proba([0]).tolist() == [[0.5, 0.5]]


def test_a_unanimous_vote_has_infinite_log_odds():
    assert KNN(k=1).fit([0, 1], "ab").log_odds([0, 1]).tolist() == [-np.inf, np.inf]


def test_peak_memory_is_below_full_distance_matrix():
    X = np.random.default_rng(0).normal(size=(3000, 8))  # too many predictors to rule cases out
    model = KNN().fit(X, "ab" * 1500)
    tracemalloc.start()
    try:
        model.predict(X)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3000 * 3000 * 8 / 20


@pytest.mark.parametrize("k", [0, -1, 2.5, np.nan, np.inf, "3", None])
def test_k_must_be_an_integer(k):
    with pytest.raises(DataError, match="whole number"):
        KNN(k=k)


def test_k_cannot_exceed_the_sample():
    with pytest.raises(DataError, match="only 2 training points"):
        KNN(k=3).fit([0, 1], "ab")


def test_a_weighted_tie_goes_to_the_first_class():
    for a, b in product(range(1, 12), repeat=2):  # priors that make every vote weigh the same
        model = KNN(k=2, priors=[a / (a + b), b / (a + b)]).fit(range(a + b), "a" * a + "b" * b)
        assert model.predict_proba([a - 0.5]).tolist() == [[0.5, 0.5]]


@pytest.mark.parametrize("n", [2, 3, 5, 17, 64, 65, 1000])
def test_every_k_up_to_sample_size(n):
    X, queries = np.random.default_rng(n).integers(0, 4, size=(2, n, 2))
    expected = cdist(queries, X, "sqeuclidean").argsort(axis=1, kind="stable")
    for k in {1, n // 2, n - 1, n}:
        model = KNN(k=k).fit(X, np.arange(n) % 2)
        assert_array_equal(model.neighbours(queries).rows, expected[:, :k])


@pytest.mark.parametrize("scale", [1e-300, 1e-160, 1e99])
def test_neighbours_and_distances_are_correct_at_any_scale(scale):
    X, queries = np.random.default_rng(0).normal(size=(2, 100, 2))
    expected = cdist(queries, X)
    distances, rows = KNN(k=3).fit(X * scale, "ab" * 50).neighbours(queries * scale)
    assert_array_equal(rows, expected.argsort(axis=1)[:, :3])
    assert distances / scale == pytest.approx(np.sort(expected, axis=1)[:, :3], rel=1e-9)


def test_tiny_distances_are_resolved_beside_large_ones():
    model = KNN(k=1).fit([0, 1e-170, 3e-170, 1e90], "aabb")
    assert model.neighbours([2.5e-170, 1e100]).rows.tolist() == [[2], [3]]
