"""Other tools' syntax. A case's HTML is written as `tag#id.class(attributes)[children]`."""

import re
from functools import cache

import pytest
from bs4 import BeautifulSoup

from lecturepages.model.nodes import Formula
from lecturepages.model.options import BuildOptions
from lecturepages.rendering.html import HtmlRenderer
from lecturepages.site.build import build_site
from lecturepages.site.stage_cache import StageCache
from lecturepages.support.diagnostics import BuildError
from tests.support.courses import get_errors, read_cases, write_files
from tests.support.decoding import find_markers

CASES = read_cases("dialects.txt")
BIBTEX = r"""
@article{bayes, author = {Bayes, Thomas}, title = {An Essay}, journal = {Transactions},
  volume = 53, pages = {370--418}, year = 1763, doi = {10.1/a\_b}}
@book{trio, author = {G{\"o}del, Kurt and van Berg, A. and Li Hua}, title = {{ROC} Curves},
  publisher = {Press \& Sons}, year = 2001}
@misc{uncited, title = {SECRET1X}}
"""
FILES = {
    **dict.fromkeys(["a.png", "a.mp4", "a.mp3"], ""),
    "_part.md": "Head\n\n<!-- body -->\nShared *text*.",
    "model.py": "class Model:\n    def fit(self):\n        return 1\n",
}
CONFIGURATIONS = {
    "plain": {},
    "myst": {
        "_config.yml": "parse: {myst_substitutions: {course: '*Statistics*'}}\n"
        "sphinx: {config: {intersphinx_mapping: {other: ['https://example.org/other/', null]}}}",
        "_toc.yml": "format: jb-book\nroot: index\nchapters: [{glob: '*'}]",
        "index.md": "# Book",
        "works.bib": BIBTEX,
    },
    "quarto": {
        "_quarto.yml": "bibliography: works.bib",
        "_variables.yml": "year: 2027",
        "works.bib": BIBTEX,
    },
    "mkdocs": {
        "mkdocs.yml": "site_name: Site\ntheme: {custom_dir: overrides}",
        "overrides/.icons/custom/logo.svg": "<svg/>",
    },
}
MATHJAX_FORMULAS = [
    r"\nabla_\vec{w} J",
    r"\mathbb{E}_\hat{q}[x]",
    r"x^\* + y^{\*\*} + z_\*",
    r"x^\hat\mu + y_\bar{\vec z} + \sqrt\hat{x} + e^\operatorname{tr}",
    r"\begin{align} a &= b \\ &= c \end{align}",
    r"\left\{ \begin{eqnarray} a &=& b \end{eqnarray} \right.",
    r"\text{max_depth & #, x^2, $y_1$}",
    r"\begin{array}{@{}l*{2}{c}p{2cm}} a & b & c & d \end{array}",
    r"\pmatrix{a & b \cr c & d} \cases{1 & x \\ 0 & y} \eqalign{a &= b}",
    r"\bbox[yellow]{x} \class{a}{y} \cancelto{0}{z} \unicode{x3b1} \hfill",
    r"\root 3 \of x \buildrel d \over = \ce{H2O}",
]


class TexRenderer(HtmlRenderer):
    def render_node(self, node):
        if isinstance(node, Formula):
            return ("⟪{}⟫" if node.is_display else "⟨{}⟩").format(node.tex)
        return super().render_node(node)


def format_outline(element):
    """Without the markup that every table, code block or tab has."""
    if not element.name:
        return str(element)
    children = "".join(map(format_outline, element.children)).strip()
    is_in_code = element.find_parent("pre") and element.name != "mark"
    if is_in_code or element.name == "[document]" or "scroll-container" in element.get("class", []):
        return "".join(map(format_outline, element.children))
    attributes = {} if element.name == "pre" else dict(element.attrs)
    if element.name == "button":
        del attributes["type"]
    name = element.name + (f"#{attributes.pop('id')}" if "id" in attributes else "")
    name += "".join(f".{value}" for value in attributes.pop("class", []))
    values = " ".join(f"{key}={value}" if value else key for key, value in attributes.items())
    return f" {name}{values and f'({values})'}{children and f'[{children}]'} "


def normalize_whitespace(text):
    return re.sub(r" ?([^\w ]) ?", r"\1", " ".join(text.split()))


