"""The doubtful tokens as spectrograms with their sound, ready to be put in a page."""

import io
from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from PIL import Image

from autopreasp.display import COLOURS, RATE, excerpt, spectrogram
from autopreasp.errors import InputError
from autopreasp.io.audio import open_recording
from autopreasp.io.journal import Entry
from autopreasp.io.textgrid import read_textgrid
from autopreasp.marks.layers import spans_of
from autopreasp.pipeline import on_grid
from autopreasp.records import Audio, Measurement, Selection
from autopreasp.rereading import standing_measurements
from autopreasp.rows import Row

Card = dict[str, Any]


def doubtful_tokens(entries: Sequence[Entry], folder: Path, most: int) -> list[Card]:
    """The most doubtful, in the order of the table."""
    flagged = [row for entry in entries for row in entry.rows if row["review"]]
    chosen = {id(row) for row in sorted(flagged, key=_doubt, reverse=True)[:most]}
    cards: list[Card] = []
    for entry in entries:
        if rows := [row for row in entry.rows if id(row) in chosen]:
            try:
                cards += list(_cards(entry, folder / entry.output, rows))
            except InputError as error:
                cards += [{"row": row, "problem": str(error)} for row in rows]
    return cards


def _doubt(row: Row) -> float:
    """Roughly, the milliseconds by which the duration could be off."""
    width = (row["duration_high_ms"] or 0) - (row["duration_low_ms"] or 0)
    return width + 100 * (0.5 - abs(0.5 - (0.5 if row["probability"] is None else row["probability"])))


def _cards(entry: Entry, textgrid: Path, rows: Sequence[Row]) -> Iterator[Card]:
    grid = read_textgrid(textgrid)
    measurements = standing_measurements(grid, Selection(**entry.selection))
    with open_recording(Path(entry.audio)) as opened:
        recording = on_grid(opened, grid, str(textgrid))
        for row in rows:
            own = (
                m for m in measurements if m.token.measure == row["measure"] and m.token.speaker in ("", row["speaker"])
            )
            measurement = min(own, key=lambda m: abs(m.token.phone.start - row["phone_start"]))
            audio = excerpt(recording, measurement, measurements)
            yield {"row": row} | (_media(audio, measurement) if len(audio.samples) else {"problem": "No sound here."})


def _media(audio: Audio, measurement: Measurement) -> Card:
    samples = np.nan_to_num(audio.samples, posinf=0, neginf=0)
    picture, sound = io.BytesIO(), io.BytesIO()
    Image.fromarray((255 * (1 - spectrogram(samples)[::-1])).astype(np.uint8)).save(picture, "JPEG", quality=70)
    soundfile.write(sound, 0.9 * samples / (np.abs(samples).max() or 1), RATE, "PCM_16", format="WAV")
    scale = 100 / (audio.end - audio.start)
    spans = [
        {"left": (start - audio.start) * scale, "width": (end - start) * scale, "role": role, "colour": COLOURS[role]}
        for start, end, role in spans_of(measurement)
    ]
    encoded = (b64encode(file.getvalue()).decode() for file in (picture, sound))
    return {"problem": "", "spans": spans, **dict(zip(("picture", "sound"), encoded, strict=True))}
