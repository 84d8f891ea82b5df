"""The TypeScript parser and marker, against the expected answers that Python computes."""

import json
import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from pycore.demo import Point
from pycore.demo.number_text import parse_number
from pycore.errors import DataError
from pycore.practice import Answer
from pycore.practice.markup import Blank, Content, render_parts
from pycore.undefined import Undefined
from tests.support.deno_scripts import run_script


def mark_responses(cases):
    return run_script(
        "mark.ts",
        [
            (
                text,
                [
                    dict(zip(("value", "places", "tolerance", "right", "why"), item, strict=True))
                    for item in answer.list_expected()
                ],
            )
            for answer, text in cases
        ],
    )


def parse_or_get_error(text):
    try:
        return parse_number(text)
    except DataError as error:
        return str(error)


def test_python_and_typescript_parse_the_shared_vectors():
    vectors = json.loads(Path(__file__).with_name("number_vectors.json").read_bytes())
    texts, expected = map(list, zip(*vectors["numbers"], *vectors["errors"], strict=True))
    assert list(map(parse_or_get_error, texts)) == expected
    assert run_script("mark.ts", [(text, None) for text in texts]) == expected


def test_python_and_typescript_parse_random_text_identically():
    rng, tokens = Random(1), [*"0011259,. -１，²⁻", "×10", "×10^"]
    texts = ["".join(rng.choices(tokens, k=rng.randint(1, 8))) for _ in range(3000)]
    in_python = [None if x in (math.inf, -math.inf) else x for x in map(parse_or_get_error, texts)]
    assert run_script("mark.ts", [(text, None) for text in texts]) == in_python


def test_a_point_control_rejects_a_superscript():
    point = Point("P", (0, 0), chart="plane", x=(0, 200), y=(0, 200))
    with pytest.raises(DataError, match="as a decimal"):
        point.parse("10², 1")


def test_every_response_is_marked_and_parse_errors_include_advice():
    rng = Random(3)
    tokens = [*"015.,-+e%/ ％／÷∞½²٣\0\n", "1e999", "inf", "undefined", "<b>", "$x$", "😀"]
    texts = ["".join(rng.choices(tokens, k=rng.randint(0, 7))) for _ in range(3000)]
    answers = [Answer(value) for value in (0.5, 15, 0, Undefined("0/0"))]
    *results, oversized_result = mark_responses(
        [(rng.choice(answers), text) for text in [*texts, "1/" * 500_000]]
    )
    assert {(result["mark"], bool(result.get("advice"))) for result in results} == {
        ("right", False),
        ("wrong", False),
        ("unsure", True),
    }
    assert oversized_result == {"mark": "unsure", "advice": "That is too long for a number."}


def test_responses_get_the_expected_marks():
    recall, undefined = Answer(Fraction(5, 6)), Undefined("0/0")
    table = [
        (
            recall,
            "right",
            "0.83|.83|83%|83.3 %|10/12|0,83|83,3%|０．８３|１０／１２|8.3e-1|0.8333|⅚",
        ),
        (recall, "unsure", "0.8|80%|0.84|0.834|83|five|1/0|/|%|10/12/2"),
        (recall, "wrong", "0.85|0.82|1|0|-0.83|12/10|undefined|0.83%|infinity|1e999"),
        (Answer(1200), "right", "1200|1,200|1 200|1200.0|2400/2"),
        (Answer(1200), "wrong", "1199.9|1201|1.2"),
        (
            Answer(2 / 11),
            "right",
            "0.181|0.182|2/11 = 0.18|F1 = 2/11 ≈ 18%|P(y=1)=0.18|2*.1/1.1=.18",
        ),
        (Answer(2 / 11), "unsure", "2/11 = 0.5|0.5 = 0.18|2/11 = 0.2|2/11 ="),
        (Answer(2 / 11), "wrong", "1/3 = 0.33|0.189e1"),
        (Answer(180), "right", "£180|￡ 180.00|180 pounds|GBP 180|180元"),
        (Answer(180), "wrong", "£18|-£180"),
        (Answer(-1234.4), "right", "-£1,234|£-1,234.40"),
        (Answer(1.5), "right", "3:2|3 : 2|３：２|3 to 2|1.5:1|150 percent"),
        (Answer(1.5), "wrong", "2:3"),
        (Answer(6.02214076e23), "right", "6.022e23|6.02e23|6.022 × 10²³"),
        (Answer(6.02214076e23), "wrong", "6.022e22|6.1e23"),
        (Answer(1 - 0.9 - 0.1), "right", "0|0.0"),
        (Answer((1 - 0.9 - 0.1) / 7), "right", "0"),
        (Answer(1000.1 - 1000 - 0.1), "right", "0"),
        (Answer(0.5**50), "right", "8.9e-16"),
        (Answer(6.626e-34), "wrong", "0"),
        (Answer(1e-16), "wrong", "0"),
        (Answer(100), "unsure", "10²|1½"),
        (Answer(0.996), "right", "0.996|99.6%"),
        (Answer(0.996), "unsure", "1"),
        (Answer(0.996), "wrong", "0.99"),
        (Answer(0.0194), "right", "0.019|1.9%|1.94%"),
        (Answer(0.0194), "unsure", "0.02"),
        (Answer(0.0194), "wrong", "0"),
        (Answer(0.125), "right", "0.12|0.13"),
        (Answer(0.8004), "right", "0.8"),
        (Answer(-12.46), "right", "-12.5|−12.46"),
        (Answer(-12.46), "unsure", "-12"),
        (Answer(0.095), "right", "95/1,000"),
        (Answer(0), "wrong", "undefined|0.001|0/0"),
        (Answer(undefined), "right", "undefined|Undefined.|0/0|NaN|未定义"),
        (Answer(undefined), "wrong", "0|1"),
        (Answer(undefined, also=[(0, "by convention")]), "right", "0|undefined|0%"),
        (Answer(5 / 6, places=3), "right", "0.833"),
        (Answer(5 / 6, places=3), "unsure", "0.83"),
        (Answer(0.7, tolerance=0.02), "right", "0.68|0.72"),
        (Answer(0.7, tolerance=0.02), "wrong", "0.679|0.73"),
    ]
    cases = [
        (answer, response, mark) for answer, mark, texts in table for response in texts.split("|")
    ]
    results = mark_responses([case[:2] for case in cases])
    assert [
        (case, result)
        for case, result in zip(cases, results, strict=True)
        if result["mark"] != case[2]
    ] == []


