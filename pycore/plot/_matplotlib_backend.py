"""The matplotlib backend that `_matplotlib.use_backend` selects."""

from importlib import import_module

from pycore.plot._matplotlib import shown_figures, take_open_figures

# Not an import statement, which the build would take for a dependency of every demo.
FigureCanvas = import_module("matplotlib.backends.backend_agg").FigureCanvasAgg


def show(*, block: bool | None = None) -> None:
    shown_figures.extend(take_open_figures())
