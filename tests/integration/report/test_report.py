import csv
import json
import random
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from openpyxl import Workbook

from lecturepages.cli import main
from lecturepages.export.scorm import create_scorm_package
from lecturepages.site.build import build_site
from lecturepages.support.interaction_lock import read_interaction_keys
from tests.support.courses import get_errors, write_files
from tests.support.marking_course import FILES, QUIZ

HOSTILE_TEXT = '=HYPERLINK("x")<script>alert(1)</script>'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = build_site(write_files(tmp_path_factory.mktemp("report") / "course", FILES))
    create_scorm_package(site)
    return site


@pytest.fixture(scope="module")
def tasks(site):
    return {task.id: task for page in site.pages for task in page.document.tasks}


@pytest.fixture
def run_report(site, tmp_path):
    def run_command(*files):
        arguments = ["--source", str(site.course.directory), "--out", str(tmp_path / "report.html")]
        assert main(["report", *map(str, files), *arguments]) == 0
        with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as stream:
            rows = {row["Student"]: row for row in csv.DictReader(stream)}
        return BeautifulSoup((tmp_path / "report.html").read_bytes(), "html.parser"), rows

    return run_command


def list_mistakes(page, task):
    rows = page.find(id=task.key).select(".mistakes tr")[1:]
    return [[cell.get_text().strip() for cell in row.select("td")] for row in rows]


def format_work_file(tasks, **answers):
    """Every entry claims to be done, which the report must not believe."""
    entries = {
        tasks[name].key: {"done": True, "work": last, "first": {"work": first, "isCorrect": True}}
        for name, (first, last) in answers.items()
    }
    return json.dumps({"format": "lecturepages-work", "version": 1, "title": "", "tasks": entries})


def test_work_files_are_marked_again_and_unreadable_ones_are_named(
    tasks, run_report, tmp_path, caplog
):
    half, third, _ = ({choice.key: "on"} for choice in tasks["choice"].choices)
    number = random.Random(7).randint(10, 999)
    files = {
        "Li Wei_1_assignsubmission_file/Marks - my work.json": format_work_file(
            tasks,
            choice=(third, half),
            recall=({"0": "2/3"}, {"0": "5/6"}),
            formula=({"0": "tp/(fp+tp)"}, {"0": "1-fn/(tp+fn)"}),
            double=({"seed": "7", "0": f"{number + 2}"}, {"seed": "7", "0": f"{2 * number}"}),
        ),
        "王芳_2_assignsubmission_file/a.json": format_work_file(
            tasks,
            choice=(half, half),
            recall=({"0": "0.67"}, {"0": HOSTILE_TEXT}),
            matrix=({"0": "10", "1": HOSTILE_TEXT}, {"0": "10", "1": "2"}),
        ),
        "Bo_3_assignsubmission_file/cut.json": '{"format": "lecturepages-work", "ver',
    }
    with ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    page, rows = run_report(tmp_path / "all.zip", tmp_path / "missing.json")

    totals = {name: (row["Right at first"], row["Right at last"]) for name, row in rows.items()}
    assert totals == {"Li Wei": ("0", "4"), "王芳": ("1", "2")}
    assert rows["王芳"]["Q3. Recall (last answer)"] == "'" + HOSTILE_TEXT
    assert rows["Li Wei"]["Q3. Recall (first answer)"] == "'2/3"
    titles = [heading.text for heading in page.select("section h3")]
    assert (titles[0], titles[-1]) == ("3. Recall", "1. Choice")
    assert list_mistakes(page, tasks["recall"]) == [["2", "0.666667", "That is the precision."]]
    assert list_mistakes(page, tasks["choice"]) == [["1", "A third", "You divided by three."]]
    assert list_mistakes(page, tasks["formula"])[0][2] == "That formula is the precision."
    assert list_mistakes(page, tasks["double"])[0][2] == "You added two."
    assert HOSTILE_TEXT in list_mistakes(page, tasks["matrix"])[0][1]
    assert page.select("svg") and page.select("math mfrac")
    assert not page.select("script, link, [src]")
    for name in ("cut.json", "missing.json"):
        assert name in caplog.text
        assert name in page.select_one(".warning").text


