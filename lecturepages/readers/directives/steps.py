"""The `{step}` directive, and the roles that refer to a demo."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from markdown_it.tree import SyntaxTreeNode

from lecturepages.model import nodes as n
from lecturepages.model.scenes import Assignments
from lecturepages.model.tree import create_element, walk
from lecturepages.readers.converter import Converter, PageContext
from lecturepages.readers.markdown.directive import Directive, get_directive_name
from lecturepages.support.diagnostics import BuildError, SourceLocation
from lecturepages.support.files import normalize_name

_STEP_DIRECTIVES = ("step", "question")
_STEP_FENCE = re.compile(r"^(?::{3,}|`{3,}|~{3,}) *\{(?:step|question)\}", re.M)
_ASSIGNMENT = re.compile(
    r"""\s*(?P<name>[\w.-]+)\s*
    (?:=\s*(?P<text>"[^"]*"|'[^']*'|\([^()]*\)|[^,，=]*?))?
    \s*(?:[,，]|\Z)""",
    re.X,
)


def parse_assignments(text: str, location: SourceLocation) -> Assignments:
    items, position, text = list[tuple[str, str | None]](), 0, text.strip()
    while position < len(text):
        if not (match := _ASSIGNMENT.match(text, position)):
            raise BuildError(
                f"Cannot read the settings {text[position:].strip()!r}. Write name=value, with "
                "commas between settings. Put a value that has a comma in quotes or parentheses.",
                location,
            )
        value = match["text"]
        items.append((match["name"], value[1:-1] if value and value[0] in "\"'" else value))
        position = match.end()
    return Assignments(tuple(items), location)


def split_steps(
    body: Sequence[SyntaxTreeNode],
) -> tuple[list[SyntaxTreeNode], list[SyntaxTreeNode]]:
    """The blocks of a `{demo}` that are its caption, and those that are its steps or questions."""
    steps = [block for block in body if get_directive_name(block) in _STEP_DIRECTIVES]
    others = [block for block in body if get_directive_name(block) not in _STEP_DIRECTIVES]
    return [block for block in others if not steps or block.type != "myst_block_break"], steps


def split_code(body: n.SourceCode, page: PageContext) -> tuple[n.SourceCode, Converter]:
    """An inline demo's Python, and a converter for the steps that follow it."""
    end = match.start() if (match := _STEP_FENCE.search(body.text)) else len(body.text)
    start = body.location.shift(body.text.count("\n", 0, end))
    return body._replace(text=body.text[:end]), Converter(body.text[end:], start, page)


def read_story(
    demo: n.DemoNode, caption: n.Nodes, blocks: Sequence[SyntaxTreeNode], converter: Converter
) -> Iterator[n.Node]:
    """`blocks` are the steps and questions of `demo`. They replace its default caption."""
    steps: list[n.Node] = []
    for block in blocks:
        with converter.page.diagnostics.catch_errors():
            directive = converter.create_directive(block)
            if directive.name == "step" and not directive.attributes.is_hidden:
                steps.append(_read_step(directive, converter))
            else:
                steps += (
                    n.Step(node.location, (node,)) if isinstance(node, n.TaskNode) else node
                    for node in converter.convert([block])
                )
    for node in walk(steps):
        if isinstance(node, n.DemoNode):
            raise BuildError("A step cannot hold a demo. Is the fence above closed?", node.location)
    yield n.Story(demo.location, (replace(demo, children=()), *steps))
    yield from caption


def _read_step(directive: Directive, converter: Converter) -> n.Step:
    directive.validate_options(("show",))
    assignments = parse_assignments(directive.argument, directive.location)
    body = converter.convert(directive.body)
    return n.Step(directive.location, body, assignments, directive.options.get("show"))


def reject_step(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    message = "Put {step} directly inside a {demo}, and give the demo a longer fence."
    raise BuildError(message, directive.location)


def _split_target(source: n.SourceCode, example: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"(.+?)\s*<([^<>]+)>", source.text, re.S)):
        raise BuildError(f"Write this role as {example}.", source.location)
    return match[1], match[2]


def read_set(source: n.SourceCode, line_index: int, converter: Converter) -> Iterator[n.Node]:
    text, target = _split_target(source, "{set}`the link's text <name=value>`")
    items, location = parse_assignments(target, source.location)
    demos = {normalize_name(name.rpartition(".")[0]) for name, _ in items} - {""}
    if len(demos) > 1 or not items:
        raise BuildError("A {set} must change the settings of exactly one demo.", location)
    items = tuple((name.rpartition(".")[2], value) for name, value in items)
    label = converter.convert_text(text, line_index)
    yield n.DemoReference(location, label, "".join(demos), Assignments(items, location))


def read_readout(source: n.SourceCode, *_: object) -> Iterator[n.Node]:
    demo, _dot, name = source.text.rpartition(".")
    yield n.DemoReference(source.location, (), normalize_name(demo), readout=name)


def read_linked(source: n.SourceCode, line_index: int, converter: Converter) -> Iterator[n.Node]:
    text, keys = _split_target(source, "{linked}`the text <key>`")
    children = converter.convert_text(text, line_index)
    yield create_element(source.location, "span", *children, data_linked=keys)
