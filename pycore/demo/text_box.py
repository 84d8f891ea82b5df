"""A control for one line of text."""

from pycore.demo.controls import Control
from pycore.errors import DataError
from pycore.translation import translate


class TextBox(Control[str]):
    """One line of text.

    Parameters
    ----------
    label : str
        The text beside the control.
    default : str, default=""
        The initial value.
    max_length : int, default=200
        The maximum number of characters.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> TextBox("Message", "hello").parse("a b")
    'a b'
    """

    kind = "text"

    def __init__(
        self, label: str, default: str = "", *, max_length: int = 200, group: str = ""
    ) -> None:
        if not isinstance(default, str) or {"\n", "\r"} & set(default):
            raise DataError(f"TextBox {label!r}: default={default!r} must be one line of text.")
        super().__init__(label, default, group)
        self.max_length = max_length

    def parse(self, text: str) -> str:
        if len(text) > self.max_length:
            raise DataError(translate("Use at most {count} characters.", count=self.max_length))
        return text
