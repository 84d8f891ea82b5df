"""Code fences marked `live`."""

from bs4 import BeautifulSoup

from lecturepages.model.options import BuildOptions
from lecturepages.site.build import build_site
from tests.support.courses import LINE_DEMO, get_errors

PAGE = f"""# Examples

```markdown live
A **bold** word.
```

```python live file=demos/line.py
{LINE_DEMO}```

```{{setup}}
from demos.line import Settings
```

The control is called {{eval}}`Settings.slope.label`.

````markdown live
:::{{question}}
:generate: double
:::
````

```python file=questions/double.py
from pycore.practice import Answer, Variant

def question(rng):
    return Variant("What is twice 21?", Answer(42))
```

::: {{.hidden}}
```python live file=demos/secret.py
SECRET = 1
```
:::
"""


def test_examples_show_their_source_and_result_and_define_modules(course):
    site = build_site(course({"a.md": PAGE}), options=BuildOptions(is_strict=True))
    document = BeautifulSoup(site.files["a.html"], "html.parser")
    text, demo, question = document.select(".example")
    assert (text.pre.text.strip(), text.strong.text) == ("A **bold** word.", "bold")
    assert demo.pre.text == LINE_DEMO
    assert demo.select_one("[data-demo=line] output[name=end]").text == "1.0"
    assert "What is twice 21?" in question.select_one(".example-result").text
    assert "The control is called Slope." in document.main.text
    assert [page.path for page in site.pages if page.kind == "demo"] == ["demos/line.html"]
    assert not any(b"SECRET" in site.files[page.path] for page in site.pages)


def test_errors_name_their_line_in_the_page(course):
    page = "# Errors\n\n```r live\n1\n```\n\n```markdown live\nText\n{eval}`1 / 0`\n```\n"
    language_error, division_error = get_errors(course({"a.md": page}))
    assert language_error.startswith("a.md:3: 'r live' cannot be a live example.")
    assert division_error.startswith("a.md:9: ZeroDivisionError")
