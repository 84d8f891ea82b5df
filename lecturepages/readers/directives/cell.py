"""The `{cell}` directive."""

from collections.abc import Iterator

from lecturepages.model import nodes as n
from lecturepages.readers.converter import Converter
from lecturepages.readers.markdown.directive import Directive
from lecturepages.support.diagnostics import BuildError

CELL_OPTIONS = ("folded",)
_LANGUAGES = ("", "python", "python3", "ipython", "ipython3")


def read_cell(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """The value of `:folded:` is the label of the folded code."""
    if directive.argument.lower() not in _LANGUAGES:
        message = f"A {{cell}} runs only Python, not {directive.argument!r}. Put its code below."
        raise BuildError(message, directive.location)
    yield n.CellNode(
        directive.raw_body.location,
        code=directive.raw_body.text,
        input_visibility="folded" if "folded" in directive.options else "visible",
        summary=directive.get_option("folded"),
    )
