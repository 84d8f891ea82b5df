"""Animations: demos whose `frame` is a generator.

The frame at an index is still a pure function of the controls' values. A suspended generator and
its recent frames are only a cache, which makes the next frame cost one step.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import GeneratorType
from typing import TYPE_CHECKING, Any, NamedTuple

from pycore.demo.controls import Control
from pycore.demo.frame import Frame
from pycore.demo.number_text import parse_bounded_number
from pycore.demo.state import State, parse_state
from pycore.errors import DataError
from pycore.translation import translate

if TYPE_CHECKING:
    from pycore._messages import EncodedFrame

MAX_INDEX = 999_999_999
MAX_HISTORY_BYTES = 4_000_000
_MAX_RUN_COUNT = 4
_FRAME_OVERHEAD_BYTES = 1000
_RANDOM_STATE_ACCESSORS = {
    "random": ("getstate", "setstate"),
    "numpy.random": ("get_state", "set_state"),
}


class Playback(Control[int]):
    """Play, pause, step, scrub and speed, for a demo whose `frame` is a generator.

    The value is the index of the frame on display, from 0.

    Parameters
    ----------
    label : str, default=""
        The name of the index, such as "Epoch". "" shows "Frame".
    fps : float, default=10
        Frames per second at normal speed. A slow device plays more slowly, and skips none.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> Playback("Epoch").parse("40")
    40
    """

    kind = "playback"

    def __init__(self, label: str = "", *, fps: float = 10, group: str = "") -> None:
        if not 0 < fps <= 60:
            raise DataError(f"Playback {label!r}: fps={fps} must be above 0 and at most 60.")
        super().__init__(label, 0, group)
        self.fps = fps

    def parse(self, text: str) -> int:
        return int(parse_bounded_number(text, 0, MAX_INDEX, integer=True))


class AnimationFrame(NamedTuple):
    """`position` is the frame's index, which is below the requested one if that is out of reach."""

    position: int
    frame: EncodedFrame
    notice: str


class Run:
    """One generator, for one setting of the other controls."""

    def __init__(self, create_generator: Callable[[], object]) -> None:
        self.frame_count: int | None = None
        """None until the generator has ended."""
        self._create_generator = create_generator
        self._generator: Iterator[object] | None = None
        self._index = -1
        self._history: dict[int, AnimationFrame] = {}
        self._history_bytes = 0
        self._random_states: dict[str, object] = {}

    def seek(self, index: int, time_budget: float = float("inf")) -> AnimationFrame:
        """Return the frame at `index`, the last frame, or the one reached within `time_budget`."""
        if self.frame_count == 0:
            raise DataError(translate("The animation has no frames for these settings."))
        if self.frame_count:
            index = min(index, self.frame_count - 1)
        if index in self._history:
            return self._history[index]
        try:
            result = self._advance(index, time.monotonic() + time_budget)
        except BaseException:
            self._generator = None  # A generator that has raised would seem to have ended.
            raise
        # The code after the last `yield` may have changed the last item, so it is computed again.
        return self._remember(result) if result else self.seek(index, time_budget)

    def _advance(self, index: int, deadline: float) -> AnimationFrame | None:
        """None if the generator ends first."""
        if self._generator is None or index <= self._index:
            generator = self._create_generator()
            if not isinstance(generator, GeneratorType):
                raise TypeError("Settings has a Playback, so frame(s) must yield its frames.")
            self._generator, self._index = generator, -1
        else:
            self._restore_random_states()
        for item in self._generator:
            self._index += 1
            if self._index == index or time.monotonic() > deadline:
                self._save_random_states()
                frame = item() if callable(item) else item
                if not isinstance(frame, Frame):
                    raise TypeError(f"frame(s) must yield Frames, not {type(frame).__name__}.")
                return AnimationFrame(self._index, frame.encode(), frame.notice)
        self._generator, self.frame_count = None, self._index + 1
        return None

    def _remember(self, result: AnimationFrame) -> AnimationFrame:
        if result.position not in self._history:
            self._history[result.position] = result
            self._history_bytes += _estimate_size(result.frame)
        while self._history_bytes > MAX_HISTORY_BYTES and len(self._history) > 1:
            oldest = self._history.pop(next(iter(self._history)))
            self._history_bytes -= _estimate_size(oldest.frame)
        return result

    def _save_random_states(self) -> None:
        """A generator may seed the global random states, which other code uses between frames."""
        self._random_states = {
            name: getattr(sys.modules[name], getter)()
            for name, (getter, _) in _RANDOM_STATE_ACCESSORS.items()
            if name in sys.modules
        }

    def _restore_random_states(self) -> None:
        for name, state in self._random_states.items():
            getattr(sys.modules[name], _RANDOM_STATE_ACCESSORS[name][1])(state)


def find_playback(settings: type[State]) -> Playback | None:
    """Return the `Playback` of `settings`, if it has one."""
    playbacks = [control for control in settings.controls.values() if isinstance(control, Playback)]
    if len(playbacks) > 1:
        raise TypeError(f"A demo can have one Playback, not {len(playbacks)}.")
    return next(iter(playbacks), None)


def get_run(frame: Callable[[Any], object], state: State, playback: Playback) -> Run:
    """Return the cached run for the values of the controls other than `playback`."""
    values = state.serialize() | {playback.name: "0"}
    return _get_cached_run(frame, type(state), tuple(values.items()))  # type: ignore[arg-type]


def clear_runs() -> None:
    """Discard every suspended generator, so that the next frame is computed from the start."""
    _get_cached_run.cache_clear()


@lru_cache(maxsize=_MAX_RUN_COUNT)
def _get_cached_run(
    frame: Callable[[Any], object], settings: type[State], values: tuple[tuple[str, str], ...]
) -> Run:
    # Parsed for each restart, as a generator may modify an array of points in place.
    return Run(lambda: frame(parse_state(settings, dict(values))[0]))


def _estimate_size(frame: EncodedFrame) -> int:
    texts = [frame["sentence"], frame["readouts"], *frame["tables"].values()]
    return _FRAME_OVERHEAD_BYTES + sum(map(len, texts))
