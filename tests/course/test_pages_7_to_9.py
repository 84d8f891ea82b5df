"""The demos and questions of pages 7 to 9, compared with exact values, SciPy and scikit-learn."""

import re
from importlib import import_module
from random import Random

import numpy as np
import pytest
from scipy.stats import norm
from sklearn import metrics

from pycore import DataError
from pycore.curves import precision_of_rates
from tests.support.frames import DemoResult, request_frame


def expand_counts(counts):
    """Return the actual and predicted label arrays for `counts`, indexed [predicted][actual]."""
    predicted, actual = np.indices(np.shape(counts))
    return actual.ravel().repeat(np.ravel(counts)), predicted.ravel().repeat(np.ravel(counts))


def compute_reference_metrics(counts, positive):
    y = expand_counts(counts)
    recall, specificity = (metrics.recall_score(*y, pos_label=c) for c in (positive, 1 - positive))
    precision = metrics.precision_score(*y, pos_label=positive, zero_division=np.nan)
    return {
        "sensitivity": recall,
        "specificity": specificity,
        "precision": "undefined" if np.isnan(precision) else precision,
        "f1_from_counts": metrics.f1_score(*y, pos_label=positive),
        "accuracy": metrics.accuracy_score(*y),
        "error_rate": metrics.zero_one_loss(*y),
        "fpr": 1 - specificity,
        "fnr": 1 - recall,
    }


@pytest.mark.parametrize(("copied", "factors"), [("A", [10, 1, 1]), ("C", [1, 1, 10])])
def test_copying_a_class_changes_the_accuracy_but_not_the_rates(copied, factors):
    y = expand_counts(np.array([[5, 2, 0], [3, 15, 1], [2, 3, 4]]) * factors)
    result = DemoResult("confusion", copies=10, copied=copied, rates="true")
    assert result.get_approx("accuracy") == metrics.accuracy_score(*y)
    assert result.get_approx("balanced") == 41 / 60
    assert result.tables["values"] == DemoResult("confusion", rates="true").tables["values"]
    assert len(result.tables["dots"]["x"]) == len(y[0])
    bars = result.tables["classes"]
    assert np.subtract(bars["x2"], bars["x"]) @ bars["y"] == result.get_approx("accuracy")


def test_transposed_matrix_matches_scikit_learn():
    y = expand_counts([[5, 2, 0], [3, 15, 1], [2, 3, 4]])
    result = DemoResult("confusion", transposed="true", rates="true")
    expected = metrics.confusion_matrix(*y, normalize="true")
    assert result.tables["values"]["label"] == [f"{rate:.2f}" for rate in expected.ravel()]
    assert result.tables["row_title"]["label"] == ["Actual"]


def test_empty_class_or_matrix_produces_an_explanatory_message():
    result = DemoResult("confusion", counts="5;0;0;3;0;1;2;0;4")
    assert (result.get_approx("accuracy"), result.get_approx("balanced")) == (9 / 15, "undefined")
    assert "no case is actually of class B" in result.frame["readouts"]
    assert "empty" in request_frame("confusion", counts=";".join("0" * 9))["notice"]


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("counts", [[[10, 11], [2, 9]], [[0, 0], [40, 340]]])
def test_each_metric_equals_shaded_cells_over_outlined_cells(counts, positive):
    flat = np.ravel(counts)
    state = {"counts": ";".join(map(str, flat)), "swapped": ["false", "true"][positive]}
    for name, expected in compute_reference_metrics(counts, positive).items():
        result = DemoResult("metric_cells", metric=name, **state)
        assert result.get_approx("value") == expected
        cells = result.get_points("cells").tolist()
        boxed, shaded = (
            flat @ [corner in result.get_points(table).tolist() for corner in cells]
            for table in ("outlines", "shading")
        )
        extra_tp = shaded if name == "f1_from_counts" else 0
        assert result.get_approx("value") == (
            (shaded + extra_tp) / (boxed + extra_tp) if boxed else "undefined"
        )


