"""What the build makes of steps, subsets and the roles that refer to a demo."""

import json

import pytest
from bs4 import BeautifulSoup

from lecturepages.site.build import build_site
from tests.support.courses import get_errors, write_files
from tests.support.steps_course import DEMO, FILES

INTERACT_PAGE = """# Sine

::::{demo} wave
import numpy as np
from pycore.demo import Drag, Slider, interact
from pycore.plot import Line, Scatter

@interact(cut=Slider("Cut", 0, 3, 1, step=1, drag=Drag()))
def draw(cut=1):
    x = np.arange(30) / 10
    return Line(x, np.sin(x)), Scatter(x[x < cut], np.sin(x[x < cut])), {"total": cut * 10}

:::{step}
:show: figure.line
A line.
:::

:::{step} cut=2
It has {readout}`total` dots.
:::

:::{step}
A second step without settings, at other values than the first.
:::
::::

```{demo} wave
:show: figure
```
"""
SHOW_CONTROL_DEMO = """from pycore.demo import Frame, State, Toggle
class Settings(State):
    show = Toggle("Show")
def frame(s):
    return Frame(f"Shown: {s.show}.")
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    extra_files = {"sine.md": INTERACT_PAGE, "demos/switch.py": SHOW_CONTROL_DEMO}
    extra_files["switch.md"] = "# Switch\n\n```{demo} switch\n:show: true\n```\n"
    return build_site(write_files(tmp_path_factory.mktemp("steps"), FILES | extra_files))


def parse_page(site, path):
    return BeautifulSoup(site.files[path], "html.parser")


def test_values_accumulate_and_buttons_are_pressed_in_the_build(site):
    page = parse_page(site, "story.html")
    starts = [json.loads(step["data-start"]) for step in page.select("[data-step]")]
    assert [(s["cut"], s["shift"], s["flip"]) for s in starts] == [
        ("2.5", "0.25", "false"),
        ("2.5", "0.25", "false"),
        ("8", "-0.5", "false"),
        ("9.5", "-0.5", "true"),
    ]
    assert json.loads(page.select_one("[data-demo]")["data-values"]) == starts[0]
    assert [readout.text for readout in page.select(".live-readout")] == ["2", "2", "1"]
    assert page.select_one(".set-link")["href"] == "#dots.cut=6&dots.flip=false"


def test_pictures_hold_only_the_visible_layers_and_readouts(site):
    pictures = parse_page(site, "story.html").select(".step-picture")
    rule_counts = [len(picture.select('line[stroke-width="1.5"]')) for picture in pictures]
    assert rule_counts == [0, 1, 1, 1]
    assert [[b.text for b in p.select(".readout b")] for p in pictures[:3]] == [[], ["2"], []]
    assert [cell.text for cell in pictures[2].select("tbody td")] == ["8", "1"]


def test_repeated_demo_has_its_own_key_ids_and_charts(site):
    page = parse_page(site, "story.html")
    demos = page.select("[data-demo=dots]")
    assert [demo["data-instance"] for demo in demos] == ["dots", "dots-2"]
    assert [chart["data-chart"] for chart in demos[1].select("[data-chart]")] == ["area"]
    ids = [element["id"] for element in page.select("[id]")]
    assert len(ids) == len(set(ids))


def test_consecutive_questions_share_one_dock(site):
    (dock,) = parse_page(site, "questions.html").select(".dock")
    assert [form.get("data-goal-in") for form in dock.select("form")] == ["dots", None]


def test_inline_interact_demo_has_steps_layers_and_a_handle(site):
    page = parse_page(site, "sine.html")
    first, second, _ = page.select("[data-step]")
    assert not first.select("polyline")
    assert len(second.select_one("polyline")["points"].split()) == 20
    assert second.select_one(".live-readout").text == "20"
    assert json.loads(page.select_one("[data-drag]")["data-drag"]) == [["figure", "", "x"]]
    assert [demo["data-instance"] for demo in page.select("[data-demo]")] == ["wave", "wave-2"]


def test_show_option_still_sets_a_control_of_that_name(site):
    assert parse_page(site, "switch.html").select_one(".sentence").text == "Shown: True."


def create_story(argument="", body=""):
    return f"::::{{demo}} dots\n:::{{step}} {argument}\n{body}\n:::\n::::\n"


ERROR_CASES = [
    (create_story("cutt=1"), 2, "has no setting 'cutt'. Did you mean 'cut'?"),
    (create_story("cut=11"), 2, "cut: Use a number from 0 to 10."),
    (create_story("cut"), 2, "Give cut a value"),
    (create_story("far=1"), 2, "far is a button"),
    (create_story("cut=1 shift=0"), 2, "Cannot read the settings"),
    (create_story("", ":show: line.dot"), 3, "no part 'line.dot'. Did you mean 'line.dots'?"),
    (create_story("", ":shwo: line"), 3, "has no option 'shwo'"),
    (create_story("", "{readout}`belw`"), 3, "no read-out 'belw'. Did you mean 'below'?"),
    (create_story("", "{readout}`counts`"), 3, "is a Grid"),
    (create_story("", "{set}`far <cut=99>`"), 3, "cut: Use a number from 0 to 10."),
    (create_story("", "{set}`cut=1`"), 3, "Write this role as"),
    (create_story("", "{set}`a <dot.cut=1>`"), 3, "needs the demo 'dot' on the same page"),
    (create_story("", "{linked}`these <lwo>`"), 3, "key 'lwo'. Did you mean 'low'?"),
    (create_story("", r"$\linked{hihg}{H}$"), 3, "key 'hihg'. Did you mean 'high'?"),
    ("```{demo} dots\n:show: nothing_like_it\n```\n", 2, "Its parts are: More, all, area"),
    ("{readout}`below`\n", 1, "needs a {demo} on the same page"),
    (":::{step}\nText.\n:::\n", 1, "Put {step} directly inside a {demo}"),
]


def test_mistakes_are_reported_at_their_lines(course):
    pages = {f"p{index}.md": text for index, (text, _, _) in enumerate(ERROR_CASES)}
    errors = get_errors(course({"demos/dots.py": DEMO} | pages), strict=True)
    for index, (_, line, message) in enumerate(ERROR_CASES):
        (error,) = (error for error in errors if error.startswith(f"p{index}.md:"))
        assert error.startswith(f"p{index}.md:{line}: ") and message in error


@pytest.mark.slow
@pytest.mark.parametrize(
    ("drag", "message"),
    [
        ('Drag("lin", "rule")', "There is no chart 'lin'. Did you mean 'line'?"),
        ('Drag("line", "rule", along="y")', "The table 'rule' needs the column y."),
        ('Drag("line", "rule", along="curve")', "The table 'curve' needs the column value."),
    ],
)
def test_invalid_drag_is_reported(course, drag, message):
    source = course({"demos/dots.py": DEMO.replace('Drag("line", "rule")', drag)})
    assert get_errors(source) == [f"demos/dots.py:1: The Drag of the slider cut: {message}"]
