import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from pycore import curves
from pycore.errors import DataError


def build_score_strategy(*extra):
    """Few distinct scores, so that ties are common."""
    return st.lists(st.sampled_from([-2, -0.0, 0, 0.5, 3, *extra]), min_size=1, max_size=12)


@given(build_score_strategy(), build_score_strategy())
def test_curves_match_scikit_learn(positives, negatives):
    actual, scores = [1] * len(positives) + [0] * len(negatives), positives + negatives
    fpr, tpr, _ = reference.roc_curve(actual, scores, drop_intermediate=False)
    roc = curves.roc_curve(actual, scores)
    assert (roc.fpr, roc.tpr) == (pytest.approx(fpr), pytest.approx(tpr))
    precision, recall, _ = reference.precision_recall_curve(actual, scores)
    curve = curves.precision_recall_curve(actual, scores)
    assert curve.precision == pytest.approx(precision[-2::-1])
    assert curve.recall == pytest.approx(recall[-2::-1])
    assert curves.roc_auc(actual, scores) == pytest.approx(reference.roc_auc_score(actual, scores))


@given(build_score_strategy(math.inf, -math.inf), build_score_strategy(math.inf, -math.inf))
def test_auc_equals_fraction_of_ordered_pairs(positives, negatives):
    pairs = [(p > n) + (p == n) / 2 for p in positives for n in negatives]
    fpr, tpr, _ = curves.sweep(positives, negatives).roc()
    assert curves.auc_of_scores(positives, negatives) == pytest.approx(np.mean(pairs))
    points = zip(fpr[::-1], tpr[::-1], strict=True)
    assert curves.auc_of_points(points) == pytest.approx(np.mean(pairs))


@given(build_score_strategy(), build_score_strategy())
def test_each_threshold_counts_the_cases_strictly_above_it(positives, negatives):
    for threshold, tp, fp in zip(*curves.sweep(positives, negatives), strict=True):
        assert tp == sum(score > threshold for score in positives)
        assert fp == sum(score > threshold for score in negatives)


def test_pair_count_does_not_overflow_32_bits():
    n = 100_000
    assert curves.auc_of_scores(np.arange(n) + 0.5, np.arange(n)) == (n + 1) / (2 * n)


def test_auc_of_mixed_fractions_and_integers_is_exact():
    assert curves.auc_of_points([(0, 0), (Fraction(1, 3), Fraction(2, 3))]) == Fraction(2, 3)


def test_any_class_can_be_positive():
    assert curves.roc_auc([0, 1, 1], [3, 2, 1], positive=0) == 1
    assert curves.roc_auc([False, True, True], [3, 2, 1]) == 0
    assert curves.roc_auc(["a", "b", "c"], [3, 2, 1], positive="b") == 0.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: curves.roc_auc([1, 1], [1, 2]), "both classes"),
        (lambda: curves.roc_auc([0, 1], [1]), "2 labels but 1 scores"),
        (lambda: curves.roc_auc(["a", "b"], [1, 2]), "which class is positive"),
        (lambda: curves.roc_auc(["a", "b"], [1, 2], positive="A"), "how it is written"),
        (lambda: curves.roc_auc([0, 1], [1, math.nan]), "missing"),
        (lambda: curves.roc_auc([0, 1], ["low", "high"]), "must be numbers"),
        (lambda: curves.roc_auc([0, 1], np.eye(2)), "flat list"),
        (lambda: curves.sweep([], [1]), "at least one positive"),
        (lambda: curves.auc_of_points([]), "no ROC points"),
        (lambda: curves.auc_of_points([(0.5, 1.5)]), "between 0 and 1"),
    ],
)
def test_invalid_input_raises_data_error(call, message):
    with pytest.raises(DataError, match=message):
        call()


@pytest.mark.parametrize("missing", [None, math.nan, "", " "])
def test_a_missing_label_is_not_counted_as_negative(missing):
    with pytest.raises(DataError, match="missing: the one at index 2"):
        curves.roc_auc(["no", "yes", missing], [0.1, 0.5, 0.9], positive="yes")


def test_the_error_lists_the_classes_without_suggesting_one():
    with pytest.raises(DataError, match=r"high score points to.*\['no', 'yes'\]") as error:
        curves.roc_auc(["no", "yes"], [0.1, 0.9])
    assert "positive='" not in str(error.value)
