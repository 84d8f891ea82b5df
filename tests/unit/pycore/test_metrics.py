import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from pycore.errors import DataError
from pycore.metrics import ConfusionMatrix, Detection, log_loss
from pycore.undefined import Undefined

CLASSES = ["cat", "ant", "bee"]
labelled_cases = st.lists(st.tuples(*[st.sampled_from(CLASSES)] * 2), min_size=1, max_size=30)
cells = st.integers(0, 6)


def to_floats(values):
    return [math.nan if isinstance(value, Undefined) else float(value) for value in values]


def approximate_values(values):
    return pytest.approx(list(values), nan_ok=True)


@given(labelled_cases)
def test_matrix_is_the_transpose_of_scikit_learns(cases):
    actual, predicted = zip(*cases, strict=True)
    matrix = ConfusionMatrix.from_labels(actual=actual, predicted=predicted, labels=CLASSES)
    assert matrix.counts == reference.confusion_matrix(actual, predicted, labels=CLASSES).T.tolist()
    precision, recall, f1, sizes = reference.precision_recall_fscore_support(
        actual, predicted, labels=CLASSES, average=None, zero_division=np.nan
    )
    assert matrix.class_sizes == sizes.tolist()
    assert to_floats(matrix.per_class_precisions) == approximate_values(precision)
    assert to_floats(matrix.per_class_accuracies) == approximate_values(recall)
    assert to_floats(matrix.per_class_f1) == approximate_values(f1)
    accuracy = reference.accuracy_score(actual, predicted)
    summary = [matrix.accuracy, matrix.error_rate, matrix.balanced_accuracy, matrix.macro_f1]
    assert to_floats(summary) == approximate_values(
        [accuracy, 1 - accuracy, recall.mean(), f1.mean()]
    )


@given(labelled_cases, st.sampled_from(CLASSES))
def test_detection_of_any_class_matches_scikit_learn(cases, positive):
    actual, predicted = np.array(cases).T
    matrix = ConfusionMatrix.from_labels(actual=actual, predicted=predicted, labels=CLASSES)
    test = matrix.detection(positive)
    precision, recall, f1, _ = reference.precision_recall_fscore_support(
        actual == positive,
        predicted == positive,
        labels=[True, False],
        average=None,
        zero_division=np.nan,
    )
    assert to_floats([test.precision, test.npv]) == approximate_values(precision)
    assert to_floats([test.sensitivity, test.specificity]) == approximate_values(recall)
    assert to_floats([test.fnr, test.fpr]) == approximate_values(1 - recall)
    assert to_floats([test.f1_from_counts, test.swapped().f1_from_counts]) == approximate_values(f1)
    assert float(test.prevalence) == pytest.approx(np.mean(actual == positive))


@given(cells, cells, cells, cells)
def test_the_two_forms_of_f1_differ_only_without_true_positives(tp, fp, fn, tn):
    test = Detection(tp=tp, fp=fp, fn=fn, tn=tn)
    if tp > 0:
        assert test.f1 == test.f1_from_counts
    else:
        assert isinstance(test.f1, Undefined)


def test_from_rates_matches_population_counts():
    population = Detection(tp=80, fp=297, fn=20, tn=9603)
    test = Detection.from_rates(sensitivity=0.8, specificity=0.97, prevalence=0.01)
    fractions = [test.tp, test.fp, test.fn, test.tn]
    assert [10_000 * fraction for fraction in fractions] == [
        population.tp,
        population.fp,
        population.fn,
        population.tn,
    ]
    assert test.f1 == population.f1 == Fraction(160, 477)


def test_each_undefined_metric_has_distinct_reason():
    empty = Detection(tp=0, fp=0, fn=0, tn=0)
    assert empty.accuracy.reason == "there are no cases"
    assert empty.sensitivity.reason == "no case is actually positive"
    assert empty.specificity.reason == "no case is actually negative"
    assert empty.precision.reason == "no case was predicted positive"
    assert empty.npv.reason == "no case was predicted negative"
    assert Detection(tp=0, fp=1, fn=1, tn=0).f1.reason == "precision and recall are both 0"
    no_b = ConfusionMatrix([[3, 0], [1, 0]], labels=["A", "B"])
    assert no_b.balanced_accuracy.reason == "no case is actually of class B"


def test_32_bit_counts_do_not_overflow():
    matrix = ConfusionMatrix(np.full((2, 2), 2**31 - 1, dtype=np.int32))
    assert matrix.total == 4 * (2**31 - 1)
    assert matrix.detection(0).f1 == Fraction(1, 2)


def test_labels_are_sorted_when_comparable():
    assert ConfusionMatrix.from_labels(actual=[10, 2], predicted=[2, 7]).labels == [2, 7, 10]
    assert ConfusionMatrix.from_labels(actual=[1, "a"], predicted=[1, 1]).labels == ["a", 1]


@given(st.lists(st.tuples(st.sampled_from("ab"), st.floats(1e-6, 1 - 1e-6)), min_size=1))
def test_log_loss_matches_scikit_learn(cases):
    actual, posteriors = zip(*cases, strict=True)
    expected = reference.log_loss(actual, posteriors, labels=["a", "b"])
    assert log_loss(actual, posteriors, positive="b") == pytest.approx(expected)


def test_log_loss_of_posteriors_0_and_1():
    assert str(log_loss([1, 0], [1, 0])) == "0.0"
    assert log_loss([1, 0], [1, 1]) == math.inf


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ConfusionMatrix([]), "square"),
        (lambda: ConfusionMatrix([[1, 2], [3]]), "square"),
        (lambda: ConfusionMatrix([1, 2]), "table"),
        (lambda: ConfusionMatrix([[-1]]), "whole number"),
        (lambda: ConfusionMatrix([[0.5]]), "whole number"),
        (lambda: ConfusionMatrix([[math.nan]]), "finite"),
        (lambda: ConfusionMatrix([["3"]]), "must be a number"),
        (lambda: ConfusionMatrix(np.eye(2), labels=["a", "a"]), "2 different labels"),
        (lambda: ConfusionMatrix(np.eye(2)).detection("ill"), "positive class"),
        (lambda: ConfusionMatrix.from_labels(actual=[1, 2], predicted=[1]), "2 actual labels"),
        (lambda: ConfusionMatrix.from_labels(actual=[1], predicted=[2], labels=[1]), "label 2"),
        (lambda: Detection(tp=-1, fp=0, fn=0, tn=0), "0 or more"),
        (lambda: Detection.from_rates(sensitivity=80, specificity=1, prevalence=0), "sensitivity"),
        (lambda: log_loss([0, 1], [0.5]), "1 posteriors"),
        (lambda: log_loss([0, 1], [0.5, math.nan]), "from 0 to 1"),
        (lambda: log_loss([0, 1], ["low", "high"]), "must be numbers"),
        (lambda: log_loss([0, 1], np.eye(2)), "one posterior per case"),
        (lambda: log_loss(["ill", "well"], [0.5, 0.5]), "positive class"),
        (lambda: log_loss(["ill", "ill"], [0.9, 0.9]), "whose posteriors these are"),
        (lambda: log_loss([0, 1, 2], [0.5, 0.5, 0.5]), "and one other"),
    ],
)
def test_invalid_input_raises_data_error(call, message):
    with pytest.raises(DataError, match=message):
        call()
