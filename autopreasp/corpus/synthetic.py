"""Synthetic syllables whose landmarks are known, for the example, the plugin's self-check and the tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from autopreasp.records import Audio, Grid, Interval, Tier

Signal = NDArray[np.floating]

RATE = 16_000
_FORMANTS = {"AE": (800, 1650, 2700), "IH": (470, 2100, 2850), "AA": (680, 1080, 2700), "EH": (620, 1900, 2750)}
_BURSTS = {"P": 900, "B": 900, "T": 4500, "D": 4000, "K": 2000, "G": 2000}  # Hz
_PAUSE, _RELEASE = 0.25, 0.07


@dataclass(frozen=True)
class Syllable:
    """Stop, vowel, stop, in ARPAbet. Durations are in seconds; a negative VOT is prevoicing."""

    word: str
    phones: tuple[str, str, str]
    vot: float = 0.06
    breathy: float = 0.03
    preaspiration: float = 0.05
    closure: float = 0.1
    vowel: float = 0.11  # its modal part


class Synthesis(NamedTuple):
    audio: Audio
    grid: Grid  # words and phones, on a 10 ms grid as an aligner gives them
    truth: Tier  # where the landmarks were put


def synthesise(syllables: Sequence[Syllable], *, pitch: float = 190, seed: int = 0) -> Synthesis:
    random = np.random.default_rng(seed)
    pieces, words, truth = [], [], []
    phones: list[Interval] = []
    offset = 0.0
    for syllable in syllables:
        burst = _PAUSE + max(-syllable.vot, 0)
        voice = burst + max(syllable.vot, 0.008)
        times = np.cumsum([voice + syllable.vowel, syllable.breathy, syllable.preaspiration, syllable.closure])
        pieces.append(_syllable(syllable, burst, voice, times.tolist(), pitch, random))

        breathy, voiceless, closure, release = (times + offset).tolist()
        burst, voice = burst + offset, voice + offset
        edges = [round(time, 2) for time in (offset + _PAUSE - 0.05, voice, voiceless, release + _RELEASE)]
        words.append(Interval(edges[0], edges[-1], syllable.word))
        phones += map(Interval, edges, edges[1:], syllable.phones)
        truth += [
            Interval(burst, voice, "VOT") if syllable.vot > 0 else Interval(burst + syllable.vot, burst, "prevoicing"),
            Interval(breathy, voiceless, "breathy"),
            Interval(voiceless, closure, "pre-aspiration"),
            Interval(closure, release, "closure"),
        ]
        offset += len(pieces[-1]) / RATE
    audio = Audio(np.concatenate(pieces).astype(np.float32), RATE)
    tiers = Tier.filled("words", 0, audio.end, words), Tier.filled("phones", 0, audio.end, phones)
    spans = (span for span in truth if span.end > span.start)
    return Synthesis(audio, Grid(0, audio.end, tiers), Tier.filled("truth", 0, audio.end, spans))


def _syllable(
    syllable: Syllable, burst: float, voice: float, times: Sequence[float], pitch: float, random: Generator
) -> Signal:
    breathy, voiceless, closure, release = times
    clock = np.arange(round((release + _RELEASE + 0.13) * 100) * RATE // 100) / RATE
    first, vowel, last = syllable.phones

    def shape(*points: tuple[float, float]) -> Signal:
        return np.interp(clock, [time for time, _ in points], [level for _, level in points], left=0, right=0)

    def hiss(response: Signal) -> Signal:
        noise = np.fft.irfft(np.fft.rfft(random.standard_normal(len(clock))) * response, len(clock))
        return noise / noise.std()

    hertz = np.fft.rfftfreq(len(clock), 1 / RATE)
    frequency = pitch * np.interp(clock, (voice, voiceless), (1.08, 0.92))
    phase = 2 * np.pi * np.cumsum(frequency) / RATE
    phase -= np.interp(voice, clock, phase)
    # Into a plain closure the formants stop at once and the fundamental lingers; breathy voice fades as a whole.
    fading, lingering = (breathy, 0.002) if syllable.breathy else (voiceless - 0.006, 0.035)
    lowest = shape((voice, 0), (voice + 0.005, 1), (fading, 0.85), (voiceless, 0.15), (voiceless + lingering, 0))
    upper = shape((voice, 0), (voice + 0.008, 1), (fading, 0.8), ((fading + voiceless) / 2, 0.1), (voiceless, 0))
    sound = np.zeros(len(clock))
    for harmonic in range(1, int(7000 / pitch)):
        response = _tract(harmonic * frequency, _FORMANTS[vowel]) / harmonic
        sound += (lowest if harmonic == 1 else upper) * (response * np.exp(1j * harmonic * phase)).real
    sound *= 0.4 / np.abs(sound).max()
    if syllable.vot < 0:
        onset = burst + syllable.vot
        sound += 0.04 * np.sin(phase) * shape((onset, 0), (onset + 0.01, 1), (burst, 0.7), (voice, 0))

    breath = hiss(np.abs(_tract(hertz, _FORMANTS[vowel], damping=2.5)) * np.minimum(hertz / 1200, 1) ** 1.5)
    sound += 0.012 * breath * shape((burst, 0), (burst + 0.004, 1), (voice, 0.8), (voice + 0.012, 0.05), (fading, 0.05))
    sound += 0.008 * breath * shape((release, 0), (release + 0.004, 1), (release + _RELEASE, 0))
    if syllable.breathy or syllable.preaspiration:
        sound += (
            0.012 * breath * shape((breathy - 0.001, 0), (voiceless, 1), (closure + 1e-6, 0.7), (closure + 0.003, 0))
        )
    for time, phone in ((burst, first), (release, last)):
        spectrum = 0.15 + np.exp(-np.square(np.log((hertz + 1) / _BURSTS[phone]) / 0.6))
        sound += 0.07 * hiss(spectrum) * shape((time, 1), (time + 0.003, 0.4), (time + 0.015, 0))
    return sound + 3e-4 * hiss(1 / np.sqrt(hertz + 100))


def _tract(hertz: Signal, formants: Sequence[float], damping: float = 1.0) -> NDArray[np.complex128]:
    response = np.ones(len(hertz), np.complex128)
    for formant in (*formants, 3900, 4900, 6000, 7000):
        response /= 1 - (hertz / formant) ** 2 + 1j * damping * (60 + formant / 25) * hertz / formant**2
    return response
