"""A sound."""

import struct

import numpy as np
from numpy.typing import ArrayLike

from pycore.plot._arrays import convert_numbers

_MAX_SAMPLE_COUNT = 3_000_000


class Audio:
    """A sound, with a player.

    Parameters
    ----------
    samples : array-like of shape (n_samples,) or (2, n_samples)
        The signal, from -1 to 1. A louder one is scaled down, and never clipped.
    rate : int, default=44100
        Samples per second.
    label : str, default=""
        The text beside the player.

    Examples
    --------
    >>> Audio([0.0] * 4000, rate=8000).duration
    0.5
    """

    def __init__(self, samples: ArrayLike, rate: float = 44_100, *, label: str = "") -> None:
        signal = convert_numbers(samples, "Audio: samples")
        signal = signal.T if signal.ndim == 2 and len(signal) <= 2 else signal
        if not signal.size or not signal.ndim or signal.shape[1:] not in ((), (1,), (2,)):
            expected = "(n_samples,) or (2, n_samples)"
            raise ValueError(f"Audio: samples has shape {np.shape(samples)}, not {expected}.")
        if signal.size > _MAX_SAMPLE_COUNT:
            limit = f"the limit is {_MAX_SAMPLE_COUNT:,}"
            raise ValueError(f"Audio has {signal.size:,} samples; {limit}. Shorten it.")
        if not 3000 <= rate <= 192_000:
            raise ValueError(f"Audio: rate={rate} must be from 3000 to 192000, as browsers need.")
        self.rate, self.label, self.duration = round(rate), str(label), len(signal) / rate
        self.undefined_count = int(np.isnan(signal).sum())
        signal = np.nan_to_num(signal).reshape(len(signal), -1)
        self.samples = signal / max(1, np.abs(signal).max())


def encode_wav(audio: Audio) -> bytes:
    """16-bit PCM. The `wave` module would be one more download."""
    data = (audio.samples * 32767).round().astype("<i2").tobytes()
    channel_count, rate = audio.samples.shape[1], audio.rate
    block_size = 2 * channel_count
    header = struct.pack("<HHIIHH", 1, channel_count, rate, rate * block_size, block_size, 16)
    chunks = b"WAVEfmt " + _add_length(header) + b"data" + _add_length(data)
    return b"RIFF" + _add_length(chunks)


def _add_length(data: bytes) -> bytes:
    return struct.pack("<I", len(data)) + data
