"""The file control, and the worker's store of uploaded bytes."""

import binascii
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pycore.demo.controls import Control
from pycore.errors import DataError
from pycore.translation import translate

if TYPE_CHECKING:
    from pycore._messages import FileChunk

# These packages are downloaded only for a file that starts with the given bytes.
_SIGNATURES = {"python_calamine": "PK\x03\x04"}


class Upload:
    """The value of a `File` control. It is hashed by identity, so it is a cheap cache key.

    Parameters
    ----------
    upload_id : str
        "SERIAL:SIZE", with the size in bytes.
    data : bytes
        The file's contents.

    Examples
    --------
    >>> Upload("1:3", b"x,y").data
    b'x,y'
    """

    def __init__(self, upload_id: str, data: bytes) -> None:
        self.upload_id, self.data = upload_id, data


_partial_uploads: dict[str, bytearray] = {}
_uploads: dict[str, Upload] = {}


def store_upload(slot: str, upload_id: str, data: bytes) -> None:
    """Store a file, replacing any previous one in `slot`.

    Parameters
    ----------
    slot : str
        The key of one `File` control on the page.
    upload_id : str
        "SERIAL:SIZE", with the size in bytes.
    data : bytes
        The file's contents.

    Examples
    --------
    >>> store_upload("example", "1:3", b"x,y")
    >>> File("Data").parse("1:3").data
    b'x,y'
    >>> _ = discard_upload("example")
    """
    _uploads[slot] = Upload(upload_id, data)


def discard_upload(slot: str) -> str:
    """Delete the file in `slot`. The page calls this when the user closes the file.

    Parameters
    ----------
    slot : str
        The key of one `File` control on the page.

    Returns
    -------
    str
        Always empty: the worker's protocol requires a string.

    Examples
    --------
    >>> discard_upload("example")
    ''
    """
    if upload := _uploads.pop(slot, None):
        upload.data = b""  # Free the bytes: a demo's cache may still hold the Upload as a key.
    return ""


def receive_chunk(request: str) -> str:
    """Append a chunk to its upload, and store the file after the last chunk.

    The chunks of one file arrive in order, but two files can be interleaved.

    Parameters
    ----------
    request : str
        An `FileChunk`, as JSON.

    Returns
    -------
    str
        Always empty: the worker's protocol requires a string.

    Examples
    --------
    >>> chunk = {"slot": "example", "ticket": "1:3", "at": 0, "last": True, "base64": "eCx5"}
    >>> _ = receive_chunk(json.dumps(chunk))
    >>> File("Data").parse("1:3").data
    b'x,y'
    >>> _ = discard_upload("example")
    """
    chunk: FileChunk = json.loads(request)
    upload_id = chunk["ticket"]
    buffer = _partial_uploads.setdefault(upload_id, bytearray())
    buffer[chunk["at"] :] = binascii.a2b_base64(chunk["base64"])
    if chunk["last"]:
        store_upload(chunk["slot"], upload_id, bytes(buffer))
        del _partial_uploads[upload_id]
    return ""


class File(Control[Upload | None]):
    """A file from the user's device. Its value is an `Upload`, or None.

    Only the upload's ID is serialised, so the file's contents never enter a URL.

    Parameters
    ----------
    label : str
        The text beside the control.
    accept : str, default=""
        The input's `accept` attribute, such as ".csv,.xlsx".
    packages : sequence of str, default=()
        The packages to download, with the rest of the standard library, when a file is chosen.
    most_bytes : int, default=100000000
        The size limit. A larger file is rejected without being read.
    group : str, default=""
        The title of a collapsible section. Controls with the same group share it.

    Examples
    --------
    >>> File("Data", accept=".csv").parse("") is None
    True
    """

    kind = "file"

    def __init__(
        self,
        label: str,
        *,
        accept: str = "",
        packages: Sequence[str] = (),
        most_bytes: int = 100_000_000,
        group: str = "",
    ) -> None:
        super().__init__(label, None, group)
        self.accept, self.most_bytes = accept, most_bytes
        self.packages = {name: _SIGNATURES.get(name, "") for name in packages}

    def parse(self, text: str) -> Upload | None:
        if not text:
            return None
        size = text.partition(":")[2][:20]
        if size.isdecimal() and int(size) > self.most_bytes:
            raise DataError(
                translate(
                    "This file is larger than the limit of {megabytes:g} MB.",
                    megabytes=self.most_bytes / 1e6,
                )
            )
        for upload in _uploads.values():
            if upload.upload_id == text:
                return upload
        raise DataError(translate("This file could not be opened. Choose it again."))

    def write(self, value: Upload | None) -> str:
        return value.upload_id if value else ""
