"""Images, sounds and videos that a notebook embeds, as files of the site."""

import base64
import io
import re
from urllib.parse import unquote_to_bytes

lazy import imagesize

from lecturepages.model import nodes as n
from lecturepages.readers.notebook.sanitizing import sanitize_svg
from lecturepages.support.assets import create_asset
from lecturepages.support.diagnostics import SourceLocation

SVG = "image/svg+xml"
# No other suffix is published, as a server could send it as a document.
MEDIA_SUFFIXES = frozendict(
    {SVG: "svg", "image/png": "png", "image/jpeg": "jpg", "image/jpg": "jpg"}
    | {"image/gif": "gif", "image/webp": "webp"}
    | {"audio/wav": "wav", "audio/x-wav": "wav", "audio/mpeg": "mp3", "audio/mp3": "mp3"}
    | {"audio/ogg": "ogg", "audio/flac": "flac", "audio/x-flac": "flac", "audio/mp4": "m4a"}
    | {"video/mp4": "mp4", "video/webm": "webm", "video/ogg": "ogv"}
)
_DATA_URL = re.compile(r"data:([^;,]*)([^,]*),")
_SVG_SIDE = r"""<svg[^<>]*?\s{}=["']([\d.]+)(pt|px)?["']"""


def join_text(value: object) -> str:
    """nbformat may split a text into a list of lines."""
    return "".join(map(str, value)) if isinstance(value, list) else str(value)


def decode_media(mime_type: str, value: object) -> bytes:
    """The entry of a MIME bundle. An output's SVG is text, and an attachment's may be base64."""
    text = join_text(value)
    return text.encode() if mime_type == SVG and "<" in text else base64.b64decode(text)


def create_file_url(location: SourceLocation, suffix: str, data: bytes) -> n.SiteUrl:
    return n.SiteUrl(
        location, create_asset(f"output.{suffix}", data).path, is_resource=True, data=data
    )


def create_media_url(location: SourceLocation, mime_type: str, data: bytes) -> n.SiteUrl:
    """Raises ValueError if the media cannot be published."""
    if mime_type not in MEDIA_SUFFIXES:
        raise ValueError(f"Browsers cannot show {mime_type}")
    if mime_type == SVG:
        data = sanitize_svg(data.decode(errors="replace")).encode()
    return create_file_url(location, MEDIA_SUFFIXES[mime_type], data)


def convert_data_url(url: n.Url) -> n.SiteUrl | None:
    """None for any other URL. Raises ValueError as `create_media_url` does."""
    if not (match := _DATA_URL.match(url.value)):
        return None
    data = unquote_to_bytes(url.value[match.end() :])
    data = base64.b64decode(data) if "base64" in match[2] else data
    return create_media_url(url.location, match[1].lower(), data)


def measure_image(mime_type: str, data: bytes) -> tuple[float, float] | None:
    """Its width and height in CSS pixels. Raises ValueError if a raster image is corrupt."""
    if mime_type != SVG:
        width, height = imagesize.get(io.BytesIO(data))
        if width <= 0 or height <= 0:
            raise ValueError(f"Its {mime_type} data is corrupt")
        return width, height
    start = data[:2000].decode(errors="replace")
    sides = [re.search(_SVG_SIDE.format(side), start) for side in ("width", "height")]
    lengths = [float(side[1]) * (4 / 3 if side[2] == "pt" else 1) for side in sides if side]
    return (lengths[0], lengths[1]) if len(lengths) == 2 and all(lengths) else None
