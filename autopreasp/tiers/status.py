"""The label on a status tier, such as `present (review) #P3fa29c`.

The code after `#` records what autopreasp wrote: the status's initial, in capitals if it was flagged, and a
checksum of the reason and the token's intervals. So a TextGrid shows by itself, wherever it is copied, whether a
person has touched a token.
"""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from autopreasp.records import Interval, Measurement, Status
from autopreasp.tiers.spellings import status_named

_STATUSES: dict[str, Status] = {"p": "present", "a": "absent", "u": "unmeasurable"}
_CODE = re.compile(r"#([pauPAU])([0-9a-f]{6})")
_PLAIN = re.compile(rf"(present|absent|unmeasurable)( \(review\))?(?:: ([^#]*))? {_CODE.pattern}")
_REVIEW = re.compile(r"\(\s*review\s*\)", re.IGNORECASE)
_ACCEPTED = re.compile(r"(?<!not )\b(?:accepted|accept)\b|^\W*ok\b", re.IGNORECASE)
_MOST_REASON_WORDS = 40


class StatusLabel(NamedTuple):
    typed: Status | None  # the status, if a person typed it
    written: Status | None  # the status that autopreasp wrote
    reason: str
    review: bool
    accepted: bool
    same_intervals: bool
    pristine: bool  # nothing at all was touched
    understood: bool = True


def status_label(measurement: Measurement, place: Interval, spans: Sequence[Interval]) -> str:
    status, review, reason = measurement.status, measurement.review, measurement.reason
    words = status + (" (review)" if review else "") + (f": {reason}" if reason else "")
    return f"{words} #{status[0].upper() if review else status[0]}{_checksum(reason, place, spans)}"


def code_of(label: str) -> str:
    code = _CODE.search(label)
    return code[0].lower() if code else ""


def read_status(place: Interval, spans: Sequence[Interval]) -> StatusLabel:
    label = place.label
    if plain := _PLAIN.fullmatch(label):
        status, flag, reason, initial, checksum = plain.groups("")
        if initial == (status[0].upper() if flag else status[0]) and checksum == _checksum(reason, place, spans):
            return StatusLabel(None, _STATUSES[status[0]], reason, bool(flag), False, True, True)

    code = _CODE.search(label)
    before, after = (label[: code.start()], label[code.end() :]) if code else (label, "")
    head, _, reason = (part.strip() for part in before.partition(":"))
    head = _ACCEPTED.sub("", _REVIEW.sub("", head))
    stated, written = status_named(head), _STATUSES[code[1].lower()] if code else None
    contradicted = status_named(after) not in (None, stated or written)
    # A note may have been typed onto the reason.
    ends = [0, *(word.end() for word in re.finditer(r"\w\b", reason)), len(reason)][:_MOST_REASON_WORDS]
    original = next((reason[:end] for end in ends if code and code[2] == _checksum(reason[:end], place, spans)), None)
    accepted, flagged = bool(_ACCEPTED.search(label)), bool(code and code[1].isupper())
    review = bool(_REVIEW.search(label)) and not accepted
    typed = stated if stated != written else None
    return StatusLabel(
        typed=typed,
        written=written,
        reason=reason if typed or original is None else original,
        review=review,
        accepted=accepted or (flagged and not review),
        same_intervals=original is not None,
        pristine=False,
        understood=not contradicted and (stated is not None or (not head.strip("() ") and bool(code or accepted))),
    )


def _checksum(reason: str, place: Interval, spans: Sequence[Interval]) -> str:
    """Times count from the token's start, so that cutting a part out of the TextGrid changes nothing."""
    times = [
        (round(1e5 * (span.start - place.start)), round(1e5 * (span.end - span.start)), span.label) for span in spans
    ]
    return f"{zlib.crc32(repr((reason, times)).encode()) & 0xFFFFFF:06x}"
