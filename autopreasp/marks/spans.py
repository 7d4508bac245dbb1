"""Reading measurements off a tier of labelled intervals, whether a person or autopreasp drew them."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from autopreasp.records import Interval, Measure, Measurement, Token

# What an interval can stand for, in the order in which they occur in one token.
ROLES: dict[Measure, tuple[str, ...]] = {
    "preaspiration": ("breathy", "pre-aspiration", "closure"),
    "vot": ("prevoicing", "VOT"),
}
_TOUCHING = 0.003  # seconds; boundaries that were meant to be shared are often clicked twice


@dataclass
class Run:
    """The touching intervals of one token, by role."""

    parts: dict[str, Interval] = field(default_factory=dict)
    intervals: list[Interval] = field(default_factory=list)

    @property
    def present(self) -> bool:
        return not self.parts.keys() <= {"breathy", "closure"}

    @property
    def key_time(self) -> float:
        """The landmark that lies in or beside the consonant: its onset, or its burst."""
        for role in ("pre-aspiration", "breathy", "prevoicing"):
            if role in self.parts:
                return self.parts[role].end
        return min(self.parts.values()).start

    def measurement(self, token: Token) -> Measurement:
        if "prevoicing" in self.parts:
            return Measurement(token, "present", start=self.key_time, end=self.parts["prevoicing"].start)
        if "VOT" in self.parts:
            return Measurement(token, "present", start=self.key_time, end=self.parts["VOT"].end)
        voiceless, breathy, closure = (self.parts.get(role) for role in ("pre-aspiration", "breathy", "closure"))
        return Measurement(
            token,
            "present" if voiceless else "absent",
            reason="breathy only" if breathy and not voiceless else "",
            start=voiceless.start if voiceless else self.key_time,
            end=closure.start if closure and not voiceless else self.key_time,
            breathy_start=breathy.start if breathy else None,
            release=closure.end if closure else None,
        )


def find_runs(intervals: Iterable[Interval], role_of: Callable[[str], str], measure: Measure) -> list[Run]:
    """Group intervals by token. Touching intervals of one role, such as a release in two parts, are joined."""
    order = ROLES[measure]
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
