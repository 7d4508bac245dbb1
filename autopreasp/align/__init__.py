"""From a text to word and phone tiers, behind one interface."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from autopreasp.io.sound import Recording
from autopreasp.records import Interval, Tier

UNALIGNED = "<unaligned>"  # on the word tier: speech or text that found no match
_SHORTEST = 1e-4  # seconds


class Alignment(NamedTuple):
    words: list[Interval]
    phones: list[Interval]


class Aligner(Protocol):
    def align(self, recording: Recording, passages: Sequence[Interval], channel: int | None = None) -> Alignment:
        """`passages` are one speaker's texts in order, each with the times between which it was roughly said."""


def unaligned(spellings: Sequence[str]) -> str:
    """The label of a stretch that could not be aligned, with the words that belong there."""
    return f"<unaligned: {' '.join(spellings)}>" if spellings else UNALIGNED


def tier_of(name: str, intervals: Iterable[Interval], start: float, end: float) -> Tier:
    """Resampling can move the edge of an utterance by part of a sample, into the next one or past the end."""
    kept, reached = [], start
    for first, last, label in intervals:
        first, last = max(first, reached), min(last, end)
        if last - first > _SHORTEST:
            kept.append(Interval(first, last, label))
            reached = last
    return Tier.filled(name, start, end, kept)
