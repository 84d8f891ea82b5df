"""Finds, without running it, the modules and data files that Python code names."""

import ast
import glob
import re
from collections.abc import Iterable, Iterator, Set
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lecturepages.model.course import PAGE_SUFFIXES, Course
from lecturepages.model.demos import CodeDependencies
from lecturepages.support.diagnostics import BuildError, DiagnosticCollector
from lecturepages.support.files import PYCORE, normalize_name
from lecturepages.support.imports import find_imported_files, parse_module
from lecturepages.support.virtual_files import VirtualFile, locate_line

DATA_DIRECTORIES = ("data", "demos", "questions")


def mask_numbers(path: str) -> str:
    """The glob pattern of the numbered series to which `path` belongs."""
    return re.sub(r"\d+(\.\d+)?", "[0-9]*", path)


class _Mentions(NamedTuple):
    names: frozenset[str]
    """Each component of each string literal, read as a path."""
    patterns: frozenset[str]
    """File names with a variable part, such as `run_*.csv` for f"run_{index}.csv"."""


class DependencyFinder:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._public_files = frozenset(course.files.values())
        self._imports: dict[Path, list[Path]] = {}

    def is_publishable_data(self, file: Path) -> bool:
        return file in self._public_files and file.suffix.lower() not in (".py", *PAGE_SUFFIXES)

    def find_modules(self, files: Iterable[Path]) -> list[Path]:
        """`files`, and every module of the course that they import, directly or indirectly."""
        modules = list(dict.fromkeys(files))
        for module in modules:
            if module not in self._imports:
                self._imports[module] = find_imported_files(module, self._course.directory)
            modules += [
                imported
                for imported in self._imports[module]
                if imported not in modules and not imported.is_relative_to(PYCORE)
            ]
        return modules

    def find_dependencies(self, entry_points: Iterable[Path]) -> CodeDependencies:
        """For code that runs in the browser."""
        modules = self.find_modules(entry_points)
        for module in modules:
            if module not in self._public_files and not isinstance(module, VirtualFile):
                importer = next((m for m in modules if module in self._imports[m]), module)
                name = self._course.get_relative_path(module)
                message = f"This imports {name}, which is a draft or outside the course. Move it."
                raise BuildError(message, locate_line(importer))
        mentions = [collect_mentions(parse_module(module)) for module in modules]
        names = frozenset({*mention.names for mention in mentions})
        patterns = {*mention.patterns for mention in mentions}
        data_files = {
            file
            for (_, *directories, name), file in self._data_candidates.items()
            if (name in names or any(fnmatchcase(name, pattern) for pattern in patterns))
            and names.issuperset(directories)
        }
        return CodeDependencies(frozenset(modules), frozenset(data_files | self._listed_data))

    def find_incomplete_series(self, entry_point: Path, published: Set[Path]) -> set[str]:
        """The numbered series of which the code opened some files, by names that it computed."""
        computed = published - self.find_dependencies([entry_point]).data_files
        get_path = self._course.get_relative_path
        patterns = {mask_numbers(get_path(file)) for file in computed}
        withheld = (self._public_files - published) if patterns else ()
        return patterns & {mask_numbers(get_path(file)) for file in withheld}

    def validate_data_setting(self, diagnostics: DiagnosticCollector) -> None:
        for index, pattern in enumerate(self._course.settings.data):
            if not self._match_data_pattern(pattern):
                message = f"No data file matches {pattern!r}. Start from the course's directory."
                diagnostics.add_error(message, self._course.locate_setting(("data", index)))

    @cached_property
    def _data_candidates(self) -> dict[tuple[str, ...], Path]:
        return {
            tuple(path.split("/")): file
            for path, file in self._course.files.items()
            if path.startswith(tuple(f"{name}/" for name in DATA_DIRECTORIES))
            and self.is_publishable_data(file)
        }

    @cached_property
    def _listed_data(self) -> set[Path]:
        return {*self._match_data_pattern(pattern) for pattern in self._course.settings.data}

    def _match_data_pattern(self, pattern: str) -> list[Path]:
        """A pattern that names a directory matches everything below it."""
        pattern = normalize_name(pattern.replace("\\", "/")).strip("/") or "/"
        return [
            file
            for path, file in self._course.files.items()
            if self.is_publishable_data(file)
            and (PurePosixPath(path).full_match(pattern) or path.startswith(f"{pattern}/"))
        ]


@lru_cache(maxsize=512)
def collect_mentions(module: ast.Module) -> _Mentions:
    names, patterns = set[str](), set[str]()
    for node in _walk_runtime_code(module):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            names.update(re.split(r"[/\\]", normalize_name(node.value)))
        elif isinstance(node, ast.JoinedStr):
            parts = (
                glob.escape(str(part.value)) if isinstance(part, ast.Constant) else "*"
                for part in node.values
            )
            pattern = normalize_name("".join(parts)).rpartition("/")[2]
            # `*.csv` would match a mark sheet too, so the stem must have literal text.
            if re.fullmatch(r"(?=.*[^\W_].*\.)[^.]+\.\w+", pattern):
                patterns.add(pattern)
    return _Mentions(frozenset(names), frozenset(patterns))


def _walk_runtime_code(module: ast.Module) -> Iterator[ast.AST]:
    """Without docstrings, and without `charts`, which only the build calls."""
    stack: list[ast.AST] = [s for s in module.body if getattr(s, "name", "") != "charts"]
    while stack:
        node = stack.pop()
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            yield node
            stack += ast.iter_child_nodes(node)
