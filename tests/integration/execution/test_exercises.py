import re
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support, roc_auc_score

from lecturepages.model.tasks import Exercise
from lecturepages.site.build import build_site
from lecturepages.support.diagnostics import BuildError
from pycore.practice.exercises import MAX_TEXT_LENGTH, Case, check_code
from pycore.practice.values import compare_values, normalize_value, parse_value
from tests.support.sample_course import EXERCISE

MISTAKES = {
    "code-posteriors": [("j / p_x", "j"), ("a * b", "a"), ("sum(joint)", "joint[0] + joint[1]")],
    "code-log-density": [
        ("/ sigma", "/ sigma**2"),
        ("(z**2) / 2", "(z**2)"),
        ("sigma * sqrt(2 * pi)", "sqrt(2 * pi * sigma)"),
        ("-(z**2) / 2 - log(scale)", "log(2.718281828459045 ** (-z**2 / 2) / scale)"),
    ],
    "code-cheaper-label": [
        ("<", "<="),
        ("c_good, c_bad", "c_bad, c_good"),
        ("say_good < say_bad", "c_bad < c_good"),
        ("say_good < say_bad", "p_good > c_bad / c_good"),
    ],
    "code-auc": [
        ("o > b", "o >= b"),
        ("+= 0.5", "+= 0"),
        ("o > b", "o < b"),
        (") * len", ") + len"),
        ("wins / pairs", "max(wins, pairs - wins) / pairs"),
    ],
    "code-confusion": [
        ("[p, a]", "[a, p]"),
        ("+= 1", "= 1"),
        ("(k, k)", "(len(set(actual)),) * 2"),
    ],
    "code-metrics": [
        ("else None", "else 0"),
        ("else None", "else float('nan')"),
        (" if b > 0 else None", ""),
        ("b > 0", "a > 0"),
        ("return precision, recall", "return recall, precision"),
        ("2 * tp, 2 * tp + fp + fn", "2 * precision * recall, precision + recall"),
    ],
}


def compute_sklearn_metrics(tp, fp, fn):
    actual, predicted = [1] * tp + [0] * fp + [1] * fn + [0], [1] * (tp + fp) + [0] * (fn + 1)
    found = precision_recall_fscore_support(
        actual, predicted, average="binary", zero_division=np.nan
    )
    return [None if np.isnan(item) else item for item in found[:3]]


ORACLES = {
    "posteriors": lambda a, b: np.multiply(a, b) / np.dot(a, b),
    "log_density": norm.logpdf,
    "label": lambda p, good, bad: "good" if p > bad / (good + bad) else "bad",
    "auc": lambda a, b: roc_auc_score([1] * len(a) + [0] * len(b), a + b),
    "confusion": lambda a, p, k: confusion_matrix(a, p, labels=range(k)).T,
    "metrics": compute_sklearn_metrics,
}


def get_exercises(site):
    return {t.id: t for p in site.pages for t in p.document.tasks if isinstance(t, Exercise)}


@pytest.mark.parametrize("name", MISTAKES)
def test_solution_matches_a_library_and_typical_mistakes_fail(site, name):
    assert get_exercises(site).keys() == MISTAKES.keys()
    exercise = get_exercises(site)[name]
    source = exercise.location.file.read_text(encoding="utf-8").partition(f":id: {name}")[2]
    solution, cases = re.search(r"{solution}\n```python\n(.*?)```", source, re.S)[1], exercise.cases
    assert check_code(solution, cases).passed == len(cases)
    for case in cases:
        assert compare_values(
            normalize_value(eval(case.call, dict(ORACLES))), parse_value(case.expected)
        ), case
    for right, wrong in MISTAKES[name]:
        assert right in solution
        report = check_code(solution.replace(right, wrong), cases)
        assert report.passed < len(cases), wrong
        assert report.call


@pytest.mark.parametrize(
    ("expected", "passing", "failing"),
    [
        (
            [0.25, 1],
            [(Fraction(1, 4), 1.0), np.array([0.25, 1]), [np.float32(0.25), np.int8(1)]],
            [
                [0.25],
                [0.25, 1, 1],
                [0.2501, 1],
                np.array([[0.25, 1]]),
                "[0.25, 1]",
                None,
                {0.25, 1},
            ],
        ),
        (1 / 3, [Fraction(1, 3), np.array(1 / 3)], [0.333, [1 / 3], np.nan]),
        (10**7, [1e7], [10**7 + 1, np.inf]),
        (None, [None], [0, np.nan, "None", []]),
        ({1: np.nan}, [{np.int64(1): np.nan}], [{"1": np.nan}, {1: 0}, {}]),
    ],
)
def test_values_are_compared_by_content(expected, passing, failing):
    agree = [
        compare_values(normalize_value(item), parse_value(repr(expected)))
        for item in passing + failing
    ]
    assert agree == [True] * len(passing) + [False] * len(failing)


CASES = [Case("f(1)", "1"), Case("f(0)", "0", "Think of zero.")]


