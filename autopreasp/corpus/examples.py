"""A user's labelled recordings as examples: each token with the audio around it."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from autopreasp.corpus.agreement import Pair
from autopreasp.corpus.files import LabelledFile, read_folder
from autopreasp.corpus.notes import Notes, place
from autopreasp.corpus.options import Labelling
from autopreasp.io.inputs import Paths
from autopreasp.measuring.channels import speaker_channels
from autopreasp.measuring.detection import LONGEST_WINDOW
from autopreasp.measuring.progress import Progress
from autopreasp.records import Example

RATE = 16_000
BEFORE, AFTER = 0.7, 0.6  # seconds of audio around the phone


class LabelledSpeech(NamedTuple):
    examples: list[Example]
    missed: list[Pair]  # the marks that match no token, which every model misses
    notes: Notes


def load_examples(inputs: Paths, labelling: Labelling, progress: Progress | None = None) -> LabelledSpeech:
    missed: list[Pair] = []

    def cut(file: LabelledFile) -> list[Example]:
        examples = []
        with file.load() as loaded:
            recording = loaded.recording
            channels = speaker_channels(
                recording, file.labels.tokens or [truth.token for truth in file.labels.truths], file.selection.channel
            )
            for truth in file.labels.truths:
                start, end, _ = truth.token.phone
                end = min(end, start + LONGEST_WINDOW + 1)  # longer ones are never measured
                audio = recording.read(start - BEFORE, end + AFTER, RATE, channels[truth.token.speaker])
                examples.append(Example(file.source.name, file.speaker_of(truth.token), audio, truth))
        missed.extend(unmatched_pairs(file, labelling))
        return examples

    examples, notes = read_folder(inputs, labelling, cut, progress)
    return LabelledSpeech(_without_copies(examples, notes), missed, notes)


def unmatched_pairs(file: LabelledFile, labelling: Labelling) -> list[Pair]:
    return [
        Pair(file.source.name, file.speaker_of(mark.token), mark, mark.refused("no token here"))
        for mark in file.labels.unmatched
        if not labelling.ignore_unmatched
    ]


def identity(example: Example) -> tuple[object, ...]:
    """The same for a token and its copy in a file of another name."""
    token, audio = example.truth.token, example.audio
    return example.truth.measure, blake2b(audio.samples.tobytes()).digest(), round(token.phone.start - audio.start, 3)


def _without_copies(examples: Sequence[Example], notes: Notes) -> list[Example]:
    """A copy could stand on both sides of a split, and copies that disagree cannot both be right."""
    groups: dict[tuple[object, ...], list[Example]] = {}
    for example in examples:
        groups.setdefault(identity(example), []).append(example)
    kept = []
    for copies in groups.values():
        places = [place(copy.file, copy.truth.token.phone.start) for copy in copies]
        if len({(copy.truth.status, round(copy.truth.length() or 0, 3)) for copy in copies}) > 1:
            notes.contradictory.append(" and its copy, ".join(places))
        else:
            kept.append(copies[0])
            notes.repeated += places[1:]
    return kept
