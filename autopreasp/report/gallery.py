"""The doubtful tokens as spectrograms with their sound, ready to be put in a page."""

import io
from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import soundfile
from matplotlib.ticker import MaxNLocator
from PIL import Image

from autopreasp.errors import InputError
from autopreasp.figures.display import COLOURS, RATE, excerpts, spectrogram
from autopreasp.io.rows import doubt_of
from autopreasp.measuring.loading import load
from autopreasp.records import Audio, Measurement
from autopreasp.study.folder import Standing, selection_of
from autopreasp.study.sounds import sound_of
from autopreasp.tiers.layers import spans_of

Card = dict[str, Any]


def doubtful_tokens(results: Sequence[Standing], most: int) -> list[Card]:
    """The most doubtful, in the order of the table."""
    flagged = [row for result in results for row in result.rows if row["review"]]
    chosen = {id(row) for row in sorted(flagged, key=doubt_of, reverse=True)[:most]}
    cards: list[Card] = []
    for result in results:
        if indices := [index for index, row in enumerate(result.rows) if id(row) in chosen]:
            try:
                cards += list(_cards(result, indices))
            except InputError as error:
                cards += [{"row": result.rows[index], "problem": str(error)} for index in indices]
    return cards


def _cards(result: Standing, indices: Sequence[int]) -> Iterator[Card]:
    measurements = [marking.measurement for marking in result.markings]
    with load(sound_of(result.entry), result.textgrid) as loaded:
        shown, channel = [measurements[index] for index in indices], selection_of(result.entry).channel
        for index, audio in zip(indices, excerpts(loaded.recording, shown, measurements, channel), strict=True):
            media = _media(audio, measurements[index]) if len(audio.samples) else {"problem": "No sound here."}
            yield {"row": result.rows[index]} | media


def _media(audio: Audio, measurement: Measurement) -> Card:
    samples = audio.finite().samples
    picture, sound = io.BytesIO(), io.BytesIO()
    Image.fromarray((255 * (1 - spectrogram(samples)[::-1])).astype(np.uint8)).save(picture, "JPEG", quality=70)
    soundfile.write(sound, 0.9 * samples / (np.abs(samples).max() or 1), RATE, "PCM_16", format="WAV")
    scale = 100 / (audio.end - audio.start)
    spans = [
        {"left": (start - audio.start) * scale, "width": (end - start) * scale, "role": role, "colour": COLOURS[role]}
        for start, end, role in spans_of(measurement)
    ]
    start, end, _ = measurement.token.phone
    phone = {"left": (start - audio.start) * scale, "width": (end - start) * scale}
    times = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(audio.start, audio.end)
    ticks = {time: (time - audio.start) * scale for time in times if audio.start <= time <= audio.end}
    encoded = (b64encode(file.getvalue()).decode() for file in (picture, sound))
    return {
        "problem": "",
        "spans": spans,
        "phone": phone,
        "ticks": ticks,
        **dict(zip(("picture", "sound"), encoded, strict=True)),
    }
