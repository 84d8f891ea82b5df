import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier

from pycore import KNN, LDA, QDA, DataError, LogisticModel
from pycore.multiclass import OneVsAll, OneVsOne

ORACLE = LogisticRegression(alpha=0, solver="newton-cg", tol=1e-9)
cases = given(st.integers(0, 10**6), st.integers(3, 5))


def generate_clusters(seed, n_classes):
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(n_classes), rng.integers(30, 60, n_classes))
    X = 0.6 * rng.normal(size=(n_classes, 2))[y] + rng.normal(size=(len(y), 2))
    return X, y, 4 * rng.normal(size=(300, 2))


@settings(max_examples=10)
@cases
def test_one_vs_all_matches_scikit_learn(seed, n_classes):
    X, y, queries = generate_clusters(seed, n_classes)
    scheme, oracle = OneVsAll(LogisticModel()).fit(X, y), OneVsRestClassifier(ORACLE).fit(X, y)
    claims = oracle.decision_function(queries) > 0
    assert_array_equal(scheme.claims(queries), claims)
    assert_array_equal(scheme.unclaimed(queries), ~claims.any(axis=1))
    assert_array_equal(scheme.tied(queries), claims.sum(axis=1) >= 2)
    assert_array_equal(scheme.predict(queries), oracle.predict(queries))
    assert_allclose(scheme.predict_proba(queries), oracle.predict_proba(queries), atol=1e-5)
    assert len(scheme.models_) == OneVsAll.model_count(n_classes) == len(oracle.estimators_)


@settings(max_examples=10)
@cases
def test_one_vs_one_matches_scikit_learn(seed, n_classes):
    X, y, queries = generate_clusters(seed, n_classes)
    scheme, oracle = OneVsOne(LogisticModel()).fit(X, y), OneVsOneClassifier(ORACLE).fit(X, y)
    # scikit-learn adds less than a third of a vote to break ties.
    assert_array_equal(scheme.votes(queries), oracle.decision_function(queries).round())
    is_untied = queries[~scheme.tied(queries)]
    assert_array_equal(scheme.predict(is_untied), oracle.predict(is_untied))
    assert len(scheme.models_) == OneVsOne.model_count(n_classes) == len(oracle.estimators_)


def test_pairwise_votes_can_be_cyclic():
    # Each class is a long, thin cluster. Together they form a pinwheel around the origin.
    cluster = np.array([1 + 0j, 1 + 3j, 1.2 + 0j, 1.2 + 3j])
    rotated = np.concatenate([cluster * np.exp(2j * np.pi * angle / 3) for angle in range(3)])
    X = np.column_stack([rotated.real, rotated.imag])
    scheme = OneVsOne(LDA()).fit(X, "ccccbbbbaaaa")
    assert scheme.votes([[0, 0]]).tolist() == [[1, 1, 1]]
    assert scheme.tied([[0, 0], [1.1, 2]]).tolist() == [True, False]
    assert scheme.predict([[0, 0], [1.1, 2]]).tolist() == ["a", "c"]


@pytest.mark.parametrize("scheme", [OneVsAll, OneVsOne])
@pytest.mark.parametrize("create_model", [LDA, QDA, LogisticModel, KNN])
def test_two_class_scheme_matches_base_model(scheme, create_model):
    X, y, queries = generate_clusters(0, 2)
    model = create_model(priors=[0.8, 0.2])
    assert_array_equal(scheme(model).fit(X, y).predict(queries), model.fit(X, y).predict(queries))


def test_pairwise_qda_renormalises_priors():
    X, y, queries = generate_clusters(1, 4)
    model = QDA(priors=[0.1, 0.6, 0.05, 0.25])
    assert_array_equal(OneVsOne(model).fit(X, y).predict(queries), model.fit(X, y).predict(queries))


def test_highest_log_odds_win_when_posteriors_round_to_1():
    corners = np.array([[0, 9], [9, 0], [-9, -9]])
    X = (corners[:, None] + [[0, 1], [1, 0], [-1, -1]]).reshape(-1, 2)
    scheme = OneVsAll(LogisticModel()).fit(X, "aaabbbccc")
    assert scheme.claims([[1000, 900]]).tolist() == [[True, True, False]]
    assert scheme.predict([[1000, 900], [900, 1000]]).tolist() == ["b", "a"]


@pytest.mark.parametrize("scheme", [OneVsAll, OneVsOne])
def test_invalid_usage_raises_data_error(scheme):
    with pytest.raises(DataError, match=r"'c' \(True\) against .* class True has only 1"):
        scheme(QDA()).fit([0, 1, 2, 3, 4], "aabbc")
    with pytest.raises(DataError, match="Call fit"):
        scheme(LDA()).tied([0])
    with pytest.raises(DataError, match="brackets"):
        scheme(LDA)
