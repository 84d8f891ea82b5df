"""The demos and questions of pages 4 to 6, compared with independently computed values."""

import re
from importlib import import_module
from itertools import combinations
from random import Random

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from tests.support.frames import DemoResult, import_demo, request_frame


def test_prior_shifts_the_boundary_away_from_the_majority_class():
    result = DemoResult("gaussians_1d", prior=0.9)
    boundary = 0.8**2 * np.log(9) / 2
    accuracy = 0.9 * norm.cdf(boundary, -1, 0.8) + 0.1 * norm.sf(boundary, 1, 0.8)
    assert result.get_arrays("boundaries")["x"] == pytest.approx([boundary], abs=1e-5)
    assert result.get_number("accuracy") == pytest.approx(100 * accuracy, abs=0.05)
    odds = result.get_arrays("odds")
    assert np.interp(boundary, odds["x"], np.log(odds["y"])) == pytest.approx(0, abs=1e-4)
    assert result.get_number("midway") == pytest.approx(100 * norm.cdf(1 / 0.8), abs=0.05)


def test_midpoint_rule_handles_swapped_means():
    result = DemoResult("gaussians_1d", mean_orange=1, mean_blue=-1)
    assert result.readouts["midway"] == result.readouts["accuracy"] == "89.4%"


def test_presets_have_two_boundaries_and_zero_boundaries():
    boundary = np.sqrt(2 * np.log(4) / (1 / 0.5**2 - 1 / 2**2))
    nested = DemoResult("gaussians_1d", "same_mean")
    never_blue = DemoResult("gaussians_1d", "never_blue")
    assert nested.get_arrays("boundaries")["x"] == pytest.approx([-boundary, boundary], abs=1e-5)
    assert (never_blue.readouts["boundaries"], never_blue.readouts["accuracy"]) == ("0", "86.0%")


def test_equal_covariances_give_the_closed_form_boundary_and_accuracy():
    result = DemoResult("gaussians_2d", "share")
    covariance = [[0.81, 0.4 * 0.63], [0.4 * 0.63, 0.49]]
    gap, midpoint = np.array([2.2, 1]), np.array([0.1, 0])
    normal = np.linalg.solve(covariance, gap)
    assert np.abs((result.get_points("true_boundary") - midpoint) @ normal).max() < 0.01
    assert result.get_number("best") == pytest.approx(
        100 * norm.cdf(np.sqrt(gap @ normal) / 2), abs=1
    )
    assert "straight" in result.sentence


def test_lda_boundary_matches_scikit_learn():
    result = DemoResult("gaussians_2d", "share")
    model = LinearDiscriminantAnalysis().fit(
        result.get_points("cases"), result.tables["cases"]["tone"]
    )
    assert model.predict_proba(result.get_points("boundary")) == pytest.approx(0.5, abs=0.005)


def test_qda_outperforms_lda_except_for_small_samples_with_equal_covariances():
    def compute_mean_accuracy(*buttons, **values):
        runs = [DemoResult("gaussians_2d", *buttons, seed=seed, **values) for seed in range(1, 9)]
        assert all(run.get_number("accuracy") <= run.get_number("best") for run in runs)
        return np.mean([run.get_number("accuracy") for run in runs])

    assert compute_mean_accuracy(model="qda") > compute_mean_accuracy(model="lda")
    assert compute_mean_accuracy("share", model="qda", n=5) < compute_mean_accuracy(
        "share", model="lda", n=5
    )


def test_default_costs_match_the_lecture():
    result = DemoResult("cost_lines")
    assert [result.readouts[n] for n in ("lend", "refuse", "odds")] == ["£500", "£18", "250"]
    assert result.get_number("crossing") == round(250 / 251, 4)
    assert list(result.get_arrays("bills")["label"]) == ["bill: £50,000", "bill: £1,800"]
    wrong = result.get_arrays("wrong")
    assert list(wrong["tone"][wrong["x"] < 11]) == ["blue"] * 10
    assert list(wrong["tone"][wrong["x"] > 11]) == ["orange"] * 90


@pytest.mark.parametrize(
    ("good", "verdict"), [(69, "to refuse, which is wrong for 69"), (70, "tie"), (71, "to lend")]
)
def test_minimum_cost_label_changes_at_the_threshold(good, verdict):
    assert verdict in DemoResult("cost_lines", good=good, miss_bad=7, miss_good=3).sentence


@pytest.mark.parametrize("t", [0.1, 1, 10, 250])
def test_odds_map_matches_scipy(t):
    odds_map, result = import_demo("odds_map"), DemoResult("odds_map", t=t)
    orange, blue = map(multivariate_normal, odds_map.MEANS, odds_map.COVARIANCES, strict=False)

    def compute_odds(points):
        return orange.pdf(points) / blue.pdf(points)

    assert compute_odds(result.get_points("boundary")) == pytest.approx(t, rel=0.02)
    assert compute_odds(result.get_points("grip")) == pytest.approx(t, rel=0.001)
    missed_orange = np.mean(compute_odds(orange.rvs(200_000, random_state=1)) <= t)
    missed_blue = np.mean(compute_odds(blue.rvs(200_000, random_state=2)) > t)
    expected_cost = 50 * 20 * missed_orange + 50 * 200 * missed_blue
    assert result.get_number("bill") == pytest.approx(expected_cost, rel=0.02)
    assert result.get_number("accuracy") == pytest.approx(
        100 - 50 * (missed_orange + missed_blue), abs=1
    )


