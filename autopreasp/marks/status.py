"""The label on a status tier, such as `present (review) #P3fa29c`.

The code after `#` records what autopreasp wrote: the status's initial, in capitals if it was flagged, and a
checksum of the reason and the token's intervals. So a TextGrid shows by itself, wherever it is copied, whether a
person has touched a token.
"""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple, cast

from autopreasp.records import Interval, Measurement, Status

_STATUSES: dict[str, Status] = {"p": "present", "a": "absent", "u": "unmeasurable"}
_STATED = re.compile(r"\b(present|absent|unmeasurable)\b", re.IGNORECASE)
_REASON = re.compile(r": ([^#]*?)\s*(?:#|$)")
_CODE = re.compile(r"#([pauPAU])([0-9a-f]{6})")


class Reading(NamedTuple):
    typed: Status | None  # the status, if a person typed it
    written: Status | None  # the status that autopreasp wrote
    reason: str
    review: bool
    accepted: bool
    same_intervals: bool
    pristine: bool  # nothing at all was touched


def status_label(measurement: Measurement, place: Interval, spans: Sequence[Interval]) -> str:
    return _label(measurement.status, measurement.review, measurement.reason, place, spans)


def read_status(place: Interval, spans: Sequence[Interval]) -> Reading:
    label = place.label
    stated, reason, code = _STATED.search(label), _REASON.search(label), _CODE.search(label)
    status = cast(Status, stated[1].lower()) if stated else None
    written = _STATUSES[code[1].lower()] if code else None
    why, flagged, review = reason[1] if reason else "", bool(code and code[1].isupper()), "(review)" in label
    return Reading(
        typed=status if status != written else None,
        written=written,
        reason=why,
        review=review,
        accepted="accepted" in label.lower() or (flagged and not review),
        same_intervals=code is not None and code[2] == _checksum(why, place, spans),
        pristine=written is not None and label == _label(written, flagged, why, place, spans),
    )


def _label(status: Status, review: bool, reason: str, place: Interval, spans: Sequence[Interval]) -> str:
    words = status + (" (review)" if review else "") + (f": {reason}" if reason else "")
    return f"{words} #{status[0].upper() if review else status[0]}{_checksum(reason, place, spans)}"


def _checksum(reason: str, place: Interval, spans: Sequence[Interval]) -> str:
    """Times count from the token's start, so that cutting a part out of the TextGrid changes nothing."""
    times = [
        (round(1e5 * (span.start - place.start)), round(1e5 * (span.end - span.start)), span.label) for span in spans
    ]
    return f"{zlib.crc32(repr((reason, times)).encode()) & 0xFFFFFF:06x}"
