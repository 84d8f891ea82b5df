import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from pycore import LDA, QDA, DataError
from pycore.discriminant import BayesClassifier


@st.composite
def draw_sample(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n_classes, n_predictors = draw(st.integers(2, 4)), draw(st.integers(1, 4))
    y = rng.permutation(np.repeat(np.arange(n_classes), rng.integers(10, 30, n_classes)))
    centres = rng.normal(size=(n_classes, n_predictors))
    return centres[y] + rng.normal(size=(len(y), n_predictors)) * (1 + y[:, None] / 2), y


class SampleCovariance:
    """Tells scikit-learn what to divide by, since its default differs between versions."""

    def __init__(self, factor=None):
        self.factor = factor

    def fit(self, X):
        unbiased = self.factor is None
        self.covariance_ = np.atleast_2d(np.cov(X.T, bias=not unbiased)) * (self.factor or 1)
        return self


@given(draw_sample())
def test_lda_matches_scikit_learn(sample):
    X, y = sample
    pooled = SampleCovariance(len(y) / (len(y) - len(set(y))))
    oracle = LinearDiscriminantAnalysis(solver="lsqr", covariance_estimator=pooled).fit(X, y)
    model = LDA().fit(X, y)
    assert_allclose(model.covariance_, oracle.covariance_, atol=1e-10)
    assert_allclose(model.predict_proba(X), oracle.predict_proba(X), atol=1e-9)


@given(draw_sample())
def test_qda_matches_scikit_learn(sample):
    X, y = sample
    oracle = QuadraticDiscriminantAnalysis(solver="eigen", covariance_estimator=SampleCovariance())
    assert_allclose(QDA().fit(X, y).predict_proba(X), oracle.fit(X, y).predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("create_model", [LDA, QDA])
@given(draw_sample())
def test_posteriors_are_invariant_to_affine_transforms(create_model, sample):
    X, y = sample
    ill_conditioned = (X[:, :1] + 1e-3 * X + 1e5) * np.logspace(-9, 9, X.shape[1])
    expected = create_model().fit(X, y).predict_proba(X)
    assert_allclose(
        create_model().fit(ill_conditioned, y).predict_proba(ill_conditioned), expected, atol=1e-5
    )


def test_lda_log_odds_are_linear_at_distant_points():
    model = LDA().fit([0, 2, 4, 6], "aabb")
    assert_allclose(model.log_odds([1e18, -1e18]), [2e18, -2e18])


def test_bayes_classifier_ignores_training_data():
    means, priors = [[0, 0], [1, 2], [-1, 1]], [0.2, 0.5, 0.3]
    covariances = [np.eye(2), [[2, 1], [1, 1]], [[1, -0.5], [-0.5, 3]]]
    points = np.random.default_rng(0).normal(size=(30, 2))
    densities = [
        multivariate_normal(*g).logpdf(points) for g in zip(means, covariances, strict=True)
    ]
    expected = softmax(np.transpose(densities) + np.log(priors), axis=1)

    truth = BayesClassifier(means, covariances, priors, classes="zyx").fit(points, "ab" * 15)
    assert_allclose(truth.predict_proba(points), expected)
    assert truth.predict(points).tolist() == ["zyx"[index] for index in expected.argmax(axis=1)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0], [1], [1]), "at least two classes"),
        (([0, 1], [1, 1], [0.5, 0.5], "aa"), "name of its own"),
        (([0, 1], [1], [0.5, 0.5]), "covariance for each class"),
        (([0, 1], [1, 0], [0.5, 0.5]), "singular"),
    ],
)
def test_invalid_bayes_parameters_raise_data_error(arguments, message):
    with pytest.raises(DataError, match=message):
        BayesClassifier(*arguments)


def test_singular_covariance_raises_data_error():
    x = np.random.default_rng(0).normal(size=14)
    with pytest.raises(DataError, match="on a line"):
        QDA().fit(np.column_stack([x, 0.3 * x + 7]), "ab" * 7)
    with pytest.raises(DataError, match="predictor 2 does not vary"):
        QDA().fit(np.column_stack([x, np.full(14, 0.1)]), "ab" * 7)


@given(draw_sample())
def test_lda_fits_constant_duplicate_and_one_hot_columns(sample):
    X, y = sample
    n, one_hot = len(y), np.eye(3)[np.arange(len(y)) % 3]
    X = np.column_stack([X, np.full(n, 2.0), X[:, 0], 0.3 * X[:, 0] + 7, one_hot])
    oracle = LinearDiscriminantAnalysis().fit(X, y)
    # scikit-learn divides the covariance by n, which scales the log likelihood ratios.
    log_priors = np.log(oracle.priors_)
    log_likelihoods = (oracle.predict_log_proba(X) - log_priors) * (n - len(set(y))) / n
    expected = softmax(log_likelihoods + log_priors, axis=1)
    assert_allclose(LDA().fit(X, y).predict_proba(X), expected, atol=1e-8)


def test_lda_with_only_a_constant_predictor_returns_the_priors():
    assert_allclose(LDA().fit([0.1] * 4, "abbb").predict_proba([5]), [[0.25, 0.75]])


@pytest.mark.parametrize("weight", [0, 1])
def test_lda_rejects_predictors_that_determine_the_label(weight):
    x, y = np.random.default_rng(0).normal(size=14), np.arange(14) % 2
    with pytest.raises(DataError, match="gives the label away"):
        LDA().fit(np.column_stack([x, weight * x + y]), y)


def test_lda_needs_fewer_points_than_qda():
    points = [[0, 0], [1, 0], [0, 1], [5, 5]]
    assert LDA().fit(points, "aaab").predict([[4, 4]]).tolist() == ["b"]
    with pytest.raises(DataError, match="at least 4 points"):
        LDA().fit(points[1:], "aab")
    with pytest.raises(DataError, match=r"at least 3 points.*class 'b' has only 1"):
        QDA().fit(points, "aaab")