@pytest.mark.parametrize(
    ("prevalence", "precision", "ill", "tp", "fp"),
    [(0.1, 80 / 3077, 1, 1, 30), (1, 80 / 377, 10, 8, 30), (10, 80 / 107, 100, 80, 27)],
)
def test_crowd_dot_counts_match_the_confusion_counts(prevalence, precision, ill, tp, fp):
    result = DemoResult("crowd", prevalence=prevalence)
    assert (result.get_approx("precision"), result.get_approx("recall")) == (precision, 0.8)
    assert result.get_approx("baseline") == 1 - prevalence / 100
    group_boundary = result.tables["positives"]["y2"][0]
    for name, total, positive in [("ill", ill, tp), ("well", 1000 - ill, fp)]:
        rows = result.tables[name]
        people = np.subtract(rows["x2"], rows["x"]) + 0.5
        assert (people.sum(), people[np.less(rows["y"], group_boundary)].sum()) == (total, positive)


def test_precision_is_undefined_without_positive_predictions():
    assert DemoResult("crowd", sensitivity=0, specificity=100).readouts["precision"] == "undefined"
    assert np.isnan(precision_of_rates(0, 0, 0.5))
    with pytest.raises(DataError, match="between 0 and 1"):
        precision_of_rates(0.8, 0.03, 20)


@pytest.mark.parametrize(("prevalence", "threshold", "gap"), [(50, 1, 2), (1, 2.5, 2), (5, 0, 0)])
def test_prevalence_changes_precision_but_not_the_roc_curve(prevalence, threshold, gap):
    result = DemoResult("precision_recall", prevalence=prevalence, threshold=threshold, gap=gap)
    tpr = norm.sf(threshold, gap)
    tp, fp = prevalence * tpr, (100 - prevalence) * norm.sf(threshold)
    assert (result.get_approx("recall"), result.get_approx("precision")) == (tpr, tp / (tp + fp))
    assert result.get_approx("f1") == 2 * tp / (tp + fp + prevalence)
    assert result.get_approx("auc") == norm.cdf(gap / np.sqrt(2))
    assert (
        result.tables["roc"]
        == DemoResult("precision_recall", prevalence=0.1, gap=gap).tables["roc"]
    )
    curve = result.tables["curve"]
    assert np.interp(tpr, curve["x"], curve["y"]) == pytest.approx(tp / (tp + fp), abs=2e-3)


def test_score_areas_and_f1_curve_match_scipy():
    result = DemoResult("precision_recall", prevalence=20, threshold=1.5)
    tp, fp = 0.2 * norm.sf(1.5, 2), 0.8 * norm.sf(1.5)
    cells = {"alarms": {"tp": tp, "fp": fp}, "silent": {"fn": 0.2 - tp, "tn": 0.8 - fp}}
    for table, expected_areas in cells.items():
        columns = result.get_arrays(table)
        for cell, expected in expected_areas.items():
            x, y = (columns[axis][columns["linked"] == cell] for axis in "xy")
            assert np.trapezoid(y, x) == pytest.approx(expected, abs=0.002)
    f1 = result.get_arrays("f1")
    assert f1["y"][np.isclose(f1["x"], 1.5)] == pytest.approx(2 * tp / (tp + fp + 0.2), abs=1e-5)


def test_best_f1_action_maximizes_f1():
    t = np.arange(-2, 5, 0.001)
    f1 = 2 * norm.sf(t, 2) / (norm.sf(t, 2) + 99 * norm.sf(t) + 1)
    result = DemoResult("precision_recall", "best_f1", prevalence=1)
    assert float(result.values["threshold"]) == pytest.approx(t[f1.argmax()], abs=0.03)


