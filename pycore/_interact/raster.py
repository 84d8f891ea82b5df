"""Encodes arrays as PNG images."""

import binascii
import struct
import zlib

import numpy as np

from pycore.plot._arrays import Array, Limits
from pycore.plot._colours import LEVEL_COUNT, create_palette

_PALETTE, _RGB, _RGBA = 3, 2, 6
_UP_FILTER = 2


def create_data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{binascii.b2a_base64(data, newline=False).decode()}"


def quantize_values(values: Array, limits: Limits) -> Array:
    """The index of each value in a palette. That of NaN is `LEVEL_COUNT`."""
    low, high = limits
    # The offset keeps the middle of the range, which is a common value, away from a tie.
    levels = (
        np.clip((values - low) * ((LEVEL_COUNT - 1) / (high - low)), 0, LEVEL_COUNT - 1) + 0.499
    )
    return np.asarray(np.where(np.isnan(levels), LEVEL_COUNT, levels), np.uint8)


def format_colours(values: Array, limits: Limits, colormap: str) -> list[str]:
    """`values` must not be NaN."""
    colours = create_palette(colormap)[quantize_values(values, limits)].tobytes()
    return [f"#{colour}" for colour in colours.hex(" ", 3).split()]


def encode_levels(levels: Array, colormap: str) -> str:
    """A data URL for a matrix of palette indices."""
    palette = _create_chunk(b"PLTE", create_palette(colormap).tobytes() + bytes(3))
    opacities = _create_chunk(b"tRNS", b"\xff" * LEVEL_COUNT + b"\0")
    return _encode_png(levels, _PALETTE, palette + opacities)


def encode_colours(channels: Array) -> str:
    """A data URL for RGB or RGBA from 0 to 1. A pixel with a NaN is transparent."""
    is_undefined = np.isnan(channels).any(axis=2)
    pixels = (np.clip(np.nan_to_num(channels), 0, 1) * 255 + 0.499).astype(np.uint8)
    if is_undefined.any():
        alpha = pixels[..., 3] if pixels.shape[2] == 4 else np.uint8(255)
        pixels = np.dstack([pixels[..., :3], alpha * ~is_undefined])
    return _encode_png(pixels, _RGBA if pixels.shape[2] == 4 else _RGB, b"")


def _encode_png(pixels: Array, colour_type: int, chunks: bytes) -> str:
    height, width = pixels.shape[:2]
    rows = pixels.reshape(height, -1)
    filtered = np.empty((height, 1 + rows.shape[1]), np.uint8)
    filtered[:, 0], filtered[0, 1:], filtered[1:, 1:] = _UP_FILTER, rows[0], rows[1:] - rows[:-1]
    header = struct.pack(">IIBBBBB", width, height, 8, colour_type, 0, 0, 0)
    png = b"\x89PNG\r\n\x1a\n" + _create_chunk(b"IHDR", header) + chunks
    png += _create_chunk(b"IDAT", zlib.compress(filtered.tobytes(), 3)) + _create_chunk(
        b"IEND", b""
    )
    return create_data_url("image/png", png)


def _create_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
