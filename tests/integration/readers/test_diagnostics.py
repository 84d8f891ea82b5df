"""Every error has its file, line, cause and likely fix, and one run reports them all."""

import pytest

from lecturepages.cli import main
from tests.support.courses import LINE_DEMO, get_errors, read_cases, read_directory, write_files

CASES = read_cases("errors.txt")
ALTAIR = LINE_DEMO.replace("Axis, Plot", "Axis, Plot, alt, table").replace(
    'plot.of(plot.line("line", "orange"))', "CHART"
)
BAD_DEMOS = {
    "untyped": (
        ALTAIR.replace("CHART", 'table("line").mark_line().encode(x="x")'),
        "11: ValueError: The column 'x' needs a type. Write 'x:Q' for numbers, or 'x:N' for names.",
    ),
    "unmarked": (
        ALTAIR.replace("CHART", 'table("line").encode(x="x:Q")'),
        "11: ValueError: A chart has no mark. Add one, such as .mark_point().",
    ),
    "fetches": (
        ALTAIR.replace("CHART", 'alt.Chart("data/a.csv").mark_line()'),
        "11: ValueError: A chart cannot fetch its data. Read it in frame(), and use table(NAME).",
    ),
    "raises": (
        LINE_DEMO.replace("[0, s.slope]", "[0, s.slop]"),
        "8: AttributeError: 'Settings' object has no attribute 'slop'. Did you mean 'slope'?",
    ),
    "column": (
        LINE_DEMO.replace('"y": [', '"yy": ['),
        "11: ValueError: The table 'line' has no column 'y'. Did you mean 'yy'?",
    ),
    "syntax": (LINE_DEMO.replace("frame(s):", "frame(s)"), "7: SyntaxError: expected ':'"),
    "empty": ("", "1: A demo needs `class Settings(State)` and `def frame(s)`, or `@interact`."),
    "pyodide": (
        LINE_DEMO.replace("\n\nclass", "\nimport lecturepages\nclass"),
        "3: This fails in the browser. ModuleNotFoundError: No module named 'lecturepages'. "
        "Import it inside charts(), which only the build calls.",
    ),
}


@pytest.fixture(scope="module")
def errors_by_file(tmp_path_factory):
    """What one build says about a course that has every mistake."""
    files = {f"case {n}.md": source_text for n, (source_text, _) in enumerate(CASES.values())}
    files |= {f"demos/{name}.py": code for name, (code, _) in BAD_DEMOS.items()}
    files |= {
        "demos/line.py": LINE_DEMO,
        "good.md": "## Part\n\n$\\newcommand{\\mine}{m} \\mine \\vx$",
        "draft.md": "---\ndraft: true\n---\n",
        "plot.png": "",
        ".secret": "",
        "templates/footer.html": "<p>\n{% if credit %}\n{% endfi %}",
        "site.toml": """\
titel = "A"
solutions = 2027
credit = "[Us](about.pdf)"
[macros]
vx = 'x'
b = "\\beta"
[[section]]
pages = ["god.md"]
url = "https://example.org/"
""",
    }
    lines = get_errors(
        write_files(tmp_path_factory.mktemp("errors") / "course", files), strict=True
    )
    return lambda file: [line.partition(":")[2] for line in lines if line.startswith(f"{file}:")]


@pytest.mark.parametrize(("number", "title"), list(enumerate(CASES)))
def test_page_error_has_expected_line_and_message(errors_by_file, number, title):
    assert errors_by_file(f"case {number}.md") == CASES[title][1].splitlines()


@pytest.mark.parametrize("name", BAD_DEMOS)
def test_demo_error_has_expected_line_and_message(errors_by_file, name):
    assert errors_by_file(f"demos/{name}.py") == [BAD_DEMOS[name][1]]


def test_settings_errors_have_expected_lines(errors_by_file):
    assert errors_by_file("site.toml") == [
        "1: There is no setting 'titel'. Did you mean 'title'?",
        "2: solutions must be true or false, or a date such as 2027-03-01 or 2027-03-01 09:00, "
        "not '2027'.",
        "3: There is no file about.pdf.",
        "6: The macro b has lost a backslash. Put TeX in 'single quotes'.",
        "8: No page matches 'god.md'. Did you mean 'good.md'?",
        "9: There is no setting 'url'. Move it above the first line in [brackets].",
    ]


def test_template_syntax_error_is_located(errors_by_file):
    [error] = errors_by_file("templates/footer.html")
    assert error.startswith("3: TemplateSyntaxError: Encountered unknown tag 'endfi'.")


def test_valid_files_produce_no_diagnostics(errors_by_file):
    assert errors_by_file("good.md") == errors_by_file("demos/line.py") == []


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("templates/footer.html", "\n{{ credti }}", "2: UndefinedError: 'credti' is undefined"),
        ("templates/footer.html", "{% include 'x.html' %}", "1: TemplateNotFound: There is no"),
        ("site.toml", '[macros]\nR = "\\mathbb{R}"', "2: Unescaped"),
        ("site.toml", 'title = "A', "1: Unterminated string"),
        ("site.toml", "id = “A”", "1: Invalid value (at line 1, column 6). Write name = "),
        ("b.md", "\n你好".encode("gbk"), "2: This is not UTF-8 text. Save it as UTF-8."),
        ("check.md", "", "1: Another page is check.html. Rename this file."),
    ],
)
def test_single_error_is_located(course, name, content, expected):
    [error] = get_errors(course({"a.md": "Text", name: content}))
    assert error.startswith(f"{name}:{expected}")


def test_failed_build_quotes_the_line_and_keeps_the_previous_output(course, tmp_path, capsys):
    command = [
        "--source",
        str(course({"a.md": "Good"})),
        "--out",
        str(tmp_path / "out"),
        "--strict",
    ]
    assert main(command) == 0
    before = read_directory(tmp_path / "out")
    capsys.readouterr()
    source = course({"a.md": "Changed\n\n![](lost.png)", "b.md": "New"})
    assert main(command) == 1
    expected = f"{source / 'a.md'}:3: There is no file lost.png.\n    ![](lost.png)\n"
    assert capsys.readouterr().err == expected
    assert read_directory(tmp_path / "out") == before
