"""Content-addressed files, so that no cache can serve old content under a new name."""

import json
from typing import NamedTuple

from lecturepages.support.cache import compute_digest

ASSET_DIRECTORY = "assets"


class Asset(NamedTuple):
    name: str
    data: bytes

    @property
    def path(self) -> str:
        return f"{ASSET_DIRECTORY}/{self.name}"


def create_asset(name: str, content: str | bytes) -> Asset:
    data = content.encode() if isinstance(content, str) else content
    stem, _, suffixes = name.partition(".")
    return Asset(f"{stem}-{compute_digest(data)[:10]}.{suffixes}", data)


def format_payload_script(value: object) -> str:
    """`value` as a classic script, the only kind of file that a `file://` page can read."""
    return f"document.currentScript.payload={json.dumps(value, separators=(',', ':'))}"
