"""Notebooks as pages: their formats, stored outputs, options and privacy."""

import base64
import json
import re
from xml.etree import ElementTree

import nbformat
import pytest
from bs4 import BeautifulSoup

from lecturepages.readers.notebook.ansi import convert_ansi
from lecturepages.readers.notebook.sanitizing import sanitize_html, sanitize_svg
from lecturepages.site.build import build_site
from lecturepages.support.diagnostics import BuildError
from tests.support.notebooks import (
    create_code_cell,
    create_display,
    create_notebook,
    create_stream,
    create_text_cell,
    encode_image,
)

PNG, JPEG, PRIVATE_PNG = encode_image(40, 20), encode_image(30, 10, "JPEG"), encode_image(7, 7)
SOUND = base64.b64encode(b"RIFF\0\0\0\0WAVE").decode()
SVG = (
    '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" width="30pt" height="15pt" '
    'viewBox="0 0 3 1" onload="run()"><script>run()</script><path d="M0 0h3"/></svg>'
)
CHART = {
    "data": {"values": [{"species": "gentoo", "mass": 5}]},
    "mark": "bar",
    "encoding": {"x": {"field": "species"}, "y": {"field": "mass", "type": "quantitative"}},
}
TABLE = (
    '<table class="dataframe"><tr><td onclick="run()">12</td></tr></table><script>run()</script>'
)
ERROR = {"output_type": "error", "ename": "KeyError", "evalue": "k"}
OUTPUTS = {
    "png": [create_display({"image/png": PNG}, **{"image/png": {"width": 20}})],
    "jpeg": [create_display({"image/jpeg": JPEG, "text/plain": "<Figure>"})],
    "svg": [create_display({"image/svg+xml": [SVG]})],
    "stream": [create_stream("10%\r100%\n<b>"), create_stream("\x1b[31mred\x1b[0m\n")],
    "table": [create_display({"text/html": TABLE})],
    "latex": [create_display({"text/latex": r"$\displaystyle x^{2} < 1$", "text/plain": "x**2"})],
    "markdown": [create_display({"text/markdown": "**Bold** $a_1 * b_2 *$<script>run()</script>"})],
    "audio": [
        create_display(
            {"text/html": f'<audio><source src="data:audio/wav;base64,{SOUND}"></audio>'}
        )
    ],
    "error": [ERROR | {"traceback": ["\x1b[0;31mKeyError\x1b[0m: k"]}],
    "vega": [create_display({"application/vnd.vegalite.v5+json": CHART})],
    "script": [create_display({"text/html": "<p>Player</p><script>run()</script>"})],
    "frame": [create_display({"text/html": '<iframe\n src="quarto/a.png"\n></iframe>'})],
    "widget": [create_display({"application/vnd.jupyter.widget-view+json": {}, "text/plain": "W"})],
}
SOLUTION = "def area(r):\n    ### BEGIN SOLUTION\n    return SECRET\n    ### END SOLUTION"
PRIVATE_NOTEBOOK = create_notebook(
    create_text_cell("# Lab\n\nShown. <!-- SECRET -->"),
    create_text_cell(
        "SECRET ![](attachment:a.png)", {"a.png": {"image/png": PRIVATE_PNG}}, tags=["remove-cell"]
    ),
    create_code_cell(
        "SECRET = 1", create_display({"image/png": PRIVATE_PNG}), tags=["remove_cell"]
    ),
    create_code_cell(
        "def f():\n    g('SECRET')", create_stream("kept output"), tags=["remove-input"]
    ),
    create_code_cell("f()", ERROR | {"traceback": ["----> 2     g(\x1b[33m'SECRET')", "KeyError"]}),
    create_code_cell("kept_input = 1", create_stream("SECRET"), tags=["remove-output"]),
    create_code_cell("#| include: false\nSECRET", create_stream("SECRET")),
    create_code_cell("warn()", create_stream("SECRET", "stderr"), tags=["remove-stderr"]),
    create_code_cell(SOLUTION, create_stream("SECRET"), nbgrader={"solution": True}),
    create_code_cell("total = area(2)"),
    create_code_cell("print(total)", create_stream("SECRET")),
    create_code_cell("assert area(0) == 0\n### BEGIN HIDDEN TESTS\nassert SECRET"),
    create_code_cell("answer = 'SECRET'", nbgrader={"solution": True}),
    create_text_cell("SECRET", nbgrader={"solution": True}),
    create_text_cell("Task.\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ==="),
)
FILES = {
    "site.toml": b"execute = false",
    "index.md": b"[Page](private.ipynb) {download}`private.ipynb` [Twin](twin.ipynb)",
    "outputs.ipynb": create_notebook(
        create_text_cell("## Outputs"),
        *(create_code_cell(name, *outputs) for name, outputs in OUTPUTS.items()),
    ),
    "private.ipynb": PRIVATE_NOTEBOOK,
    "static/copy.ipynb": PRIVATE_NOTEBOOK,
    "twin.ipynb": PRIVATE_NOTEBOOK,
    "static/lab.py": SOLUTION.encode(),
    "included.md": b"```{literalinclude} private.ipynb\n```\n```{include} private.ipynb\n```",
    "twin.md": b"# Twin",
    "draft.ipynb": create_notebook(create_text_cell("---\ndraft: true\n---\nSECRET")),
    "text.ipynb": create_notebook(
        create_text_cell("---\ntitle: Text cells\n---\n<div class='alert'>\n\nOpen[^a]"),
        create_text_cell("```python\nunclosed"),
        create_text_cell("![Red](attachment:a%20b.png)", {"a b.png": {"image/png": PNG}}),
        create_text_cell(":::{question}\nWhat is 6 × 7? {answer}`6 * 7`\n:::\n\n[^a]: A footnote."),
        create_text_cell("Folded text.", tags=["hide-cell"]),
        create_text_cell("[Dead](nowhere.md)"),
    ),
    "glue.ipynb": create_notebook(
        create_code_cell(
            "SECRET",
            create_display(
                {"application/papermill.record/image/png": PNG}, scrapbook={"name": "a"}
            ),
            tags=["remove-cell"],
        ),
        create_text_cell("```{glue:figure} a\n:name: plot\nA plot.\n```\n{glue}`b`"),
    ),
    "r.ipynb": create_notebook(create_code_cell("x <- 1", create_stream("[1] 1")), language="R"),
    "old.ipynb": json.dumps(
        {
            "nbformat": 3,
            "nbformat_minor": 0,
            "metadata": {},
            "worksheets": [{"cells": [{"cell_type": "heading", "level": 1, "source": "Old"}]}],
        }
    ).encode(),
    "myst.md": b"""---
kernelspec: {name: python3}
---
# MyST
```{code-cell} ipython3
---
tags: [hide-input]
mystnb:
  figure: {caption: "Heights, $\\\\mu$", name: fig-heights}
---
folded_input = 1
```
```{code-cell}
:tags: [hide-cell]
folded_cell = 2
```
+++ {"tags": ["remove-cell"]}
SECRET
+++
See {numref}`fig-heights`.
""",
    "unrun.md": b"# Unrun\n```{code-cell} python\n:tags: [hide-input]\n:load: x.py\n```",
    "x.py": b"x = 1",
    "quarto/_metadata.yml": b"execute: {echo: false}",
    "quarto/a.png": base64.b64decode(PNG),
    "quarto/r.qmd": b'```{r}\n#| label: fig-a\n#| fig-cap: Cycle\ninclude_graphics("a.png")\n```',
    "quarto/page.qmd": b"""# Quarto
```{python}
SECRET = 1
```
```{python}
#| echo: true
#| code-fold: true
#| code-summary: "How it is drawn"
#| label: fig-line
#| fig-cap: A line: straight
draw()
```
""",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    source = tmp_path_factory.mktemp("notebooks")
    for path, data in FILES.items():
        (source / path).parent.mkdir(exist_ok=True)
        (source / path).write_bytes(data)
    return build_site(source)


def parse_main(site, path):
    return BeautifulSoup(site.files[path], "html.parser").main


def get_warnings(site, path):
    return [str(d) for page in site.pages if page.path == path for d in page.diagnostics]


@pytest.fixture(scope="module")
def outputs(site):
    elements = parse_main(site, "outputs.html").select("[data-cell-output]")
    return dict(zip(OUTPUTS, elements, strict=True))


def test_images_and_audio_are_lazy_loaded_files(site, outputs):
    sizes = {
        name: (outputs[name].img["width"], outputs[name].img["height"])
        for name in ("png", "jpeg", "svg")
    }
    assert sizes == {"png": ("20", "10"), "jpeg": ("30", "10"), "svg": ("40", "20")}
    assert {outputs[name].img["loading"] for name in sizes} == {"lazy"}
    assert site.files[outputs["png"].img["src"]] == base64.b64decode(PNG)
    assert site.files[outputs["jpeg"].img["src"]] == base64.b64decode(JPEG)
    assert site.files[outputs["audio"].source["src"]] == base64.b64decode(SOUND)
    assert outputs["audio"].audio["preload"] == "none"
    assert b"gentoo" in site.files[outputs["vega"].img["src"]]


def test_text_tables_and_formulas(outputs):
    assert [pre.text for pre in outputs["stream"].select("pre")] == ["100%\n<b>red"]
    assert outputs["stream"].select_one("[data-tone=red]").text == "red"
    assert outputs["error"].select_one(".output-error").text == "KeyError: k"
    assert outputs["table"].td.text == "12"
    assert outputs["latex"].annotation.text == r"\displaystyle x^{2} < 1"
    assert outputs["markdown"].strong.text == "Bold"
    assert outputs["markdown"].annotation.text == "a_1 * b_2 *"


def test_scripts_of_outputs_are_removed_or_sandboxed(site, outputs):
    assert b"run()" not in site.files["outputs.html"]
    assert b"run()" not in site.files[outputs["svg"].img["src"]]
    document = BeautifulSoup(site.files[outputs["script"].iframe["src"]], "html.parser")
    assert not document.script and document.iframe["sandbox"] == ["allow-scripts"]
    assert "<script>run()</script>" in document.iframe["srcdoc"]
    assert outputs["frame"].iframe["sandbox"] == ["allow-scripts"]


def test_output_that_needs_jupyter_is_a_placeholder_and_a_warning(site, outputs):
    assert outputs["widget"].select(".placeholder")
    (warning,) = get_warnings(site, "outputs.html")
    assert "outputs.ipynb: cell 14, line 1: Warning: An output is left out." in warning


@pytest.mark.parametrize(
    "html",
    [
        '<a href="javascript:run()">a</a><a href=" data:text/html,run()">b</a>',
        '<iframe src="https://example.org"><script>run()</script></iframe>',
        '<img src="a.png" onerror="run()"><object data="run()"></object>',
        '<iframe src="data:text/html,run()" srcdoc="run()"></iframe><form action="run()">',
        '<p id="run()" style="position:fixed;background:url(run())">a</p>',
    ],
)
def test_html_keeps_nothing_active(html):
    assert "run()" not in sanitize_html(html)


def test_styled_table_keeps_its_colors():
    html = '<style>#T_a_r0, #T_a_r1 {color: red;}</style><table><tr><td id="T_a_r1">1</td></table>'
    assert '<td style="color:red">' in sanitize_html(html)


def test_svg_keeps_its_drawing_and_nothing_active():
    svg = sanitize_svg(
        '<svg viewBox="0 0 1 1"><clipPath id="c"/><use xlink:href="#c" stroke-width="2"/>'
        '<a href="javascript:run()"><text>a&#160;&lt;b</text></a><set to="run()"/>'
        "<title><style><script>run()</script></style></title>"
        "<foreignObject><script>run()</script></foreignObject></svg>"
    )
    root = ElementTree.fromstring(svg)
    assert [child.tag.partition("}")[2] for child in root] == ["clipPath", "use", "a"]
    assert root[1].attrib == {"{http://www.w3.org/1999/xlink}href": "#c", "stroke-width": "2"}
    assert root.get("viewBox") == "0 0 1 1" and root[2][0].text == "a\xa0<b"
    assert "run()" not in svg


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "\x1b[1;32ma\x1b[22mb\x1b[mc",
            '<span data-tone="green"><b>a</b></span><span data-tone="green">b</span>c',
        ),
        ("\x1b[38;5;21ma\x1b[39;48;2;1;31;1mb", '<span data-tone="blue">a</span>b'),
        ("\x1b[38;2;200;10;10ma", '<span data-tone="red">a</span>'),
        ("a\r\nb\x1b[2K\x1b[38m<\x1b", "a\nb&lt;"),
    ],
)
def test_ansi_escapes(text, expected):
    assert convert_ansi(text) == expected


