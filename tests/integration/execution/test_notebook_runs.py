"""Running notebooks that have no stored outputs."""

import logging
import uuid

import pytest
from bs4 import BeautifulSoup

from lecturepages.site.build import build_site
from tests.support.notebooks import create_code_cell, create_notebook, create_stream

MYST = """\
---
kernelspec: {name: some-other-environment, language: python}
solutions: false
---
```{code-cell}
:tags: [remove-cell]
!touch shell-ran
%pip install nothing-at-all
scale = int(open("scale.txt").read())
from myst_nb import glue
glue("a:b", scale / 7, display=False)
```
::: {.solution}
```{code-cell}
SECRET = offset = 1
```
:::
```{code-cell}
:tags: [raises-exception]
{}["key"]
```
```{code-cell}
:tags: [skip-execution]
scale = 0
```
```{code-cell}
(scale * 7 + offset
!= 0) * (scale * 7 + offset)
```
A third is {eval}`scale / 18`, and twice is `{python} 2 * scale`. Glued: {glue:text}`a:b:.2f`.
"""


def get_outputs(site, path):
    page = BeautifulSoup(site.files[path], "html.parser")
    return [element.text.strip() for element in page.select("[data-cell-output]")]


def test_notebook_runs_without_shell_lines_and_is_cached_by_its_inputs(course, caplog):
    # A new path is a new cache key.
    path = f"a/{uuid.uuid4().hex}"
    source = course({f"{path}.md": MYST, "a/scale.txt": "6"})
    caplog.set_level(logging.INFO, "lecturepages")
    site = build_site(source)
    error, skipped, result = get_outputs(site, f"{path}.html")
    assert ("KeyError" in error, skipped, result) == (True, "", "43")
    assert b"A third is 0.333333, and twice is 12. Glued: 0.86." in site.files[f"{path}.html"]
    assert not (source / "a/shell-ran").exists()
    assert b"SECRET" not in site.files[f"{path}.html"]
    assert get_outputs(build_site(source), f"{path}.html")[-1] == "43"
    assert caplog.text.count(f"Running the notebook {path}.md") == 1
    (source / "a/scale.txt").write_text("2")
    assert get_outputs(build_site(source), f"{path}.html")[-1] == "15"


def test_notebooks_that_cannot_run_keep_their_code_and_share_one_warning(course, caplog):
    notebook = create_notebook(create_code_cell("x = 1\nimport absent_package"))
    stored = create_notebook(create_code_cell("import absent_package", create_stream("stored")))
    site = build_site(course({"a.ipynb": notebook, "b.ipynb": notebook, "c.ipynb": stored}))
    assert b"absent_package" in site.files["b.html"]
    assert get_outputs(site, "c.html") == ["stored"]
    assert caplog.text.count("The module absent_package is not installed") == 1
    assert "a.ipynb: cell 1, line 2" in caplog.text and "c.ipynb" not in caplog.text


@pytest.mark.parametrize(
    "files",
    [
        {"site.toml": "execute = false"},
        {"_quarto.yml": "execute: {enabled: false}"},
        {"_toc.yml": "root: a", "_config.yml": "execute: {execute_notebooks: off}"},
    ],
)
def test_execution_can_be_turned_off(course, caplog, files):
    site = build_site(course(files | {"a.qmd": "```{python}\nx = 1 / 0\n```\n`{python} x`"}))
    assert get_outputs(site, "a.html") == [""] and b"Value unavailable" in site.files["a.html"]
    assert "which the build does not run" in caplog.text and "ZeroDivision" not in caplog.text


@pytest.mark.slow
def test_figures_are_drawn_and_a_failure_keeps_the_earlier_outputs(course, caplog):
    figure = "%matplotlib widget\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);"
    files = {
        "a.qmd": f"```{{python}}\n#| fig-alt: A line\n{figure}\n```\n"
        "```{python}\nx = 1\n1 / 0\n```",
    }
    site = build_site(course(files))
    image = BeautifulSoup(site.files["a.html"], "html.parser").select_one("img.output-image")
    assert image["alt"] == "A line" and site.files[image["src"]].startswith(b"\x89PNG")
    assert "a.qmd:9: Warning: The notebook stops here" in caplog.text
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.slow
def test_endless_cell_times_out(course, caplog):
    page = "```{python}\nprint('before')\n```\n```{python}\n__import__('time').sleep(600)\n```"
    site = build_site(course({"a.qmd": page, "site.toml": "timeout = 3"}))
    assert get_outputs(site, "a.html") == ["before", ""]
    assert "a.qmd:5: Warning" in caplog.text and "still running after 3 s" in caplog.text
