import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import CategoricalNB

from pycore.discrete import RULES, DiscreteModel
from pycore.errors import DataError
from pycore.undefined import Undefined

TEN_DOTS = DiscreteModel.from_counts({"a": {1: 1, 2: 3}, "b": {1: 4, 2: 2}})


def build_table_strategy(min_count):
    row = st.fixed_dictionaries({x: st.integers(min_count, 5) for x in range(3)})
    rows = st.lists(row.filter(lambda counts: any(counts.values())), min_size=2, max_size=3)
    return rows.map(lambda counts: dict(enumerate(counts)))


def expand_cases(table):
    return [(x, y) for y, row in table.items() for x, count in row.items() for _ in range(count)]


@given(build_table_strategy(min_count=1))
def test_probabilities_match_scikit_learn(table):
    xs, ys = np.array(expand_cases(table)).T
    fitted = CategoricalNB(alpha=0).fit(xs[:, None], ys)
    model = DiscreteModel.from_counts(table)

    def grid(nested):
        return np.array([[float(row[k]) for k in sorted(row)] for _, row in sorted(nested.items())])

    assert grid({0: model.priors})[0] == pytest.approx(np.exp(fitted.class_log_prior_))
    assert grid(model.likelihoods) == pytest.approx(np.exp(fitted.feature_log_prob_[0]))
    assert grid(model.posteriors) == pytest.approx(fitted.predict_proba([[0], [1], [2]]))


@given(build_table_strategy(min_count=0))
def test_accuracies_match_exhaustive_search(table):
    model, cases = DiscreteModel.from_counts(table), expand_cases(table)
    estimated = {
        labels: Fraction(sum(labels[x] == y for x, y in cases), len(cases))
        for labels in product(table, repeat=3)
    }
    for labels, accuracy in estimated.items():
        assert model.accuracy_of(dict(enumerate(labels))) == accuracy
    for rule in RULES:
        outcomes = [
            estimated[decisions]
            for decisions in product(*(model.winners(rule, x) for x in range(3)))
        ]
        assert model.accuracy(rule) == sum(outcomes) / len(outcomes)
    assert model.accuracy("prior") == max(estimated[y, y, y] for y in table)
    for y in table:
        assert model.accuracy("posterior", ties_to=y) == max(estimated.values())
        assert model.accuracy("coin", ties_to=y) == Fraction(1, len(table))


def test_repeating_one_class_changes_the_priors_but_not_the_likelihoods():
    repeated = DiscreteModel.from_counts({"a": {1: 10, 2: 30}, "b": {1: 4, 2: 2}})
    assert repeated.likelihoods == TEN_DOTS.likelihoods
    assert repeated.priors["a"] == Fraction(40, 46)


def test_tie_is_detected_with_float_inputs():
    likelihoods = {"a": {1: 0.3, 2: 0.7}, "b": {2: 0.3, 1: 0.7}}
    model = DiscreteModel({"a": 0.7, "b": 1 - 0.7}, likelihoods)
    assert model.winners("posterior", 1) == ["a", "b"]


def test_unobserved_value_has_undefined_posterior():
    model = DiscreteModel.from_counts({"a": {1: 2, 2: 0}, "b": {1: 1, 2: 0}})
    assert model.posteriors[2]["a"] == Undefined("no case has the value 2")
    assert isinstance(model.odds(2, numerator="a", denominator="b"), Undefined)
    assert model.accuracy("posterior") == Fraction(2, 3)


def test_zero_prior():
    model = DiscreteModel({"a": 1, "b": 0}, TEN_DOTS.likelihoods)
    assert model.odds(1, numerator="a", denominator="b") == math.inf
    assert model.odds(1, numerator="b", denominator="a") == 0
    assert (model.accuracy("posterior"), model.accuracy("likelihood")) == (1, Fraction(3, 4))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: DiscreteModel.from_counts({"a": {1: 1}}), "two classes"),
        (lambda: DiscreteModel.from_counts([[1, 2], [3, 4]]), "a dict"),
        (lambda: DiscreteModel.from_counts({"a": {1: 1}, "b": {1: 0}}), "Class b has no cases"),
        (lambda: DiscreteModel.from_counts({"a": {1: 1}, "b": {2: 1}}), "no count for the value"),
        (lambda: DiscreteModel.from_counts({"a": {1: 1}, "b": {1: -1}}), "whole number"),
        (lambda: DiscreteModel({"a": 1}, TEN_DOTS.likelihoods), "one prior for each"),
        (lambda: DiscreteModel({"a": 0.5, "b": 0.6}, TEN_DOTS.likelihoods), "add up to 1.1"),
        (lambda: DiscreteModel({"a": 2, "b": -1}, TEN_DOTS.likelihoods), "from 0 to 1"),
        (lambda: DiscreteModel(TEN_DOTS.priors, {"a": {1: 1}, "b": {1: 0.5}}), "of class b"),
        (lambda: TEN_DOTS.accuracy("bayes"), "rule must be"),
        (lambda: TEN_DOTS.accuracy("prior", ties_to="c"), "class must be"),
        (lambda: TEN_DOTS.winners("prior", 3), "value of x"),
        (lambda: TEN_DOTS.accuracy_of({1: "a"}), "each of the values"),
    ],
)
def test_invalid_input_raises_data_error(call, message):
    with pytest.raises(DataError, match=message):
        call()
