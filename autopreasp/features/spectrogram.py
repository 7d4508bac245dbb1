"""A broad-band spectrogram to look at, with Praat's usual pre-emphasis and a 5 ms window."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

RATE = 16_000
_WINDOW, _STEP, _RANGE_DB = np.hanning(112), 16, 60


def spectrogram(samples: NDArray[np.float32]) -> NDArray[np.float64]:
    """Frequencies (0 to 8 kHz) by milliseconds, from 0 for quiet to 1 for the loudest."""
    padded = np.pad(np.nan_to_num(samples), len(_WINDOW) // 2 + 1)
    frames = sliding_window_view(padded[1:] - 0.95 * padded[:-1], len(_WINDOW))[::_STEP]
    decibels = 20 * np.log10(np.abs(np.fft.rfft(frames * _WINDOW, 256)).T + 1e-12)
    return np.clip(1 + (decibels - max(decibels.max(), -150)) / _RANGE_DB, 0, 1)
