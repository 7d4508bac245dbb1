"""What adapting has learned of a person's times. It moves landmarks, and never a status, a sign or a flag."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from autopreasp.detectors.default.verdict import Verdict
from autopreasp.records import Consonant, Landmark, Measure, Measurement, Moment, Token

LANDMARKS: tuple[Landmark, ...] = (
    *("breathy_onset", "voiceless_onset", "consonant_onset"),
    *("prevoicing_onset", "burst", "voicing_onset"),
)
_JUDGEMENTS = ("probability", "doubt", "review", "review_reason")
_SHORTEST_SPAN = 0.001  # seconds that a span keeps, however its ends move


@dataclass(frozen=True)
class Offsets:
    """Milliseconds to add to each landmark. A card holds them under `offsets`."""

    stop: dict[str, float] = field(default_factory=lambda: dict.fromkeys(LANDMARKS, 0.0))
    fricative: dict[str, float] = field(default_factory=lambda: dict.fromkeys(LANDMARKS, 0.0))


def retimed(usual: dict[Measure, Verdict], adapted: dict[Measure, Verdict]) -> dict[Measure, Verdict]:
    """The adapted network's times, where it finds the same things as the usual one."""

    def outline(verdicts: dict[Measure, Verdict]) -> list[object]:
        return [(each.finding.status, "prevoicing_onset" in each.landmarks) for each in verdicts.values()]

    if outline(usual) != outline(adapted):
        return usual
    judged = {m: {name: getattr(each.finding, name) for name in _JUDGEMENTS} for m, each in usual.items()}
    return {m: each._replace(finding=each.finding._replace(**judged[m])) for m, each in adapted.items()}


def manner_of(token: Token) -> str:
    return "fricative" if token.manner == "fricative" else "stop"


def own_times(measurement: Measurement) -> dict[Landmark, float]:
    """The landmarks that were placed for their own sake, and do not just repeat or borrow another's time."""
    times = measurement.times if measurement.status == "present" else {}
    borrowed = {"consonant_onset"} if measurement.measure == "vot" else set()
    if measurement.finding.voicing_shape in ("full", "bleed", "trough"):
        borrowed.add("prevoicing_onset")
    return {name: time for name, time in times.items() if name in LANDMARKS and name not in borrowed}


def with_offsets(consonant: Consonant, offsets: Offsets) -> Consonant:
    """The time axis is stretched between the landmarks, so their order holds and those that coincide still do."""
    by_name = getattr(offsets, manner_of(consonant.token))
    if not any(by_name.values()) or not consonant.landmarks:
        return consonant
    moves = {moment.time: 0.0 for name, moment in consonant.landmarks.items() if name in LANDMARKS}
    for measurement in consonant.measurements:
        moves |= {time: by_name[name] / 1000 for name, time in own_times(measurement).items()}
    times = sorted(moves)
    shifts = np.array([moves[time] for time in times])
    for index, (first, last) in enumerate(pairwise(times)):
        shifts[index + 1] = max(shifts[index + 1], shifts[index] + min(first + _SHORTEST_SPAN - last, 0))

    def moved(moment: Moment) -> Moment:
        shift = float(np.interp(moment.time, times, shifts))
        low, high = (None if edge is None else round(edge + shift, 4) for edge in moment[1:])
        return Moment(round(moment.time + shift, 4), low, high)

    new = replace(consonant, landmarks={name: moved(moment) for name, moment in consonant.landmarks.items()})
    pairs = zip(consonant.measurements, new.measurements, strict=True)
    return replace(new, findings={a.measure: a.finding._replace(bounds=_bounds(a, b)) for a, b in pairs})


def _bounds(before: Measurement, after: Measurement) -> dict[str, tuple[float, float]]:
    """Each interval follows its length, as far as zero."""
    bounds = {}
    for name, (low, high) in before.bounds.items():
        length = after.length(name) or 0
        change, clamp = length - (before.length(name) or 0), min if length < 0 else max
        bounds[name] = clamp(low + change, 0), clamp(high + change, 0)
    return bounds
