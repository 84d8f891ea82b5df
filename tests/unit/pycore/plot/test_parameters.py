"""`interact` reads abbreviations as ipywidgets does."""

from enum import Enum

import ipywidgets
import numpy as np
import pytest

from pycore import DataError
from pycore.demo import Playback, Points, Seed, Slider, fixed, interact
from pycore.demo.respond import respond
from pycore.plot import Line
from tests.support.plots import create_demo, decode_frame

Shape = Enum("Shape", ["ROUND", "FLAT"])
NO_DEFAULT = object()
KINDS = {
    "IntSlider": "slider",
    "FloatSlider": "slider",
    "Checkbox": "toggle",
    "Dropdown": "choice",
    **dict.fromkeys(["Text", "IntText", "FloatText"], "text"),
}
RANGES = [
    (0, 10),
    (-3, 4),
    (0, 10, 3),
    (1, 100, 7),
    (0.0, 1.0),
    (0, 2.5),
    (0, 1, 0.3),
    (-2.0, 7, 2),
]
OPTIONS = [["a", "b"], [1, 3, 5], {"one": 1, "three": 3}, [("one", 1), ("three", 3)], range(2, 5)]
SINGLE_VALUES = [4, -3, 0, 0.0, 2.5, np.float64(-0.5), np.int64(2), True, False, "text", ""]


@pytest.mark.parametrize(
    ("abbreviation", "default"),
    [
        *((value, default) for value in RANGES for default in (NO_DEFAULT, 1, 1000, -50.5, None)),
        *((value, default) for value in OPTIONS for default in (NO_DEFAULT, 3, "b", "other")),
        *((value, default) for value in SINGLE_VALUES for default in (NO_DEFAULT, 1)),
        *((value, NO_DEFAULT) for value in (int, float, str, bool, Shape)),
    ],
)
def test_control_matches_ipywidgets(abbreviation, default):
    function = (lambda x: x) if default is NO_DEFAULT else (lambda x=default: x)
    (widget,) = ipywidgets.interactive(function, x=abbreviation).kwargs_widgets
    control = create_demo(function, x=abbreviation).Settings.x
    value = control.parse(control.write(control.default))
    assert control.kind == KINDS[type(widget).__name__]
    assert isinstance(widget.value, type(value))
    assert value == (pytest.approx(widget.value) if type(value) is float else widget.value)
    if control.kind == "slider":
        assert (control.low, control.high) == (widget.min, widget.max)
        assert control.step == widget.step or (np.size(abbreviation) < 3 and type(value) is float)
    if control.kind == "choice":
        assert tuple(control.options) == widget._options_labels
        assert tuple(map(control.parse, control.options)) == widget._options_values


def test_defaults_annotations_and_extra_keywords_match_ipywidgets():
    def function(count: int, name="a", *, scale=2.0, **others):
        pass

    widgets = ipywidgets.interactive(function, extra=(0, 4)).kwargs_widgets
    settings = create_demo(function, extra=(0, 4)).Settings
    expected = [(widget.description, widget.value) for widget in widgets]
    assert [(name, control.default) for name, control in settings.controls.items()] == expected


def test_function_receives_objects_constants_and_our_controls():
    def describe(wave, shape, data, rate, replace, seed):
        return f"{wave(0)} {shape.name} {data} {rate} {replace} {seed}"

    rate = Slider("Rate", 0.01, 1, 0.1, log=True)
    controls = {"shape": Shape.FLAT, "data": fixed([7]), "replace": True, "seed": Seed()}
    demo = create_demo(describe, wave=[np.sin, np.cos], rate=rate, **controls)
    reply = respond(demo, {"wave": "cos"}, [{"press": "seed"}])
    assert reply["frame"]["sentence"] == "1.0 FLAT [7] 0.1 True 2"
    assert "data" not in reply["values"]


def test_a_long_range_has_few_stops_but_accepts_every_integer():
    control = create_demo(lambda n: n, n=(0, 10**7)).Settings.n
    assert len(control.stops()) <= 1002
    assert control.parse("1234567") == 1234567


@pytest.mark.parametrize(
    ("function", "abbreviations", "message"),
    [
        (lambda x: x, {}, "'x' has no default"),
        (lambda x=None: x, {}, "'x' is None"),
        (lambda x=1: x, {"y": (0, 1)}, "no such parameter"),
        (lambda x: x, {"x": (3, 1)}, "low < high"),
        (lambda x: x, {"x": (0, 1, 0)}, "step > 0"),
        (lambda x: x, {"x": []}, "1 to 300 options"),
        (lambda x: x, {"x": [1, "1"]}, "two options labelled '1'"),
        (lambda controls=1: 0, {}, "Rename that parameter"),
        (lambda: 0, {"step": Playback()}, "a function that yields"),
    ],
)
def test_invalid_parameters_are_named(function, abbreviations, message):
    with pytest.raises((TypeError, ValueError, DataError), match=message):
        create_demo(function, **abbreviations)


@pytest.mark.parametrize(
    "code",
    ["interact(f, k=(1, 9))", "f = interact(k=(1, 9))(f)", "f = interact(f)"],
)
def test_each_calling_form_registers_the_demo_despite_a_variable_named_frame(code):
    namespace = {"__name__": "demos.a", "interact": interact}
    exec(f"def f(k=3): return k * frame\nframe = 2\n{code}", namespace)
    module = type("Module", (), namespace)
    assert respond(module, {"k": "4"})["frame"]["sentence"] == "8"
    with pytest.raises(TypeError, match="one interact function"):
        exec(code, namespace)


def test_points_fix_the_axes_of_the_first_figure():
    points = Points("Data", [(1, 1), (2, 2)], x=(0, 5), y=(-np.pi, 4))
    demo = create_demo(lambda points: Line(*(9 * points).T), points=points)
    axes = decode_frame(respond(demo, {})["frame"]).tables["figure_axes"]
    assert (demo.Settings.points.chart, axes["x"], axes["y"]) == ("figure", [0, 5], [-np.pi, 4])


def test_generator_keeps_its_state_and_shows_each_steps_own_text():
    starts = []

    def count_up(frame=10):
        starts.append(frame)
        for index in range(5):
            print("step", index)
            yield frame + index

    demo = create_demo(count_up)
    frames = [decode_frame(respond(demo, {"frame_index": str(i)})["frame"]) for i in (0, 3)]
    assert [(frame.sentence, frame.nodes[0][2]) for frame in frames] == [
        ("10", ["step 0"]),
        ("13", ["step 3"]),
    ]
    assert starts == [10]
