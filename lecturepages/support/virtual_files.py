"""Python modules that the build treats as files of the course, although they are not on disk."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from lecturepages.support.diagnostics import BuildError, SourceLocation


class VirtualFile(Path):
    """A path with its own content. `line_locations` gives the origin of each line."""

    def __init__(self, path: Path, text: str, line_locations: Sequence[SourceLocation]) -> None:
        super().__init__(path)
        self.text, self.line_locations = text, line_locations

    def with_segments(self, *segments: str | PathLike[str]) -> Path:  # type: ignore[override]
        """A derived path, such as `parent`, is an ordinary one."""
        return Path(*segments)

    def read_bytes(self) -> bytes:
        return self.text.encode()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, VirtualFile) and (str(self), self.text) == (str(other), other.text)

    def __hash__(self) -> int:
        return hash((str(self), self.text))


def locate_line(file: Path, line: int = 1) -> SourceLocation:
    """Where the author wrote that line of `file`."""
    if isinstance(file, VirtualFile):
        return file.line_locations[min(line, len(file.line_locations)) - 1]
    return SourceLocation(file, line)


def relocate_error(error: BuildError, files: Iterable[Path]) -> BuildError:
    """Move each diagnostic in one of the virtual `files` to the origin of its line."""
    virtual_files = {str(file): file for file in files if isinstance(file, VirtualFile)}
    return BuildError(
        diagnostic._replace(location=locate_line(file, location.line))
        if (location := diagnostic.location) and (file := virtual_files.get(str(location.file)))
        else diagnostic
        for diagnostic in error.diagnostics
    )
