"""Collects what a running cell prints and displays."""

import binascii
import io
import pprint
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pycore.plot._matplotlib import find_figure, render_figure, shown_figures, take_open_figures
from pycore.practice.exercises import TooMuchOutput
from pycore.translation import translate

if TYPE_CHECKING:
    from pycore._messages import CellOutput

MAX_TEXT_LENGTH = 20_000
"""Of one output. Longer text is truncated."""
MAX_OUTPUT_COUNT = 500
MAX_PRINTED_LENGTH = 1_000_000
MAX_TOTAL_LENGTH = 30_000_000
_IMAGE_METHODS = {"_repr_svg_": "svg+xml", "_repr_png_": "png", "_repr_jpeg_": "jpeg"}
_TEXT_METHODS = {"_repr_html_": "html", "_repr_latex_": "math", "_repr_markdown_": "markdown"}


class OutputList:
    def __init__(self) -> None:
        self.outputs: list[CellOutput] = []
        self._printed_length = self._total_length = 0

    def write(self, kind: str, text: str) -> None:
        """Consecutive writes to one stream are one output."""
        if not self.outputs or self.outputs[-1]["kind"] != kind:
            self.append({"kind": kind, "text": ""})
        if len((output := self.outputs[-1])["text"]) <= MAX_TEXT_LENGTH:
            output["text"] = truncate_text(output["text"] + text)
        self._printed_length += len(text)
        self._check_limits()

    def append(self, output: CellOutput) -> None:
        self._total_length += len(output.get("data", ""))
        self._check_limits()
        self.outputs.append(output)

    def _check_limits(self) -> None:
        if (
            len(self.outputs) >= MAX_OUTPUT_COUNT
            or self._printed_length > MAX_PRINTED_LENGTH
            or self._total_length > MAX_TOTAL_LENGTH
        ):
            raise TooMuchOutput(translate("Your code prints too much. Does a loop never end?"))


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def write(self, text: str) -> int:
        # A logging handler keeps this stream after its cell has ended.
        if text:
            display()
            _current.write(self._kind, text)
        return len(text)


_current = OutputList()


@contextmanager
def collect_outputs() -> Iterator[OutputList]:
    """Inside the context, `input()` raises `EOFError`."""
    global _current
    streams, _current = (sys.stdin, sys.stdout, sys.stderr), OutputList()
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), _Stream("stdout"), _Stream("stderr")
    try:
        yield _current
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams


def display(*values: object, **_options: object) -> None:
    """Show each value in its richest form, after the figures that `pyplot.show()` has finished."""
    figures, shown_figures[:] = shown_figures[:], []
    for value in (*figures, *values):
        is_figure = value is not None and find_figure(value) is value
        _current.append(_format_figure(value) if is_figure else _format_value(value))


def clear_output(wait: bool = False) -> None:
    shown_figures.clear()
    _current.outputs.clear()


def show_figures() -> None:
    """Display and close pyplot's open figures."""
    display(*take_open_figures())


def display_result(value: object) -> None:
    """Display the value of a cell's last expression, unless it is only a part of a figure."""
    if (figure := find_figure(value)) is None:
        display(*[] if value is None else [value])
    elif figure is value:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(figure)  # Or `show_figures` would display it again.
        display(figure)


def truncate_text(text: str) -> str:
    if len(text) <= MAX_TEXT_LENGTH:
        return text
    return translate("{text}… (the rest is cut)", text=text[:MAX_TEXT_LENGTH])


def format_data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{binascii.b2a_base64(data, newline=False).decode()}"


def _format_figure(value: object) -> CellOutput:
    picture = render_figure(value)
    url = format_data_url("image/png", picture.png)
    size = picture.width, picture.height
    return {"kind": "image", "text": picture.description, "data": url, "size": size}


def _format_value(value: object) -> CellOutput:
    text = truncate_text(pprint.pformat(value, width=79, sort_dicts=False))
    for name in () if isinstance(value, type) else (*_TEXT_METHODS, *_IMAGE_METHODS):
        # Looked up on the type, as `__getattr__` may answer to any name.
        data = getattr(value, name)() if hasattr(type(value), name) else None
        data = data[0] if isinstance(data, tuple) else data  # The second item is metadata.
        if data and name in _TEXT_METHODS:
            return {"kind": _TEXT_METHODS[name], "text": text, "data": str(data)}
        if data:
            data = data.encode() if isinstance(data, str) else data
            url = format_data_url(f"image/{_IMAGE_METHODS[name]}", data)
            return {"kind": "image", "text": text, "data": url}
    return {"kind": "value", "text": text}
