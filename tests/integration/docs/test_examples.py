"""The manual's examples build, and give what it describes."""

import re

import pytest

from lecturepages.site.build import build_site
from lecturepages.site.summary import format_summary
from tests.integration.docs.manual import extract_examples, read_page

SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'
WAVE_DEMO, READOUTS = extract_examples("frames.md", "python")
PLOT_CHARTS, ALTAIR_CHARTS = extract_examples("charts.md", "python")
COMPOSITE_DEMO = '''\
"""Every read-out, mark and axis"""
from pycore.contours import Plane
from pycore.demo import *

class Settings(State):
    pass

{readouts}

def frame(s):
    plane = Plane((0, 2), (0, 2), size=2)
    data = dict(x=[1, 2], y=[1, 2], x2=2, y2=2, label="a", tone="blue")
    data["shape"] = plane.regions(plane.points)["shape"]
    limits = dict(x=[0, 3], y=[0, 3])
    return Frame("Marks.", dict(data=data, limits=limits), readouts)

def charts():
    from lecturepages.charts import Axis, Plot

    plot = Plot("Marks", Axis("x", (0, 2)), Axis("y", (-2, 2)))
    plots = [Plot("Axis", axis, Axis("y")) for axis in [{axes}]]
    axis_charts = {{f"axis{{i}}": other.of(other.line("data")) for i, other in enumerate(plots)}}
    return dict(wave=plot.of({marks}), **axis_charts)
'''


def test_settings_template_and_syntax_examples_build(course):
    role_examples = re.findall(r"`` (\{\w+\}`[^`]+`) ``", read_page("syntax.md"))
    page = "\n".join([*extract_examples("syntax.md", "markdown"), *role_examples, "$\\norm{x}$"])
    files = {
        "site.toml": extract_examples("site-toml.md", "toml")[0],
        "style.css": extract_examples("site-toml.md", "css")[0],
        "templates/page.html": extract_examples("site-toml.md", "html")[0],
        "about.md": "",
        "lecture-1/a.md": page,
        "lecture-1/curve.svg": SVG,
    }
    html = build_site(course(files)).files["lecture-1/a.html"].decode()
    expected_fragments = [
        *("../static/logo.svg", '"../about.html">course team', "Lecture 1", "<title>Costs"),
        *("x&lt;y and p&gt;q", "&lt;unk&gt;", "<summary>Why?", "about 0.83", "Theorem (Bayes)"),
        *("Figure 1", "Table 1", "Listing 1", 'class="wide"', "1024", "how common it is"),
    ]
    assert [fragment for fragment in expected_fragments if fragment not in html] == []


def test_exercise_slide_demo_and_chart_examples_build(course):
    page_names = ["exercises.md", "presenting.md", "frames.md"]
    files = {
        "a.md": "\n".join(extract_examples(name, "markdown")[0] for name in page_names),
        "demos/wave.py": WAVE_DEMO,
        "demos/roc.py": PLOT_CHARTS,
        "demos/tea.py": ALTAIR_CHARTS,
    }
    site_files = build_site(course(files)).files
    for fragment in (b"Recall", b"slide-break", b"repeats every 0.25 s", b">start<"):
        assert fragment in site_files["a.html"]
    assert b"Tea as it cools" in site_files["demos/tea.html"]


@pytest.mark.slow
def test_readout_mark_and_axis_examples_build(course):
    marks = re.findall(r'`(plot\.\w+\("data".*?\))`', read_page("charts.md"))
    axes = re.findall(r'`(Axis\(".*?\))`', read_page("charts.md"))
    assert marks and axes
    source = COMPOSITE_DEMO.format(
        readouts=READOUTS,
        marks=", ".join(marks),
        axes=", ".join(axes),
    )
    html = build_site(course({"demos/all.py": source})).files["demos/all.html"].decode()
    for label in ("10 / 12", "found"):
        assert label in html


def test_publishing_examples_withhold_private_text(course):
    draft, comments, solutions = extract_examples("publishing.md", "markdown")
    files = {
        "site.toml": extract_examples("publishing.md", "toml")[0],
        "exam.md": draft,
        "comments.md": comments,
        "solutions.md": solutions,
        "data/stations/a.csv": "1",
        "data/sounds/a.wav": "",
        "demos/wave.py": WAVE_DEMO,
    }
    site = build_site(course(files))
    assert "exam.html" not in site.files
    assert b"Shown." in site.files["comments.html"]
    assert b"Private" not in site.files["comments.html"] + site.files["solutions.html"]
    assert "data: data/sounds/a.wav, data/stations/a.csv" in format_summary(site)


def test_summary_example_equals_build_summary(course):
    files = {
        "index.md": "<!-- A comment. -->\n\n::: {.hidden}\nA block.\n:::\n",
        "exam.md": extract_examples("publishing.md", "markdown")[0] + "```{demo} exam_plot\n```\n",
        "demos/exam_plot.py": WAVE_DEMO,
        "demos/polynomial.py": WAVE_DEMO + "import fitting\n",
        "fitting.py": 'FILE_NAME = "points.csv"\n',
        "data/points.csv": "1",
        "data/marks.csv": "1",
    }
    expected_summary = extract_examples("publishing.md", "text")[0]
    assert format_summary(build_site(course(files))) == expected_summary.strip()
