"""Input as people type it gives the intended page, or a diagnostic at its line."""

import unicodedata

import pytest

from lecturepages.model.options import BuildOptions
from lecturepages.site.build import build_site
from lecturepages.support.diagnostics import BuildError
from tests.support.courses import LINE_DEMO, get_errors


def build_pages(course, files):
    return {page.path: page for page in build_site(course(files)).pages}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("When x<y and p>q", "<p>When x&lt;y and p&gt;q</p>"),
        ("When a<b and c>d, x<p and q>r", "<p>When a&lt;b and c&gt;d, x&lt;p and q&gt;r</p>"),
        ("A page has a <script> tag.\n\n*Rest*", "&lt;script&gt; tag.</p>\n<p><em>Rest</em>"),
        ("<script> is a tag.\n\n*Rest*", "<p>&lt;script&gt; is a tag.</p>\n<p><em>Rest</em>"),
        ("<unk>\n*Rest*", "<p>&lt;unk&gt;\n<em>Rest</em></p>"),
        ("- <s> starts\n- </s> ends", "<li>&lt;s&gt; starts</li>\n<li>&lt;/s&gt; ends</li>"),
        ("An <img> or <textarea> tag", "An &lt;img&gt; or &lt;textarea&gt; tag"),
        ("<div>a<b and <i>c</i></div>", "<div>a&lt;b and <i>c</i></div>"),
        ("<details><summary>A</summary>\n\n*B*\n\n</details>", "<p><em>B</em></p>\n</details>"),
        ('<a id="x"/>A<br>B <s>C</s>', '<a id="x"></a>A<br>B <s>C</s>'),
        pytest.param(f"<table>{'<tr><td>a<td>b' * 1000}</table>", "<td>b</table>", id="table"),
        ("![x](图 1.png) [y](图 1.png)", '<img src="%E5%9B%BE%201.png" alt="x"> <a href="%E5%9B'),
        ("a[i](x + y.z) and 5 %% 2", "<p>a[i](x + y.z) and 5 %% 2</p>"),
        ("".join(f"{'  ' * i}- {i}\n" for i in range(25)) + "\nRest", "<p>Rest</p>"),
    ],
)
def test_markup_gives_the_intended_html(course, text, expected):
    assert expected in build_pages(course, {"a.md": text, "图 1.png": ""})["a.html"].body


def test_tag_like_choices_are_text(course):
    text = ":::{question}\nWhich?\n- [x] <unk>\n- [ ] <s>\n- [ ] </s>\n:::"
    [task] = build_pages(course, {"a.md": text})["a.html"].document.tasks
    assert [choice.label.unescape() for choice in task.choices] == ["<unk>", "<s>", "</s>"]


def test_mistyped_answer_option_is_read_as_the_answer(course):
    options = [
        ":answer:1/4",
        ":answer:\xa01/4",
        ":answer：1/4",
        "：answer： 1/4",
        ":answer :\u30001/4",
    ]
    text = "".join(
        f":::{{question}} {i}\n{option}\nHow much?\n:::\n" for i, option in enumerate(options)
    )
    tasks = build_pages(course, {"a.md": text})["a.html"].document.tasks
    assert [task.content.blanks[0].expected[0].value for task in tasks] == [0.25] * len(options)
    assert {task.content.prompt for task in tasks} == {"<p>How much?</p>\n"}


def test_front_matter_values_keep_their_spelling(course):
    titles = ["1.10", "10:30", "No", "null", "2027-01-08", "0o7"]
    files = {f"{index}.md": f"---\ntitle: {title}\n---\n" for index, title in enumerate(titles)}
    pages = build_pages(course, files | {"rules.md": "---\n\nNote: a sentence.\n\n---\n"})
    assert [pages[f"{index}.html"].title for index in range(len(titles))] == titles
    assert "Note: a sentence." in pages["rules.html"].body


