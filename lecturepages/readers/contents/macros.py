"""TeX macros in the configuration of MathJax, and in LaTeX preambles."""

import re

from lecturepages.support.config import Config
from lecturepages.support.macros import split_definitions

_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_OPTIONS = rf"(?:\s*,\s*\d+(?:\s*,\s*(?:{_STRING}))?)?"
_SCRIPT_TABLE = re.compile(r"""\b[mM]acros["']?\s*:\s*\{""")
_SCRIPT_ENTRY = re.compile(
    rf"""(?:\s|,|//.*)*+["']?\\*(\w+)["']?\s*:\s*\[?\s*({_STRING}){_OPTIONS}\s*\]?"""
)
_DEFINITION = re.compile(r"\\def\\([A-Za-z]+)(?:#\d)*\{(.*)\}", re.S)


def read_macro_table(table: Config) -> dict[str, str]:
    """Each value is TeX, MathJax's `[TeX, argument count]`, or MyST's `{macro: TeX}`."""
    return {
        name.lstrip("\\"): next(iter(value.get_texts()), value.get_text("macro"))
        for name, value in table.get_items().items()
    }


def find_macros(text: str) -> dict[str, str]:
    r"""Those of `\newcommand` and its relatives, and of `macros: {…}` in a script."""
    definitions = re.split(r"(?=\\def\\)", split_definitions(text)[0])
    macros = {match[1]: match[2] for match in map(_DEFINITION.fullmatch, definitions) if match}
    for table in _SCRIPT_TABLE.finditer(text):
        position = table.end()
        while entry := _SCRIPT_ENTRY.match(text, position):
            macros[entry[1]] = re.sub(r"""\\([\\"'])""", r"\1", entry[2][1:-1])
            position = entry.end()
    return macros
