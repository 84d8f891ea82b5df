import base64
import html
import re

import pytest

from lecturepages.cli import main
from lecturepages.export.moodle.bank import create_question_bank
from lecturepages.model.options import BuildOptions
from lecturepages.site.build import build_site
from lecturepages.support.diagnostics import BuildError
from tests.support.moodle_model import (
    CLOZE_FIELD,
    get_fields,
    get_text,
    grade_response,
    import_questions,
    parse_xml,
)
from tests.support.sample_course import FILES

GRADES = [0, 1, 0.9, 5 / 6, 0.8, 0.75, 0.7, 2 / 3, 0.6, 0.4, 0.3, 0.05]
GRADES += [1 / n for n in range(2, 11)]


def test_each_kind_is_marked_as_in_the_page_and_keeps_its_solution(course, tmp_path, caplog):
    source, out = course(FILES | {"site.toml": "title='S'\nsolutions=false"}), tmp_path / "q.xml"
    assert main(["export", "questions", "--source", str(source), "--out", str(out)]) == 0
    assert "Goals and exercises left out, as Moodle cannot run them: 1" in caplog.text
    bank = import_questions(out.read_bytes())
    kinds = {"Ill?": "multichoice", "Rates": "multichoice", "Recall": "numerical"}
    kinds |= {"Table": "cloze", "Explain": "essay"}
    assert {n: q.get("type") for n, q in bank.items() if "variant" not in n} == kinds
    ill, rates = bank["Ill?"], bank["Rates"]
    assert ill.get("category") == ["$course$", "top", "S", "Practice", "Quiz"]
    assert [a.get("fraction") for a in ill.iter("answer")] == ["0", "100"]
    assert [a.get("fraction") for a in rates.iter("answer")] == ["50", "-100", "50"]
    assert (ill.findtext("single"), rates.findtext("single")) == ("true", "false")
    assert ill.findtext("shuffleanswers") == "false"  # Without it, Moodle would shuffle.
    assert r"\(P(a|b)\)" in ill.findtext("answer/feedback/text")
    assert len(ill.findall("hint")) == 2
    assert "SECRET working" in ill.findtext("generalfeedback/text")
    assert "SECRET model answer" in bank["Explain"].findtext("graderinfo/text")

    [recall] = get_fields(bank["Recall"])
    assert [grade_response(recall, x)[0] for x in (0.83, 0.833, 0.84, 0.8)] == [
        True,
        True,
        False,
        False,
    ]
    assert grade_response(recall, 0.67) == (False, "<p>That is the precision.</p>")
    recall, odds, none = get_fields(bank["Table"])
    assert grade_response(recall, 0.17) == (False, "<p>Those are the misses.</p>")
    typed = [(recall, 0.83), (odds, "infinity"), (none, "undefined"), (none, "0"), (none, "1")]
    assert [grade_response(*each)[0] for each in typed] == [True, True, True, True, False]

    sums = [question for name, question in bank.items() if "variant" in name]
    assert len({get_text(question) for question in sums}) == 20
    output = b"".join(build_site(source).files.values())
    for question in sums:
        a, b = map(int, re.findall(r"<td>(\d+)</td>", get_text(question)))
        assert f"<td>{a}</td><td>{b}</td>".encode() not in output
        assert question.get("category")[3:] == ["Practice", "Quiz", "Variants of Sums"]
        assert "<strong>up</strong>" in get_text(question)
        assert grade_response(*get_fields(question), a + b)[0]
        assert grade_response(*get_fields(question), a - b) == (
            False,
            "<p>You &lt;subtracted&gt;.</p>",
        )


SPECIAL_CHARACTERS_PAGE = r"""
# A/B \<b ]]> /

$\newcommand{\norm}[2][2]{\|#2\|_#1}$

:::{question} Text
`{1:SA:=x}`, `{#1}`, \\\( and {answer}`1/3` ![dot](图.svg) [back](index.md) $\twice{a<b}\norm{x}$

- [ ] `2` a~b} #c &amp; \<i> $\{\orange{x}\}$ ![dot](图.svg)
:::

:::{question} Near
:answer: 5/6
Which?

- [ ] `0.836` Nearly.
- [ ] `0.83` Rounded.
:::
"""


@pytest.mark.parametrize("url", ["", "https://example.org/c/"])
def test_text_is_escaped_and_macros_images_and_links_are_exported(course, url):
    macros = "[macros]\ntwice = '\\once{#1}\\once{#1}'\nonce = '(#1)'\nunused = 'u'"
    files = {
        "site.toml": f"url = '{url}'\n{macros}",
        "a.md": SPECIAL_CHARACTERS_PAGE,
        "图.svg": "<svg/>",
    }
    bank = import_questions(create_question_bank(build_site(course(files))))
    question = bank["Text"]
    assert question.get("category")[3:] == ["Practice", "A/B ＜b ]]> /"]
    [box] = get_fields(question)
    outside = CLOZE_FIELD.sub("", get_text(question))
    assert not re.search(r"\{#\d+\}", outside)
    assert "<code>{1:SA:=x}</code>, <code>{#1}</code>" in html.unescape(outside)
    assert re.findall(r"\\\((.*?)\\\)", html.unescape(outside)) == [
        r"\def\once#1{(#1)}\newcommand\norm[2][2]{\|#2\|_#1}"
        r"\def\twice#1{\once{#1}\once{#1}}\twice{a<b}\norm{x}"
    ]
    assert ('<a href="https://example.org/c/index.html">' if url else "<a>") in outside
    file = question.find("questiontext/file")
    assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in outside
    assert base64.b64decode(file.text) == b"<svg/>"
    assert grade_response(box, 2)[1].startswith(
        r"<p>a~b} #c &amp; &lt;i&gt; \(\def\orange#1{{\color{##b84f00}{#1}}}\{\orange{x}\}\) "
        '<img src="data:image/svg+xml;base64,PHN2Zy8+"'
    )
    [near] = get_fields(bank["Near"])
    assert [grade_response(near, x)[0] for x in (0.83, 0.833, 0.836)] == [True, True, False]


