"""The user's cache of downloads and slow results, keyed by their inputs."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import platformdirs

_CHECKSUMS = ".checksums"


def compute_digest(*parts: str | bytes) -> str:
    combined = hashlib.sha256()
    for part in parts:
        combined.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return combined.hexdigest()[:16]


def digest_files(files: Iterable[Path]) -> str:
    return compute_digest(*(*(file.name, file.read_bytes()) for file in sorted(files)))


def get_cached_directory(
    kind: str,
    key: str,
    populate: Callable[[Path], object],
    is_current: Callable[[Path], bool] = lambda _: True,
) -> Path:
    """A directory written by `populate`, created atomically.

    It is created again if it is corrupt, or if `is_current` rejects it.
    """
    root = Path(os.environ.get("LECTUREPAGES_CACHE") or platformdirs.user_cache_dir("lecturepages"))
    directory = root.resolve() / kind / key

    def is_valid() -> bool:
        return _verify_checksums(directory) and is_current(directory)

    if is_valid():
        return directory
    directory.parent.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix="partial-", dir=directory.parent))
    try:
        (new_entry := staging / "new").mkdir()
        populate(new_entry)
        _write_checksums(new_entry)
        if directory.exists() and not is_valid():
            directory.rename(staging / "invalid")
        new_entry.rename(directory)
    except OSError:
        if not is_valid():  # Otherwise a concurrent build has created the entry.
            raise
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return directory


def get_cached_bytes(kind: str, key: str, compute: Callable[[], bytes]) -> bytes:
    directory = get_cached_directory(kind, key, lambda new: (new / "result").write_bytes(compute()))
    return (directory / "result").read_bytes()


def _write_checksums(directory: Path) -> None:
    checksums = {
        file.relative_to(directory).as_posix(): compute_digest(file.read_bytes())
        for file in directory.rglob("*")
        if file.is_file()
    }
    (directory / _CHECKSUMS).write_text(json.dumps(checksums), encoding="utf-8")


def _verify_checksums(directory: Path) -> bool:
    try:
        checksums = dict(json.loads((directory / _CHECKSUMS).read_bytes()))
        return all(
            compute_digest((directory / name).read_bytes()) == checksum
            for name, checksum in checksums.items()
        )
    except OSError, ValueError, TypeError:
        return False
