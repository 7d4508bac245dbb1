"""What each fold's network never heard, as it is and spoiled, for fitting the decoder and the calibration."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import corpora
import numpy as np
import other_languages
import variations

from autopreasp.records import Example

_MOST_OF_A_VOICE = 500  # stops


@cache
def _labelled() -> tuple[list[Example], list[Example]]:
    # VOT is fitted on word-initial stops whose closure was recorded, as in reference.csv.
    welsh = [
        example
        for example in corpora.aberystwyth()
        if example.truth.measure != "vot" or (example.truth.token.position == "initial" and example.truth.start > 0.02)
    ]
    return welsh, list(corpora.icelandic())


def labelled(fold: int) -> list[Example]:
    """People's times, and Icelandic statuses from the spelling."""
    welsh, icelandic = _labelled()
    return [
        *(example for example in welsh if example.speaker in corpora.FOLDS[fold]),
        *(example for example in icelandic if corpora.icelandic_half(example.file) != fold),
    ]


def presumed(runs: Path, fold: int, speech: Sequence[str]) -> list[Example]:
    """Model-labelled stops of another language's voice: plain ones, and the signs of their VOTs."""
    stops = other_languages.stops(runs / "cache", tuple(speech) or other_languages.CORPORA)
    voice = other_languages.HELD_OUT_VOICES[fold]
    own = [s for s in stops if s.speaker == voice and other_languages.is_plain(s, "voiceless", "voiced")]
    return [
        example for stop in own[:: len(own) // _MOST_OF_A_VOICE + 1] for example in other_languages.as_examples(stop)
    ]


def spoiled(examples: Sequence[Example]) -> Iterator[Example]:
    """In turn with noise and in a room. The rooms are those of training, which leaves the others for testing."""
    random = np.random.default_rng(0)
    changes = variations.pink_noise, variations.in_rooms(other_languages.surroundings(for_training=True).rooms)
    for index, example in enumerate(examples):
        samples = changes[index % 2](example.audio.samples, random)[0].astype(np.float32)
        yield replace(example, audio=replace(example.audio, samples=samples))
