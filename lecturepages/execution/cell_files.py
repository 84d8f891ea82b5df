"""Finds, without running it, the modules and data files that the code of cells names.

As in Jupyter, paths and imports start at the directory of the page.
"""

import ast
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import filter as filter_names
from functools import lru_cache
from pathlib import Path

from lecturepages.execution.dependencies import collect_mentions
from lecturepages.execution.runtime_imports import find_runtime_imports
from lecturepages.model.course import PAGE_SUFFIXES, Course
from lecturepages.support.diagnostics import BuildError
from lecturepages.support.files import normalize_name
from lecturepages.support.imports import list_imports, parse_module

_SOURCE_SUFFIXES = (".py", ".ipynb", ".rmd", *PAGE_SUFFIXES)
_WRITING_FUNCTION = re.compile(r"to_\w+|save\w*|dump|\w*write\w*|export\w*|remove|unlink|print")
_WRITING_MODE = re.compile(r"[wxa][bt+]*")
# pandas imports these packages only when such an attribute is used.
_PANDAS_EXTRAS = {"plot": "matplotlib", "hist": "matplotlib", "boxplot": "matplotlib"}
_PANDAS_EXTRAS |= {"style": "jinja2"}


class CellFileFinder:
    def __init__(self, course: Course, page_file: Path, trees: Sequence[ast.Module]) -> None:
        """`trees` is the published code of the page's cells."""
        self._files = course.files
        # A script that is a page may hold removed cells.
        self._page_files = {page.file for page in course.pages}
        self.directory = posixpath.dirname(normalize_name(course.get_relative_path(page_file)))
        self._roots, self._components, self._uses_pandas = [self.directory, ""], set[str](), False
        self._modules: dict[tuple[str, ...], dict[str, ast.Module]] = {}
        for node in (node for tree in trees for node in ast.walk(tree)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                self._components.update(_split_path(node.value))
            elif isinstance(node, ast.Attribute) and node.attr in ("parent", "pardir"):
                self._components.add("..")
            elif isinstance(node, ast.Import):
                self._uses_pandas |= any(alias.name == "pandas" for alias in node.names)
            elif isinstance(node, ast.Call) and _extends_import_path(node):
                self._roots += [_join_paths(self.directory, path) for path in _iter_strings(node)]

    def find_modules(self, tree: ast.Module) -> dict[str, ast.Module]:
        """The course's modules that `tree` imports directly or indirectly, by path."""
        if (imports := list_imports(tree)) in self._modules:
            return self._modules[imports]
        modules = self._modules[imports] = {}
        names = list(imports)
        for name in names:
            for path, package in self._resolve_import(name):
                if path not in modules:
                    modules[path] = ast.Module([], [])
                    with suppress(BuildError):  # Importing it reports the syntax error.
                        modules[path] = parse_module(self._files[path])
                    names += list_imports(modules[path], package)
        return modules

    def find_library_imports(self, tree: ast.Module) -> set[str]:
        """The dotted names that `tree` and its modules need, other than the course's own."""
        modules = self.find_modules(tree).values()
        names = find_runtime_imports([tree], runs_as_main=True)
        names |= find_runtime_imports([tree, *modules]) if modules else set()
        if self._uses_pandas:
            attributes = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
            names |= {
                _PANDAS_EXTRAS[node.attr]
                for node in attributes
                if node.attr in _PANDAS_EXTRAS and getattr(node.value, "id", "") != "plt"
            }
        return {name for name in names if not any(self._resolve_import(name))}

    def find_data_files(self, tree: ast.Module) -> set[str]:
        """The paths of the files that `tree` and its modules name, except to write them."""
        paths = set(self._match_files(tree, [self.directory]))
        for path, module in self.find_modules(tree).items():
            paths.update(self._match_files(module, [self.directory, posixpath.dirname(path)]))
        return paths

    def _resolve_import(self, name: str) -> Iterator[tuple[str, str]]:
        """The path and the package of each module that importing the dotted `name` runs."""
        parts = name.split(".")
        for root in self._roots:
            matches = []
            for count in range(1, len(parts) + 1):
                stem = _join_paths(root, *parts[:count])
                for path, depth in ((f"{stem}/__init__.py", count), (f"{stem}.py", count - 1)):
                    if path in self._files and self._files[path] not in self._page_files:
                        matches.append((path, ".".join(parts[:depth])))
                        break
            if matches:
                yield from matches
                return

    def _match_files(self, tree: ast.Module, directories: Sequence[str]) -> Iterator[str]:
        """A path may be joined from several strings, so each of its directories must be named."""
        strings, paths_by_name = _find_read_strings(tree), _index_data_files(self._files)
        names = {_split_path(string)[-1] for string in strings}
        components = self._components.union(*map(_split_path, strings))
        for pattern in collect_mentions(tree).patterns if strings else ():
            names.update(filter_names(paths_by_name, pattern))
        for path in (path for name in names for path in paths_by_name.get(name, ())):
            for directory in directories:
                *parents, _ = posixpath.relpath(f"/{path}", f"/{directory}").split("/")
                if components.issuperset(parents):
                    yield path


@lru_cache(maxsize=1)
def _index_data_files(files: Mapping[str, Path]) -> dict[str, list[str]]:
    paths_by_name: dict[str, list[str]] = {}
    for path in files:
        name = posixpath.basename(path)
        if "." in name and not name.lower().endswith(_SOURCE_SUFFIXES):
            paths_by_name.setdefault(name, []).append(path)
    return paths_by_name


@lru_cache(maxsize=512)
def _find_read_strings(tree: ast.Module) -> frozenset[str]:
    return frozenset(_iter_read_strings(tree))


def _iter_read_strings(tree: ast.AST) -> Iterator[str]:
    """Without docstrings, the targets of writes, and URLs that are not downloaded to a file."""
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from [] if "://" in node.value else [node.value]
        elif isinstance(node, ast.Call) and _is_write(node):
            pending += [argument for argument in node.args if isinstance(argument, ast.Call)]
            pending += [node.func] if not get_function_name(node).startswith("write_") else []
        elif isinstance(node, ast.Call) and get_function_name(node) == "download":
            yield from (_split_path(url)[-1] for url in _iter_strings(node))
        else:
            pending += ast.iter_child_nodes(node)


def _is_write(call: ast.Call) -> bool:
    if (name := get_function_name(call)) == "open":
        return any(map(_WRITING_MODE.fullmatch, _iter_strings(call)))
    return bool(_WRITING_FUNCTION.fullmatch(name))


def _extends_import_path(call: ast.Call) -> bool:
    is_insertion = get_function_name(call) in ("append", "insert")
    return is_insertion and ast.unparse(call.func).startswith("sys.path.")


def get_function_name(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _iter_strings(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _split_path(path: str) -> list[str]:
    return re.split(r"[/\\]", normalize_name(path))


def _join_paths(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))
