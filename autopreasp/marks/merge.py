"""Putting new measurements on the tiers without disturbing anything that a person did there."""

from bisect import bisect_left, insort
from collections.abc import Mapping, Sequence
from dataclasses import replace

from autopreasp.marks.layers import REACH, Key, Layer, Mark, layer_tiers, spans_of
from autopreasp.marks.spans import nearest
from autopreasp.marks.status import status_label
from autopreasp.records import Grid, Interval, Measurement, Selection, Token


def annotate(
    grid: Grid, layers: Mapping[Key, Layer], measurements: Sequence[Measurement], selection: Selection
) -> tuple[Grid, list[Measurement]]:
    """The grid with autopreasp's tiers after the user's, and the measurements as they then stand."""
    fresh: dict[Key, list[Measurement]] = {key: [] for key in layers}
    for measurement in measurements:
        fresh.setdefault((measurement.token.speaker, measurement.token.measure), []).append(measurement)
    tiers, standing = list(grid.tiers), []
    first, last = selection.between or (-float("inf"), float("inf"))
    for key, found in (fresh or {("", measure): [] for measure in selection.measures}).items():
        layer = layers.get(key, Layer())
        redone = [key[1] in selection.measures and first <= mark.place.middle <= last for mark in layer.marks]
        marks = list(zip(layer.marks, redone, strict=True))
        kept = [mark for mark, again in marks if not (again and mark.reading.pristine)]
        corrections = [mark for mark, again in marks if again and not mark.reading.pristine]

        corrected = read_marks(corrections, [measurement.token for measurement in found], key)
        taken = {measurement.token for measurement in corrected}
        spans = sorted([*layer.loose, *(span for mark in kept for span in mark.spans)])
        statuses = [mark.place for mark in kept]
        standing += corrected + _place([m for m in found if m.token not in taken], spans, statuses, grid)
        tiers += layer_tiers(key, spans, statuses, grid)
    return replace(grid, tiers=tuple(tiers)), in_order(standing)


def in_order(measurements: Sequence[Measurement]) -> list[Measurement]:
    return sorted(measurements, key=lambda m: (m.token.phone.start, m.token.speaker, m.token.measure))


def read_marks(marks: Sequence[Mark], tokens: Sequence[Token], key: Key) -> list[Measurement]:
    """Each mark as a measurement of the token that it lies on, or of a bare token if there is none."""
    tokens = sorted((token for token in tokens if (token.speaker, token.measure) == key), key=lambda t: t.phone)
    phones = [token.phone for token in tokens]
    free = dict(enumerate(tokens))
    measurements = []
    for mark in marks:
        distance, index = nearest(phones, mark.place.middle)
        on_token = index in free and distance < (mark.place.end - mark.place.start) / 2
        token = free.pop(index) if on_token else Token(key[1], mark.place._replace(label=""), speaker=key[0])
        measurements.append(mark.measurement(token))
    return measurements


def combine(first: Mapping[Key, Layer], second: Mapping[Key, Layer]) -> tuple[dict[Key, Layer], bool]:
    """The marks of two copies of a TextGrid, and whether a correction in `second` had to give way to `first`."""
    combined, superseded = {}, False
    for key in {**second, **first}:
        layers = first.get(key, Layer()), second.get(key, Layer())
        layer = combined[key] = Layer()
        spans: list[Interval] = []
        statuses: list[Interval] = []
        for loose in (span for each in layers for span in each.loose):
            if not _overlapping(spans, loose):
                insort(spans, loose)
                layer.loose.append(loose)
            superseded |= loose not in layer.loose
        for mark in sorted((mark for each in layers for mark in each.marks), key=lambda mark: mark.reading.pristine):
            clashes = _overlapping(statuses, mark.place)
            if not clashes and not any(_overlapping(spans, span) for span in mark.spans):
                insort(statuses, mark.place)
                for span in mark.spans:
                    insort(spans, span)
                layer.marks.append(mark)
            elif not mark.reading.pristine:
                superseded |= clashes != [mark.place] or any(_overlapping(spans, s) != [s] for s in mark.spans)
        layer.marks.sort(key=lambda mark: mark.place)
    return combined, superseded


def _place(
    measurements: Sequence[Measurement], spans: list[Interval], statuses: list[Interval], grid: Grid
) -> list[Measurement]:
    """Add measurements to the two lists of intervals. Where spans collide, the surer measurement keeps its own."""
    places = {}
    for measurement in measurements:
        place = _free_part(measurement.token.phone, statuses)
        if place.end > place.start:
            insort(statuses, place)
            places[measurement.token] = place

    # The spans that give the durations go first, so that no neighbour's breathy voice or closure displaces one.
    placed = []
    for measurement in sorted(measurements, key=lambda m: (m.status != "present", m.review, -(m.probability or 0))):
        main = spans_of(replace(measurement, breathy_start=None, release=None))
        if problem := _problem(measurement, main, places.get(measurement.token), spans, statuses, grid):
            measurement, main = Measurement.unmeasurable(measurement.token, problem), []
        for span in main:
            insort(spans, span)
        placed.append(measurement)
    for index, measurement in enumerate(placed):
        for span in spans_of(measurement):
            if span.label not in ("breathy", "closure"):
                continue
            if _overlapping(spans, span) or span.start < grid.start or span.end > grid.end:
                placed[index] = placed[index].without(span.label)
            else:
                insort(spans, span)
    for measurement in placed:
        if own := places.get(measurement.token):
            statuses[bisect_left(statuses, own)] = own._replace(
                label=status_label(measurement, own, spans_of(measurement))
            )
    return placed


def _problem(
    measurement: Measurement,
    main: Sequence[Interval],
    place: Interval | None,
    spans: Sequence[Interval],
    statuses: Sequence[Interval],
    grid: Grid,
) -> str:
    key_time = measurement.start if measurement.token.measure == "vot" else measurement.end
    if place is None:
        return "another token stands in its place"
    if key_time is None:
        return ""
    distance, index = nearest(statuses, key_time)
    if statuses[index] != place or distance > REACH:
        return "the landmarks that were found belong to a neighbouring token"
    if any(span.start < grid.start or span.end > grid.end for span in main):
        return "it runs past the edge of the TextGrid"
    return "it overlaps a neighbouring token" if any(_overlapping(spans, span) for span in main) else ""


def _overlapping(ordered: Sequence[Interval], interval: Interval) -> list[Interval]:
    first = bisect_left(ordered, interval.start, key=lambda other: other.end)
    last = bisect_left(ordered, interval.end, key=lambda other: other.start)
    return [other for other in ordered[first:last] if other.end > interval.start]


def _free_part(phone: Interval, taken: Sequence[Interval]) -> Interval:
    start, end = phone.start, phone.end
    for other in _overlapping(taken, phone):
        start, end = (max(start, other.end), end) if other.middle < phone.middle else (start, min(end, other.start))
    return Interval(start, end)