def write_course(directory, dialect, files):
    prefix = "docs/" * (dialect == "mkdocs")
    files = {prefix + name: text for name, text in (FILES | files).items()}
    return write_files(directory, files | CONFIGURATIONS[dialect])


@pytest.fixture(scope="module")
def get_site(tmp_path_factory):
    @cache
    def build_cases(dialect):
        pages = {
            f"{index}.md": f"# {title}\n\n{text}"
            for index, (title, (text, _)) in enumerate(CASES.items())
            if title.startswith(dialect)
        }
        pages["mathjax.md"] = "\n\n".join(f"${tex}$" for tex in MATHJAX_FORMULAS)
        if dialect == "quarto":
            pages["title.qmd"] = "---\ntitle: A\nsubtitle: '*B*'\n---\n# C\n## D"
        if dialect == "mkdocs":
            pages["quiz.md"] = "<quiz>\nWhich?\n\n- [ ] A\n- [x] B\n\nBecause. </quiz>"
        source = write_course(tmp_path_factory.mktemp(dialect), dialect, pages)
        return build_site(source, options=BuildOptions(is_strict=True))

    return build_cases


def get_page(site, path):
    return next(page for page in site.pages if page.path == path)


@pytest.mark.parametrize(("index", "title"), list(enumerate(CASES)), ids=list(CASES))
def test_syntax_gives_the_expected_html_and_no_warning(get_site, index, title):
    page = get_page(get_site(title.partition(":")[0]), f"{index}.html")
    html = TexRenderer(page.path).render_nodes(page.resolved.tree.nodes).partition("</h1>")[2]
    outline = format_outline(BeautifulSoup(html, "html.parser"))
    assert normalize_whitespace(outline) == normalize_whitespace(CASES[title][1])


def test_tex_that_mathjax_accepts_is_typeset(get_site):
    soup = BeautifulSoup(get_page(get_site("plain"), "mathjax.html").body, "html.parser")
    assert len(soup.select("math")) == len(MATHJAX_FORMULAS)
    assert soup.select_one("msub > mover > mi").text == "w"


def test_rows_outside_an_environment_are_aligned(course):
    formulas = [
        r"[a] &= b \\ &= c \label{sum}",
        r"a &= b \tag{A} % Comment",
        r"\begin{matrix} a & b \end{matrix} \text{ \& } c % d & e",
    ]
    text = "".join(f"$$\n{tex}\n$$\n\n" for tex in formulas) + "{eq}`sum`"
    site = build_site(course({"index.md": text}), options=BuildOptions(is_strict=True))
    soup = BeautifulSoup(get_page(site, "index.html").body, "html.parser")
    sources = [annotation.text for annotation in soup.select("annotation")]
    assert [r"\begin{aligned}" in tex for tex in sources] == [True, True, False]
    assert "[a]" in soup.mtable.text and soup.select("a")[-1].text == "(1)"


def test_quarto_title_stands_above_the_headings(get_site):
    soup = BeautifulSoup(get_page(get_site("quarto"), "title.html").body, "html.parser")
    outline = [(element.name, element.text) for element in soup.find_all(recursive=False)]
    assert outline == [("h1", "A"), ("p", "B"), ("h2", "C"), ("h3", "D")]


def test_mkdocs_quiz_is_a_question(get_site):
    [question] = get_page(get_site("mkdocs"), "quiz.html").document.tasks
    assert [(c.label, c.is_correct) for c in question.choices] == [("A", False), ("B", True)]
    assert ("Because" in question.content.solution, "Because" in question.content.prompt) == (
        True,
        False,
    )


def test_markup_of_an_unread_tool_is_reported_at_its_line(course):
    text = "[TOC]\n\nSee\n[[Other note]],\n![[a.png]]\n\n> [!example]- A\n\n## B\n:label:`b`"
    errors = get_errors(course({"a.md": text + "\n\n`[[code]]`"}), strict=True)
    assert [int(error.split(":")[1]) for error in errors] == [1, 4, 5, 7, 10]


def test_new_syntax_leaves_the_text_of_task_keys_as_it_was(course):
    text = ":::{question}\na. One\nb. Two\n\n- [x] ==A==\n- [ ] [B]{.underline}\n:::"
    [task] = build_site(course({"a.md": text})).pages[1].document.tasks
    # Computed by the parser as it was before it read lettered lists, marks and spans.
    assert (task.key, [choice.key for choice in task.choices]) == ("2d71d32d", ["4be9dc", "f868cb"])


