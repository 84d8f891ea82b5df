"""The two-Gaussian population and its samples, over the whole range of the demo's sliders."""

import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

from pycore.binormal import Binormal, Normal
from pycore.binormal_sample import CURVE_POINTS, MAX_CASES, Sample
from pycore.errors import DataError

normals = st.builds(
    Normal,
    mean=st.integers(-50, 50).map(lambda tenths: tenths / 10),
    sd=st.sampled_from([0.12, 0.5, 0.6, 0.61, 1.0, 2.0]),
)
models = st.builds(Binormal, normals, normals, prior=st.floats(0.001, 0.999))
different_classes = models.filter(lambda model: model.positive != model.negative)
cuts = st.floats(-8, 8)
DEFAULT_MODEL = Binormal(Normal(1, 1), Normal(-1, 1), prior=0.5)
IDENTICAL = Binormal(Normal(0, 1), Normal(0, 1), prior=0.5)
NORMAL_QUANTILES = stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000)


def compute_scipy_log_odds(model, x):
    ratio = stats.norm.logpdf(x, *model.positive) - stats.norm.logpdf(x, *model.negative)
    return ratio + math.log(model.prior / (1 - model.prior))


def compute_quantile_scores(model):
    """Each class as 20,000 evenly ranked cases, which turns its integrals into counts."""
    return [compute_scipy_log_odds(model, mean + sd * NORMAL_QUANTILES) for mean, sd in model[:2]]


def compute_pairwise_auc(positives, negatives):
    ordered_pairs = stats.mannwhitneyu(positives, negatives, method="asymptotic").statistic
    return ordered_pairs / len(positives) / len(negatives)


@given(normals, st.floats(-20, 20))
def test_normal_matches_scipy(normal, x):
    for at in (x, np.array([[x, -x]])):
        assert normal.log_density(at) == pytest.approx(stats.norm.logpdf(at, *normal))
        assert normal.density(at) == pytest.approx(stats.norm.pdf(at, *normal))
        assert normal.cdf(at) == pytest.approx(stats.norm.cdf(at, *normal), abs=1e-300, rel=1e-9)


@given(models, cuts)
def test_log_odds_and_boundaries_match_scipy(model, cut):
    xs = np.linspace(-12, 12, 25)
    assert model.log_odds(xs) == pytest.approx(compute_scipy_log_odds(model, xs), abs=1e-9)
    for boundary in model.boundaries(cut):
        assert compute_scipy_log_odds(model, boundary) == pytest.approx(cut, abs=1e-7)


@given(different_classes, cuts)
@example(Binormal(Normal(0, 1 + 1e-13), Normal(1, 1), 0.3), 0.5)
@example(Binormal(Normal(0, 0.5), Normal(0, 1), 0.5), math.log(2))  # A double root.
def test_rates_and_auc_match_quantile_counts(model, cut):
    positives, negatives = compute_quantile_scores(model)
    tpr, fpr = np.mean(positives > cut), np.mean(negatives > cut)
    assert model.rates(cut) == pytest.approx((tpr, fpr), abs=2e-4)
    accuracy = model.prior * tpr + (1 - model.prior) * (1 - fpr)
    assert model.accuracy(cut) == pytest.approx(accuracy, abs=2e-4)
    assert model.auc() == pytest.approx(compute_pairwise_auc(positives, negatives), abs=2e-4)


@given(models, cuts)
@example(IDENTICAL, 0.0)
def test_curve_passes_through_every_cut_and_encloses_the_auc(model, cut):
    fpr, tpr = model.curve()
    assert (fpr[0], tpr[0], fpr[-1], tpr[-1]) == (0, 0, 1, 1)
    assert min(np.diff(fpr).min(), np.diff(tpr).min()) > -1e-12
    assert np.trapezoid(tpr, fpr) == pytest.approx(model.auc(), abs=5e-4)
    point = model.rates(cut)
    assert np.interp(sum(point), fpr + tpr, tpr) == pytest.approx(point.tpr, abs=5e-3)


@given(different_classes, st.floats(0.001, 0.999))
def test_cut_for_meets_target_rate(model, target):
    assert target <= model.rates(model.cut_for(tpr=target)).tpr < target + 1e-6
    assert target >= model.rates(model.cut_for(fpr=target)).fpr > target - 1e-6


@given(models)
@example(IDENTICAL)
def test_infinite_cuts_are_the_ends_of_the_curve(model):
    assert (model.rates(math.inf), model.rates(-math.inf)) == ((0, 0), (1, 1))


@pytest.mark.parametrize("side", [1, -1])
def test_rates_are_accurate_in_both_tails(side):
    model = Binormal(Normal(side, 1), Normal(-side, 1), prior=0.5)
    assert model.rates(20) == pytest.approx(tuple(stats.norm.sf([9, 11])), rel=1e-9, abs=0)
    assert model.cut_for(fpr=1e-20) == pytest.approx(2 * (stats.norm.isf(1e-20) - 1))


