"""Finds, without running it, the imports that code cannot do without in the browser."""

import ast
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

_MODULE_LEVEL = "<module>"
_ENTRY_SCOPES = (_MODULE_LEVEL, "frame", "question", "goal")
# A function that imports these draws charts, which the build does.
_BUILD_PACKAGES = ("altair", "lecturepages")
_IMPORT_ERRORS = frozenset({"ImportError", "ModuleNotFoundError", "Exception"})


class _Scope(NamedTuple):
    imports: set[str]
    references: set[str]
    """Its names and attributes, any of which may be a function of the course."""


def find_runtime_imports(trees: Iterable[ast.Module], runs_as_main: bool = False) -> set[str]:
    """The dotted names, without those in optional imports and in functions that nothing uses."""
    modules = [_index_scopes(tree, runs_as_main) for tree in trees]
    unused, pending = {*scopes for scopes in modules}, list(_ENTRY_SCOPES)
    names = set[str]()
    for name in pending:
        for scope in (scopes[name] for scopes in modules if name in scopes):
            names |= scope.imports
            pending += unused & scope.references
            unused -= scope.references
    return names


@lru_cache(maxsize=512)
def _index_scopes(tree: ast.Module, runs_as_main: bool) -> dict[str, _Scope]:
    """By function. Classes and decorated functions count as code at module level."""
    scopes: dict[str, _Scope] = {}
    for statement in tree.body:
        name = _MODULE_LEVEL
        if isinstance(statement, ast.FunctionDef) and not statement.decorator_list:
            name = statement.name
        imports, references = scopes.setdefault(name, _Scope(set(), set()))
        is_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
        pending: list[ast.AST] = [statement]
        while pending:
            if isinstance(node := pending.pop(), ast.Name):
                references.add(node.id)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                references.update(alias.name for alias in node.names if alias.asname)
                imports.update(
                    name
                    for name in _list_absolute_imports(node)
                    if not (is_definition and name.partition(".")[0] in _BUILD_PACKAGES)
                )
            elif not isinstance(node, ast.Constant | ast.expr_context):
                references.add(getattr(node, "attr", ""))
                pending += _iter_executed(node, runs_as_main)
    return scopes


def _list_absolute_imports(node: ast.Import | ast.ImportFrom) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return [] if node.level else [f"{node.module}.{alias.name}" for alias in node.names]


def _iter_executed(node: ast.AST, runs_as_main: bool) -> Iterator[ast.AST]:
    if isinstance(node, ast.If):
        test = ast.unparse(node.test)
        if test.endswith("TYPE_CHECKING") or (
            test == "__name__ == '__main__'" and not runs_as_main
        ):
            return iter(node.orelse)
    if isinstance(node, ast.Try) and any(map(_catches_import_error, node.handlers)):
        return (
            child for child in (*node.body, *node.orelse, *node.finalbody) if not _is_import(child)
        )
    return ast.iter_child_nodes(node)


def _is_import(node: ast.AST) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def _catches_import_error(handler: ast.ExceptHandler) -> bool:
    return not handler.type or any(
        getattr(node, "id", "") in _IMPORT_ERRORS for node in ast.walk(handler.type)
    )


def get_top_level_names(names: Iterable[str]) -> set[str]:
    return {name.partition(".")[0] for name in names}
