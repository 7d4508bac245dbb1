"""autopreasp's own tiers: for each speaker and measure, one of spans and one of statuses."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from autopreasp.marks.spans import ROLES, Run, attach, find_runs
from autopreasp.marks.status import Reading, read_status
from autopreasp.records import Grid, Interval, Measure, Measurement, Tier, Token

Key = tuple[str, Measure]  # speaker and measure

_NAMES: dict[Measure, str] = {"preaspiration": "auto pre-aspiration", "vot": "auto VOT"}
_STATUS_TIER = re.compile(r"(?:(.*) - )?(auto pre-aspiration|auto VOT) status", re.DOTALL)
_SPELLINGS = {role.casefold(): role for roles in ROLES.values() for role in roles} | {
    "pre": "pre-aspiration",
    "preaspiration": "pre-aspiration",
    "br": "breathy",
    "clo": "closure",
    "prevoiced": "prevoicing",
}
REACH = 0.6  # seconds; a span further than this from every token belongs to none


@dataclass(frozen=True)
class Mark:
    """One token as the tiers now show it."""

    place: Interval  # on the status tier
    runs: list[Run]
    reading: Reading

    @property
    def spans(self) -> list[Interval]:
        return _spans(self.runs)

    def measurement(self, token: Token) -> Measurement:
        reading = self.reading
        changed = reading.typed is not None or not reading.same_intervals
        found = self._from_spans(token, changed)
        if changed:
            return replace(found, person="changed", review=found.status == "unmeasurable" and not reading.typed)
        return replace(
            found, reason=reading.reason, review=reading.review, person="accepted" if reading.accepted else ""
        )

    def _from_spans(self, token: Token, changed: bool) -> Measurement:
        stated = self.reading.typed or self.reading.written
        roles = [role for run in self.runs for role in run.parts]
        parts = {role: part for run in self.runs for role, part in run.parts.items()}
        if self.reading.typed == "unmeasurable" or (stated == "unmeasurable" and not parts):
            return Measurement.unmeasurable(token, self.reading.reason or "marked so by a person")
        if len(parts) < len(roles):
            return Measurement.unmeasurable(token, "two intervals with the same label lie near this token")
        if self.reading.typed == "absent":
            parts = {role: part for role, part in parts.items() if role in ("breathy", "closure")}
        run = Run(parts)
        if not run.present and (token.measure == "vot" or self.reading.typed == "present"):
            return Measurement.unmeasurable(token, "no interval is marked" if changed else self.reading.reason)
        return run.measurement(token) if parts else Measurement(token, "absent")


@dataclass
class Layer:
    marks: list[Mark] = field(default_factory=list)
    loose: list[Interval] = field(default_factory=list)  # a person's intervals on the span tier that no token owns

    def corrections(self) -> "Layer":
        return Layer([mark for mark in self.marks if not mark.reading.pristine], self.loose)


def tier_names(key: Key) -> tuple[str, str]:
    name = f"{key[0]} - {_NAMES[key[1]]}" if key[0] else _NAMES[key[1]]
    return name, f"{name} status"


def split_grid(grid: Grid) -> tuple[Grid, dict[Key, Layer]]:
    """The user's own tiers, and what stands on autopreasp's."""
    layers: dict[Key, Layer] = {}
    own: list[Tier] = []
    for statuses in grid.tiers:
        if statuses.points or not (match := _STATUS_TIER.fullmatch(statuses.name)):
            continue
        key: Key = match[1] or "", next(measure for measure, name in _NAMES.items() if name == match[2])
        spans = next((tier for tier in grid.tiers if tier.name == tier_names(key)[0] and not tier.points), None)
        if spans and key not in layers:
            layers[key] = read_layer(spans.labelled, statuses.labelled, key[1])
            own += [spans, statuses]
    return replace(grid, tiers=tuple(tier for tier in grid.tiers if not any(tier is mine for mine in own))), layers


def read_layer(spans: list[Interval], statuses: list[Interval], measure: Measure) -> Layer:
    runs = find_runs(spans, lambda label: _SPELLINGS.get(label.strip().casefold(), ""), measure)
    attached, _ = attach(runs, statuses, lambda _: REACH)
    marks = [
        Mark(place, attached.get(index, []), read_status(place, _spans(attached.get(index, []))))
        for index, place in enumerate(statuses)
    ]
    owned = {span for mark in marks for span in mark.spans}
    return Layer(marks, [span for span in spans if span not in owned])


def layer_tiers(key: Key, spans: Iterable[Interval], statuses: Iterable[Interval], grid: Grid) -> list[Tier]:
    names = tier_names(key)
    return [
        Tier.filled(name, grid.start, grid.end, items) for name, items in zip(names, (spans, statuses), strict=True)
    ]


def spans_of(measurement: Measurement) -> list[Interval]:
    """What a measurement looks like on the span tier."""
    start, end = measurement.start, measurement.end
    if start is None or end is None:
        return []
    if measurement.token.measure == "vot":
        return [Interval(start, end, "VOT") if end > start else Interval(end, start, "prevoicing")]
    edges = (measurement.breathy_start, start, end, measurement.release)
    spans = zip(edges, edges[1:], ROLES["preaspiration"], strict=False)
    return [
        Interval(first, last, role)
        for first, last, role in spans
        if first is not None and last is not None and last > first
    ]


def _spans(runs: Iterable[Run]) -> list[Interval]:
    return sorted(span for run in runs for span in run.intervals)
