"""What the conversion of each page to Typst shares."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from lecturepages.export.pdf.compiler import TypstCompiler
from lecturepages.export.pdf.formulas import SvgFormula
from lecturepages.export.pdf.print_html import PrintDocument
from lecturepages.export.pdf.typst_code import format_call, format_string
from lecturepages.site.assembly import Site
from lecturepages.support.diagnostics import DiagnosticCollector, SourceLocation

type Labels = Mapping[tuple[str, str], str]
"""The Typst label for each page path and id. The page itself has the id ""."""

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def create_labels(documents: Iterable[PrintDocument]) -> Labels:
    keys = (
        (document.page.path, element.get("id", ""))
        for document in documents
        for element in document.root.iter()
    )
    return {key: f"target-{index}" for index, key in enumerate(dict.fromkeys(keys))}


@dataclass
class ConversionContext:
    site: Site
    compiler: TypstCompiler
    formulas: Mapping[Element, SvgFormula]
    labels: Labels
    diagnostics: DiagnosticCollector
    location: SourceLocation | None = None
    """The source of the content that is being converted."""

    def replace_missing(self, text: str) -> str:
        """`text` with the code point in place of each character that no font has."""
        for character in self.compiler.find_missing_characters(text):
            code_point = f"U+{ord(character):04X}"
            self.diagnostics.add_warning(
                f"No font of the PDF has {code_point}. "
                "Put a .ttf or .otf file that has it in the course's directory.",
                self.location,
            )
            text = text.replace(character, f"[{code_point}]")
        return _CONTROL_CHARACTER.sub("", text)

    def format_text(self, text: str) -> str:
        return format_string(self.replace_missing(text))

    def report_omission(self, message: str, placeholder: str) -> str:
        self.diagnostics.add_warning(message, self.location)
        return format_call("placeholder", self.format_text(placeholder))
