"""Finding room for new measurements on a pair of tiers, among what already stands there."""

from bisect import bisect_left, insort
from collections.abc import Sequence

from autopreasp.records import SPANS, Grid, Interval, Measurement
from autopreasp.tiers.layers import REACH, Mark, spans_of
from autopreasp.tiers.markings import Marking
from autopreasp.tiers.matching import key_time
from autopreasp.tiers.runs import nearest
from autopreasp.tiers.status import status_label

_SIDE_SPANS = {span.label: span.name for span in SPANS if not span.sign}
_CLEARANCE = 1e-4  # seconds


def place_measurements(
    measurements: Sequence[Measurement], kept: Sequence[Mark], loose: Sequence[Interval], grid: Grid
) -> list[Marking]:
    """Where spans collide, the surer measurement keeps its own."""
    spans = sorted([*loose, *(span for mark in kept for span in mark.spans)])
    statuses, taken = sorted(mark.place for mark in kept), _territories(kept)
    places: list[Interval | None] = []
    for measurement in measurements:
        place = _free_part(measurement.token.phone, taken)
        places.append(place if place.end > place.start else None)
        if places[-1]:
            insort(statuses, place)
            insort(taken, place)

    # The spans that give the durations go first, so that no neighbour's breathy voice or closure displaces one.
    placed = list(measurements)
    order = sorted(
        range(len(placed)),
        key=lambda i: (placed[i].status != "present", placed[i].review, -(placed[i].probability or 0)),
    )
    for index in order:
        main = [span for span in spans_of(placed[index]) if span.label not in _SIDE_SPANS]
        if problem := _problem(placed[index], main, places[index], spans, statuses, grid):
            placed[index], main = placed[index].refused(problem), []
        for span in main:
            insort(spans, span)
    for index in order:
        for span in (span for span in spans_of(placed[index]) if span.label in _SIDE_SPANS):
            if overlapping(spans, span) or span.start < grid.start or span.end > grid.end:
                placed[index] = placed[index].without(_SIDE_SPANS[span.label])
            else:
                insort(spans, span)

    markings = []
    for measurement, own in zip(placed, places, strict=True):
        shown = spans_of(measurement)
        labelled = own and own._replace(label=status_label(measurement, own, shown))
        markings.append(Marking(measurement, measurement, labelled, shown))
    return markings


def _territories(kept: Sequence[Mark]) -> list[Interval]:
    """A span belongs to the nearest token, so no new token may come nearer to a kept span than its own does."""
    territories: list[Interval] = []
    for mark in sorted(kept, key=lambda mark: mark.place):
        start, end, _ = mark.place
        for time in (run.key_time for run in mark.runs):
            start = min(start, 2 * time - mark.place.start - _CLEARANCE) if time < mark.place.start else start
            end = max(end, 2 * time - mark.place.end + _CLEARANCE) if time >= mark.place.end else end
        while territories and territories[-1].end > start:
            before = territories.pop()
            start, end = min(start, before.start), max(end, before.end)
        territories.append(Interval(start, end))
    return territories


def _problem(
    measurement: Measurement,
    main: Sequence[Interval],
    place: Interval | None,
    spans: Sequence[Interval],
    statuses: Sequence[Interval],
    grid: Grid,
) -> str:
    if place is None:
        return "another token stands in its place"
    if (time := key_time(measurement)) is None:
        return ""
    distance, index = nearest(statuses, time)
    if statuses[index] != place or distance > REACH:
        return "the landmarks that were found belong to a neighbouring token"
    if any(span.start < grid.start or span.end > grid.end for span in main):
        return "it runs past the edge of the TextGrid"
    return "it overlaps a neighbouring token" if any(overlapping(spans, span) for span in main) else ""


def overlapping(ordered: Sequence[Interval], interval: Interval) -> list[Interval]:
    first = bisect_left(ordered, interval.start, key=lambda other: other.end)
    last = bisect_left(ordered, interval.end, key=lambda other: other.start)
    return [other for other in ordered[first:last] if other.end > interval.start]


def _free_part(phone: Interval, taken: Sequence[Interval]) -> Interval:
    start, end = phone.start, phone.end
    for other in overlapping(taken, phone):
        start, end = (max(start, other.end), end) if other.middle < phone.middle else (start, min(end, other.start))
    return Interval(start, end)
