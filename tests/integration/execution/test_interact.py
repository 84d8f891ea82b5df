"""The build of `interact` demos, in files and in pages."""

import json
from html import unescape

import pytest

from lecturepages.execution.worker import survey
from lecturepages.site.build import build_site
from pycore.plot import Scatter
from tests.integration.docs.manual import extract_examples
from tests.support.courses import LINE_DEMO, get_errors, write_files
from tests.support.plots import create_demo

FIT = extract_examples("demos.md", "python")[1]
SINE = """\
import numpy as np
from pycore.demo import interact
from pycore.plot import Line
@interact(frequency=(0.5, 5.0), amplitude=(0.0, 2.0))
def draw_sine(frequency=2.0, amplitude=1.0):
    return Line(t := np.linspace(0, 2, 300), amplitude * np.sin(2 * np.pi * frequency * t))
"""
ANIMATION = """\
import numpy as np
from pycore.demo import interact
from pycore.plot import Line
@interact(speed=(1, 2))
def draw_wave(speed=1):
    x = np.linspace(0, np.pi, 21)
    for t in range(4):
        yield Line(x, speed * t * np.sin(x))
"""
TEXT_DEMO = """\
from pycore.demo import interact

@interact(k=(0, 2))
def report(k=1):
    '''Percent

    See [the notes](notes.md).
    '''
    return "%d%%" % k
"""
GOAL = "from pycore.practice import Verdict\ndef goal(s):\n    return Verdict(s.k == 2)\n"
PAGE = f"""\
```{{demo}}
:k: 0
{TEXT_DEMO}```

```{{question}}
:goal: two
:answer: k=2
Reach 2.
```

````{{demo}} line
Write this:

```python
from pycore.demo import interact
```
````

::: {{.hidden}}
```{{demo}} secret
{TEXT_DEMO}```
:::
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {"week/a.md": PAGE, "week/notes.md": "", "questions/two.py": GOAL}
    files |= {"demos/sine.py": SINE, "demos/wave.py": ANIMATION, "demos/line.py": LINE_DEMO}
    files["demos/fit.py"] = FIT
    return build_site(write_files(tmp_path_factory.mktemp("interact"), files))


def create_mark(x):
    return Scatter(x, 0)


def get_demo(site, name):
    return next(page for page in site.pages if page.path == f"demos/{name}.html").document.demos[0]


def test_sine_fit_and_animation_take_six_seven_and_eight_lines(site):
    line_counts = [sum(map(bool, code.split("\n"))) for code in (SINE, FIT, ANIMATION)]
    assert line_counts == [6, 7, 8]
    fit = get_demo(site, "fit")
    assert json.loads(fit.frame["tables"]["figure_line"])["y"] == pytest.approx([1.5, 18 / 7], 1e-5)
    assert "plane" in fit.charts["figure"]


def test_limits_cover_the_ranges_of_the_controls_and_every_frame(site):
    sine = get_demo(site, "sine")
    assert json.loads(sine.frame["tables"]["figure_axes"])["y"] == pytest.approx([-2.2, 2.2], 1e-3)
    assert len({frame["tables"]["figure_axes"] for frame in sine.lead["frames"].values()}) == 1
    wave_axes = json.loads(get_demo(site, "wave").frame["tables"]["figure_axes"])
    assert wave_axes["y"] == pytest.approx([-0.3, 6.3])


@pytest.mark.parametrize(
    ("extents", "expected"),
    [
        ([(0, 1), (-1, 3), (0, 1e30), (0, 2)], (-1, 3)),
        ([(0, 1), (0, 1e9), (0, 1e20), (0, 1e30), (0, 5)], (0, 5)),
        ([(0, 1), (0, 40), (0, 60), (0, 100)], (0, 100)),
        ([(2, 2), (0, 0), (5, 5), (2, 2), (2, 2)], (0, 5)),
    ],
)
def test_only_diverging_samples_are_left_out_of_the_limits(extents, expected):
    assert survey.select_limits(extents) == expected


@pytest.mark.parametrize(("frame_count", "expected"), [(400, 399), (10**9, 299)])
def test_limits_cover_a_finite_animation_and_the_start_of_an_endless_one(
    frame_count, expected, monkeypatch
):
    monkeypatch.setattr(survey, "_FIRST_RUN_LIMITS", (450, 60))
    demo, result = (
        create_demo(lambda: (yield from map(create_mark, range(frame_count)))),
        survey._Survey(),
    )
    result.add_sample(demo, demo.Settings(), 0)
    assert result.create_layouts()["figure"].limits["x:"] == (0, expected)


def test_only_interact_demos_fetch_its_code(site):
    assert (site.config["packages"]["sine"], site.config["packages"]["line"]) == (["plot"], [])


def test_inline_demo_has_overrides_a_caption_and_its_own_page(site):
    page, own_page = (
        site.files[path].decode() for path in ("week/a.html", "demos/week-a-report.html")
    )
    assert ">0%<" in page and ">1%<" in own_page
    assert 'href="notes.html"' in page and 'href="../week/notes.html"' in own_page
    assert "%d%%" in unescape(own_page).replace("</span>", "").replace('<span class="si">', "")


def test_caption_that_quotes_code_stays_a_caption_and_a_hidden_demo_is_withheld(site):
    assert b"Write this:" in site.files["week/a.html"]
    assert not [path for path in site.files if "secret" in path]
    assert not [module for module in site.dependencies.modules if "secret" in module.name]


def test_errors_point_at_the_markdown_line(course):
    def create_page(name, old, new):
        return f"# Title\n\n```{{demo}} {name}\n{TEXT_DEMO.replace(old, new)}```\n"

    files = {
        "a.md": create_page("a", "% k", "% (1 / k)"),
        "b.md": create_page("b", "% k", "% )"),
        "c.md": create_page("c", '"%d%%" % k', "object()"),
        "d.md": create_page("d", "k=(0, 2)", "n=(0, 2)"),
        "e.md": create_page("line", "", ""),
        "f.md": create_page("a", "% k", "% (2 / k)"),
        "notes.md": "",
        "demos/line.py": LINE_DEMO,
    }
    errors = get_errors(course(files))
    expected_starts = [
        "a.md:12: ZeroDivisionError: division by zero (with k=0)",
        "b.md:12: SyntaxError",
        "c.md:6: TypeError: A demo cannot show object",
        "d.md:6: TypeError: interact got n=",
        "e.md:3: demos/line.py exists",
        "f.md:3: The demo at",
    ]
    assert [s for s in expected_starts if not any(e.startswith(s) for e in errors)] == []
