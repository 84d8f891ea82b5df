"""Typesets the formulas of a handout as SVG, in one run of MathJax."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

import msgspec

from lecturepages.export.moodle.mathjax import prepend_definitions
from lecturepages.export.pdf.dom import MATHML_ROOT, serialize_xml
from lecturepages.export.pdf.fonts import PDF_TEMPLATES
from lecturepages.export.pdf.print_html import PrintDocument
from lecturepages.rendering.mathjax_tex import rewrite_for_katex
from lecturepages.support.cache import compute_digest, get_cached_bytes
from lecturepages.support.toolchain import digest_tool, run_tool

# KaTeX has these, and MathJax does not.
_KATEX_MACROS = {
    **{f"\\{name}": r"\mathbb{R}" for name in ("reals", "Reals")},
    **{f"\\{name}": r"\mathbb{C}" for name in ("cnums", "Complex")},
    **{f"\\{name}": rf"\text{{{c}}}" for name, c in [("pounds", "£"), ("euro", "€")]},
    r"\bold": r"\mathbf{#1}",
    r"\empty": r"\emptyset",
    r"\htmlData": "{#2}",
    r"\infin": r"\infty",
    r"\isin": r"\in",
    r"\larr": r"\leftarrow",
    r"\llbracket": r"[\![",
    r"\natnums": r"\mathbb{N}",
    r"\plim": r"\operatorname*{plim}",
    r"\rarr": r"\rightarrow",
    r"\rrbracket": r"]\!]",
    r"\textsc": r"\text{#1}",
}


class _Request(NamedTuple):
    source: str
    is_display: bool
    is_mathml: bool


class FormulaPiece(msgspec.Struct):
    """A part of a formula between two possible line breaks. Lengths are in em."""

    svg: str
    width: float
    height: float
    depth: float
    space_before: float
    starts_line: bool
    has_tags: bool
    """Then `width` is a minimum, and `svg` has the width `100%`."""


class SvgFormula(msgspec.Struct):
    pieces: list[FormulaPiece] = []
    error: str = ""


def typeset_documents(
    documents: Iterable[PrintDocument], course_macros: Mapping[str, str]
) -> dict[Element, SvgFormula]:
    macros = {**_KATEX_MACROS, **course_macros}
    requests = {
        element: _create_request(element, macros)
        for document in documents
        for element in document.root.iter()
        if "data-tex" in element.attrib or element.tag == MATHML_ROOT
    }
    if not (batch := list(dict.fromkeys(requests.values()))):
        return {}
    key = compute_digest(digest_tool("mathjax", PDF_TEMPLATES), json.dumps(batch))
    data = get_cached_bytes(
        "formulas", key, lambda: json.dumps(run_tool("mathjax", batch, PDF_TEMPLATES)).encode()
    )
    results = dict(zip(batch, msgspec.json.decode(data, type=list[SvgFormula]), strict=True))
    return {element: results[request] for element, request in requests.items()}


def is_display_formula(element: Element) -> bool:
    return element.get("display") == "block"


def _create_request(element: Element, macros: Mapping[str, str]) -> _Request:
    if element.tag == MATHML_ROOT:
        return _Request(serialize_xml(element), is_display_formula(element), True)
    tex = rewrite_for_katex(element.attrib["data-tex"])
    tex = prepend_definitions(tex, element.get("data-definitions", ""), macros)
    return _Request(tex, is_display_formula(element), False)
