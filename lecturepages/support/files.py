"""Reading and writing single files."""

import io
import unicodedata
from collections.abc import Mapping
from pathlib import Path
lazy import zipfile

import pycore
from lecturepages.support.diagnostics import BuildError, SourceLocation

PYCORE = Path(pycore.__file__).parent
MAX_SOURCE_BYTES = 5_000_000


def read_text(file: Path) -> str:
    if (size := file.stat().st_size) > MAX_SOURCE_BYTES:
        message = f"{file} has {size:,} bytes; the limit is {MAX_SOURCE_BYTES:,}. Split it."
        raise BuildError(message)
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        location = SourceLocation(file, error.object[: error.start].count(b"\n") + 1)
        raise BuildError("This is not UTF-8 text. Save it as UTF-8.", location) from None


def get_modification_time(file: Path) -> int:
    """In nanoseconds, or 0 if there is no such file."""
    return file.stat().st_mtime_ns if file.is_file() else 0


def normalize_name(name: str) -> str:
    """macOS stores file names decomposed (NFD), while authors type them composed (NFC)."""
    return unicodedata.normalize("NFC", name)


def write_atomically(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    temporary_file = get_temporary_path(file)
    try:
        temporary_file.write_bytes(data)
        temporary_file.replace(file)
    finally:
        temporary_file.unlink(missing_ok=True)


def get_temporary_path(file: Path) -> Path:
    return file.with_name(f".{file.name}.partial")


def create_zip(files: Mapping[str, bytes]) -> bytes:
    """The archive has no timestamps, so the same `files` always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16  # A regular, world-readable file.
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=9)
    return buffer.getvalue()
