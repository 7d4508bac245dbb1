"""How long a sound holds its partials. Notes do, and the harmonics of speech glide away within a syllable."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from autopreasp.records import Audio

_FRAME, _HOP = 2048, 512  # samples at 16 kHz: fine enough to part a low voice's harmonics
_BINS = slice(40, 450)  # 310 to 3,500 Hz, above the strong harmonics of mains hum
_ENVELOPE_BINS = 9
_LAG_FRAMES = 7  # 224 ms, about a syllable
_AROUND = 1.5  # seconds on each side


def steadiness(audio: Audio, times: list[float]) -> list[float]:
    """Around each time, the correlation of the spectrum's peaks with those a syllable later, weighted by loudness."""
    if not times or len(audio.samples) <= _FRAME + _HOP * _LAG_FRAMES:
        return [0.0] * len(times)
    frames = sliding_window_view(audio.samples, _FRAME)[::_HOP] * np.hanning(_FRAME).astype(np.float32)
    power = np.square(np.abs(np.fft.rfft(frames)[:, _BINS]))
    levels = np.log(power + 1e-12)
    envelope = sliding_window_view(np.pad(levels, ((0, 0), (_ENVELOPE_BINS // 2,) * 2), "edge"), _ENVELOPE_BINS, 1)
    peaks = np.maximum(levels - envelope.mean(axis=2), 0)
    peaks -= peaks.mean(axis=1, keepdims=True)
    peaks /= np.linalg.norm(peaks, axis=1, keepdims=True) + 1e-9
    alike, loudness = (peaks[_LAG_FRAMES:] * peaks[:-_LAG_FRAMES]).sum(axis=1), np.sqrt(power.sum(axis=1))
    weights = np.maximum(loudness[_LAG_FRAMES:], loudness[:-_LAG_FRAMES])
    clock = audio.start + (_HOP * (np.arange(len(alike)) + _LAG_FRAMES / 2) + _FRAME / 2) / audio.rate
    near = (slice(*clock.searchsorted((time - _AROUND, time + _AROUND))) for time in times)
    return [float(alike[part] @ weights[part] / (weights[part].sum() + 1e-12)) for part in near]
