"""PocketSphinx, as three steps: recognise words, align words, align phones. Times are the recording's."""

import re
from collections.abc import Sequence
from contextlib import chdir, nullcontext
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pocketsphinx import Decoder, get_model_path

from autopreasp.records import Audio, Interval

RATE = 16_000
_FRAME = 0.01  # seconds
_MARGIN = 0.2  # seconds of silence on either side; the models expect some, and a word's clip often has none
_BEAM = 1e-80  # wider than the default, so that accented or noisy speech still reaches the last word


class Fitted(NamedTuple):
    words: list[Interval]  # labelled with dictionary entries, such as "the(2)" for a second pronunciation
    phones: list[Interval]
    fit: float = 0.0  # the words' mean score a frame against the best-fitting sounds, from a judging aligner


def recogniser() -> Decoder:
    return _decoder("en-us.lm.bin")


def aligner(*, judging: bool = False) -> Decoder:
    """Judging scores every sound of the model at every frame, which doubles the time."""
    return _decoder(None, beam=_BEAM, pbeam=_BEAM, wbeam=_BEAM, compallsen=judging)


def _decoder(language_model: str | None, **options: object) -> Decoder:
    """On Windows it opens no path with an accent in it, so from under one its models are named relatively."""
    models = Path(get_model_path("en-us"))
    plain = str(models).isascii()
    files = {"hmm": "en-us", "dict": "cmudict-en-us.dict", "lm": language_model}
    paths = {role: name and str(models / name if plain else name) for role, name in files.items()}
    with nullcontext() if plain else chdir(models):
        return Decoder(loglevel="FATAL", bestpath=False, **paths, **options)


def recognise(decoder: Decoder, audio: Audio) -> list[str]:
    return [word.label for word in _words(decoder, audio)]


def align_words(decoder: Decoder, audio: Audio, entries: Sequence[str]) -> list[Interval] | None:
    """None if the words do not fit the sound."""
    decoder.set_align_text(" ".join(entries))
    words = _words(decoder, audio)
    return words if len(words) == len(entries) else None


def align_phones(decoder: Decoder, audio: Audio, entries: Sequence[str]) -> Fitted | None:
    """Time and memory grow with the square of the length, so give it one utterance."""
    if not align_words(decoder, audio, entries):
        return None
    try:
        decoder.set_alignment()
        _decode(decoder, audio)
    except RuntimeError:
        return None
    aligned, score, frames = Fitted([], []), 0, 0
    for word in decoder.get_alignment() or ():
        if _is_speech(word.name):
            aligned.words.append(_interval(audio, word.start, word.duration, word.name))
            aligned.phones.extend(_interval(audio, phone.start, phone.duration, phone.name) for phone in word)
            score, frames = score + word.score, frames + word.duration
    return aligned._replace(fit=score / frames) if frames else None


def spelling(entry: str) -> str:
    return re.sub(r"\(\d+\)$|\{\}$", "", entry)


def _words(decoder: Decoder, audio: Audio) -> list[Interval]:
    _decode(decoder, audio)
    return [
        _interval(audio, each.start_frame, each.end_frame + 1 - each.start_frame, each.word)
        for each in decoder.seg() or ()
        if _is_speech(each.word)
    ]


def _decode(decoder: Decoder, audio: Audio) -> None:
    samples = audio.finite().samples
    samples = samples - samples.mean()
    samples = np.pad(samples * (20_000 / max(np.abs(samples).max(), 1e-12)), round(_MARGIN * RATE))
    # Digital silence has no logarithm, and would drag the cepstral mean far from any speech.
    samples += 3 * np.random.default_rng(0).standard_normal(len(samples), np.float32)
    decoder.reinit_feat()  # forgets the noise of the utterance before
    decoder.start_utt()
    decoder.process_raw(samples.astype("<i2").tobytes(), full_utt=True)
    decoder.end_utt()


def _is_speech(entry: str) -> bool:
    return not entry.startswith(("<", "[", "("))


def _interval(audio: Audio, first: int, frames: int, label: str) -> Interval:
    start, end = (round(audio.start - _MARGIN + frame * _FRAME, 6) for frame in (first, first + frames))
    return Interval(min(max(start, audio.start), audio.end), max(min(end, audio.end), audio.start), label)
