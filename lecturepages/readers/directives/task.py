"""What `{question}` and `{exercise}` share: their parts, and their saved-answer keys."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from lecturepages.model import nodes as n
from lecturepages.model.tree import walk
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.release import is_solution_due
from lecturepages.readers.markdown.directive import Directive, get_directive_name
from lecturepages.support.cache import compute_digest
from lecturepages.support.diagnostics import BuildError, SourceLocation

_CHECKBOX = re.compile(r"\[([ xX])\](\s+|$)")


class ListItem(NamedTuple):
    """An item of the task list."""

    is_checked: bool
    tokens: list[Token]
    """The inline tokens of its first paragraph, after the checkbox."""
    blocks: list[SyntaxTreeNode]
    """The blocks after that paragraph."""
    location: SourceLocation


class TaskBody(NamedTuple):
    prompt: list[SyntaxTreeNode]
    items: list[ListItem]
    hints: list[Directive]
    solutions: list[Directive]


def split_body(directive: Directive, converter: Converter) -> TaskBody:
    body = TaskBody([], [], [], [])
    for block in directive.body:
        if (name := get_directive_name(block)) in ("hint", "solution"):
            (part := converter.create_directive(block)).validate_options(())
            if not part.attributes.is_hidden:
                (body.hints if name == "hint" else body.solutions).append(part)
        elif block.type == "bullet_list" and any(map(_match_checkbox, block.children)):
            body.items.extend(_read_item(item, converter) for item in block.children)
        else:
            body.prompt.append(block)
    return body


def _get_first_tokens(item: SyntaxTreeNode) -> list[Token]:
    if not item.children or item.children[0].type != "paragraph":
        return []
    inline = item.children[0].children[0].token
    return (inline.children if inline else None) or []


def _match_checkbox(item: SyntaxTreeNode) -> re.Match[str] | None:
    tokens = _get_first_tokens(item)
    return _CHECKBOX.match(tokens[0].content) if tokens and tokens[0].type == "text" else None


def _read_item(item: SyntaxTreeNode, converter: Converter) -> ListItem:
    location = converter.locate(item)
    if not (checkbox := _match_checkbox(item)):
        raise BuildError("Start every item of this list with [ ] or [x].", location)
    first, *others = _get_first_tokens(item)
    text = first.content[checkbox.end() :]
    tokens = [first.copy(content=text), *others] if text else others
    return ListItem(checkbox[1] != " ", tokens, item.children[1:], location)


def convert_tokens(tokens: list[Token], converter: Converter) -> n.Nodes:
    """Inline `tokens`, without leading and trailing whitespace."""
    nodes = list(converter.convert(SyntaxTreeNode(tokens).children))
    for index, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while nodes and isinstance(edge := nodes[index], n.Text):
            if text := strip(edge.text):
                nodes[index] = n.Text(edge.location, text)
                break
            del nodes[index]
    return tuple(nodes)


def convert_feedback(tokens: list[Token], item: ListItem, converter: Converter) -> n.Nodes:
    """`tokens`, which end the first paragraph of `item`, and the blocks that follow."""
    paragraph = _create_paragraph(item.location, convert_tokens(tokens, converter))
    return *paragraph, *converter.convert(item.blocks)


def _create_paragraph(location: SourceLocation, children: n.Nodes) -> n.Nodes:
    return (n.Paragraph(location, children),) if children else ()


def _convert_part(part: Directive, converter: Converter) -> n.Nodes:
    title = converter.convert_text(part.argument, part.line_index)
    return *_create_paragraph(part.location, title), *converter.convert(part.body)


def create_task[T: n.TaskNode](
    task_type: type[T],
    directive: Directive,
    body: TaskBody,
    prompt: n.Nodes,
    converter: Converter,
    module: str = "",
) -> T:
    key = _compute_key(directive, module, body.prompt, converter)
    task = task_type(
        directive.location,
        key=key,
        id=directive.get_option("id") or f"{directive.name} {key}",
        title=converter.convert_text(directive.argument, directive.line_index),
        prompt=prompt,
        hints=tuple(n.Container(h.location, _convert_part(h, converter)) for h in body.hints),
        solution=(*(*_convert_part(part, converter) for part in body.solutions),),
        shows_solution=is_solution_due(directive, converter),
    )
    reject_nested_forms([*task.prompt, *task.hints, *task.solution])
    return task


def reject_nested_forms(nodes: Iterable[n.Node]) -> None:
    for node in walk(nodes):
        is_form = isinstance(node, n.HtmlTag) and node.name == "form"
        if is_form or isinstance(node, n.TaskNode | n.DemoNode):
            message = "A question cannot hold a demo or a question. Is the fence above closed?"
            raise BuildError(message, node.location)


def _compute_key(
    directive: Directive, module: str, prompt: Iterable[SyntaxTreeNode], converter: Converter
) -> str:
    """A task is keyed by its `:id:`, or else by its title and prompt, never by its position.

    Students' answers are stored under this key, so its inputs must not change.
    """
    page, identifier = converter.page, directive.options.get("id")
    if identifier and not re.fullmatch(r"[\w-]+", identifier.text):
        raise BuildError("Write the :id: with letters, digits, _ and - only.", identifier.location)
    restore_comments = converter.document.source.restore_comments
    words = restore_comments(" ".join([module, *_iter_contents(prompt)])).split()
    wording = " ".join([restore_comments(directive.argument), *words])
    key = compute_digest(page.path, identifier.text if identifier else wording)[:8]
    if duplicate := page.task_locations.get(key):
        cause = ":id:" if identifier else "wording"
        message = f"Line {duplicate.line} has the same {cause}. Give this one an :id: of its own."
        raise BuildError(message, identifier.location if identifier else directive.location)
    page.task_locations[key] = directive.location
    return key


def _iter_contents(blocks: Iterable[SyntaxTreeNode]) -> Iterator[str]:
    for block in blocks:
        if get_directive_name(block) == "instructor":  # Editing a note must not change the key.
            continue
        if block.token or block.type == "directive":
            yield block.content
        elif block.type != "footnote_reference":
            yield from _iter_contents(block.children)
