"""Terminal text as HTML. Colours become the theme's tones, which are legible in both themes."""

import re
from html import escape

_ESCAPE = re.compile(r"\x1b(?:\[([0-9;:?]*)([A-Za-z])|\][^\x07\x1b]*(?:\x07|\x1b\\)|.?)")
_OVERWRITTEN = re.compile(r"^[^\n]*\r(?=[^\r\n])", re.M)
_TONES = ("", "red", "green", "orange", "blue", "purple", "blue", "grey")
"""For black, red, green, yellow, blue, magenta, cyan and white."""


def strip_escapes(text: str) -> str:
    return _ESCAPE.sub("", text)


def convert_ansi(text: str) -> str:
    """A carriage return discards its line so far, as a progress bar intends."""
    text = _OVERWRITTEN.sub("", text).replace("\r", "") if "\r" in text else text
    pieces, html, tone, is_bold = _ESCAPE.split(text), [], "", False
    for content, parameters, command in zip(
        pieces[::3], [*pieces[1::3], ""], [*pieces[2::3], ""], strict=True
    ):
        content = escape(content, quote=False)
        content = f"<b>{content}</b>" if is_bold and content else content
        html.append(f'<span data-tone="{tone}">{content}</span>' if tone and content else content)
        if command == "m":
            tone, is_bold = _apply_codes(parameters, tone, is_bold)
    return "".join(html)


def _apply_codes(parameters: str, tone: str, is_bold: bool) -> tuple[str, bool]:
    codes = iter([int(code[:3]) for code in re.findall("[0-9]+", parameters)] or [0])
    for code in codes:
        if code in (0, 1, 22):
            tone, is_bold = tone if code else "", code == 1
        elif code == 39:
            tone = ""
        elif 30 <= code <= 37 or 90 <= code <= 97:
            tone = _TONES[code % 10]
        elif code in (38, 48):
            values = [next(codes, 0) for _ in range(1 if next(codes, 5) == 5 else 3)]
            tone = _find_tone(values) if code == 38 else tone
    return tone, is_bold


def _find_tone(values: list[int]) -> str:
    """`values` is an index into the 256-colour palette, or red, green and blue."""
    if len(values) == 1:
        if (index := values[0]) < 16 or index >= 232:
            return _TONES[index % 8] if index < 16 else "grey"
        values = [(index - 16) // 36, (index - 16) // 6 % 6, (index - 16) % 6]
    return _TONES[sum(1 << bit for bit, value in enumerate(values) if value > max(values) / 2)]
