"""Computes a demo's frames over a grid of its controls, for a page that starts no Python."""

import json
import math
import time
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, product
from random import Random
from types import ModuleType
from typing import Any, NamedTuple

from lecturepages.model.demos import ComputedGrid
from lecturepages.model.messages import GridAxis, GridFrame, GridStates
from pycore._math_text import format_plain_text
from pycore._messages import GoalVerdict
from pycore.demo import Choice, IntSlider, Seed, Slider, Toggle
from pycore.demo.animation import clear_runs, find_playback
from pycore.demo.controls import Control
from pycore.demo.respond import respond
from pycore.practice.goals import evaluate_goal

from .context import JobContext, JobError
from .demos import format_inputs, import_demo
from .precompute import compile_frame_charts

MAX_FRAMES = 1000
MAX_BYTES = 8_000_000
MAX_ANIMATION_FRAMES = 300
MIN_FRAMES = 9
"""This many are computed however long they take, as a smaller grid would hardly respond."""
_SEED_COUNT = 5
_CHUNK_BYTES = 64_000
_MIN_SAMPLE_COUNT = 4
_STRIDES = sorted({2, 3, 4, *(base * 10**power for base in (1, 5, 20, 25) for power in range(7))})

type _State = tuple[str, ...]
"""A value for each axis."""


class _StateResult(NamedTuple):
    frames: list[GridFrame]
    size: int
    seconds: float
    is_truncated: bool


def compute_grid(
    context: JobContext, name: str, values: dict[str, str], time_budget: float
) -> ComputedGrid:
    """The grid includes `values`, the demo's initial state."""
    computer = _FrameComputer(context, import_demo(context, name), name, values, time_budget)
    levels = [_list_levels(control, values[control.name]) for control in computer.controls]
    is_choice = [isinstance(control, Choice | Toggle) for control in computer.controls]
    max_states = MAX_FRAMES // len(computer.get_result(computer.initial_state).frames)
    while True:
        axes = plan_axes(levels, is_choice, max_states)
        states = list(product(*axes))
        if (max_states := computer.compute_affordable(states)) >= len(states):
            break
    results = list(map(computer.get_result, states))
    return {
        "axes": list(map(_describe_axis, computer.controls, axes, strict=True)),
        "playback": computer.playback.name if computer.playback else "",
        "stateOffsets": list(accumulate((len(result.frames) for result in results), initial=0)),
        "chunks": list(_split_into_chunks([f for result in results for f in result.frames])),
        "size": sum(result.size for result in results),
        "is_truncated": any(result.is_truncated for result in results),
    }


def compute_verdicts(
    context: JobContext, name: str, demo: str, states: GridStates
) -> list[GoalVerdict]:
    """The verdict of the goal `name` for each frame of a grid, in the same order."""
    names = [axis["name"] for axis in states["axes"]]
    verdicts: list[GoalVerdict] = []
    all_values = product(*(axis["values"] for axis in states["axes"]))
    for texts, (start, end) in zip(all_values, pairwise(states["stateOffsets"]), strict=True):
        for index in range(end - start):
            values = dict(zip(names, texts, strict=True))
            values |= {states["playback"]: str(index)} if states["playback"] else {}
            with context.run_user_code(context.locations[0], inputs=format_inputs(values)):
                is_met, message = evaluate_goal(name, demo, values)
            verdicts.append({"met": is_met, "message": message})
    if not any(verdict["met"] for verdict in verdicts):
        message = f"The demo {demo} is precomputed, and no settings in its grid meet this goal."
        raise JobError(message, context.locations[0])
    return verdicts


def plan_axes(
    levels: Sequence[Sequence[list[str]]], is_choice: Sequence[bool], max_states: int
) -> list[list[str]]:
    """Choose a level for each axis, refining the coarsest while the grid has `max_states` at most.

    Once each slider has three values, a choice gets all of its options first.
    """
    indices = [0] * len(levels)

    def count_values(axis: int, refinement: int = 0) -> int:
        return len(levels[axis][indices[axis] + refinement])

    def can_refine(axis: int) -> bool:
        return indices[axis] + 1 < len(levels[axis]) and max_states >= math.prod(
            count_values(other, other == axis) for other in range(len(levels))
        )

    while axes := list(filter(can_refine, range(len(levels)))):
        coarsest = min(axes, key=lambda a: min(count_values(a), 2.5 if is_choice[a] else math.inf))
        indices[coarsest] += 1
    return [axis_levels[index] for axis_levels, index in zip(levels, indices, strict=True)]


