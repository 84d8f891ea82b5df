"""Timed release, the instructor's copy and graded questions, by markers as in test_privacy.py."""

import re
from itertools import count
from pathlib import Path

import pypdfium2
import pytest

from lecturepages.cli import main
from lecturepages.export.archive import create_site_zip
from lecturepages.export.moodle.bank import create_question_bank
from lecturepages.export.pdf.handout import create_pdf
from lecturepages.export.scorm import create_scorm_package
from lecturepages.export.single_file import create_single_file
from lecturepages.model.options import BuildOptions
from lecturepages.site.build import build_site
from lecturepages.site.stage_cache import StageCache
from lecturepages.site.summary import format_summary
from lecturepages.support.diagnostics import BuildError
from tests.integration.site.test_privacy import DEMO, GENERATOR, search_files
from tests.support.courses import get_errors, read_directory, write_files
from tests.support.decoding import find_markers
from tests.support.moodle_model import import_questions
from tests.support.notebooks import create_code_cell, create_notebook, create_text_cell

BEFORE = BuildOptions(is_strict=True, date="2027-02-28 23:59")
AFTER = BEFORE._replace(date="2027-03-01")
INSTRUCTOR = BEFORE._replace(is_instructor=True)
DATED = "---\npublish: 2027-03-01\n---\n"
QUESTION = "::::{{question}} {}\n:answer: 1\n{}\nOne?\n:::{{solution}}\n{}\n:::\n::::\n"
TRACEBACK = {"output_type": "error", "ename": "E", "evalue": "", "traceback": ["--> 1 x = '@D0'"]}
# A marker is Public, Dated, for the Instructor, Graded or Never built. A digit repeats one.
FILES = {
    "site.toml": """\
title = "T"
timezone = "Asia/Shanghai"
[[section]]
title = "@D"
pages = ["week5/*"]
publish = 2027-03-01
[[section]]
title = "@I"
pages = ["exam/*"]
publish = false
""",
    "index.md": "@P\n```{contents}\n```",
    "links.md": """\
[@P](later.md) [](later.md#part) <a href="week5/">@P</a> {ref}`label` {eq}`sum` {term}`recall`
[](notebook.ipynb) {download}`later.ipynb` [](script.py) [](exam/a.md) [](#working) [](#included)
[](tasks.md#marked) [](#note) ![](static/shared.png) <iframe src="later.html"></iframe>
[](week5/sheet.pdf) [](later.py) [](later.Rmd) [](later.pdf) [](later.html)
```{include} _part.md
```
```{include} week5/_part.md
```
""",
    "later.md": """\
---
title: @D
publish: 1 March 2027
---
(label)=
## Part
@D [Sheet](static/sheet.txt) ![](img/a.png) ![](static/shared.png) [More](_extra/a.md)
[Applet](static/applet/index.html)
$$x \\label{sum}$$
```{glossary}
recall
: @D
```
```{demo} later
```
:::{question} @D
:generate: later
:::
""",
    "later.ipynb": create_notebook(create_text_cell("@D")).decode(),
    "notebook.ipynb": create_notebook(create_text_cell(DATED + "# @D")).decode(),
    "week5/index.md": "---\npublish: 2020-01-01\n---\n# @D",
    "week5/_part.md": "@D",
    **dict.fromkeys(["week5/sheet.pdf", "later.Rmd", "later.pdf", "static/applet/a.png"], "@D"),
    "later.py": "# %% [markdown]\n# @D",
    "static/applet/index.html": '<link rel="stylesheet" href="a.css">@D',
    "static/applet/a.css": "p {background: url(a.png)} /* @D */",
    "_part.md": DATED + "(included)=\n## @D",
    "_extra/a.md": "@D",
    "exam/a.md": "# @I",
    "draft.md": "---\npublish: false\n---\n@I ![](static/draft.png)",
    "_drafts/a.md": "@I ![](b.png) ![](../static/drafts.png)",
    **dict.fromkeys(["_drafts/b.png", "static/draft.png", "static/drafts.png"], "@I"),
    "jekyll.md": "---\npublished: 2099-01-01\n---\n@P",
    "hugo.md": "+++\npublishDate = 2027-03-01T00:00:00+08:00\n+++\n@D",
    "solutions.md": "---\nsolutions: 2027-03-01\n---\n"
    "```{solution} one\n:label: working\n@D [Sheet](static/solutions.txt)\n```\n"
    + QUESTION.format("@P", ":solutions: true", "@D"),
    "tasks.md": QUESTION.format("@P", "", "@P")
    + QUESTION.format("@P", ":solutions: 2027/3/1\n> ::: {.solution}\n> @D\n> :::\n", "@D")
    + QUESTION.format("@P", ":solutions: false", "@I")
    + QUESTION.format("@G", ":graded:\n:id: marked\n![](static/graded.png)", "@G")
    + ":::{question} Generated\n:graded: true\n:generate: graded\n:::\n"
    "\n(note)=\n:::{instructor} @I\n@I\n:::\n::: notes\n@I\n:::\n::: {.hidden}\n@N\n:::\n"
    "::::{exercise} @P\n:solutions: 2027-03-01\n```python\nx = 0\n```\n```{cases}\nx\n```\n"
    ":::{solution}\n```python\nx = len('@D') // 99 + 1\n```\n:::\n::::\n\n## @I {.notes}\n@I",
    "cells.ipynb": create_notebook(
        create_text_cell("---\nsolutions: 2027-03-01\n---\n::: {.solution}"),
        create_code_cell("x = '@D0'"),
        create_text_cell(":::"),
        create_code_cell("'@P'", TRACEBACK),
    ).decode(),
    **dict.fromkeys(["img/a.png", "static/sheet.txt", "static/solutions.txt", "data/a.csv"], "@D"),
    "static/shared.png": "@P",
    "static/graded.png": "@G",
    "demos/later.py": DEMO.format(header="# @D", value="len((DATA / 'a.csv').read_text())"),
    "questions/later.py": GENERATOR.format("", "'@D'"),
    "questions/graded.py": GENERATOR.format("from questions._key import TEXT  # @N", "TEXT"),
    "questions/_key.py": "TEXT = '@G'",
}
FILES["site.toml"] += '[[section]]\npages = ["script.py"]\n'
FILES["script.py"] = "# %% [markdown]\n# ---\n# publish: 2027-03-01\n# ---\n# @D\n"
KINDS = "PDIGN"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    numbers = count(1)

    def create_marker(match):
        return f"SECRET{KINDS.index(match[1])}{match[2] or next(numbers)}X"

    files = {name: re.sub(f"@([{KINDS}])(0?)", create_marker, text) for name, text in FILES.items()}
    return write_files(tmp_path_factory.mktemp("release") / "course", files)


