"""Seeded random combinations of directive and maths syntax."""

import re
from pathlib import Path
from random import Random

import pytest

from lecturepages.readers.markdown.parser import MarkdownDocument
from lecturepages.support.diagnostics import DiagnosticCollector, SourceLocation
from tests.support.courses import get_errors, write_files

FRAGMENTS = [
    *["\n", "\n", "\n", "\n\n", " ", "    ", "\t", "> ", "- ", "1. ", "# ", ": ", "+++", "---\n"],
    *["\n```", "\n:::", "\n::::", "\n```\n", "\n:::\n", "`", "|", "\n|-|-|\n", "*", "**", "_"],
    *[f"\n:::{{{name}}}" for name in ("note", "math", "figure", "glossary", "table", "code", "x")],
    *["\n:label: a\n", "\n:width:\n", "name: [", "\n(a)=\n", "{#a}", "{.b}", "{eq}`a`", "{eval}`"],
    *["$", "$", "$$", "\\(", "\\)", "\\[", "\\]", "\\", "\\\\", "{", "}", "&", "%", "#1", "^"],
    *["\\begin{align}", "\\end{align}", "\\label{a}", "\\eqref{a}", "\\tag{", "\\text{"],
    *["\\newcommand{\\a}", "\\def\\a", "\\a", "[1]", "[", "]", "](", ")", "![", "[^a]", "^["],
    *[
        "<div>",
        "</div>",
        "%%",
        "]{.hidden}",
        "<a href=",
        "<!--",
        "-->",
        ">",
        "x",
        "5",
        "注：",
        "\0",
        "\x0c",
        "\u2028",
        "\ue000",
    ],
]


DIALECT_FRAGMENTS = [
    *[
        '\n!!! note "a"\n',
        "\n???+ tip\n    ",
        '\n=== "a"\n',
        "\n/// tab | a\n",
        "\n///\n",
        "==",
        "++",
    ],
    *[
        "\n+--+--+\n",
        "\n|a |b |\n",
        "\n+==+\n",
        "\n-- --\n",
        "\n----\n",
        "\n: a {#tbl-a}\n",
        "^^",
        "~",
    ],
    *["\na. ", "\n(i) ", "@fig-a", "[@a]", "{{< var a >}}", "{{ a }}", "{: .a #b }", "{width=1}"],
    *[
        "\n::: {#fig-a}\n",
        "\n::: {#thm-a}\n",
        "\n::: {.panel-tabset}\n",
        "\n::: {.column}\n",
        "\n## a\n",
    ],
    *["\n<quiz>\n", "</quiz>\n", "- [x] ", "<figure markdown>", "</figure>", "\n*[a]: b\n", ":a:"],
    *[
        '\n--8<-- "',
        '0.md"\n',
        "![a](b){#fig-a}",
        "_\\vec",
        "\\begin{array}{",
        ".. note::\n",
        "http://[",
    ],
    *[
        f"\n:::{{{name}}}"
        for name in (
            *("list-table", "csv-table", "tab-set-code", "tab", "grid", "card", "only", "raw"),
            *("include", "video", "youtube", "eval-rst", "figure-md", "mermaid", "prf:lemma"),
        )
    ],
]


def generate_inputs(seed, count, fragments=FRAGMENTS):
    random = Random(seed)
    return ["".join(random.choices(fragments, k=random.randint(1, 30))) for _ in range(count)]


def test_random_page_builds_or_gives_a_located_error(tmp_path):
    pages = {f"{n}.md": text for n, text in enumerate(generate_inputs(1, 600))}
    for error in get_errors(write_files(tmp_path, pages), strict=True):
        name, line = re.match(r"(\d+\.md):(\d+): \S", error).groups()
        assert 1 <= int(line) <= pages[name].count("\n") + 1, error


@pytest.mark.parametrize("config_name", ["_quarto.yml", "mkdocs.yml", "myst.yml"])
def test_random_page_of_another_tool_builds_or_gives_a_located_error(tmp_path, config_name):
    texts = generate_inputs(config_name, 200, FRAGMENTS + DIALECT_FRAGMENTS)
    pages = {f"docs/{n}.md": text for n, text in enumerate(texts)}
    source = write_files(tmp_path, pages | {config_name: "site_name: A"})
    for error in get_errors(source, strict=True):
        assert re.match(r"docs/\d+\.md:\d+: \S", error), error


def test_formula_source_is_preserved_in_every_container():
    symbols = ["x", "|", "\\|", "*", "_", "[", "](", ")", "<b>", "\\\\ ", "\\$", "&amp;", "注"]
    containers = [
        "A {} b",
        "|a|b|\n|-|-|\n|{}|$5|",
        "> - **{}**",
        "::::{{tip}}\n:::{{tip}}\n{}\n:::\n::::",
    ]

    def find_formulas(text):
        start = SourceLocation(Path("a.md"))
        blocks = MarkdownDocument(text, start, frozenset(), DiagnosticCollector()).blocks
        return [node.content for block in blocks for node in block.walk() if node.type == "maths"]

    random = Random(2)
    for jumble in generate_inputs(2, 400, symbols):
        delimited = random.choice(["${}$", "$${}$$", "\\({}\\)"]).format(tex := f"a{jumble}z")
        page = random.choice(containers).format(delimited)
        assert find_formulas(page) == [tex], page
