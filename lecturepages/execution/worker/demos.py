"""Runs a demo at sample inputs. It imports only what the browser imports too."""

from collections.abc import Iterator
from importlib import import_module
from random import Random
from types import ModuleType
from typing import Any

from pycore.demo import Choice, Counts, Playback, Point, Points, Seed, State
from pycore.demo.animation import clear_runs
from pycore.demo.controls import Control
from pycore.demo.respond import respond

from .context import JobContext, JobError
from .protocol import Sample

_RANDOM_SAMPLE_COUNT = 6
_MAX_SAMPLED_CHOICES = 20


def import_demo(context: JobContext, name: str) -> ModuleType:
    location = f"demos/{name}.py", 1
    with context.run_user_code(location):
        module = import_module(f"demos.{name}")
    module = getattr(module, "__interaction__", module)
    settings = getattr(module, "Settings", None)
    if not (
        isinstance(settings, type) and issubclass(settings, State) and hasattr(module, "frame")
    ):
        raise JobError(
            "A demo needs `class Settings(State)` and `def frame(s)`, or `@interact`.", location
        )
    return module


def format_inputs(changes: dict[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in changes.items())


def sample_frames(context: JobContext, name: str, overrides: dict[str, str]) -> list[Sample]:
    """With `overrides`, only that state. The first state is repeated last, to expose impurity."""
    module = import_demo(context, name)
    location = context.locate_function(module.frame, (f"demos/{name}.py", 1))
    requests: list[tuple[dict[str, str], str]] = [(overrides, "")]
    if not overrides:
        settings = module.Settings
        requests += [(changes, "") for changes in iter_sample_changes(settings)]
        requests += [({}, button) for button in settings.members if button not in settings.controls]
    samples: list[Sample] = []
    for changes, button in [*requests, requests[0]]:
        inputs = f"a press of {button}" if button else format_inputs(changes)
        clear_runs()  # A cached frame would hide impurity.
        with context.run_user_code(location, inputs=inputs):
            reply = respond(module, changes, [{"press": button}] if button else [])
        if not samples:
            context.record_imports()
        samples.append({"inputs": inputs, "location": location, "output": reply})
    return samples


def iter_sample_changes(settings: type[State]) -> Iterator[dict[str, str]]:
    """Each control at its ends, then seeded random combinations."""
    candidates = {name: list_control_values(control) for name, control in settings.controls.items()}
    candidates = {name: values for name, values in candidates.items() if values}
    defaults = settings().serialize()
    for name, values in candidates.items():
        is_choice = isinstance(settings.controls[name], Choice)
        ends = dict.fromkeys([*values[: _MAX_SAMPLED_CHOICES if is_choice else 1], values[-1]])
        yield from ({name: value} for value in ends if value != defaults[name])
    rng = Random(0)
    for _ in range(_RANDOM_SAMPLE_COUNT if candidates else 0):
        yield {name: rng.choice(values) for name, values in candidates.items()}


def list_control_values(control: Control[Any]) -> list[str]:
    """Valid texts for `control`, from its lowest to its highest."""
    if isinstance(control, Seed):
        return [*map(str, range(10)), str(Seed.HIGHEST)]
    if isinstance(control, Playback):
        return ["0", "1", "3"]  # Rounding differences between platforms grow with each step.
    if isinstance(control, Points):
        return control.list_examples()
    if isinstance(control, Point):
        xs, ys = ([low, (2 * low + high) / 3, high] for low, high in (control.x, control.y))
        return [control.write((x, y)) for x in xs for y in ys]
    if isinstance(control, Counts):
        cell_count = len(control.rows) * len(control.columns)
        varied = [min(control.high, 7 * index + 1) for index in range(cell_count)]
        grids = [0] * cell_count, varied, [control.high] * cell_count
        return [";".join(map(str, grid)) for grid in grids]
    return control.stops()
