"""The contract that every classifier satisfies."""

import subprocess
import sys
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pycore import KNN, LDA, QDA, DataError, LogisticModel

parametrize_models = pytest.mark.parametrize(
    "create_model",
    [LDA, QDA, LogisticModel, partial(KNN, k=3)],
    ids=["lda", "qda", "logistic", "knn"],
)
X = [0, 1, 2, 4, 3, 5, 6, 7, 8]
Y = list("aaaabbbbb")


@parametrize_models
@pytest.mark.parametrize(
    "pair", [("b", "a"), (7, -2), (True, False), (0.5, 2**40), (1, "1"), ((0, 1), (0, 2))]
)
def test_predict_preserves_label_types(create_model, pair):
    model = create_model().fit(X, [pair[0]] * 4 + [pair[1]] * 5)
    assert repr(model.predict([0, 8]).tolist()) == repr(list(pair))


@parametrize_models
def test_priors_multiply_the_odds(create_model):
    baseline = create_model().fit(X, Y).log_odds([2.9, 4])
    for priors in ([0.9, 0.1], {"b": Fraction(1, 10), "a": Fraction(9, 10)}):
        shifted = create_model(priors=priors).fit(X, Y).log_odds([2.9, 4])
        assert_allclose(shifted - baseline, np.log((1 / 9) / (5 / 4)))


@parametrize_models
def test_log_odds_agree_with_the_posteriors(create_model):
    model = create_model().fit(X, Y)
    a, b = model.predict_proba([2.9, 4]).T
    assert_allclose(a + b, 1)
    assert_allclose(model.log_odds([2.9, 4]), np.log(b / a))
    assert_allclose(model.log_odds([2.9, 4], numerator="a"), np.log(a / b))


@pytest.mark.parametrize("create_model", [LDA, QDA, LogisticModel, partial(KNN, k=2)])
def test_a_tie_goes_to_the_first_class(create_model):
    model = create_model().fit([-1, 1, -1, 1], ["z", "z", "a", "a"])
    assert model.log_odds([1]).tolist() == [0]
    assert model.predict([1]).tolist() == ["a"]


@parametrize_models
def test_distant_and_empty_queries_have_posteriors(create_model):
    model = create_model().fit(X, Y)
    assert_allclose(model.predict_proba([-1e9, 1e9]).max(axis=1), 1)
    assert model.predict_proba([]).shape == (0, 2)


@parametrize_models
def test_large_sample_converges_to_bayes_boundary(create_model):
    labels = np.arange(200_000) % 2
    points = np.random.default_rng(0).normal(size=(200_000, 2)) + 3 * labels[:, None]
    queries = points[:2000]
    agreement = create_model().fit(points, labels).predict(queries) == (queries.sum(axis=1) > 3)
    assert agreement.mean() > 0.98


@parametrize_models
def test_fit_copies_training_data(create_model):
    points = np.array(X, dtype=float)
    model = create_model().fit(points, Y)
    points[:] = points[::-1].copy()
    assert_array_equal(model.predict([0, 8]), ["a", "b"])


@parametrize_models
@pytest.mark.parametrize(
    ("points", "labels", "message"),
    [
        (X, Y[1:], "9 rows of predictors but 8 labels"),
        (X, ["a"] * 9, "at least two classes"),
        ([np.nan, *X[1:]], Y, "missing"),
        ([np.inf, *X[1:]], Y, "infinite"),
        ([1e200, *X[1:]], Y, "too large"),
        (X, [np.nan, *Y[1:]], "missing"),
        (Y, Y, "only numbers"),
        ([[1, 2], [3]], "ab", "equal length"),
        (np.zeros((9, 2, 2)), Y, "as a table"),
        ([], [], "no labels"),
    ],
)
def test_failed_fit_raises_and_leaves_model_unfitted(create_model, points, labels, message):
    model = create_model().fit(X, Y)
    with pytest.raises(DataError, match=message):
        model.fit(points, labels)
    with pytest.raises(DataError, match="Call fit"):
        model.predict([1])


@parametrize_models
def test_invalid_queries_raise_data_error(create_model):
    with pytest.raises(DataError, match="Call fit"):
        create_model().predict([1])
    with pytest.raises(DataError, match="one value per predictor"):
        create_model().fit(X, Y).predict([[1, 2]])
    with pytest.raises(DataError, match="numerator must be one of"):
        create_model().fit(X, Y).log_odds([1], numerator="c")
    with pytest.raises(DataError, match="two classes"):
        create_model().fit(X, "aaabbbccc").log_odds([1])


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ([1], "one prior"),
        (0.5, "one prior"),
        ({"a": 0.5, "c": 0.5}, "one prior"),
        ([0.5, 0.6], "add up to 1"),
        ([0, 1], "above 0"),
        ([np.nan, 1], "above 0"),
    ],
)
def test_invalid_priors_raise_data_error(priors, message):
    with pytest.raises(DataError, match=message):
        LDA(priors=priors).fit(X, Y)


def test_classification_imports_no_optional_package():
    script = (
        "import sys, pycore\n"
        "for make in pycore.LDA, pycore.QDA, pycore.LogisticModel, pycore.KNN:\n"
        f"    make().fit({X}, {Y}).predict([1])\n"
        "print({'contourpy', 'python_calamine', 'chardet', 'numpy.ma'} & set(sys.modules))"
    )
    root = Path(__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root).strip() == b"set()"
