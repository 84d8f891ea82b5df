"""The control types. Each parses text from an input field or a URL, and writes it back."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, overload

from pycore.demo.drag import Drag
from pycore.demo.number_text import format_number, normalize_text, parse_bounded_number
from pycore.errors import DataError
from pycore.translation import translate

if TYPE_CHECKING:
    from pycore.demo.state import State


class Control[Value]:
    """The base class of controls, which are declared as attributes of a `State` subclass.

    Parameters
    ----------
    label : str
        The text beside the control.
    default : object
        The initial value.
    group : str
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> isinstance(Toggle("Show the grid"), Control)
    True
    """

    kind: str
    name: str

    def __init__(self, label: str, default: Value, group: str) -> None:
        self.label, self.default, self.group = label, default, group

    def __set_name__(self, owner: type[State], name: str) -> None:
        self.owner, self.name = owner, name

    @overload
    def __get__(self, state: None, owner: type) -> Self: ...
    @overload
    def __get__(self, state: object, owner: type) -> Value: ...
    def __get__(self, state: object, owner: type) -> Self | Value:
        # A non-data descriptor: a value in the state's __dict__ takes precedence.
        return self if state is None else self.default

    def parse(self, text: str) -> Value:
        """Parse and validate a value. Raise `DataError` if it is invalid.

        Parameters
        ----------
        text : str
            The value, from an input field or a URL.

        Returns
        -------
        object

        Examples
        --------
        >>> Slider("Threshold", 0, 1, 0.5).parse("0,25")
        0.25
        """
        raise NotImplementedError

    def write(self, value: Value) -> str:
        """Serialise a value: the inverse of `parse`.

        Parameters
        ----------
        value : object
            A valid value.

        Returns
        -------
        str

        Examples
        --------
        >>> Toggle("Show the grid").write(True)
        'true'
        """
        return str(value)

    def stops(self) -> list[str]:
        """List the values that can be selected without typing, such as a slider's positions.

        Returns
        -------
        list of str
            Empty if the values cannot be enumerated.

        Examples
        --------
        >>> IntSlider("k", 1, 3, 1).stops()
        ['1', '2', '3']
        """
        return []


class _Range[Number: (int, float)](Control[Number]):
    kind = "slider"
    is_integer: bool

    def __init__(
        self,
        label: str,
        low: Number,
        high: Number,
        default: Number,
        *,
        step: float | None = None,
        log: bool = False,
        sweep: bool = False,
        tone: str = "",
        group: str = "",
        drag: Drag | Sequence[Drag] = (),
    ) -> None:
        self.label, self.default, self.group = label, default, group
        if low >= high:
            raise DataError(f"Slider {label!r}: low={low} must be less than high={high}.")
        if log and low <= 0:
            raise DataError(f"Slider {label!r}: low={low} must be positive when log=True.")
        if step is not None and step <= 0:
            raise DataError(f"Slider {label!r}: step={step} must be positive.")
        self.low: Number = low
        self.high: Number = high
        self.step, self.log, self.sweep, self.tone = step, log, sweep, tone
        self.drag = [drag] if isinstance(drag, Drag | str) else list(drag)
        if not all(isinstance(item, Drag) for item in self.drag):
            raise TypeError(f"Slider {label!r}: drag must be a Drag or a list of them.")

    def write(self, value: Number) -> str:
        return format_number(value)

    def stops(self) -> list[str]:
        values: list[float]
        if self.log:
            mantissas = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
            values = [float(f"{d}e{power}") for power in range(-15, 16) for d in mantissas]
        else:
            step = self.step or (self.high - self.low) / 100
            count = int((self.high - self.low) / step) + 1
            values = [round(self.low + i * step, 12) for i in range(count)]
        interior = {round(v) if self.is_integer else v for v in values if self.low < v < self.high}
        return [format_number(v) for v in sorted(interior | {self.low, self.default, self.high})]


class Slider(_Range[float]):
    """A real number, dragged or typed.

    Parameters
    ----------
    label : str
        The text beside the control.
    low : float
        The minimum.
    high : float
        The maximum.
    default : float
        The initial value.
    step : float or None, default=None
        The distance between the slider's positions. None means (high - low) / 100.
    log : bool, default=False
        Whether the scale is logarithmic, which ignores `step` and requires low > 0.
    sweep : bool, default=False
        Whether to add a button that animates the slider through its range.
    tone : str, default=""
        The name of a theme colour, such as "orange".
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.
    drag : Drag or sequence of Drag, default=()
        The marks on the charts that also set this slider.

    Examples
    --------
    >>> Slider("Threshold", 0, 1, 0.5, step=0.25).stops()
    ['0', '0.25', '0.5', '0.75', '1']
    """

    is_integer = False

    def parse(self, text: str) -> float:
        return parse_bounded_number(text, self.low, self.high)


class IntSlider(_Range[int]):
    """An integer, dragged or typed.

    Parameters
    ----------
    label : str
        The text beside the control.
    low : int
        The minimum.
    high : int
        The maximum.
    default : int
        The initial value.
    step : float or None, default=None
        The distance between the slider's positions. None means (high - low) / 100.
    log : bool, default=False
        Whether the scale is logarithmic, which ignores `step` and requires low > 0.
    sweep : bool, default=False
        Whether to add a button that animates the slider through its range.
    tone : str, default=""
        The name of a theme colour, such as "orange".
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.
    drag : Drag or sequence of Drag, default=()
        The marks on the charts that also set this slider.

    Examples
    --------
    >>> IntSlider("Cases", 1, 5000, 100).parse("1,000")
    1000
    """

    is_integer = True

    def parse(self, text: str) -> int:
        return int(parse_bounded_number(text, self.low, self.high, integer=True))


class Seed(Control[int]):
    """A random seed from 0 to `Seed.HIGHEST`, with a button that increments it.

    Parameters
    ----------
    label : str, default="New sample"
        The text beside the control.
    default : int, default=1
        The initial value.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> Seed().default
    1
    """

    kind = "seed"
    HIGHEST = 999_999_999

    def __init__(self, label: str = "", default: int = 1, *, group: str = "") -> None:
        super().__init__(label or translate("New sample"), default, group)

    def parse(self, text: str) -> int:
        return int(parse_bounded_number(text, 0, self.HIGHEST, integer=True))


class Choice(Control[str]):
    """One value from a fixed set.

    Parameters
    ----------
    label : str
        The text beside the control.
    options : mapping of str to str
        The label of each value.
    default : str, default=""
        The initial value. "" selects the first.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> Choice("Model", {"lda": "LDA", "qda": "QDA"}).default
    'lda'
    """

    kind = "choice"

    def __init__(
        self, label: str, options: Mapping[str, str], default: str = "", *, group: str = ""
    ) -> None:
        super().__init__(label, default or next(iter(options)), group)
        self.options = options

    def parse(self, text: str) -> str:
        if text not in self.options:
            raise DataError(
                translate("Choose one of: {options}.", options=", ".join(self.options.values()))
            )
        return text

    def stops(self) -> list[str]:
        return list(self.options)


class Toggle(Control[bool]):
    """A boolean switch.

    Parameters
    ----------
    label : str
        The text beside the control.
    default : bool, default=False
        The initial value.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> Toggle("Show the grid").parse("true")
    True
    """

    kind = "toggle"

    def __init__(self, label: str, default: bool = False, *, group: str = "") -> None:
        super().__init__(label, default, group)

    def parse(self, text: str) -> bool:
        if text not in self.stops():
            raise DataError(translate("Switch this on or off."))
        return text == "true"

    def write(self, value: bool) -> str:
        return "true" if value else "false"

    def stops(self) -> list[str]:
        return ["false", "true"]


class Point(Control[tuple[float, float]]):
    """A handle on a chart: dragged, moved by the arrow keys, or typed as "x, y".

    Parameters
    ----------
    label : str
        The text beside the control.
    default : (float, float)
        The initial position.
    chart : str, default=""
        The name of the chart. "" selects the first.
    x : (float, float)
        The range of the horizontal coordinate.
    y : (float, float)
        The range of the vertical coordinate.
    mark : str, default=""
        The text on the handle.
    tone : str, default=""
        The name of a theme colour, such as "orange".
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> Point("Mean", (0, 0), chart="plane", x=(-3, 3), y=(-3, 3)).parse("1.5, -2")
    (1.5, -2.0)
    """

    kind = "point"

    def __init__(
        self,
        label: str,
        default: tuple[float, float],
        *,
        chart: str = "",
        x: tuple[float, float],
        y: tuple[float, float],
        mark: str = "",
        tone: str = "",
        group: str = "",
    ) -> None:
        super().__init__(label, default, group)
        self.chart, self.x, self.y, self.mark, self.tone = chart, x, y, mark, tone

    def parse(self, text: str) -> tuple[float, float]:
        parts = normalize_text(text).strip("()").split(",")
        if len(parts) != 2:
            raise DataError(
                translate("Type two numbers with a comma between them, such as 1.5, -2.")
            )
        return parse_bounded_number(parts[0], *self.x), parse_bounded_number(parts[1], *self.y)

    def write(self, value: tuple[float, float]) -> str:
        return ", ".join(map(format_number, value))


class Counts(Control[tuple[tuple[int, ...], ...]]):
    """An editable table of non-negative integers.

    Parameters
    ----------
    label : str
        The text beside the control.
    default : tuple of tuples, of shape (n_rows, n_columns)
        The initial counts.
    rows : sequence of str
        The row headings.
    columns : sequence of str
        The column headings.
    row_title : str, default=""
        The title of the row axis.
    column_title : str, default=""
        The title of the column axis.
    high : int, default=1000000
        The maximum count in a cell.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> Counts("Cases", ((1, 2),), rows=["ill"], columns=["+", "-"]).parse("5;7")
    ((5, 7),)
    """

    kind = "counts"

    def __init__(
        self,
        label: str,
        default: tuple[tuple[int, ...], ...],
        *,
        rows: Sequence[str],
        columns: Sequence[str],
        row_title: str = "",
        column_title: str = "",
        high: int = 1_000_000,
        group: str = "",
    ) -> None:
        super().__init__(label, default, group)
        self.rows, self.columns, self.high = rows, columns, high
        self.row_title, self.column_title = row_title, column_title

    def parse(self, text: str) -> tuple[tuple[int, ...], ...]:
        cells = text.split(";")
        if len(cells) != len(self.rows) * len(self.columns):
            raise DataError(translate("Put one whole number in each cell."))
        return tuple(
            tuple(self._parse_count(cells.pop(0), row, column) for column in self.columns)
            for row in self.rows
        )

    def _parse_count(self, text: str, row: str, column: str) -> int:
        try:
            return int(parse_bounded_number(text, 0, self.high, integer=True))
        except DataError as error:
            raise DataError(
                translate(
                    "Row {row}, column {column}: {error}", row=row, column=column, error=error
                )
            ) from None

    def write(self, value: tuple[tuple[int, ...], ...]) -> str:
        return ";".join(str(count) for row in value for count in row)


class Pins(Control[tuple[tuple[Any, ...], ...]]):
    """Saved values of other controls, with one tuple per pin. Actions add and clear pins.

    Parameters
    ----------
    label : str
        The text beside the control.
    of : sequence of str
        The names of the controls whose values a pin saves.
    most : int, default=8
        The maximum number of pins.
    kept : bool, default=True
        Whether Reset preserves the pins.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> from pycore.demo import State
    >>> class Settings(State):
    ...     k = IntSlider("k", 1, 9, 3)
    ...     pins = Pins("Pinned", of=["k"])
    >>> Settings.pins.parse("3|5")
    ((3,), (5,))
    """

    kind = "pins"

    def __init__(
        self, label: str, *, of: Sequence[str], most: int = 8, kept: bool = True, group: str = ""
    ) -> None:
        super().__init__(label, (), group)
        self.of, self.most, self.kept = of, most, kept

    def _get_pinned_controls(self) -> list[Control[Any]]:
        return [self.owner.controls[name] for name in self.of]

    def parse(self, text: str) -> tuple[tuple[Any, ...], ...]:
        pins = [pin.split("~") for pin in text.split("|") if pin]
        if len(pins) > self.most:
            raise DataError(
                translate("At most {most} can be pinned. Clear them to pin more.", most=self.most)
            )
        if any(len(pin) != len(self.of) for pin in pins):
            raise DataError(translate("The pins in this link are corrupt."))
        return tuple(
            tuple(
                control.parse(part)
                for control, part in zip(self._get_pinned_controls(), pin, strict=True)
            )
            for pin in pins
        )

    def write(self, value: tuple[tuple[Any, ...], ...]) -> str:
        return "|".join(
            "~".join(
                control.write(part)
                for control, part in zip(self._get_pinned_controls(), pin, strict=True)
            )
            for pin in value
        )