def test_file_names_from_other_systems(course):
    def decompose(name):
        return unicodedata.normalize("NFD", name)

    files = {
        "Site.toml": 'title = "Read"\n[[section]]\ntitle = "S"\npages = ["leçon.md"]',
        "INDEX.md": "# Home\n[a](leçon.md) ![](é.png) [b](INDEX.md)\n```{demo} é\n```",
        decompose("leçon.md"): "[Home](index.md)",
        decompose("é.png"): "",
        decompose("demos/é.py"): LINE_DEMO.partition("def charts")[0],
        "~$leçon.md": b"\xff\xfe\x05",
    }
    site = build_site(course(files))
    pages = {page.path: page for page in site.pages}
    assert (site.settings.title, pages["index.html"].title) == ("Read", "Home")
    assert pages[decompose("leçon.html")].section == "S"
    assert decompose("é.png") in site.files
    assert 'src="e%CC%81.png"' in pages["index.html"].body


def test_settings_file_with_another_suffix_is_an_error(course):
    [error] = get_errors(course({"a.md": "", "site.toml.txt": "solutions = false"}))
    assert error.startswith("site.toml.txt:1: Settings are read from one file only")


ERRORS = {
    "demos/Wave.PY": ("", "1: Python imports only files that end in .py"),
    "fence.md": (
        "::::{question}\n:answer: 1\nA\n：：：{solution}\nB\n::::",
        "4: This fence cannot",
    ),
    "braces.md": ("A\n\n:::｛solution｝\nB\n:::", "3: There is no directive"),
    "option.md": ("::::{question}\nA\n:answer: 1\n:::{solution} B\n:::\n::::", "3: Write options"),
    "twice.md": (":::{question}\n:answer: 1\n:answer: 2\nA\n:::", "3: :answer: is given twice"),
    "macro.md": ("\n$\\def\\a#1{\\a{#1#1}}\\a{x}$", "2: Bad TeX. Too many expansions"),
    "directives.md": (
        "".join(":" * size + "{note}\n" for size in range(403, 3, -1))
        + "".join(":" * size + "\n" for size in range(4, 404)),
        "66: The nesting here exceeds the limit of 64 levels",
    ),
    "list.md": ("".join(f"{'  ' * i}- a\n" for i in range(40)), "33: The nesting here exceeds"),
    "emphasis.md": ("\n" + "*a " * 300 + "a* " * 300, "2: The nesting here exceeds"),
    "eqref.md": ("$$a \\label{loss}$$\n\nSee \\eqref{los}.", "3: There is no label 'los'"),
    "inner.md": ("$$\na \\label{cost}\n$$\n\n$$\nb\n= \\eqref{cos}\n$$", "7: No equation above"),
    "tex.md": ("$$\na +\nb +\n\\fraq\n$$", "4: Bad TeX"),
    "link.md": (
        "[Good](01-waves.md)\nand\n[bad\ntext](01-waves.m)",
        "4: There is no file 01-waves.m",
    ),
    "definition.md": ("[A][a]\n\n:::{note}\n[a]: lost.md\n:::", "4: There is no file lost.md"),
    "term.md": (
        "# Overfitting\n\n| a |\n|-|\n| {term}`fit` |",
        "5: The glossary has no term 'fit'",
    ),
    "ghost.md": ("Write ` id=ghost` here.\n\n[A](#ghost)", "3: ghost.html has no heading #ghost"),
    "comment.md": ("A <!-- b\n\nc -->\n\n> `x`\n> {evl}`1`", "6: There is no role {evl}"),
    "footnote.md": ("A\nB^[c\n![](lost.png)]", "3: There is no file lost.png"),
    "html.md": ('<div>\n<img alt="a"\n src="lost.png">\n</div>', "3: There is no file lost.png"),
}


def test_each_error_names_and_quotes_its_line(course):
    source = course({name: text for name, (text, _) in ERRORS.items()} | {"01-waves.md": ""})
    with pytest.raises(BuildError) as raised:
        build_site(source, options=BuildOptions(is_strict=True))
    diagnostics = {
        d.location.file.relative_to(source).as_posix(): d for d in raised.value.diagnostics
    }
    assert len(diagnostics) == len(raised.value.diagnostics)
    assert diagnostics.keys() == ERRORS.keys()
    for name, (text, expected) in ERRORS.items():
        message, location, _ = diagnostics[name]
        assert f"{location.line}: {message}".startswith(expected), name
        assert text.split("\n")[location.line - 1].strip()[:100] in str(diagnostics[name])


def test_oversized_page_is_refused(course):
    [error] = get_errors(course({"a.md": "x" * 5_000_001, "b.md": ""}))
    assert "a.md has 5,000,001 bytes; the limit is 5,000,000" in error
