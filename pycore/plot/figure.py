"""A pair of axes, or several side by side."""

from collections.abc import Iterator
from copy import copy
from types import GeneratorType
from typing import Any

from pycore.plot._arrays import is_array, validate_limits
from pycore.plot.grids import Image
from pycore.plot.marks import Mark

type _Limits = tuple[float | None, float | None] | None


class Figure:
    """Marks on one pair of axes, with later marks on top.

    Parameters
    ----------
    *marks : marks, arrays or figures
        Also in lists. An array is an image, and None is skipped. Figures become panels side by
        side, and the other arguments are their defaults.
    title : str, default=""
        The text above the axes.
    xlabel : str, default=""
        The title of the horizontal axis.
    ylabel : str, default=""
        The title of the vertical axis.
    xlim : (float, float), default=None
        The range of the horizontal axis. None, also as one end, is automatic.
    ylim : (float, float), default=None
        The range of the vertical axis. (high, low) reverses it.
    xlog : bool, default=False
        Whether the horizontal axis is logarithmic.
    ylog : bool, default=False
        Whether the vertical axis is logarithmic.
    equal : bool, default=False
        Whether a unit has the same length on both axes, so that circles are round.

    Examples
    --------
    >>> from pycore.plot import Line
    >>> len(Figure(Line([1, 2]), [Line([2, 1]), None], ylim=(0, 3)).marks)
    2
    """

    def __init__(
        self,
        *marks: Any,
        title: str = "",
        xlabel: str = "",
        ylabel: str = "",
        xlim: _Limits = None,
        ylim: _Limits = None,
        xlog: bool = False,
        ylog: bool = False,
        equal: bool = False,
    ) -> None:
        items = list(_iter_items(marks))
        self.marks = [item for item in items if isinstance(item, Mark)]
        self.title, self.xlabel, self.ylabel = str(title), str(xlabel), str(ylabel)
        self.xlim = validate_limits(xlim, "Figure: xlim")
        self.ylim = validate_limits(ylim, "Figure: ylim")
        self.xlog, self.ylog, self.equal = bool(xlog), bool(ylog), bool(equal)
        self._validate_scales()
        figures = [item for item in items if isinstance(item, Figure)]
        if figures and self.marks:
            raise TypeError("Figure takes marks or Figures, not both. Put each mark in a Figure.")
        self.panels: list[Figure] = [
            self._apply_defaults(panel) for figure in figures for panel in figure.panels or [figure]
        ]

    def _validate_scales(self) -> None:
        for axis, limits, is_log in (("x", self.xlim, self.xlog), ("y", self.ylim, self.ylog)):
            if is_log and any(end is not None and end <= 0 for end in limits):
                raise ValueError(f"Figure: {axis}lim={limits} must be above 0 with {axis}log=True.")
        if self.equal and self.xlog != self.ylog:
            raise ValueError("Figure: equal=True needs xlog and ylog to be the same.")

    def _apply_defaults(self, panel: Figure) -> Figure:
        panel = copy(panel)
        for name in ("xlabel", "ylabel", "xlim", "ylim", "xlog", "ylog", "equal"):
            if getattr(panel, name) in ("", False, (None, None)):
                setattr(panel, name, getattr(self, name))
        panel.title = ": ".join(filter(None, [self.title, panel.title]))
        panel._validate_scales()
        return panel


def _iter_items(value: Any) -> Iterator[Mark | Figure]:
    if isinstance(value, Mark | Figure):
        yield value
    elif isinstance(value, list | tuple | GeneratorType):
        for item in value:
            yield from _iter_items(item)
    elif is_array(value):
        yield Image(value)
    elif value is not None:
        raise TypeError(f"Figure takes marks, arrays and Figures, not {type(value).__name__}.")