def test_identical_classes_tie_and_so_are_labelled_negative():
    assert (IDENTICAL.rates(0), IDENTICAL.rates(-0.1), IDENTICAL.auc()) == ((0, 0), (1, 1), 0.5)
    assert (IDENTICAL.cut_for(tpr=0.7), IDENTICAL.cut_for(fpr=0.3)) == (-math.inf, math.inf)
    sample = Sample(IDENTICAL, 500, 500, seed=0)
    assert (sample.counts(0), sample.auc()) == ((0, 0), 0.5)
    assert np.array(sample.curve()).tolist() == [[0, 1], [0, 1]]


@given(different_classes, cuts, st.integers(1, 600), st.integers(1, 600), st.integers(0, 99))
def test_sample_matches_brute_force_scoring(model, cut, n_positive, n_negative, seed):
    sample = Sample(model, n_positive, n_negative, seed)
    positives, negatives = (
        compute_scipy_log_odds(model, x) for x in (sample.positives, sample.negatives)
    )
    assert sample.counts(cut) == (np.sum(positives > cut), np.sum(negatives > cut))
    assert sample.auc() == pytest.approx(compute_pairwise_auc(positives, negatives))

    fpr, tpr = sample.curve()
    thresholds = np.concatenate([positives, negatives, [-math.inf]])[:, None]
    full_curve = zip((negatives > thresholds).sum(1), (positives > thresholds).sum(1), strict=True)
    curve = zip(np.rint(fpr * n_negative), np.rint(tpr * n_positive), strict=True)
    assert {(0, 0), (n_negative, n_positive)} <= set(curve) <= set(full_curve)
    assert len(fpr) <= CURVE_POINTS + 1
    assert np.trapezoid(tpr, fpr) == pytest.approx(sample.auc(), abs=5e-3)


def test_large_sample_converges_to_population():
    model = Binormal(Normal(1, 2), Normal(-1, 0.5), prior=0.5)
    sample = Sample(model, 100_000, 100_000, seed=3)
    assert stats.kstest(sample.positives, stats.norm(1, 2).cdf).statistic < 0.01
    assert sample.auc() == pytest.approx(model.auc(), abs=0.005)
    positives, negatives = sample.shown(2)
    assert positives == pytest.approx(stats.norm.ppf([0.25, 0.75], 1, 2), abs=0.05)
    assert negatives == pytest.approx(stats.norm.ppf([0.25, 0.75], -1, 0.5), abs=0.05)


def test_parameters_transform_cases_and_seed_resamples():
    sample = Sample(DEFAULT_MODEL, 20, 20, seed=1)
    moved = Sample(DEFAULT_MODEL._replace(positive=Normal(3, 1)), 20, 50, seed=1)
    assert moved.positives == pytest.approx(sample.positives + 2)
    assert not np.allclose(sample.negatives + 2, sample.positives)
    assert not np.allclose(Sample(DEFAULT_MODEL, 20, 20, seed=2).positives, sample.positives)
    assert sample.shown(99)[0].tolist() == sample.positives.tolist()
    assert sample.shown(0)[0].size == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Normal(0, 0).density(0.0), "standard deviation"),
        (lambda: Normal(math.inf, 1).cdf(0.0), "A mean"),
        (lambda: DEFAULT_MODEL.log_odds(math.nan), "missing"),
        (lambda: DEFAULT_MODEL.rates(math.nan), "threshold"),
        (lambda: DEFAULT_MODEL._replace(prior=1).auc(), "prior"),
        (lambda: DEFAULT_MODEL.cut_for(), "either tpr or fpr"),
        (lambda: DEFAULT_MODEL.cut_for(tpr=70), "from 0 to 1"),
        (lambda: Sample(DEFAULT_MODEL, 0, 5, seed=0), "class size"),
        (lambda: Sample(DEFAULT_MODEL, 5, MAX_CASES + 1, seed=0), "class size"),
        (lambda: Sample(DEFAULT_MODEL, 2.5, 5, seed=0), "class size"),
        (lambda: Sample(DEFAULT_MODEL, 5, 5, seed=-1), "seed"),
        (lambda: Sample(DEFAULT_MODEL, 5, 5, seed=0).shown(-1), "to show"),
    ],
)
def test_invalid_input_raises_data_error(call, message):
    with pytest.raises(DataError, match=message):
        call()


def test_seeded_sample_is_stable_across_versions():
    sample = Sample(Binormal(Normal(0, 1), Normal(0, 1), 0.5), 200_000, 7, seed=3)
    for stream, cases in enumerate([sample.positives, sample.negatives]):
        curve = np.random.default_rng([stream, 3]).standard_normal(len(cases))
        assert cases.tolist() == sorted(curve.tolist())
