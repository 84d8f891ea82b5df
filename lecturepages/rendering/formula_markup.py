"""Adapts KaTeX's output for narrow screens, search excerpts and plain text."""

import html
import re
from xml.etree.ElementTree import Element, fromstring, tostring

_MATHML = re.compile(r"<math[^>]*><semantics>(.*)<annotation\b", re.S)
_TOKEN_WITH_CHILD = re.compile(r"<m[oi]\b[^>]*><m")
_TAG_OR_ZERO_WIDTH_SPACE = re.compile(r"<[^>]*>|\u200b")
_UNBREAKABLE_PART_START = '<span class="katex-base">'
_MAX_UNBREAKABLE_LENGTH = 20
"""About as many characters of a formula as fit in an indented line of a 320 px screen."""
_SCRIPT_CHARACTERS = {
    "msup": dict(zip("0123456789+−ni′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ′", strict=True)),
    "msub": dict(zip("0123456789+−ijkn", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙ", strict=True)),
}


def wrap_long_formula(katex_html: str) -> str:
    """Put an inline formula in a scroll container, if a part of it may be wider than a line."""
    parts = katex_html.split(_UNBREAKABLE_PART_START)[1:]
    lengths = (len(html.unescape(_TAG_OR_ZERO_WIDTH_SPACE.sub("", part))) for part in parts)
    if max(lengths, default=0) <= _MAX_UNBREAKABLE_LENGTH:
        return katex_html
    return f'<span class="math-scroll" tabindex="0">{katex_html}</span>'


def extract_mathml(katex_html: str) -> str:
    """The formula as an inline `<math>` element, without its TeX source."""
    match = _MATHML.search(katex_html)
    mathml = f"<math>{match[1] if match else ''}</math>"
    if not _TOKEN_WITH_CHILD.search(mathml):
        return mathml
    # KaTeX nests elements in <mo> and <mi>, as for \overset, and Chromium then flattens them.
    root = fromstring(mathml)
    for element in root.iter():
        if element.tag in ("mo", "mi") and len(element):
            element.tag = "mrow"
    return tostring(root, "unicode", short_empty_elements=False)


def format_plain_text(katex_html: str) -> str:
    """The formula in one line of Unicode, such as `χ²`."""
    return _linearize(fromstring(extract_mathml(katex_html)))


def _linearize(element: Element) -> str:
    parts = [_linearize(child) for child in element]
    match element.tag, parts:
        case "msup" | "msub", [base, script]:
            return base + _format_script(element.tag, script)
        case "msubsup", [base, subscript, superscript]:
            return base + _format_script("msub", subscript) + _format_script("msup", superscript)
        case "mfrac", [numerator, denominator]:
            return f"{_parenthesize(numerator)}/{_parenthesize(denominator)}"
        case "msqrt", _:
            return f"√{_parenthesize(''.join(parts))}"
    return (element.text or "") + "".join(parts)


def _format_script(tag: str, text: str) -> str:
    characters = _SCRIPT_CHARACTERS[tag]
    if set(text) <= characters.keys():
        return "".join(characters[character] for character in text)
    return ("^" if tag == "msup" else "_") + _parenthesize(text)


def _parenthesize(text: str) -> str:
    return text if len(text) == 1 or text.isdigit() else f"({text})"