def test_report_has_the_failing_case_output_and_student_frames():
    code = "import statistics\ndef f(n):\n    print('n is', n)\n    return statistics.mean([1] * n)"
    report = check_code(code, CASES)
    assert report[:5] == (1, "n is 0\n", "f(0)", "0", "")
    assert report.advice == "Think of zero."
    assert report.error.splitlines() == [
        "Line 4, in f",
        "    return statistics.mean([1] * n)",
        "statistics.StatisticsError: mean requires at least one data point",
    ]


@pytest.mark.parametrize(
    ("returned", "expected", "expected_texts"),
    [
        ("0.1 + 0.2", 2 / 3, ("0.6667", "0.3")),
        ("0.6667", 2 / 3, ("0.66667", "0.6667")),
        ("1 + 2e-6", 1.0, ("1.0", "1.000002")),
        ("(1e-9 / 3, 1e5 / 3)", [1e-9, 7], ("[1e-09, 7]", "(3.333e-10, 33333.3333)")),
        ("[1 / 64 + 1e-17, 0.50001]", [1 / 64, 0.5], ("[0.015625, 0.5]", "[0.015625, 0.50001]")),
        ("{'a': np.nan}", {"a": 1 / 3}, ("{'a': 0.3333}", "{'a': nan}")),
        ("{0.1 + 0.2}", {0.3}, ("{0.3}", "{0.30000000000000004}")),
        ("None", 0.1 + 0.2, ("0.3", "nothing")),
        ("1 / 0", 0.1 + 0.2, ("0.3", "")),
    ],
)
def test_report_uses_the_fewest_distinguishing_digits(returned, expected, expected_texts):
    report = check_code("", [Case(returned, repr(expected))])
    assert (report.expected, report.actual) == expected_texts


@pytest.mark.parametrize(
    ("code", "expected_text"),
    [
        ("\ndef f(n)\n    pass", "Line 2\n    def f(n)"),
        ("def f\uff08n): pass", "English punctuation"),
        ("def f(n):\n\u3000return n", "special space"),
        ("def f(n): print(n)", "Use return"),
        ("def g(n): pass", "name 'f' is not defined"),
        ("def f(n): return f(n)", "RecursionError"),
        ("def f(n): return input()", "input() does not work"),
        ("raise SystemExit", "SystemExit"),
        ("while True:\n  try: print('x' * 99)\n  except Exception: pass", "prints too much"),
        ("def f(n): return 'x' * 10**6", "the rest is cut"),
    ],
)
def test_invalid_code_gives_a_bounded_report(code, expected_text):
    report = check_code(code, CASES)
    assert report.passed == 0
    assert expected_text in "\n".join(report[1:])
    assert max(map(len, report[1:])) < MAX_TEXT_LENGTH + 100


def test_solutions_false_removes_the_solution_and_keeps_the_cases(course):
    assert b"SECRET" in build_site(course({"a.md": EXERCISE})).files["a.html"]
    site = build_site(course({"site.toml": "solutions = false"}))
    assert [name for name, data in site.files.items() if b"SECRET" in data] == []
    assert get_exercises(site)["mean"].cases == (
        Case("mean([1, 2])", "1.5"),
        Case("mean([])", "None", "Nothing has <no> mean."),
    )


CORRECT_BODY = "return sum(xs) / len(xs) if xs else None"
INVALID_EDITS = [
    (" if xs else None", "", "sum(xs)", "The solution fails on mean([]). ZeroDivisionError"),
    ("return ...", CORRECT_BODY, "def mean(xs):", "The starter code passes every case"),
    ("else None", "else", "sum(xs)", "SyntaxError"),
    ("# SECRET", "import scipy.stats", "scipy", "Students cannot import scipy.stats"),
    ("# SECRET", "while True: pass", "while", "The solution fails. TimeoutError"),
    ("mean([1, 2])", "maen([1])", "maen", "The solution fails on maen([1]). NameError"),
    ("mean([1, 2])", "x = 1", "x = 1", "A case is one expression"),
    ("mean([1, 2])", "object()", "object()", "This case gives <object"),
    ("mean([1, 2])", "np.random.rand()", "rand()", "The solution gives another value"),
    ("{cases}", "text", "{exercise}", "An exercise needs one {cases}"),
    ("{solution}", "{hint}", "{exercise}", "An exercise needs a {solution}"),
]


def test_invalid_exercise_gives_a_located_error(course):
    pages = {f"p{n}.md": EXERCISE.replace(a, b) for n, (a, b, *_) in enumerate(INVALID_EDITS)}
    endless_starter = EXERCISE.replace("return ...", "while True: pass")
    with pytest.raises(BuildError) as raised:
        build_site(course(pages | {"fine.md": endless_starter, "site.toml": "timeout = 2"}))
    for (name, text), (*_, at, message) in zip(pages.items(), INVALID_EDITS, strict=True):
        line = text.partition(at)[0].count("\n") + 1
        assert f"{name}:{line}: {message}" in str(raised.value)
    assert "fine.md" not in str(raised.value)
