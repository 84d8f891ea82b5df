"""Cells import this as `IPython.display`. IPython itself is large, and needs a kernel."""

from pathlib import Path
from typing import Any

import numpy as np

from pycore._cells.outputs import clear_output, display, format_data_url
from pycore.plot import audio

__all__ = ["HTML", "SVG", "Audio", "Image", "Latex", "Markdown", "Math", "clear_output", "display"]


class _DisplayObject:
    def __init__(self, data: Any = None, filename: Any = None, **_options: object) -> None:
        self.data = Path(filename).read_text(encoding="utf-8") if filename else data

    def __repr__(self) -> str:
        return f"<IPython.display.{type(self).__name__} object>"


class HTML(_DisplayObject):
    def _repr_html_(self) -> object:
        return self.data


class Markdown(_DisplayObject):
    def _repr_markdown_(self) -> object:
        return self.data


class Latex(_DisplayObject):
    def _repr_latex_(self) -> object:
        return self.data


class Math(_DisplayObject):
    def _repr_latex_(self) -> str:
        return f"$${self.data.strip('$')}$$"


class SVG(_DisplayObject):
    def _repr_svg_(self) -> object:
        is_path = isinstance(self.data, Path) or str(self.data).endswith(".svg")
        return Path(self.data).read_bytes() if is_path else self.data


class Image(_DisplayObject):
    def __init__(self, data: Any = None, filename: Any = None, **_options: object) -> None:
        self.data = data if isinstance(data, bytes) else Path(filename or data).read_bytes()

    def _repr_png_(self) -> object:
        return self.data  # A browser detects the format of a raster image from its bytes.


class Audio(_DisplayObject):
    def __init__(
        self,
        data: Any = None,
        filename: Any = None,
        rate: float | None = None,
        normalize: bool = True,
        **_options: object,
    ) -> None:
        if filename or isinstance(data, str | Path):
            data = Path(filename or data).read_bytes()
        self.data: bytes = data if isinstance(data, bytes) else _encode_wav(data, rate, normalize)

    def _repr_html_(self) -> str:
        return f'<audio controls src="{format_data_url("audio/wav", self.data)}"></audio>'


def _encode_wav(data: Any, rate: float | None, normalize: bool) -> bytes:
    if rate is None:
        raise ValueError("rate must be given when data is an array.")
    samples = np.real(data)
    peak = (np.abs(samples).max() if normalize else 1) or 1
    return audio.encode_wav(audio.Audio(samples / peak, round(rate)))
