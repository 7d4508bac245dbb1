"""Measures of aspiration and of a burst. Each is None where it cannot be had."""

import numpy as np
import parselmouth

from autopreasp.records import Audio, Interval

LOWEST_HZ, HIGHEST_HZ = 500, 12_000  # above voice and hum, and as far as speech has energy
_SKIRT_HZ = 250
_SHORTEST = 0.003  # seconds
_AROUND = 0.01  # seconds


def _samples(audio: Audio, part: Interval) -> np.ndarray | None:
    samples = audio.between(part.start, part.end).samples
    return samples if len(samples) >= _SHORTEST * audio.rate and samples.any() else None


def _band(audio: Audio, part: Interval) -> np.ndarray | None:
    """Filtered between mirror images of itself, so that a loud vowel beside it cannot ring on into it."""
    samples, margin = _samples(audio, part), round(_AROUND * audio.rate)
    if samples is None:
        return None
    padded = parselmouth.Sound(np.pad(samples.astype(float), margin, "reflect", reflect_type="odd"), audio.rate)
    top = HIGHEST_HZ if audio.rate > 2 * HIGHEST_HZ else 0  # which Praat takes for no limit
    return parselmouth.praat.call(padded, "Filter (pass Hann band)", LOWEST_HZ, top, _SKIRT_HZ).values[
        0, margin:-margin
    ]


def zero_crossings(audio: Audio, part: Interval) -> float | None:
    """In a second, upward and downward."""
    samples = _band(audio, part)
    return None if samples is None else np.count_nonzero(np.diff(samples > 0)) * audio.rate / (len(samples) - 1)


def relative_level(audio: Audio, part: Interval, reference: Interval) -> float | None:
    own, other = _samples(audio, part), _samples(audio, reference)
    if own is None or other is None:
        return None
    return float(10 * np.log10(np.square(own, dtype=float).mean() / np.square(other, dtype=float).mean()))


def moments(audio: Audio, part: Interval) -> tuple[float | None, ...]:
    """The power spectrum's centre of gravity, standard deviation, skewness and excess kurtosis."""
    samples = _band(audio, part)
    if samples is None:
        return (None,) * 4
    spectrum = parselmouth.Sound(samples * np.hamming(len(samples)), audio.rate).to_spectrum()
    return (
        spectrum.get_centre_of_gravity(),
        spectrum.get_standard_deviation(),
        spectrum.get_skewness(),
        spectrum.get_kurtosis(),
    )
