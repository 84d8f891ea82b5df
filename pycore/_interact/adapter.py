"""`interact`, and the demo that it makes of a function."""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from importlib import import_module
from typing import Any, overload

from pycore._interact import LAYOUT_SUFFIX
from pycore._interact.capture import Output, capture_call, capture_steps
from pycore._interact.frames import create_frame
from pycore._interact.layout import ChartLayout
from pycore._interact.outputs import Outputs, classify_output
from pycore._interact.panel import get_chart_name
from pycore._interact.parameters import create_controls, fixed
from pycore.demo import Frame, Playback, Point, Points, State
from pycore.plot._matplotlib import use_backend

_RESERVED_NAMES = {"controls", "members", "serialize", "self"}


class Interaction:
    """It has the `Settings` and `frame` that a demo's module would have."""

    def __init__(
        self, function: Callable[..., Any], abbreviations: Mapping[str, object], module_name: str
    ) -> None:
        self.function, self._module_name = function, module_name
        self.is_animation = inspect.isgeneratorfunction(function)
        parameters = create_controls(function, abbreviations)
        self._constants = {k: v.value for k, v in parameters.items() if isinstance(v, fixed)}
        controls = {k: v for k, v in parameters.items() if not isinstance(v, fixed)}
        for name in controls.keys() & _RESERVED_NAMES:
            raise TypeError(f"A demo's Settings uses the name {name!r}. Rename that parameter.")
        playbacks = {k: v for k, v in controls.items() if isinstance(v, Playback)}
        if playbacks and (not self.is_animation or playbacks.keys() - abbreviations.keys()):
            raise TypeError("A Playback is for a function that yields, as a keyword of interact.")
        self._parameter_names = [name for name in controls if name not in playbacks]
        if self.is_animation and not playbacks:
            playbacks = {"frame_index" if "frame" in parameters else "frame": Playback()}
        self.Settings: type[State] = type("Settings", (State,), playbacks | controls)
        self.handles = [v for v in controls.values() if isinstance(v, Point | Points)]
        for handle in self.handles:
            handle.chart = handle.chart or get_chart_name(0)

        def frame(state: State) -> Frame | Iterator[Callable[[], Frame]]:
            outputs = self.iter_outputs(state)
            if self.is_animation:
                return (partial(self.draw, output) for output in outputs)
            return self.draw(next(outputs))

        frame.__wrapped__ = function  # type: ignore[attr-defined]
        self.frame = frame

    def iter_outputs(self, state: State) -> Iterator[Output]:
        """One for a function, and one for each `yield` of a generator."""
        arguments = {name: getattr(state, name) for name in self._parameter_names}
        call = partial(self.function, **self._constants, **arguments)
        yield from capture_steps(call()) if self.is_animation else [capture_call(call)]

    def classify(self, output: Output) -> Outputs:
        return classify_output(output, self.handles)

    def draw(self, output: Output) -> Frame:
        return create_frame(self.classify(output), self.layouts)

    @cached_property
    def layouts(self) -> dict[str, ChartLayout] | None:
        """What the build found over the controls' ranges. None outside a build and its site."""
        try:
            layouts = import_module(self._module_name + LAYOUT_SUFFIX).LAYOUTS
        except ModuleNotFoundError:
            return None
        return {name: ChartLayout(**fields) for name, fields in layouts.items()}


@overload
def interact[F: Callable[..., Any]](function: F, /, **abbreviations: object) -> F: ...
@overload
def interact[F: Callable[..., Any]](**abbreviations: object) -> Callable[[F], F]: ...
def interact(function: Any = None, /, **abbreviations: object) -> Any:
    """Make a function the demo of the calling module, with a control for each parameter.

    Parameters
    ----------
    function : callable, default=None
        It returns or yields what to show. None gives a decorator.
    **abbreviations : object
        By parameter name: a range `(low, high)` or `(low, high, step)`, a number, a bool, a text,
        a list, dict or enum of options, `fixed(value)`, or a control. A parameter without one uses
        its default or annotation.

    Returns
    -------
    callable
        `function`, unchanged.

    Examples
    --------
    >>> @interact(k=(1, 9))
    ... def describe(k=3):
    ...     return f"k squared is {k**2}."
    >>> frame(Settings(k=4)).sentence
    'k squared is 16.'
    """
    namespace = sys._getframe(1).f_globals

    def register_function(function: Callable[..., Any]) -> Callable[..., Any]:
        if not callable(function):
            kind = type(function).__name__
            raise TypeError(f"interact takes a function, then keywords, but got a {kind} first.")
        if namespace["__name__"].startswith("demos.") and "__interaction__" in namespace:
            raise TypeError("A demo has one interact function. Put this one in another demo.")
        use_backend()
        interaction = Interaction(function, abbreviations, namespace["__name__"])
        namespace["__interaction__"] = interaction
        # For goals and tests. The engine does not use them, as the module may reassign either name.
        namespace.setdefault("Settings", interaction.Settings)
        namespace.setdefault("frame", interaction.frame)
        return function

    return register_function if function is None else register_function(function)
