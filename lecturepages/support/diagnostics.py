"""Errors and warnings for the author, each with its source location."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple
lazy import difflib

from lecturepages.support.notebook_lines import find_cell_line

_MAX_QUOTED_LENGTH = 160
_MAX_LISTED_NAMES = 12
_MAX_LISTED_LOCATIONS = 8


class SourceLocation(NamedTuple):
    file: Path
    line: int = 1

    def __str__(self) -> str:
        is_below_cwd = self.file.is_relative_to(Path.cwd())
        path = self.file.relative_to(Path.cwd()) if is_below_cwd else self.file
        if cell := find_cell_line(self.file, self.line):
            return f"{path}: cell {cell.cell_number}, line {cell.line_number}"
        return f"{path}:{self.line}"

    def shift(self, line_count: int) -> SourceLocation:
        return SourceLocation(self.file, self.line + line_count)


class Diagnostic(NamedTuple):
    message: str
    location: SourceLocation | None = None
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        message = f"Warning: {self.message}" if self.severity == "warning" else self.message
        if not self.location:
            return message
        quoted = _read_source_line(self.location)
        return f"{self.location}: {message}" + (quoted and f"\n    {quoted}")


def _read_source_line(location: SourceLocation) -> str:
    try:
        if cell := find_cell_line(*location):
            line = cell.text.strip()
        else:
            lines = location.file.read_text("utf-8-sig", "replace").split("\n")
            line = lines[location.line - 1].strip()
    except OSError, IndexError:
        return ""
    # A control character would be interpreted by the terminal.
    quoted = "".join(c if c.isprintable() else " " for c in line[:_MAX_QUOTED_LENGTH])
    return quoted + "…" * (len(line) > _MAX_QUOTED_LENGTH)


class BuildError(Exception):
    """One or more diagnostics, shown to the author with no traceback."""

    def __init__(
        self, cause: str | Iterable[Diagnostic], location: SourceLocation | None = None
    ) -> None:
        self.diagnostics = (Diagnostic(cause, location),) if isinstance(cause, str) else (*cause,)

    def __str__(self) -> str:
        return "\n".join(format_diagnostics(self.diagnostics))


class BuildWarning(BuildError):
    """A fault that can neither mislead nor leak. Its catcher shows a placeholder."""

    def __init__(self, message: str, location: SourceLocation) -> None:
        super().__init__([Diagnostic(message, location, "warning")])


def format_diagnostics(diagnostics: Iterable[Diagnostic]) -> Iterator[str]:
    """Diagnostics with the same message are one entry, which lists their locations."""
    groups: dict[Diagnostic, list[Diagnostic]] = {}
    for diagnostic in diagnostics:
        groups.setdefault(diagnostic._replace(location=None), []).append(diagnostic)
    for first, *repeats in groups.values():
        locations = [str(repeat.location) for repeat in repeats if repeat.location]
        listed = ", ".join(locations[:_MAX_LISTED_LOCATIONS])
        if (omitted_count := len(locations) - _MAX_LISTED_LOCATIONS) > 0:
            listed += f" and {omitted_count} more"
        yield f"{first}\n  Also at {listed}" if listed else str(first)


class DiagnosticCollector:
    """Accumulates diagnostics, so that one build reports all of them."""

    def __init__(self, diagnostics: Iterable[Diagnostic] = ()) -> None:
        self._diagnostics = list(diagnostics)

    def add_error(self, message: str, location: SourceLocation | None) -> None:
        self._diagnostics.append(Diagnostic(message, location))

    def add_warning(self, message: str, location: SourceLocation | None) -> None:
        self._diagnostics.append(Diagnostic(message, location, "warning"))

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._diagnostics += diagnostics

    @contextmanager
    def catch_errors(self) -> Iterator[None]:
        try:
            yield
        except BuildError as error:
            self.extend(error.diagnostics)

    def get_diagnostics(self) -> tuple[Diagnostic, ...]:
        """Without duplicates, sorted by file and line."""
        unique = dict.fromkeys(self._diagnostics)
        return tuple(sorted(unique, key=lambda diagnostic: diagnostic.location or ()))

    def raise_errors(self) -> None:
        if errors := [d for d in self.get_diagnostics() if d.severity == "error"]:
            raise BuildError(errors)


def format_suggestion(name: str, known_names: Iterable[str]) -> str:
    """A sentence to append to an error about the unknown `name`, or ""."""
    known_names = sorted(known_names)
    if matches := difflib.get_close_matches(name, known_names, n=1):
        return f" Did you mean {matches[0]!r}?"
    is_short = 0 < len(known_names) <= _MAX_LISTED_NAMES
    return f" Choose from: {', '.join(known_names)}." if is_short else ""
