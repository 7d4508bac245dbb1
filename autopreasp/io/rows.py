"""Measurements as rows of the table, and back. docs/columns.md defines every column."""

from collections.abc import Iterable, Mapping
from math import inf
from typing import Any

from autopreasp.records import ACOUSTICS, LENGTHS, Interval, Landmark, Measurement, Token, vot_times

Row = dict[str, Any]  # None stands for an empty cell

BOUND_COLUMNS = {length: (f"{length}_low_ms", f"{length}_high_ms") for length in LENGTHS}
# Scripts may count columns, so new ones go at the end.
COLUMNS = (
    *("file", "speaker", "word", "previous", "phone", "next", "measure", "phone_start", "phone_end"),
    *("status", "reason", "start", "end", "duration_ms", "breathy_start", "release", "probability", "review", "person"),
    *("breathy_ms", "total_ms", "closure_ms", "vowel_ms", "word_ms", "percent_of_word"),
    *(column for pair in BOUND_COLUMNS.values() for column in pair),
    *("position", "word_initial", "in_cluster", "stress", "model", "automatic_status", "automatic_ms"),
    *("doubt", "review_reason", "realisation", "voiced_percent", "voicing_shape", "lag_ms"),
)
TEXT_COLUMNS = (
    *("file", "speaker", "word", "previous", "phone", "next", "measure", "status", "reason", "person"),
    *("position", "stress", "model", "automatic_status", "review_reason", "realisation", "voicing_shape"),
)
FLAG_COLUMNS = ("review", "word_initial", "in_cluster")


def columns_of(rows: Iterable[Mapping[str, object]]) -> tuple[str, ...]:
    return (*COLUMNS, *ACOUSTICS) if any(ACOUSTICS[0] in row for row in rows) else COLUMNS


def doubt_of(row: Row) -> float:
    """For ranking. A model that gives no probability flags only what it is unsure of."""
    return row["review"] / 2 if row["doubt"] is None else row["doubt"]


def to_row(measurement: Measurement, file: str, speaker: str, automatic: Measurement | None = None) -> Row:
    """`speaker` is used where the tier's name gives none. `automatic` is what the model said of the same token."""
    token, finding, duration = measurement.token, measurement.finding, measurement.length()
    word = token.word.end - token.word.start if token.word else None
    preaspiration = measurement.measure == "preaspiration"
    row = {
        "file": file,
        "speaker": token.speaker or speaker,
        "word": token.word.label.strip() if token.word else "",
        "previous": token.previous.label.strip() if token.previous else "",
        "phone": token.phone.label.strip(),
        "next": token.next.label.strip() if token.next else "",
        "measure": measurement.measure,
        "phone_start": _seconds(token.phone.start),
        "phone_end": _seconds(token.phone.end),
        "status": measurement.status,
        "reason": measurement.reason,
        "start": _seconds(measurement.start),
        "end": _seconds(measurement.end),
        "breathy_start": _seconds(measurement.breathy_start),
        "release": _seconds(measurement.release),
        "probability": None if measurement.probability is None else round(measurement.probability, 3),
        "review": measurement.review,
        "person": measurement.person,
        "vowel_ms": _milliseconds(_vowel_length(measurement)),
        "word_ms": _milliseconds(word),
        "percent_of_word": round(100 * duration / word, 2) if preaspiration and word and duration is not None else None,
        "position": token.position,
        "word_initial": token.position == "initial" if token.position else None,
        "in_cluster": token.in_cluster if token.previous or token.next else None,
        "stress": token.stress(measurement.measure),
        "model": measurement.model,
        "automatic_status": automatic.status if automatic else "",
        "automatic_ms": _milliseconds(automatic.length()) if automatic else None,
        "doubt": None if finding.doubt is None else round(finding.doubt, 3),
        "review_reason": (finding.review_reason or finding.reason or "it was flagged by hand")
        if finding.review
        else "",
        "realisation": finding.realisation,
        "voiced_percent": _voiced_percent(measurement),
        "voicing_shape": finding.voicing_shape,
        "lag_ms": _milliseconds(measurement.length("lag")),
    }
    for length, (low, high) in BOUND_COLUMNS.items():
        row[f"{length}_ms"] = _milliseconds(measurement.length(length))
        row[low], row[high] = map(_milliseconds, measurement.bounds.get(length, (None, None)))
    return row


