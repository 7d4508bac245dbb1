"""The aligner's input: a log mel spectrum for every 10 ms of 16 kHz audio."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from autopreasp.features.spectra import MILLISECOND, Frames, mel_filters, unit_window

FRAME_MS = 10
BANDS = 40
FLOOR = 1e-6  # of the speech level
_WINDOW_MS, _FFT = 25, 512
_SPEECH_PERCENTILE = 98  # of frame energy: a loud vowel, and not the one click
_RUMBLE_BANDS = 2

_WINDOW = unit_window(_WINDOW_MS * MILLISECOND)
_FILTERS = mel_filters(_FFT, BANDS, 80)


def mel_power(samples: Frames) -> Frames:
    """Frames by `BANDS`, relative to the level of the speech. Frame `i` is centred on millisecond `10 i + 5`."""
    step, margin = FRAME_MS * MILLISECOND, (_WINDOW_MS - FRAME_MS) * MILLISECOND // 2
    count = max(round(len(samples) / step), 1)
    padded = np.pad(samples - samples.sum() / max(len(samples), 1), (margin, margin + step))
    frames = sliding_window_view(padded, len(_WINDOW))[::step][:count]
    power = np.square(np.abs(np.fft.rfft(frames * _WINDOW, _FFT, norm="ortho"))) @ _FILTERS
    level = np.percentile(power[:, _RUMBLE_BANDS:].mean(axis=1), _SPEECH_PERCENTILE)
    return (power / (level + 1e-20)).astype(np.float32)


def compressed(power: Frames) -> Frames:
    """On the scale that the network takes: about -2 for silence and 2 for a vowel's formants."""
    return (np.log(power + np.float32(FLOOR)) + 6) / 4