def test_rate_matrices_match_the_lecture_roc_points():
    points = [(0.05, 0.05), (0.5, 0.5), (0.92, 0.92), (0.5, 1), (0.05, 0.95), (0, 0.5)]
    for i, (fpr, tpr) in enumerate(points, 1):
        result = DemoResult("rate_matrices", matrix=i, prevalence=10)
        assert result.tables["chosen"] == {"x": [fpr], "y": [tpr], "label": [str(i)]}
        assert result.tables["values"]["label"] == [
            f"{r:.2f}" for r in (tpr, fpr, 1 - tpr, 1 - fpr)
        ]
        assert result.get_approx("accuracy") == 0.1 * tpr + 0.9 * (1 - fpr)
        assert result.get_approx("auc") == (0.5 if i <= 3 else 39 / 40)


@pytest.mark.parametrize(("step", "positive"), [("compute", 0), ("swap", 1)])
@pytest.mark.parametrize(
    ("case", "counts"), [(1, [[180, 70], [40, 260]]), (2, [[0, 0], [40, 340]])]
)
def test_homework_answers_match_scikit_learn(case, counts, step, positive):
    result = DemoResult("homework", "show", case=case, step=step)
    expected = compute_reference_metrics(counts, positive)
    for name in ["accuracy", "sensitivity", "specificity", "precision", "f1_from_counts"]:
        assert result.get_approx(name) == expected[name]


@pytest.mark.parametrize(
    ("step", "answer_text"),
    [("fill", "260"), ("compute", "0.766"), ("swap", "0.825"), ("choose", "0.803")],
)
def test_homework_hides_each_answer_until_requested(step, answer_text):
    def reveals_answer(step, *buttons):
        result = DemoResult("homework", *buttons, step=step)
        labels = [table.get("label") for table in result.tables.values()]
        return answer_text in f"{result.sentence} {result.frame['readouts']} {labels}"

    steps = ["describe", "fill", "compute", "swap", "choose"]
    earlier = steps[: steps.index(step)]
    assert not any(reveals_answer(earlier_step, "show") for earlier_step in earlier)
    assert not reveals_answer(step)
    assert not reveals_answer(earlier[-1], "show", "next_step")
    assert not reveals_answer(step, "show", "show")
    assert reveals_answer(step, "show")


@pytest.mark.parametrize("change", [{"step": "compute"}, {"case": "2"}])
def test_changing_step_or_case_hides_the_homework_answer(change):
    answered = DemoResult("homework", "show", step="fill").values
    assert DemoResult("homework", **answered | change).frame == (
        DemoResult("homework", **{"step": "fill"} | change).frame
    )


def test_generated_answer_and_distractors_match_scikit_learn():
    names = {"F1": "f1_from_counts", "error rate": "error_rate", "FPR": "fpr", "FNR": "fnr"}
    metric_names = set()
    for seed in range(24):
        variant = import_module("questions.detection_metric").question(Random(seed))
        table, text = variant.prompt
        positive, name = re.fullmatch(r"Class (.) is positive. What is the (.+)\?", text).groups()
        expected = compute_reference_metrics([row[1:] for row in table[1:]], "AB".index(positive))
        assert float(variant.answer.value) == pytest.approx(expected.pop(names.get(name, name)))
        for value, feedback in variant.answer.mistakes[:-1]:
            other = re.match("That is the (.+):", feedback)[1]
            assert float(value) == pytest.approx(expected.pop(names.get(other, other)))
        assert not expected
        metric_names.add(name)
    assert len(metric_names) > 5


def test_precision_goal_requires_the_lowest_feasible_threshold():
    module = import_module("questions.precise_alarms")
    settings, thresholds = module.Settings, [float(t) for t in module.Settings.threshold.stops()]
    best = min(t for t in thresholds if norm.sf(t, 2) >= 99 * norm.sf(t))
    assert [t for t in thresholds if module.goal(settings(prevalence=1, threshold=t))[0]] == [best]
    assert not any(module.goal(settings(prevalence=50, threshold=t))[0] for t in thresholds)
