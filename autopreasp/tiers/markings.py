"""Each token on autopreasp's tiers, joined to the record that it was drawn from."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from autopreasp.io.rows import Row, from_row, to_row
from autopreasp.records import ACOUSTICS, Interval, Measure, Measurement, Token
from autopreasp.tiers.layers import Key, Layer, Layers, Mark, read_layer, spans_of
from autopreasp.tiers.status import status_label

_SAME_TIME = 1e-6  # seconds, as in the table
_LEAST_OVERLAP = 0.5  # of the shorter of two places, for them to be one token's
_NOT_IN_A_ROW = ("voiced closure", "voiceless closure")  # a record that was read from a table lacks these
_LONGEST_PLACE = 10.0  # seconds


class Marking(NamedTuple):
    """One measure of one token, as it stands. It is one row of the table."""

    measurement: Measurement
    automatic: Measurement | None  # the model's, where that is known
    place: Interval | None  # on the status tier; None if there was no room for it
    spans: Sequence[Interval] = ()
    acoustics: Mapping[str, float | None] = {}  # at these very landmarks

    @property
    def key(self) -> Key:
        return self.measurement.token.speaker, self.measurement.measure

    def on(self, token: Token) -> "Marking":
        measurement = self.measurement.on(token)
        automatic = measurement if self.automatic is self.measurement else self.automatic and self.automatic.on(token)
        return self._replace(measurement=measurement, automatic=automatic)


def in_order(markings: Iterable[Marking]) -> list[Marking]:
    return sorted(markings, key=lambda marking: (marking.measurement.token.phone.start, marking.key))


def rows_of(markings: Iterable[Marking], file: str, speaker: str) -> list[Row]:
    return [to_row(each.measurement, file, speaker, each.automatic) | dict(each.acoustics) for each in markings]


def markings_of_rows(rows: Iterable[Row], speaker: str) -> list[Marking]:
    """Where a table is all that is left of the records."""
    markings = []
    for row in rows:
        if row["measure"] in ("preaspiration", "vot") and None not in (row["phone_start"], row["phone_end"]):
            measurement, automatic = from_row(row, speaker)
            phone, spans = measurement.token.phone, spans_of(measurement)
            acoustics = {name: row[name] for name in ACOUSTICS if name in row}
            label = status_label(measurement, phone, spans)
            if measurement.person:
                label = f"{label} accepted" if measurement.person == "accepted" else label.rpartition(" #")[0]
            markings.append(Marking(measurement, automatic, phone._replace(label=label), spans, acoustics))
    return markings


class Memory:
    """The markings of an earlier reading of the same sound, by their places."""

    def __init__(self, markings: Iterable[Marking] = ()) -> None:
        self.markings = list(markings)
        self._placed: dict[Measure, list[tuple[Interval, Marking]]] = defaultdict(list)
        for marking in self.markings:
            if marking.place:
                self._placed[marking.measurement.measure].append((marking.place, marking))
        for placed in self._placed.values():
            placed.sort(key=lambda pair: pair[0])

    def at(self, place: Interval, key: Key, speakers: set[str]) -> Marking | None:
        """`speakers` are those who have tiers now: a token of any other may have been renamed to this one."""
        placed, best, most = self._placed[key[1]], None, _LEAST_OVERLAP
        last = bisect_left(placed, place.end, key=lambda pair: pair[0].start)
        for other, marking in (placed[index] for index in range(last - 1, -1, -1)):
            if other.start < place.start - _LONGEST_PLACE:
                break
            shared = min(other.end, place.end) - max(other.start, place.start)
            share = shared / max(min(other.end - other.start, place.end - place.start), _SAME_TIME)
            if share > most and (marking.key[0] == key[0] or marking.key[0] not in speakers):
                best, most = marking, share
                if other[:2] == place[:2]:
                    break
        return best

    def mended(self, layers: Layers, *, also_lost: bool) -> dict[Key, Layer]:
        """The layers with a deleted tier put back as it last stood; with `also_lost`, both tiers of a layer."""
        by_key: dict[Key, list[Marking]] = defaultdict(list)
        for marking in self.markings:
            by_key[marking.key].append(marking)
        mended = dict(layers)
        for key, markings in by_key.items():
            if also_lost and all(measure != key[1] for _, measure in layers):
                mended[key] = Layer(missing="spans")
            layer = mended.get(key)
            if layer is None or not layer.missing:
                continue
            spans = sorted(span for marking in markings for span in marking.spans)
            statuses = sorted(marking.place for marking in markings if marking.place)
            if layer.missing == "statuses":
                spans = layer.loose
            elif key in layers:
                statuses = [mark.place for mark in layer.marks]
            mended[key] = read_layer(spans, statuses, key[1])
        return mended


def read_markings(layers: Layers, memory: Memory) -> dict[Key, list[tuple[Mark, Marking]]]:
    """A mark that `memory` does not know gets a bare token, with no label."""
    speakers = {speaker for speaker, _ in layers}
    found: dict[Key, list[tuple[Mark, Marking]]] = {}
    for key, layer in layers.items():
        found[key], used = [], set()
        for mark in layer.marks:
            earlier = memory.at(mark.place, key, speakers)
            if earlier is None or id(earlier) in used:  # a token that a person split in two
                token, automatic = Token((key[1],), mark.place._replace(label=""), speaker=key[0]), None
            else:
                used.add(id(earlier))
                token, automatic = earlier.measurement.token, earlier.automatic
                token = token if token.speaker == key[0] else replace(token, speaker=key[0])
            marking = marking_of(mark, token, key[1], automatic and automatic.on(token))
            found[key].append((mark, marking._replace(acoustics=_still_true(earlier, marking))))
    return found


def _still_true(earlier: Marking | None, now: Marking) -> Mapping[str, float | None]:
    """The earlier acoustic measures, or empty cells if a landmark has moved."""
    if earlier is None:
        return {}
    return earlier.acoustics if earlier.measurement.times == now.measurement.times else dict.fromkeys(earlier.acoustics)


def marking_of(mark: Mark, token: Token, measure: Measure, automatic: Measurement | None) -> Marking:
    """A model's name and figures stay only with the very intervals that it drew."""
    measurement, spans = mark.measurement(token, measure), mark.spans
    if mark.label.same_intervals and not (automatic and drew(automatic, mark)):
        automatic = replace(mark, label=mark.label._replace(typed=None, accepted=False), problem="").measurement(
            token, measure
        )
    if automatic and not measurement.person:
        measurement = (
            automatic if automatic.review == measurement.review else automatic.changed(review=measurement.review)
        )
    elif automatic and measurement.person == "accepted":
        measurement = automatic.changed(
            person="accepted", review=False, probability=None, doubt=None, bounds={}, model=""
        )
    return Marking(measurement, automatic, mark.place, spans)


def drew(automatic: Measurement, mark: Mark) -> bool:
    ours, theirs = (
        [span for span in spans if span.label not in _NOT_IN_A_ROW] for spans in (spans_of(automatic), mark.spans)
    )
    return (
        (automatic.status, len(ours)) == (mark.label.written, len(theirs))
        and all(abs(a.start - b.start) + abs(a.end - b.end) < 2 * _SAME_TIME for a, b in zip(ours, theirs, strict=True))
        and (bool(ours) or automatic.reason == mark.label.reason)
    )
