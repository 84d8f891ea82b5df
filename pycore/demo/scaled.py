"""A slider whose scale depends on the data, and so comes from the frame."""

import math

from pycore.demo.controls import Slider
from pycore.demo.number_text import format_number, parse_number
from pycore.demo.options import Options
from pycore.errors import DataError
from pycore.translation import translate

_VALUE_PREFIX = "="


class ScaleValue(float):
    """A number in the scale's units. A plain float is a position from 0 to 1.

    Examples
    --------
    >>> isinstance(ScaledSlider("Threshold", 0.5, step=0.02).parse("=536"), ScaleValue)
    True
    """


class ScaledSlider(Slider):
    """A slider that is dragged to a position from 0 to 1, or typed as a `ScaleValue`.

    A `ScaleValue` is serialised with the prefix "=". A position is valid on any scale, so the
    default and the precomputed frames need no data.

    Parameters
    ----------
    label : str
        The text beside the control.
    default : float
        The initial position.
    step : float
        The distance between positions.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> slider = ScaledSlider("Threshold", 0.5, step=0.02)
    >>> slider.parse("0.25"), slider.write(slider.parse("=536"))
    (0.25, '=536')
    """

    def __init__(self, label: str, default: float, *, step: float, group: str = "") -> None:
        super().__init__(label, 0, 1, default, step=step, group=group)

    def parse(self, text: str) -> float:
        if not text.startswith(_VALUE_PREFIX):
            return super().parse(text)
        value = parse_number(text.removeprefix(_VALUE_PREFIX))
        if not math.isfinite(value):
            raise DataError(translate("That number is too large."))
        return ScaleValue(value)

    def write(self, value: float) -> str:
        return (_VALUE_PREFIX if isinstance(value, ScaleValue) else "") + format_number(value)

    @staticmethod
    def describe_scale(low: float, high: float, value: float) -> Options:
        """Build this slider's entry in `Frame.options`.

        Parameters
        ----------
        low : float
            The value at position 0.
        high : float
            The value at position 1.
        value : float
            The current value.

        Returns
        -------
        Options

        Examples
        --------
        >>> ScaledSlider.describe_scale(300, 700, 536).labels
        {0: '300', 1: '700', 2: '536'}
        """
        return Options(dict(enumerate(map(format_number, (low, high, value)))), [])
