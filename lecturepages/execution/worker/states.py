"""Computes the frames of steps and `{set}` links. It imports only what the browser imports too."""

from importlib import import_module
from types import ModuleType
from typing import Any

from pycore.demo import Seed, Toggle
from pycore.demo.respond import respond
from pycore.errors import DataError

from .context import JobContext, JobError, format_suggestion
from .demos import format_inputs, import_demo
from .protocol import Location, Sample

type StateRequest = tuple[int, list[tuple[str, str | None]]]
"""The index of the state to start from, and the assignments to apply. State 0 is `values`."""


def compute_states(
    context: JobContext, name: str, values: dict[str, str], requests: list[StateRequest]
) -> list[Sample]:
    """The job's locations are those of `requests`. Each output has `values`, `frame`, `steps`."""
    module, states = import_demo(context, name), [values]
    samples: list[Sample] = []
    for (start_index, assignments), location in zip(requests, context.locations, strict=True):
        steps = [_create_step(module, key, text, location) for key, text in assignments]
        # Samples with equal inputs must be equal, so the inputs include the start state.
        start = {key: text for key, text in states[start_index].items() if text != values[key]}
        changes = ", ".join(key if text is None else f"{key}={text}" for key, text in assignments)
        inputs = f"{format_inputs(start)} then {changes or 'no change'}" if start else changes
        with context.run_user_code(location, inputs=inputs):
            reply = respond(module, states[start_index], steps)
        if not (frame := reply["frame"]):
            cause = reply["notice"] or " ".join(reply["errors"].values())
            raise JobError(f"These settings have no frame: {cause}", location)
        if "charts" in frame:  # Altair's charts, which only CPython computes.
            with context.run_user_code(location, inputs=inputs):
                frame = import_module(".precompute", __package__).compile_frame_charts(frame)[0]
        states.append(reply["values"])
        output = {"values": reply["values"], "frame": frame, "steps": steps}
        samples.append({"inputs": inputs, "location": location, "output": output})
    context.record_imports()
    return samples


def sample_states(
    context: JobContext, name: str, values: dict[str, str], requests: list[StateRequest]
) -> list[Sample]:
    """The first state is repeated last, to expose impurity."""
    context.locations.append(context.locations[0])
    return compute_states(context, name, values, [*requests, requests[0]])


def _create_step(module: ModuleType, name: str, text: str | None, location: Location) -> Any:
    """A `DemoStep`. Its text is normalized, so that it matches the control's stops."""
    members, control = module.Settings.members, module.Settings.controls.get(name)
    if name not in members:
        hint = format_suggestion(name, members)
        raise JobError(f"The demo has no setting {name!r}.{hint}", location)
    if text is None:
        if control and not isinstance(control, Seed):
            raise JobError(f"Give {name} a value, as in {name}=….", location)
        return {"press": name}
    if not control:
        raise JobError(f"{name} is a button. To press it, write its name alone.", location)
    try:
        value = control.parse(text.lower() if isinstance(control, Toggle) else text)
    except DataError as error:
        raise JobError(f"{name}: {error}", location) from None
    return {"set": {name: control.write(value)}}
