"""The limits of a precomputed demo's grid, and of a live demo's lead frames."""

import json
import math
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from lecturepages.execution.worker import grid, precompute
from pycore.demo import Choice, Frame, IntSlider, Playback, Slider, State


class ThreeControls(State):
    a = Slider("A", 0, 1, 0.33)
    b = Slider("B", 1, 1000, 10, log=True)
    kind = Choice("Kind", {letter: letter for letter in "uvwxyz"}, "x")


@pytest.fixture
def compute_grid(monkeypatch):
    """Each frame takes `seconds` on a fake clock. Also returns the total time."""

    def compute(settings, frame, seconds=0):
        clock = SimpleNamespace(now=0)

        def run_user_code(*_, **__):
            clock.now += seconds
            return nullcontext()

        context = SimpleNamespace(run_user_code=run_user_code, locate_function=lambda *_: None)
        demo = SimpleNamespace(Settings=settings, frame=frame)
        monkeypatch.setattr(grid, "import_demo", lambda *_: demo)
        monkeypatch.setattr(grid, "time", SimpleNamespace(monotonic=lambda: clock.now))
        return grid.compute_grid(context, "demo", settings().serialize(), 15), clock.now

    return compute


def get_shape(result):
    return [len(axis["values"]) for axis in result["axes"]]


def test_frames_are_in_row_major_order_and_include_defaults_and_ends(compute_grid):
    result, _ = compute_grid(ThreeControls, lambda s: Frame(f"{s.a:g} {s.b:g} {s.kind}"))
    a, b, kinds = (axis["values"] for axis in result["axes"])
    assert {"0", "0.33", "1"} < set(a) and {"1", "10", "1000"} < set(b) and kinds == list("uvwxyz")
    sentences = [entry["frame"]["sentence"] for chunk in result["chunks"] for entry in chunk]
    assert sentences == [f"{x} {y} {kind}" for x in a for y in b for kind in kinds]
    assert 500 < len(sentences) <= 1000


@pytest.mark.parametrize("seconds", [0.05, 0.2, 1])
def test_time_is_bounded(compute_grid, seconds):
    result, total_seconds = compute_grid(ThreeControls, lambda s: Frame(""), seconds)
    assert total_seconds <= 30
    assert math.prod(get_shape(result)) * seconds > 15 / 2


def test_slow_demo_still_responds(compute_grid):
    class OneSlider(State):
        a = Slider("A", 0, 1, 0.5)

    result, total_seconds = compute_grid(OneSlider, lambda s: Frame(""), 20)
    assert 5 <= get_shape(result)[0] <= 9 and total_seconds <= 20 * 14


def test_size_is_bounded_when_only_a_few_frames_are_large(compute_grid):
    result, _ = compute_grid(ThreeControls, lambda s: Frame("x" * (300_000 if s.a == 1 else 10)))
    assert 2e6 < len(json.dumps(result["chunks"])) <= 8e6
    assert all(len(chunk) == 1 or len(json.dumps(chunk)) < 66_000 for chunk in result["chunks"])


def test_every_slider_varies_when_frames_are_large(compute_grid):
    controls = {name: Slider(name, 0, 1, 0.5) for name in "abc"}
    result, _ = compute_grid(type("Settings", (State,), controls), lambda s: Frame("x" * 400_000))
    assert get_shape(result) == [3, 3, 2]


def test_controls_without_room_are_fixed(compute_grid):
    controls = {f"k{index}": IntSlider("k", 0, 10, 5) for index in range(12)}
    result, _ = compute_grid(type("Settings", (State,), controls), lambda s: Frame(""))
    assert get_shape(result) == [3] + [2] * 8 + [1] * 3


@pytest.mark.parametrize("seconds", [0, 0.1])
def test_infinite_animation_is_truncated_and_its_slider_still_varies(compute_grid, seconds):
    class Animation(State):
        index = Playback()
        a = Slider("A", 0, 1, 0.5)

    def frame(s):
        for index in range(sys.maxsize):
            yield Frame(str(index))

    result, total_seconds = compute_grid(Animation, frame, seconds)
    assert result["is_truncated"] and get_shape(result)[0] >= 3
    assert result["stateOffsets"][-1] <= 1000 and total_seconds <= 30


@pytest.mark.parametrize(
    ("text", "expected_count"),
    [("x" * 10_000, 50), ("x" * 50_000, 0), ("data:image/png;base64," + "x" * 10_000, 0)],
    ids=["small", "large", "image"],
)
def test_lead_frames_are_bounded_in_bytes(text, expected_count):
    class Settings(State):
        k = IntSlider("k", 1, 50, 1)

    demo = SimpleNamespace(Settings=Settings, frame=lambda s: Frame("", {"t": {text: s.k}}))
    context = SimpleNamespace(run_user_code=lambda *_, **__: nullcontext())
    lead = precompute._compute_lead_frames(context, demo, {}, "k", Settings.k.stops(), None)
    assert len(lead["frames"]) == expected_count
