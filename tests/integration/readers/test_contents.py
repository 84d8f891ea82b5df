"""The order, nesting and settings that other tools' configuration gives a course."""

import pytest
from bs4 import BeautifulSoup

from lecturepages.readers.course import load_course
from lecturepages.site.build import build_site
from lecturepages.support.diagnostics import BuildError
from tests.support.notebooks import create_notebook, create_text_cell


def create_pages(*paths):
    return dict.fromkeys(paths, "# Title\n")


def get_outline(course):
    """For each listed page: its section, parent and captions, then its path."""
    return [
        " > ".join(filter(None, [p.section, p.navigation.parent, *p.navigation.groups, p.path]))
        for p in course.pages
        if p.navigation.is_listed
    ]


BOOK = {
    "README.md": "# The repository",
    "book/_config.yml": r"""
        title: Signals
        exclude_patterns: ["**solutions*", notes]
        bibtex_bibfiles: [refs.bib]
        execute: {execute_notebooks: "off", timeout: 90}
        sphinx: {config: {mathjax3_config: {tex: {macros: {R: '\mathbb{R}', sq: ['#1^2', 1]}}}}}
    """,
    "book/_toc.yml": """
        format: jb-book
        root: welcome
        parts:
        - caption: Time
          chapters:
          - file: time/waves
            sections:
            - file: time/sine.md
              title: Sines
              sections: [{file: time/phase}]
            - glob: time/extra*
          - url: https://example.org
        - caption: Frequency
          chapters:
          - file: _more/dft
    """,
    "book/refs.bib": "",
    **create_pages("book/welcome.md", "book/_more/dft.md", "book/spare.md", "book/notes/a.md"),
    **create_pages("book/time/extra10.md", "book/time/extra2.md", "book/time/solutions-1.md"),
    "book/time/waves.md": "# Waves\n\n$\\sq{x} \\in \\R$\n\n```{tableofcontents}\n```",
    "book/time/sine.md": "## Sine waves\n\nText.\n\n## Period",
    "book/time/phase.md": "Text with no heading.",
}


def test_jupyter_book_is_found_below_the_repository_root(course):
    loaded = load_course(source := course(BOOK))
    assert get_outline(loaded) == [
        "welcome.html",
        "Time > time/waves.html",
        "Time > time/waves.html > time/sine.html",
        "Time > time/sine.html > time/phase.html",
        "Time > time/waves.html > time/extra2.html",
        "Time > time/waves.html > time/extra10.html",
        "Frequency > _more/dft.html",
    ]
    assert [p.path for p in loaded.pages if not p.navigation.is_listed] == ["spare.html"]
    settings = loaded.settings
    assert (settings.title, settings.execute, settings.timeout) == ("Signals", False, 90)
    assert settings.macros == {r"\R": r"\mathbb{R}", r"\sq": "#1^2"}
    assert loaded.pages[0].bibliography == (source / "book/refs.bib",)
    assert (loaded.pages[0].dialect, loaded.diagnostics) == ("myst", ())
    assert not loaded.on_demand_paths


def test_chapter_lists_its_own_sections_and_second_level_heading_is_a_title(course):
    files = build_site(course(BOOK)).files

    def select(path, selector):
        return BeautifulSoup(files[path], "html.parser").select(selector)

    assert [card["data-page"] for card in select("time/waves.html", "main .card")] == [
        f"time/{name}.html" for name in ("sine", "phase", "extra2", "extra10")
    ]
    assert [h["id"] for h in select("time/sine.html", "main h1")] == ["sine-waves"]
    assert select("time/sine.html", "title")[0].text.startswith("Sine waves")
    assert "spare.html" in files and b"spare.html" not in files["index.html"]
    assert not {"README.html", "notes/a.html", "time/solutions-1.html"} & files.keys()