def test_from_costs_sets_the_optimal_threshold_and_preserves_the_odds_map():
    initial, result = DemoResult("odds_map"), DemoResult("odds_map", "from_costs", miss_blue=5000)
    assert (result.values["t"], result.readouts["posterior"]) == ("250", "0.996")
    assert result.readouts["bill"] == result.readouts["least"]
    assert result.get_number("least") <= result.get_arrays("bills")["y"].min() + 0.5
    assert result.tables["bands"] == initial.tables["bands"]


def test_vertical_line_gives_the_expected_per_class_accuracies():
    line = import_demo("dragged_line")
    orange, blue = (line.ORANGE[:, 0] < 0.5).mean(), (line.BLUE[:, 0] > 0.5).mean()
    for swap, expected in [("false", [orange, blue]), ("true", [1 - orange, 1 - blue])]:
        result = DemoResult("dragged_line", a="0.5, -1", b="0.5, 1", swap=swap)
        assert [result.get_number(n) / 100 for n in ("on_orange", "on_blue")] == pytest.approx(
            expected
        )
    assert "same place" in request_frame("dragged_line", a="1, 1", b="1, 1")["notice"]


@pytest.mark.parametrize(
    ("a", "b", "endpoints", "orange_area"),
    [
        ("0, -1", "0, 1", [(0, -4), (0, 4)], 40),
        ("-5, -4", "5, 4", [(-5, -4), (5, 4)], 40),
        ("-4, 2", "-3, 3", [(-5, 1), (-2, 4)], 4.5),
        ("-3, 3", "-4, 2", [(-5, 1), (-2, 4)], 75.5),
        ("0, 4", "1, 4", [(-5, 4), (5, 4)], 0),
    ],
)
def test_line_spans_the_chart_and_partitions_its_area(a, b, endpoints, orange_area):
    result = DemoResult("dragged_line", a=a, b=b)
    assert np.array(sorted(result.get_points("line").tolist())) == pytest.approx(
        np.array(endpoints)
    )
    areas = {}
    for tone, shape in zip(*map(result.tables["sides"].get, ["tone", "shape"]), strict=True):
        x, y = np.array([corner.split(",") for corner in shape[1:-1].split()], dtype=float).T
        areas[tone] = 80 * abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert areas == pytest.approx({"orange": orange_area, "blue": 80 - orange_area})


def test_pareto_front_matches_brute_force_search():
    line = import_demo("dragged_line")
    best = np.zeros(line.CLASS_SIZE + 1, dtype=int)
    for i, j in combinations(range(2 * line.CLASS_SIZE), 2):
        (dx, dy), offsets = line.CASES[j] - line.CASES[i], line.CASES - line.CASES[i]
        for side in (1, -1):
            is_correct = (offsets @ [-dy, dx] * side > 0) == line.IS_ORANGE
            is_correct[[i, j]] = True  # An infinitesimal perturbation classifies both correctly.
            satisfied_minimums = slice(is_correct[: line.CLASS_SIZE].sum() + 1)
            best[satisfied_minimums] = np.maximum(
                best[satisfied_minimums], is_correct[line.CLASS_SIZE :].sum()
            )
    assert line.compute_pareto_front() == best[1:].tolist()


@pytest.mark.parametrize("gap", [0, 1.19023216289999, 3])
def test_concordance_converges_to_the_auc_not_the_accuracy(gap):
    result = DemoResult("auc_pairs", pairs=10_000, gap=gap)
    assert result.get_number("area") == round(norm.cdf(gap / np.sqrt(2)), 3)
    assert result.get_number("share") == pytest.approx(result.get_number("area"), abs=0.015)
    assert result.get_number("best") == round(100 * norm.cdf(gap / 2), 1)


def test_concordance_matches_the_rendered_pairs():
    result = DemoResult("auc_pairs")
    links = result.get_arrays("links")
    assert 0 < result.get_number("share") == np.mean(links["x"] > links["x2"]) < 1


def test_screening_goal_requires_the_preset_and_the_highest_feasible_threshold():
    screening = import_module("questions.screening")
    preset = screening.Settings(mu1=-0.6, sigma1=1, mu2=0.6, sigma2=1)
    exact = 1 / (1 + np.exp(1.2 * norm.ppf(0.95, loc=-0.6)))
    passing_thresholds = [
        n for n in range(101) if screening.goal(preset.replace(threshold=n / 100))[0]
    ]
    assert passing_thresholds == [int(100 * exact)]
    assert not screening.goal(screening.Settings())[0]


def test_line_goal_requires_the_constraint_and_the_optimum():
    best_line = import_module("questions.best_line")

    def evaluate_goal(a, b):
        return best_line.goal(best_line.Settings(a=a, b=b))

    assert evaluate_goal((-3.75, -3), (3.75, 3))[0]
    assert "at least 70%" in evaluate_goal((-5, -3), (-5, 3))[1]
    assert "does better" in evaluate_goal((5, -3), (5, 3))[1]


@pytest.mark.parametrize("seed", range(12))
def test_expected_costs_are_equal_at_the_generated_threshold(seed):
    variant = import_module("questions.threshold_from_costs").question(Random(seed))
    numerator_cost, denominator_cost = (
        int(c.replace(",", "")) for c in re.findall(r"£([\d,]+)", variant.prompt[0])
    )
    t, p = variant.answer["T"].value, variant.answer["Posterior"].value
    assert numerator_cost * p == denominator_cost * (1 - p)
    assert t == p / (1 - p)