def test_removed_content_is_in_no_built_file(site):
    private_image = base64.b64decode(PRIVATE_PNG)
    for path, data in site.files.items():
        assert b"SECRET" not in data and PRIVATE_PNG.encode() not in data, path
        assert data != private_image, path
    text = parse_main(site, "private.html").text
    for expected in (
        "kept output",
        "kept_input",
        "KeyError",
        "# YOUR CODE HERE",
        "area(0)",
        "Task.",
    ):
        assert expected in text
    assert "draft.html" not in site.files


@pytest.mark.parametrize("path", ["private.ipynb", "static/copy.ipynb", "twin.ipynb"])
def test_downloadable_notebook_is_valid_and_keeps_the_public_cells(site, path):
    nbformat.validate(notebook := nbformat.reads(site.files[path].decode(), 4))
    expected = "def area(r):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    assert expected in [cell.source for cell in notebook.cells]


def test_link_opens_the_page_and_download_gives_the_file(site):
    links = parse_main(site, "index.html").select("a[href*=private]:not(.card), a[href$=ipynb]")
    assert [a["href"] for a in links] == ["private.html", "private.ipynb", "twin.ipynb"]


def test_markdown_cells_are_ordinary_markdown(site):
    main = parse_main(site, "text.html")
    assert main.h1.text.startswith("Text cells")
    assert main.select_one("div.alert").text.split() == ["Open[1]"]
    assert main.select_one("pre.code").text == "unclosed\n"
    assert site.files[main.select_one("img[alt=Red]")["src"]] == base64.b64decode(PNG)
    assert "Folded text." in main.select_one("details.dropdown").text
    page = next(page for page in site.pages if page.path == "text.html")
    assert len(page.document.tasks) == 1
    (warning,) = get_warnings(site, "text.html")
    assert re.search(r"text.ipynb: cell 6, line 1: .*nowhere.md.*\n    \[Dead\]", warning)


