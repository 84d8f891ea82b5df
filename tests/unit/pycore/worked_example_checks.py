"""A check for each entry of worked_examples.json, called as CHECKS[id](inputs, expected).

In that file an exact value is text ("3/5"), a float must agree to 1e-9, null is undefined,
and a matrix has predicted classes as rows. The checks also run in the browser, so this
module imports only the standard library, NumPy and pycore.
"""

import math
from collections import Counter
from fractions import Fraction

import numpy as np

from pycore import costs, curves, gaussian
from pycore.binormal import Binormal, Normal
from pycore.discrete import DiscreteModel
from pycore.discriminant import LDA
from pycore.metrics import ConfusionMatrix, Detection
from pycore.multiclass import OneVsAll, OneVsOne
from pycore.undefined import Undefined


def assert_results_equal(result, expected, path="result"):
    """Compare nested results. Keys must match too, so that no expected value goes unchecked."""
    message = f"{path} is {result!r}, not {expected!r}"
    if isinstance(expected, dict):
        assert result.keys() == expected.keys(), message
        for key in expected:
            assert_results_equal(result[key], expected[key], f"{path}[{key!r}]")
    elif isinstance(expected, list):
        assert len(result) == len(expected), message
        for i, item in enumerate(expected):
            assert_results_equal(result[i], item, f"{path}[{i}]")
    elif expected is None:
        assert isinstance(result, Undefined) and result.reason, message
    elif isinstance(expected, float):
        assert math.isclose(result, expected, rel_tol=1e-9, abs_tol=1e-12), message
    elif isinstance(expected, str) and isinstance(result, float):  # curves and densities
        assert_results_equal(result, float(Fraction(expected)), path)
    elif isinstance(expected, str):
        assert str(result) == expected, message
    else:
        assert result == expected, message


def parse_fractions(value):
    if isinstance(value, dict):
        return {key: parse_fractions(item) for key, item in value.items()}
    if isinstance(value, list):
        return [parse_fractions(item) for item in value]
    return Fraction(value)


def format_decision(winners):
    return winners[0] if len(winners) == 1 else "tie"


def check_diagnostic_machines(inputs, expected):
    as_sold, inverted = {}, {}
    actual = np.arange(100) < 30
    for name, accuracy in parse_fractions(inputs["accuracy"]).items():
        predicted = np.where(np.arange(100) < int(100 * accuracy), actual, ~actual)
        as_sold[name] = ConfusionMatrix.from_labels(actual=actual, predicted=predicted).accuracy
        inverted[name] = ConfusionMatrix.from_labels(actual=actual, predicted=~predicted).accuracy
    result = {
        "accuracy_if_inverted": inverted,
        "best_as_sold": max(as_sold, key=as_sold.get),
        "best_if_inversion_allowed": max(as_sold, key=lambda m: max(as_sold[m], inverted[m])),
    }
    assert_results_equal(result, expected)


def collect_discrete_results(model):
    first, second = model.classes
    return {
        "priors": model.priors,
        "likelihoods": model.likelihoods,
        "joint": model.joint,
        "evidence": model.evidence,
        "posteriors": model.posteriors,
        "odds_numerator": first,
        "odds_denominator": second,
        "odds": {x: model.odds(x, numerator=first, denominator=second) for x in model.values},
        "posterior_decision": {
            x: format_decision(model.winners("posterior", x)) for x in model.values
        },
        "likelihood_decision": {
            x: format_decision(model.winners("likelihood", x)) for x in model.values
        },
        "accuracy": {
            "coin": model.accuracy("coin"),
            "prior_only": model.accuracy("prior"),
            "likelihood_rule": model.accuracy("likelihood"),
            "posterior_rule": model.accuracy("posterior"),
        },
        "per_class_accuracy_posterior_rule": model.per_class_accuracies("posterior"),
    }


def check_population(inputs, expected):
    parameters = DiscreteModel(
        parse_fractions(inputs["priors"]), parse_fractions(inputs["likelihoods"])
    )
    estimated = DiscreteModel.from_counts(inputs["smallest_population"])
    assert_results_equal(collect_discrete_results(parameters), expected)
    assert_results_equal(collect_discrete_results(estimated), expected)


def check_count_table(inputs, expected):
    model = DiscreteModel.from_counts(inputs["counts"])
    result = collect_discrete_results(model)
    result["n"] = inputs["counts"]["y=0"]["x=1"] / model.joint["x=1"]["y=0"]
    if "tie" in result["posterior_decision"].values():
        result["per_class_accuracy_posterior_rule"] = {
            "tie_to_y0": model.per_class_accuracies("posterior", ties_to="y=0"),
            "tie_to_y1": model.per_class_accuracies("posterior", ties_to="y=1"),
        }
    assert_results_equal(result, expected)


def check_knn_posterior(inputs, expected):
    # kNN is Bayes' rule with a single value of x: being near the query.
    votes = Counter(str(label) for label in inputs["neighbour_labels"][: inputs["k"]])
    model = DiscreteModel.from_counts({label: {"near": n} for label, n in votes.items()})
    result = {
        "posterior": model.posteriors["near"],
        "odds_0_to_1": model.odds("near", numerator="0", denominator="1"),
        "decision": format_decision(model.winners("posterior", "near")),
    }
    assert_results_equal(result, expected)