def get_markers(source, kinds):
    markers = search_files(read_directory(source))
    return {m for m in markers if KINDS[int(m.removeprefix("SECRET")[0])] in kinds}


@pytest.fixture(scope="module")
def early_site(source):
    return build_site(source, options=BEFORE)


def test_nothing_that_is_not_due_is_in_any_output(source, early_site):
    public = get_markers(source, "P")
    assert search_files(early_site.files) == public
    assert find_markers(create_site_zip(early_site)) == public
    assert find_markers(create_scorm_package(early_site)) == public
    assert find_markers((source / "scorm.lock").read_bytes()) <= public
    assert find_markers(create_single_file(early_site, "links")) <= public
    assert not [path for path in early_site.files if re.search("later|week5|presenter", path)]
    summary = format_summary(early_site)
    assert "later.md" in summary.partition("not yet due: ")[2].partition("\n")[0]
    assert "Next release: 2027-03-01 00:00 UTC+08:00" in summary


def find_pdf_markers(data):
    """In its text, and in what is not compressed: its metadata, outline and link targets."""
    text = "".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(data))
    return find_markers("".join(text.split()).encode()) | find_markers(data)


@pytest.mark.parametrize(("options", "kinds"), [(BEFORE, "P"), (AFTER, "PD"), (INSTRUCTOR, "PDI")])
def test_pdf_holds_only_what_is_due(source, options, kinds):
    # The pictures are markers and not images, for which the export warns.
    site = build_site(source, options=options._replace(is_strict=False))
    markers, allowed = find_pdf_markers(create_pdf(site)), get_markers(source, kinds)
    assert markers <= allowed
    pages_with_solutions = ["solutions.md", "tasks.md"] * options.is_instructor
    for name in ["index.md", "later.md", "draft.md", *pages_with_solutions]:
        assert markers >= allowed & find_markers((source / name).read_bytes()), name


