"""Binds a slider to a mark on a chart."""

from typing import NamedTuple


class Drag(NamedTuple):
    """Marks that set a slider when they are dragged. Pass it as the slider's `drag`.

    Parameters
    ----------
    chart : str, default=""
        The name of the chart. "" is the first chart.
    table : str, default=""
        The frame's table with a row for each mark. Columns `x` and `y` give a point, `x` alone a
        vertical rule, and `y` alone a horizontal rule. With "", the page draws a rule at the
        slider's value.
    along : str, default="x"
        "x" or "y" if that coordinate is the slider's value. Otherwise the name of a table that
        lists the mark's possible positions, in `x`, `y` or both, and the slider's `value` at each.

    Examples
    --------
    >>> from pycore.demo import Slider
    >>> Slider("Mean", -3, 3, 0, drag=Drag("densities", "peak")).drag
    [Drag(chart='densities', table='peak', along='x')]
    """

    chart: str = ""
    table: str = ""
    along: str = "x"
