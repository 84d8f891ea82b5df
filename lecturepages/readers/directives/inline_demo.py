"""Demos whose code is in a page."""

import ast
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from lecturepages.model import nodes as n
from lecturepages.readers.converter import PageContext
from lecturepages.support.diagnostics import BuildError, SourceLocation
from lecturepages.support.imports import parse_module
from lecturepages.support.virtual_files import VirtualFile, relocate_error


def create_module(
    segments: Sequence[n.SourceCode], page: PageContext, location: SourceLocation, name: str
) -> VirtualFile:
    """The file `demos/NAME.py`. The default `name` comes from the page and the function."""
    lines = [
        (line, start.shift(index))
        for text, start in segments
        for index, line in enumerate(text.rstrip("\n").split("\n"))
    ]
    text, locations = "".join(f"{line}\n" for line, _ in lines), [at for _, at in lines]
    file = VirtualFile(page.directory / "demos/inline.py", text, locations)
    try:
        function = find_interactive_function(parse_module(file))
    except BuildError as error:
        raise relocate_error(error, [file]) from None
    if not name:
        page_name = re.sub(r"\W+", "-", str(PurePosixPath(page.path).with_suffix("")))
        name = base_name = f"{page_name}-{function.name if function else 'demo'}"
        for number in range(2, len(page.demo_names) + 2):
            name = f"{base_name}-{number}" if name in page.demo_names else name
    elif not re.fullmatch(r"[^\W_][\w-]*", name):
        raise BuildError(f"The demo's name {name!r} must be letters, digits, _ and -.", location)
    if name in page.demos:
        message = f"demos/{name}.py exists, so a demo with its code in a page needs another name."
        raise BuildError(message, location)
    return VirtualFile(page.directory / f"demos/{name}.py", text, locations)


def find_interactive_function(module: ast.Module) -> ast.FunctionDef | None:
    """The function that `interact` decorates, or is called with."""

    def is_interact(node: ast.expr) -> bool:
        callee = node.func if isinstance(node, ast.Call) else node
        return ast.unparse(callee).rpartition(".")[2] == "interact"

    functions: dict[str, ast.FunctionDef] = {}
    result = None
    for statement in module.body:
        match statement:
            case ast.FunctionDef():
                functions[statement.name] = statement
                result = statement if any(map(is_interact, statement.decorator_list)) else result
            case ast.Expr(ast.Call(args=[ast.Name(name)]) as call) if is_interact(call):
                result = functions.get(name)
    return result
