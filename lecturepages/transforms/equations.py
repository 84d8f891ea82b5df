"""Numbers a page's equations as LaTeX would. KaTeX counts in CSS, where no link can read it."""

import re
from collections.abc import Iterator

_NUMBERED = {"equation", "align", "alignat", "gather", "flalign", "eqnarray", "multline"}
_KATEX_EQUIVALENTS = {"flalign": "align", "eqnarray": "align", "multline": "gather"}
_ENVIRONMENT = re.compile(r"\s*\\begin\{([a-z]+)(\*?)\}(.*)\\end\{\1\2\}(.*)", re.S)
_TOKEN = re.compile(r"\\begin\b|\\end\b|\\\\(?:\[[^\]]*\])?|\\.|%.*|[{}&]")
_LABEL = re.compile(r"\\label\{([^{}]*)\}")
_TAG = re.compile(r"\\tag\*?\s*\{([^{}]*)\}")


class EquationCounter:
    def __init__(self) -> None:
        self._count = 0

    def add_tags(self, tex: str) -> tuple[str, dict[str, str]]:
        """A displayed formula with its numbers as tags, and the number of each of its labels."""
        labels: dict[str, str] = {}

        def tag_row(row: str, is_numbered: bool) -> str:
            names, tag = _LABEL.findall(row), _TAG.search(row)
            row = _LABEL.sub("", row)
            is_numbered = (
                is_numbered and bool(row.strip()) and not re.search(r"\\no(number|tag)", row)
            )
            if "\\tag" not in row and (names or is_numbered):
                self._count += 1
                row += f" \\tag{{{self._count}}}"
            labels.update(dict.fromkeys(names, tag[1] if tag else str(self._count)))
            return row

        environment = _ENVIRONMENT.match(tex)
        if not environment or environment[1] not in _NUMBERED:
            return tag_row(_wrap_alignment(tex), False), labels
        name, starred, body, after = environment.groups()
        if name == "equation":
            return tag_row(body + after, not starred), labels
        if name == "eqnarray":
            body = re.sub(r"&([^&\n]{1,12})&", r"&\1", body)
        rows = _split_rows(body)
        rows[-1] = rows[-1][0] + after, ""
        has_one_number = name == "multline" or "\\label" in after or "\\tag" in after
        body = "".join(
            tag_row(row, not starred and not (has_one_number and ending)) + ending
            for row, ending in rows
        )
        name = _KATEX_EQUIVALENTS.get(name, name)
        return f"\\begin{{{name}*}}{body}\\end{{{name}*}}", labels


def _wrap_alignment(tex: str) -> str:
    """Sphinx accepts `&` outside an environment, as it puts one around a displayed formula."""
    if "&" not in tex or all(token[0] != "&" for token in _iter_outer_tokens(tex)):
        return tex
    tags = "".join(tag[0] for tag in _TAG.finditer(tex))
    return f"\\begin{{aligned}}{{}}{_TAG.sub('', tex)}\n\\end{{aligned}}{tags}"


def _split_rows(body: str) -> list[tuple[str, str]]:
    """Each row and the break that ends it. A matrix's own breaks do not count."""
    rows, start = [], 0
    for token in _iter_outer_tokens(body):
        if token[0].startswith("\\\\"):
            rows.append((body[start : token.start()], token[0]))
            start = token.end()
    return [*rows, (body[start:], "")]


def _iter_outer_tokens(tex: str) -> Iterator[re.Match[str]]:
    """Those outside every group and environment."""
    depth = 0
    for token in _TOKEN.finditer(tex):
        depth += (token[0] in ("{", "\\begin")) - (token[0] in ("}", "\\end"))
        if depth == 0:
            yield token