def _list_levels(control: Control[Any], value: str) -> list[list[str]]:
    """Ever longer lists of the control's values. Each has `value`, which is alone in the first."""
    if isinstance(control, Slider | IntSlider) and control.stops():
        number = control.parse(value)
        others = [stop for stop in control.stops() if float(stop) != number]
        index = sum(float(stop) < number for stop in others)
        stops = [*others[:index], value, *others[index:]]
        subsets = (
            sorted({0, len(stops) - 1, *range(index % stride, len(stops), stride)})
            for stride in reversed(_STRIDES)
        )
        pair = [index, len(stops) - 1] if 2 * index < len(stops) - 1 else [0, index]
        levels = {len(subset): [stops[i] for i in subset] for subset in [pair, *subsets]}
        return [[value], *(levels[length] for length in sorted(levels))]
    if isinstance(control, Seed):
        stops = [value, *(str((control.parse(value) + i) % 10**9) for i in range(1, _SEED_COUNT))]
    else:
        stops = control.stops() or [value]
    others = [stop for stop in stops if stop != value]
    included = ({value, *others[:count]} for count in range(min(len(stops), MAX_FRAMES)))
    return [[stop for stop in stops if stop in subset] for subset in included]


def _describe_axis(control: Control[Any], values: list[str]) -> GridAxis:
    label = format_plain_text(control.label)
    axis: GridAxis = {"name": control.name, "label": label, "values": values}
    if isinstance(control, Slider | IntSlider):
        # A typed value, such as "1,000", is not a number that the page can compare.
        axis["values"] = [control.write(control.parse(text)) for text in values]  # type: ignore[arg-type]
        axis["limits"] = control.low, control.high
    return axis


def _split_into_chunks(frames: list[GridFrame]) -> Iterator[list[GridFrame]]:
    """Small frames share a file, so that a drag does not wait for a request at each stop."""
    chunk: list[GridFrame] = []
    chunk_size = 0
    for frame in frames:
        size = len(json.dumps(frame))
        if chunk and chunk_size + size > _CHUNK_BYTES:
            yield chunk
            chunk, chunk_size = [], 0
        chunk.append(frame)
        chunk_size += size
    yield chunk


class _FrameComputer:
    def __init__(
        self,
        context: JobContext,
        module: ModuleType,
        name: str,
        values: dict[str, str],
        time_budget: float,
    ) -> None:
        self._context, self._module, self._time_budget = context, module, time_budget
        self._location = context.locate_function(module.frame, (f"demos/{name}.py", 1))
        self._results: dict[_State, _StateResult] = {}
        self._frame_limit = MAX_ANIMATION_FRAMES
        self.playback = find_playback(module.Settings)
        self.controls = [c for c in module.Settings.controls.values() if c is not self.playback]
        self.initial_state = tuple(values[control.name] for control in self.controls)

    def get_result(self, state: _State) -> _StateResult:
        if state not in self._results:
            self._results[state] = self._compute_state(state)
        return self._results[state]

    def compute_affordable(self, states: list[_State]) -> int:
        """Compute `states`, unless they turn out too costly. Returns how many the limits allow."""
        spent_seconds = sum(result.seconds for result in self._results.values())
        # An abandoned plan's time also counts, so that the total stays below twice the budget.
        time_budget = min(self._time_budget, 2 * self._time_budget - spent_seconds)
        frame_count = size = 0
        seconds = 1e-9
        # In random order, the states so far predict the cost of the others.
        for count, state in enumerate(Random(0).sample(states, len(states)), 1):
            result = self.get_result(state)
            frame_count, size = frame_count + len(result.frames), size + result.size
            seconds += result.seconds
            max_states = min(count * MAX_FRAMES // frame_count, count * MAX_BYTES // size)
            max_timely_states = max(
                int(count * time_budget / seconds), math.ceil(count * MIN_FRAMES / frame_count)
            )
            # A margin, so that noise in the timings does not discard a plan near its end.
            if count < len(states) and 1.3 * max_timely_states < len(states):
                max_states = min(max_states, max_timely_states)
            is_sampled = count >= min(_MIN_SAMPLE_COUNT, len(states)) or seconds > time_budget / 4
            if max_states < len(states) and is_sampled:
                return max(max_states, 1)
        return len(states)

    def _compute_state(self, state: _State) -> _StateResult:
        values = {control.name: text for control, text in zip(self.controls, state, strict=True)}
        frames: list[GridFrame] = []
        size, start_time, is_truncated = 0, time.monotonic(), False
        clear_runs()
        while not frames or (self.playback and frames[-1]["frame"]):
            values |= {self.playback.name: str(len(frames))} if self.playback else {}
            with self._context.run_user_code(self._location, inputs=format_inputs(values)):
                reply = respond(self._module, values)
                frame = reply["frame"] and compile_frame_charts(reply["frame"])[0]
            if reply.get("isLastFrame") or (is_truncated := len(frames) == self._frame_limit):
                break
            frames.append({"frame": frame, "notice": reply["notice"]})
            size += len(json.dumps(frames[-1]))
            # The initial state sets the length of every animation. It leaves room for other states.
            fraction = 1 / 4 if any(control.stops() for control in self.controls) else 0.9
            is_slow = time.monotonic() - start_time > fraction * self._time_budget
            is_over_limit = size > fraction * MAX_BYTES or (is_slow and len(frames) >= MIN_FRAMES)
            if is_over_limit and not self._results:
                self._frame_limit = len(frames)
        return _StateResult(frames, size, time.monotonic() - start_time, is_truncated)
