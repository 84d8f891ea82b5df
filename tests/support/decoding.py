"""Finds markers in built files, through every encoding and compression that a build applies."""

import base64
import binascii
import gzip
import io
import re
import zipfile
from contextlib import suppress
from functools import cache

import brotli

_MARKER = re.compile(rb"(?:SECRET|PUBLIC)\d+X")
_BASE64 = re.compile(rb'(?:base64,|base64">|payload=")([A-Za-z0-9+/=]{8,})')
_BASE85 = re.compile(rb'embeddedAssets\.\w+\(\\"([^"\\]+)\\",(\d+)\)')
_WITH_MARKUP = bytes.maketrans(b",.:", b"&<>")


@cache
def find_markers(data):
    markers = {marker.decode() for marker in _MARKER.findall(data)}
    return frozenset(markers.union(*map(find_markers, _iter_decoded(data))))


def _iter_decoded(data):
    if data.startswith(b"PK\3\4"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        yield "\n".join(archive.namelist()).encode()
        yield from map(archive.read, archive.namelist())
        return
    if data.startswith(b"\x1f\x8b"):
        yield gzip.decompress(data)
        return
    with suppress(brotli.error):
        yield brotli.decompress(data)
    for text in _BASE64.findall(data):
        with suppress(binascii.Error):
            yield base64.b64decode(text)
    for text, size in _BASE85.findall(data):
        yield base64.b85decode(text.translate(_WITH_MARKUP))[: int(size)]
