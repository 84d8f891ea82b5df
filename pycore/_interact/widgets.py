"""Stands for `ipywidgets` in a demo that the build makes from a notebook."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

from pycore._interact.parameters import create_controls, fixed
from pycore.demo import Slider

__all__ = [
    "BoundedFloatText",
    "BoundedIntText",
    "Checkbox",
    "Dropdown",
    "FloatLogSlider",
    "FloatSlider",
    "FloatText",
    "IntSlider",
    "IntText",
    "Layout",
    "RadioButtons",
    "Select",
    "SelectionSlider",
    "Text",
    "Textarea",
    "ToggleButton",
    "ToggleButtons",
    "fixed",
    "interact",
    "interact_manual",
    "interactive",
]
recorded_calls: list[tuple[Callable[..., Any], dict[str, Any]]] = []
"""The function and the abbreviations of each call of `interact`."""


class Widget:
    """It keeps its keywords as attributes, and ignores those that only affect its appearance."""

    value: Any = None
    description = ""

    def __init__(self, value: Any = None, **attributes: Any) -> None:
        vars(self).update(attributes, **({} if value is None else {"value": value}))

    def create_control(self) -> Any:
        return _create_control(self.value, self.value)


class FloatSlider(Widget):
    value, min, max, step = 0.0, 0.0, 100.0, 0.1
    _number_type: Callable[[Any], float] = float

    def create_control(self) -> Any:
        bounds = tuple(map(type(self)._number_type, (self.min, self.max, self.step)))
        return _create_control(bounds, self.value)


class IntSlider(FloatSlider):
    value, step, _number_type = 0, 1, int


class FloatLogSlider(Widget):
    value, base, min, max = 1.0, 10.0, 0.0, 4.0

    def create_control(self) -> Any:
        low, high = float(self.base) ** self.min, float(self.base) ** self.max
        return Slider("", low, high, sorted([low, self.value, high])[1], log=True)


class FloatText(Widget):
    value, _number_type = 0.0, float

    def create_control(self) -> Any:
        control = _create_control(self._number_type, None)
        control.default = self._number_type(self.value)
        return control


class IntText(FloatText):
    _number_type = int  # type: ignore[assignment]


class Dropdown(Widget):
    options: Any = ()

    def create_control(self) -> Any:
        options = self.options if isinstance(self.options, Mapping) else list(self.options)
        return _create_control(options, self.value)


class Checkbox(Widget):
    value = False


class Text(Widget):
    value = ""


BoundedFloatText, BoundedIntText, ToggleButton, Textarea = FloatSlider, IntSlider, Checkbox, Text
RadioButtons = Select = SelectionSlider = ToggleButtons = Dropdown
Layout = dict


def _create_control(abbreviation: object, default: object) -> Any:
    return create_controls(lambda value=default: None, {"value": abbreviation})["value"]


def convert_widget(name: str, value: object) -> object:
    """A control for a widget. Any other abbreviation is unchanged."""
    if not isinstance(value, Widget):
        return value
    control = copy.copy(value.create_control())
    control.label = value.description.strip().rstrip(":") or name.replace("_", " ")
    return control


def interact(function: Any = None, /, **abbreviations: Any) -> Any:
    if function is None:
        return lambda function: interact(function, **abbreviations)
    recorded_calls.append((function, abbreviations))
    return function


def interactive(function: Any, options: object = None, /, **abbreviations: Any) -> None:
    interact(function, **abbreviations)


interact_manual = interact
vars(interact)["options"] = lambda **options: interact


def __getattr__(name: str) -> Any:
    """Importing another widget is harmless, and creating one is an error."""
    if name.startswith("__"):
        raise AttributeError(name)
    if name == "widgets":
        return __import__(__name__, fromlist=["*"])

    def reject_widget(*arguments: object, **keywords: object) -> None:
        raise TypeError(f"A demo has no control for ipywidgets.{name}.")

    return reject_widget
