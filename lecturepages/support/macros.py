r"""The macros that a page defines, each rewritten as a plain `\def`.

KaTeX's own `\newcommand` refuses names such as `\R` that it has already, and optional arguments.
"""

import re
from typing import NamedTuple

_OPENING = re.compile(
    r"\\(?:(?:new|renew|provide)command\*?|(?P<operator>DeclareMathOperator)(?P<limits>\*?)|g?def)"
    r"\s*\{?\s*(?P<name>\\(?:[A-Za-z]+|[^A-Za-z\s]))\s*\}?\s*"
    r"(?:\[(?P<count>[0-9])\]\s*(?:\[(?P<default>[^\]]*)\]\s*)?|(?P<parameters>(?:#[0-9])*))"
    r"(?=[{\\])"
)
EQUATION_REFERENCE = re.compile(r"\\(?P<parentheses>eq)?ref\{(?P<label>[^{}]+)\}")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|[{}]", re.S)
_ESCAPE_OR_COMMENT = re.compile(r"(\\verb\*?(.).*?\2|\\.)|%.*")


class Definition(NamedTuple):
    tex: str
    end: int


def match_definition(text: str, start: int) -> Definition | None:
    if not (match := _OPENING.match(text, start)):
        return None
    depth = 0
    for token in _TOKEN.finditer(text, match.end()):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0:
            body = text[match.end() : token.end()]
            return Definition(
                _format_def(match, body if body[0] == "{" else f"{{{body}}}"), token.end()
            )
    return None


def strip_comments(tex: str) -> str:
    return _ESCAPE_OR_COMMENT.sub(r"\1", tex)


def split_definitions(tex: str) -> tuple[str, str]:
    """The definitions in `tex`, and the remainder, which keeps its line breaks."""
    definitions, position = "", 0
    while opening := _OPENING.search(tex, position):
        position = opening.end()
        if match := match_definition(tex, opening.start()):
            definitions += match.tex
            position = opening.start()
            tex = tex[:position] + "\n" * tex.count("\n", position, match.end) + tex[match.end :]
    return definitions, tex


def format_definition(name: str, body: str) -> str:
    """For a macro given as a name and a body, whose highest #n counts its arguments."""
    count = int(max(re.findall(r"(?<!#)#([1-9])", body), default=0))
    return "\\def\\" + name.removeprefix("\\") + f"{_format_parameters(count)}{{{body}}}"


def _format_parameters(count: int) -> str:
    return "".join(f"#{n + 1}" for n in range(count))


def _format_def(match: re.Match[str], body: str) -> str:
    name = match["name"]
    if match["operator"]:
        return f"\\def{name}{{\\operatorname{match['limits']}{body}}}"
    parameters = match["parameters"] or _format_parameters(int(match["count"] or 0))
    if match["default"] is None:
        return f"\\def{name}{parameters}{body}"
    explicit = f"{name}@given"
    choice = f"\\def{name}{{\\@ifnextchar[{{{explicit}}}{{{explicit}[{{{match['default']}}}]}}}}"
    return f"{choice}\\def{explicit}[#1]{parameters[2:]}{body}"
