"""Decisions when mistakes have different costs, and the three scales of a threshold.

The odds are one class's posterior (the numerator) over the other's (the denominator).
Odds strictly above T predict the numerator's class; a tie goes to the other class.

    posterior p    0      1/2    1
    odds           0      1      inf     p / (1 - p)
    log odds       -inf   0      inf

Integers and Fractions give exact answers, except where a logarithm is taken.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pycore.errors import DataError
from pycore.translation import translate
from pycore.undefined import to_fraction

Number = float | Fraction


def expected_costs[Label](
    posteriors: Mapping[Label, Number], miss_costs: Mapping[Label, Number]
) -> dict[Label, Number]:
    """Compute the expected cost of giving each label to one case.

    A label's expected cost is the sum, over the *other* classes, of posterior × miss cost.

    Parameters
    ----------
    posteriors : mapping of label to number
        The posterior of each class. They must sum to 1.
    miss_costs : mapping of label to number
        The cost of giving a case of that class any other label.

    Returns
    -------
    dict of label to number

    Examples
    --------
    >>> expected_costs({"well": 0.9, "ill": 0.1}, {"well": 20, "ill": 5000})
    {'well': 500.0, 'ill': 18.0}
    """
    if len(posteriors) < 2 or posteriors.keys() != miss_costs.keys():
        raise DataError(
            translate("Give a posterior and a cost for each class, and at least two classes.")
        )
    for label in posteriors:
        _check_posterior(posteriors[label])
        _check_cost(miss_costs[label])
    if not math.isclose(total := sum(posteriors.values()), 1, abs_tol=1e-6):
        raise DataError(
            translate("The posteriors must add up to 1, but these add up to {total}.", total=total)
        )
    return {
        label: sum(posteriors[other] * miss_costs[other] for other in posteriors if other != label)
        for label in posteriors
    }


def cheapest_labels[Label](
    posteriors: Mapping[Label, Number], miss_costs: Mapping[Label, Number]
) -> list[Label]:
    """Find the labels with the minimum expected cost.

    Parameters
    ----------
    posteriors : mapping of label to number
        The posterior of each class. They must sum to 1.
    miss_costs : mapping of label to number
        The cost of giving a case of that class any other label.

    Returns
    -------
    list
        One label, or several if they tie.

    Examples
    --------
    >>> cheapest_labels({"well": 0.9, "ill": 0.1}, {"well": 20, "ill": 5000})
    ['ill']
    """
    costs = expected_costs(posteriors, miss_costs)
    # As floats 0.7 × 3 and 0.3 × 7 differ in the last digit, which would hide their tie.
    exact_costs = {label: to_fraction(cost, translate("A cost")) for label, cost in costs.items()}
    min_cost = min(exact_costs.values())
    return [label for label, cost in exact_costs.items() if cost == min_cost]


def threshold_from_costs(*, miss_numerator: Number, miss_denominator: Number) -> Number:
    """Compute the threshold T on the odds that minimises the expected cost.

    The more it costs to miss the denominator's class, the higher the odds against it must be.

    Parameters
    ----------
    miss_numerator : number
        The cost of misclassifying a case of the numerator's class.
    miss_denominator : number
        The cost of misclassifying a case of the denominator's class.

    Returns
    -------
    number
        miss_denominator / miss_numerator, which can be inf.

    Examples
    --------
    >>> threshold_from_costs(miss_numerator=20, miss_denominator=5000)
    Fraction(250, 1)
    """
    _check_cost(miss_numerator)
    _check_cost(miss_denominator)
    if miss_numerator == miss_denominator == 0:
        raise DataError(
            translate("Both mistakes cost nothing, so no threshold is better than another.")
        )
    return _divide(miss_denominator, miss_numerator)


def odds_of(posterior: Number) -> Number:
    """Convert a posterior p to the odds p / (1 - p).

    Parameters
    ----------
    posterior : number
        From 0 to 1.

    Returns
    -------
    number

    Examples
    --------
    >>> odds_of(Fraction(9, 10)), odds_of(1)
    (Fraction(9, 1), inf)
    """
    _check_posterior(posterior)
    return _divide(posterior, 1 - posterior)


def posterior_of_odds(odds: Number) -> Number:
    """Convert odds T to the posterior T / (1 + T).

    Parameters
    ----------
    odds : number
        The odds, or a threshold on them, from 0 to inf.

    Returns
    -------
    number

    Examples
    --------
    >>> posterior_of_odds(250), posterior_of_odds(math.inf)
    (Fraction(250, 251), 1.0)
    """
    _check_odds(odds)
    return 1.0 if odds == math.inf else _divide(odds, 1 + odds)


def log_odds_of_odds(odds: Number) -> float:
    """Convert odds to their natural logarithm.

    Parameters
    ----------
    odds : number
        The odds, or a threshold on them, from 0 to inf.

    Returns
    -------
    float

    Examples
    --------
    >>> log_odds_of_odds(0), log_odds_of_odds(1)
    (-inf, 0.0)
    """
    _check_odds(odds)
    if odds == 0:
        return -math.inf
    if isinstance(odds, Fraction):  # It could overflow or underflow a float.
        return math.log(odds.numerator) - math.log(odds.denominator)
    return math.log(odds)


def odds_of_log_odds(log_odds: float) -> float:
    """Convert log odds to the odds exp(log_odds).

    Parameters
    ----------
    log_odds : float
        From -inf to inf.

    Returns
    -------
    float
        inf if the result overflows.

    Examples
    --------
    >>> odds_of_log_odds(0), odds_of_log_odds(3000)
    (1.0, inf)
    """
    with np.errstate(over="ignore"):
        return float(np.exp(_validate_log_odds(log_odds)))


def log_odds_of(posterior: Number) -> float:
    """Convert a posterior p to the log odds log(p / (1 - p)).

    Parameters
    ----------
    posterior : number
        From 0 to 1.

    Returns
    -------
    float

    Examples
    --------
    >>> log_odds_of(0), log_odds_of(0.5), log_odds_of(1)
    (-inf, 0.0, inf)
    """
    return log_odds_of_odds(odds_of(posterior))


@overload
def posterior_of(log_odds: float) -> float: ...
@overload
def posterior_of(log_odds: NDArray[np.float64]) -> NDArray[np.float64]: ...
def posterior_of(log_odds: float | NDArray[np.float64]) -> float | NDArray[np.float64]:
    """Convert log odds to the posterior 1 / (1 + exp(-log_odds)).

    Parameters
    ----------
    log_odds : float or ndarray
        From -inf to inf, of any shape.

    Returns
    -------
    float or ndarray of the shape of `log_odds`

    Examples
    --------
    >>> posterior_of(np.array([-np.inf, 0, 3000])).tolist()
    [0.0, 0.5, 1.0]
    """
    values = _validate_log_odds(log_odds)
    # The odds of the less likely class are at most 1, so they cannot overflow.
    small_odds = np.exp(-np.abs(values))
    posterior = np.where(values >= 0, 1, small_odds) / (1 + small_odds)
    return posterior if posterior.ndim else float(posterior)


def numerator_wins(posteriors: ArrayLike | Fraction, threshold: Number) -> NDArray[np.bool_]:
    """Test whether the odds are strictly above a threshold.

    Parameters
    ----------
    posteriors : array-like or Fraction
        The posteriors of the numerator's class, of any shape.
    threshold : number
        The threshold T on the odds.

    Returns
    -------
    bool ndarray of the shape of `posteriors`

    Examples
    --------
    >>> numerator_wins([0.8, 0.9, 0.95], threshold=9).tolist()
    [False, False, True]
    """
    try:
        values = np.asarray(posteriors)
        as_floats = values.astype(np.float64)
    except TypeError, ValueError:
        raise DataError(translate("The posteriors must be numbers between 0 and 1.")) from None
    _check_posterior(as_floats)
    _check_odds(threshold)
    posterior_threshold = posterior_of_odds(
        threshold if threshold == math.inf else to_fraction(threshold, "T")
    )
    # Fractions are compared exactly. For floats the limit is rounded too, so 0.9 ties with 9/10.
    is_above = (
        values > np.asarray(posterior_threshold)
        if values.dtype == object
        else as_floats > float(posterior_threshold)
    )
    return np.asarray(is_above, dtype=np.bool_)


def decide(
    posteriors: ArrayLike | Fraction, threshold: Number, *, numerator: Any, denominator: Any
) -> NDArray[Any]:
    """Label each case by comparing its odds with a threshold. A new threshold needs no refit.

    Parameters
    ----------
    posteriors : array-like or Fraction
        The posteriors of the numerator's class, of any shape.
    threshold : number
        The threshold T on the odds.
    numerator : label
        The label where the odds are strictly above `threshold`.
    denominator : label
        The label elsewhere.

    Returns
    -------
    ndarray of the shape of `posteriors`, with at least one dimension

    Examples
    --------
    >>> decide([0.9, 0.999], 250, numerator="well", denominator="ill").tolist()
    ['ill', 'well']
    """
    labels = np.empty(2, dtype=object)  # Preserves each label's type.
    labels[0], labels[1] = denominator, numerator
    return labels[np.atleast_1d(numerator_wins(posteriors, threshold)).astype(np.intp)]


def _divide(numerator: Number, denominator: Number) -> Number:
    if denominator == 0:
        return math.inf
    if isinstance(numerator, int) and isinstance(denominator, int):
        return Fraction(numerator, denominator)
    return numerator / denominator


def _check_posterior(posterior: Number | NDArray[Any]) -> None:
    if np.size(np.asarray(posterior)) == 0:
        raise DataError(translate("There are no posteriors. Give at least one."))
    if not np.all((posterior >= 0) & (posterior <= 1)):  # NaN fails both comparisons
        raise DataError(
            translate("A posterior is a probability, so it must be a number from 0 to 1.")
        )


def _check_odds(odds: Number) -> None:
    if not odds >= 0:
        raise DataError(
            translate("Odds, and a threshold on them, must be 0 or more, not {odds}.", odds=odds)
        )


def _check_cost(cost: Number) -> None:
    if not 0 <= cost < math.inf:
        raise DataError(
            translate("A cost must be a finite number, 0 or more, not {cost}.", cost=cost)
        )


def _validate_log_odds(log_odds: ArrayLike) -> NDArray[np.float64]:
    values = np.asarray(log_odds, dtype=np.float64)
    if np.isnan(values).any():
        raise DataError(translate("The log odds must be numbers, but one is missing (NaN)."))
    return values
