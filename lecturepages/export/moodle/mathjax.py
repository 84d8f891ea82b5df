"""A formula as Moodle's MathJax reads it: it carries the definition of each macro that it uses."""

import re
from collections.abc import Mapping
from html import escape

from lecturepages.model.nodes import Formula
from lecturepages.support.macros import format_definition
from lecturepages.theme import TONES, colour

# The inner braces suit both MathJax 2's \color, which takes an argument, and MathJax 3's switch.
_COLOURS = {f"\\{tone}": f"{{\\color{{#{colour(tone)}}}{{#1}}}}" for tone in TONES}
_MISSING_IN_MATHJAX = {
    "\\argmax": "\\operatorname*{arg\\,max}",
    "\\argmin": "\\operatorname*{arg\\,min}",
    "\\bm": "\\boldsymbol{#1}",
    "\\coloneqq": "\\mathrel{:=}",
    "\\ensuremath": "{#1}",
    "\\linked": "{#2}",
    "\\mathbbm": "\\mathbb{#1}",
    **{f"\\{letter}": f"\\mathbb{{{letter}}}" for letter in "NRZ"},
}
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.S)
_DEFINITION = re.compile(
    r"\\(?:def|newcommand)(\\(?:[A-Za-z]+|.)).*?(?=\\def\\|\\newcommand\\|\Z)", re.S
)
# How support/macros.py writes an optional argument for KaTeX.
_OPTIONAL = re.compile(
    r"\\def(\\[^{]+)\{\\@ifnextchar\[\{\1@given\}\{\1@given\[\{(.*?)\}\]\}\}"
    r"\\def\1@given\[#1\]((?:#\d)*)"
)


def render_for_mathjax(formula: Formula, macros: Mapping[str, str]) -> str:
    """HTML. `macros` are the course's."""
    html = escape(prepend_definitions(formula.tex, formula.definitions, macros), quote=False)
    return f"\\[{html}\\]" if formula.is_display else f"\\({html}\\)"


def prepend_definitions(tex: str, page_definitions: str, macros: Mapping[str, str]) -> str:
    page_definitions = _OPTIONAL.sub(
        lambda match: f"\\newcommand{match[1]}[{match[3].count('#') + 1}][{match[2]}]",
        page_definitions,
    )
    bodies = {**_COLOURS, **_MISSING_IN_MATHJAX, **macros}
    definitions = {name: format_definition(name, body) for name, body in bodies.items()}
    definitions |= {match[1]: match[0] for match in _DEFINITION.finditer(page_definitions)}
    parts = [tex]
    for text in parts:
        parts += [definitions.pop(name) for name in _COMMAND.findall(text) if name in definitions]
    return "".join(reversed(parts))