def check_cost_example(inputs, expected):
    posteriors, miss = parse_fractions(inputs["posterior"]), inputs["cost_of_misclassifying_a_true"]
    odds = costs.odds_of(posteriors["likely"])
    threshold = costs.threshold_from_costs(
        miss_numerator=miss["likely"], miss_denominator=miss["rare"]
    )

    def decide(threshold):
        return costs.decide(posteriors["likely"], threshold, numerator="likely", denominator="rare")

    result = {
        "expected_cost_if_labelled": costs.expected_costs(posteriors, miss),
        "max_accuracy_decision": decide(1).item(),
        "min_cost_decision": decide(threshold).item(),
        "odds_likely_to_rare": odds,
        "odds_threshold_T": threshold,
        "cost_weighted_ratio": odds / threshold,
        "posterior_threshold_for_likely": costs.posterior_of_odds(threshold),
    }
    assert_results_equal(result, expected)
    assert costs.cheapest_labels(posteriors, miss) == [expected["min_cost_decision"]]


def check_posterior_thresholds(inputs, expected):
    posteriors = [costs.posterior_of_odds(odds) for odds in parse_fractions(inputs["T"])]
    assert_results_equal({"posterior_threshold": posteriors}, expected)


def check_confusion_3x3(inputs, expected):
    matrix = ConfusionMatrix(inputs["counts"])
    result = {
        "class_sizes": matrix.class_sizes,
        "n": matrix.total,
        "accuracy": matrix.accuracy,
        "error_rate": matrix.error_rate,
        "rates": matrix.rates,
        "per_class_accuracy": matrix.per_class_accuracies,
        "balanced_accuracy": matrix.balanced_accuracy,
        "precision": matrix.per_class_precisions,
        "F1": matrix.per_class_f1,
        "macro_F1": matrix.macro_f1,
    }
    assert_results_equal(result, expected)


def collect_detection_results(test):
    return {
        "TP": test.tp,
        "FP": test.fp,
        "FN": test.fn,
        "TN": test.tn,
        "n": test.total,
        "accuracy": test.accuracy,
        "error_rate": test.error_rate,
        "sensitivity": test.sensitivity,
        "recall": test.recall,
        "specificity": test.specificity,
        "FPR": test.fpr,
        "FNR": test.fnr,
        "precision": test.precision,
        "NPV": test.npv,
        "F1_from_precision_recall": test.f1,
        "F1_from_counts": test.f1_from_counts,
        "balanced_accuracy": test.balanced_accuracy,
    }


def check_detection_2x2(inputs, expected):
    test = ConfusionMatrix(inputs["counts"]).detection(positive=0)
    result = collect_detection_results(test)
    result["arithmetic_mean_precision_recall"] = (test.precision + test.recall) / 2
    result["accuracy_of_always_negative"] = test.accuracy_of_always_negative
    assert_results_equal(result, expected)


def check_homework(inputs, expected):
    cases = np.arange(inputs["total"])
    first_predicted = inputs["actual_A"] - inputs["predicted_A_and_actual_A"]
    predicted_a = (cases >= first_predicted) & (cases < first_predicted + inputs["predicted_A"])
    matrix = ConfusionMatrix.from_labels(
        actual=np.where(cases < inputs["actual_A"], "A", "B"),
        predicted=np.where(predicted_a, "A", "B"),
    )
    result = collect_detection_results(matrix.detection(inputs["positive"]))
    assert_results_equal({"counts_order_A_B": matrix.counts, **result}, expected)


def check_rate_matrices(inputs, expected):
    tests = [
        Detection(tp=tp, fp=fp, fn=fn, tn=tn)
        for (tp, fp), (fn, tn) in parse_fractions(inputs["rate_matrices"])
    ]
    result = {
        "roc_points": [{"FPR": test.fpr, "TPR": test.tpr} for test in tests],
        "balanced_accuracy": [test.balanced_accuracy for test in tests],
        "polyline_auc_with_corners": curves.auc_of_points((test.fpr, test.tpr) for test in tests),
    }
    assert_results_equal(result, expected)


def check_covid_test(inputs, expected):
    parameters = parse_fractions(inputs)
    tests = [
        Detection.from_rates(**parameters | {"prevalence": p}) for p in parameters["prevalence"]
    ]
    result = {name: [getattr(test, name.lower()) for test in tests] for name in expected}
    assert_results_equal(result, expected)


