"""Sphinx's `{toctree}`. Its entries are read with the course, in `contents/sphinx.py`."""

from lecturepages.model import nodes as n
from lecturepages.readers.converter import Converter
from lecturepages.readers.markdown.directive import Directive, get_directive_name


def read_toctree(directive: Directive, converter: Converter) -> n.Nodes:
    """The first toctree that is not hidden shows the entries of all the page's toctrees."""
    is_first = not any(
        get_directive_name(node) == "toctree"
        and "hidden" not in node.meta["fence"].options
        and converter.locate(node).line < directive.location.line
        for block in converter.document.blocks
        for node in block.walk()
    )
    return (n.Contents(directive.location),) * (is_first and "hidden" not in directive.options)
