"""Confusion matrices, the metrics that are read from them, and log loss.

Predicted classes are rows and actual classes are columns: the transpose of scikit-learn.
Every metric but log loss is an exact Fraction, or `Undefined` with the reason for its 0/0.
"""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pycore._labels import check_same_length, list_classes, validate_labels
from pycore.errors import DataError
from pycore.translation import mark_message, translate
from pycore.undefined import Undefined, ratio, to_count, to_fraction, to_probability

Metric = Fraction | Undefined

_NO_CASES = mark_message("there are no cases")
_NO_POSITIVES = mark_message("no case is actually positive")
_NO_NEGATIVES = mark_message("no case is actually negative")


class ConfusionMatrix:
    """Counts of cases by predicted class (rows) and actual class (columns).

    Parameters
    ----------
    counts : array-like of shape (n_classes, n_classes)
        `counts[i][j]` cases were predicted as `labels[i]` and are actually `labels[j]`.
    labels : iterable of shape (n_classes,) or None, default=None
        The classes, in the order of every per-class result. None means 0, 1, 2 and so on.

    Examples
    --------
    >>> matrix = ConfusionMatrix([[5, 2, 0], [3, 15, 1], [2, 3, 4]])
    >>> matrix.class_sizes, matrix.accuracy, matrix.balanced_accuracy
    ([10, 20, 5], Fraction(24, 35), Fraction(41, 60))
    """

    def __init__(
        self, counts: Iterable[Iterable[float]], labels: Iterable[Any] | None = None
    ) -> None:
        try:
            self.counts = [[to_count(cell) for cell in row] for row in counts]
        except TypeError:
            raise DataError(
                translate("The counts must be a table: a list with one list per row.")
            ) from None
        size = len(self.counts)
        if size == 0 or any(len(row) != size for row in self.counts):
            raise DataError(
                translate("A confusion matrix is square, with one row and one column per class.")
            )
        self.labels = validate_labels(
            range(size) if labels is None else labels, translate("class labels")
        )
        if not len(self.labels) == len(set(self.labels)) == size:
            raise DataError(
                translate(
                    "This matrix needs {size} different labels, not {labels}.",
                    size=size,
                    labels=self.labels,
                )
            )

    @staticmethod
    def from_labels(
        *, actual: Iterable[Any], predicted: Iterable[Any], labels: Iterable[Any] | None = None
    ) -> ConfusionMatrix:
        """Count the cases with each pair of predicted and actual labels.

        Parameters
        ----------
        actual : iterable of shape (n,)
            The actual labels.
        predicted : iterable of shape (n,)
            The predicted labels.
        labels : iterable of shape (n_classes,) or None, default=None
            The order of the classes. None sorts them.

        Returns
        -------
        ConfusionMatrix

        Examples
        --------
        >>> ConfusionMatrix.from_labels(actual=["a", "b", "b"], predicted=["a", "a", "b"]).counts
        [[1, 1], [0, 1]]
        """
        actual = validate_labels(actual, translate("actual labels"))
        predicted = validate_labels(predicted, translate("predicted labels"))
        check_same_length(
            actual, translate("actual labels"), predicted, translate("predicted labels")
        )
        observed = list_classes([*actual, *predicted])
        classes = observed if labels is None else validate_labels(labels, translate("class labels"))
        if unlisted := [label for label in observed if label not in classes]:
            raise DataError(
                translate(
                    "The label {label!r} is not one of the classes {classes}.",
                    label=unlisted[0],
                    classes=classes,
                )
            )
        pairs = Counter(zip(predicted, actual, strict=True))
        counts = [[pairs[row, column] for column in classes] for row in classes]
        return ConfusionMatrix(counts, classes)

    def __repr__(self) -> str:
        return f"ConfusionMatrix({self.counts}, labels={self.labels})"

    @property
    def class_sizes(self) -> list[int]:
        """The column totals: the number of cases in each actual class."""
        return [sum(column) for column in zip(*self.counts, strict=True)]

    @property
    def total(self) -> int:
        """The number of cases."""
        return sum(self.class_sizes)

    @property
    def correct(self) -> int:
        """The number of cases on the diagonal."""
        return sum(row[i] for i, row in enumerate(self.counts))

    @property
    def accuracy(self) -> Metric:
        """The fraction of cases that are classified correctly."""
        return ratio(self.correct, self.total, translate(_NO_CASES))

    @property
    def error_rate(self) -> Metric:
        """The fraction of cases that are misclassified."""
        return ratio(self.total - self.correct, self.total, translate(_NO_CASES))

    @property
    def rates(self) -> list[list[Metric]]:
        """Each count as a fraction of its actual class, so that every column adds up to 1."""
        sizes = self.class_sizes
        return [
            [
                ratio(count, size, translate("no case is actually of class {label}", label=label))
                for count, size, label in zip(row, sizes, self.labels, strict=True)
            ]
            for row in self.counts
        ]

    @property
    def per_class_accuracies(self) -> list[Metric]:
        """The diagonal of the rates."""
        return [row[i] for i, row in enumerate(self.rates)]

    @property
    def balanced_accuracy(self) -> Metric:
        """The mean of the per-class accuracies: a small class counts as much as a large one."""
        return _compute_mean(self.per_class_accuracies)

    @property
    def per_class_precisions(self) -> list[Metric]:
        """The fraction of each row that is correct."""
        return [
            ratio(
                row[i],
                sum(row),
                translate("no case was predicted as class {label}", label=self.labels[i]),
            )
            for i, row in enumerate(self.counts)
        ]

    @property
    def per_class_f1(self) -> list[Metric]:
        """F1 from counts, with each class in turn as the positive one."""
        return [self.detection(label).f1_from_counts for label in self.labels]

    @property
    def macro_f1(self) -> Metric:
        """The unweighted mean of `per_class_f1`."""
        return _compute_mean(self.per_class_f1)

    def detection(self, positive: Any) -> Detection:
        """Reduce the matrix to one class against the rest.

        Parameters
        ----------
        positive : label
            The positive class; all others are negative.

        Returns
        -------
        Detection

        Examples
        --------
        >>> ConfusionMatrix([[180, 70], [40, 260]], labels=["A", "B"]).detection("B")
        Detection(tp=260, fp=40, fn=70, tn=180)
        """
        if positive not in self.labels:
            raise DataError(
                translate(
                    "The positive class must be one of {labels}, not {positive!r}.",
                    labels=self.labels,
                    positive=positive,
                )
            )
        i = self.labels.index(positive)
        tp = self.counts[i][i]
        fp, fn = sum(self.counts[i]) - tp, self.class_sizes[i] - tp
        return Detection(tp=tp, fp=fp, fn=fn, tn=self.total - tp - fp - fn)


