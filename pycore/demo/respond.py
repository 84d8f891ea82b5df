"""The entry point of a demo, shared by the build, the tests and the browser."""

import json
import math
from collections.abc import Mapping, Sequence
from importlib import import_module
from types import GeneratorType, ModuleType
from typing import TYPE_CHECKING

from pycore.demo.animation import find_playback, get_run
from pycore.demo.controls import Seed
from pycore.demo.frame import Frame
from pycore.demo.state import Action, State, parse_state
from pycore.errors import DataError
from pycore.translation import translate

if TYPE_CHECKING:
    from pycore._messages import DemoReply, DemoRequest, PressStep, SetStep

_BROWSER_TIME_BUDGET_SECONDS = 0.2


def respond(
    demo: ModuleType,
    values: Mapping[str, str],
    steps: Sequence[SetStep | PressStep] = (),
    time_budget: float = math.inf,
) -> DemoReply:
    """Apply `steps` to `values`, and compute the resulting frame.

    Parameters
    ----------
    demo : module
        A module that defines `Settings` and `frame`, or that uses `interact`.
    values : mapping of str to str
        The text of each control, by name. Omitted controls have their defaults.
    steps : sequence of dict, default=()
        Each is `{"set": {name: text}}` or `{"press": name}`.
    time_budget : float, default=inf
        The seconds after which an animation stops advancing, and returns an earlier frame.

    Returns
    -------
    DemoReply
        A dict of the new `values`, the `errors` by control, a `notice` about the demo, and the
        encoded `frame`, which is None after an error.

    Examples
    --------
    >>> from types import SimpleNamespace
    >>> from pycore.demo import IntSlider
    >>> class Settings(State):
    ...     k = IntSlider("k", 1, 9, 3)
    >>> demo = SimpleNamespace(Settings=Settings, frame=lambda s: Frame(f"k is {s.k}."))
    >>> respond(demo, {}, [{"set": {"k": "5"}}])["frame"]["sentence"]
    'k is 5.'
    """
    demo = getattr(demo, "__interaction__", demo)
    settings: type[State] = demo.Settings
    values, notice = settings().serialize() | dict(values), ""
    for step in steps:
        try:
            values |= (
                step["set"] if "set" in step else _press_button(settings, values, step["press"])
            )
        except DataError as error:
            notice = str(error)
    state, errors = parse_state(settings, values)
    reply: DemoReply = {"values": values, "errors": errors, "notice": notice, "frame": None}
    if not errors:
        try:
            reply["notice"] = _add_frame(reply, demo, state, time_budget) or notice
        except DataError as error:
            reply["notice"] = str(error)
    return reply


def _add_frame(reply: DemoReply, demo: ModuleType, state: State, time_budget: float) -> str:
    """Put the frame of `state` into `reply`, and return its notice."""
    if playback := find_playback(type(state)):
        index, run = getattr(state, playback.name), get_run(demo.frame, state, playback)
        position, reply["frame"], notice = run.seek(index, time_budget)
        if position < index and position + 1 == run.frame_count:
            reply["values"][playback.name], reply["isLastFrame"] = str(position), True
        elif position < index:
            reply["partialIndex"] = position
        return notice
    result = demo.frame(state)
    if isinstance(result, GeneratorType):
        raise TypeError("frame(s) yields, so Settings needs a line such as: step = Playback()")
    if not isinstance(result, Frame):
        raise TypeError("frame(s) must end with: return Frame(sentence, tables, readouts)")
    reply["frame"] = result.encode()
    return result.notice


def respond_to_json(request: str) -> str:
    """Call `respond` for the browser's worker: a `DemoRequest` in, a `DemoReply` out."""
    arguments: DemoRequest = json.loads(request)
    demo = import_module(f"demos.{arguments['demo']}")
    reply = respond(demo, arguments["values"], arguments["steps"], _BROWSER_TIME_BUDGET_SECONDS)
    return json.dumps(reply)


def _press_button(settings: type[State], values: Mapping[str, str], name: str) -> dict[str, str]:
    """Return the values that a button sets. It must overwrite every invalid value."""
    state, errors = parse_state(settings, values)
    button = settings.members[name]
    if isinstance(button, Action):
        next_state = button.apply(state)
    else:
        next_state = State.replace(state, **{name: (getattr(state, name) + 1) % (Seed.HIGHEST + 1)})
    if errors.keys() - vars(next_state).keys():
        raise DataError(translate("Fix the marked setting first."))
    changed = {
        name: text for name, text in next_state.serialize().items() if name in vars(next_state)
    }
    if new_errors := parse_state(settings, {**values, **changed})[1]:
        raise DataError(next(iter(new_errors.values())))
    return changed
