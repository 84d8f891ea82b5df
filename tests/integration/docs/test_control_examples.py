"""The examples of controls and animations give a frame, and each one changes it."""

from types import ModuleType

import pytest

from lecturepages.execution.worker.demos import iter_sample_changes
from pycore.demo.respond import respond
from tests.integration.docs.manual import extract_examples

EXAMPLES = [*extract_examples(name, "python") for name in ("controls.md", "animations.md")]


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_example_responds_to_its_controls(code):
    demo = ModuleType("example")
    exec(code, vars(demo))
    changes = [{"message": "a"}] if "TextBox" in code else iter_sample_changes(demo.Settings)
    replies = [respond(demo, values) for values in [{}, *changes]]
    assert all(reply["frame"] for reply in replies)
    assert len({str(reply["frame"]) for reply in replies}) > 1
