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
_WINDOW, _STEP, _PADDED, _RANGE_DB = 0.007, 0.001, 0.016, 60  # seconds, and decibels


def view_of(measurement: Measurement) -> tuple[float, float]:
    intervals = [measurement.token.phone, *spans_of(measurement)]
    start = min(interval.start for interval in intervals)
    return start - 0.12, min(max(interval.end for interval in intervals), start + 2) + 0.1


def excerpts(
    recording: Recording, shown: Sequence[Measurement], everyone: Sequence[Measurement], channel: int | None = None
) -> list[Audio]:
    """The sound around each token, from the channel that its speaker was measured on."""
    channels = speaker_channels(recording, [other.token for other in everyone], channel)
    return [recording.read(*view_of(each), RATE, channels[each.token.speaker]) for each in shown]


def spectrogram(samples: NDArray[np.float32], rate: int = RATE) -> NDArray[np.float64]:
    """Broad-band, pre-emphasised: frequencies (to half the rate) by milliseconds, from 0 (quiet) to 1 (the loudest)."""
    window = np.hanning(round(_WINDOW * rate))
    padded = np.pad(np.nan_to_num(samples), len(window) // 2 + 1)
    frames = sliding_window_view(padded[1:] - 0.95 * padded[:-1], len(window))[:: round(_STEP * rate)]
    decibels = 20 * np.log10(np.abs(np.fft.rfft(frames * window, round(_PADDED * rate))).T + 1e-12)
    return np.clip(1 + (decibels - max(decibels.max(), -150)) / _RANGE_DB, 0, 1)
