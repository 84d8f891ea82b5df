"""Every demo handles random valid control values, and is listed in the gallery."""

import json
import random
import re

import pytest

from pycore.demo.state import Action
from tests.support.demo_driver import DEMOS, SITE_SRC
from tests.support.frames import import_demo, request_frame


def generate_control_text(control, rng):
    """Return a random serialized value for `control`. Half of the numbers are range endpoints."""

    def sample_range(low, high):
        return rng.choice([low, high, rng.uniform(low, high), rng.uniform(low, high)])

    if control.kind == "point":
        return f"{sample_range(*control.x)}, {sample_range(*control.y)}"
    if control.kind == "counts":
        cell_count = len(control.rows) * len(control.columns)
        return ";".join(str(rng.choice([0, 0, 1, 7, control.high])) for _ in range(cell_count))
    if control.kind == "seed":
        return str(rng.choice([0, control.HIGHEST, rng.randrange(1000)]))
    if control.kind == "slider":
        value = sample_range(control.low, control.high)
        return rng.choice(
            [str(round(value) if control.is_integer else value)] * 3 + control.stops()[::40]
        )
    return rng.choice(control.stops() or [control.write(control.default)])


@pytest.mark.parametrize("name", DEMOS)
def test_random_state_returns_a_frame_or_a_notice(name):
    rng, settings, frame_count = random.Random(name), import_demo(name).Settings, 0
    buttons = [[key] for key, member in settings.members.items() if isinstance(member, Action)]
    default_frame = request_frame(name)["frame"]
    for _ in range(25 if name == "roc" else 60):
        values = {
            control_name: generate_control_text(control, rng)
            for control_name, control in settings.controls.items()
        }
        response = request_frame(name, *rng.choice([[], *buttons]), **values)
        assert not response["errors"], values
        assert response["frame"] or response["notice"], values
        if frame := response["frame"]:
            frame_count += 1
            text = frame["sentence"] + frame["readouts"]
            assert not re.search(r"\b(nan|inf|None)\b", text), values
            for table, columns in default_frame["tables"].items():
                assert json.loads(columns).keys() <= json.loads(frame["tables"][table]).keys()
    assert frame_count >= 10


def test_gallery_lists_every_demo_with_its_title():
    gallery = (SITE_SRC.parent / "docs" / "gallery.md").read_text(encoding="utf-8")
    titles = {name: title for title, name in re.findall(r"!\[(.+?)\]\(images/demo-(\w+)", gallery)}
    assert titles == {name: import_demo(name).__doc__.splitlines()[0] for name in DEMOS}
