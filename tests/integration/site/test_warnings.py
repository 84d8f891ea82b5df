"""Harmless faults give a warning and a placeholder. With `--strict`, they stop the build."""

import re

import pytest
from bs4 import BeautifulSoup

from lecturepages.cli import main
from lecturepages.site.build import build_site
from tests.support.courses import get_errors, write_files
from tests.support.decoding import find_markers

HARMLESS = {
    "[a *b*](lost.md) c": "a b [Link unavailable] c",
    '<a href="lost.md">a</a> <a href="0.md">b</a>': "a [Link unavailable] b",
    "[a](draft.md) [](#nowhere)": "a [Link unavailable] [Link unavailable]",
    "![A curve](lost.png)": "[Image unavailable: A curve]",
    "![](drafts/a.png)": "[Image unavailable]",
    '<iframe src="lost.html"></iframe>': "[File unavailable]",
    '<script src="https://example.org/a.js"></script>': "",
    "$\\fraq<b>$": "[Formula not typeset: \\fraq<b>]",
    ":::{note}\n:colour: red\nA\n:::": "Note A",
    "{ref}`a`\n\n(a)=\n:::{soluton} SECRET1X\nSECRET2X\n:::": "a [Content unavailable]",
    "::: SECRET3X\n![](a.png)\n:::": "[Content unavailable]",
    "{spoiler}`SECRET4X`": "[Content unavailable]",
}
HARMFUL = [
    ":::{note}\n:clas: hidden\nA\n:::",
    ":::{solution} a\n:hdden:\nA\n:::",
    ":::{question}\n:answer: 1\n:tolerence: 0.1\nA\n:::",
    ":::{question}\n{answer}`1` {anwser}`2`\n:::",
    ":::{soluton-start}\n:::\nA\n:::{soluton-end}\n:::",
    ":::{soluton}\n:::{note}\nA\n:::\nB",
    "{eval}`1 / 0`",
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    files = {f"{index}.md": f"# Title\n\n{text}" for index, text in enumerate(HARMLESS)}
    files |= {"draft.md": "---\ndraft: true\n---\nSECRET5X", "drafts/a.png": "SECRET6X"}
    return write_files(tmp_path_factory.mktemp("warnings"), files | {"a.png": "SECRET7X"})


def test_harmless_fault_shows_a_placeholder_and_publishes_nothing_private(source):
    site = build_site(source)
    bodies = {page.path: page.body for page in site.pages}
    for index, expected in enumerate(HARMLESS.values()):
        soup = BeautifulSoup(bodies[f"{index}.html"], "html.parser")
        for placeholder in soup.select(".placeholder"):
            placeholder.replace_with(f"[{placeholder.text}]")
        assert " ".join(soup.text.split()[1:]) == expected
    assert not re.search("example.org|lost|</iframe", "".join(bodies.values()))
    assert not find_markers(b"".join(site.files.values()))


def test_strict_build_reports_every_harmless_fault(source):
    files = {error.partition(":")[0] for error in get_errors(source, strict=True)}
    assert files == {f"{index}.md" for index in range(len(HARMLESS))}


def test_fault_that_can_mislead_or_leak_is_an_error(course):
    files = {f"{index}.md": text for index, text in enumerate(HARMFUL)}
    assert {error.partition(":")[0] for error in get_errors(course(files))} == files.keys()


def test_repeated_warning_is_printed_once(course, caplog):
    build_site(course({"a.md": "![](lost.png)\n" * 12}))
    [message] = [text for text in caplog.messages if "lost.png" in text]
    assert re.findall(r"a\.md:(\d+)", message) == list("123456789")
    assert message.endswith("and 3 more")


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("export single a --out a.html", "[Data](big.csv)"),
        ("export questions --out a.xml", ":::{question}\nA\n```{solution}\n![](b.png)\n```\n:::"),
    ],
)
def test_strict_export_fails_on_its_own_warning(course, tmp_path, monkeypatch, command, text):
    course({"a.md": text, "big.csv": "0" * 400_000, "site.toml": "solutions = false"})
    monkeypatch.chdir(tmp_path)
    arguments = [*command.split(), "--source", "course"]
    assert main([*arguments, "--strict"]) == 1
    assert not list(tmp_path.glob("a.*"))
    assert main(arguments) == 0
