"""Pitch and voice quality of short stretches, by Praat's analyses. Each is None where it cannot be had."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import parselmouth
from numpy.typing import NDArray
from parselmouth.praat import call

from autopreasp.records import Audio, Interval

_STEP, _FIRST_PASS_STEP = 0.005, 0.025  # seconds between pitch frames
_PERIODS_IN_A_WINDOW = 3  # as Praat's autocorrelation method needs
_FLOOR_OF_Q1, _CEILING_OF_Q3 = 0.75, 2.0  # above most creak, and with room for a rise of an octave
_FEWEST_FRAMES = 3
_HARMONIC_WITHIN = 0.15  # of the pitch, on either side
_PADDED = 0.25  # seconds, for a bin every 4 Hz
_AUDIBLE_DB = 15  # below a vowel's loudest frame


class PitchRange(NamedTuple):
    floor: float = 60.0
    ceiling: float = 600.0


class Track(NamedTuple):
    times: NDArray[np.float64]
    hertz: NDArray[np.float64]  # 0 where there is no pitch

    def within(self, part: Interval) -> "Track":
        inside = (self.times >= part.start) & (self.times <= part.end)
        return Track(self.times[inside], self.hertz[inside])

    @property
    def voiced(self) -> NDArray[np.float64]:
        return self.hertz[self.hertz > 0]


def pitch_track(audio: Audio, limits: PitchRange, step: float = _STEP) -> Track:
    if audio.end - audio.start <= _PERIODS_IN_A_WINDOW / limits.floor + _STEP:
        return Track(np.zeros(0), np.zeros(0))
    pitch = parselmouth.Sound(audio.samples.astype(float), audio.rate, audio.start).to_pitch(step, *limits)
    return Track(pitch.xs(), pitch.selected_array["frequency"])


def range_of(speech: Iterable[Audio]) -> PitchRange:
    """A speaker's, from the quartiles of a first pass with wide limits."""
    hertz = np.concatenate([[], *(pitch_track(audio, PitchRange(), _FIRST_PASS_STEP).voiced for audio in speech)])
    if len(hertz) < _FEWEST_FRAMES:
        return PitchRange()
    low, high = np.percentile(hertz, (25, 75)).tolist()
    return PitchRange(_FLOOR_OF_Q1 * low, _CEILING_OF_Q3 * high)


def pitch_in(track: Track, part: Interval) -> float | None:
    voiced = track.within(part).voiced
    return float(np.median(voiced)) if len(voiced) >= _FEWEST_FRAMES else None


def quality(audio: Audio, track: Track, part: Interval) -> tuple[float | None, float | None]:
    """H1-H2 and the cepstral peak prominence, in decibels."""
    pitch, own = pitch_in(track, part), audio.between(part.start, part.end)
    if pitch is None or (own.end - own.start) * pitch < _PERIODS_IN_A_WINDOW:
        return None, None
    windowed = own.samples * np.hanning(len(own.samples))
    size = max(round(_PADDED * own.rate), len(windowed))
    amplitudes, ranks = np.abs(np.fft.rfft(windowed, size)), np.fft.rfftfreq(size, 1 / own.rate) / pitch
    first, second = (amplitudes[np.abs(ranks - rank) <= _HARMONIC_WITHIN].max() + 1e-20 for rank in (1, 2))
    cepstrum = call(parselmouth.Sound(windowed, own.rate).to_spectrum(), "To PowerCepstrum")
    near = pitch * (1 - _HARMONIC_WITHIN), pitch * (1 + _HARMONIC_WITHIN)
    prominence = call(cepstrum, "Get peak prominence", *near, "Parabolic", 0.001, 0, "Straight", "Least squares")
    return float(20 * np.log10(first / second)), prominence


def creak_share(audio: Audio, track: Track, part: Interval) -> float | None:
    """Of the audible frames of a voiced stretch, those that have no pitch within the speaker's range."""
    own = track.within(part)
    if len(own.times) < _FEWEST_FRAMES:
        return None
    powers = np.array(
        [np.square(audio.between(time - 2 * _STEP, time + 2 * _STEP).samples).mean() for time in own.times]
    )
    audible = powers > powers.max() * 10 ** (-_AUDIBLE_DB / 10)
    return float((own.hertz[audible] == 0).mean()) if audible.any() else None