def test_the_real_course_meets_moodles_rules(site):
    data = create_question_bank(site)
    assert not re.search(rb"data-formula|htmlData|&lt;input|href=\"(term|ref):", data)
    questions = [q for q in parse_xml(data) if q.get("type") != "category"]
    tasks = [task for page in site.pages for task in page.document.tasks]
    fixed_kinds = ("one", "several", "numbers", "open", "expression")
    fixed = [task for task in tasks if getattr(task, "kind", "") in fixed_kinds]
    assert sum(", variant " not in q.findtext("name/text") for q in questions) == len(fixed)
    for question in questions:
        assert question.findtext("name/text")
        shares = [float(answer.get("fraction")) / 100 for answer in question.iter("answer")]
        assert all(min(abs(abs(share) - grade) for grade in GRADES) < 1e-6 for share in shares)
        if question.get("type") == "multichoice":
            assert len(shares) >= 2
            assert sum(share for share in shares if share > 0) == pytest.approx(1, abs=1e-6)
        elif question.get("type") != "essay":
            assert get_fields(question)
            for box in get_fields(question):
                displayed = next(item.answer for item in box if item.is_correct)
                assert grade_response(box, displayed)[0]


def test_reference_to_the_page_in_any_part_gives_a_warning(course, caplog):
    parts = {
        "plain": "- [x] Democracy\n- [ ] Above 1",
        "prompt": ":answer: 1\nRead the table\n*above*.",
        "hint": ":answer: 1\n:::{hint}\nTry the demo.\n:::",
        "solution": ":::{solution}\nSee the chart below.\n:::",
        "choice": "- [x] A\n  As the demo shows.\n- [ ] B",
        "mistake": ":answer: 1\n- [ ] `2` See the example above.",
        "footnote": ":answer: 1\nWhich?^[In metres.]",
        "variant": ":generate: one",
    }
    files = {f"{name}.md": f"::::{{question}}\n{part}\n::::" for name, part in parts.items()}
    files["questions/one.py"] = """
        from pycore.practice import Variant
        def question(rng):
            return Variant(str(rng.random()), 1, hints=["Use the demo."])
    """
    create_question_bank(build_site(course(files)))
    warned = re.findall(r"(\w+)\.md:1\b", caplog.text)
    assert sorted(warned) == sorted(parts.keys() - {"plain"})
    assert "says 'table above'" in caplog.text


def test_links_in_withheld_solutions_are_validated(course):
    def export_bank(solution):
        page = f"::::{{question}} Q\n:::{{solution}}\n{solution}\n:::\n::::"
        files = {"site.toml": "solutions = false", "a.md": page}
        return import_questions(
            create_question_bank(build_site(course(files), options=BuildOptions(is_strict=True)))
        )

    feedback = export_bank("$$x \\label{e}$$\n\nBy \\eqref{e}.")["Q"].findtext(
        "generalfeedback/text"
    )
    assert "By <a>(1)</a>." in feedback
    with pytest.raises(BuildError, match=r"a\.md:3: There is no file lost\.png"):
        export_bank("![](lost.png)")


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("# Words", "no question to export"),
        (":::{question}\nAll?\n\n" + "".join(f"- [x] {n}\n" for n in range(11)) + ":::", "a.md:1"),
    ],
)
def test_unsupported_bank_is_rejected(course, page, message):
    with pytest.raises(BuildError, match=message):
        create_question_bank(build_site(course({"a.md": page})))


def test_question_shows_the_equations_that_it_refers_to(course):
    question = (
        "::::{question} Q\n:answer: 1\nUse \\eqref{one}.\n"
        ":::{solution}\nBy \\eqref{one}, $c \\overset{\\eqref{two}}{=} d$.\n:::\n::::"
    )
    files = {
        "a.md": "$$a = 1 \\label{one}$$",
        "b.md": f"$$x \\label{{x}}$$\n\n$$b = 2 \\label{{two}}$$\n\n{question}",
    }
    element = import_questions(create_question_bank(build_site(course(files))))["Q"]
    displayed = re.compile(r"\\\[(.*?)\s*\\tag\{(\d)\}\\\]")
    assert displayed.findall(element.findtext("questiontext/text")) == [("a = 1", "1")]
    assert displayed.findall(element.findtext("generalfeedback/text")) == [("b = 2", "2")]
