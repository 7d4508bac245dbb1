"""The eight acoustic features of Sheena et al. (2017), section 3.1, at every millisecond of 16 kHz audio."""

from enum import IntEnum

import numpy as np
import parselmouth
import soxr
from numpy.typing import NDArray

Frames = NDArray[np.floating]

RATE = 16_000
MILLISECOND = RATE // 1000
MARGIN_MS = 22  # of audio on either side of the frames: half of the pitch tracker's window, and a little more
STEPS_MS = (5, 10, 15)  # of the local differences

_PITCH_FLOOR, _PITCH_CEILING = 75, 500  # Hz
_PITCH_RATE = 4000  # Hz; four times as fast as the full band, whose friction only hides the voicing
_SILENCE = 0.08  # of the peak amplitude; Praat's 0.03 lets the pitch run on into the pre-aspiration
_FLOOR = 1e-9  # of the mean power, so that digital silence has a logarithm


class Feature(IntEnum):
    TOTAL = 0  # log energy
    LOW = 1  # log energy from 50 to 1000 Hz
    HIGH = 2  # log energy above 3000 Hz
    ENTROPY = 3  # Wiener entropy: 0 for a flat spectrum, negative for a peaked one
    PEAK = 4  # the power spectrum's maximum, from 6 ms before to 18 ms after the frame
    PITCH = 5  # in hundreds of Hz, which keeps it on the others' scale; 0 where there is none
    VOICING = 6
    CROSSINGS = 7


def acoustic_features(samples: Frames) -> Frames:
    """Milliseconds by `Feature`. Frame `i` is centred `MARGIN_MS + i` ms into `samples`."""
    times = np.arange(MARGIN_MS, len(samples) // MILLISECOND - MARGIN_MS + 1) / 1000
    centred = samples.astype(np.float64) - samples.mean()
    sound = parselmouth.Sound(centred / (centred.std() or 1), RATE)

    short, hertz, power = _spectra(sound, 0.005)
    total = np.log(power.sum(axis=0))
    spectral = (
        total,
        np.log(power[(hertz >= 50) & (hertz <= 1000)].sum(axis=0)),
        np.log(power[hertz > 3000].sum(axis=0)),
        np.log(power).mean(axis=0) - total + np.log(len(power)),
    )
    long, _, power = _spectra(sound, 0.025)
    peak = np.interp(times + 0.006, long, power.max(axis=0) * RATE)

    band_limited = parselmouth.Sound(soxr.resample(sound.values[0], RATE, _PITCH_RATE), _PITCH_RATE)
    track = band_limited.to_pitch_ac(
        time_step=0.001, pitch_floor=_PITCH_FLOOR, pitch_ceiling=_PITCH_CEILING, silence_threshold=_SILENCE
    )
    nearest = np.rint((times - track.x1) / track.dx).astype(int)
    pitch = track.selected_array["frequency"].take(nearest, mode="clip") / 100
    voicing = np.convolve(np.pad(pitch > 0, 2, "edge"), np.hamming(5) / np.hamming(5).sum(), "valid")

    crossed = np.cumsum(np.diff(np.signbit(centred)))
    middles, half = np.rint(times * RATE).astype(int), 5 * MILLISECOND // 2
    crossings = crossed[middles + half] - crossed[middles - half]
    return np.column_stack([*(np.interp(times, short, each) for each in spectral), peak, pitch, voicing, crossings])


def _spectra(sound: parselmouth.Sound, window: float) -> tuple[Frames, Frames, Frames]:
    """Times, frequencies, and power (frequencies by times). Praat spaces long windows by more than 1 ms."""
    spectrogram = sound.to_spectrogram(
        window, RATE / 2, 0.001, 0.5 / window, parselmouth.SpectralAnalysisWindowShape.HAMMING
    )
    return spectrogram.xs(), spectrogram.ys(), spectrogram.values + _FLOOR / RATE


def local_differences(features: Frames) -> Frames:
    """Steps by frames by features: the mean of the next `step` frames minus that of the `step` frames before."""
    reach = max(STEPS_MS)
    sums = np.cumsum(np.pad(features, ((reach + 1, reach), (0, 0)), "edge"), axis=0)
    frames = np.arange(len(features)) + reach
    differences = np.stack([(sums[frames + step] - 2 * sums[frames] + sums[frames - step]) / step for step in STEPS_MS])
    unsigned = [Feature.VOICING, Feature.CROSSINGS]
    differences[..., unsigned] = np.abs(differences[..., unsigned])
    return differences


def standardised(values: Frames, window: slice) -> Frames:
    """Every feature but pitch as a z-score within the search window. The last two axes are frames and features."""
    inside = values[..., window, :]
    mean, spread = inside.mean(axis=-2, keepdims=True), inside.std(axis=-2, keepdims=True)
    spread[spread < 1e-6] = 1
    mean[..., Feature.PITCH], spread[..., Feature.PITCH] = 0, 1
    return ((values - mean) / spread).astype(np.float32)