def test_only_build_toc_files_withholds_other_pages(course):
    loaded = load_course(course(BOOK | {"book/_config.yml": "only_build_toc_files: true"}))
    assert "spare.html" not in [page.path for page in loaded.pages]


def test_site_toml_overrides_the_other_tool(course):
    settings = """
        title = "Mine"
        execute = true
        macros = {R = 'X'}
        section = [{title = "First", pages = ["notes/a.md", "time/sine.md"]}]
    """
    loaded = load_course(course(BOOK | {"site.toml": settings}))
    assert get_outline(loaded)[:4] == [
        "First > notes/a.html",
        "First > time/sine.html",
        "welcome.html",
        "time/waves.html",
    ]
    assert (loaded.settings.title, loaded.settings.execute) == ("Mine", True)
    assert loaded.settings.macros == {r"\R": "X", r"\sq": "#1^2"}


MYST = r"""
    project:
      title: Course
      math: {'\R': 'r'}
      toc:
      - file: z.md
      - title: Part
        children:
        - {file: m.md, children: [{pattern: "a*.md"}]}
        - {file: hidden.md, hidden: true}
"""
QUARTO_BOOK = r"""
    book:
      title: Course
      chapters:
      - z.qmd
      - {part: m.qmd, chapters: [b.qmd]}
      appendices: [a.qmd]
    format: {html: {include-in-header: {text: '$\newcommand{\R}{r}$'}}}
"""
QUARTO_WEBSITE = """
    project: {output-dir: docs, render: ["*.qmd", "!exam.qmd"]}
    website:
      title: Course
      navbar: {left: [{href: z.qmd}, {href: "https://example.org/a"}]}
      sidebar:
        contents:
        - z.qmd
        - text: "---"
        - {section: Part, contents: [{text: M, href: m.qmd}, {section: Labs, contents: labs/*}]}
    include-before-body: macros.html
"""
MKDOCS = """
    site_name: Course
    exclude_docs: |
      exam*
    extra_javascript: [math.js, "https://example.org/mathjax.js"]
    markdown_extensions: [{emoji: {index: !!python/name:material.emoji.twemoji }}]
    nav:
    - z.md
    - Part:
      - Deep: [{Deeper: [{Short: m.md}]}]
      - a.md
    - Elsewhere: https://example.org
"""
TOCTREE = "# Home\n```{toctree}\n:caption: Part\n\nz\nShort <sub/m>\n```\n```{toctree}\na\n```"


@pytest.mark.parametrize(
    ("files", "expected", "absent_path"),
    [
        (
            {"myst.yml": MYST, **create_pages("a.md", "m.md", "z.md", "hidden.md", "exam.md")},
            ["z.html", "Part > m.html", "Part > m.html > a.html"],
            "exam.html",
        ),
        (
            {
                "_quarto.yml": QUARTO_BOOK,
                **create_pages("a.qmd", "b.qmd", "m.qmd", "z.qmd", "exam.qmd"),
            },
            ["z.html", "m.html", "m.html > b.html", "Appendices > a.html"],
            "exam.html",
        ),
        (
            {
                "_quarto.yml": QUARTO_WEBSITE,
                "macros.html": r"\(\def\R{r}\)",
                **create_pages("m.qmd", "z.qmd", "labs/1.qmd", "exam.qmd", "docs/exam.qmd"),
            },
            ["z.html", "Part > m.html", "Part > Labs > labs/1.html"],
            "exam.html",
        ),
        (
            {
                "mkdocs.yml": MKDOCS,
                "docs/math.js": "window.MathJax = {tex: {macros: {R: ['r', 0]}, tags: 'ams'}}",
                **create_pages("docs/a.md", "docs/m.md", "docs/z.md", "docs/exam.md"),
            },
            ["z.html", "Part > Deep > Deeper > m.html", "Part > a.html"],
            "exam.html",
        ),
        (
            {
                "doc/source/conf.py": "project = 'Course'\nexclude_patterns = ['exam.md']\n"
                "mathjax3_config = {'tex': {'macros': {'R': 'r'}}}\nraise SystemExit",
                "doc/source/index.md": TOCTREE,
                "doc/source/sub/m.md": "# M\n:::{toctree}\n:glob:\n\n*\n../index\n:::",
                **create_pages(*(f"doc/source/{x}.md" for x in ("a", "z", "sub/b", "exam"))),
            },
            [
                "index.html",
                "Part > z.html",
                "Part > sub/m.html",
                "Part > sub/m.html > sub/b.html",
                "a.html",
            ],
            "exam.html",
        ),
    ],
    ids=["myst", "quarto book", "quarto website", "mkdocs", "toctree"],
)
def test_title_order_nesting_exclusions_and_macros(course, files, expected, absent_path):
    loaded = load_course(course(files))
    assert get_outline(loaded) == expected
    assert not [page.path for page in loaded.pages if page.path.endswith(absent_path)]
    assert (loaded.settings.title, loaded.settings.macros) == ("Course", {r"\R": "r"})
    assert loaded.diagnostics == ()


