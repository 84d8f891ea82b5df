import re
from pathlib import Path
from textwrap import dedent

import brotli
import pytest

from lecturepages.execution.executor import Executor
from lecturepages.execution.tasks import generate_variants
from lecturepages.site.build import build_site
from lecturepages.support.diagnostics import BuildError
from tests.support.sample_course import FILES, QUIZ


def get_tasks(site, path="quiz.html"):
    return next(page for page in site.pages if page.path == path).document.tasks


def test_each_question_is_a_typed_task_and_generated_ones_give_variants(course):
    site = build_site(course(FILES))
    tasks = get_tasks(site)
    assert [t.kind for t in tasks] == ["one", "several", "numbers", "numbers", "open", "generated"]
    assert [(c.label, c.is_correct) for c in tasks[0].choices] == [
        ("Very likely", False),
        ("Probably not", True),
    ]
    [blank] = tasks[2].content.blanks
    assert [(e.value, e.is_correct) for e in blank.expected] == [(10 / 12, True), (10 / 15, False)]
    assert blank.expected[0].margin == pytest.approx(0.005)
    assert [b.label for b in tasks[3].content.blanks] == [
        "ill, Recall",
        "ill, Odds",
        "none, Recall",
    ]
    results = generate_variants(Executor(site.course), tasks[5].file, range(5))
    assert len({variant.prompt for variant in results}) == 5
    for variant in results:
        a, b = map(int, re.findall(r"<td>(\d+)</td>", variant.prompt))
        assert variant.blanks[0].expected[0].value == a + b
    assert results[0].prompt in site.files["quiz.html"].decode()
    assert b"SECRET" not in site.files[f"assets/{site.config['search']}"]


def test_solutions_false_removes_solutions_from_every_file(course):
    assert build_site(course(FILES)).files["quiz.html"].count(b"SECRET") == 4
    site = build_site(course(FILES | {"site.toml": "solutions = false"}))
    assert [name for name, data in site.files.items() if b"SECRET" in data] == []
    code = brotli.decompress(
        site.files[f"assets/{site.config['runtime']['bundles']['course']['file']}"]
    )
    assert b"SECRET" not in code
    assert b"The level is" in code
    html = site.files["quiz.html"].decode()
    assert 'class="solution"' not in html
    assert "Count people." in html
    assert "That is the precision." in html


def test_solutions_false_publishes_only_goal_modules(course):
    files = FILES | {
        "site.toml": "solutions = false",
        "questions/working.py": FILES["questions/sums.py"].replace("def question", "def make"),
        "questions/sums.py": "from questions.working import make as question",
    }
    modules = build_site(course(files)).dependencies.modules
    assert [file.name for file in modules if file.parent.name == "questions"] == ["high.py"]
    both = "from questions.sums import question\n" + dedent(FILES["questions/high.py"])
    with pytest.raises(BuildError, match=r"goal\.md:\d+: With solutions = false, define goal in"):
        build_site(course({"questions/high.py": both}))


