"""Creates a control for each parameter of a function, from ipywidgets' abbreviations."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from enum import Enum
from itertools import chain, islice
from numbers import Integral, Real
from typing import Any

import numpy as np

from pycore.demo import Choice, IntSlider, Slider, TextBox, Toggle
from pycore.demo.controls import Control
from pycore.demo.number_text import MAX_LENGTH, format_number, parse_bounded_number
from pycore.errors import DataError

_EMPTY: Any = inspect.Parameter.empty
_MAX_STOP_COUNT = 1000
_MAX_OPTION_COUNT = 300
_MAX_TYPED_NUMBER = 1e15


class fixed:  # Lower case, as in ipywidgets.
    """A constant argument of an `interact` function, which gets no control.

    Parameters
    ----------
    value : object
        The argument.

    Examples
    --------
    >>> fixed([1, 2]).value
    [1, 2]
    """

    def __init__(self, value: object) -> None:
        self.value = value


class _ObjectChoice(Choice):
    """A `Choice` whose values are any objects. Their labels stand for them in links."""

    __slots__ = ("_values", "default")  # Outside vars(), which the build converts to JSON.

    def __init__(self, label: str, values: Mapping[str, Any], default: Any) -> None:
        super().__init__(label, {text: text for text in values})
        self._values = values
        self.default = values[self._find_text(default) or next(iter(values))]

    def parse(self, text: str) -> Any:
        return self._values[super().parse(text)]

    def write(self, value: Any) -> str:
        text = self._find_text(value)
        return str(value) if text is None else text

    def _find_text(self, value: object) -> str | None:
        identical = (text for text, other in self._values.items() if other is value)
        equal = (text for text, other in self._values.items() if _is_equal(other, value))
        return next(chain(identical, equal), None)


class _NumberBox(Control[float]):
    """A number without a range, for a parameter that has only the annotation int or float."""

    kind = TextBox.kind

    def __init__(self, label: str, is_integer: bool) -> None:
        super().__init__(label, 0 if is_integer else 0.0, "")
        self.is_integer, self.max_length = is_integer, MAX_LENGTH

    def parse(self, text: str) -> float:
        limit = _MAX_TYPED_NUMBER
        number = parse_bounded_number(text, -limit, limit, integer=self.is_integer)
        return int(number) if self.is_integer else number

    def write(self, value: float) -> str:
        return format_number(value)


def _is_equal(left: object, right: object) -> bool:
    """Arrays are never equal, as comparing them gives an array."""
    has_array = any(getattr(value, "ndim", 0) for value in (left, right))
    return not has_array and isinstance(result := left == right, bool | np.bool_) and bool(result)


def create_controls(
    function: Callable[..., object], abbreviations: Mapping[str, object]
) -> dict[str, Control[Any] | fixed]:
    """In the order of the signature. A keyword takes precedence over a default or annotation."""
    unused, controls = dict(abbreviations), dict[str, Control[Any] | fixed]()
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            controls |= {key: _create_control(key, unused.pop(key), _EMPTY) for key in [*unused]}
        elif parameter.kind is parameter.POSITIONAL_ONLY:
            raise TypeError(f"interact passes keywords, but {name!r} is positional-only.")
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            default = parameter.default
            abbreviation = unused.pop(name, _infer_abbreviation(function, parameter))
            controls[name] = _create_control(name, abbreviation, default)
    for name, abbreviation in unused.items():
        if getattr(abbreviation, "kind", "") != "playback":
            raise TypeError(f"interact got {name}=…, but the function has no such parameter.")
        controls[name] = _create_control(name, abbreviation, _EMPTY)
    return controls


def _infer_abbreviation(function: Callable[..., object], parameter: inspect.Parameter) -> object:
    """The parameter's default, or else its annotation."""
    if parameter.default is not _EMPTY:
        return parameter.default
    return inspect.signature(function, eval_str=True).parameters[parameter.name].annotation


def _create_control(name: str, abbreviation: Any, default: Any) -> Control[Any] | fixed:
    label = name.replace("_", " ").strip()
    match abbreviation:
        case fixed():
            return abbreviation
        case Control():
            control = copy(abbreviation)  # It may be passed for several parameters.
            control.label = control.label or (label if control.kind != "playback" else "")
            return control
        case bool() | np.bool_():
            return Toggle(label, bool(abbreviation))
        case Enum():
            return _create_choice(label, type(abbreviation), abbreviation)
        case str():
            return TextBox(label, abbreviation, max_length=max(200, 2 * len(abbreviation)))
        case Real():
            value: Any = abbreviation
            low, high = sorted((-value, 3 * value)) if value else (value, value + 1)
            return _create_slider(label, (low, high), value)
        case tuple((Real(), Real()) | (Real(), Real(), Real())):
            return _create_slider(label, abbreviation, default)
        case type() if abbreviation in (str, bool):
            return _create_control(name, abbreviation(), default)
        case type() if abbreviation in (int, Integral, float, Real):
            return _NumberBox(label, abbreviation in (int, Integral))
        case Iterable():
            return _create_choice(label, abbreviation, default)
    problem = "has no default" if abbreviation is _EMPTY else f"is {abbreviation!r}"
    raise TypeError(
        f"The parameter {name!r} {problem}, which gives no control. "
        f"Pass interact a range as in {name}=(0, 10), a list, or {name}=fixed(…)."
    )


def _create_slider(label: str, bounds: tuple[Any, ...], default: object) -> Slider | IntSlider:
    is_integer = all(isinstance(bound, Integral) for bound in bounds)
    convert: Callable[[Any], Any] = int if is_integer else float
    low, high = convert(bounds[0]), convert(bounds[1])
    step = convert(bounds[2]) if len(bounds) == 3 else None
    if not 0 < high - low < math.inf or (step is not None and step <= 0):
        raise DataError(f"{label}={bounds} must be finite, with low < high and step > 0.")
    has_integer_ends = all(isinstance(bound, Integral) for bound in bounds[:2])
    value = low + ((high - low) // 2 if has_integer_ends else (high - low) / 2)
    if step:
        value = low + int((value - low) / step) * step
    value = convert(float(f"{value:.15g}"))  # 0.1 * 3 would display as 0.30000000000000004.
    if isinstance(default, Real):
        value = min(max(convert(default), low), high)
    step = step or (1 if is_integer else 10.0 ** math.floor(math.log10((high - low) / 20) + 1e-9))
    # The page lists each position. Any other value can still be typed.
    step *= 10 ** max(0, math.ceil(math.log10((high - low) / step / _MAX_STOP_COUNT) - 1e-9))
    return (IntSlider if is_integer else Slider)(label, low, high, value, step=step)


def _create_choice(label: str, options: Iterable[Any], default: object) -> Choice:
    items = options.items() if isinstance(options, Mapping) else options
    pairs = list(islice(items, _MAX_OPTION_COUNT + 1))
    if not 0 < len(pairs) <= _MAX_OPTION_COUNT:
        limits = f"from 1 to {_MAX_OPTION_COUNT} options"
        raise ValueError(f"{label} must have {limits}. For many numbers, pass (low, high, step).")
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        pairs = [(value, value) for value in pairs]
    values: dict[str, object] = {}
    for name, value in pairs:
        if (text := _format_option(name)) in values:
            raise ValueError(f"{label} has two options labelled {text!r}. Pass a dict of labels.")
        values[text] = value
    return _ObjectChoice(label, values, default)


def _format_option(value: object) -> str:
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, float):
        return f"{value:.12g}"
    # The repr of a function holds its address, which differs between runs.
    return str(getattr(value, "__name__", value))
