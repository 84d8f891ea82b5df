"""The same responses go through the page's TypeScript and through a model of Moodle."""

import re
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from html import unescape
from random import Random

import pytest
from bs4 import BeautifulSoup

from lecturepages.export.moodle.bank import create_question_bank
from lecturepages.site.build import build_site
from tests.support.deno_scripts import run_script
from tests.support.moodle_model import (
    get_fields,
    get_text,
    grade_response,
    import_questions,
    parse_xml,
)

KEYWORDS = ["undefined", "Undefined", "NaN", "infinity", "-inf", "no idea"]
# Each is the body of a question, with responses that must pass and responses that must fail.
CASES = {
    "cancellation": (":answer: 1 - 0.9 - 0.1", "0|0.0|-0", "0.001|1"),
    "scaled cancellation": (":answer: (1e6 + 0.1 - 1e6 - 0.1) * 7", "0", "1"),
    "named cancellation": (":answer: 1 - p - 0.1", "0", "0.001"),
    "trigonometry": (":answer: math.cos(math.pi / 2)", "0", "1"),
    "tiny power": (":answer: half ** 50", "8.9e-16|8.88e-16", "0|8e-16"),
    "tiny quotient": (":answer: 1 / 2**52", "2.2e-16", "0"),
    "charge": (":answer: 1.602e-19", "1.6e-19|1.602E-19|1.6x10^-19", "0|1.7e-19"),
    "planck": (":answer: 6.62607e-34", "6.6e-34|6.63e-34|6.626E-34", "0|7e-34|6.6e-33"),
    "avogadro": (":answer: 6.02214076e23", "6.022e23|6.02e23|6.02214076e23", "6e23|6.03e23|6.022"),
    "light": (":answer: 2.99792458e8", "2.998e8|3.00e8|299792458", "2.99e8"),
    "pairs": (":answer: 2000 * 1999 / 2", "1999000|1,999,000", "2000000|1999001"),
    "long integer": (":answer: 10**13 + 1", "10000000000001", "10000000000000"),
    "truncated": (":answer: 2/11", "0.18|0.181|0.182|0.1818", "0.2|0.19|0.183|0.176"),
    "near mistake": (":answer: 5/6\n- [ ] `0.836` Nearly.", "0.83|0.833", "0.836|0.834"),
    "zero or undefined": (
        ":answer: 0\n- [x] `undefined` Also right.",
        "0|0.0|.0|0.000|0%|0/40|undefined|0/0",
        "0.05|1|10|0.5%",
    ),
    "undefined or zero": (":answer: undefined\n- [x] `0` By convention.", "0.0|undefined", "0.01"),
    "undefined mistake": (
        ":answer: 17/19\n- [ ] `undefined` It is defined.",
        "0.89|.895|0.894736|89.5%|340/380",
        "undefined|0.9|0.894%|0.894/2|0.894e5|89.47",
    ),
    "zero is defined": (":answer: 0\n- [ ] `undefined` It is defined.", "0|0/4", "0/0"),
    "infinite": (":answer: -math.inf\n- [ ] `-12.46` Finite.", "-inf", "inf|-12.5"),
    "large or undefined": (":answer: 6.022e23\n- [ ] `undefined` No.", "6.02e23|6.022e+23", "6e23"),
    "proportion": (":answer: 2/8\nWhat percentage of 8 is 2?", "25%|25|0.25|1/4", "0.25%|26%"),
    "percentage": (":answer: 25\nWhat percentage of 8 is 2?", "25%|25|25.0 %", "26|2.5"),
    "sign required": (
        ":answer: 0.98\nIn percent?\n\n- [ ] `98` Add the % sign.",
        "98%|0.98",
        "98",
    ),
    "fraction": (":answer: 1\nYou can type fractions.", "1|3/3|1.00|100%", "1/3|1%|1.1"),
    "negative fraction": (":answer: -1/8\nAs a fraction.", "-1/8|-0.12|-.13|-0.1250", "1/8|0.125"),
    "tolerance": (":answer: 0.7\n:tolerance: 0.02", "0.68|0.72", "0.679|0.721"),
    "text tolerance": (
        ":answer: 0.01\n:tolerance: 0.02\nWhat fraction?",
        "-0.01|0|0.03|0.02999|3%",
        "-0.011|0.0301",
    ),
    "places": (":answer: 0.0004\n:places: 1", "0|0.0|0.0004", "0.1"),
}
SETUP = "```{setup}\nimport math\np, half = 0.9, 0.5\n```\n"


def read_page_fields(form):
    """The expected values of each box, from the attributes that the browser reads."""
    fields = {}
    for source in form.select("[data-for]"):
        value = source["data-value"].replace("inf", "Infinity")
        fields.setdefault(source["data-for"], []).append(
            {
                "value": None if value == "undefined" else value,
                "places": int(source["data-places"]) if source.has_attr("data-places") else None,
                "tolerance": float(source["data-tolerance"]),
                "right": source.has_attr("data-right"),
                "has_feedback": bool(source.contents),
            }
        )
    return list(fields.values())


def pair_fields(site):
    """Each box of a fixed question, as (question name, page's field, Moodle's field)."""
    forms = [
        form
        for page in site.pages
        if page.document.tasks
        for form in BeautifulSoup(site.files[page.path], "html.parser").select(
            "[data-question=numbers]"
        )
    ]
    questions = [
        question
        for question in parse_xml(create_question_bank(site))
        if question.get("type") in ("numerical", "cloze")
        and ", variant " not in question.findtext("name/text")
    ]
    return [
        (question.findtext("name/text"), *fields)
        for form, question in zip(forms, questions, strict=True)
        for fields in zip(read_page_fields(form), get_fields(question), strict=True)
    ]


