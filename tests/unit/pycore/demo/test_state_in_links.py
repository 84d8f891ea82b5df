"""Fuzzes the control values in a URL. Any text gives an error message or a frame."""

import base64
import json
from importlib import import_module
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from pycore import demo as demo_api
from pycore.demo.controls import Control
from pycore.demo.files import receive_chunk
from pycore.demo.respond import respond
from pycore.demo.state import MAX_VALUE_LENGTH, Action
from tests.support.demo_driver import DEMOS

FUZZ_TOKENS = [
    *"00112359..,,;;~|-+e :()",
    *["a", "true", "none", "nan", "inf", "1e999", "1e-320", "-0", "999999999", "9" * 25],
    *["１", "，", "。", "−", "٣", "²", "½", "_", "\0", "\n", "\ud800", "😀", "<b>", "%s", "{0}"],
]
EDGE_CASES = [
    "",
    "0",
    "-0",
    "1",
    "1e-320",
    "1e-17",
    "0.9999999999999999",
    "1.1",
    "0, 0",
    "b",
    "true",
]


class Settings(demo_api.State):
    real = demo_api.Slider("Real", -5, 5, 1)
    size = demo_api.IntSlider("Size", 1, 1000, 10, log=True)
    seed = demo_api.Seed()
    mode = demo_api.Choice("Mode", {"a": "First", "b": "Second"})
    on = demo_api.Toggle("On")
    at = demo_api.Point("At", (0, 0), chart="map", x=(-4, 4), y=(-2, 2))
    table = demo_api.Counts("Table", ((1, 2),), rows=["p"], columns=["r", "s"])
    pins = demo_api.Pins("Pins", of=["real", "size"], most=2)
    file = demo_api.File("File")
    column = demo_api.Select("Column")
    columns = demo_api.Checklist("Columns")
    dots = demo_api.Points("Dots", [(0, 1), (1, 0)], x=(-4, 4), y=(-2, 2))
    word = demo_api.TextBox("Word", "a", max_length=8)
    step = demo_api.Playback()

    @demo_api.action("Pin")
    def pin(self):
        return self.replace(pins=(*self.pins, (self.real, self.size)))


def yield_frames(s):
    yield demo_api.Frame(str(s.serialize()))


ALL_CONTROLS_DEMO = SimpleNamespace(Settings=Settings, frame=yield_frames)


def mutate_text(text, rng):
    noise = "".join(rng.choices(FUZZ_TOKENS, k=rng.randint(1, 4)))
    index = rng.randint(0, len(text))
    return rng.choice([noise, text[:index] + noise + text[index + 1 :], rng.choice(EDGE_CASES)])


def iter_fuzzed_replies(demo, count, start=()):
    """Yield the replies to states with one mutated value. Half also press a button."""
    rng, members = Random(1), demo.Settings.members
    buttons = [
        name for name, member in members.items() if isinstance(member, Action | demo_api.Seed)
    ]
    for name, text in (demo.Settings().serialize() | dict(start)).items():
        for _ in range(count):
            steps = [{"set": {name: mutate_text(text, rng)}}]
            if buttons and rng.random() < 0.5:
                steps.append({"press": rng.choice(buttons)})
            reply = json.loads(json.dumps(respond(demo, {}, steps), allow_nan=False))
            assert reply["frame"] or reply["errors"].get(name) or reply["notice"], steps
            yield name, reply


def test_fuzzed_value_is_rejected_or_round_trips():
    control_types = {
        k for k in vars(demo_api).values() if isinstance(k, type) and issubclass(k, Control)
    }
    assert set(map(type, Settings.controls.values())) == control_types
    outcomes = set()
    for name, reply in iter_fuzzed_replies(
        ALL_CONTROLS_DEMO, 300, {"pins": "1~2|3~4", "columns": "1.2"}
    ):
        outcomes.add((name, bool(reply["frame"])))
        if reply["frame"]:
            control = Settings.controls[name]
            value = control.parse(reply["values"][name])
            assert np.all(control.parse(control.write(value)) == value)
    assert len(outcomes) == 2 * len(control_types)


@pytest.mark.parametrize("name", DEMOS)
def test_fuzzed_course_demo_returns_error_or_frame(name):
    assert list(iter_fuzzed_replies(import_module(f"demos.{name}"), 12))


@pytest.mark.parametrize("name", Settings.controls)
def test_overlong_value_is_rejected_before_parsing(name, monkeypatch):
    monkeypatch.setattr(Settings.controls[name], "parse", lambda text: pytest.fail("It was read."))
    reply = respond(ALL_CONTROLS_DEMO, {name: "1." * MAX_VALUE_LENGTH + "1"})
    assert (reply["errors"], reply["frame"]) == ({name: "That is too long for this setting."}, None)


def test_checklist_deduplicates_indices():
    assert Settings.columns.parse("2.1.2.02") == (2, 1)


def test_interleaved_uploads_are_stored_separately():
    for at, chunks in ((0, (b"ab", b"12")), (2, (b"c", b"3"))):
        for upload_id, chunk in zip(("7:3", "8:3"), chunks, strict=True):
            request = {"slot": upload_id, "ticket": upload_id, "at": at, "last": at > 0}
            receive_chunk(json.dumps(request | {"base64": base64.b64encode(chunk).decode()}))
    assert [Settings.file.parse(upload_id).data for upload_id in ("7:3", "8:3")] == [b"abc", b"123"]