@pytest.mark.parametrize("name", ["later", "draft"])
def test_pdf_of_a_withheld_page_is_refused(early_site, name):
    with pytest.raises(BuildError, match=name):
        create_pdf(early_site, name)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# %% [markdown]\n# ---\n# publish: 2999-01-01\n# ---", "This notebook is not due"),
        ("# %% [markdown]\n# :::{instructor}\n# A\n# :::", "This instructor note is private"),
        ('# %% tags=["remove-cell"]\nx = 1', "This removed cell is private"),
    ],
)
def test_script_with_private_cells_is_neither_linked_nor_included(course, text, expected):
    [error] = get_errors(course({"index.md": "[Script](a.py)", "a.py": text}))
    assert expected in error
    source = course({"index.md": "```{literalinclude} a.py\n```", "a.py": text})
    [error] = get_errors(source, strict=True)
    assert "so it is not included" in error


def test_paired_files_follow_their_page(course):
    solution = "::: {.solution}\nSECRET1X\n:::"
    files = {
        "index.md": "{download}`a.ipynb` [Module](a.py) [Script](b.py)",
        "a.ipynb": create_notebook(create_text_cell(solution)).decode(),
        "a.py": "x = 'PUBLIC1X'",
        "b.py": "# %%\nx = 'PUBLIC2X'",
    }
    site = build_site(course(files | {"a.md": "---\ndraft: true\n---\n"}))
    assert search_files(site.files) == {"PUBLIC1X", "PUBLIC2X"}
    [error] = get_errors(course(files | {"a.md": "---\nsolutions: false\n---\n" + solution}))
    assert "This solution is private" in error


def test_links_to_withheld_content_are_plain_text(early_site):
    [body] = [page.body for page in early_site.pages if page.path == "links.html"]
    assert not re.search("<a |<iframe|placeholder", body)
    assert body.count("(not yet published)") == 16 and " recall" in body


def test_the_date_releases_everything_also_with_a_warm_cache(source):
    cache = StageCache()
    for options, kinds in [(BEFORE, "P"), (AFTER, "PD"), (BEFORE, "P")]:
        assert search_files(build_site(source, cache, options=options).files) == get_markers(
            source, kinds
        )


def test_bank_separates_graded_questions_and_holds_nothing_early(source, early_site):
    bank = create_question_bank(early_site)
    assert find_markers(bank) - get_markers(source, "P") == get_markers(source, "G")
    categories = {name: q.get("category")[3] for name, q in import_questions(bank).items()}
    graded = {name for name, category in categories.items() if category == "Graded"}
    assert graded == {name for name in categories if name.startswith(("SECRET3", "Generated"))}
    assert len(graded) == 2 and set(categories.values()) == {"Graded", "Practice"}


def test_instructor_copy_has_all_but_graded_questions_and_is_marked(source):
    site = build_site(source, options=INSTRUCTOR)
    assert search_files(site.files) == get_markers(source, "PDI")
    documents = [site.files[page.path] for page in site.pages] + [create_single_file(site, "draft")]
    assert all(b"Instructor copy. Do not publish." in document for document in documents)
    lock = read_directory(source).get("scorm.lock")
    create_scorm_package(site)
    assert read_directory(source).get("scorm.lock") == lock


def test_site_date_withholds_solutions_from_site_and_bank(course):
    page = "---\nsolutions: true\n---\n" + QUESTION.format("Q", "", "SECRET1X")
    source = course({"site.toml": "solutions = 2027-03-01T00:00:00", "a.md": page})
    for options, expected in [(BEFORE, set()), (AFTER, {"SECRET1X"})]:
        site = build_site(source, options=options)
        assert search_files(site.files) == find_markers(create_question_bank(site)) == expected


def test_instructor_note_does_not_change_a_task_key(course):
    notes = ["", "\n:::{instructor}\nAsk twice.\n:::"]
    sites = (build_site(course({"a.md": QUESTION.format("Q", note, "S")})) for note in notes)
    assert len({site.pages[1].document.tasks[0].key for site in sites}) == 1


