"""A demo's state: the values of its controls, and the actions that change them."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple, Self

from pycore.demo.controls import Control
from pycore.errors import DataError
from pycore.translation import translate

MAX_VALUE_LENGTH = 100_000


class Action(NamedTuple):
    """A button, as the `action` decorator creates it.

    Parameters
    ----------
    label : str
        The button's text.
    group : str
        The title of a collapsible section. Controls with the same group share it.
    apply : callable
        The function from one state to the next.
    kind : str, default="action"
        The template's name for this type of member.

    Examples
    --------
    >>> Action("Keep", "", lambda state: state).kind
    'action'
    """

    label: str
    group: str
    apply: Callable[[Any], Any]
    kind: str = "action"


def action(label: str, *, group: str = "") -> Callable[[Callable[[Any], Any]], Action]:
    """Decorate a `State` method that returns the next state, to display it as a button.

    Parameters
    ----------
    label : str
        The button's text.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Returns
    -------
    callable
        The decorator, which returns an `Action`.

    Examples
    --------
    >>> from pycore.demo import IntSlider
    >>> class Settings(State):
    ...     k = IntSlider("k", 1, 9, 3)
    ...
    ...     @action("Double")
    ...     def double(self):
    ...         return self.replace(k=2 * self.k)
    >>> Settings.double.apply(Settings()).k
    6
    """
    return lambda method: Action(label, group, method)


class State:
    """The base class of a demo's `Settings`. Controls and actions appear in declaration order.

    The build precomputes a frame for each of the `stops` of the first slider, choice or toggle, so
    that control responds before Python loads.

    Parameters
    ----------
    **values : object
        Values by control name. Other controls have their defaults.

    Examples
    --------
    >>> from pycore.demo import IntSlider
    >>> class Settings(State):
    ...     k = IntSlider("k", 1, 9, 3)
    >>> Settings().k, Settings(k=5).k
    (3, 5)
    """

    members: ClassVar[dict[str, Control[Any] | Action]] = {}
    controls: ClassVar[dict[str, Control[Any]]] = {}

    def __init_subclass__(cls) -> None:
        for name, value in vars(cls).items():
            items = value.values() if isinstance(value, dict) else value
            if isinstance(value, list | tuple | dict) and any(
                isinstance(item, Control) for item in items
            ):
                raise TypeError(
                    f"{name} holds several controls, which Settings cannot show. "
                    "Assign each to its own attribute, as in a = Point(…) and b = Point(…)."
                )
        declared = {
            name: member
            for name, member in vars(cls).items()
            if isinstance(member, Control | Action)
        }
        cls.members = cls.members | declared
        cls.controls = {
            name: member for name, member in cls.members.items() if isinstance(member, Control)
        }

    def __init__(self, **values: object) -> None:
        if unknown := values.keys() - self.controls.keys():
            raise TypeError(f"There is no control named {', '.join(sorted(unknown))}.")
        vars(self).update(values)

    def replace(self, **changes: object) -> Self:
        """Copy the state, with some values changed.

        Parameters
        ----------
        **changes : object
            The new values, by control name.

        Returns
        -------
        State

        Examples
        --------
        >>> from pycore.demo import IntSlider
        >>> class Settings(State):
        ...     k = IntSlider("k", 1, 9, 3)
        >>> Settings().replace(k=5).k
        5
        """
        return type(self)(**(vars(self) | changes))

    def serialize(self) -> dict[str, str]:
        """Convert every value to its text in an input field or a URL.

        Returns
        -------
        dict of str to str

        Examples
        --------
        >>> from pycore.demo import IntSlider
        >>> class Settings(State):
        ...     k = IntSlider("k", 1, 9, 3)
        >>> Settings().serialize()
        {'k': '3'}
        """
        return {name: control.write(getattr(self, name)) for name, control in self.controls.items()}


def parse_state(settings: type[State], values: Mapping[str, str]) -> tuple[State, dict[str, str]]:
    """Parse the text of every control.

    Parameters
    ----------
    settings : type
        A subclass of `State`.
    values : mapping of str to str
        The text of each control, by name.

    Returns
    -------
    state, errors : State, dict of str to str
        A control with invalid text has its default in `state`, and a message in `errors`.

    Examples
    --------
    >>> from pycore.demo import IntSlider
    >>> class Settings(State):
    ...     k = IntSlider("k", 1, 9, 3)
    >>> parse_state(Settings, {"k": "10"})[1]
    {'k': 'Use a number from 1 to 9.'}
    """
    parsed, errors = {}, {}
    for name, control in settings.controls.items():
        try:
            if len(values[name]) > MAX_VALUE_LENGTH:
                raise DataError(translate("That is too long for this setting."))
            parsed[name] = control.parse(values[name])
        except DataError as error:
            errors[name] = str(error)
    return settings(**parsed), errors
