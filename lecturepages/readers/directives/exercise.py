"""The `{exercise}` directive."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from markdown_it.tree import SyntaxTreeNode

from lecturepages.model import nodes as n
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.blocks import ADMONITION_OPTIONS, read_admonition
from lecturepages.readers.directives.task import create_task, split_body
from lecturepages.readers.markdown.directive import Directive, get_directive_name
from lecturepages.support.diagnostics import BuildError


def read_exercise(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """Jupyter Book's exercises are prose. Ours have cases, or starter code and no label."""
    case_blocks = [block for block in directive.body if get_directive_name(block) == "cases"]
    has_code = any(node.type == "fence" for node in _walk_outside_directives(directive.body))
    if not case_blocks and (directive.label or not has_code or converter.page.dialect == "myst"):
        directive.validate_options((*ADMONITION_OPTIONS, "hidden"), converter.page.diagnostics)
        yield from read_admonition(directive, converter)
        return
    directive.validate_options(["id", "solutions"])
    location, body = directive.location, split_body(directive, converter)
    for item in body.items:
        raise BuildError("An exercise has no choices. For those, use {question}.", item.location)
    starters = _find_python_blocks(body.prompt)
    solutions = _find_python_blocks([*part.body for part in body.solutions])
    if not starters:
        raise BuildError("An exercise needs starter code, in a ```python block.", location)
    if len(case_blocks) != 1:
        raise BuildError("An exercise needs one {cases} block, with a call on each line.", location)
    if not solutions:
        raise BuildError("An exercise needs a {solution} that holds a ```python block.", location)
    (cases := converter.create_directive(case_blocks[0])).validate_options(())
    prompt = [block for block in body.prompt if block not in (starters[-1], case_blocks[0])]
    body = body._replace(prompt=prompt)
    yield replace(
        create_task(n.ExerciseNode, directive, body, converter.convert(prompt), converter),
        starter_code=_get_code(starters[-1], converter),
        solution_code=_get_code(solutions[0], converter),
        case_code=cases.raw_body,
    )


def reject_cases(directive: Directive, converter: Converter) -> n.Nodes:
    raise BuildError("Put {cases} inside an {exercise}.", directive.location)


def _walk_outside_directives(blocks: Iterable[SyntaxTreeNode]) -> Iterator[SyntaxTreeNode]:
    for block in blocks:
        yield block
        if block.type not in ("directive", "inline"):
            yield from _walk_outside_directives(block.children)


def _find_python_blocks(blocks: Iterable[SyntaxTreeNode]) -> list[SyntaxTreeNode]:
    return [block for block in blocks if block.type == "fence" and block.info.strip() == "python"]


def _get_code(fence: SyntaxTreeNode, converter: Converter) -> n.SourceCode:
    return n.SourceCode(fence.content.rstrip("\n"), converter.locate(fence).shift(1))