def check_multiclass_model_counts(inputs, expected):
    for name, scheme in {"one_vs_all_scores": OneVsAll, "one_vs_one": OneVsOne}.items():
        for n_classes, count in zip(inputs["classes"], expected[name], strict=True):
            xs = np.arange(3 * n_classes)
            assert len(scheme(LDA()).fit(xs, xs // 3).models_) == count
            assert scheme.model_count(n_classes) == count


def check_gaussian_density_2d(inputs, expected):
    mean, covariance, point = inputs["mean"], inputs["covariance"], [inputs["x"]]

    def compute_misprinted_density(points):
        """The misprinted formula, with Σ in the exponent where its inverse belongs."""
        exponent = -gaussian.squared_mahalanobis(points, mean, np.linalg.inv(covariance)) / 2
        return np.exp(gaussian.log_density([mean], mean, covariance) + exponent)

    axis, step = np.linspace(-10, 10, 81, retstep=True)
    grid = [(x, y) for x in axis for y in axis]
    result = {
        "mahalanobis_squared": gaussian.squared_mahalanobis(point, mean, covariance).item(),
        "density": math.exp(gaussian.log_density(point, mean, covariance).item()),
        "density_without_inverse": compute_misprinted_density(point).item(),
        "integral_without_inverse": float(compute_misprinted_density(grid).sum() * step**2),
    }
    assert_results_equal(result, expected)


def check_gaussians_with_given_auc(inputs, expected):
    def build_model(mean_difference):
        return Binormal(
            Normal(mean_difference, inputs["sigma"]), Normal(0, inputs["sigma"]), prior=0.5
        )

    low, high = 0.0, 8.0
    for _ in range(45):
        mean_difference = (low + high) / 2
        low, high = (
            (mean_difference, high)
            if build_model(mean_difference).auc() < inputs["auc"]
            else (low, mean_difference)
        )
    model = build_model(mean_difference)
    cut = model.cut_for(fpr=1 - inputs["min_specificity"])
    result = {
        "mean_gap": mean_difference,
        "accuracy_equal_priors": model.accuracy(cut=0),
        "best_sensitivity_at_min_specificity": model.rates(cut).tpr,
    }
    assert_results_equal(result, expected)


def check_roc_demo(inputs, expected):
    green, blue = (Normal(inputs[name]["mean"], inputs[name]["sd"]) for name in ("green", "blue"))
    model = Binormal(green, blue, inputs["green"]["prior"])
    cut = costs.log_odds_of_odds(inputs["odds_threshold"])
    (boundary,) = model.boundaries(cut)
    result = {
        "posterior_green_at_0": costs.posterior_of(model.log_odds(0.0)),
        "boundary": boundary,
        "accuracy_green": model.rates(cut).tpr,
        "accuracy_blue": 1 - model.rates(cut).fpr,
        "accuracy": model.accuracy(cut),
        "accuracy_if_boundary_at_0": model.accuracy(cut=model.log_odds(0.0)),
        "auc": model.auc(),
    }
    assert_results_equal(result, expected)


def build_binormal(inputs):
    first, second = map(Normal, inputs["means"], inputs["sds"], strict=False)
    return Binormal(first, second, inputs["priors"][0])


def check_two_boundaries(inputs, expected):
    model = build_binormal(inputs)
    result = {"boundaries": model.boundaries(0), "accuracy": model.accuracy(0), "auc": model.auc()}
    assert_results_equal(result, expected)


def check_distant_means(inputs, expected):
    posterior = costs.posterior_of(build_binormal(inputs).log_odds(inputs["x"]))
    assert_results_equal({"posterior_first": posterior}, expected)


def check_roc_with_ties(inputs, expected):
    labels, scores = inputs["labels"], np.array(inputs["scores"])
    curve = curves.roc_curve(labels, scores)
    result = {
        "roc_points": [{"FPR": x, "TPR": y} for x, y in zip(curve.fpr, curve.tpr, strict=True)],
        "auc": curves.roc_auc(labels, scores),
        "auc_scores_reversed": curves.roc_auc(labels, -scores),
    }
    assert_results_equal(result, expected)


CHECKS = {
    "diagnostic_machines": check_diagnostic_machines,
    "population_40_60": check_population,
    "knn_posterior": check_knn_posterior,
    "discrete_14_rows": check_count_table,
    "discrete_x10_59_rows": check_count_table,
    "cost_example": check_cost_example,
    "odds_to_posterior_threshold": check_posterior_thresholds,
    "confusion_3x3": check_confusion_3x3,
    "detection_2x2": check_detection_2x2,
    "homework_case1_positive_A": check_homework,
    "homework_case1_positive_B": check_homework,
    "homework_case2_positive_A": check_homework,
    "homework_case2_positive_B": check_homework,
    "calibration_uninformative": check_rate_matrices,
    "calibration_informative": check_rate_matrices,
    "covid_test": check_covid_test,
    "multiclass_model_counts": check_multiclass_model_counts,
    "auc_0_8_gaussians": check_gaussians_with_given_auc,
    "gaussian_density_2d": check_gaussian_density_2d,
    "demo_defaults": check_roc_demo,
    "demo_defaults_T10": check_roc_demo,
    "demo_900_100": check_roc_demo,
    "demo_990_10_overlapping": check_roc_demo,
    "qda_1d_two_boundaries": check_two_boundaries,
    "far_apart_no_nan": check_distant_means,
    "empirical_roc_with_ties": check_roc_with_ties,
}
