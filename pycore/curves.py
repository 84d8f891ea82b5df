"""ROC and precision-recall curves, and the area under the ROC curve.

A higher score means "more likely positive". A case is labelled positive when its score is
strictly above the threshold. Cases with equal scores therefore change label together.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pycore._labels import check_same_length, list_classes, validate_labels
from pycore.errors import DataError
from pycore.gaussian import Floats
from pycore.translation import translate


class Sweep(NamedTuple):
    """The counts of cases above each threshold, as `sweep` returns them.

    Parameters
    ----------
    thresholds : ndarray of shape (n_distinct_scores + 1,)
        Descending. The first is the highest score, so no case is above it. The last is -inf, and
        labels every case positive, even one whose score is -inf.
    true_positives : ndarray of the shape of `thresholds`
        The number of positive cases above each threshold.
    false_positives : ndarray of the shape of `thresholds`
        The number of negative cases above each threshold.

    Examples
    --------
    >>> sweep([3, 2], [2, 1]).thresholds.tolist()
    [3.0, 2.0, 1.0, -inf]
    """

    thresholds: Floats
    true_positives: NDArray[np.int64]
    false_positives: NDArray[np.int64]

    def roc(self) -> RocCurve:
        """Divide each count by the size of its actual class.

        Returns
        -------
        RocCurve

        Examples
        --------
        >>> sweep([3, 2], [2, 1]).roc().tpr.tolist()
        [0.0, 0.5, 1.0, 1.0]
        """
        fpr = self.false_positives / self.false_positives[-1]
        tpr = self.true_positives / self.true_positives[-1]
        return RocCurve(fpr, tpr, self.thresholds)


class RocCurve(NamedTuple):
    """The points of an ROC curve, from (0, 0) to (1, 1).

    Parameters
    ----------
    fpr : ndarray of shape (n_thresholds,)
        The false positive rates.
    tpr : ndarray of shape (n_thresholds,)
        The true positive rates.
    thresholds : ndarray of shape (n_thresholds,)
        The thresholds, descending.

    Examples
    --------
    >>> roc_curve([1, 0], [0.9, 0.1]).tpr.tolist()
    [0.0, 1.0, 1.0]
    """

    fpr: Floats
    tpr: Floats
    thresholds: Floats


class PrecisionRecallCurve(NamedTuple):
    """The points of a precision-recall curve, in order of increasing recall.

    Parameters
    ----------
    precision : ndarray of shape (n_thresholds,)
        The precision at each threshold.
    recall : ndarray of shape (n_thresholds,)
        The recall at each threshold.
    thresholds : ndarray of shape (n_thresholds,)
        The thresholds, descending.

    Examples
    --------
    >>> precision_recall_curve([1, 0], [0.9, 0.1]).precision.tolist()
    [1.0, 0.5]
    """

    precision: Floats
    recall: Floats
    thresholds: Floats


def sweep(positive_scores: ArrayLike, negative_scores: ArrayLike) -> Sweep:
    """Count the cases of each class above every distinct score.

    Parameters
    ----------
    positive_scores : array-like of shape (n_positive,)
        The scores of the positive cases.
    negative_scores : array-like of shape (n_negative,)
        The scores of the negative cases.

    Returns
    -------
    Sweep

    Examples
    --------
    >>> sweep([3, 2], [2, 1]).true_positives.tolist()
    [0, 1, 2, 2]
    """
    positives, negatives = _sort_class_scores(positive_scores, negative_scores)
    descending = np.sort(np.concatenate([positives, negatives]), kind="stable")[::-1]
    distinct = descending[np.append(True, descending[1:] != descending[:-1])]

    def count_above(scores: Floats) -> NDArray[np.int64]:
        counts = len(scores) - np.searchsorted(scores, distinct, side="right")
        return np.append(counts, len(scores)).astype(np.int64)

    return Sweep(np.append(distinct, -np.inf), count_above(positives), count_above(negatives))


def roc_curve(actual: Iterable[Any], scores: ArrayLike, positive: Any = None) -> RocCurve:
    """Compute the false and true positive rates at every threshold.

    The points are scikit-learn's. Its thresholds are one step higher, as it uses >=.

    Parameters
    ----------
    actual : iterable of shape (n,)
        The actual labels.
    scores : array-like of shape (n,)
        A higher score means more likely positive.
    positive : label or None, default=None
        The positive class; all others are negative. Optional if the labels are 0 and 1, -1 and 1,
        or False and True.

    Returns
    -------
    RocCurve

    Examples
    --------
    >>> fpr, tpr, thresholds = roc_curve([1, 1, 0, 0], [0.9, 0.5, 0.5, 0.1])
    >>> fpr.tolist(), tpr.tolist()
    ([0.0, 0.0, 0.5, 1.0], [0.0, 0.5, 1.0, 1.0])
    """
    return sweep(*_split_by_class(actual, scores, positive)).roc()


def precision_recall_curve(
    actual: Iterable[Any], scores: ArrayLike, positive: Any = None
) -> PrecisionRecallCurve:
    """Compute the precision and recall at every threshold.

    The highest threshold is omitted: no case is labelled positive there, so precision is 0/0.

    Parameters
    ----------
    actual : iterable of shape (n,)
        The actual labels.
    scores : array-like of shape (n,)
        A higher score means more likely positive.
    positive : label or None, default=None
        The positive class; all others are negative. Optional if the labels are 0 and 1, -1 and 1,
        or False and True.

    Returns
    -------
    PrecisionRecallCurve

    Examples
    --------
    >>> precision, recall, thresholds = precision_recall_curve([1, 0, 1, 0], [4, 3, 3, 1])
    >>> precision.round(2).tolist(), recall.tolist()
    ([1.0, 0.67, 0.5], [0.5, 1.0, 1.0])
    """
    counts = sweep(*_split_by_class(actual, scores, positive))
    tp, fp = counts.true_positives[1:], counts.false_positives[1:]
    precision, recall = tp / (tp + fp), tp / tp[-1]
    return PrecisionRecallCurve(precision, recall, counts.thresholds[1:])


def precision_of_rates(tpr: ArrayLike, fpr: ArrayLike, prevalence: ArrayLike) -> Floats:
    """Compute the precision at ROC points, by Bayes' rule.

    Parameters
    ----------
    tpr : array-like
        The true positive rates.
    fpr : array-like
        The false positive rates.
    prevalence : array-like
        The prior of the positive class.

    Returns
    -------
    ndarray of the arguments' broadcast shape
        NaN where no case is labelled positive, which a chart draws as a gap.

    Examples
    --------
    >>> precision_of_rates(0.8, 0.03, [0.01, 0.1]).round(3).tolist()
    [0.212, 0.748]
    """
    tpr, fpr, prevalence = (np.asarray(r, dtype=np.float64) for r in (tpr, fpr, prevalence))
    if not all(np.all((rate >= 0) & (rate <= 1)) for rate in (tpr, fpr, prevalence)):
        raise DataError(translate("The TPR, the FPR and the prevalence must be between 0 and 1."))
    tp, fp = tpr * prevalence, fpr * (1 - prevalence)
    with np.errstate(invalid="ignore"):
        return np.asarray(tp / (tp + fp))


def roc_auc(actual: Iterable[Any], scores: ArrayLike, positive: Any = None) -> float:
    """Compute the area under the ROC curve.

    Parameters
    ----------
    actual : iterable of shape (n,)
        The actual labels.
    scores : array-like of shape (n,)
        A higher score means more likely positive.
    positive : label or None, default=None
        The positive class; all others are negative. Optional if the labels are 0 and 1, -1 and 1,
        or False and True.

    Returns
    -------
    float

    Examples
    --------
    >>> roc_auc(["ill", "well", "ill", "well"], [0.9, 0.6, 0.4, 0.1], positive="ill")
    0.75
    """
    return auc_of_scores(*_split_by_class(actual, scores, positive))


def auc_of_scores(positive_scores: ArrayLike, negative_scores: ArrayLike) -> float:
    """Compute the area under the ROC curve from the scores of each class.

    Parameters
    ----------
    positive_scores : array-like of shape (n_positive,)
        The scores of the positive cases.
    negative_scores : array-like of shape (n_negative,)
        The scores of the negative cases.

    Returns
    -------
    float
        The fraction of (positive, negative) pairs in which the positive case scores higher. A tie
        counts half.

    Examples
    --------
    >>> auc_of_scores([3, 2], [2, 1])
    0.875
    """
    positives, negatives = _sort_class_scores(positive_scores, negative_scores)
    # In the browser NumPy would add in 32 bits, and there can be 10**12 pairs.
    ordered_pairs = int(np.searchsorted(negatives, positives, side="left").sum(dtype=np.int64))
    ordered_or_tied_pairs = int(
        np.searchsorted(negatives, positives, side="right").sum(dtype=np.int64)
    )
    return (ordered_pairs + ordered_or_tied_pairs) / (2 * len(positives) * len(negatives))


def auc_of_points[Rate: (float, Fraction)](points: Iterable[tuple[Rate, Rate]]) -> Rate:
    """Compute the area under an ROC curve by the trapezoidal rule.

    Parameters
    ----------
    points : iterable of (fpr, tpr)
        In any order. (0, 0) and (1, 1) are added.

    Returns
    -------
    float or Fraction
        Exact if the points are Fractions.

    Examples
    --------
    >>> auc_of_points([(Fraction(1, 4), Fraction(3, 4))])
    Fraction(3, 4)
    """
    roc_points: list[tuple[Rate, Rate]] = [(fpr, tpr) for fpr, tpr in points]
    if not roc_points:
        raise DataError(translate("There are no ROC points. Give at least one (FPR, TPR) pair."))
    if not all(0 <= rate <= 1 for point in roc_points for rate in point):
        raise DataError(translate("The FPR and TPR of every ROC point must be between 0 and 1."))
    path: list[tuple[Any, Any]] = sorted([(0, 0), *roc_points, (1, 1)])
    # Divide last: halving an integer term would turn a sum of Fractions into a float.
    area = sum((x1 - x0) * (y0 + y1) for (x0, y0), (x1, y1) in pairwise(path)) / 2
    return cast(Rate, area)


def _split_by_class(
    actual: Iterable[Any], scores: ArrayLike, positive: Any
) -> tuple[Floats, Floats]:
    """The scores of the positive cases, and those of the others."""
    labels, values = validate_labels(actual, translate("actual labels")), _validate_scores(scores)
    check_same_length(labels, translate("labels"), values, translate("scores"))
    classes = set(labels)
    if len(classes) == 1:
        raise DataError(
            translate(
                "Every case is of class {label!r}. A curve needs both classes.", label=labels[0]
            )
        )
    if positive is None:
        if classes not in ({0, 1}, {-1, 1}):  # False == 0 and True == 1
            # No example: naming the wrong class would give one minus the AUC.
            raise DataError(
                translate(
                    "Say which class is positive: set positive= to the class that a high "
                    "score points to. The classes include {classes}.",
                    classes=list_classes(classes)[:10],
                )
            )
        positive = 1
    is_positive = np.array([label == positive for label in labels], dtype=bool)
    if not is_positive.any():
        raise DataError(
            translate(
                "No case is of the positive class {positive!r}. Check how it is written.",
                positive=positive,
            )
        )
    return values[is_positive], values[~is_positive]


def _sort_class_scores(positives: ArrayLike, negatives: ArrayLike) -> tuple[Floats, Floats]:
    # The stable sort merges sorted runs, so it is fast on input that is already sorted.
    sorted_positives, sorted_negatives = (
        np.sort(_validate_scores(s), kind="stable") for s in (positives, negatives)
    )
    if not len(sorted_positives) or not len(sorted_negatives):
        raise DataError(
            translate("A curve needs at least one positive case and one negative case.")
        )
    return sorted_positives, sorted_negatives


def _validate_scores(scores: ArrayLike) -> Floats:
    try:
        values = np.asarray(scores, dtype=np.float64)
    except TypeError, ValueError:
        raise DataError(translate("The scores must be numbers, one per case.")) from None
    if values.ndim != 1:
        raise DataError(
            translate(
                "The scores must be a flat list, with one number per case. From "
                "predict_proba, take the column of the positive class."
            )
        )
    if np.isnan(values).any():
        raise DataError(
            translate("Some scores are missing (NaN), so the cases cannot be put in order.")
        )
    return values