PRIVATE_FILES = {
    "drafts/a.md": "SECRET2X",
    "_draft.md": "---\ndraft: true\n---\nSECRET3X",
    "_no_solutions.md": "---\nsolutions: false\n---\n::: {.solution}\nSECRET4X\n:::",
    ".env": "SECRET5X",
    "_hidden.md": "PUBLIC1X <!-- SECRET6X -->\n\n::: {.hidden}\nfrom SECRET7X\nto\n:::",
    "_closer.md": "::::\nSECRET8X",
    "_loop.md": "```{include} _loop.md\n```",
    "_note.ipynb": '{"SECRET9X": 1}',
    "graded.py": "### BEGIN SOLUTION\nSECRET10X\n### END SOLUTION",
    "parts.py": "SECRET11X",
}
REFUSED_INCLUDES = [
    *(
        template.format(path)
        for path in [
            "drafts/a.md",
            "_draft.md",
            "_no_solutions.md",
            ".env",
            "_note.ipynb",
            "../outside.md",
            "link.md",
            "graded.py",
        ]
        for template in ("```{{include}} {}\n```", "```{{literalinclude}} {}\n```", '--8<-- "{}"')
    ),
    "```{literalinclude} _hidden.md\n```",
    "```{literalinclude} _hidden.md\n:lines: 4\n```",
    "```{include} _hidden.md\n:start-after: from\n:end-before: to\n```",
    "```{include} _hidden.md\n:lines: 1,4\n```",
    "```{literalinclude} parts.py\n:end-before: missing\n```",
    "```{include} _loop.md\n```",
]
PRIVATE_BLOCKS = [
    "{{< include _hidden.md >}}",
    ":::: {.hidden}\n{{< include _closer.md >}}\n::::",
    "::: {.hidden}\n::: {.callout-tip}\nA\n:::\nSECRET12X {cite}`uncited`\n:::",
    '??? solution "SECRET13X"\n    SECRET14X {cite}`uncited`',
    "::: {#sol-a}\nSECRET15X\n:::",
    "::: {.panel-tabset}\n## A\n## SECRET16X {.solution}\nSECRET17X\n:::",
    "::::{tab-set}\n:::{tab-item} SECRET18X\n:class: hidden\nSECRET19X\n:::\n::::",
    "```{exercise}\n:hidden:\nSECRET20X\n```",
    "```mermaid\ngraph LR\n%% SECRET21X\n```",
    "```{only} teacher\nSECRET22X\n```",
]


def test_includes_and_new_blocks_publish_nothing_private(tmp_path):
    blocks = [*REFUSED_INCLUDES, *PRIVATE_BLOCKS]
    files = {
        "site.toml": "solutions = false",
        "works.bib": BIBTEX,
        "a.md": "\n\n***\n\n".join(blocks),
    }
    source = write_files(tmp_path / "course", PRIVATE_FILES | files)
    write_files(tmp_path, {"outside.md": "SECRET23X"})
    (source / "link.md").symlink_to(tmp_path / "outside.md")
    site = build_site(source)
    assert find_markers(b"".join(site.files.values())) == {"PUBLIC1X"}
    assert get_page(site, "a.html").body.count("Content unavailable") == len(REFUSED_INCLUDES)


def test_edit_of_an_included_file_reaches_the_preview(course):
    source = course({"a.md": "```{include} _part.md\n```", "_part.md": "Old"})
    build_site(source, cache := StageCache())
    with pytest.raises(BuildError, match=r"_part\.md:3: There is no file lost\.png"):
        build_site(
            course({"_part.md": "New\n\n![](lost.png)"}),
            cache,
            options=BuildOptions(is_strict=True),
        )


def test_unclosed_inner_fence_is_an_error_only_in_a_private_block(tmp_path):
    template = "```{{{}}} a\n```{{tip}}\nInner\n```\nRest"
    names = ["note", "solution", "unknown"]
    source = write_course(tmp_path, "myst", {f"{name}.md": template.format(name) for name in names})
    assert [error.partition(" is")[0] for error in get_errors(source)] == [
        "solution.md:2: {tip}",
        "unknown.md:2: {tip}",
    ]
