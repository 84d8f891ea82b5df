"""The demos of pages 10 and 11, compared with reference implementations and the pages' claims."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from pycore import LDA
from pycore.multiclass import OneVsAll, OneVsOne
from tests.support.frames import DemoResult, import_demo

SEEDS, SMALL_N_SEEDS = range(1, 17), range(1, 101)  # The seeds of page 11.


def get_training_cases():
    return DemoResult("multiclass").get_points("cases"), import_demo("multiclass").LABELS


@pytest.mark.parametrize(
    ("case", "ova_label", "ovo_label"),
    [((-4, -3), "A", "A"), ((0.3, -0.7), "none", "tie"), ((4.5, 2.5), "B and C", "C")],
)
def test_multiclass_predictions_match_scikit_learn(case, ova_label, ovo_label):
    X, y = get_training_cases()

    def predict_with_lda(X, y):
        return LinearDiscriminantAnalysis().fit(X, y).predict([case])[0]

    assert (" and ".join(c for c in "ABC" if predict_with_lda(X, y == c)) or "none") == ova_label
    votes = [predict_with_lda(X[y != c], y[y != c]) for c in "ABC"]
    winner = "tie" if len(set(votes)) == 3 else max(votes, key=votes.count)
    assert winner == ovo_label
    for scheme, expected in {
        "ova": ova_label,
        "ovo": winner,
        "direct": predict_with_lda(X, y),
    }.items():
        result = DemoResult("multiclass", scheme=scheme, case=f"{case[0]}, {case[1]}")
        assert result.readouts["answer"] == expected


@pytest.mark.parametrize("scheme", [OneVsAll, OneVsOne])
def test_decision_map_matches_pycore_predictions(scheme):
    model = scheme(LDA()).fit(*get_training_cases())
    points = import_demo("_multiclass_views").PLANE.points
    raw, forced = (
        np.argmax(
            [
                outcome.margin
                for outcome in import_demo("_multiclass_outcomes").compute_outcomes(
                    model, points, force_class
                )
            ],
            axis=0,
        )
        for force_class in (False, True)
    )
    is_ambiguous = model.tied(points) | (scheme is OneVsAll and model.unclaimed(points))
    assert is_ambiguous.mean() > 0.02  # Large enough to be a drag target.
    assert np.array_equal(raw > 2, is_ambiguous)
    assert np.array_equal(model.classes_[forced], model.predict(points))


def test_only_one_vs_all_masks_the_middle_class():
    for scheme, expected in {"ova": "none", "ovo": "B", "direct": "B"}.items():
        result = DemoResult("multiclass", "row", scheme=scheme, case="0, 0")
        assert result.readouts["answer"] == expected


def test_one_vs_one_tie_region_is_bounded():
    points = import_demo("_multiclass_views").PLANE.points
    tied = points[OneVsOne(LDA()).fit(*get_training_cases()).tied(points)]
    assert (np.abs(tied).max(axis=0) < points.max(axis=0)).all()


@pytest.mark.parametrize("population", ["same", "different", "stripes"])
def test_accuracies_match_scikit_learn_on_a_test_set(population):
    populations, rng = import_demo("_populations"), np.random.default_rng(0)
    test_cases = np.vstack(
        [
            rng.multivariate_normal(*cluster, 5_000 // len(clusters))
            for clusters in populations.POPULATIONS[population]
            for cluster in clusters
        ]
    )
    X, y = populations.fit_classifiers(population, 20, 1).cases, np.repeat([0, 1], 20)
    cells = DemoResult("compare", population=population).grids["scores"]
    oracles = {
        0: LogisticRegression(alpha=1e-9),
        1: LinearDiscriminantAnalysis(),
        2: QuadraticDiscriminantAnalysis(),
        3: KNeighborsClassifier(5),
    }
    for column, oracle in oracles.items():
        expected = 100 * oracle.fit(X, y).score(test_cases, np.repeat([0, 1], 5_000))
        assert float(cells[column].rstrip("%")) == pytest.approx(expected, abs=2)


@pytest.mark.parametrize("population", ["same", "different", "stripes"])
@pytest.mark.parametrize("n", [4, 20])
def test_qda_scores_match_scipy_log_density_ratio(population, n):
    populations = import_demo("_populations")
    fit = populations.fit_classifiers(population, n, 1)
    orange, blue = (
        multivariate_normal(cases.mean(axis=0), np.cov(cases.T)).logpdf(populations.PLANE.points)
        for cases in np.split(fit.cases, 2)
    )
    assert fit.scores["qda"] == pytest.approx(orange - blue)


def test_bayes_accuracy_matches_the_closed_form():
    expected = norm.cdf(np.hypot(1.1, 0.5))
    assert f"reaches {expected:.0%}." in DemoResult("compare", population="same").sentence


def compute_mean_disagreements(populations, pairs):
    pairs = list(pairs)
    return {
        method: np.mean(
            [
                populations.compute_disagreement("same", a.scores[method], b.scores[method])
                for a, b in pairs
            ]
        )
        for method in populations.METHODS
    }


def test_best_classifier_for_each_population_matches_page_11():
    populations = import_demo("_populations")
    for population, winner in {"different": "qda", "stripes": "knn"}.items():
        fits = [
            populations.fit_classifiers(population, import_demo("compare").DEFAULT_N, seed).scores
            for seed in SEEDS
        ]
        totals = {
            method: sum(populations.compute_accuracy(population, fit[method]) for fit in fits)
            for method in populations.METHODS
        }
        assert max(totals, key=totals.get) == winner


def test_resampling_stability_matches_page_11():
    populations, compare = import_demo("_populations"), import_demo("compare")
    small_n, large_n = (
        compute_mean_disagreements(
            populations, pairwise(populations.fit_classifiers("same", n, seed) for seed in seeds)
        )
        for n, seeds in [(compare.SMALL_N, SMALL_N_SEEDS), (compare.LARGE_N, SEEDS)]
    )
    assert small_n["knn"] < small_n["lda"] < small_n["logistic"] < small_n["qda"]
    assert all(large_n[method] < small_n[method] for method in small_n)
    assert max(large_n, key=large_n.get) == "knn"
    assert "separates this sample" in DemoResult("compare", "few").sentence


def test_outlier_sensitivity_matches_page_11():
    populations, compare = import_demo("_populations"), import_demo("compare")
    baseline_fits = [populations.fit_classifiers("same", compare.DEFAULT_N, seed) for seed in SEEDS]
    same_side, opposite_side = (
        compute_mean_disagreements(
            populations,
            zip(
                baseline_fits,
                [
                    populations.fit_classifiers("same", compare.DEFAULT_N, s, 5, outlier)
                    for s in SEEDS
                ],
                strict=True,
            ),
        )
        for outlier in (compare.SAME_SIDE_OUTLIER, compare.OPPOSITE_SIDE_OUTLIER)
    )
    assert max(same_side["logistic"], same_side["knn"], opposite_side["knn"]) < 0.005
    assert min(same_side["lda"], same_side["qda"]) > 0.015
    assert min(opposite_side["logistic"], opposite_side["lda"], opposite_side["qda"]) > 0.04
    assert opposite_side["logistic"] == pytest.approx(opposite_side["lda"], rel=0.25)
    outlier_index = np.linalg.norm(
        populations.PLANE.points - compare.OPPOSITE_SIDE_OUTLIER, axis=1
    ).argmin()
    for k, is_orange in {1: True, 5: False}.items():
        fit = populations.fit_classifiers(
            "same", compare.DEFAULT_N, 1, k, compare.OPPOSITE_SIDE_OUTLIER
        )
        assert (fit.scores["knn"][outlier_index] > 0) == is_orange


def test_k_is_clamped_to_the_sample_size_and_reported():
    assert "kNN uses k = 5." in DemoResult("compare", n=3, k=25).sentence


def test_cost_and_metrics_match_scipy():
    result = DemoResult("best_metric", job="screening", threshold=5)
    tp, fp = 10 * norm.sf(5, 6.5), 990 * norm.sf(5, 4)
    assert result.get_number("cost") == round((10 - tp) * 50_000 + fp * 100)
    assert result.readouts["sensitivity"] == f"{tp / 10:.1%}"
    assert result.readouts["precision"] == f"{tp / (tp + fp):.1%}"


@pytest.mark.parametrize("key", ["loans", "security", "screening", "smoke"])
def test_actions_select_the_bayes_optimal_thresholds(key):
    scenario = import_demo("best_metric").SCENARIOS[key]
    for action, odds in {
        "best_accuracy": 1,
        "least_cost": scenario.false_alarm / scenario.miss,
    }.items():
        expected = 5.25 + np.log(odds * (1 - scenario.prevalence) / scenario.prevalence) / 2.5
        result = DemoResult("best_metric", action, job=key)
        assert float(result.values["threshold"]) == pytest.approx(expected, abs=0.06)


def test_minimum_cost_is_reported_over_slider_steps_only():
    thresholds = import_demo("best_metric").Settings.threshold.stops()
    min_cost = min(
        DemoResult("best_metric", threshold=threshold).get_number("cost")
        for threshold in thresholds
    )
    off_step = DemoResult("best_metric", threshold=5.48)
    assert off_step.get_number("cost") < min_cost
    assert off_step.sentence.endswith(f"on the slider is £{min_cost:,.0f}.")