def test_task_key_changes_only_with_its_wording(course):
    def get_keys(text):
        return [task.key for task in get_tasks(build_site(course(FILES | {"quiz.md": text})))]

    before = get_keys(QUIZ)
    edited = QUIZ.replace("Some text.", ":::{question}\n:answer: 1\nNew?\n:::")
    edited = edited.replace("Count people.", "Count.").replace("Are you ill", "Are you\nill")
    assert get_keys(edited)[1:] == before
    assert set(before) - set(get_keys(QUIZ.replace("Why?", "How?"))) == {before[4]}


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("Why?", 1, "needs choices, an :answer: or a {solution}"),
        ("- [ ] a\n- [ ] b", 1, "Mark the right choice"),
        ("- [x] a", 1, "at least two choices"),
        ("- [x] a\n- b", 3, "Start every item"),
        ("- [x] a\n- [ ] a", 3, "in the list already"),
        (":anser: 1", 2, "Did you mean 'answer'"),
        (":answer: recal", 2, "NameError"),
        (":answer: Paris", 2, "not defined. Write a number as Python does"),
        (":answer: New York", 2, "For an answer in words, give choices"),
        (":answer: 'yes'", 2, "must be a number, not 'yes'. Write a number"),
        ("Is it {answer}`50%`?", 2, "such as 0.5"),
        (":answer: 1/2\n- [ ] `0.5` Why.", 3, "equals the right answer"),
        (":answer: 1/2\n- [ ] 0.4 Why.", 3, "in backticks"),
        (":answer: 1/2\n- [ ] `0.4`", 3, "say why"),
        (":answer: 1\n:poll: javascript:go()", 3, "must be an address"),
        (":answer: 1\n:id: a b", 3, "letters, digits"),
        (":places: 2\n- [x] a\n- [ ] b", 2, "does not go with"),
        ("{answer}`1`\n\nand {answer}`1/0`", 4, "ZeroDivisionError"),
        ("{answer}`1`\n- [ ] `2` for `3` Why.", 3, "No box has"),
        ("{answer}`1` {answer}`2`\n- [x] `0` Why.", 3, "which box accepts"),
        (":generate: sum", 2, "Did you mean 'sums'"),
        (":goal: high", 1, "below its demo"),
        (":answer: 1\n::::\n::::{question}\n:answer: 2", 4, "Line 1 has the same wording"),
        (":answer: 1\n::::\n::::{hint}", 4, "inside a question"),
        (":answer: 1\n:::{question} Inner\n:answer: 2\n:::", 3, "cannot hold"),
    ],
)
def test_invalid_question_gives_a_located_error(course, body, line, message):
    files = {"a.md": f"::::{{question}}\n{body}\n::::", "questions/sums.py": ""}
    with pytest.raises(BuildError, match=rf"a\.md:{line}: .*{re.escape(message)}"):
        build_site(course(files))


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "questions/sums.py",
            "rng.randint(1, 999)",
            "1 // rng.randint(0, 3)",
            r"sums.py:5: ZeroDivision",
        ),
        ("questions/sums.py", "rng.randint(1, 999)", "__import__('random').random()", "from rng"),
        ("questions/sums.py", "def question", "def other", "needs `def question"),
        ("questions/high.py", "> 7", "> 1", "met before the student"),
        ("goal.md", "level=8", "level=7", "does not meet the goal. The level is 7"),
        ("goal.md", "level=8", "levl=8", "Did you mean 'level'"),
    ],
)
def test_build_validates_generators_and_goals(course, file, old, new, message):
    with pytest.raises(BuildError, match=message):
        build_site(course(FILES | {file: FILES[file].replace(old, new)}))


def test_caret_in_an_answer_gives_a_warning(course, caplog):
    build_site(course({"a.md": ":::{question}\n:answer: 10**3\n- [ ] `10^2` Why.\n:::"}))
    assert re.findall(r"a\.md:(\d+): .* write \*\*", caplog.text) == ["3"]


def test_manual_examples_build(course):
    manual = (Path(__file__).parents[3] / "docs" / "questions.md").read_text(encoding="utf-8")
    page = re.sub(r"\]\([\w-]+\.md.*?\)", "](#top)", manual)  # The other pages are not built.
    tasks = get_tasks(build_site(course({"quiz.md": page})))
    assert len(tasks) == len(re.findall(r"^:+\{question\}", manual, re.M))


def test_inline_field_is_labelled_by_adjacent_words(course):
    text = """
        :::{question}
        Count. The **mean** $\\mu$ is {answer}`1`, and the spread is {answer}`2`.
        {answer}`3` cases are left. Why?

        {answer}`4`
        :::
    """
    [task] = get_tasks(build_site(course({"quiz.md": text})))
    labels = ["The mean μ is …", "and the spread is …", "… cases are left", "Box 4"]
    assert [blank.label for blank in task.content.blanks] == labels
