"""Typesets the formulas in plain text: labels, sentences, read-outs and generated questions."""

import re
from collections.abc import Mapping
from html import unescape

from markupsafe import Markup

from lecturepages.model.nodes import Formula
from lecturepages.rendering.math import typeset_formulas
from lecturepages.support.diagnostics import DiagnosticCollector, SourceLocation
from pycore._math_text import FORMULA_ELEMENT


def typeset_text_formulas(
    html: str, location: SourceLocation, macros: Mapping[str, str], diagnostics: DiagnosticCollector
) -> Markup:
    """Fill each `data-tex` element of `html`. Invalid TeX may not be meant as TeX, so it stays."""
    formulas = {
        tex: Formula(location, unescape(tex), False, "")
        for tex in re.findall(FORMULA_ELEMENT, html)
    }
    typeset = typeset_formulas([list(formulas.values())], macros) if formulas else {}
    for formula, result in typeset.items():
        if result.error and "\\" in formula.tex:
            diagnostics.add_warning(result.create_diagnostic(formula).message, location)

    def fill_element(match: re.Match[str]) -> str:
        content = typeset[formulas[match[1]]].html
        return f'<span data-tex="{match[1]}">{content}</span>' if content else match[0]

    return Markup(re.sub(FORMULA_ELEMENT, fill_element, html))
