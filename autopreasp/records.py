"""The frozen types that every layer shares. Times are in seconds, on the recording's own time axis."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

Measure = Literal["preaspiration", "vot"]
Status = Literal["present", "absent", "unmeasurable"]
Person = Literal["", "accepted", "changed"]
Manner = Literal["stop", "affricate", "fricative", ""]
Place = Literal["labial", "coronal", "dorsal", ""]
Position = Literal["initial", "medial", "final", ""]
Shape = Literal["none", "bleed", "trough", "hump", "lead", "full", ""]
Realisation = Literal["full", "unreleased", "no closure", "glottal", "pre-aspiration", "devoiced sonorant", ""]
Landmark = Literal[
    "breathy_onset",
    "voiceless_onset",
    "consonant_onset",
    "silence_onset",  # in the closure, where the voice of the sound before stops
    "silence_end",  # where voice starts again, or else the burst
    "prevoicing_onset",
    "burst",
    "voicing_onset",
]

MEASURES: tuple[Measure, ...] = get_args(Measure)
TITLES = {"preaspiration": "Pre-aspiration", "vot": "VOT"}


class Span(NamedTuple):
    """A stretch between two landmarks. Tiers, columns, training targets and scores all follow from `SPANS`."""

    name: str
    measure: Measure
    first: Landmark
    last: Landmark
    label: str  # on the measure's tier
    sign: int = 0  # of the measure's duration, if this span can give it


# Those of one measure are in order of time. The first with a sign whose landmarks are known gives the duration.
SPANS = (
    Span("breathy", "preaspiration", "breathy_onset", "voiceless_onset", "breathy"),
    Span("preaspiration", "preaspiration", "voiceless_onset", "consonant_onset", "pre-aspiration", sign=1),
    Span("closure", "preaspiration", "consonant_onset", "burst", "closure"),
    Span("voiced_closure", "vot", "consonant_onset", "silence_onset", "voiced closure"),
    Span("voiceless_closure", "vot", "silence_onset", "silence_end", "voiceless closure"),
    Span("prevoicing", "vot", "prevoicing_onset", "burst", "prevoicing", sign=-1),
    Span("lag", "vot", "burst", "voicing_onset", "VOT", sign=1),
)
SPANS_OF = {measure: tuple(span for span in SPANS if span.measure == measure) for measure in MEASURES}
SPAN_NAMED = {span.name: span for span in SPANS}
# What can have a length and an interval: the measure itself, its other spans, and breathy plus voiceless.
LENGTHS = ("duration", "breathy", "total", "closure")
ACOUSTICS = (
    *("f0_hz", "h1_h2_db", "cpp_db", "breathy_h1_h2_db", "breathy_cpp_db", "creak_percent"),
    *("zero_crossings_hz", "relative_intensity_db"),
    *("burst_cog_hz", "burst_sd_hz", "burst_skewness", "burst_kurtosis", "vowels_per_second"),
)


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

    def finite(self) -> "Audio":
        """With silence in place of any sample that is infinite or not a number."""
        if np.isfinite(self.samples).all():
            return self
        return replace(self, samples=np.nan_to_num(self.samples, posinf=0, neginf=0))


@dataclass(frozen=True)
class Token:
    """One consonant, and the measures to take of it.

    `phone` is a hint from an aligner, often 50 ms off. With `is_window` it is instead a window that the user
    drew: every landmark that gives a duration must then lie inside it. An empty string means "not known".
    """

    measures: tuple[Measure, ...]
    phone: Interval
    previous: Interval | None = None
    next: Interval | None = None
    word: Interval | None = None
    speaker: str = ""  # as the tier's name gives it
    is_window: bool = False
    manner: Manner = ""
    place: Place = ""
    after_sonorant: bool = False  # `previous` is a vowel or sonorant; an [h] may stand between it and `phone`
    after_consonant: bool = False  # that sonorant is a nasal or liquid, perhaps a devoiced one
    before_vowel: bool = False
    before_approximant: bool = False  # in a cluster, as in "please"
    position: Position = ""  # in the word
    in_cluster: bool = False
    stress_before: str = ""  # of the nearest vowel on that side: "0", "1" or "2"
    stress_after: str = ""

    @property
    def opens(self) -> bool:
        """Whether voice follows its release, so that it can have a VOT."""
        return self.before_vowel or self.before_approximant

    def stress(self, measure: Measure) -> str:
        return self.stress_after if measure == "vot" else self.stress_before


class Moment(NamedTuple):
    """When a landmark occurs, with its 5th and 95th percentiles where a model gives them."""

    time: float
    low: float | None = None
    high: float | None = None


class Finding(NamedTuple):
    """What is said of one measure of a consonant."""

    status: Status
    reason: str = ""
    landmarks: tuple[Landmark, ...] = ()  # those of the consonant that it reports
    probability: float | None = None  # None from a model that does not decide presence
    bounds: Mapping[str, tuple[float, float]] = {}  # 90% intervals of `LENGTHS`, in seconds
    review: bool = False
    person: Person = ""  # what a person did to it in the TextGrid
    model: str = ""  # the version of the model whose numbers these are
    doubt: float | None = None  # the probability of a wrong status or sign, or of an error over 10 ms
    review_reason: str = ""
    realisation: Realisation = ""
    voiced_share: float | None = None  # of the closure
    voicing_shape: Shape = ""


@dataclass(frozen=True)
class Consonant:
    """The one record of a consonant: its landmarks, which its measures share, and a finding for each measure."""

    token: Token
    landmarks: Mapping[Landmark, Moment]
    findings: Mapping[Measure, Finding]

    @classmethod
    def unmeasurable(cls, token: Token, reason: str) -> "Consonant":
        return cls(token, {}, dict.fromkeys(token.measures, Finding("unmeasurable", reason, review=True)))

    @property
    def measurements(self) -> list["Measurement"]:
        return [Measurement(self, measure) for measure in self.findings]


class Measurement:
    """One measure of a consonant: a view of its record.

    Pre-aspiration: `breathy_start <= start <= end <= release`, where `start` to `end` is the voiceless part.
    When it is absent, `start` and `end` both hold the consonant's onset if that is known, so that a breathy-only
    token keeps its breathy duration. VOT: `start` is the burst and `end` the onset of voicing, which comes first
    in a prevoiced stop. An unmeasurable token has a reason and no times.
    """

    def __init__(self, consonant: Consonant, measure: Measure) -> None:
        self.consonant, self.measure, self.token = consonant, measure, consonant.token
        self.finding = finding = consonant.findings[measure]
        self.status, self.reason, names, self.probability, self.bounds, self.review, self.person, self.model, *_ = (
            finding
        )
        self.times = times = {name: consonant.landmarks[name].time for name in names}
        self.spans = [span for span in SPANS_OF[measure] if span.first in times and span.last in times]
        self.start: float | None = None
        self.end: float | None = None
        if main := next((span for span in self.spans if span.sign), None):
            self.start, self.end = (times[main.first], times[main.last])[:: main.sign]
        self.breathy_start = times.get("breathy_onset")
        self.release = times.get("burst") if measure == "preaspiration" else None

    @classmethod
    def of(
        cls,
        token: Token,
        measure: Measure,
        status: Status,
        times: Mapping[Landmark, float | None] | None = None,
        **finding: Any,
    ) -> "Measurement":
        """On a record of its own, as for a person's labels."""
        landmarks = {name: Moment(time) for name, time in (times or {}).items() if time is not None}
        return cls(Consonant(token, landmarks, {measure: Finding(status, landmarks=(*landmarks,), **finding)}), measure)

    @classmethod
    def unmeasurable(cls, token: Token, measure: Measure, reason: str) -> "Measurement":
        return cls.of(token, measure, "unmeasurable", reason=reason, review=True)

    def changed(self, **finding: Any) -> "Measurement":
        findings = {self.measure: self.finding._replace(**finding)}
        return Measurement(Consonant(self.token, self.consonant.landmarks, findings), self.measure)

    def refused(self, reason: str) -> "Measurement":
        return self.changed(**Finding("unmeasurable", reason, review=True, model=self.model)._asdict())

    def on(self, token: Token) -> "Measurement":
        return self if token == self.token else Measurement(replace(self.consonant, token=token), self.measure)

    def without(self, name: str) -> "Measurement":
        """The same, less a span beside the main one that proved doubtful."""
        needed = {end for span in self.spans if span.name != name for end in (span.first, span.last)}
        dropped = (name, "total") if name == "breathy" else (name,)
        return self.changed(
            landmarks=tuple(landmark for landmark in self.times if landmark in needed),
            bounds={length: ends for length, ends in self.bounds.items() if length not in dropped},
            reason="" if name == "breathy" and self.status == "absent" else self.reason,
            review=True,
            review_reason=self.finding.review_reason or f"its {SPAN_NAMED[name].label} could not be placed",
        )

    def length(self, name: str = "duration") -> float | None:
        """One of `LENGTHS` or `SPANS`, in seconds; None where its landmarks are not known."""
        if name == "total":
            voiceless = self.length() if self.measure == "preaspiration" else None
            return None if voiceless is None else voiceless + (self.length("breathy") or 0)
        if name != "duration":
            span = SPAN_NAMED[name]
            return (
                self.times[span.last] - self.times[span.first] if {span.first, span.last} <= self.times.keys() else None
            )
        if self.status == "absent":
            return 0.0
        return None if self.start is None or self.end is None else self.end - self.start

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Measurement) and all(
            getattr(self, part) == getattr(other, part) for part in ("token", "measure", "finding", "times")
        )

    def __repr__(self) -> str:
        return f"Measurement({self.measure} of {self.token.phone}: {self.status}, {self.times})"


def vot_times(burst: float, voicing: float) -> dict[Landmark, float]:
    return {"burst": burst, "prevoicing_onset" if voicing < burst else "voicing_onset": voicing}


@dataclass(frozen=True, eq=False)
class Example:
    """A token with a person's measurement of it, and enough audio around it to train or test any model."""

    file: str
    speaker: str
    audio: Audio
    truth: Measurement
    creak: tuple[Interval, ...] = ()  # where a person marked it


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
    word_tier: str | None = None
    channel: int | None = None  # counted from 1
    acoustics: bool = False  # whether they get the measures of `ACOUSTICS` too
