"""The stops of stop_labels.py as training clips, and the real rooms and noises that they are heard in."""

import pickle
from dataclasses import replace
from functools import cache
from pathlib import Path

import speech
from aligned_speech import aligned
from corpora import corpora
from stop_labels import LabelledStop, labelled_stops

from autopreasp.detectors.default.outputs import Output
from autopreasp.io.atomic import write_bytes
from autopreasp.records import Audio, Example, Interval, Measurement, Token
from autopreasp.training.default.channel import Surroundings
from autopreasp.training.default.clips import Clip

# The Dutch lines have too many sound effects for their closures to be labelled.
CORPORA = ("audiobooks", "sentences", "icelandic-texts", "russian", "czech", "prompts", "syllables")
MAY_PREASPIRATE = ("is", "it", "nb", "en-gb", "en_GB")
_VOWEL = 0.07  # seconds
HELD_OUT_VOICES = ("nsh", "fr", "ru", "es")  # one for each fold
UNSTRESSED = ("θ ˈɛ ʰt a", "ˈɛ ʰc ɪ", "ˈai ʰt l a")  # þetta, ekki and ætla often have no pre-aspiration


@cache
def stops(folder: Path, names: tuple[str, ...] = CORPORA) -> list[LabelledStop]:
    """`folder` keeps what has been prepared."""
    path = folder / ("stops.pickle" if names == CORPORA else f"stops-{'-'.join(names)}.pickle")
    if not path.exists():
        found = [stop for corpus in names for each in aligned(corpus, folder) for stop in labelled_stops(each)]
        write_bytes(pickle.dumps(found), path)
    return pickle.loads(path.read_bytes())


def surroundings(*, for_training: bool) -> Surroundings:
    """The 1st, 3rd, 5th... room by name is for training."""
    rooms, noises = (sorted((corpora() / "surroundings" / kind).glob("*.flac")) for kind in ("rooms", "noises"))
    return Surroundings(
        *([speech.read_audio(path).samples for path in paths] for paths in (rooms[not for_training :: 2], noises))
    )


def is_plain(stop: LabelledStop, *kinds: str) -> bool:
    return stop.kind in kinds and Output.CLOSURE in stop.clip.times and stop.language not in MAY_PREASPIRATE


def as_plain(stop: LabelledStop) -> Clip:
    """Its closure and burst, with no pre-aspiration."""
    times = {landmark: stop.clip.times[landmark] for landmark in (Output.CLOSURE, Output.BURST)}
    return replace(stop.clip, measure="preaspiration", times=times, present=False, editable=stop.kind == "voiceless")


def as_vot(stop: LabelledStop) -> Clip:
    """Where voice starts after a burst is left to people's labels: a pitch track is too coarse for it."""
    times = {k: time for k, time in stop.clip.times.items() if k != Output.CLOSURE} if stop.kind == "prevoiced" else {}
    return replace(stop.clip, times=times, released=stop.kind != "open", editable=stop.kind != "voiced")


def as_icelandic(stop: LabelledStop) -> Clip:
    """A status from the spelling, with no times."""
    return replace(stop.clip, measure="preaspiration", times={}, present=stop.label.startswith("ʰ"))


def as_examples(stop: LabelledStop) -> list[Example]:
    """A stop after a vowel, with no times: the sign of its VOT and, if it is voiceless, that it is plain."""
    start, end = (milliseconds / 1000 for milliseconds in stop.clip.phone)
    before, after = Interval(start - _VOWEL, start), Interval(end, end + _VOWEL)
    token = Token(
        ("vot",), Interval(start, end, stop.label), before, after, manner="stop", after_sonorant=True, before_vowel=True
    )
    truths = [Measurement.of(token, "vot", "present", voicing_shape="full" if stop.kind == "voiced" else "none")]
    if stop.kind == "voiceless":
        truths.append(Measurement.of(replace(token, measures=("preaspiration",)), "preaspiration", "absent"))
    return [Example(stop.word, stop.speaker, Audio(stop.clip.samples, speech.RATE), truth) for truth in truths]