def test_glued_output_is_shown_where_the_text_names_it(site):
    main = parse_main(site, "glue.html")
    assert site.files[main.figure.select_one("img[alt='A plot.']")["src"]] == base64.b64decode(PNG)
    assert main.figcaption.text.split() == ["Figure", "1.", "A", "plot."]
    assert main.select_one(".placeholder").text == "Value unavailable"


def test_other_kernels_and_older_formats(site):
    main = parse_main(site, "r.html")
    assert [pre.text.strip() for pre in main.select("pre")] == ["x <- 1", "[1] 1"]
    assert not main.select("[data-cell]")
    figure = parse_main(site, "quarto/r.html").figure
    assert (figure.img["src"], figure.text.strip()) == ("a.png", "Figure 1. Cycle")
    assert parse_main(site, "old.html").h1.text.startswith("Old")


def test_folding_and_figure_options(site):
    main = parse_main(site, "myst.html")
    assert "folded_input" in main.select_one("figure [data-cell] details").text
    assert "folded_cell" in main.select_one("details.dropdown [data-cell]").text
    assert main.figcaption.text.startswith("Figure 1. Heights,")
    assert main.figcaption.annotation.text == r"\mu"
    assert main.select_one("a[href='#fig-heights']").text == "Figure 1"
    main = parse_main(site, "quarto/page.html")
    assert main.select_one("[data-cell] summary").text.strip() == "How it is drawn"
    assert main.figcaption.text == "Figure 1. A line: straight" and "#|" not in main.text


