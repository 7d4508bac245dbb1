"""Reading measurements off a tier of labelled intervals, whether a person or autopreasp drew them."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from autopreasp.records import SPANS, SPANS_OF, Interval, Landmark, Measure, Measurement, Token

# What an interval can stand for, in the order in which they occur in one token.
LABELS = {measure: tuple(span.label for span in spans) for measure, spans in SPANS_OF.items()}
_GIVE_DURATION = {span.label for span in SPANS if span.sign}
_TOUCHING = 0.003  # seconds; boundaries that were meant to be shared are often clicked twice


@dataclass
class Run:
    """The touching intervals of one token, by role."""

    parts: dict[str, Interval] = field(default_factory=dict)
    intervals: list[Interval] = field(default_factory=list)

    @property
    def present(self) -> bool:
        return not _GIVE_DURATION.isdisjoint(self.parts)

    def without_duration(self) -> "Run":
        return Run({role: part for role, part in self.parts.items() if role not in _GIVE_DURATION})

    @property
    def key_time(self) -> float:
        """The landmark that lies in or beside the consonant: its onset, or its burst."""
        for role in ("pre-aspiration", "breathy", "prevoicing"):
            if role in self.parts:
                return self.parts[role].end
        return (self.parts.get("VOT") or min(self.parts.values())).start

    def measurement(self, token: Token, measure: Measure) -> Measurement:
        """Where two intervals do not quite touch, the one that gives the duration places their shared landmark."""
        times: dict[Landmark, float] = {}
        for span in sorted(SPANS_OF[measure], key=lambda span: (abs(span.sign), -span.sign)):
            if part := self.parts.get(span.label):
                times |= {span.first: part.start, span.last: part.end}
        if "silence_onset" in times:
            times.setdefault("consonant_onset", times["silence_onset"])
        if self.present:
            return Measurement.of(token, measure, "present", times)
        times = {"voiceless_onset": self.key_time, "consonant_onset": self.key_time, **times}
        return Measurement.of(token, measure, "absent", times, reason="breathy only" if "breathy" in self.parts else "")


def find_runs(intervals: Iterable[Interval], role_of: Callable[[str], str], measure: Measure) -> list[Run]:
    """Group intervals by token. Touching intervals of one role, such as a release in two parts, are joined."""
    order = LABELS[measure]
    runs: list[Run] = []
    last_role = ""
    for interval in intervals:
        role = role_of(interval.label)
        if role not in order:
            continue
        touches = runs and interval.start - runs[-1].intervals[-1].end <= _TOUCHING
        if not touches or order.index(role) < order.index(last_role):
            runs.append(Run())
        run = runs[-1]
        run.parts[role] = Interval(run.parts.get(role, interval).start, interval.end, role)
        run.intervals.append(interval)
        last_role = role
    return runs


def nearest(places: Sequence[Interval], time: float) -> tuple[float, int]:
    """The distance from a time to the nearest of some ordered intervals, and that interval's index."""
    after = bisect_right(places, time, key=lambda place: place.start)
    candidates = (index for index in (after - 1, after) if 0 <= index < len(places))
    gaps = ((max(places[index].start - time, time - places[index].end, 0), index) for index in candidates)
    return min(gaps, key=lambda gap: (gap[0], -gap[1]), default=(float("inf"), -1))


def attach(
    runs: Sequence[Run], places: Sequence[Interval], reach: Callable[[Run], float]
) -> tuple[dict[int, list[Run]], list[Run]]:
    """Each place's runs, best first, and the runs that are out of reach of every place."""
    ranked = sorted(((run, *nearest(places, run.key_time)) for run in runs), key=lambda r: (not r[0].present, r[1]))
    attached: dict[int, list[Run]] = {}
    strays = []
    for run, distance, index in ranked:
        if distance <= reach(run):
            attached.setdefault(index, []).append(run)
        else:
            strays.append(run)
    return attached, strays
