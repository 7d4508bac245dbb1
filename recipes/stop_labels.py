"""Model-labelled stops of many languages: kept where the transcription, Praat's pitch and the levels agree.

All labels are taken from the clean sound. Times are in milliseconds from the start of a clip, and levels in decibels.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from aligned_speech import PITCH_STEP_MS, Aligned, AlignedPhone
from scipy import ndimage, signal

from autopreasp.align.ipa import is_vowel, letters_of
from autopreasp.detectors.default.outputs import Output
from autopreasp.features.spectra import MILLISECOND, RATE
from autopreasp.training.default.clips import Clip

VOICELESS, VOICED, LENIS = tuple("ptck"), tuple("bdɟɡ"), tuple("βðɣɾʋ")
APPROXIMANTS, NASALS = tuple("lɫrɾɹʁwj"), tuple("mnɲŋ")
ECHOING = ("cs",)  # there, echo fills a closure and hides its burst
AROUND = 450
BURST_REACH, CLEAR_BURST_DB, CLEAR_CLOSURE_DB, CLOSING_DB = 25, 10, 16, 16
NO_BURST_DB, SHALLOW_DB = 5, 18  # a consonant with less of both has no closure
VOICE_DB, ABOVE_FLOOR_DB, PITCH_RATIO = 24, 8, 1.5  # how far voice in a closure may be from the vowel's
SURELY_VOICED, SURELY_VOICELESS = 0.75, 0.4  # shares of a closure
SWELL_DB, LONGEST_SWELL = 14, 30
PAUSE, LONGEST_LEAD, SHORTEST_RUN = 120, 260, 20
_FILTERS = {
    "voice": signal.butter(2, (70, 450), "bandpass", fs=RATE, output="sos"),
    "formants": signal.butter(2, (600, 4000), "bandpass", fs=RATE, output="sos"),
    "noise": signal.butter(2, 1500, "highpass", fs=RATE, output="sos"),
}


class LabelledStop(NamedTuple):
    kind: str  # "voiceless", "voiced", "prevoiced" (out of a pause), "devoiced" or "open"
    speaker: str
    language: str
    label: str
    stressed: bool  # the vowel before it is marked so
    word: str
    clip: Clip  # with the burst, the closure where it is clear, and the stretches with and without voice


def _levels(samples: np.ndarray, band: str, smoothing: int) -> np.ndarray:
    filtered = signal.sosfiltfilt(_FILTERS[band], samples)[: len(samples) // MILLISECOND * MILLISECOND]
    power = np.square(filtered).reshape(-1, MILLISECOND).mean(axis=1)
    return 10 * np.log10(np.maximum(ndimage.uniform_filter1d(power, smoothing), 0) + 1e-12)


def _runs(true: np.ndarray, first: int, last: int) -> list[tuple[float, float]]:
    edges = first + np.flatnonzero(np.diff(true[first:last], prepend=False, append=False))
    return [(float(start), float(end)) for start, end in edges.reshape(-1, 2)]


class _Sound:
    def __init__(self, utterance: Aligned) -> None:
        self.utterance, self.samples = utterance, utterance.samples.astype(np.float32)
        self.voice, self.formants, self.noise = (
            _levels(self.samples, *each) for each in zip(_FILTERS, (12, 10, 1), strict=True)
        )
        self.pitch = np.resize(np.repeat(utterance.pitch, PITCH_STEP_MS), len(self.voice))
        self.floor = np.percentile(self.voice, 3)
        # How far each millisecond's noise stands above all that came just before, glottal pulses included.
        before = ndimage.maximum_filter1d(self.noise, 13, origin=6)
        self.rises = ndimage.maximum_filter1d(self.noise, 3, origin=-1) - np.roll(before, 2)

    def burst(self, phone: AlignedPhone) -> tuple[int, float]:
        first = max(phone.second_state - BURST_REACH, phone.start + 5, 20)
        rises = self.rises[first : phone.second_state + BURST_REACH]
        time = first + int((rises >= 0.75 * rises.max()).argmax())
        return time + int(np.diff(self.noise[time - 1 : time + 3]).argmax()), float(rises.max())

    def closure(self, phone: AlignedPhone, burst: int) -> tuple[int, float]:
        """Where the formants have fallen away, and how far they fall."""
        first = max(phone.start - 40, 0)
        vowel = self.formants[first : phone.start + 5].max()
        depth = vowel - np.median(self.formants[max(burst - 30, phone.start) : max(burst - 6, phone.start + 1)])
        loud = np.flatnonzero(self.formants[first : max(burst - 10, first + 1)] > vowel - min(0.6 * depth, CLOSING_DB))
        return first + int(loud[-1] if len(loud) else 0), float(depth)

    def voiced(self, vowel: slice) -> np.ndarray | None:
        pitches = self.pitch[vowel][self.pitch[vowel] > 0]
        if len(pitches) < 10:
            return None
        ratio = self.pitch / np.median(pitches)
        least = max(self.voice[vowel].max() - VOICE_DB, self.floor + ABOVE_FLOOR_DB)
        voiced = (ratio > 1 / PITCH_RATIO) & (ratio < PITCH_RATIO) & (self.voice > least)
        return ndimage.binary_opening(ndimage.binary_closing(voiced, np.ones(9)), np.ones(9))


def labelled_stops(utterance: Aligned) -> Iterator[LabelledStop]:
    sound, phones = _Sound(utterance), utterance.phones
    for index, phone in enumerate(phones[:-1]):
        letter, after = letters_of(phone.label), phones[index + 1]
        before = phones[index - 1] if index else None
        opens = after.start == phone.end and (is_vowel(after.label) or letters_of(after.label) in APPROXIMANTS)
        usable = opens and phone.trusted and after.trusted and phone.end + 60 < len(sound.voice)
        if letter in (*VOICELESS, *VOICED, *LENIS) and usable and (stop := _labelled(sound, before, phone, after)):
            word = " ".join(each.label for each in phones if each.word == phone.word)
            stressed = bool(before and before.word == phone.word and before.label.startswith("ˈ"))
            yield LabelledStop(stop[0], utterance.speaker, utterance.language, phone.label, stressed, word, stop[1])


def _labelled(
    sound: _Sound, before: AlignedPhone | None, phone: AlignedPhone, after: AlignedPhone
) -> tuple[str, Clip] | None:
    letter, gap = letters_of(phone.label), phone.start - before.end if before else np.inf
    follows = letters_of(before.label) if before and not gap else ""
    after_vowel = bool(before and follows and (is_vowel(before.label) or follows in APPROXIMANTS))
    voiced = sound.voiced(slice(after.start, max(after.end, after.start + 60)))
    if voiced is None or 0 < gap < PAUSE:
        return None
    burst, rise = sound.burst(phone)
    start, depth = sound.closure(phone, burst) if after_vowel else (phone.start, 0.0)
    times: dict[Output, float] = {}
    marks = {"voice": _runs(voiced, after.start + 20, after.end), "no voice": [], "open": [], "shut": []}

    if letter not in VOICELESS and after_vowel and rise < NO_BURST_DB and voiced[phone.start : phone.end].all():
        if depth > SHALLOW_DB or sound.utterance.language in ECHOING:
            return None
        marks["voice"] += [(phone.start, phone.end)]
        marks["open"] += [(phone.start, phone.end)]
        return "open", _clip(sound, phone, times, marks)
    if letter in LENIS or (rise < CLEAR_BURST_DB and (letter in VOICELESS or rise < NO_BURST_DB)):
        return None

    times[Output.BURST] = burst
    if not follows:
        start = max(burst - LONGEST_LEAD, before.end + 80 if before else 0)
    elif after_vowel and depth >= CLEAR_CLOSURE_DB and abs(start - phone.start) < 40:
        times[Output.CLOSURE] = start
    else:
        start = phone.start
    if burst - start < SHORTEST_RUN:
        return None
    runs = [run for run in _runs(voiced, start, burst) if run[1] - run[0] >= SHORTEST_RUN or run[0] == start]
    share, quiet = voiced[start:burst].mean(), sound.voice < sound.voice[after.start : after.end].max() - VOICE_DB
    if letter in VOICED and not follows and runs and runs[0][0] > start and runs[-1][1] > burst - 60:
        # The pitch track starts only once the voice has swollen.
        onset = int(runs[0][0])
        faint = sound.voice[start:onset] < max(
            sound.voice[onset : int(runs[0][1])].max() - SWELL_DB, sound.floor + ABOVE_FLOOR_DB
        )
        onset = max(start + int(np.flatnonzero(faint)[-1]) if faint.any() else onset, onset - LONGEST_SWELL)
        kind, times[Output.PREVOICING], voiced[onset : int(runs[0][0])] = "prevoiced", onset, True
    elif letter in VOICED and follows and share >= SURELY_VOICED:
        kind = "voiced"
    elif follows and letter in VOICED and runs and runs[0][0] == start and share > SURELY_VOICELESS:
        kind = "voiced"  # it fades; the frames say where
    elif all(follows and run[0] == start for run in runs) and share <= SURELY_VOICELESS:
        kind = "voiceless" if letter in VOICELESS else "devoiced"
        if kind == "devoiced" and quiet[start:burst].mean() < 1 - SURELY_VOICELESS:
            return None
    else:
        return None
    marks["voice"] += _runs(voiced, start, burst - 4) if runs else []
    marks["no voice"] += _runs(~voiced & (quiet | (letter in VOICELESS)), start, burst) if runs else [(start, burst)]
    marks["shut"] += [(max(start, burst - 60) + 5, burst)] if rise >= CLEAR_BURST_DB or depth > SHALLOW_DB else []
    if rise < CLEAR_BURST_DB:
        times = {}
    return kind, _clip(sound, phone, times, marks)


def _clip(sound: _Sound, phone: AlignedPhone, times: dict[Output, float], marks: dict) -> Clip:
    first = max(phone.start - AROUND, 0)
    samples = sound.samples[first * MILLISECOND : (phone.end + AROUND) * MILLISECOND]
    hint, zone = (phone.start, phone.end), (min([phone.start, *times.values()]) - 30, phone.end + 30)
    clip = Clip(samples, "vot", Output.CLOSURE, times, hint, zone, present=True, breathy=None)
    return replace(clip, stretches={name: tuple(runs) for name, runs in marks.items()}).moved(
        samples.copy(), lambda time: time - first
    )
