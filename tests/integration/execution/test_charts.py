"""Compiled charts draw each value where it belongs. The tests read the coordinates in the SVG."""

import re
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pytest

from lecturepages.charts import Axis, Plot, table
from lecturepages.execution.worker.vega import compile_chart
from lecturepages.theme import colour
from pycore.demo import Frame

WIDTH, HEIGHT = 278, 190  # The plot area of a default `Plot`.
LOG_NOTE = "Values ≤ 0 are left out of the log scale"


def render_chart(chart, **tables):
    return ElementTree.fromstring(compile_chart(chart, Frame("", tables).encode()["tables"])["svg"])


def find_items(svg, class_names):
    groups = (group for group in svg.iter() if class_names in group.get("class", ""))
    return [item for group in groups for item in group]


def parse_coordinates(text):
    return np.array(re.findall(r"-?[\d.]+(?:e[+-]?\d+)?|NaN|Infinity", text), float).reshape(-1, 2)


def get_points(svg):
    symbols = find_items(svg, "mark-symbol role-mark")
    return parse_coordinates(" ".join(symbol.get("transform") for symbol in symbols))


def get_paths(svg):
    return [line.get("d") for line in find_items(svg, "mark-line role-mark")]


def get_texts(svg):
    return [element.text for element in svg.iter() if element.tag.endswith("}text")]


@pytest.mark.parametrize(("span", "low", "high"), [((0.1, 1000), -1, 3), ("t", 0, 2)])
@pytest.mark.parametrize("tone", ["blue", "tone"])
def test_log_axis_omits_nonpositive_values_with_a_note(span, low, high, tone):
    plot = Plot("Loss", Axis("x", (0, 4)), Axis("y", span, log=True))
    chart = plot.of(plot.line("t", tone), plot.points("t", tone))
    svg = render_chart(chart, t={"x": range(5), "y": [100, 10, 0, 1, -3], "tone": "blue"})
    expected = np.array([(x * WIDTH / 4, (high - y) / (high - low) * HEIGHT)
                         for x, y in [(0, 2), (1, 1), (3, 0)]])  # fmt: skip
    (path,) = get_paths(svg)
    assert get_points(svg) == pytest.approx(expected, abs=0.01)
    assert parse_coordinates(path) == pytest.approx(expected, abs=0.01)
    assert path.count("M") == 2  # The line has a gap at the zero.
    assert get_texts(svg).count(LOG_NOTE) == 1


def test_log_axis_of_plain_altair_omits_an_aggregate_of_zero():
    y = alt.Y("mean(y):Q").scale(type="log", nice=False)
    chart = table("t").mark_point().encode(x="x:Q", y=y)
    svg = render_chart(chart, t={"x": [0, 0, 1, 2, 3], "y": [0, 200, 10, 1, 0]})
    assert get_points(svg)[:, 1] == pytest.approx([0, HEIGHT / 2, HEIGHT])
    assert LOG_NOTE in get_texts(svg)


def test_bars_and_areas_start_at_the_bottom_of_a_log_axis():
    plot = Plot("Counts", Axis("x", (0, 2)), Axis("y", (1, 100), log=True))
    chart = plot.of(plot.boxes("t"), plot.area("t"))
    svg = render_chart(chart, t={"x": [0, 1], "x2": [1, 2], "y": [10, 100], "y2": 0})
    bars = [bar.get("d") for bar in find_items(svg, "mark-rect role-mark")]
    assert bars == ["M0,95h139v95h-139Z", "M139,0h139v190h-139Z"]
    (area,) = find_items(svg, "mark-area role-mark")
    assert parse_coordinates(area.get("d"))[:, 1].tolist() == [95, 0, HEIGHT, HEIGHT]
    assert LOG_NOTE not in get_texts(svg)


def test_log_axis_refuses_a_span_from_zero():
    plot = Plot("Loss", Axis("x"), Axis("y", (0, 10), log=True))
    with pytest.raises(ValueError, match=r"log axis must be above 0, not \(0, 10\)"):
        render_chart(plot.of(plot.line("t")), t={"x": [1], "y": [1]})


@pytest.mark.parametrize("column", ["petal.width", "mass [g]", "Ann's", 'the "x"', "a[0].b"])
def test_column_names_are_literal(column):
    dots = table("t").mark_point().encode(x="n:Q", y=alt.Y(field=column, type="quantitative"))
    svg = render_chart(dots, t={column: [0, 1, 2, 3, 4], "n": range(5)})
    assert get_points(svg)[:, 1] == pytest.approx(np.linspace(HEIGHT, 0, 5))
    assert column in get_texts(svg)