def generate_responses(page_field, is_text):
    """Roundings, truncations and near misses, in each notation that the instruction allows."""
    responses = {*KEYWORDS, "0", "0.0", "1"}
    for expected in page_field:
        if expected["value"] is None or not (value := Decimal(expected["value"])).is_finite():
            continue
        # Text fields list only the roundings of such values: CASES has them.
        if is_text and not 1e-4 < abs(value) < 1e6:
            continue
        for figure_count in range(1, 6):
            for mode in (ROUND_HALF_UP, ROUND_DOWN):
                rounded = Context(figure_count, mode).plus(value)
                unit = Decimal(1).scaleb(value.adjusted() + 1 - figure_count)
                for number in (rounded + offset * unit for offset in (-6, -5, -1, 0, 1, 5, 6)):
                    if -8 < value.adjusted() < 15:
                        responses |= {f"{number:f}", *[f"{number.scaleb(2):f}%"] * is_text}
                    else:
                        responses.add(f"{number:e}")
        fraction = Fraction(value).limit_denominator(10_000)
        if is_text and abs(fraction - Fraction(value)) < 1e-12:
            responses.add(f"{fraction.numerator}/{fraction.denominator}")
    return sorted(responses)


def find_disagreements(fields):
    """The responses whose marks differ, or whose explanation only the page gives."""
    cases = [
        (name, response, page_field, moodle_field)
        for name, page_field, moodle_field in fields
        for response in generate_responses(page_field, moodle_field[0].tolerance is None)
    ]
    results = run_script("mark.ts", [case[1:3] for case in cases])
    assert {result["mark"] for result in results} == {"right", "wrong", "unsure"}
    disagreements = []
    for (name, response, _, moodle_field), result in zip(cases, results, strict=True):
        is_correct, feedback = grade_response(moodle_field, response)
        matched = result.get("matched", {})
        is_exact = response in KEYWORDS or response == matched.get("value")
        lost_feedback = is_exact and matched.get("has_feedback") and not feedback
        if is_correct != (result["mark"] == "right") or lost_feedback:
            disagreements.append((name, response, result["mark"], is_correct, feedback))
    return disagreements


def render_questions(bodies):
    return "\n".join(f":::{{question}} {name}\n{body}\n:::" for name, body in bodies.items())


def test_page_and_bank_give_the_expected_marks(course):
    page = SETUP + render_questions({name: case[0] for name, case in CASES.items()})
    fields = pair_fields(build_site(course({"a.md": page})))
    cases = [
        (name, response, is_correct, page_field, moodle_field)
        for name, page_field, moodle_field in fields
        for is_correct, responses in zip((True, False), CASES[name][1:], strict=True)
        for response in responses.split("|")
    ]
    results = run_script("mark.ts", [(case[1], case[3]) for case in cases])
    marks = [
        (name, response, is_correct, result["mark"] == "right", grade_response(field, response)[0])
        for (name, response, is_correct, _, field), result in zip(cases, results, strict=True)
    ]
    assert [mark for mark in marks if len(set(mark[2:])) > 1] == []
    assert find_disagreements(fields) == []
    moodle_fields = {name: field for name, _, field in fields}
    feedback = grade_response(moodle_fields["undefined mistake"], "undefined")
    assert feedback == (False, "<p>It is defined.</p>")


@pytest.mark.parametrize("prompt", ["How much?", "You can type fractions."])
def test_page_and_bank_agree_on_random_answers(course, prompt):
    rng = Random(1)
    values = [f"{rng.randint(-300, 900)}/{rng.choice([7, 8, 13, 200, 997])}" for _ in range(25)]
    bodies = {f"Q{index}": f":answer: {value}\n{prompt}" for index, value in enumerate(values)}
    site = build_site(course({"a.md": render_questions(bodies)}))
    assert find_disagreements(pair_fields(site)) == []


def test_page_and_bank_agree_on_the_real_course(site):
    assert find_disagreements(pair_fields(site)) == []


def test_no_question_forbids_a_notation_that_its_prompt_offers(site):
    texts = [get_text(question) or "" for question in parse_xml(create_question_bank(site))]
    offering = [text for text in texts if re.search("can type fractions|or a percentage wi", text)]
    assert len(offering) == 3
    assert [text for text in offering if "Use no fractions" in text] == []


@pytest.mark.slow
def test_many_mistakes_do_not_overflow_moodles_cloze_parser(course):
    mistakes = "".join(f"- [ ] `{index}/97` Mistake {index}.\n" for index in range(1, 41))
    page = render_questions({"Q": f":answer: 5/6\nWhat fraction?\n\n{mistakes}"})
    [(_, _, field)] = fields = pair_fields(build_site(course({"a.md": page})))
    assert len(field) <= 600
    assert grade_response(field, "1/97") == (False, "<p>Mistake 1.</p>")
    assert [item for item in find_disagreements(fields) if item[2] == "right" or item[3]] == []


def test_whitespace_survives_moodles_parser(course):
    code = "import numpy as np\nfor i in range(3):\n    print(a[b[i]]> 0, '<' '>')\n"
    page = f":::{{question}} Q & Á\n:answer: 1\n```python\n{code}```\n*a* *b*\n:::"
    question = import_questions(create_question_bank(build_site(course({"a.md": page}))))["Q & Á"]
    text = unescape(re.sub("<[^>]*>", "", get_text(question)))
    assert code in text
    assert "a b" in text


def test_the_parser_model_drops_whitespace_between_entities():
    assert parse_xml(b"<a>x &lt; &gt;\n&amp; y</a>").text == "x <>& y"
