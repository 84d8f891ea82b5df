"""The message catalogues in `templates/locales`, chosen by a language tag."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

lazy from babel.messages.pofile import read_po

from lecturepages.support.toolchain import TEMPLATES
from pycore.translation import use_messages

LOCALES = TEMPLATES / "locales"
_language = ContextVar("language", default="en")
_TRADITIONAL_SUBTAGS = frozenset({"hant", "tw", "hk", "mo"})


@cache
def load_messages(language: str) -> frozendict[str, str]:
    """The translations for a tag such as `zh-CN`. A language without a catalogue has none."""
    primary, *subtags = language.lower().replace("_", "-").split("-")
    if primary == "zh":
        is_traditional = "hans" not in subtags and _TRADITIONAL_SUBTAGS.intersection(subtags)
        primary = "zh_Hant" if is_traditional else "zh_Hans"
    file = next((file for file in LOCALES.glob("*.po") if file.stem == primary), None)
    if not file:
        return frozendict()
    with file.open("rb") as stream:
        return frozendict({str(m.id): str(m.string) for m in read_po(stream) if m.id and m.string})


@contextmanager
def use_language(language: str) -> Iterator[None]:
    """Within the block, this thread's `translate` calls and Python jobs use `language`."""
    with _language.set(language), use_messages(load_messages(language)):
        yield


def get_current_messages() -> frozendict[str, str]:
    return load_messages(_language.get())


def format_messages_script(language: str) -> str:
    """The script that gives the catalogue to `js/core/translation.ts`."""
    return f"globalThis.lecturepagesMessages={json.dumps(dict(load_messages(language)))};"
