"""Writes a site so that it works at every moment, and changes only files that a build wrote."""

from collections.abc import Mapping, Set
from contextlib import suppress
from pathlib import Path

from lecturepages.execution.dependencies import DATA_DIRECTORIES
from lecturepages.readers.file_scan import STATIC_DIRECTORY, scan_course
from lecturepages.site.destinations import INSTRUCTOR_MARKER, validate_destination
from lecturepages.support.cache import compute_digest
from lecturepages.support.diagnostics import BuildError, DiagnosticCollector
from lecturepages.support.files import get_temporary_path, write_atomically
from lecturepages.support.manifest import read_manifest, write_manifest

_SOURCE_DIRECTORIES = (STATIC_DIRECTORY, "templates", *DATA_DIRECTORIES)


def write_site(files: Mapping[str, bytes], output_directory: Path, source: Path) -> None:
    out = output_directory.resolve()
    _validate_output_directory(out, source.resolve())
    validate_destination(output_directory, is_instructor=INSTRUCTOR_MARKER in files)
    recorded = read_manifest(out)
    unchanged = {path for path, data in files.items() if _has_content(out / path, data)}
    # A file that the author has replaced since the last build is theirs.
    owned = {
        path
        for path, checksums in recorded.items()
        if path in unchanged or _is_build_output(out / path, checksums)
    }
    changed = [path for path in files if path not in unchanged]
    for path in changed:
        if (out / path).exists(follow_symlinks=False) and not _is_among(out, path, owned):
            raise BuildError(
                f"{out / path} was not written by a build, and would be replaced. "
                "Move it, or choose another directory with --out."
            )
    # An author's file that equals the build's is used, but stays theirs.
    checksums = {
        path: {_compute_checksum(data)}
        for path, data in files.items()
        if path not in unchanged or _is_among(out, path, owned)
    }
    # Recorded first, so that the next build can clean up if this one is interrupted.
    pending = {
        path: recorded[path] | checksums.get(path, set()) for path in owned if recorded[path]
    }
    write_manifest(out, checksums | {path: set() for path in owned} | pending)
    # A page changes only once everything that it may link to exists.
    for path in sorted(changed, key=lambda path: (path.endswith(".html"), (out / path).exists())):
        write_atomically(out / path, files[path])
    for path in recorded:
        get_temporary_path(out / path).unlink(missing_ok=True)
    for path in sorted(owned - files.keys(), key=lambda path: not path.endswith(".html")):
        if not _is_among(out, path, files.keys()):
            (out / path).unlink(missing_ok=True)
        for directory in Path(path).parents[:-1]:
            with suppress(OSError):  # It is not empty.
                (out / directory).rmdir()
    write_manifest(out, checksums)


def _validate_output_directory(out: Path, source: Path) -> None:
    holds_sources = source.is_relative_to(out)
    if not holds_sources and out.is_relative_to(source):
        files = scan_course(source, DiagnosticCollector())
        holds_sources = out.relative_to(source).parts[0] in _SOURCE_DIRECTORIES or any(
            file.suffix.lower() in (".md", ".py") and file.is_relative_to(out)
            for file in (files.public | files.private).values()
        )
    if holds_sources:
        raise BuildError(f"{out} holds the course's sources. Choose another directory with --out.")


def _compute_checksum(data: bytes) -> str:
    """Line endings are ignored, as git may convert them in a site that is committed."""
    return compute_digest(data.replace(b"\r\n", b"\n"))


def _is_build_output(file: Path, checksums: Set[str]) -> bool:
    if not file.exists(follow_symlinks=False):
        return True
    is_regular = file.is_file(follow_symlinks=False)
    return is_regular and (not checksums or _compute_checksum(file.read_bytes()) in checksums)


def _is_among(out: Path, path: str, paths: Set[str]) -> bool:
    """On Windows and macOS, a path that differs only in letter case names the same file."""
    return path in paths or any(
        other.lower() == path.lower() and _is_same_file(out / path, out / other) for other in paths
    )


def _is_same_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)


def _has_content(file: Path, data: bytes) -> bool:
    return file.is_file() and file.stat().st_size == len(data) and file.read_bytes() == data
