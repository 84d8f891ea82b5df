"""The demos of pages 1 to 3, compared with the lecture's values, SciPy and scikit-learn."""

import re
from fractions import Fraction
from importlib import import_module
from random import Random

import pytest
from scipy.special import expit
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neighbors import KNeighborsClassifier

from tests.support.frames import DemoResult, import_demo, request_frame


@pytest.mark.parametrize(("machine", "correct"), [("A", 6), ("B", 89), ("C", 56)])
def test_machine_accuracy_is_independent_of_prevalence_and_inverted_by_swap(machine, correct):
    for ill in range(101):
        for swap, expected_correct in [("false", correct), ("true", 100 - correct)]:
            result = DemoResult("machines", machine=machine, swap=swap, ill=ill)
            assert result.readouts["accuracy"] == f"{expected_correct}%"
            assert len(result.get_points("cases")) == 100
            assert len(result.get_points("wrong")) == 100 - expected_correct
            assert result.tables["cases"]["linked"].count("right") == expected_correct


def test_constant_classifier_has_high_accuracy_and_zero_recall_at_low_prevalence():
    result = DemoResult("machines", machine="D", ill=2)
    assert result.readouts == {"accuracy": "98%", "error_rate": "2%", "found": "0 of 2"}
    assert result.tables["wrong"]["tone"] == ["orange"] * 2


@pytest.mark.parametrize(
    ("boundary", "steepness", "error"), [(7, 0.8, "40%"), (3.6, 1, "10%"), (0, 2, "50%")]
)
def test_log_loss_matches_scikit_learn(boundary, steepness, error):
    losses = import_demo("losses")
    readouts = DemoResult("losses", boundary=boundary, steepness=steepness).readouts
    expected = log_loss(losses.ILL, expit(steepness * (losses.X - boundary)))
    assert float(readouts["log_loss"]) == pytest.approx(expected, abs=5e-4)
    assert readouts["error_rate"] == error


def test_small_boundary_change_affects_only_log_loss_and_the_minima_differ():
    before, after = (DemoResult("losses", boundary=boundary) for boundary in (7, 6.8))
    assert before.get_number("error_rate") == after.get_number("error_rate")
    assert before.get_number("log_loss") > after.get_number("log_loss")
    min_errors, min_loss = DemoResult("losses", "fewest_errors"), DemoResult("losses", "least_loss")
    assert (min_errors.get_number("error_rate"), min_loss.get_number("error_rate")) == (10, 20)
    assert min_loss.get_number("log_loss") < min_errors.get_number("log_loss")


@pytest.mark.parametrize("steepness", [0.8, 1.2, 2])
def test_log_loss_minimum_is_reported_only_at_the_minimum(steepness):
    min_loss = DemoResult("losses", "least_loss", steepness=steepness)
    assert "at its lowest" in min_loss.sentence
    for offset, direction in [(-0.1, "right"), (0.1, "left")]:
        boundary = round(float(min_loss.values["boundary"]) + offset, 1)
        assert (
            f"moves {direction}"
            in DemoResult("losses", boundary=boundary, steepness=steepness).sentence
        )


@pytest.mark.parametrize(
    ("y", "x", "prior", "likelihood", "posterior"),
    [
        ("orange", 1, "4/10", "1/4", "1/5"),
        ("orange", 2, "4/10", "3/4", "3/5"),
        ("blue", 1, "6/10", "4/6", "4/5"),
        ("blue", 2, "6/10", "2/6", "2/5"),
    ],
)
def test_ten_dots_highlights_the_numerator_and_denominator(y, x, prior, likelihood, posterior):
    for quantity, expected in {
        "prior": prior,
        "likelihood": likelihood,
        "posterior": posterior,
    }.items():
        result = DemoResult("ten_dots", ask=quantity, y=y, x=x)
        box = result.tables["box"]
        rings, dots = (
            sum(box["x"][0] < dot_x < box["x2"][0] for dot_x in result.tables[name]["x"])
            for name in ("rings", "dots")
        )
        assert result.readouts["probability"] == f"{rings}/{dots}" == expected


def test_ten_dots_keeps_each_person_in_one_row_when_regrouping():
    tables = [DemoResult("ten_dots", ask=ask).tables["dots"] for ask in ("likelihood", "posterior")]
    assert tables[0]["linked"] == tables[1]["linked"]
    assert all(len({*zip(table["x"], table["y"], strict=True)}) == 10 for table in tables)