def create_interaction_rows(tasks):
    third = tasks["choice"].choices[1].key
    headings = ["First name / Last name", "Email address", "Attempt", "Score"]
    return [
        [*headings, *(f"Response {index}" for index in range(6))],
        [
            "Zoë",
            "z@x",
            1,
            50,
            f"A third [{third}]",
            "TP, Count [0] = 10 | FN, Count [1] = 5",
            *[""] * 4,
        ],
        ["Zoë", "z@x", 2, 50, "", "[0] = 10 | [1] = 2", "[0] = 83%", "", "", "[text] = a &lt; 2.0"],
        ["王芳", "w@x", 1, 10, "", "FN, Count [0] = 2 | TP, Count [1] = 10", "", "", "", ""],
    ]


@pytest.mark.parametrize(
    ("name", "separator", "encoding"),
    [("a.txt", "\t", "utf-8"), ("a.csv", ";", "utf-16"), ("a.xlsx", None, None)],
)
def test_interactions_report_in_each_format(tasks, run_report, tmp_path, name, separator, encoding):
    rows = [["Week 1"], [], *create_interaction_rows(tasks)]
    if separator:
        with (tmp_path / name).open("w", encoding=encoding, newline="") as stream:
            csv.writer(stream, delimiter=separator).writerows(rows)
    else:
        workbook = Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(tmp_path / name)
    page, students = run_report(tmp_path / name)
    marks = {name: row["Q2. Matrix (first mark)"] for name, row in students.items()}
    assert marks == {"Zoë": "0", "王芳": "1"}
    assert (students["Zoë"]["Right at first"], students["Zoë"]["Email address"]) == ("1", "z@x")
    assert students["Zoë"]["Q6. Why (first answer)"] == "a < 2.0"
    assert list_mistakes(page, tasks["matrix"]) == [["1", "FN, Count: 5", "That is FP."]]


def test_report_replaces_only_its_own_unmodified_files(site, tasks, run_report, tmp_path, capsys):
    (work_file := tmp_path / "a.json").write_text(format_work_file(tasks, why=({}, {"text": "So"})))
    run_report(work_file)
    run_report(work_file)
    (tmp_path / "report.csv").write_text("Moderated marks")
    command = ["report", str(work_file), "--source", str(site.course.directory), "--out"]
    assert main([*command, str(tmp_path / "report.html")]) == 1
    assert (tmp_path / "report.csv").read_text() == "Moderated marks"
    assert main([*command, str(site.course.directory / "static/report.html")]) == 1
    assert "would be published" in capsys.readouterr().err


def test_interaction_indexes_survive_inserted_and_removed_tasks(site, tasks, course):
    directory = course(FILES | {"scorm.lock": (site.course.directory / "scorm.lock").read_bytes()})
    new_question = ":::{question}\n:answer: 1\nNew\n:::\n\n"
    (directory / "quiz.md").write_text(new_question + QUIZ.partition(":::{question} Recall")[0])
    create_scorm_package(build_site(directory))
    *keys, new_key = read_interaction_keys(directory)
    assert keys == [task.key for task in tasks.values()]
    assert new_key not in keys


def test_invalid_formulas_are_errors_at_their_lines(course):
    questions = [
        ":expression: a +\nText",
        ":expression: a/b\nText\n- [ ] `1/(b/a)` Same.",
        ":expression: sqrt(a - 100)\nText",
        ":expression: a/b\n:variables: a\nText",
        "{answer}`n = 3` and {answer}`round(n / 2)`",
    ]
    files = {f"{index}.md": f":::{{question}}\n{text}\n:::" for index, text in enumerate(questions)}
    expected = [
        "0.md:2: 'a +' is not a formula.",
        "1.md:4: This mistake is equivalent",
        "2.md:2: 'sqrt(a - 100)' is rarely defined.",
        "3.md:2: 'b' is not among the :variables:.",
        "4.md:2: ValueError: round(n / 2) cannot follow",
    ]
    for error, start in zip(get_errors(course(files)), expected, strict=True):
        assert error.startswith(start)
