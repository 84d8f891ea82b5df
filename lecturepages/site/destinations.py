"""Keeps the instructor's outputs and the public ones apart."""

from pathlib import Path

from lecturepages.support.diagnostics import BuildError
from lecturepages.support.manifest import MANIFEST, read_manifest

PUBLIC_SITE, INSTRUCTOR_SITE = Path("dist"), Path("dist-instructor")
PUBLIC_EXPORTS, INSTRUCTOR_EXPORTS = Path("exports"), Path("exports/instructor")
INSTRUCTOR_MARKER = ".lecturepages-instructor"
INSTRUCTOR_FILES = frozendict({INSTRUCTOR_MARKER: b"", ".gitignore": b"*\n"})
"""Part of every instructor site, so that git ignores it wherever it is written."""


def validate_destination(destination: Path, is_instructor: bool) -> None:
    """Refuses a file or directory that is inside, or contains, a site of the other kind."""
    path = destination.resolve()
    reserved = [PUBLIC_SITE] if is_instructor else [INSTRUCTOR_SITE, INSTRUCTOR_EXPORTS]
    conflicts = [directory for directory in reserved if path.is_relative_to(directory.resolve())]
    nested = (file.parent for name in (MANIFEST, INSTRUCTOR_MARKER) for file in path.rglob(name))
    conflicts += (
        directory
        for directory in (*path.parents, *nested)
        if _is_instructor_site(directory) is (not is_instructor)
    )
    if conflicts:
        kind, other = ("instructor", "public") if is_instructor else ("public", "instructor")
        raise BuildError(
            f"{conflicts[0]} is for {other} output, so {kind} output cannot be written to "
            f"{destination}. Choose another --out."
        )


def _is_instructor_site(directory: Path) -> bool | None:
    """None if it holds no site. An interrupted build may have only its manifest."""
    if (directory / INSTRUCTOR_MARKER).exists():
        return True
    return INSTRUCTOR_MARKER in paths if (paths := read_manifest(directory)) else None
