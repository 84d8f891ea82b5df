"""Directives for formulas, images, tables and code."""

import re
from collections.abc import Iterator

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element, extract_text
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.blocks import create_anchors
from lecturepages.readers.markdown.directive import Directive
from lecturepages.readers.tex import read_tex
from lecturepages.support.diagnostics import BuildError
from pycore.translation import mark_message, translate


def read_math(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    body = directive.raw_body
    tex = f"{directive.argument}\n{body.text}" if directive.argument else body.text
    tex = tex.rstrip()
    if "\\\\" in re.sub(r"(?s)\\begin\{.*\\end\{|\\substack\{[^{}]*\}", "", tex):
        environment = "aligned" if "&" in tex else "gathered"
        tex = f"\\begin{{{environment}}}{tex}\n\\end{{{environment}}}"
    tex += directive.label and f"\n\\label{{{directive.label}}}"
    yield read_tex(tex, directive.location if directive.argument else body.location, True)


def read_image(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    children = *create_anchors(directive, translate("Image")), _create_image(directive)
    yield create_element(directive.location, "p", *children, class_="image")


def read_figure(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    location, body = directive.location, converter.convert(directive.body)
    if (
        directive.name == "figure-md"
    ):  # The argument is its label, and the body starts with its image.
        attributes = directive.attributes._replace(id=directive.argument)
        directive, images, body = directive._replace(attributes=attributes), body[:-1], body[-1:]
    elif not directive.argument and len(body) > 1:
        images, body = body[:-1], body[-1:]
    else:
        images = (_create_image(directive),)
    counter = create_counter(directive, mark_message("Figure"), body)
    caption = create_element(location, "figcaption", *counter, *body)
    yield create_element(location, "figure", *images, caption, class_="image")


def read_table(directive: Directive, converter: Converter) -> n.Nodes:
    caption = converter.convert_text(directive.argument, directive.line_index)
    return add_caption(directive, mark_message("Table"), caption, converter.convert(directive.body))


def _create_image(directive: Directive) -> n.Element:
    if not directive.argument:
        raise BuildError(f"Name the image's file after {{{directive.name}}}.", directive.location)
    sizes = {side: directive.get_option(side) for side in ("width", "height")}
    for side, size in sizes.items():
        if not re.fullmatch(r"[\w.% ]*", size):
            message = f":{side}: must be a length such as 300, 12em or 50%, not {size!r}."
            raise BuildError(message, directive.options[side].location)
    style = ";".join(
        f"{side}:{size}{'px' * size.isdigit()}" for side, size in sizes.items() if size
    )
    source = n.Url(directive.location, directive.argument, "resource")
    alt = directive.get_option("alt")
    image = create_element(directive.location, "img", src=source, alt=alt, style=style or None)
    if target := directive.options.get("target"):
        return create_element(
            directive.location, "a", image, href=n.Url(target.location, target.text)
        )
    return image


def add_caption(directive: Directive, kind: str, text: n.Nodes, body: n.Nodes) -> n.Nodes:
    if not (caption := (*create_counter(directive, kind, text), *text)):
        return body
    figcaption = create_element(directive.location, "figcaption", *caption)
    return (create_element(directive.location, "figure", figcaption, *body),)


def create_counter(directive: Directive, kind: str, caption: n.Nodes = ()) -> n.Nodes:
    """Only a directive with a label is numbered."""
    counter = n.Counter(directive.locate_label(), kind, directive.label, extract_text(caption))
    return (counter,) if directive.label else ()