def test_code_cell_without_a_kernel_is_only_a_listing(site):
    main = parse_main(site, "unrun.html")
    assert main.select_one("details pre").text == "x = 1\n" and not main.select("[data-cell]")


def test_percent_script_is_a_page_where_the_contents_name_it(course, caplog):
    script = "# %% [markdown]\n# # Script\n\n# %% tags=['remove-cell']\nSECRET = 1\n# %%\nx = 2\n"
    script += "\n# %% [markdown]\n# Text.\n#\n# [Dead](nowhere.md)\n"
    settings = 'execute = false\n[[section]]\npages = ["a.py"]'
    files = build_site(course({"site.toml": settings, "a.py": script, "b.py": script})).files
    main = BeautifulSoup(files["a.html"], "html.parser").main
    assert [cell.code.text.strip() for cell in main.select("[data-cell]")] == ["x = 2"]
    assert "b.html" not in files and b"SECRET" not in files["a.html"]
    assert "a.py:12: Warning" in caplog.text


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b'{\n"cells": [', "a.ipynb is not a valid notebook. Its JSON is malformed at line 2"),
        (b"", "It is empty"),
        (b"[]", "Expected `object`, got `array`"),
        (b"\xff\xfe\xfd", "a.ipynb is not a valid notebook"),
        (b"[" * 200_000, "a.ipynb is not a valid notebook"),
        (b'{"nbformat": 3}', "nbformat cannot upgrade it"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (create_notebook(create_text_cell("a"), create_text_cell(7)), "In cell 2: Expected"),
        (
            create_notebook(create_code_cell("1"), create_text_cell("Text.\n\n{eval}`1 / 0`")),
            r"a.ipynb: cell 2, line 3: ZeroDivisionError.*\n    \{eval\}",
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_faulty_notebook_gets_a_clear_error(course, data, expected):
    with pytest.raises(BuildError, match=expected):
        build_site(course({"site.toml": "execute = false", "a.ipynb": data}))


def test_oversized_notebook_is_refused_without_being_read(course):
    source = course({"a.ipynb": ""})
    with (source / "a.ipynb").open("wb") as file:
        file.truncate(200_000_000)
    with pytest.raises(BuildError, match="200,000,000 bytes; the limit for a notebook is"):
        build_site(source)


def test_notebook_with_a_hidden_block_cannot_be_downloaded(course):
    notebook = create_notebook(create_text_cell("::: {.hidden}\nSECRET\n:::"))
    with pytest.raises(BuildError, match=r"cell 1, line 1: .*cannot be published as a file"):
        build_site(course({"a.ipynb": notebook, "index.md": "{download}`a.ipynb`"}))
