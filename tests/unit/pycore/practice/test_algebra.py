import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pycore.errors import DataError
from pycore.practice.algebra import parse_expression
from pycore.practice.equivalence import compute_follow_through, mark_expression


def mark(response, expression, *mistakes, **ranges):
    variables = dict.fromkeys(parse_expression(expression).list_variables()) | ranges
    answer = {"expressions": [expression, *mistakes], "variables": variables}
    return mark_expression(response, answer)


@pytest.mark.parametrize(
    ("expression", "response"),
    [
        *(
            ("tp / (tp + fn)", response)
            for response in [
                "tp/(fn+tp)",
                "1 - fn/(tp+fn)",
                "TP ÷ （TP＋FN）",
                "recall = tp(tp+fn)^-1",
                "2tp/[2tp+2fn]",
                "1/(1+fn/tp)",
            ]
        ),
        ("2*p*r/(p+r)", "2pr/(p+r)"),
        ("(a+b)^2", "a²+2ab+b**2"),
        ("x/2", "½x"),
        ("x/2", "1/2x"),
        ("-x^2", "-(x x)"),
        ("2^(3^x)", "2^3^x"),
        ("(mu_0+mu_1)/2", "0.5(μ0 + μ₁)"),
        ("sigma*sqrt(n)", "√(nσ²)"),
        ("log((1-p)/(1-q))", "ln(1-p) - ln(1-q)"),
        ("1/(1+exp(-z))", "e^z/(1+e^z)"),
        ("abs(x-y)*z", "z|y-x|"),
        ("x + 2*X", "2X + x"),
        ("c_fp/(c_fp+c_fn)", "Cfp/(Cfp+Cfn)"),
    ],
)
def test_equivalent_response_matches(expression, response):
    assert mark(response, expression)["match"] == 0


@pytest.mark.parametrize(
    ("expression", "response"),
    [
        ("tp / (tp + fn)", "tp/tp+fn"),
        ("tp / (tp + fn)", "tp/(tp+fn)+0.000001"),
        ("abs(x)", "x"),
        ("x/3", "0.333x"),
        ("x + 2*X", "2x + X"),
        ("exp(-80-x)", "0"),
        ("x", "sqrt(-x)"),
        ("x", "9^9^9^9"),
    ],
)
def test_different_response_does_not_match(expression, response):
    verdict = mark(response, expression)
    assert verdict["tex"]
    assert verdict["match"] is None


def test_mistakes_ranges_and_unknown_names():
    assert mark("tp/(fp+tp)", "tp/(tp+fn)", "fn/(tp+fn)", "tp/(tp+fp)", fp=None)["match"] == 2
    assert mark("1-p", "sqrt((1-p)^2)")["match"] is None
    assert mark("1-p", "sqrt((1-p)^2)", p=[0, 1])["match"] == 0
    assert mark("tp/(tp+fm)", "tp/(tp+fn)")["advice"] == "The answer does not use fm."


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("1/2x", r"\frac{1}{2} \cdot x"),
        ("a-(b-c)", r"a - \left(b - c\right)"),
        ("(-x)^2", r"\left(-x\right)^{2}"),
        ("(a/b)^c", r"\left(\frac{a}{b}\right)^{c}"),
        ("log2 tp_max", r"\log_{2}\left(\mathrm{tp}_{\mathrm{max}}\right)"),
    ],
)
def test_preview_shows_how_the_text_was_read(text, tex):
    assert mark(text, "x")["tex"] == tex


@pytest.mark.parametrize(
    "text", ["__import__('os')", "x.real", "(x", "x+", "2 3", "x,y", "", "(" * 99, "x" * 301]
)
def test_text_outside_the_grammar_is_refused(text):
    with pytest.raises(DataError):
        parse_expression(text, ["x"])


@given(st.text("xy12.e+-*/^()|= _√²sinlogπ", max_size=300))
def test_any_text_gives_a_verdict(text):
    verdict = mark(text, "x*y")
    assert verdict["tex"] or verdict["advice"]


ARITHMETIC = st.recursive(
    st.sampled_from(["x", "y", "2.0", "0.5"]),
    lambda operand: (
        st.tuples(operand, st.sampled_from(["+", "-", "*", "/", "**"]), operand).map("".join)
        | operand.map("({})".format)
        | operand.map("-{}".format)
    ),
    max_leaves=8,
)


@given(ARITHMETIC)
def test_precedence_agrees_with_python(text):
    values = {"x": 1.5, "y": 0.7}
    try:
        actual = parse_expression(text, values).evaluate(values)
    except ArithmeticError, ValueError:
        return
    assert math.isclose(actual, eval(text, {}, values))


def test_follow_through_has_the_usual_rounding():
    def compute(**values):
        request = {"formula": "(x0/(x0+x1))", "values": values, "places": None, "tolerance": None}
        return compute_follow_through(request)

    assert compute(x0=1, x1=3) == (0.25, 2, 0)
    assert compute(x0=3, x1=0) == (1, None, 0)
    assert compute(x0=0, x1=0) == (None, None, 0)
