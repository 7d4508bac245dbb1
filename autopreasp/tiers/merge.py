"""Putting new measurements on the tiers without disturbing anything that a person did there."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from autopreasp.records import Grid, Interval, Measurement, Selection, Token
from autopreasp.tiers.layers import Key, Layer, Layers, Mark, layer_tiers, read_layer
from autopreasp.tiers.markings import Marking, Memory, in_order, read_markings
from autopreasp.tiers.matching import match
from autopreasp.tiers.placing import place_measurements


class Phones(NamedTuple):
    """All that the user's tiers hold, whatever a run selects."""

    consonants: Sequence[Token] = ()
    speakers: frozenset[str] = frozenset()


class Earlier(NamedTuple):
    """What stood on autopreasp's tiers, and what is remembered of it."""

    layers: Layers
    memory: Memory
    moved: bool = False  # the user's tiers have changed since, so the remembered tokens are out of date


def standing(earlier: Earlier, phones: Callable[[], Phones]) -> list[Marking]:
    """Every token on the tiers. `phones` is only called if there are tokens whose consonant is not known."""
    phones, markings = cache(phones), _unplaced(earlier.memory)
    for key, pairs in read_markings(earlier.layers, earlier.memory).items():
        markings += _in_context([marking for _, marking in pairs], key, phones, everything=earlier.moved)
    return in_order(markings)


def annotate(
    grid: Grid,
    earlier: Earlier,
    measurements: Sequence[Measurement],
    selection: Selection,
    phones: Callable[[], Phones],
) -> tuple[Grid, list[Marking]]:
    """The grid with autopreasp's tiers after the user's, and every token that then stands on them."""
    phones = cache(phones)
    fresh: dict[Key, list[Measurement]] = defaultdict(list)
    for measurement in measurements:
        fresh[measurement.token.speaker, measurement.measure].append(measurement)
    layers = _under_new_names(earlier, phones)
    layers = {key: _whole(layer, key, fresh.get(key, []), grid) for key, layer in layers.items()}
    read = read_markings(layers, earlier.memory)
    first, last = selection.between or (-float("inf"), float("inf"))

    def redone(key: Key, place: Interval) -> bool:
        return key[1] in selection.measures and first <= place.middle <= last

    tiers = list(grid.tiers)
    markings = [m for m in _unplaced(earlier.memory) if not redone(m.key, m.measurement.token.phone)]
    for key in {**layers, **fresh} or [("", measure) for measure in selection.measures]:
        kept = [(mark, m) for mark, m in read.get(key, []) if not (mark.pristine and redone(key, mark.place))]
        own, new = [marking for _, marking in kept], fresh.get(key, [])
        if own and new:
            own, new = _with_fresh(own, new, phones())
        else:
            own = _in_context(own, key, phones, everything=earlier.moved)
        loose = layers[key].loose if key in layers else []
        own += place_measurements(new, [mark for mark, _ in kept], loose, grid)
        spans = [*loose, *(span for marking in own for span in marking.spans)]
        tiers += layer_tiers(key, spans, (marking.place for marking in own if marking.place), grid)
        markings += own
    return replace(grid, tiers=tuple(tiers)), in_order(markings)


def _unplaced(memory: Memory) -> list[Marking]:
    return [marking for marking in memory.markings if marking.place is None]


def _with_fresh(
    kept: Sequence[Marking], fresh: Sequence[Measurement], phones: Phones
) -> tuple[list[Marking], list[Measurement]]:
    """The kept markings on their consonants, and the measurements of the consonants that have none."""
    speaker = fresh[0].token.speaker
    heard = {(speaker, measurement.token.phone): measurement for measurement in fresh}
    others = (token for token in phones.consonants if token.speaker == speaker and (speaker, token.phone) not in heard)
    matched = match(kept, [*(measurement.token for measurement in fresh), *others], heard)
    markings = list(kept)
    for index, token in matched.items():
        measurement = heard.pop((speaker, token.phone), None)
        markings[index] = kept[index].on(token)._replace(automatic=kept[index].on(token).automatic or measurement)
    return markings, list(heard.values())


def _in_context(markings: list[Marking], key: Key, phones: Callable[[], Phones], *, everything: bool) -> list[Marking]:
    """With the word and neighbours that the user's tiers now give; unless `everything`, only those that have none."""
    bare = {index for index, m in enumerate(markings) if everything or not m.measurement.token.phone.label}
    if not bare:
        return markings
    matched = match(markings, [token for token in phones().consonants if token.speaker == key[0]], {})
    return [m.on(matched[index]) if index in bare and index in matched else m for index, m in enumerate(markings)]


def _whole(layer: Layer, key: Key, fresh: Sequence[Measurement], grid: Grid) -> Layer:
    """A layer that lost a tier which nothing remembers. Intervals that the model draws again are its own."""
    if layer.missing == "spans":
        return Layer([mark for mark in layer.marks if mark.label.typed in ("absent", "unmeasurable") or mark.problem])
    if layer.missing == "statuses":
        places = sorted(marking.place for marking in place_measurements(fresh, [], [], grid) if marking.place)
        return read_layer(
            layer.loose, [m.place for m in read_layer(layer.loose, places, key[1]).marks if m.runs], key[1]
        )
    return layer


def _under_new_names(earlier: Earlier, phones: Callable[[], Phones]) -> dict[Key, Layer]:
    """The tokens of a speaker who no longer has a tier go to the new speakers whose consonants they lie on."""
    layers = dict(earlier.layers)
    before = {speaker for speaker, _ in layers}
    gone = before - phones().speakers if layers else set()
    if not gone or not (new := sorted(phones().speakers - before)):
        return layers
    consonants = [token for token in phones().consonants if token.speaker in new]
    for (speaker, measure), pairs in read_markings(earlier.layers, earlier.memory).items():
        if speaker not in gone:
            continue
        matched = match([marking for _, marking in pairs], consonants, {})
        heirs = [token.speaker for token in matched.values()] or new
        heir = max(new, key=heirs.count)
        shares: dict[str, list[Mark]] = {heir: []}
        for index, (mark, _) in enumerate(pairs):
            shares.setdefault(matched[index].speaker if index in matched else heir, []).append(mark)
        if all((name, measure) not in layers for name in shares):
            old = layers.pop((speaker, measure))
            layers |= {
                (name, measure): Layer(marks, old.loose * (name == heir), old.missing) for name, marks in shares.items()
            }
    return layers
