"""Collects and renders matplotlib's figures. It never imports matplotlib before the author does."""

import os
import sys
from io import BytesIO
from typing import Any, NamedTuple

from pycore.translation import translate

BACKEND = "module://pycore.plot._matplotlib_backend"
_PIXELS_PER_INCH = 100
_RESOLUTION = 1.5
_MAX_WIDTH = 1400
_MAX_LINE_ART_COLOURS = 4096

shown_figures: list[Any] = []
"""Those that `pyplot.show()` has closed since `take_open_figures` was last called."""


class Picture(NamedTuple):
    """`width` and `height` are in CSS pixels."""

    png: bytes
    width: int
    height: int
    description: str


def use_backend() -> None:
    """Make `pyplot.show()` finish the current figures, as it does in a notebook."""
    os.environ["MPLBACKEND"] = BACKEND
    if matplotlib := sys.modules.get("matplotlib"):
        matplotlib.use(BACKEND)


def find_figure(value: Any) -> Any:
    """The figure of an artist, of a list or array of artists, or of a seaborn grid. Else None."""
    if not (module := sys.modules.get("matplotlib.artist")):
        return None
    if isinstance(value, module.Artist):
        return value.get_figure(root=True)
    if isinstance(value, list | tuple) or getattr(value, "dtype", None) == "O":
        items = list(getattr(value, "flat", value))
        figures = {find_figure(item) for item in items[:100]}
        return figures.pop() if len(figures) == 1 else None
    is_grid = type(value).__module__.startswith("seaborn.")
    return find_figure(getattr(value, "figure", None)) if is_grid else None


def take_open_figures() -> list[Any]:
    """Close pyplot's figures, and return those that have content, with the ones shown before."""
    figures, shown_figures[:] = shown_figures[:], []
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        figures += map(pyplot.figure, pyplot.get_fignums())
        pyplot.close("all")
    return [figure for figure in figures if len(figure.get_children()) > 1]


def render_figure(figure: Any) -> Picture:
    """The background is opaque, so that black text is legible in the dark theme."""
    from PIL import Image  # A dependency of matplotlib.

    dpi = min(_PIXELS_PER_INCH * _RESOLUTION, _MAX_WIDTH / figure.get_figwidth())
    options = {"dpi": dpi, "bbox_inches": "tight", "pil_kwargs": {"compress_level": 0}}
    figure.savefig(buffer := BytesIO(), format="png", **options)
    foreground = Image.open(buffer).convert("RGBA")
    background = Image.new("RGBA", foreground.size, "white")
    image = Image.alpha_composite(background, foreground).convert("RGB")
    if image.getcolors(_MAX_LINE_ART_COLOURS):  # A palette makes it about a third of the size.
        image = image.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    image.save(buffer := BytesIO(), "png")
    width, height = (round(size * _PIXELS_PER_INCH / dpi) for size in image.size)
    return Picture(buffer.getvalue(), width, height, _describe_figure(figure))


def _describe_figure(figure: Any) -> str:
    texts = [figure.get_suptitle()]
    for axes in figure.get_axes():
        x, y, legend = axes.get_xlabel(), axes.get_ylabel(), axes.get_legend()
        texts += [axes.get_title(), translate("{y} against {x}", x=x, y=y) if x and y else x or y]
        texts.append(", ".join(text.get_text() for text in legend.get_texts()) if legend else "")
    return (". ".join(filter(None, texts)) or translate("A figure")) + "."
