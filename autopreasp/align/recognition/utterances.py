"""Cutting a long recording at its pauses, so that time and memory grow only in step with its length."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from autopreasp.io.sound import Recording
from autopreasp.records import Audio, Interval

_SHORTEST, _LONGEST = 8.0, 20.0  # seconds
_PAUSE_FRAMES = 30
_FRAMES_A_SECOND = 100
_LEAST_SPEECH_DB = 8  # steady noise, hum and silence vary by less
_SILENCE_KEPT = 0.3  # seconds beside a word


def by_loudness(recording: Recording, rate: int) -> Iterator[Audio]:
    """Stretches that may hold speech, each ending in the quietest place within reach."""
    start = recording.start
    while recording.end - start > 1 / _FRAMES_A_SECOND:
        audio = recording.read(start, start + _LONGEST, rate)
        if recording.end - start > _LONGEST + 1:
            late = _decibels(audio)[round(_SHORTEST * _FRAMES_A_SECOND) :]
            quietest = np.convolve(late, np.hanning(_PAUSE_FRAMES), "valid").argmin() + _PAUSE_FRAMES // 2
            end = start + _SHORTEST + int(quietest) / _FRAMES_A_SECOND
            audio = audio.between(start, end)
        else:
            end = recording.end
            audio = recording.read(start, end, rate)
        if may_be_speech(audio):
            yield audio
        start = end


def by_words(audio: Audio, words: Sequence[Interval]) -> Iterator[tuple[Audio, Sequence[Interval]]]:
    """Runs of aligned words with their sound, each ending in the longest gap within reach."""
    edges = [audio.start, *((words[i].end + words[i + 1].start) / 2 for i in range(len(words) - 1)), audio.end]
    first = 0
    while first < len(words):
        last = len(words)
        if words[-1].end - words[first].start > _LONGEST:
            begun = words[first].start
            near = [i for i in range(first + 1, len(words)) if words[i - 1].end - begun < _LONGEST] or [first + 1]
            late = [i for i in near if words[i].start - begun > _SHORTEST] or near[-1:]
            last = max(late, key=lambda i: words[i].start - words[i - 1].end if i < len(words) else 0)
        start = max(edges[first], words[first].start - _SILENCE_KEPT)
        yield audio.between(start, min(edges[last], words[last - 1].end + _SILENCE_KEPT)), words[first:last]
        first = last


def may_be_speech(audio: Audio) -> bool:
    levels = _decibels(audio)
    return len(levels) >= 10 and np.ptp(np.convolve(levels, np.full(3, 1 / 3), "valid")) > _LEAST_SPEECH_DB


def speech_left_over(audio: Audio, words: Sequence[Interval]) -> bool:
    """Whether much of the sound that is as loud as the words lies outside them."""
    levels = _decibels(audio)
    inside = np.zeros(len(levels), bool)
    for start, end, _ in words:
        inside[round((start - audio.start) * _FRAMES_A_SECOND) : round((end - audio.start) * _FRAMES_A_SECOND)] = True
    if not inside.any():
        return True
    loud = levels > np.median(levels[inside])
    return (loud & ~inside).sum() > max(_FRAMES_A_SECOND, (loud & inside).sum() / 2)


def _decibels(audio: Audio) -> NDArray[np.float64]:
    size = audio.rate // _FRAMES_A_SECOND
    emphasised = np.diff(audio.finite().samples)
    frames = emphasised[: len(emphasised) // size * size].reshape(-1, size)
    return 10 * np.log10(np.square(frames).mean(axis=1, dtype=np.float64) + 1e-14)
