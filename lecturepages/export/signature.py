"""A checksum at the end of each export, by which a later export knows that it may replace it."""

from pathlib import Path

from lecturepages.support.cache import compute_digest


def _format_signature(content: bytes, is_instructor: bool = False) -> bytes:
    """It differs for the instructor's export, so that neither kind replaces the other."""
    content += b"instructor" * is_instructor
    return f"\n<!-- lecturepages export {compute_digest(content)} -->\n".encode()


_SIGNATURE_LENGTH = len(_format_signature(b""))


def sign_export(data: bytes, suffix: str, is_instructor: bool) -> bytes:
    if suffix == ".zip":  # An archive ends with the length of its comment, which then follows.
        data = data[:-2] + _SIGNATURE_LENGTH.to_bytes(2, "little")
    return data + _format_signature(data, is_instructor)


def is_unmodified_export(file: Path, is_instructor: bool) -> bool:
    if not file.is_file(follow_symlinks=False):
        return False
    data = file.read_bytes()
    return data[-_SIGNATURE_LENGTH:] == _format_signature(data[:-_SIGNATURE_LENGTH], is_instructor)
