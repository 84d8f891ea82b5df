"""MyST-NB's glue, which shows elsewhere in a page an output that one of its cells has named."""

from collections.abc import Iterator

from lecturepages.model import nodes as n
from lecturepages.model.notebooks import OutputOptions
from lecturepages.model.tree import create_element, extract_text
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.figures import create_counter
from lecturepages.readers.markdown.directive import Directive
from lecturepages.support.diagnostics import SourceLocation
from pycore.translation import mark_message


def read_glue_role(source: n.SourceCode, line_index: int, converter: Converter) -> n.Nodes:
    """The key may be followed by `:` and a format specification."""
    options = OutputOptions(glue_key=source.text, is_inline=True)
    return (_create_glue(source.location, options, converter),)


def read_glue(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    location, body = directive.location, converter.convert(directive.body)
    alt_text = directive.get_option("alt") or extract_text(body)
    options = OutputOptions(alt_texts=(alt_text,) * bool(alt_text), glue_key=directive.argument)
    output = _create_glue(location, options, converter)
    if directive.name == "glue:figure":
        counter = create_counter(directive, mark_message("Figure"), body)
        caption = create_element(location, "figcaption", *counter, *body)
        yield create_element(location, "figure", output, caption, class_="image")
    else:
        yield from [n.Anchor(location, directive.label, directive.label)] * bool(directive.label)
        yield output


def _create_glue(location: SourceLocation, options: OutputOptions, converter: Converter) -> n.Node:
    return n.CellOutputs(location, converter.page.notebook.glued_outputs, options)
