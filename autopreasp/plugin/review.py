"""Which tokens Praat shows for review, in which order, and what it says of each."""

import random
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from autopreasp.errors import InputError
from autopreasp.io.inputs import CONTAINERS
from autopreasp.io.praat import is_composed
from autopreasp.io.rows import Row, doubt_of
from autopreasp.records import TITLES
from autopreasp.tiers.layers import tier_names
from autopreasp.tiers.markings import Marking
from autopreasp.tiers.matching import key_time

if TYPE_CHECKING:
    from autopreasp.study.folder import Standing

COLUMNS = (
    "audio",
    "textgrid",
    "start",
    "long",
    "decode",
    "span_tier",
    "status_tier",
    "time",
    "span_time",
    "token",
    "said",
    "why",
)
_LONG = 600  # seconds; a longer recording is reviewed as a LongSound
_LONGEST_LINE = 64  # letters that fit in Praat's pause window


class Candidate(NamedTuple):
    marking: Marking
    row: Row
    file: str  # its TextGrid, where there are several
    slow_to_open: bool = False


def chosen(candidates: Iterable[Candidate], settings: Mapping[str, str]) -> list[Candidate]:
    """From the most doubtful to the least, but with a slow file's tokens together. A sample is the same each time."""
    pool = _of_speaker([each for each in candidates if each.marking.place], settings.get("speaker", "").strip())
    tokens = settings.get("tokens", "flagged")
    if tokens == "a random sample":
        pool = random.Random(0).sample(pool, min(int(settings["sample"]), len(pool)))
    pool = [each for each in pool if each.row["review"] or (tokens != "flagged" and not each.row["person"])]
    pool.sort(key=lambda each: -doubt_of(each.row))
    first: dict[str, int] = {}
    ranks = [first.setdefault(each.file, rank) if each.slow_to_open else rank for rank, each in enumerate(pool)]
    return [pool[index] for index in sorted(range(len(pool)), key=ranks.__getitem__)]


def _of_speaker(pool: Sequence[Candidate], speaker: str) -> list[Candidate]:
    own = [each for each in pool if speaker.casefold() in ("", each.row["speaker"].casefold())]
    if speaker and not own:
        known = ", ".join(sorted({each.row["speaker"] for each in pool} - {""})) or "none is named"
        raise InputError(f"There is no speaker {speaker!r}. Leave that field empty, or choose one ({known}).")
    return own


def is_slow_to_open(result: "Standing") -> bool:
    return result.rows[-1]["phone_end"] > _LONG or Path(result.entry.audio).suffix.lower() in CONTAINERS


def how_to_open(result: "Standing") -> Row:
    from autopreasp.measuring.loading import load
    from autopreasp.study.sounds import sound_of

    audio = sound_of(result.entry)
    if sys.platform == "win32" and not (is_composed(audio) and is_composed(result.textgrid)):
        raise InputError(f"Praat cannot open {audio}, whose accents are stored as on a Mac. Type its name anew.")
    with load(audio, result.textgrid) as loaded:
        start, end = loaded.recording.start, loaded.recording.end
    # Praat's slices of a long MP3 can be 26 ms off, so it is read whole.
    long = end > _LONG and not start and audio.suffix.lower() in (".wav", ".flac", ".aiff")
    decode = audio.suffix.lower() in CONTAINERS
    return {"audio": audio, "textgrid": result.textgrid, "start": start, "long": long, "decode": decode}


def described(candidate: Candidate) -> Row:
    marking, row = candidate.marking, candidate.row
    assert marking.place
    measurement = marking.measurement
    said = f"{TITLES[row['measure']]}: {row['status']}"
    time = key_time(measurement) or marking.place.middle
    if measurement.status == "present" and measurement.start is not None and measurement.end is not None:
        time = (measurement.start + measurement.end) / 2
        said = f"{TITLES[row['measure']]}: {row['duration_ms']:.1f} ms"
        if row["duration_low_ms"] is not None:
            said += f" (90% interval {row['duration_low_ms']:.0f} to {row['duration_high_ms']:.0f})"
    token = ", ".join(filter(None, (row["phone"], row["word"] and f"in {row['word']}", row["speaker"])))
    why = row["review_reason"] or row["reason"]
    return {
        **dict(zip(("span_tier", "status_tier"), tier_names(marking.key), strict=True)),
        "time": marking.place.middle,
        "span_time": time,
        "token": " ".join(token.split())[:_LONGEST_LINE],
        "said": said,
        "why": ("Flagged" + (f": {why}" if why else "") if row["review"] else "Not flagged")[:_LONGEST_LINE],
    }