def test_mkdocs_configuration_is_found_from_its_docs_directory(course):
    source = course({"mkdocs.yml": MKDOCS, **create_pages("docs/a.md", "docs/m.md", "docs/z.md")})
    loaded = load_course(source / "docs")
    assert [page.navigation.label for page in loaded.pages] == ["", "Short", ""]
    assert loaded.project.root == source


@pytest.mark.parametrize("source_directory", [".", "docs"])
def test_zensical_configuration_gives_order_exclusions_and_dialect(course, source_directory):
    configuration = (
        '[project]\nexclude_docs = "marks.md"\nnav = ["z.md", { Part = [{ Short = "a.md" }] }]'
    )
    pages = create_pages("README.md", "docs/a.md", "docs/marks.md", "docs/z.md")
    loaded = load_course(course({"zensical.toml": configuration, **pages}) / source_directory)
    assert [(page.path, page.navigation.label, page.dialect) for page in loaded.pages] == [
        ("z.html", "", "mkdocs"),
        ("a.html", "Short", "mkdocs"),
    ]


def test_malformed_zensical_configuration_is_an_error_at_its_line(course):
    with pytest.raises(BuildError, match=r"zensical\.toml:2: This TOML cannot be read"):
        load_course(course({"zensical.toml": "[project]\nsite_name = Notes\n"}))


def test_directories_of_notebooks_become_sections_after_the_readme(course):
    files = {
        path: create_notebook(create_text_cell(f"## {title}"))
        for path, title in {"a/2.ipynb": "Same", "a/10.ipynb": "Same", "b/1.ipynb": "Same"}.items()
    }
    loaded = load_course(course(files | create_pages("README.md", "NOTES.md")))
    expected = ["README.html", "NOTES.html", "a > a/2.html", "a > a/10.html", "b > b/1.html"]
    assert get_outline(loaded) == expected
    assert [page.navigation.label for page in loaded.pages[2:]] == ["2", "10", ""]


def test_missing_entry_is_a_warning_at_its_line(course):
    source = course({"_toc.yml": "root: a\nchapters:\n- file: chaptre", **create_pages("a.md")})
    (diagnostic,) = load_course(source).diagnostics
    assert (diagnostic.location.line, diagnostic.severity) == (3, "warning")
    assert "There is no page 'chaptre'" in diagnostic.message


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"_toc.yml": "root: a\nchapters: [\n"}, r"_toc.yml:3: This YAML cannot be read"),
        ({"a/_toc.yml": "root: a", "b/myst.yml": ""}, "several courses: a, b"),
        ({"mkdocs.yml": "docs_dir: pages"}, "docs_dir does not exist"),
    ],
)
def test_unusable_configuration_is_an_error(course, files, expected):
    with pytest.raises(BuildError, match=expected):
        load_course(course(files))