def from_row(row: Row, speaker: str) -> tuple[Measurement, Measurement | None]:
    """A measurement and the model's, as far as a saved row tells them: it has the lengths of its neighbours only."""
    measure, start, end = row["measure"], row["start"], row["end"]
    phone = Interval(row["phone_start"], row["phone_end"], row["phone"])
    vowel = None if row["vowel_ms"] is None or None in (start, end) else row["vowel_ms"] / 1000
    before = start - vowel if vowel and measure != "vot" else inf
    after = max(start, end) + vowel if vowel and measure == "vot" else -inf
    token = Token(
        (measure,),
        phone,
        previous=Interval(before, phone.start, row["previous"]) if row["previous"] else None,
        next=Interval(phone.end, after, row["next"]) if row["next"] else None,
        word=Interval(phone.start, phone.start + (row["word_ms"] or 0) / 1000, row["word"]) if row["word"] else None,
        speaker="" if row["speaker"] == speaker else row["speaker"],
        position=row["position"],
        in_cluster=bool(row["in_cluster"]),
        stress_before=row["stress"],
        stress_after=row["stress"],
    )
    bounds = {
        length: (row[low] / 1000, row[high] / 1000)
        for length, (low, high) in BOUND_COLUMNS.items()
        if None not in (row[low], row[high])
    }
    said = {
        name: row[name] or "" for name in ("reason", "person", "model", "review_reason", "realisation", "voicing_shape")
    }
    said |= {name: row[name] for name in ("probability", "doubt")}
    said["voiced_share"] = row["voiced_percent"] and row["voiced_percent"] / 100
    times: dict[Landmark, float | None] = {"breathy_onset": row["breathy_start"], "burst": row["release"]}
    if measure == "vot" and start is not None:
        times["consonant_onset"] = row["closure_ms"] and start - row["closure_ms"] / 1000
        times["voicing_onset"] = row["lag_ms"] and start + row["lag_ms"] / 1000
    times |= _times(row, start, end)
    standing = Measurement.of(token, measure, row["status"], times, bounds=bounds, review=bool(row["review"]), **said)
    if not standing.person:
        return standing, standing
    if not row["automatic_status"]:
        return standing, None
    length = None if row["automatic_ms"] is None else phone.start + row["automatic_ms"] / 1000
    return standing, Measurement.of(token, measure, row["automatic_status"], _times(row, phone.start, length))


def _times(row: Row, start: float | None, end: float | None) -> dict[Landmark, float | None]:
    if start is None or end is None:
        return {}
    return {**vot_times(start, end)} if row["measure"] == "vot" else {"voiceless_onset": start, "consonant_onset": end}


def _voiced_percent(measurement: Measurement) -> float | None:
    """The model's, or else what a person's intervals give."""
    share, closure = measurement.finding.voiced_share, measurement.length("closure")
    if share is None and closure and measurement.measure == "vot":
        share = sum(measurement.length(span) or 0 for span in ("voiced_closure", "prevoicing")) / closure
    return None if share is None else round(100 * share, 1)


def _vowel_length(measurement: Measurement) -> float | None:
    """The voiced part of the vowel beside the consonant; its far edge is the aligner's."""
    token, start, end = measurement.token, measurement.start, measurement.end
    if start is None or end is None:
        return None
    if measurement.measure == "vot":
        length = token.next.end - max(start, end) if token.next else 0
    else:
        length = start - token.previous.start if token.previous else 0
    return length if length > 0 else None


def _seconds(time: float | None) -> float | None:
    return None if time is None else round(float(time), 6)


def _milliseconds(length: float | None) -> float | None:
    return None if length is None else round(1000 * float(length), 2)
