"""The colours of series and classes, which are tones of the theme, and the colour maps."""

import re
from functools import cache

import numpy as np

from pycore.plot._arrays import Array

CLASS_TONES = ("orange", "blue", "green", "purple", "red", "grey")
SERIES_TONES = ("blue", "orange", "green", "purple", "red", "grey")
_NAMED_TONES = {tone: tone for tone in (*CLASS_TONES, "ink", "line", "panel", "paper")} | {
    "gray": "grey",
    "black": "ink",
    "white": "paper",
}
COLORMAPS = {
    "viridis": "440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725",
    "diverging": "d9701a f3b581 f7f7f7 96bfea 2f7bd0",  # From class 0 to class 1.
    "gray": "000000 ffffff",
    "lines": "8a5cd0 3b7fd4 17958c 6f9a1c d9701a",  # Visible on light and on dark pages.
}
LEVEL_COUNT = 255
"""With one entry for NaN, a colour map fills the palette of a PNG."""


def is_colour_name(name: str) -> bool:
    return name in _NAMED_TONES or bool(re.fullmatch("#([0-9a-fA-F]{3}){1,2}", name))


def resolve_colour(color: str | int, subject: str) -> str:
    """Return a tone or a hex colour."""
    if not isinstance(color, str):
        return CLASS_TONES[int(color) % len(CLASS_TONES)]
    if not is_colour_name(color):
        names = ", ".join((*CLASS_TONES, "ink"))
        raise ValueError(f'{subject}: color={color!r} must be "#rrggbb" or one of {names}.')
    return _NAMED_TONES.get(color, color)


@cache
def create_palette(colormap: str) -> Array:
    """The RGB bytes of each level, of shape (LEVEL_COUNT, 3)."""
    stops = np.frombuffer(bytes.fromhex(COLORMAPS[colormap]), np.uint8).reshape(-1, 3)
    positions = np.linspace(0, len(stops) - 1, LEVEL_COUNT)
    channels = [np.interp(positions, np.arange(len(stops)), channel) for channel in stops.T]
    return np.column_stack(channels).round().astype(np.uint8)
