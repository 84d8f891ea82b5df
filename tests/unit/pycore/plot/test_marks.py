"""Marks become tables that hold the right numbers, and nothing is left out without a note."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pycore._interact.geometry import clip_segments
from pycore._interact.layout import ChartLayout
from pycore.plot import Area, Arrow, Bar, Contour, Figure, Heatmap, Histogram, Line, Scatter, Text
from tests.support.plots import decode_image, draw

SQUARE = ChartLayout(width=100, height=100)
UNIT = {"xlim": (0, 100), "ylim": (100, 0)}
"""With `SQUARE`, coordinates equal pixels."""
DARKEST, BRIGHTEST = [68, 1, 84, 255], [253, 231, 37, 255]  # The ends of viridis.


def parse_path(path):
    return np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", path), dtype=float)


def get_colours(frame):
    series = frame.tables["figure_series"]
    return dict(zip(series["series"], series["colour"], strict=True))


def test_marks_layer_and_figures_are_panels():
    frame = draw(Line([1, 2]), Figure(Bar([3]), title="B"), [Scatter(0, 5)])
    assert frame.tables["figure_line"]["y"] == [1, 2]
    assert frame.tables["figure_scatter"]["y"] == [5]
    assert frame.tables["figure2_bar"]["y"] == [3]
    assert frame.titles["figure2"] == ["B"]
    shared = draw(Figure(Figure(Line([1, 2])), Figure(Line([1]), ylim=(0, 3)), ylim=(0, 9)))
    assert [shared.tables[f"{name}_axes"]["y"] for name in ("figure", "figure2")] == [
        [0, 9],
        [0, 3],
    ]


def test_columns_and_gaps_are_separate_paths():
    frame = draw(Line([0, 1, 2], [[1, 4], [np.inf, 5], [3, 6]]))
    line = frame.tables["figure_line"]
    assert line["y"] == [1, 3, 4, 5, 6]
    assert [line["path"].count(path) for path in dict.fromkeys(line["path"])] == [1, 1, 3]
    assert frame.notes == "Not drawn, as they are undefined or infinite: 1 of the values."


@pytest.mark.parametrize(("mark", "table"), [(Line, "line"), (Scatter, "scatter"), (Bar, "bar")])
def test_log_axis_leaves_out_zero_with_a_note(mark, table):
    frame = draw(Figure(mark([1, 2, 3, 4], [100, 1, 0, -1]), ylog=True))
    assert frame.tables[f"figure-ylog_{table}"]["y"] == [100, 1]
    low, high = frame.tables["figure-ylog_axes"]["y"]
    assert 0.5 < low < 1 and 100 < high < 200
    assert "a log axis has no 0 or below: 2 of" in frame.notes


def test_data_beyond_explicit_limits_gets_a_note_and_beyond_found_limits_widens_them():
    assert "Beyond the axes: 1 of" in draw(Figure(Scatter([1, 5], 0), xlim=(0, 2))).notes
    assert "Part of a curve" in draw(Figure(Line([1, 5]), ylim=(0, 2))).notes
    assert draw(Figure(Line([1, 1, 1]), xlim=(0, 1))).notes == ""
    layouts = {"figure": ChartLayout(limits={"y:": (0, 10)})}
    assert draw(Line([2, 3]), layouts=layouts).tables["figure_axes"]["y"] == [-0.5, 10.5]
    frame = draw(Line([2, 100]), layouts=layouts)
    assert (frame.tables["figure_axes"]["y"], frame.notes) == ([-5, 105], "")


def test_diverging_line_keeps_its_direction():
    figure = Figure(Line([10, 1e40], [20, 2e40]), **UNIT)
    frame = draw(figure, layouts={"figure": SQUARE})
    assert parse_path(frame.tables["figure_clipped"]["path"][0]).tolist() == [[10, 20], [200, 400]]
    assert frame.tables["figure_values"]["x"] == [10, 1e40]


@given(st.lists(st.integers(-40, 40), min_size=4, max_size=4))
def test_clipping_agrees_with_dense_sampling(coordinates):
    start, end = np.reshape(coordinates, (2, 2)).astype(float)
    samples = start + np.linspace(0, 1, 20_001)[:, None] * (end - start)
    inside = samples[np.all(np.abs(samples) <= 10.25, axis=1)]
    clipped = clip_segments(start[None], end[None], -10.25, 10.25)
    if len(inside):
        assert clipped[0] == pytest.approx(inside[[0, -1]], abs=0.01)
    else:
        assert not len(clipped) or np.ptp(clipped[0], axis=0).max() < 0.01


def test_masked_and_missing_values_are_gaps():
    for values in (np.ma.masked_equal([1, 2, 3], 2), [1, None, 3]):
        assert draw(Line(values)).tables["figure_line"]["y"] == [1, 3]


def test_narrow_range_keeps_its_digits():
    values = [1.0000001, 1.0000002, 1.0000004]
    assert draw(Line(values)).tables["figure_line"]["y"] == values


def test_long_signal_keeps_its_spikes():
    signal = np.zeros(300_000)
    signal[[12_345, 200_001]] = 5, -7
    line = draw(Line(signal)).tables["figure_line"]
    assert len(line["x"]) <= 2002
    assert {x: y for x, y in zip(line["x"], line["y"], strict=True) if y} == {
        12_345: 5,
        200_001: -7,
    }


def test_bars_share_a_category_and_start_at_zero():
    frame = draw(Bar({"a.b": 2, "c [g]": 3}), Bar(["c [g]"], [4]))
    bars = frame.tables["figure_bar"]
    assert frame.tables["figure_x_names"]["name"] == ["a.b", "c [g]"]
    assert (bars["x"], bars["x2"], bars["y2"]) == ([-0.4, 0.6, 1], [0, 1, 1.4], [0, 0, 0])
    assert frame.tables["figure_axes"]["y"][0] == 0
    assert draw(Area([0, 1], 1), Scatter(0, 1)).tables["figure_axes"]["x"][0] < 0
    horizontal = draw(Bar({"a": 2}, horizontal=True)).tables["figure_bar"]
    assert (horizontal["x"], horizontal["x2"], horizontal["y_name"]) == ([2], [0], ["a"])


def test_histogram_density_counts_values_beyond_its_bins():
    frame = draw(Histogram([0.1, 0.2, 0.7, 9, np.nan], 2, range=(0, 1), density=True))
    assert frame.tables["figure_bar"]["y"] == [1, 0.5]
    assert "Beyond the bins: 1 of" in frame.notes and "infinite: 1 of" in frame.notes


def test_area_arrow_and_text_have_their_coordinates():
    marks = Area([0, 9], [5, 6], [1, 2]), Arrow(10, 20, 30, 0), Text(3, 4, r"$\alpha$")
    tables = draw(Figure(*marks, **UNIT), layouts={"figure": SQUARE}).tables
    assert tables["figure_area"]["y2"] == [1, 2]
    tail, tip, barb, head_tip, _ = parse_path(tables["figure_arrow"]["path"][0]).tolist()
    assert (tail, tip, head_tip, barb[0]) == ([10, 20], [40, 20], [40, 20], 32)
    assert tables["figure_text"]["text"] == ["α"]


def test_series_keep_their_colours_and_classes_match_points():
    layouts = {"figure": ChartLayout(series_keys=["sin 0", "cos 0"])}
    assert get_colours(draw(Line([1], label="cos"), layouts=layouts)) == {"cos": "orange"}
    frame = draw(Scatter([1, 2, 3], 0, color=[1, 0, 1], label=["Ill", "Well"]), Line([1]))
    assert get_colours(frame) == {"Ill": "orange", "Well": "blue", "line": "green"}
    assert frame.tables["figure_labels"]["text"] == ["Ill", "Well"]
    assert len(set(frame.tables["figure_legend"]["key"])) == 2


def test_equal_aspect_gives_both_axes_one_scale():
    axes = draw(Figure(Scatter([0, 1], [0, 50]), equal=True)).tables["figure_axes"]
    layout = ChartLayout()
    expected = np.ptp(axes["y"]) / layout.height
    assert np.ptp(axes["x"]) / layout.width == pytest.approx(expected, rel=1e-4)


X, Y = np.linspace(0, 3, 4), np.linspace(0, 2, 3)


@pytest.mark.parametrize(
    "arrays",
    [
        (X, Y, np.outer(Y, X)),
        ((0, 3), (0, 2), np.outer(Y, X)),
        (X[::-1], Y[::-1], np.outer(Y, X)[::-1, ::-1]),
        (*np.meshgrid(X, Y), np.outer(Y, X)),
        (*np.meshgrid(X, Y, indexing="ij"), np.outer(X, Y)),
    ],
)
def test_heat_map_has_its_maximum_at_the_top_right(arrays):
    tables = draw(Heatmap(*arrays)).tables
    pixels = decode_image(tables["figure_image"]["url"][0])
    assert pixels.shape == (3, 4, 4)
    assert (pixels[0, -1].tolist(), pixels[-1, -1].tolist()) == (BRIGHTEST, DARKEST)
    assert (tables["figure_axes"]["x"], tables["figure_axes"]["y"]) == ([-0.5, 3.5], [-0.5, 2.5])


def test_matrix_has_row_zero_on_top_and_reports_what_colours_cannot_show():
    frame = draw(Heatmap([[1, np.nan], [0, 5]], limits=(0, 1)))
    pixels = decode_image(frame.tables["figure_image"]["url"][0])
    assert [pixels[0, 0].tolist(), pixels[1, 0].tolist(), pixels[0, 1, 3]] == [
        BRIGHTEST,
        DARKEST,
        0,
    ]
    assert "range of colours: 1 of" in frame.notes and "infinite: 1 of" in frame.notes


def test_uneven_cells_have_their_widths():
    pixels = decode_image(draw(Heatmap([[0, 0, 1]], x=[0, 1, 9])).tables["figure_image"]["url"][0])
    # The edges are -0.5, 0.5, 5 and 13.
    assert np.mean(pixels[0, :, 0] == BRIGHTEST[0]) == pytest.approx(8 / 13.5, abs=0.01)


def test_contour_of_a_cone_is_a_circle():
    x, y = np.meshgrid(np.linspace(0, 100, 80), np.linspace(0, 100, 60))
    figure = Figure(Contour(x, y, np.hypot(x - 40, y - 60), levels=[25]), **UNIT)
    (path,) = draw(figure, layouts={"figure": SQUARE}).tables["figure_contour"]["path"]
    assert np.hypot(*(parse_path(path) - [40, 60]).T) == pytest.approx(25, abs=0.05)


@given(
    st.lists(st.floats() | st.sampled_from([0, 1, 1e-320]), max_size=4),
    st.sampled_from([{}, {"ylog": True}, {"xlog": True}, {"equal": True}, {"ylim": (None, 1)}]),
)
def test_any_floats_give_finite_distinct_limits(values, options):
    x, z = np.arange(1, len(values) + 1), np.resize([*values, 1], (2, 3))
    marks = [kind(x, values) for kind in (Line, Bar, Area)]
    marks += [
        Scatter(values, values, color=values),
        Arrow(x, 1, values, values),
        Text(x, values, "a"),
    ]
    grids = [Heatmap((1, 2), (1, 2), z), Contour((1, 2), (1, 2), z)]
    grids += [Contour((1, 2), (1, 2), z, filled=True)]
    for mark in [*marks, *grids, Histogram(np.clip(values, -9, 9).round(3))]:
        frame = draw(Figure(mark, **options))
        (axes,) = (table for name, table in frame.tables.items() if name.endswith("_axes"))
        assert None not in axes["x"] + axes["y"]
        assert axes["x"][0] != axes["x"][1] and axes["y"][0] != axes["y"][1]
        assert not re.search(r"\b(nan|inf)\b", str([t.get("path") for t in frame.tables.values()]))


@pytest.mark.parametrize(
    ("create", "message"),
    [
        (lambda: Line([1, 2], [1, 2, 3]), r"x has shape \(2,\) and y has shape \(3,\)"),
        (lambda: Scatter([1, 2], [1, 2], color=[0, 1, 1]), r"color has shape \(3,\)"),
        (lambda: Line([1j]), "real numbers, not complex128"),
        (lambda: Line(np.array(["2027-01-01"], "M8[D]"), [1]), "Convert dates"),
        (lambda: Line([1], color="bleu"), "color='bleu'"),
        (lambda: Bar(["a", "a"], [1, 2]), "'a' twice"),
        (lambda: Scatter(np.arange(20_001), 0), "the limit is 20,000"),
        (lambda: Heatmap([1, 2]), r"shape \(2,\)"),
        (lambda: Heatmap(np.eye(3), x=[0, 2, 1]), "x must increase or decrease"),
        (lambda: Contour(np.eye(3), y=np.arange(4)), "y must be 3 values"),
        (lambda: Figure(ylim=(0, 1), ylog=True), "must be above 0"),
        (lambda: Figure(xlim=(1, 1)), "two different finite numbers"),
        (lambda: Figure("title"), "not str"),
    ],
)
def test_invalid_arguments_are_named(create, message):
    with pytest.raises((TypeError, ValueError), match=message):
        create()
