"""Typesets the formulas of many pages in one run of KaTeX."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from lecturepages.model.nodes import Formula
from lecturepages.rendering.mathjax_tex import MATHJAX_MACROS, rewrite_for_katex
from lecturepages.support.cache import compute_digest, get_cached_bytes
from lecturepages.support.diagnostics import Diagnostic
from lecturepages.support.toolchain import digest_tool, run_tool
from lecturepages.theme import MACROS

type _Request = tuple[str, bool, str]


class TypesetFormula(NamedTuple):
    html: str = ""
    error: str = ""
    line_offset: int = 0
    """The line of the error, counted from the formula's first."""

    def create_diagnostic(self, formula: Formula) -> Diagnostic:
        cause = " ".join(self.error.split())
        location = formula.location.shift(self.line_offset)
        return Diagnostic(f"Bad TeX. {cause}{_format_hint(cause)}", location, "warning")


def typeset_formulas(
    pages: Sequence[Sequence[Formula]], course_macros: Mapping[str, str]
) -> dict[Formula, TypesetFormula]:
    """Results are cached by page. The first page that misses typesets all the remaining ones."""
    macros, tool_digest = _merge_macros(course_macros), digest_tool("katex")
    groups = [list(dict.fromkeys(map(_create_request, page))) for page in pages]
    batch_results: dict[_Request, object] = {}

    def typeset_from(first: int) -> bytes:
        if not batch_results:
            batch = list(dict.fromkeys([*group for group in groups[first:]]))
            results = run_tool("katex", {"formulas": batch, "macros": macros})
            batch_results.update(zip(batch, results, strict=True))
        return json.dumps([batch_results[request] for request in groups[first]]).encode()

    typeset: dict[Formula, TypesetFormula] = {}
    for index, group in enumerate(groups):
        if group:
            key = compute_digest(tool_digest, json.dumps([group, macros]))
            results = json.loads(get_cached_bytes("formulas", key, partial(typeset_from, index)))
            by_request = dict(zip(group, results, strict=True))
            typeset |= {f: TypesetFormula(**by_request[_create_request(f)]) for f in pages[index]}
    return typeset


def prepend_macros(script: str, course_macros: Mapping[str, str]) -> str:
    """The browser's KaTeX `script`, with the macros that the build uses."""
    return f"document.currentScript.macros={json.dumps(_merge_macros(course_macros))};{script}"


def _merge_macros(course_macros: Mapping[str, str]) -> dict[str, str]:
    return {**MACROS, **MATHJAX_MACROS, **course_macros}


def _create_request(formula: Formula) -> _Request:
    return rewrite_for_katex(formula.tex), formula.is_display, formula.definitions


def _format_hint(error: str) -> str:
    if "Undefined control sequence" in error:
        return " Check its spelling, or define it under [macros] in site.toml."
    if "Too many expansions" in error:
        return " Check for a macro that calls itself."
    if "'&'" in error or "align" in error:
        return " Rows and & need \\begin{aligned} … \\end{aligned} around them."
    return " Check that every bracket is closed. For a dollar sign, type \\$."
