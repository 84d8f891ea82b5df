"""What the function of an `interact` demo can return: marks, figures and sounds."""

from pycore.plot.audio import Audio
from pycore.plot.figure import Figure
from pycore.plot.grids import Contour, Heatmap
from pycore.plot.marks import Area, Arrow, Bar, Histogram, Line, Scatter, Text

__all__ = [
    "Area",
    "Arrow",
    "Audio",
    "Bar",
    "Contour",
    "Figure",
    "Heatmap",
    "Histogram",
    "Line",
    "Scatter",
    "Text",
]
