"""The `{demo}` directive."""

import ast
import inspect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lecturepages.model import nodes as n
from lecturepages.readers.converter import Converter, PageContext
from lecturepages.readers.directives.inline_demo import create_module, find_interactive_function
from lecturepages.readers.directives.steps import read_story, split_code, split_steps
from lecturepages.readers.markdown.demo_code import is_demo_code
from lecturepages.readers.markdown.directive import Directive
from lecturepages.support.diagnostics import BuildError, SourceLocation, format_suggestion
from lecturepages.support.files import normalize_name
from lecturepages.support.imports import parse_module
from lecturepages.support.virtual_files import locate_line


def read_demo(directive: Directive, converter: Converter) -> Iterator[n.Node]:
    """Options override the demo's defaults, and a body is its code or replaces its caption."""
    page, name, location = converter.page, normalize_name(directive.argument), directive.location
    is_inline = is_demo_code(directive.raw_body.text)
    files = {**page.demos, **page.inline_demos}
    if not is_inline and name not in files:
        hint = format_suggestion(name, files)
        raise BuildError(f"There is no demo {name!r}.{hint}", location)
    if is_inline:
        code, converter = split_code(directive.raw_body, page)
        caption_blocks, step_blocks = split_steps(converter.document.blocks)
        caption = converter.convert(caption_blocks)
        node = create_inline_demo([code], page, location, name)
        page.inline_demos[node.name] = node.file
    else:
        caption_blocks, step_blocks = split_steps(directive.body)
        caption = converter.convert(caption_blocks)
        node = create_demo_node(files[name], page, caption)
    options = frozendict({key: value for key, value in directive.options.items() if key != "show"})
    node = replace(node, location=location, overrides=options, show=directive.options.get("show"))
    yield from read_story(node, caption, step_blocks, converter) if step_blocks else [node]


def create_inline_demo(
    segments: Sequence[n.SourceCode], page: PageContext, location: SourceLocation, name: str = ""
) -> n.DemoNode:
    """A demo whose module is `segments`, joined."""
    node = create_demo_node(create_module(segments, page, location, name), page)
    return replace(node, location=location)


def create_demo_node(file: Path, page: PageContext, caption: n.Nodes = ()) -> n.DemoNode:
    """The docstring of the module, or else of its function, is the title and default caption."""
    page.demo_names.append(name := normalize_name(file.stem))
    module = parse_module(file)
    function = find_interactive_function(module)
    documented = function if function and not ast.get_docstring(module) else module
    default_title = function.name.replace("_", " ").strip().capitalize() if function else name
    docstring = ast.get_docstring(documented, clean=False) or default_title
    title, _, text = inspect.cleandoc(docstring).partition("\n")
    if text.strip() and not caption:
        blank_line_count = docstring.count("\n", 0, len(docstring) - len(docstring.lstrip()))
        start = locate_line(file, documented.body[0].lineno + blank_line_count + 1)
        converter = Converter(text, start, page)
        caption = converter.convert(converter.document.blocks)
    return n.DemoNode(locate_line(file), caption, name, title.rstrip("."), file=file)
