"""Static analysis of Python source files."""

import ast
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.util import resolve_name
from pathlib import Path

from lecturepages.support.diagnostics import BuildError, SourceLocation
from lecturepages.support.files import PYCORE


def parse_module(file: Path) -> ast.Module:
    return _parse_source(file.read_bytes(), file)


@lru_cache(maxsize=512)
def _parse_source(source: bytes, file: Path) -> ast.Module:
    try:
        return ast.parse(source, str(file))
    except SyntaxError as error:
        location = SourceLocation(file, error.lineno or 1)
        raise BuildError(f"{type(error).__name__}: {error.msg}", location) from None


def get_import_root(file: Path, source_directory: Path) -> Path:
    """The `sys.path` entry from which a module of the course or of pycore is imported."""
    return PYCORE.parent if file.is_relative_to(PYCORE) else source_directory


def find_imported_names(file: Path, source_directory: Path) -> tuple[str, ...]:
    """The dotted names in all import statements of `file`, also those inside functions."""
    package = file.relative_to(get_import_root(file, source_directory)).parent.parts
    return list_imports(parse_module(file), ".".join(package))


@lru_cache(maxsize=512)
def list_imports(module: ast.Module, package: str = "") -> tuple[str, ...]:
    names = []
    for statement in _walk_statements(module.body):
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            with suppress(ImportError):  # An invalid relative import is reported when it runs.
                parent = resolve_name("." * statement.level + (statement.module or ""), package)
                names += [f"{parent}.{alias.name}" for alias in statement.names]
    return tuple(names)


def _walk_statements(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Several times faster than `ast.walk`, which also visits every expression."""
    for statement in statements:
        yield statement
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            yield from _walk_statements(getattr(statement, field, ()))


def find_imported_files(file: Path, source_directory: Path) -> list[Path]:
    """The modules of the course and of pycore that `file` imports directly."""
    files = find_module_files(find_imported_names(file, source_directory), source_directory)
    is_pycore = file.is_relative_to(PYCORE)
    return [other for other in files if not is_pycore or other.is_relative_to(PYCORE)]


def find_module_files(names: Iterable[str], source_directory: Path) -> list[Path]:
    """The files of the course and of pycore that importing the dotted `names` runs."""
    paths = dict.fromkeys(
        "/".join(parts[:count])
        for parts in (name.split(".") for name in names)
        for count in range(len(parts), 0, -1)
    )
    files = []
    for path in paths:
        root = PYCORE.parent if path.partition("/")[0] == PYCORE.name else source_directory
        candidates = f"{root}/{path}.py", f"{root}/{path}/__init__.py"
        files += [Path(name) for name in candidates if os.path.isfile(name)]  # noqa: PTH113
    return files