def test_rule_accuracies_match_the_lecture():
    for rule, percent in {"oppose": 30, "orange": 40, "blue": 60, "follow": 70}.items():
        result = DemoResult("four_rules", rule=rule)
        assert result.readouts["accuracy"] == f"{percent}.0%"
        assert len(result.get_points("wrong")) == 120 * (100 - percent) // 100


@pytest.mark.parametrize("orange", range(1, 10))
def test_likelihood_rule_is_suboptimal_for_imbalanced_priors(orange):
    prior, result = orange / 10, DemoResult("four_rules", rule="follow", orange=orange)
    follow = prior * 3 / 4 + (1 - prior) * 2 / 3
    assert result.readouts["likelihood"] == f"{follow:.1%}"
    assert result.readouts["bayes"] == f"{max(follow, prior, 1 - prior):.1%}"
    assert ("No rule does better" in result.sentence) == (4 <= orange <= 7)
    assert len(result.get_points("cases")) == 120


def test_largest_dot_grid_fits_the_chart_domain():
    chart = import_demo("four_rules").charts()["people"].to_dict(validate=False)
    bottom, _ = chart["layer"][0]["encoding"]["y"]["scale"]["domain"]
    for orange in (1, 9):
        tables = DemoResult("four_rules", orange=orange).tables
        assert min(tables["cases"]["y"]) > bottom


def test_copying_rows_changes_priors_and_posteriors_but_not_likelihoods():
    small, large = DemoResult("count_table"), DemoResult("count_table", repeat=10)
    assert small.readouts == {"prior0": "5/14", "prior1": "9/14"}
    assert large.readouts == {"prior0": "50/59", "prior1": "9/59"}
    assert (small.grids["odds"], large.grids["odds"]) == (["1/3", "1"], ["10/3", "10"])
    assert small.grids["likelihoods"] == large.grids["likelihoods"] == ["2/5", "3/5", "2/3", "1/3"]
    assert small.grids["posteriors"] == ["1/4", "1/2", "3/4", "1/2"]
    assert large.grids["posteriors"] == ["10/13", "10/11", "3/13", "1/11"]
    assert small.sentence.endswith("At x = 1 we choose y = 1. At x = 2 the classes tie.")


def test_zero_counts_produce_explanatory_messages():
    unseen = DemoResult("count_table", counts="0;3;0;1")
    assert unseen.grids["posteriors"] == ["undefined", "3/4", "undefined", "1/4"]
    assert "no case has the value 1" in unseen.sentence
    assert DemoResult("count_table", counts="1;3;0;1").grids["odds"] == ["∞", "3"]
    empty = request_frame("count_table", counts="0;0;1;1")
    assert "Class 0 has no cases" in empty["notice"]


def test_knn_defaults_match_the_lecture_example():
    assert DemoResult("knn_posterior").sentence.startswith("Orange has 1 of the 4 nearest")


@pytest.mark.parametrize(
    ("k", "query", "n"), [(4, (0, -1.5), 25), (1, (4, 3), 20), (40, (1, 0), 200)]
)
def test_posteriors_match_scipy_and_scikit_learn(k, query, n):
    result = DemoResult("knn_posterior", k=k, query="{}, {}".format(*query), n=n)
    points, labels = result.get_points("cases"), result.tables["cases"]["tone"]
    orange = multivariate_normal([1, 0], 0.9**2).pdf(query)
    blue = multivariate_normal([-0.9, 0], [1.2**2, 1.1**2]).pdf(query)
    models = {"knn": KNeighborsClassifier(k), "logistic": LogisticRegression(alpha=1e-12, tol=1e-9)}
    expected = {
        name: m.fit(points, labels).predict_proba([query])[0, 1] for name, m in models.items()
    }
    expected["true"] = orange / (orange + blue)
    assert {n: float(v) for n, v in result.readouts.items()} == pytest.approx(expected, abs=0.0051)


@pytest.mark.parametrize("seed", range(30))
def test_generated_posterior_is_the_cell_count_over_its_column_total(seed):
    variant = import_module("questions.posterior_from_counts").question(Random(seed))
    _, table, prompt = variant.prompt
    y, x = map(int, re.findall(r"\d", prompt))
    assert variant.answer.value == Fraction(table[1 + y][x], table[1][x] + table[2][x])
