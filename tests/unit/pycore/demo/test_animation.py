import gc
import random
import tracemalloc
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pycore import DataError
from pycore.demo import Frame, IntSlider, Playback, Points, State, animation
from pycore.demo.respond import respond


class Settings(State):
    index = Playback()
    length = IntSlider("Length", 0, 100, 5)
    points = Points("Points", [(1, 1)], x=(0, 10), y=(0, 10))


def create_demo(frame):
    return SimpleNamespace(Settings=Settings, frame=frame)


def get_sentence(demo, index, **values):
    return respond(demo, {"index": str(index), **values})["frame"]["sentence"]


def test_generator_advances_lazily_and_keeps_its_state():
    steps = []

    def frame(s):
        for index in count():
            steps.append(index)
            yield Frame(str(index))

    demo = create_demo(frame)
    for index in [0, 1, 2, 1, 0, 3, 3]:
        assert get_sentence(demo, index) == str(index)
    assert steps == [0, 1, 2, 3]


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 7)), max_size=20))
def test_frame_is_independent_of_earlier_requests(requests):
    def frame(s):
        random.seed(s.length)
        np.random.seed(s.length)  # noqa: NPY002
        total = s.points[0]
        for _ in range(s.length):
            yield lambda: Frame(str(total[0]))  # noqa: B023
            total += random.randrange(1000) + np.random.randint(1000)  # noqa: NPY002

    demo = create_demo(frame)
    for index, length in requests:
        generators = random.Random(length), np.random.RandomState(length)
        step_count = min(index, length - 1)
        increments = [
            generators[0].randrange(1000) + generators[1].randint(1000) for _ in range(step_count)
        ]
        reply = respond(demo, {"index": str(index), "length": str(length)})
        assert float(reply["frame"]["sentence"]) == 1 + sum(increments)
        assert reply["values"]["index"] == str(step_count)
        assert reply.get("isLastFrame", False) == (index >= length)


def test_memory_of_infinite_generator_is_bounded(monkeypatch):
    monkeypatch.setattr(animation, "MAX_HISTORY_BYTES", 200_000)
    demo = create_demo(lambda s: (Frame(f"{index:<20000}") for index in count()))
    tracemalloc.start()
    for index in range(200):
        get_sentence(demo, index)
    gc.collect()
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size < 400_000
    assert get_sentence(demo, 3).strip() == "3"


def test_distant_frame_is_reached_in_parts_without_drawing_the_others():
    drawn = []

    def frame(s):
        for index in count():
            yield lambda: drawn.append(index) or Frame(str(index))  # noqa: B023

    demo = create_demo(frame)
    replies = [respond(demo, {"index": "2"}, time_budget=-1) for _ in range(3)]
    assert [reply.get("partialIndex") for reply in replies] == [0, 1, None]
    assert [reply["values"]["index"] for reply in replies] == ["2"] * 3
    assert get_sentence(demo, 5000) == "5000"
    assert drawn == [0, 1, 2, 5000]


def test_error_is_repeated_and_not_taken_for_the_end():
    def frame(s):
        yield from [Frame("first")] * bool(s.length)
        if s.length:
            raise DataError("It diverged.")

    demo = create_demo(frame)
    for _ in range(2):
        assert respond(demo, {"index": "1"})["notice"] == "It diverged."
        assert get_sentence(demo, 0) == "first"
    assert "no frames" in respond(demo, {"length": "0"})["notice"]


@pytest.mark.parametrize(
    ("settings", "frame", "message"),
    [
        (Settings, lambda s: Frame(""), "must yield its frames"),
        (Settings, lambda s: (yield 1), "must yield Frames, not int"),
        (State, lambda s: (yield Frame("")), r"step = Playback\(\)"),
    ],
)
def test_wrong_use_is_explained(settings, frame, message):
    with pytest.raises(TypeError, match=message):
        respond(SimpleNamespace(Settings=settings, frame=frame), {})
