"""Converts formulas, images, charts and QR codes to Typst calls."""

import io
import re
from urllib.request import DataHandler, Request
from xml.etree.ElementTree import Element

import segno

from lecturepages.export.pdf import dom
from lecturepages.export.pdf.context import ConversionContext
from lecturepages.export.pdf.formulas import is_display_formula
from lecturepages.export.pdf.print_html import SITE_SCHEME, split_site_url
from lecturepages.export.pdf.typst_code import format_call, format_string
from pycore.translation import translate

_SVG_TEXT = re.compile(r"(<(?:text|tspan)\b[^>]*>)([^<]+)")
_POINTS_PER_PIXEL = 0.75


def convert_formula(element: Element, context: ConversionContext) -> str:
    formula, tex = context.formulas[element], element.get("data-tex", "")
    if formula.error:
        if "data-tex" in element.attrib and (text := dom.get_text(element)):
            return f"[#{context.format_text(text)}]"  # Plain text, which may not be meant as TeX.
        message = f"MathJax cannot typeset this formula for the PDF: {formula.error}."
        return context.report_omission(message, translate("Formula not typeset: {tex}", tex=tex))
    pieces = (
        format_call(
            "",
            svg=format_string(_replace_missing(piece.svg, context)),
            width=f"{piece.width}em",
            height=f"{piece.height}em",
            depth=f"{piece.depth}em",
            space_before=f"{piece.space_before}em",
            starts_line=str(piece.starts_line).lower(),
            has_tags=str(piece.has_tags).lower(),
        )
        for piece in formula.pieces
    )
    function = "display-formula" if is_display_formula(element) else "inline-formula"
    return format_call(function, *pieces, alt=format_string(tex))


def convert_image(element: Element, context: ConversionContext) -> str:
    """`element` is an `img` or an `svg`."""
    alt, url = element.get("alt", ""), element.get("src", "")
    is_inline = element.tag == dom.SVG_ROOT
    data = dom.serialize_xml(element).encode() if is_inline else _read_resource(url, context)
    is_svg = b"<svg" in data[:4096]
    path = (
        add_svg(data.decode(errors="replace"), context)
        if is_svg
        else context.compiler.add_file(data)
    )
    if error := context.compiler.find_image_error(path) if data else "it is not in the course":
        text = translate("Image not printed: {name}", name=alt or url[:80])
        return context.report_omission(f"The PDF cannot show this image: {error}.", text)
    width = dom.get_style(element, "width") or element.get("width", "")
    length = None
    if match := re.fullmatch(r"([1-9][0-9]{0,4}(?:\.[0-9]+)?)(%|px|)", width):
        length = match[0] if match[2] == "%" else f"{float(match[1]) * _POINTS_PER_PIXEL}pt"
    return format_call("picture", path, alt=format_string(alt), width=length)


def add_svg(svg: str, context: ConversionContext) -> str:
    """Returns the expression of its path."""
    return context.compiler.add_file(_replace_missing(svg, context).encode())


def create_qr_code(url: str, context: ConversionContext) -> str:
    segno.make_qr(url, error="L").save(buffer := io.BytesIO(), kind="svg", border=0)
    path = context.compiler.add_file(buffer.getvalue())
    return format_call("qr-code", format_string(url), path, format_string(translate("Try it")))


def _replace_missing(svg: str, context: ConversionContext) -> str:
    return _SVG_TEXT.sub(lambda match: match[1] + context.replace_missing(match[2]), svg)


def _read_resource(url: str, context: ConversionContext) -> bytes:
    """The content of a published file or a data URL, or else b"". Nothing is downloaded."""
    if url.startswith(SITE_SCHEME):
        return context.site.files.get(split_site_url(url)[0], b"")
    try:
        return DataHandler().data_open(Request(url)).read() if url.startswith("data:") else b""
    except ValueError:
        return b""