def test_advice_names_what_the_response_lacks():
    cases = [
        (Answer(2 / 11), "0.2", "Give at least 2 decimal places"),
        (Answer(2 / 11), "0.183", "Check your last digit"),
        (Answer(2 / 3), "0.66", "Check your last digit"),
        (Answer(6.02214076e23), "6e23", "Give at least 3 significant figures"),
        (Answer(1.87e-19), "2e-19", "Give at least 2 significant figures"),
        (Answer(299_792_458), "2.998e8", "Give every digit"),
        (Answer(12), "12 cm", "with no unit"),
        (Answer(25), "25%", "without the % sign"),
        (Answer(0.25), "25", "add the % sign"),
        (Answer(2 / 11), "2/11 = 0.5", "not equal"),
    ]
    for (_, response, advice), result in zip(
        cases, mark_responses([case[:2] for case in cases]), strict=True
    ):
        assert advice in result.get("advice", ""), response


def test_small_values_are_not_treated_as_roundoff():
    rng = Random(4)
    values = [rng.uniform(1, 10) * 10.0 ** rng.randint(-40, -14) for _ in range(1000)]
    values += [
        float(f"{digits}e{exponent}") for digits in range(1, 100) for exponent in range(-22, -11)
    ]
    assert [value for value in values if Answer(value).list_expected()[0].value == 0] == []


def test_every_correct_rounding_passes_and_its_neighbours_do_not():
    rng, accepted, rejected = Random(2), [], []
    for _ in range(500):
        numerator = rng.randint(1, 5000)
        denominator = numerator + rng.randint(numerator // 50 + 1, 10 ** rng.randint(3, 7))
        answer, value = Answer(Fraction(numerator, denominator)), Decimal(numerator) / denominator
        for figures in (2, 3, 4, 6):
            rounded = Context(figures, ROUND_HALF_UP).plus(value)
            accepted += [(answer, f"{rounded:f}"), (answer, f"{100 * rounded:f}%")]
        two_figures = Context(2, ROUND_HALF_UP).plus(value)
        unit = Decimal(10) ** (value.adjusted() - 1)
        rejected += [
            (answer, f"{x:f}")
            for x in (two_figures - unit, two_figures + unit)
            if abs(x - value) > unit / 2
        ]
    assert {result["mark"] for result in mark_responses(accepted)} == {"right"}
    assert "right" not in {result["mark"] for result in mark_responses(rejected)}


def test_a_listed_mistake_gets_its_feedback_at_any_precision():
    answer = Answer(5 / 6, mistakes=[(2 / 3, "precision"), (1 / 6, "misses"), (10 / 12, "same")])
    results = mark_responses(
        [(answer, response) for response in ("0.67", "10/15", "0.7", "17%", "0.4", "5/6")]
    )
    explanations = [result.get("matched", {}).get("why") for result in results]
    assert explanations == ["precision", "precision", "precision", "misses", None, ""]


def test_the_rendered_answer_is_marked_correct():
    values = [1200, 5 / 6, 0.125, 0.99961, -12.46, 0.000123456, 1234.5678, 6.02214076e23, 1.602e-19]
    options = [{}, {"places": 5}, {"tolerance": 0.02}, {"tolerance": 3e-6}, {"tolerance": 0}]
    answers = [Answer(value, **option) for value in values for option in options]
    help_fragments = [
        render_parts(Content("", [Blank("", answer.list_expected())]))["help"] for answer in answers
    ]
    rendered = [re.search("<strong>(.*?)<", html)[1] for html in help_fragments]
    assert {result["mark"] for result in mark_responses(zip(answers, rendered, strict=True))} == {
        "right"
    }
    assert rendered[5:9] == ["0.833", "0.833333", "0.833", "0.8333333"]
    assert (rendered[35], rendered[40]) == ("6.022e23", "1.602e-19")


@pytest.mark.parametrize(
    "answer",
    [
        Answer(float("nan")),
        Answer("0.5"),
        Answer(1, places=-1),
        Answer(1, tolerance=-1),
        Answer(1, places=2, tolerance=0.1),
    ],
)
def test_an_invalid_answer_raises_a_data_error(answer):
    with pytest.raises(DataError):
        answer.list_expected()
