"""The training speech with the aligner's phones and Praat's pitch track. Each corpus is prepared once, and cached."""

import pickle
from pathlib import Path
from typing import NamedTuple

import numpy as np
import parselmouth
import speech

from autopreasp.align import states
from autopreasp.align.acoustic import shipped_model
from autopreasp.align.search import Candidate, place_words
from autopreasp.features.mel import FRAME_MS, mel_power
from autopreasp.io.atomic import write_bytes

PITCH_STEP_MS = 4
WORST_FIT = -1.2  # nats a frame; a word that fits worse is probably misread or misplaced


class AlignedPhone(NamedTuple):
    """Times are in milliseconds."""

    label: str
    start: int
    end: int
    second_state: int  # where a stop's release starts
    trusted: bool
    word: int


class Aligned(NamedTuple):
    name: str
    speaker: str
    language: str
    samples: np.ndarray
    phones: list[AlignedPhone]
    pitch: np.ndarray  # in Hz at each step from 0, and 0 where Praat hears no voice


def _aligned(utterance: speech.Utterance) -> Aligned:
    model, samples = shipped_model(), utterance.audio.samples
    scores, phones = model.scores(mel_power(samples)), []
    words = [Candidate(states.word_states(labels)) for labels in utterance.words]
    for word in place_words(scores, words, model.costs, to_the_end=True):
        fits = [scores[number, first:end] for _, number, first, end in word.states if number < states.COUNT]
        trusted = len(fits) == len(word.states) and np.concatenate(fits).mean() > WORST_FIT
        for index, label in enumerate(utterance.words[word.word]):
            own = [state for state in word.states if state[0] == index]
            times = (FRAME_MS * frame for frame in (own[0][2], own[-1][3], own[-1][2]))
            phones.append(AlignedPhone(label, *times, bool(trusted), word.word))
    # Voice in a closure is far quieter than Praat's usual threshold of silence.
    sound = parselmouth.Sound(np.pad(samples, speech.RATE // 10).astype(float), speech.RATE, -0.1)
    track = sound.to_pitch_ac(PITCH_STEP_MS / 1000, 70, silence_threshold=0.01, pitch_ceiling=500)
    clock = np.arange(0, len(samples) / speech.RATE, PITCH_STEP_MS / 1000)
    nearest = np.rint((clock - track.x1) / track.dx).astype(int)
    pitch = track.selected_array["frequency"].take(nearest, mode="clip").astype(np.float32)
    return Aligned(utterance.name, utterance.speaker, utterance.language, samples.astype(np.float16), phones, pitch)


def aligned(corpus: str, cache: Path) -> list[Aligned]:
    path = cache / f"{corpus}.pickle"
    if not path.exists():
        write_bytes(pickle.dumps([_aligned(each) for each in speech.UTTERANCES[corpus]() if each.words]), path)
    return pickle.loads(path.read_bytes())
