"""Measurements as rows of the table. docs/columns.md defines every column."""

from typing import Any

from autopreasp.records import SPANS, Measurement

Row = dict[str, Any]

TEXT_COLUMNS = (
    "file",
    "speaker",
    "word",
    "previous",
    "phone",
    "next",
    "measure",
    "status",
    "reason",
    "person",
    "position",
    "stress",
    "model",
)
BOUND_COLUMNS = tuple(f"{span}_{side}_ms" for span in SPANS for side in ("low", "high"))
COLUMNS = (
    *("file", "speaker", "word", "previous", "phone", "next", "measure", "phone_start", "phone_end"),
    *("status", "reason", "start", "end", "duration_ms", "breathy_start", "release", "probability", "review", "person"),
    *("breathy_ms", "total_ms", "closure_ms", "vowel_ms", "word_ms", "percent_of_word"),
    *BOUND_COLUMNS,
    *("position", "word_initial", "in_cluster", "stress", "model"),
)


def to_row(measurement: Measurement, file: str, speaker: str, model: str) -> Row:
    """`speaker` is used where the tier's name gives none. None stands for an empty cell."""
    token, duration = measurement.token, measurement.length()
    word = token.word.end - token.word.start if token.word else None
    preaspiration = token.measure == "preaspiration"
    known_context = bool(token.previous or token.next)
    bounds = (measurement.bounds.get(span, (None, None)) for span in SPANS)
    return {
        "file": file,
        "speaker": token.speaker or speaker,
        "word": token.word.label.strip() if token.word else "",
        "previous": token.previous.label.strip() if token.previous else "",
        "phone": token.phone.label.strip(),
        "next": token.next.label.strip() if token.next else "",
        "measure": token.measure,
        "phone_start": _seconds(token.phone.start),
        "phone_end": _seconds(token.phone.end),
        "status": measurement.status,
        "reason": measurement.reason,
        "start": _seconds(measurement.start),
        "end": _seconds(measurement.end),
        "duration_ms": _milliseconds(duration),
        "breathy_start": _seconds(measurement.breathy_start),
        "release": _seconds(measurement.release),
        "probability": None if measurement.probability is None else round(measurement.probability, 3),
        "review": measurement.review,
        "person": measurement.person,
        "breathy_ms": _milliseconds(measurement.length("breathy")),
        "total_ms": _milliseconds(measurement.length("total")),
        "closure_ms": _milliseconds(measurement.length("closure")),
        "vowel_ms": _milliseconds(_vowel_length(measurement)),
        "word_ms": _milliseconds(word),
        "percent_of_word": round(100 * duration / word, 2) if preaspiration and word and duration is not None else None,
        **dict(zip(BOUND_COLUMNS, (_milliseconds(side) for sides in bounds for side in sides), strict=True)),
        "position": token.position,
        "word_initial": token.position == "initial" if token.position else None,
        "in_cluster": token.in_cluster if known_context else None,
        "stress": token.stress,
        "model": "" if measurement.person else model,
    }


def _vowel_length(measurement: Measurement) -> float | None:
    """The voiced part of the vowel beside the consonant; its far edge is the aligner's."""
    token, start, end = measurement.token, measurement.start, measurement.end
    if start is None or end is None:
        return None
    if token.measure == "vot":
        length = token.next.end - max(start, end) if token.next else 0
    else:
        length = start - token.previous.start if token.previous else 0
    return length if length > 0 else None


def _seconds(time: float | None) -> float | None:
    return None if time is None else round(float(time), 6)


def _milliseconds(length: float | None) -> float | None:
    return None if length is None else round(1000 * float(length), 2)
