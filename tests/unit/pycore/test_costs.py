import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit

from pycore import costs
from pycore.errors import DataError


@given(st.fractions(0, 1, max_denominator=12), st.integers(1, 9), st.integers(0, 9))
def test_threshold_selects_minimum_cost_label(posterior, miss_a, miss_b):
    threshold = costs.threshold_from_costs(miss_numerator=miss_a, miss_denominator=miss_b)
    cheapest = costs.cheapest_labels(
        {"a": posterior, "b": 1 - posterior}, {"a": miss_a, "b": miss_b}
    )
    for exact_value in (posterior, float(posterior)):
        decided = costs.decide(exact_value, threshold, numerator="a", denominator="b")
        assert decided.tolist() == cheapest[-1:]  # a tie goes to the denominator


def test_tie_is_detected_with_float_posteriors():
    assert costs.cheapest_labels({"a": 0.7, "b": 0.3}, {"a": 3, "b": 7}) == ["a", "b"]
    assert costs.numerator_wins([0.7, 0.71], Fraction(7, 3)).tolist() == [False, True]


def test_tie_is_detected_with_float_threshold():
    for posterior in np.arange(1, 100) / 100:
        wins = costs.numerator_wins([posterior, posterior + 1e-9], posterior / (1 - posterior))
        assert wins.tolist() == [False, True]
    threshold = costs.threshold_from_costs(miss_numerator=0.2, miss_denominator=0.3)
    assert costs.decide(0.6, threshold, numerator="a", denominator="b").tolist() == ["b"]


def test_expected_cost_equals_population_mean_cost():
    population, miss = list("aaaaabbbcc"), {"a": 1, "b": 20, "c": 300}
    posteriors = {label: Fraction(population.count(label), 10) for label in miss}
    case_costs = {label: sum(miss[case] for case in population if case != label) for label in miss}
    assert costs.expected_costs(posteriors, miss) == {y: Fraction(case_costs[y], 10) for y in miss}


@given(st.floats(-700, 700), st.floats(0, 1))
def test_scale_conversions_match_scipy(log_odds, posterior):
    expected = pytest.approx(expit(log_odds), rel=1e-12, abs=0)
    assert costs.posterior_of(log_odds) == expected
    assert costs.posterior_of_odds(costs.odds_of_log_odds(log_odds)) == expected
    assert costs.log_odds_of(posterior) == pytest.approx(logit(posterior))


def test_scale_conversions_at_limits():
    assert costs.threshold_from_costs(miss_numerator=0, miss_denominator=1) == math.inf
    assert costs.numerator_wins([0, 1], math.inf).tolist() == [False, False]
    assert costs.numerator_wins([0, 1e-300], 0).tolist() == [False, True]
    assert costs.log_odds_of_odds(Fraction(1, 10**400)) == pytest.approx(-400 * math.log(10))


def test_decide_preserves_shape_and_label_type():
    decided = costs.decide(np.eye(2), 1, numerator=1, denominator="no")
    assert decided.tolist() == [[1, "no"], ["no", 1]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: costs.expected_costs({"a": 1}, {"a": 1}), "two classes"),
        (lambda: costs.expected_costs({0: 0.5, 1: 0.6}, {0: 1, 1: 1}), "add up to 1"),
        (lambda: costs.expected_costs({0: 0.5, 1: 0.5}, {0: 1, 1: -1}), "A cost"),
        (lambda: costs.threshold_from_costs(miss_numerator=0, miss_denominator=0), "nothing"),
        (lambda: costs.odds_of(math.nan), "from 0 to 1"),
        (lambda: costs.posterior_of_odds(-1), "0 or more"),
        (lambda: costs.posterior_of(math.nan), "missing"),
        (lambda: costs.numerator_wins([], 1), "no posteriors"),
        (lambda: costs.numerator_wins(["high"], 1), "must be numbers"),
        (lambda: costs.numerator_wins([[0.1, 0.2], [0.3]], 1), "must be numbers"),
    ],
)
def test_invalid_input_raises_data_error(call, message):
    with pytest.raises(DataError, match=message):
        call()
