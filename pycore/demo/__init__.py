"""The API for writing a demo: a pure function from control values to a frame."""

from importlib import import_module
from typing import TYPE_CHECKING

from pycore.demo.animation import Playback
from pycore.demo.controls import (
    Choice,
    Counts,
    IntSlider,
    Pins,
    Point,
    Seed,
    Slider,
    Toggle,
)
from pycore.demo.drag import Drag
from pycore.demo.files import File, Upload
from pycore.demo.frame import Frame, Table, stack
from pycore.demo.options import Checklist, Options, Select
from pycore.demo.points import Points
from pycore.demo.readouts import Cell, Grid, Readout
from pycore.demo.state import State, action
from pycore.demo.text_box import TextBox

if TYPE_CHECKING:
    from pycore._interact.adapter import interact
    from pycore._interact.parameters import fixed

__all__ = [
    "Cell",
    "Checklist",
    "Choice",
    "Counts",
    "Drag",
    "File",
    "Frame",
    "Grid",
    "IntSlider",
    "Options",
    "Pins",
    "Playback",
    "Point",
    "Points",
    "Readout",
    "Seed",
    "Select",
    "Slider",
    "State",
    "Table",
    "TextBox",
    "Toggle",
    "Upload",
    "action",
    "fixed",
    "interact",
    "stack",
]


def __getattr__(name: str) -> object:
    """Import `interact` on first use, as its code is a download that other demos do not need."""
    modules = {"interact": "pycore._interact.adapter", "fixed": "pycore._interact.parameters"}
    if name not in modules:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(modules[name]), name)
