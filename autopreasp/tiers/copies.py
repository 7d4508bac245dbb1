"""Joining two copies of one recording's TextGrid, each of which a person may have worked in."""

import zlib
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace

from autopreasp.errors import InputError
from autopreasp.records import Grid, Interval, Tier
from autopreasp.tiers.layers import Key, Layer, Layers
from autopreasp.tiers.placing import overlapping


def tier_checksum(tier: Tier) -> int:
    return zlib.crc32(repr((tier.name, *map(tuple, tier.intervals))).encode())


def with_edited_tiers(grid: Grid, copy: Grid, known: Collection[int]) -> Grid:
    """People also add, rename and mend their own tiers in the copy that they are correcting.

    `known` holds the checksums of the tiers that were put into the copy.
    """
    tiers, checksums = list(grid.tiers), [tier_checksum(tier) for tier in grid.tiers]
    known, present, names = set(known), set(checksums), {tier.name for tier in copy.tiers}
    namesakes = defaultdict(list)
    for index, tier in enumerate(grid.tiers):
        namesakes[tier.name].append(index)
    renamed = {tier.intervals: index for index, tier in enumerate(grid.tiers) if tier.name not in names}
    ranks: Counter[str] = Counter()
    for tier in copy.tiers:
        rank, checksum = ranks[tier.name], tier_checksum(tier)
        ranks[tier.name] += 1
        if checksum in present or checksum in known:
            continue
        if rank < len(namesakes[tier.name]):
            index = namesakes[tier.name][rank]
            if checksums[index] not in known:
                raise InputError(
                    f"they differ in tier {tier.name!r}, and both may hold your edits. Make the two tiers the same, or "
                    f"move one file away."
                )
            tiers[index] = tier
        elif (same := renamed.pop(tier.intervals, None)) is None:
            tiers.append(tier)
        elif checksums[same] in known:
            tiers[same] = tier
    return replace(grid, tiers=tuple(tiers))


def combine(first: Layers, second: Layers) -> tuple[dict[Key, Layer], bool]:
    """The marks of both copies, and whether a correction in `second` had to give way to `first`."""
    combined, superseded = {}, False
    for key in {**second, **first}:
        if key not in first or key not in second:
            combined[key] = first[key] if key in first else second[key]
            continue
        layers = first[key], second[key]
        layer = combined[key] = Layer(missing=first[key].missing and second[key].missing)
        spans: list[Interval] = []
        statuses: list[Interval] = []
        for loose in (span for each in layers for span in each.loose):
            if clashes := overlapping(spans, loose):
                superseded |= clashes != [loose]
            else:
                insort(spans, loose)
                layer.loose.append(loose)
        for mark in sorted((mark for each in layers for mark in each.marks), key=lambda mark: mark.pristine):
            clashes = overlapping(statuses, mark.place)
            if not clashes and not any(overlapping(spans, span) for span in mark.spans):
                insort(statuses, mark.place)
                for span in mark.spans:
                    insort(spans, span)
                layer.marks.append(mark)
            elif not mark.pristine:
                superseded |= clashes != [mark.place] or any(overlapping(spans, s) != [s] for s in mark.spans)
        layer.marks.sort(key=lambda mark: mark.place)
    return combined, superseded


def without_marks_of(layers: Layers, other: Layers) -> dict[Key, Layer]:
    """Less every token that stands just so in `other`."""
    foreign = {(mark.place, *mark.spans) for layer in other.values() for mark in layer.marks}
    return {
        key: replace(layer, marks=[mark for mark in layer.marks if (mark.place, *mark.spans) not in foreign])
        for key, layer in layers.items()
    }
