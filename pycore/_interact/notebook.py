"""Runs code from a notebook as a demo. It also stands for `IPython.display`."""

import inspect
import io
import os
import sys
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Any
from warnings import catch_warnings

import numpy as np

from pycore._interact import capture, widgets
from pycore._interact.adapter import Interaction
from pycore.plot import Audio as Sound
from pycore.plot._matplotlib import find_figure, use_backend


class NotebookDemo:
    """The module creates it first, runs the notebook's statements, and then calls `start`."""

    def __init__(self, namespace: dict[str, Any], directory: str, is_random: bool) -> None:
        """`directory` is the notebook's, from the course's."""
        self._namespace, self._is_random = namespace, is_random
        self._directory = Path(namespace["__file__"]).parents[1] / directory
        self._directory.mkdir(parents=True, exist_ok=True)  # The browser has only published files.
        namespace["display"] = display
        widgets.recorded_calls.clear()
        use_backend()
        self._enter_notebook()

    def _enter_notebook(self) -> None:
        """As in Jupyter, paths and imports start at the notebook. A frame must be repeatable."""
        if self._is_random:
            import_module("random").seed(0)
            np.random.seed(0)  # noqa: NPY002
        self._previous_directory = Path.cwd()
        os.chdir(self._directory)
        sys.path.insert(0, str(self._directory))

    def _exit_notebook(self) -> None:
        os.chdir(self._previous_directory)
        sys.path.remove(str(self._directory))

    def start(self) -> None:
        """The last call of `interact` is the demo."""
        self._exit_notebook()
        function, abbreviations = widgets.recorded_calls.pop()
        parameters = inspect.signature(function).parameters
        for name, parameter in parameters.items():
            if isinstance(parameter.default, widgets.Widget):
                abbreviations.setdefault(name, parameter.default)
            elif name not in abbreviations and parameter.default is None:
                abbreviations[name] = widgets.fixed(None)
        takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
        controls = {
            name: widgets.convert_widget(name, value)
            for name, value in abbreviations.items()
            if name in parameters or takes_any  # ipywidgets ignores the others.
        }

        @wraps(function)
        def call_function(**arguments: object) -> object:
            self._enter_notebook()
            try:
                with catch_warnings(action="ignore"):  # Such as that of plt.show().
                    return _convert_value(function(**arguments))
            except ImportError:  # The browser fetches the module, and calls again.
                raise
            except Exception as error:
                # Authors leave ranges at whose ends the function fails, as Jupyter carries on.
                if is_default(arguments):
                    raise
                return f"{type(error).__name__}: {error}"
            finally:
                self._exit_notebook()

        def is_default(arguments: dict[str, object]) -> bool:
            return all(
                control.write(arguments[name]) == control.write(control.default)
                for name, control in interaction.Settings.controls.items()
            )

        interaction = Interaction(call_function, controls, self._namespace["__name__"])
        self._namespace["__interaction__"] = interaction


def display(*values: object, **options: object) -> None:
    capture.display(*map(_convert_value, values))


def clear_output(wait: bool = False) -> None:
    """Each frame starts empty."""


def __getattr__(name: str) -> Any:
    """The classes of `IPython.display` are those that cells use, which are another download."""
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(import_module("pycore._cells.ipython_display"), name)


def _convert_value(value: Any) -> object:
    """What Jupyter would show of `value`, as something that a demo can show."""
    data = getattr(value, "data", None)
    if isinstance(data, bytes) and data.startswith(b"RIFF"):
        return _decode_wav(data)
    if isinstance(value, str) or value is None or hasattr(value, "iloc"):
        return value
    if find_figure(value) is not None or type(value).__module__.startswith("altair."):
        return value
    for method in ("_repr_latex_", "_repr_markdown_"):
        if text := hasattr(value, method) and getattr(value, method)():
            return str(text).replace("$$", "$").replace("\\displaystyle ", "")
    if " at 0x" not in (text := repr(value)):  # An address differs from run to run.
        print(text if isinstance(value, np.ndarray) else value)
    return None


def _decode_wav(data: bytes) -> Sound:
    with import_module("wave").open(io.BytesIO(data)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768
        return Sound(samples.reshape(-1, file.getnchannels()), file.getframerate())
