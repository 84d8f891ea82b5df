"""Live examples: code fences marked `live`, which show their source beside its result.

GitHub ignores the words after a fence's language, so there such a fence is an ordinary listing.
"""

import re

from markdown_it.tree import SyntaxTreeNode

from lecturepages.model import nodes as n
from lecturepages.model.tree import create_element, walk
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.demo import create_demo_node, create_inline_demo
from lecturepages.support.diagnostics import BuildError
from lecturepages.support.virtual_files import VirtualFile

_MODULE_INFO = re.compile(r"python (?:live )?file=(demos|questions)/([^\W_][\w-]*)\.py")


def register_example_modules(converter: Converter) -> None:
    """Let this page use the demos and question modules that its `file=` fences define."""
    page = converter.page
    for block in converter.document.blocks:
        if block.type != "fence" or not (match := _MODULE_INFO.fullmatch(block.info.strip())):
            continue
        package, name = match.groups()
        if name in (page.demos if package == "demos" else page.questions):
            continue  # The fence only lists a module that exists already.
        start = converter.locate(block).shift(1)
        locations = [start.shift(index) for index in range(block.content.count("\n") + 1)]
        file = VirtualFile(page.directory / package / f"{name}.py", block.content, locations)
        if package == "demos":
            page.demos = {**page.demos, name: file}
        else:
            page.questions = {**page.questions, name: file}


def read_example(fence: SyntaxTreeNode, converter: Converter) -> n.Nodes:
    location, language = converter.locate(fence), fence.info.split()[0]
    source = n.CodeBlock(location, fence.content, language)
    result = _convert_result(fence, converter)
    # A demo in Markdown may have steps or goals, which need the page's whole width.
    if language == "markdown" and any(map(_needs_page_width, walk(result))):
        return source, *result
    result_column = create_element(location, "div", *result, class_="example-result narrow-demo")
    classes = f"example {language}-example wide"
    return (create_element(location, "div", source, result_column, class_=classes),)


def _convert_result(fence: SyntaxTreeNode, converter: Converter) -> n.Nodes:
    page, location, info = converter.page, converter.locate(fence), " ".join(fence.info.split())
    if info == "markdown live":
        nested = Converter(fence.content, location.shift(1), page)
        return nested.convert(nested.document.blocks)
    if info == "python live":
        code = n.SourceCode(fence.content, location.shift(1))
        return (create_inline_demo([code], page, location),)
    if (match := _MODULE_INFO.fullmatch(info)) and match[1] == "demos" and match[2] in page.demos:
        return (create_demo_node(page.demos[match[2]], page),)
    raise BuildError(
        f"{info!r} cannot be a live example. Write `markdown live`, `python live` or, outside "
        "any other block, `python live file=demos/NAME.py`.",
        location,
    )


def _needs_page_width(node: n.Node) -> bool:
    return isinstance(node, n.DemoNode) or (isinstance(node, n.QuestionNode) and bool(node.demo))
