"""Markings as the journal holds them: a list of records, and a list of what the tiers show of each.

Fields are stored by name and only where they say something, so a later version can add some.
"""

from collections.abc import Sequence
from typing import Any

from autopreasp.records import Consonant, Finding, Interval, Measurement, Moment, Token
from autopreasp.tiers.layers import spans_of
from autopreasp.tiers.markings import Marking

_INTERVALS = ("phone", "previous", "next", "word")


def encoded(markings: Sequence[Marking]) -> list[Any]:
    consonants: dict[int, tuple[int, Consonant]] = {}

    def number(measurement: Measurement | None) -> int | None:
        record = measurement and measurement.consonant
        return consonants.setdefault(id(record), (len(consonants), record))[0] if record else None

    shown = [
        [m.measurement.measure, number(m.measurement), number(m.automatic), m.place, _own_spans(m), m.acoustics]
        for m in markings
    ]
    return [[_encoded(consonant) for _, consonant in consonants.values()], shown] if markings else []


def decoded(records: Sequence[Any]) -> list[Marking]:
    if not records:
        return []
    consonants, markings = [_decoded(*each) for each in records[0]], []
    for measure, standing, automatic, place, spans, acoustics in records[1]:
        measurement = Measurement(consonants[standing], measure)
        model = (
            measurement
            if automatic == standing
            else None
            if automatic is None
            else Measurement(consonants[automatic], measure)
        )
        shown = spans_of(measurement) if spans is None else [Interval(*span) for span in spans]
        markings.append(Marking(measurement, model, place and Interval(*place), shown, acoustics))
    return markings


def _own_spans(marking: Marking) -> Sequence[Interval] | None:
    return None if marking.spans == spans_of(marking.measurement) else marking.spans


def _encoded(consonant: Consonant) -> list[Any]:
    findings = {
        measure: {name: value for name, value in zip(Finding._fields, finding, strict=True) if value or value == 0.0}
        for measure, finding in consonant.findings.items()
    }
    token = {name: value for name, value in vars(consonant.token).items() if value}
    return [token, consonant.landmarks, findings]


def _decoded(token: dict[str, Any], landmarks: dict[Any, Any], findings: dict[Any, Any]) -> Consonant:
    token = token | {name: Interval(*token[name]) for name in _INTERVALS if name in token}
    token["measures"] = tuple(token.get("measures", ()))
    return Consonant(
        Token(**token),
        {name: Moment(*moment) for name, moment in landmarks.items()},
        {measure: Finding(**finding) for measure, finding in findings.items()},
    )
