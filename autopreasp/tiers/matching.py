"""Which consonant a marking is about, after the phone tier was moved, relabelled or renamed."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from autopreasp.records import Interval, Measurement, Token
from autopreasp.tiers.markings import Marking

# In seconds. Two aligners seldom differ by more than 100 ms, and the next consonant of one label is seldom nearer.
_FURTHEST, _LONGEST_PHONE = 0.15, 5.0
_SAME_LANDMARK = 0.02
_OTHER_LABEL, _OTHER_CONTEXT = 0.08, 0.05  # what such a difference counts as, in distance
_LEAST_OVERLAP = 0.25  # of the shorter interval, for a consonant with another label


def match(
    markings: Sequence[Marking], consonants: Sequence[Token], heard: Mapping[tuple[str, Interval], Measurement]
) -> dict[int, Token]:
    """For the index of each marking that has one, its consonant. No consonant is given twice.

    `heard` holds new measurements by speaker and phone: a landmark in the same place says more than any tier.
    """
    ordered = sorted(consonants, key=lambda token: token.phone)
    starts = [token.phone.start for token in ordered]
    longest = min(max((token.phone.end - token.phone.start for token in ordered), default=0), _LONGEST_PHONE)
    pairs = []
    for index, marking in enumerate(markings):
        place = marking.place or marking.measurement.token.phone
        near = range(bisect_left(starts, place.start - _FURTHEST - longest), bisect_left(starts, place.end + _FURTHEST))
        for position in near:
            token = ordered[position]
            if (cost := _cost(marking, place, token, heard.get((token.speaker, token.phone)))) is not None:
                pairs.append((cost, index, position))
    matched: dict[int, Token] = {}
    taken = set()
    for _, index, position in sorted(pairs):
        if index not in matched and position not in taken:
            matched[index] = ordered[position]
            taken.add(position)
    return matched


def _cost(marking: Marking, place: Interval, token: Token, heard: Measurement | None) -> float | None:
    phone, earlier = token.phone, marking.measurement.token.phone
    distance = abs(place.middle - phone.middle)
    shared = min(place.end, phone.end) - max(place.start, phone.start)
    overlaps = shared > _LEAST_OVERLAP * min(place.end - place.start, phone.end - phone.start)
    same_label = earlier.label.strip().casefold() == phone.label.strip().casefold()
    now = key_time(heard) if heard else None
    then = (key_time(each) for each in (marking.measurement, marking.automatic) if each)
    apart = min((abs(now - time) for time in then if now is not None and time is not None), default=_FURTHEST)
    if apart < _SAME_LANDMARK:
        distance = min(distance, apart)
    elif not overlaps and not ((same_label or not earlier.label) and distance < _FURTHEST):
        return None
    fits = marking.measurement.measure in token.measures or heard
    return distance + _OTHER_LABEL * (not same_label) + _OTHER_CONTEXT * (not fits)


def key_time(measurement: Measurement) -> float | None:
    """The landmark that lies in or beside the consonant: its burst, or its onset."""
    return measurement.start if measurement.measure == "vot" else measurement.end
