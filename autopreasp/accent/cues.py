"""Evidence beyond the paper's: how long a stop's vowel and word last, and the spectra of its release and vowel.

Each spectrum is taken against the mean of its speaker's vowels, which cancels the microphone's colour and much of
the vocal tract's size.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from autopreasp.records import Audio, Token

Vector = NDArray[np.float64]

RATE = 16_000
MARGIN = 0.02  # seconds of sound that a frame needs on either side
LONGEST_VOWEL = 0.5  # seconds; an aligner can give a vowel the pause after it
_WINDOW, _STEP, _SIZE, _BANDS, _CEPSTRA = np.hanning(400), 80, 512, 24, 8
TIMINGS, _SPECTRA = 4, 4  # the cues are VOT and three durations, then the cepstra of four spectra
# One VOT or duration says more than one cepstral coefficient, and this lets it outweigh one.
WEIGHTS = np.array([2.5, *[1.2] * (TIMINGS - 1), *[1.0] * (_SPECTRA * _CEPSTRA)])


class Voice(NamedTuple):
    """What is usual for one speaker."""

    mean: Vector  # of the cepstra of their vowels
    spread: Vector
    log_phone_seconds: float

    @classmethod
    def of(cls, vowel_cepstra: Sequence[Vector], phone_seconds: Sequence[float]) -> "Voice":
        frames = np.concatenate(vowel_cepstra)
        return cls(frames.mean(axis=0), frames.std(axis=0) + 1e-3, float(np.log(phone_seconds).mean()))


class Heard(NamedTuple):
    """One stop, before its speaker's `Voice` is known."""

    vot_ms: float
    vowel_seconds: float
    word_seconds: float
    spectra: Vector  # the release and the vowel's thirds, by cepstra

    def cues(self, voice: Voice) -> Vector:
        """In the order of `WEIGHTS`; NaN where unknown."""
        vowel, word = np.log([self.vowel_seconds, self.word_seconds])
        timing = [np.sign(self.vot_ms) * np.sqrt(abs(self.vot_ms)), vowel, vowel - voice.log_phone_seconds, word]
        return np.concatenate([timing, ((self.spectra - voice.mean) / voice.spread).ravel()])


def hear(audio: Audio, token: Token, burst: float, onset: float, vot_ms: float) -> Heard:
    end = min(max(token.next.end if token.next else 0, onset + 0.03), onset + LONGEST_VOWEL)
    edges = [burst, *np.linspace(onset, end, _SPECTRA)]
    spectra = [cepstra(audio, edges[part], edges[part + 1]).mean(axis=0) for part in range(_SPECTRA)]
    return Heard(vot_ms, end - onset, token.word.end - token.word.start if token.word else np.nan, np.array(spectra))


def cepstra(audio: Audio, start: float, end: float) -> Vector:
    """Mel cepstra of 25 ms frames, centred every 5 ms between two times: at least one frame, by coefficients."""
    half = len(_WINDOW) / RATE / 2
    samples = np.diff(audio.between(start - half, end + half).finite().samples)
    frames = sliding_window_view(np.pad(samples, (0, max(len(_WINDOW) - len(samples), 0))), len(_WINDOW))[::_STEP]
    power = np.abs(np.fft.rfft(frames * _WINDOW, _SIZE)) ** 2 @ _FILTERS
    return np.log(power + 1e-7 * power.max() + 1e-20) @ _COSINES


def _mel_filters() -> Vector:
    """From 150 Hz, above most hum, to 7 kHz, under the cut-off of most codecs."""
    mels = np.log1p(np.fft.rfftfreq(_SIZE, 1 / RATE) / 700)
    centres, step = np.linspace(np.log1p(150 / 700), np.log1p(7000 / 700), _BANDS + 2, retstep=True)
    return np.maximum(1 - np.abs(mels[:, None] - centres[1:-1]) / step, 0)


_FILTERS = _mel_filters()
_COSINES = np.cos(np.pi * np.outer(np.arange(_BANDS) + 0.5, np.arange(_CEPSTRA)) / _BANDS)
