"""A minimal course with one demo, y = slope * x, whose expected values are trivial to compute."""

PUBLISHED_URL = "https://example.org/course/"
LABELS = ["=1+1", "+a", "-a", "@a", " =a", 'say "a", <b>b</b>', "类"]
TITLE = '"Lines" <b> & more'
DEMO = f'''""" {TITLE}"""

from pycore.demo import Frame, Readout, Slider, State


class Settings(State):
    slope = Slider("Slope", -5, 5, 1, step=1)


def frame(s):
    points = {{"x": range(7), "y": [s.slope * x for x in range(7)], "label": {LABELS!r}}}
    return Frame("A line.", {{"points": points}}, {{"end": Readout("End", f"{{6 * s.slope:g}}")}})


def charts():
    import altair as alt

    marks = alt.Chart(alt.NamedData("points"), title="Points").mark_circle(size=400, opacity=1)
    return {{"points": marks.encode(x="x:Q", y="y:Q")}}
'''
PAGE = r"""
# One

$x^2$ and [the index](../index.md), [below](one.md#end), [a table](data.csv), ![a dot](dot.svg).

```{demo} line
:slope: 2
```

## End
"""


def write_course(directory, url=""):
    files = {
        "site.toml": f'title = "Small"\nurl = "{url}"',
        "index.md": "# Small\n\nOnly words.",
        "第 1 课/one.md": PAGE,
        "第 1 课/data.csv": "a,b\n1,2\n",
        "第 1 课/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
        "demos/line.py": DEMO,
    }
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, encoding="utf-8")
    return directory


def read_share_dialog(page, button):
    """Opens a Share dialog with `button`, and returns its link and its embed snippet."""
    button.click()
    values = [page.locator(f"[data-field={name}]").input_value() for name in ("link", "snippet")]
    page.get_by_role("button", name="Close", exact=True).click()
    return values
