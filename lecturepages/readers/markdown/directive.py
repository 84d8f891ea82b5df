"""A directive as its handler receives it."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode

from lecturepages.model.nodes import SourceCode
from lecturepages.readers.markdown.comments import MaskedSource
from lecturepages.readers.markdown.fences import Fence
from lecturepages.readers.markdown.pandoc import Attributes, parse_attributes
from lecturepages.support.diagnostics import (
    BuildError,
    DiagnosticCollector,
    SourceLocation,
    format_suggestion,
)

_CODE_OPTIONS = {
    "title": "filename",
    "filename": "filename",
    "lst-cap": "caption",
    "hl_lines": "emphasize-lines",
}
_PRIVACY_MARKER = re.compile(
    r"\b(hid|remove|solution|answer|private|draft|instructor|graded|publish)", re.I
)


class Directive(NamedTuple):
    name: str
    argument: str
    options: frozendict[str, SourceCode]
    attributes: Attributes
    body: Sequence[SyntaxTreeNode]
    raw_body: SourceCode
    location: SourceLocation
    line_index: int
    """Its position in the parsed text, for `Converter.convert_text`."""
    has_prefix: bool = False

    @property
    def label(self) -> str:
        return self.get_option("label") or self.get_option("name") or self.attributes.id

    def get_option(self, name: str) -> str:
        return self.options[name].text if name in self.options else ""

    def locate_label(self) -> SourceLocation:
        option = self.options.get("label") or self.options.get("name")
        return option.location if option else self.location

    def validate_options(
        self, allowed: Collection[str], diagnostics: DiagnosticCollector | None = None
    ) -> None:
        """With `diagnostics`, an unknown option is a warning, unless it may be meant to hide."""
        for name, option in self.options.items():
            if name in allowed:
                continue
            message = f"{{{self.name}}} has no option {name!r}.{format_suggestion(name, allowed)}"
            if not diagnostics or _PRIVACY_MARKER.search(f"{name} {option.text}"):
                raise BuildError(message, option.location)
            diagnostics.add_warning(message, option.location)


def get_directive_name(node: SyntaxTreeNode) -> str:
    return str(node.meta["fence"].name) if node.type == "directive" else ""


def get_line_index(node: SyntaxTreeNode) -> int:
    return node.map[0] if node.map else 0


def create_directive(node: SyntaxTreeNode, source: MaskedSource) -> Directive:
    fence: Fence = node.meta["fence"]
    location = source.locate(get_line_index(node))
    if not fence.is_closed:
        raise create_unclosed_error(fence.name, location)
    for name, line_index in fence.repeated_options:
        raise BuildError(f":{name}: is given twice. Remove one.", source.locate(line_index))
    options = frozendict(
        {
            name: SourceCode(text, source.locate(line))
            for name, (text, line) in fence.options.items()
        }
    )
    classes = options["class"].text.split() if "class" in options else []
    classes += fence.argument.split() if fence.name in ("div", "container") else []
    # Only Pandoc's own syntax makes `notes` the speaker's notes.
    classes = [*fence.attributes.classes, *(name for name in classes if name != "notes")]
    classes += ["instructor"] * (fence.name == "instructor")
    return Directive(
        name=fence.name,
        argument=fence.argument,
        options=options,
        attributes=fence.attributes._replace(classes=tuple(classes)),
        body=node.children,
        raw_body=SourceCode(node.content, source.locate(fence.body_line_index)),
        location=location,
        line_index=get_line_index(node),
        has_prefix=fence.has_prefix,
    )


def create_code_directive(node: SyntaxTreeNode, source: MaskedSource) -> Directive:
    """A code fence, whose info is such as `python title="a.py"` or `{.python filename="a.py"}`."""
    location = source.locate(get_line_index(node))
    attributes = parse_attributes("".join(re.findall(r"\{.*\}", node.info)))
    values = parse_attributes(node.info).values
    word = re.match(r"\s*([^\s{=]+)(?![^\s{])", node.info)
    options = {_CODE_OPTIONS[key]: text for key, text in values.items() if key in _CODE_OPTIONS}
    return Directive(
        name="code-block",
        argument=word[1] if word else "".join(attributes.classes[:1]),
        options=frozendict({name: SourceCode(text, location) for name, text in options.items()}),
        attributes=attributes._replace(id=attributes.id * attributes.id.startswith("lst-")),
        body=(),
        raw_body=SourceCode(node.content, location.shift(1)),
        location=location,
        line_index=get_line_index(node),
    )


def create_unclosed_error(name: str, location: SourceLocation) -> BuildError:
    return BuildError(
        f"{{{name}}} is not closed. End it with the fence that opens it. "
        "If it is inside another directive, give the outer one a longer fence.",
        location,
    )
