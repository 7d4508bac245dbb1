"""The level of the band in which a closed mouth lets voice through."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from autopreasp.features.spectra import MILLISECOND, RATE, unit_window
from autopreasp.records import Audio

_HERTZ = np.arange(100, 401, 50)
_WINDOW, _STEP_MS = 25 * MILLISECOND, 4
_WAVES = np.exp(2j * np.pi * np.outer(np.arange(_WINDOW), _HERTZ) / RATE) * unit_window(_WINDOW)[:, None]
_BASIS = np.hstack([_WAVES.real, _WAVES.imag]).astype(np.float32)


def murmur_level(audio: Audio, times: NDArray[np.float64]) -> NDArray[np.float64]:
    """In decibels, at each of `times`, which are in order."""
    own = audio.between(times[0], times[-1])
    padded = np.pad(own.samples, _WINDOW // 2, "reflect")
    frames = np.ascontiguousarray(sliding_window_view(padded, _WINDOW)[:: _STEP_MS * MILLISECOND])
    levels = 10 * np.log10(np.square(frames @ _BASIS).sum(axis=1) + 1e-20)
    return np.interp(times, own.start + np.arange(len(levels)) * _STEP_MS / 1000, levels)