def test_column_names_are_literal_in_transforms_aggregates_and_groups():
    columns = {"petal.width": [0, 2, 4, 4], "kind [a]": [0, 0, 1, 1], "x": range(4), "y": 1}
    dots = table("t").mark_point().encode(x="kind [a]:N")
    means = render_chart(dots.encode(y="mean(petal.width):Q"), t=columns)
    assert get_points(means)[:, 1] == pytest.approx([0.75 * HEIGHT, 0])
    assert "Mean of petal.width" in get_texts(means)
    escaped = dots.encode(y=r"petal\.width:Q")
    filtered = escaped.transform_filter(alt.FieldGTPredicate(field="petal.width", gt=1))
    assert [len(get_points(render_chart(c, t=columns))) for c in (escaped, filtered)] == [4, 3]
    plot = Plot("Lines", Axis("x"), Axis("y"))
    assert len(get_paths(render_chart(plot.of(plot.line("t", by="kind [a]")), t=columns))) == 2


def test_diverging_path_has_valid_coordinates_and_keeps_its_direction():
    plot = Plot("Descent", Axis("x", (0, WIDTH)), Axis("y", (HEIGHT, 0)))  # One unit is a pixel.
    chart = plot.of(plot.line("t"), plot.points("t"), plot.segments("t"), plot.labels("t"))
    x, y = [0, 1e60, 100, -1e299, 1e308], [0, 1e59, 1e200, 50, -1e308]
    svg = render_chart(chart, t={"x": x, "y": y, "x2": y, "y2": x, "label": "far"})
    attributes = (value for item in find_items(svg, "role-mark") for value in item.attrib.values())
    assert not re.search(r"e\+|NaN|Infinity|\d{8}\.|[(,L]-?\d{8}", " ".join(attributes))
    _, diagonal, vertical, horizontal = parse_coordinates(get_paths(svg)[0])
    assert diagonal[1] / diagonal[0] == pytest.approx(0.1, abs=0.5 / WIDTH)
    assert (vertical[0], horizontal[1]) == (100, 50)


def test_fitted_axis_of_a_diverging_series_has_short_labels():
    plot = Plot("Loss", Axis("x"), Axis("y"))
    svg = render_chart(plot.of(plot.line("t")), t={"x": [0, 1, 2], "y": [1, 1e12, 1e308]})
    assert "1e+12" in get_texts(svg) and max(map(len, get_texts(svg))) <= 5


def test_layered_plot_shows_its_legend_and_keeps_its_tones():
    plot = Plot("Cups", Axis("x", (0, 1)), Axis("y", (0, 1)))
    chart = plot.of(plot.points("t", "tone"), plot.line("t").encode(color="cup:N"))
    cups = np.repeat(["china", "glass", "paper", "steel"], 2)
    svg = render_chart(chart, t={"x": [0, 1] * 4, "y": 0.5, "cup": cups, "tone": "red"})
    assert {*cups} <= {*get_texts(svg)}
    legend = find_items(svg, "mark-group role-legend")[0]
    left, top = parse_coordinates(legend.get("transform"))[0]
    width, height = map(float, re.findall(r"h([\d.]+)v([\d.]+)", legend[0].get("d"))[0])
    assert left >= 0 and 48 + left + width <= float(svg.get("width")) == 340
    assert top > HEIGHT + 30 and 10 + top + height <= float(svg.get("height"))
    strokes = [line.get("stroke") for line in find_items(svg, "mark-line role-mark")]
    assert strokes == [colour(tone) for tone in ("orange", "blue", "green", "purple")]
    assert {dot.get("fill") for dot in find_items(svg, "mark-symbol role-mark")} == {colour("red")}


def test_one_tone_is_solid_and_a_column_of_tones_differs_in_dash():
    plot = Plot("Lines", Axis("x"), Axis("y"))
    chart = plot.of(plot.line("t", "blue"), plot.line("t", "green"), plot.line("t", "tone"))
    svg = render_chart(chart, t={"x": [0, 1] * 2, "y": 1, "tone": np.repeat(["orange", "blue"], 2)})
    dashes = [line.get("stroke-dasharray") for line in find_items(svg, "mark-line role-mark")]
    assert dashes == [None, None, "1,0", "7,3"]


def test_square_plot_has_axes_of_equal_length():
    plot = Plot("ROC", Axis("x"), Axis("y"), left=60).make_square()
    chart = plot.of(plot.line("t"))
    assert chart.width == chart.height == 340 - 60 - 14


def test_key_is_drawn_once_above_the_axes():
    plot = Plot("Lines", Axis("x"), Axis("y"), top=24)
    chart = plot.of(plot.line("t"), plot.key("t", "━ loss", "red", start=0.5))
    (key,) = find_items(render_chart(chart, t={"x": [0, 1], "y": 1}), "mark-text role-mark")
    ((left, baseline),) = parse_coordinates(key.get("transform"))
    assert (key.text, key.get("fill"), left) == ("━ loss", colour("red"), WIDTH / 2)
    assert 12 - 24 <= baseline < 0