class Detection:
    """The four cells of a binary confusion matrix, as counts or as fractions of a population.

                            actually positive    actually negative
        predicted positive         tp                   fp
        predicted negative         fn                   tn

    Parameters
    ----------
    tp : number
        True positives.
    fp : number
        False positives.
    fn : number
        False negatives.
    tn : number
        True negatives.

    Examples
    --------
    >>> test = Detection(tp=10, fp=11, fn=2, tn=9)
    >>> test.sensitivity, test.specificity, test.precision
    (Fraction(5, 6), Fraction(9, 20), Fraction(10, 21))
    """

    def __init__(
        self,
        *,
        tp: float | Fraction,
        fp: float | Fraction,
        fn: float | Fraction,
        tn: float | Fraction,
    ) -> None:
        self.tp, self.fp, self.fn, self.tn = (
            _validate_cell(tp),
            _validate_cell(fp),
            _validate_cell(fn),
            _validate_cell(tn),
        )

    @staticmethod
    def from_rates(
        *,
        sensitivity: float | Fraction,
        specificity: float | Fraction,
        prevalence: float | Fraction,
    ) -> Detection:
        """Apply a test with known rates to a population.

        Parameters
        ----------
        sensitivity : number
            The true positive rate.
        specificity : number
            The true negative rate.
        prevalence : number
            The fraction of the population that is positive.

        Returns
        -------
        Detection
            Its four cells sum to 1.

        Examples
        --------
        >>> Detection.from_rates(sensitivity=0.8, specificity=0.97, prevalence=0.01).precision
        Fraction(80, 377)
        """
        tpr = to_probability(sensitivity, translate("The sensitivity"))
        tnr = to_probability(specificity, translate("The specificity"))
        positives = to_probability(prevalence, translate("The prevalence"))
        negatives = 1 - positives
        return Detection(
            tp=tpr * positives,
            fp=(1 - tnr) * negatives,
            fn=(1 - tpr) * positives,
            tn=tnr * negatives,
        )

    def __repr__(self) -> str:
        return f"Detection(tp={self.tp}, fp={self.fp}, fn={self.fn}, tn={self.tn})"

    def swapped(self) -> Detection:
        """Exchange the positive and negative classes.

        Returns
        -------
        Detection

        Examples
        --------
        >>> Detection(tp=1, fp=2, fn=3, tn=4).swapped()
        Detection(tp=4, fp=3, fn=2, tn=1)
        """
        return Detection(tp=self.tn, fp=self.fn, fn=self.fp, tn=self.tp)

    @property
    def total(self) -> int | Fraction:
        """The sum of the four cells."""
        return self.tp + self.fp + self.fn + self.tn

    @property
    def prevalence(self) -> Metric:
        """The fraction of cases that are actually positive."""
        return ratio(self.tp + self.fn, self.total, translate(_NO_CASES))

    @property
    def accuracy(self) -> Metric:
        """(TP + TN) / total."""
        return ratio(self.tp + self.tn, self.total, translate(_NO_CASES))

    @property
    def error_rate(self) -> Metric:
        """(FP + FN) / total."""
        return ratio(self.fp + self.fn, self.total, translate(_NO_CASES))

    @property
    def accuracy_of_always_negative(self) -> Metric:
        """The baseline accuracy of always predicting negative. It is high if positives are rare."""
        return ratio(self.fp + self.tn, self.total, translate(_NO_CASES))

    # The four rates divide by a column, so the prevalence does not change them.

    @property
    def tpr(self) -> Metric:
        """The true positive rate, sensitivity or recall: TP / (TP + FN)."""
        return ratio(self.tp, self.tp + self.fn, translate(_NO_POSITIVES))

    @property
    def fnr(self) -> Metric:
        """The false negative rate: FN / (TP + FN)."""
        return ratio(self.fn, self.tp + self.fn, translate(_NO_POSITIVES))

    @property
    def fpr(self) -> Metric:
        """The false positive rate: FP / (FP + TN)."""
        return ratio(self.fp, self.fp + self.tn, translate(_NO_NEGATIVES))

    @property
    def tnr(self) -> Metric:
        """The true negative rate or specificity: TN / (FP + TN)."""
        return ratio(self.tn, self.fp + self.tn, translate(_NO_NEGATIVES))

    sensitivity = tpr
    recall = tpr
    specificity = tnr

    @property
    def balanced_accuracy(self) -> Metric:
        """The mean of sensitivity and specificity."""
        return _compute_mean([self.sensitivity, self.specificity])

    # The predictive values divide by a row, so they do change with the prevalence.

    @property
    def precision(self) -> Metric:
        """The positive predictive value: how often a positive prediction is correct."""
        return ratio(self.tp, self.tp + self.fp, translate("no case was predicted positive"))

    @property
    def npv(self) -> Metric:
        """The negative predictive value: how often a negative prediction is correct."""
        return ratio(self.tn, self.fn + self.tn, translate("no case was predicted negative"))

    @property
    def f1(self) -> Metric:
        """The harmonic mean of precision and recall."""
        precision, recall = self.precision, self.recall
        if isinstance(precision, Undefined):
            return precision
        if isinstance(recall, Undefined):
            return recall
        return ratio(
            2 * precision * recall, precision + recall, translate("precision and recall are both 0")
        )

    @property
    def f1_from_counts(self) -> Metric:
        """The same number as `f1`, except that missing every positive case gives 0, not 0/0.

        >>> never_positive = Detection(tp=0, fp=0, fn=40, tn=340)
        >>> never_positive.f1, never_positive.f1_from_counts
        (Undefined('no case was predicted positive'), Fraction(0, 1))
        """
        reason = translate("no case is positive, and none was predicted positive")
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn, reason)


