"""Calls a function, and records what it returns, prints and draws."""

from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from io import StringIO
from types import GeneratorType
from typing import NamedTuple

from pycore.plot._matplotlib import take_open_figures

_displayed_values: list[object] = []


class Output(NamedTuple):
    """The result of one call, or of one step of a generator."""

    values: list[object]
    printed: str


def display(*values: object) -> None:
    """Show `values` as if the running function had returned them too."""
    _displayed_values.extend(values)


def capture_call(function: Callable[[], object]) -> Output:
    take_open_figures()  # Left by the module's own code, or by a call that raised.
    _displayed_values.clear()
    with redirect_stdout(StringIO()) as stream:
        value = function()
        if isinstance(value, GeneratorType):
            value = list(value)
    return Output([*_displayed_values, *take_open_figures(), value], stream.getvalue())


def capture_steps(generator: Iterator[object]) -> Iterator[Output]:
    with suppress(StopIteration):
        while True:
            yield capture_call(generator.__next__)
