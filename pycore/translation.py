"""Interface text in the language of the page. The English text is the key of each message."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_default_messages: dict[str, str] = {}
_messages: ContextVar[Mapping[str, str]] = ContextVar("messages", default=_default_messages)


def translate(message: str, /, **values: object) -> str:
    """Look `message` up in the current catalogue, and fill in its placeholders.

    Parameters
    ----------
    message : str
        English text, with placeholders as for `str.format`.
    **values : object
        The value of each placeholder.

    Returns
    -------
    str
        The translation, or the English text if the catalogue has none.

    Examples
    --------
    >>> translate("Step {number}", number=2)
    'Step 2'
    """
    text = _messages.get().get(message, message)
    return text.format(**values) if values else text


def mark_message(message: str) -> str:
    """Mark a constant for extraction into the catalogue. `translate` looks it up later.

    Parameters
    ----------
    message : str
        English text.

    Returns
    -------
    str
        `message`, unchanged.

    Examples
    --------
    >>> mark_message("Theorem")
    'Theorem'
    """
    return message


@contextmanager
def use_messages(messages: Mapping[str, str]) -> Iterator[None]:
    """Translate with `messages` in this thread, until the block ends.

    Parameters
    ----------
    messages : mapping of str to str
        Translations, by their English text.

    Returns
    -------
    context manager

    Examples
    --------
    >>> with use_messages({"Hint": "提示"}):
    ...     translate("Hint")
    '提示'
    """
    with _messages.set(messages):
        yield


def _install_messages(request: str) -> str:
    """Set the catalogue of the browser's worker, from a JSON object."""
    _default_messages.update(json.loads(request))
    return ""
