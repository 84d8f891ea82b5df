"""The `roc` demo, compared with SciPy and scikit-learn."""

import re

import numpy as np
import pytest
from scipy import special, stats
from sklearn.metrics import roc_auc_score

from pycore.binormal_sample import Sample
from tests.support.frames import DemoResult, import_demo


@pytest.mark.parametrize(
    ("values", "accuracy", "auc"),
    [
        ({}, "0.952", "0.991"),
        ({"threshold": 10 / 11}, "0.913", "0.991"),
        ({"n1": 900}, "0.975", "0.991"),
        ({"n1": 990, "n2": 10, "mu1": -0.3, "mu2": 0.3}, "0.990", "0.760"),
        ({"mu1": 0, "mu2": 0, "sigma1": 0.4, "sigma2": 1.6}, "0.791", "0.844"),
        ({"mu1": -5, "mu2": 5, "sigma1": 0.12, "sigma2": 0.12}, "1.000", "1.000"),
        ({"mu1": 1}, "0.500", "0.500"),
    ],
)
def test_population_metrics_match_the_worked_examples(values, accuracy, auc):
    readouts = DemoResult("roc", **values).readouts
    assert (readouts["true_accuracy"], readouts["true_auc"]) == (accuracy, auc)


@pytest.mark.parametrize("threshold", [0, 0.2, 0.5, 0.97, 1])
def test_sample_metrics_match_scikit_learn(threshold):
    values = {"n1": 700, "n2": 300, "sigma1": 1.7, "mu2": 0.2, "seed": 4, "threshold": threshold}
    sample = Sample(import_demo("roc").Settings(**values).model(), 700, 300, 4)
    x, is_class1 = np.concatenate([sample.positives, sample.negatives]), np.arange(1000) < 700
    score = stats.norm(-1, 1.7).logpdf(x) - stats.norm(0.2, 0.6).logpdf(x) + np.log(7 / 3)
    predicts_class1 = score > special.logit(threshold)
    result = DemoResult("roc", **values)
    assert result.get_approx("auc") == roc_auc_score(is_class1, score)
    assert result.get_approx("accuracy") == np.mean(predicts_class1 == is_class1)
    assert result.grids["counts"][:2] == [
        str(predicts_class1[:700].sum()),
        str(predicts_class1[700:].sum()),
    ]


def test_unequal_variances_give_two_boundaries():
    result = DemoResult("roc", mu1=0, mu2=0, sigma1=0.4, sigma2=1.6)
    assert result.get_arrays("boundaries")["x"] == pytest.approx([-0.687887, 0.687887])


@pytest.mark.parametrize("on_class2", ["false", "true"])
def test_actions_select_the_expected_operating_points(on_class2):
    preset = {"mu1": -0.6, "mu2": 0.6, "sigma1": 1, "sigma2": 1, "on_class2": on_class2}
    max_rate = stats.norm.cdf(1.2 - stats.norm.ppf(0.7))
    min_cost_offset = np.log(10) / 1.2
    for action, fpr, tpr in [
        ("bayes", stats.norm.cdf(-0.6), stats.norm.cdf(0.6)),
        (
            "least_cost",
            stats.norm.cdf(min_cost_offset - 0.6),
            stats.norm.cdf(min_cost_offset + 0.6),
        ),
        ("floor1", 1 - max_rate, 0.7),
        ("floor2", 0.3, max_rate),
    ]:
        result = DemoResult("roc", action, threshold=0.1, **preset)
        point, mirrored = result.get_arrays("point"), result.get_arrays("simple_point")
        assert [*point["x"], *point["y"], *mirrored["x"]] == pytest.approx(
            [fpr, tpr, 1 - fpr], 1e-5
        )


@pytest.mark.parametrize("classes", [{"mu1": -5, "mu2": 5, "sigma1": 0.12}, {"mu1": 1}, {"n2": 1}])
def test_70_percent_constraint_holds_for_extreme_classes(classes):
    assert DemoResult("roc", "floor1", **classes).get_arrays("point")["y"][0] >= 0.7
    assert DemoResult("roc", "floor2", **classes).get_arrays("point")["x"][0] <= 0.3


def test_trail_follows_the_curve_after_a_large_threshold_change():
    trail = DemoResult("roc", threshold=0.001).get_arrays("trail")
    expected_tpr = stats.norm.cdf(stats.norm.ppf(trail["x"]) + 2 / 0.6)
    assert trail["y"] == pytest.approx(expected_tpr, abs=1e-4)
    assert np.hypot(np.diff(trail["x"]), np.diff(trail["y"])).max() < 0.03


def test_pinned_curves_persist_across_presets():
    result = DemoResult("roc", "ideal", "pin", "usual", "pin", "pin", "worst", "pin", "seed")
    assert result.get_arrays("pin_labels")["label"].tolist() == ["1.000", "0.802", "0.500"]
    assert not re.search("nan|inf", result.frame["readouts"], re.I)


CLASS_CASES = [
    {"mu1": -0.6, "sigma1": 1, "mu2": 0.6, "sigma2": 1, "threshold": 0.3},
    {"mu1": 0, "sigma1": 0.5, "mu2": 0.5, "sigma2": 1.4, "threshold": 0.6},
    {"mu1": 1, "sigma1": 1.2, "mu2": -0.5, "sigma2": 0.8, "threshold": 0.7, "on_class2": "true"},
]


@pytest.mark.parametrize("values", CLASS_CASES)
def test_shaded_areas_and_linked_dots_match_the_rates_and_counts(values):
    result = DemoResult("roc", **values)
    point, errors = result.get_arrays("point"), result.get_arrays("errors")
    for key, rate in [("fn", 1 - point["y"][0]), ("fp", point["x"][0])]:
        is_key = errors["linked"] == key
        area = np.trapezoid(errors["y"][is_key], errors["x"][is_key])
        assert area == pytest.approx(0.5 * rate, abs=1e-3)
    keys = result.get_arrays("cases")["linked"].tolist()
    assert [str(keys.count(key)) for key in ("tp", "fp", "fn", "tn")] == result.grids["counts"]


@pytest.mark.parametrize("values", CLASS_CASES)
def test_tracks_give_the_threshold_that_puts_each_mark_there(values):
    result = DemoResult("roc", **values)
    track, boundary_track = result.get_arrays("track"), result.get_arrays("boundary_track")
    (index,) = np.flatnonzero(np.isclose(track["value"], values["threshold"]))
    point = result.get_arrays("point")
    assert [track["x"][index], track["y"][index]] == pytest.approx(
        [*point["x"], *point["y"]], abs=0.01
    )
    for x in result.get_arrays("boundaries")["x"]:
        value = np.interp(x, boundary_track["x"], boundary_track["value"])
        assert value == pytest.approx(values["threshold"], abs=0.01)


def test_a_pair_is_under_the_curve_exactly_when_it_is_in_the_right_order():
    dots = DemoResult("auc_pairs", pairs=300).get_arrays("dots")
    margin = stats.norm.cdf(stats.norm.ppf(dots["x"]) + 1.2) - dots["y"]
    is_clear = abs(margin) > 0.01  # The coordinates are rounded.
    assert is_clear.sum() > 250
    assert np.array_equal((margin > 0)[is_clear], (dots["linked"] == "right")[is_clear])
