"""The frozen types that every layer shares. Times are in seconds, on the recording's own time axis."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

Measure = Literal["preaspiration", "vot"]
Status = Literal["present", "absent", "unmeasurable"]
Manner = Literal["stop", "affricate", "fricative", ""]
Place = Literal["labial", "coronal", "dorsal", ""]
Position = Literal["initial", "medial", "final", ""]
Span = Literal["duration", "breathy", "total", "closure"]

MEASURES: tuple[Measure, ...] = get_args(Measure)
SPANS: tuple[Span, ...] = get_args(Span)


class Interval(NamedTuple):
    start: float
    end: float
    label: str = ""

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


@dataclass(frozen=True)
class Tier:
    """A TextGrid tier. On a point tier, each interval's start equals its end."""

    name: str
    start: float
    end: float
    intervals: tuple[Interval, ...]
    points: bool = False

    @classmethod
    def filled(cls, name: str, start: float, end: float, intervals: Iterable[Interval]) -> "Tier":
        """An interval tier of non-overlapping `intervals`, with empty ones in the gaps, as Praat requires."""
        whole: list[Interval] = []
        reached = start
        for interval in sorted(intervals):
            if interval.start > reached:
                whole.append(Interval(reached, interval.start))
            whole.append(interval)
            reached = interval.end
        if reached < end:
            whole.append(Interval(reached, end))
        return cls(name, whole[0].start, whole[-1].end, tuple(whole))

    @property
    def labelled(self) -> list[Interval]:
        return [interval for interval in self.intervals if interval.label.strip()]


@dataclass(frozen=True)
class Grid:
    """A TextGrid."""

    start: float
    end: float
    tiers: tuple[Tier, ...] = ()


@dataclass(frozen=True, eq=False)
class Audio:
    """A stretch of one channel. Sample `i` covers the time from `start + i / rate`."""

    samples: NDArray[np.float32]
    rate: int
    start: float = 0.0

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / self.rate

    def between(self, start: float, end: float) -> "Audio":
        """The part of this stretch that lies between two times; it is shorter where they pass an edge."""
        first = min(max(round((start - self.start) * self.rate), 0), len(self.samples))
        last = max(round((end - self.start) * self.rate), first)
        return Audio(self.samples[first:last], self.rate, self.start + first / self.rate)


@dataclass(frozen=True)
class Token:
    """One consonant to take one measure of.

    `phone` is a hint from an aligner, often 50 ms off. With `is_window` it is instead a window that the user
    drew: every landmark that gives the duration must then lie inside it. An empty string means "not known".
    """

    measure: Measure
    phone: Interval
    previous: Interval | None = None
    next: Interval | None = None
    word: Interval | None = None
    speaker: str = ""  # as the tier's name gives it
    is_window: bool = False
    manner: Manner = ""
    place: Place = ""
    after_sonorant: bool = False  # `previous` is a vowel or sonorant; an [h] may stand between it and `phone`
    before_vowel: bool = False
    position: Position = ""  # in the word
    in_cluster: bool = False
    stress: str = ""  # of the vowel before (pre-aspiration) or after (VOT): "0", "1" or "2"


@dataclass(frozen=True)
class Measurement:
    """What was found for a token.

    Pre-aspiration: `breathy_start <= start <= end <= release`, where `start` to `end` is the voiceless part.
    When it is absent, `start` and `end` both hold the consonant's onset if that is known, so that a breathy-only
    token keeps its breathy duration. VOT: `start` is the burst and `end` the onset of voicing, which comes first
    in a prevoiced stop. An unmeasurable token has a reason and no times.
    """

    token: Token
    status: Status
    reason: str = ""
    start: float | None = None
    end: float | None = None
    breathy_start: float | None = None
    release: float | None = None
    probability: float | None = None  # None from a model that does not decide presence
    bounds: Mapping[Span, tuple[float, float]] = field(default_factory=dict)  # 90% intervals, in seconds
    review: bool = False
    person: Literal["", "accepted", "changed"] = ""  # what a person did to it in the TextGrid

    @classmethod
    def unmeasurable(cls, token: Token, reason: str) -> "Measurement":
        return cls(token, "unmeasurable", reason, review=True)

    def without(self, span: str) -> "Measurement":
        """The same, less a "breathy" or "closure" span that proved doubtful."""
        dropped = ("closure",) if span == "closure" else ("breathy", "total")
        rest = replace(
            self, bounds={name: ends for name, ends in self.bounds.items() if name not in dropped}, review=True
        )
        if span == "closure":
            return replace(rest, release=None)
        return replace(rest, breathy_start=None, reason="" if self.status == "absent" else self.reason)

    def length(self, span: Span = "duration") -> float | None:
        """How long a span lasts, in seconds; None where its landmarks are not known."""
        if span == "total":
            voiceless = self.length() if self.token.measure == "preaspiration" else None
            return None if voiceless is None else voiceless + (self.length("breathy") or 0)
        if span == "duration" and self.status == "absent":
            return 0.0
        first, last = {
            "duration": (self.start, self.end),
            "breathy": (self.breathy_start, self.start),
            "closure": (self.end, self.release),
        }[span]
        return None if first is None or last is None else last - first


@dataclass(frozen=True, eq=False)
class Example:
    """A token with a person's measurement of it, and enough audio around it to train or test any model."""

    file: str
    speaker: str
    audio: Audio
    truth: Measurement


@dataclass(frozen=True, eq=False)
class Model:
    """Trained weights and their card. `card["kind"]` names the detector that runs them."""

    card: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    network: bytes = b""  # an ONNX graph


@dataclass(frozen=True)
class Selection:
    """Which tokens of a TextGrid to take. An empty filter lets every token through."""

    measures: tuple[Measure, ...] = ("preaspiration",)
    tier: str | None = None  # the phone tier's name or number
    windows: str | None = None  # a tier of search windows, in place of phones
    consonants: tuple[str, ...] = ()
    labels: str | None = None  # a label set's name or file
    words: tuple[str, ...] = ()
    stress: tuple[str, ...] = ()
    position: tuple[str, ...] = ()
    between: tuple[float, float] | None = None
