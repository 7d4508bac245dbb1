"""autopreasp's own tiers: for each speaker and measure, one of spans and one of statuses."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from autopreasp.records import Grid, Interval, Measure, Measurement, Tier, Token
from autopreasp.tiers.runs import LABELS, Run, attach, find_runs, nearest
from autopreasp.tiers.spellings import span_named
from autopreasp.tiers.status import StatusLabel, read_status

Key = tuple[str, Measure]  # speaker and measure

_NAMES: dict[Measure, str] = {"preaspiration": "auto pre-aspiration", "vot": "auto VOT"}
_MEASURES = {name: measure for measure, name in _NAMES.items()}
_OWN_TIER = re.compile(r"(?:(.*) - )?(auto pre-aspiration|auto VOT)( status)?", re.DOTALL)
REACH = 0.6  # seconds; a span further than this from every token belongs to none
_BESIDE = 0.003  # seconds; an interval this near a token is about it, whatever its label
_IN_PLACE_OF_A_SPAN = 0.15  # the same, where the token's own intervals were changed


@dataclass(frozen=True)
class Mark:
    """One token as the tiers now show it."""

    place: Interval  # on the status tier
    runs: list[Run]
    label: StatusLabel
    problem: str = ""  # what a person typed that cannot be understood

    @property
    def spans(self) -> list[Interval]:
        return _spans(self.runs)

    @property
    def pristine(self) -> bool:
        return self.label.pristine and not self.problem

    def measurement(self, token: Token, measure: Measure) -> Measurement:
        label = self.label
        if self.problem:
            return Measurement.unmeasurable(token, measure, self.problem).changed(person="changed")
        changed = label.typed is not None or not label.same_intervals
        found = self._from_spans(token, measure, changed)
        if not changed:
            return found.changed(reason=label.reason, review=label.review, person="accepted" if label.accepted else "")
        unsure = any("?" in interval.label for interval in (self.place, *self.spans)) and not label.accepted
        return found.changed(person="changed", review=unsure or (found.status == "unmeasurable" and not label.typed))

    def _from_spans(self, token: Token, measure: Measure, changed: bool) -> Measurement:
        label = self.label
        roles = [role for run in self.runs for role in run.parts]
        parts = {role: part for run in self.runs for role, part in run.parts.items()}
        if label.typed == "unmeasurable" or ((label.typed or label.written) == "unmeasurable" and not parts):
            return Measurement.unmeasurable(token, measure, label.reason or "marked so by a person")
        if len(parts) < len(roles):
            return Measurement.unmeasurable(token, measure, "two intervals with the same label lie near this token")
        run = Run(parts).without_duration() if label.typed == "absent" else Run(parts)
        if not run.present and (measure == "vot" or label.typed == "present"):
            return Measurement.unmeasurable(token, measure, "no interval is marked" if changed else label.reason)
        return run.measurement(token, measure) if run.parts else Measurement.of(token, measure, "absent")


@dataclass
class Layer:
    marks: list[Mark] = field(default_factory=list)
    loose: list[Interval] = field(default_factory=list)  # a person's intervals on the span tier that no token owns
    missing: Literal["", "spans", "statuses"] = ""  # the tier of the two that was deleted or renamed


Layers = Mapping[Key, Layer]


def tier_names(key: Key) -> tuple[str, str]:
    name = f"{key[0]} - {_NAMES[key[1]]}" if key[0] else _NAMES[key[1]]
    return name, f"{name} status"


def split_grid(grid: Grid) -> tuple[Grid, dict[Key, Layer]]:
    """The user's own tiers, and what stands on autopreasp's."""
    pairs: dict[Key, dict[bool, Tier]] = {}
    users = []
    for tier in grid.tiers:
        match = None if tier.points else _OWN_TIER.fullmatch(tier.name)
        pair = pairs.setdefault((match[1] or "", _MEASURES[match[2]]), {}) if match else {}
        if not match or pair.setdefault(bool(match[3]), tier) is not tier:
            users.append(tier)
    layers = {}
    for key, pair in pairs.items():
        spans, statuses = (pair[side].labelled if side in pair else [] for side in (False, True))
        layers[key] = read_layer(spans, statuses, key[1])
        layers[key].missing = "" if len(pair) == 2 else "spans" if True in pair else "statuses"
    return replace(grid, tiers=tuple(users)), layers


def read_layer(spans: Sequence[Interval], statuses: Sequence[Interval], measure: Measure) -> Layer:
    attached, _ = attach(find_runs(spans, span_named, measure), statuses, lambda _: REACH)
    marks = []
    for index, place in enumerate(statuses):
        runs = attached.get(index, [])
        label = read_status(place, _spans(runs))
        marks.append(
            Mark(place, runs, label, "" if label.understood else f"the status {place.label!r} is not understood")
        )
    owned = {span for mark in marks for span in mark.spans}
    loose = [span for span in spans if span not in owned]
    for span in loose if marks else ():
        index = nearest(statuses, span.middle)[1]
        mark = marks[index]
        gap = min(max(own.start - span.end, span.start - own.end) for own in (mark.place, *mark.spans))
        if gap <= (_BESIDE if mark.label.same_intervals else _IN_PLACE_OF_A_SPAN):
            marks[index] = replace(mark, problem=f"the label {span.label!r} at {span.start:.3f} s is not understood")
    return Layer(marks, loose)


def problems(layers: Layers) -> str:
    """What cannot be read on the tiers, as sentences; empty if all is well."""
    found = []
    for key, layer in layers.items():
        name, status_name = tier_names(key)
        if layer.missing:
            lost = name if layer.missing == "spans" else status_name
            found.append(f"the tier {lost!r} is missing. Give it its name back, or measure again.")
            continue
        for mark in (mark for mark in layer.marks if mark.problem):
            known = "present, absent or unmeasurable" if not mark.label.understood else ", ".join(LABELS[key[1]])
            found.append(f"in the token at {mark.place.start:.3f} s, {mark.problem}. Use {known}.")
        found += [
            f"the interval {span.label!r} at {span.start:.3f} s has no token. Add one, labelled present, to "
            f"{status_name!r}."
            for span in layer.loose
            if span_named(span.label) in LABELS[key[1]]
        ]
    return " Also, ".join(found[:3]) + (f" There are {len(found) - 3} more." if len(found) > 3 else "")


def layer_tiers(key: Key, spans: Iterable[Interval], statuses: Iterable[Interval], grid: Grid) -> list[Tier]:
    names = tier_names(key)
    return [
        Tier.filled(name, grid.start, grid.end, items) for name, items in zip(names, (spans, statuses), strict=True)
    ]


def spans_of(measurement: Measurement) -> list[Interval]:
    """What a measurement looks like on the span tier."""
    times = measurement.times
    main = next((span for span in measurement.spans if span.sign), None)  # a lag after prevoicing is no VOT
    shown = (Interval(times[s.first], times[s.last], s.label) for s in measurement.spans if s is main or not s.sign)
    return [interval for interval in shown if interval.end > interval.start]


def _spans(runs: Iterable[Run]) -> list[Interval]:
    return sorted(span for run in runs for span in run.intervals)