def test_broken_link_still_warns_and_unfinished_page_does_not(course):
    files = {"a.md": "[x](c.md) [x](b.md)", "b.md": "---\npublish: 2999-01-01\n---\n:::{note}"}
    [error] = get_errors(course(files), strict=True)
    assert error.startswith("a.md:1: There is no file c.md")


def test_generator_that_the_site_publishes_is_reported_in_the_bank(course, caplog):
    page = ":::{question} A\n:generate: g\n:::\n:::{question} B\n:generate: g\n:graded:\n:::"
    files = {"a.md": page, "questions/g.py": GENERATOR.format("", "'S'")}
    create_question_bank(build_site(course(files)))
    assert "Students can read questions/g.py" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "---\npublish: 01/03/2027\n---\n", "2: publish must be true or false, or a date"),
        ("a.md", "---\npublish:\n---\n", "2: publish must be"),
        ("a.md", "---\ntitle: A\n  publish: 2027-03-01\n---\n", "3: Remove the indentation"),
        ("a.md", "# A\n\npublish: 2027-03-01\n", "3: This belongs in front matter"),
        ("a.md", QUESTION.format("Q", ":solutions: soon", "S"), "3: :solutions: must be"),
        ("a.md", QUESTION.format("Q", ":graded: 5 marks", "S"), "3: :graded: takes no value"),
        ("a.md", QUESTION.format("Q", "\n:graded:", "S"), "4: Write options as"),
        ("a.md", ":::{note}\n:publish: 2027-03-01\nText\n:::", "2: {note} has no option"),
        ("site.toml", '[[section]]\npublish = "3/1/27"', "2: publish must be"),
        ("site.toml", "solutions = 2027", "1: solutions must be"),
        ("site.toml", '\ntimezone = "Asia/Beijing"', "2: timezone must be"),
    ],
)
def test_unreadable_release_stops_the_build(course, name, text, expected):
    [error] = get_errors(course({"index.md": "A", name: text}))
    assert error.startswith(f"{name}:{expected}")


def test_instructor_and_public_outputs_never_meet(course, tmp_path, monkeypatch, capsys):
    course({"a.md": QUESTION.format("Q", "", "S")})
    monkeypatch.chdir(tmp_path)

    def run_command(arguments):
        return main([*arguments.split(), "--source", "course"])

    assert run_command("build --instructor --out dist") == 1
    assert run_command("export questions --instructor --out exports/questions.xml") == 1
    for arguments in [
        *["build --instructor", "build --out public", "build --instructor --out parent/own"],
        *["export questions --instructor", "export questions --out public.xml"],
        "export questions --instructor --out own.xml",
    ]:
        assert run_command(arguments) == 0
    assert Path("dist-instructor/.gitignore").read_text() == "*\n"
    assert Path("exports/instructor/questions.xml").exists() and not Path("dist").exists()
    before = read_directory(tmp_path)
    capsys.readouterr()
    for arguments in [
        *["build --instructor --out public", "build --instructor --out public/own"],
        *["build --out parent/own", "build --out parent", "build --out dist-instructor"],
        *["export questions --instructor --out public.xml", "export questions --out own.xml"],
        "export single a --instructor --out course/static/a.html",
        "export questions --out course/static/a.xml",
    ]:
        assert run_command(arguments) == 1
        assert "Choose another --out" in capsys.readouterr().err
    assert read_directory(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("b.md", DATED, "unreleased page"),
        ("b.md", "---\ndraft: true\n---\n", "draft"),
        ("drafts/b.md", "B", "draft"),
        ("b.md", QUESTION.format("Q", ":solutions: false", "S"), "solution"),
        ("b.md", QUESTION.format("Q", ":graded:", "S"), "graded question"),
        ("b.md", "::: notes\nB\n:::", "instructor note"),
        ("b.md", "---\npublish: 2027-01-01\n---\n<!-- B -->", None),
    ],
)
def test_public_source_refuses_withheld_material(course, tmp_path, capsys, name, text, expected):
    source, out = course({"a.md": "A", name: text}), tmp_path / "out"
    arguments = ["--public-source", "--date", "2027-02-01", "--source", source, "--out", out]
    assert main(list(map(str, arguments))) == bool(expected)
    assert out.exists() != bool(expected)
    assert not expected or f"This {expected} is withheld" in capsys.readouterr().err
