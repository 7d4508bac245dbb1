"""The sound behind a result."""

from contextlib import suppress
from pathlib import Path

from autopreasp.errors import InputError
from autopreasp.io.atomic import stamp
from autopreasp.io.journal import Entry
from autopreasp.io.sketch import same_sound, sketch_of
from autopreasp.io.sound import open_recording


def sketch_at(path: Path) -> str:
    """Empty if it cannot be read."""
    with suppress(InputError), open_recording(path) as recording:
        return sketch_of(recording)
    return ""


def sound_of(entry: Entry) -> Path:
    """Its recording, unless that file now holds another sound."""
    path = Path(entry.audio)
    if not entry.audio:
        raise InputError(f"The recording of {entry.name} is not known. Measure it again into this folder.")
    now, then = stamp(path), entry.audio_stamp
    changed = (
        now
        and then
        and now != then
        and (not same_sound(entry.sound, sketch_at(path)) if entry.sound else now[0] != then[0])
    )
    if changed:
        raise InputError(f"{path} is no longer the sound that was measured. Put that back, or measure again.")
    return path
