"""Landmarks that a person placed on point tiers, as the intervals between them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from autopreasp.errors import InputError
from autopreasp.records import SPANS, Grid, Interval, Landmark, Tier

# What people call each landmark, in a point's label or in its tier's name.
_NAMES: dict[Landmark, str] = {
    "breathy_onset": r"br|breathy(onset|start|voice)?",
    "voiceless_onset": r"pre|preasp(iration)?(onset|start)?|voiceless(onset)?|(voice|voicing|vowel)(offset|end)",
    "consonant_onset": r"c|cl|clo|closure(onset|start)?|preasp(iration)?(offset|end)",
    "prevoicing_onset": r"prevoic(ed|ing)(onset)?",
    "burst": r"b|bursts?(onset)?|r|rel|releases?|votstart",
    "voicing_onset": r"v|vo|voic(e|ing)(onset|start)?|vowel(onset|start)|votend",
}
_LONGEST_SPAN = 0.4  # seconds


def as_intervals(grid: Grid, tier: Tier) -> Tier:
    """A tier that holds one kind of landmark is read together with the grid's tiers of the other kinds."""
    points = _landmarks(tier)
    if len({name for _, name in points}) == 1:
        others = (
            other for other in grid.tiers if other.points and other is not tier and _speaker(other) == _speaker(tier)
        )
        points = sorted(
            [*points, *(point for other in others for point in _landmarks(other) if point[1] != points[0][1])]
        )
    spans = _spans(points)
    if tier.intervals and not spans:
        raise InputError(
            f"the points of tier {tier.name!r} do not make up any span. Label them, or name their tiers, burst and "
            "voicing; or preaspiration and closure."
        )
    return Tier.filled(tier.name, tier.start, tier.end, spans)


def _speaker(tier: Tier) -> str:
    return tier.name.rpartition(" - ")[0]


def _landmarks(tier: Tier) -> list[tuple[float, Landmark]]:
    """A tier that is named for a landmark holds only that, whatever its labels: they may be the consonants."""
    of_tier = _named(tier.name.rpartition(" - ")[2])
    return [(time, name) for time, _, label in tier.intervals if (name := of_tier or _named(label))]


def _named(text: str) -> Landmark | None:
    letters = re.sub(r"[\W_]", "", text.casefold())
    return next((name for name, pattern in _NAMES.items() if re.fullmatch(pattern, letters)), None)


def _spans(points: Sequence[tuple[float, Landmark]]) -> list[Interval]:
    labels = {(span.first, span.last): span.label for span in SPANS}
    labels["breathy_onset", "consonant_onset"] = "breathy"
    spans: list[Interval] = []
    for index, ((start, first), (end, last)) in enumerate(pairwise(points)):
        label = labels.get((first, last))
        # Voicing that is marked before a burst, and that ends no lag of its own, is prevoicing.
        if (first, last) == ("voicing_onset", "burst") and not (spans and spans[-1].end == start):
            label = "prevoicing"
        elif label == "VOT" and spans and spans[-1][1:] == (start, "prevoicing") and index + 2 < len(points):
            then, following = points[index + 2]
            label = None if following == "burst" and then - end < end - start else label
        if label and 0 < end - start <= _LONGEST_SPAN:
            spans.append(Interval(start, end, label))
    return spans