def log_loss(actual: Iterable[Any], posteriors: ArrayLike, positive: Any = None) -> float:
    """Compute the mean of -ln(the posterior of the actual class).

    Posteriors are not clipped: one prediction that is certain and incorrect makes the loss inf.

    Parameters
    ----------
    actual : iterable of shape (n,)
        The actual labels: `positive`, and at most one other class.
    posteriors : array-like of shape (n,)
        The posteriors of the positive class.
    positive : label or None, default=None
        The positive class. Optional if it is 1 or True.

    Returns
    -------
    float

    Examples
    --------
    >>> round(log_loss(["ill", "well"], [0.9, 0.2], positive="ill"), 3)
    0.164
    """
    labels = validate_labels(actual, translate("actual labels"))
    try:
        positive_posteriors = np.asarray(posteriors, dtype=np.float64)
    except TypeError, ValueError:
        raise DataError(translate("The posteriors must be numbers, one per case.")) from None
    if positive_posteriors.ndim != 1:
        raise DataError(translate("Give one posterior per case: that of the positive class."))
    check_same_length(
        labels, translate("actual labels"), positive_posteriors, translate("posteriors")
    )
    if not np.all(
        (positive_posteriors >= 0) & (positive_posteriors <= 1)
    ):  # NaN fails both comparisons
        raise DataError(
            translate("A posterior is a probability, so it must be a number from 0 to 1.")
        )
    if positive is None:
        if set(labels).isdisjoint({-1, 0, 1}):  # Otherwise every case would count as negative.
            raise DataError(
                translate("Set positive= to the positive class, whose posteriors these are.")
            )
        positive = 1
    if len(set(labels) - {positive}) > 1:
        raise DataError(
            translate(
                "Log loss needs the positive class, {positive!r}, and one other. These "
                "labels are {classes}.",
                positive=positive,
                classes=list_classes(labels),
            )
        )
    is_positive = np.array([label == positive for label in labels])
    actual_posteriors = np.where(is_positive, positive_posteriors, 1 - positive_posteriors)
    with np.errstate(divide="ignore"):
        return abs(float(np.log(actual_posteriors).mean()))  # Negation would give -0.0 for 0.0.


def _compute_mean(metrics: list[Metric]) -> Metric:
    """Return the mean, or the first `Undefined` among `metrics`."""
    total = Fraction(0)
    for metric in metrics:
        if isinstance(metric, Undefined):
            return metric
        total += metric
    return total / len(metrics)


def _validate_cell(number: float | Fraction) -> int | Fraction:
    cell = to_fraction(number, translate("Each of TP, FP, FN and TN"))
    if cell < 0:
        raise DataError(
            translate("Each of TP, FP, FN and TN must be 0 or more, not {number}.", number=number)
        )
    return cell.numerator if cell.denominator == 1 else cell
