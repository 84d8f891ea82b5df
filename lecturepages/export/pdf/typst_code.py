"""Expressions in Typst's code mode. Text is always a string literal, so it is never markup."""

import re
from collections.abc import Iterable

from tinycss2.color4 import Color, parse_color

from lecturepages.theme import TONES, colour

EMPTY = "[]"
SPACE = "[ ]"
"""Unlike a space in a string, it collapses with others and at the edges of a paragraph."""


def format_string(text: str) -> str:
    escaped = re.sub(r'["\\\x00-\x1f]', lambda match: f"\\u{{{ord(match[0]):x}}}", text)
    return f'"{escaped}"'


def format_call(function: str, *arguments: str, **options: str | None) -> str:
    """An option with the value None is omitted. `a_b` is `a-b`."""
    named = (f"{key.replace('_', '-')}: {value}" for key, value in options.items() if value)
    return f"{function}({', '.join([*arguments, *named])})"


def format_array(items: Iterable[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"


def join_content(parts: Iterable[str]) -> str:
    present = [part for part in parts if part != EMPTY]
    return "{" + "\n".join(present) + "}" if len(present) > 1 else "".join(present) or EMPTY


def format_colour(name: str) -> str | None:
    """`name` is a tone of the theme or a CSS colour. Returns None if it is neither."""
    value = parse_color(colour(name) if name in TONES else name)
    if not isinstance(value, Color) or value.space not in ("srgb", "hsl", "hwb"):
        return None
    channels = (*value.to("srgb").coordinates, value.alpha)
    return format_call("rgb", *(f"{min(1, max(0, part or 0)):.1%}" for part in channels))
