"""Directives for code that is shown and never run, and for diagrams that are written as code."""

import re
from contextlib import suppress
from pathlib import PurePosixPath
from textwrap import dedent

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives import includes
from lecturepages.readers.directives.figures import add_caption
from lecturepages.readers.markdown.directive import Directive
from pycore.translation import mark_message

_ANNOTATION = re.compile(r"(?<=[#/*-] )(\(\d+\))!")
_LANGUAGES = {"py": "python", "yml": "yaml", "jl": "julia", "m": "matlab", "h": "c"}


def read_code(directive: Directive, converter: Converter) -> n.Nodes:
    if re.search("remove[-_](cell|input)", directive.get_option("tags")):
        return (n.Private(directive.location, (), "hidden block"),)
    code = directive.raw_body._replace(text=directive.raw_body.text.lstrip("\n"))
    code = includes.expand_code_includes(code, converter.page)
    if converter.page.dialect == "mkdocs":  # The numbers match those of the list below the code.
        code = code._replace(text=_ANNOTATION.sub(r"\1", code.text))
    language = directive.argument.replace("ipython", "python")
    return _create_listing(directive, converter, code, language)


def read_literal_include(directive: Directive, converter: Converter) -> n.Nodes:
    page, location, path = converter.page, directive.location, directive.argument
    options = {name: option.text for name, option in directive.options.items()}
    code = includes.read_included_code(path, options, location, page)
    suffix = PurePosixPath(path).suffix[1:]
    language = options.get("language") or options.get("code") or _LANGUAGES.get(suffix, suffix)
    text = dedent(code.text) if options.keys() & {"dedent", "pyobject"} else code.text
    return _create_listing(directive, converter, code._replace(text=text), language)


def read_include(directive: Directive, converter: Converter) -> n.Nodes:
    is_literal = directive.options.keys() & {"literal", "code"}
    return (read_literal_include if is_literal else includes.read_include)(directive, converter)


def read_diagram(directive: Directive, converter: Converter) -> n.Nodes:
    """Only Mermaid is drawn. Quarto writes options as `%%| name: value` or `//| name: value`."""
    code, location = directive.raw_body.text, directive.location
    values = {
        k: v.strip("\"' ") for k, v in re.findall(r"^(?:%%|//)\| *([\w-]+): *(.*)", code, re.M)
    }
    is_mermaid = directive.name == "mermaid"
    if "false" in (values.get("include"), values.get("echo") if directive.name == "ojs" else ""):
        return (n.Private(location, (), "hidden block"),)
    names = {"label": "label", "fig-cap": "caption"}
    options = {names[k]: n.SourceCode(v, location) for k, v in values.items() if k in names}
    directive = directive._replace(options=directive.options | options)
    if path := values.get("file") or (not code.strip() and directive.argument):
        code = includes.read_included_code(path, {}, location, converter.page).text
    code = re.sub(r"(?m)^\s*(?:%%(?!\{)|//\|).*\n?", "", code)
    diagram = (n.Diagram if is_mermaid else n.CodeBlock)(location, code, directive.name)
    if not is_mermaid:
        message = f"{{{directive.name}}} is not drawn, so its code is shown. Use an image instead."
        converter.page.diagnostics.add_warning(message, location)
    caption = converter.convert_text(directive.get_option("caption"), directive.line_index)
    return add_caption(directive, mark_message("Figure"), caption, (diagram,))


def _create_listing(
    directive: Directive, converter: Converter, code: n.SourceCode, language: str
) -> n.Nodes:
    location, emphasized = directive.location, list[int]()
    with suppress(ValueError):
        emphasized = includes.parse_line_numbers(
            directive.get_option("emphasize-lines"), code.text.count("\n") + 1
        )
    is_included = code.location.file != location.file
    block = n.CodeBlock(
        code.location if is_included else location, code.text, language, tuple(emphasized)
    )
    option = directive.options.get("caption", n.SourceCode("", location))
    caption = converter.convert_text(
        option.text, directive.line_index + option.location.line - location.line
    )
    if filename := directive.get_option("filename"):
        caption += (
            n.Text(location, " " * bool(caption)),
            create_element(location, "code", n.Text(location, filename)),
        )
    return add_caption(directive, mark_message("Listing"), caption, (block,))
