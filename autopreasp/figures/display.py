"""How a token is shown, in a plot or in the report: which stretch, its spectrogram, and the spans' colours."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from autopreasp.io.sound import Recording
from autopreasp.measuring.channels import speaker_channels
from autopreasp.records import Audio, Measurement
from autopreasp.tiers.layers import spans_of

RATE = 16_000
COLOURS = {
    "breathy": "#E69F00",
    "pre-aspiration": "#D55E00",
    "closure": "#0072B2",
    "voiced closure": "#56B4E9",
    "voiceless closure": "#0072B2",
    "VOT": "#009E73",
    "prevoicing": "#CC79A7",
}
_WINDOW, _STEP, _RANGE_DB = np.hanning(112), 16, 60


def view_of(measurement: Measurement) -> tuple[float, float]:
    intervals = [measurement.token.phone, *spans_of(measurement)]
    start = min(interval.start for interval in intervals)
    return start - 0.12, min(max(interval.end for interval in intervals), start + 2) + 0.1


def excerpt(
    recording: Recording, measurement: Measurement, everyone: Sequence[Measurement], channel: int | None = None
) -> Audio:
    """The sound around a token, from the channel that its speaker was measured on."""
    channels = speaker_channels(recording, [other.token for other in everyone], channel)
    return recording.read(*view_of(measurement), RATE, channels[measurement.token.speaker])


def spectrogram(samples: NDArray[np.float32]) -> NDArray[np.float64]:
    """Broad-band, pre-emphasised: frequencies (0 to 8 kHz) by milliseconds, from 0 (quiet) to 1 (the loudest)."""
    padded = np.pad(np.nan_to_num(samples), len(_WINDOW) // 2 + 1)
    frames = sliding_window_view(padded[1:] - 0.95 * padded[:-1], len(_WINDOW))[::_STEP]
    decibels = 20 * np.log10(np.abs(np.fft.rfft(frames * _WINDOW, 256)).T + 1e-12)
    return np.clip(1 + (decibels - max(decibels.max(), -150)) / _RANGE_DB, 0, 1)
