"""Drawing the sample: one sound with a slot for each token, a blank TextGrid for each person, and the key."""

import io
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np
import soundfile

from autopreasp.errors import InputError, option
from autopreasp.io.atomic import write_bytes
from autopreasp.io.inputs import StrPath, as_paths
from autopreasp.io.rows import COLUMNS, Row, to_row
from autopreasp.io.table import read_rows, table_bytes
from autopreasp.io.textgrid import write_textgrid
from autopreasp.measuring.channels import speaker_channels
from autopreasp.measuring.loading import load
from autopreasp.measuring.options import Names, split_names
from autopreasp.records import TITLES, Grid, Interval, Measurement, Tier
from autopreasp.study.exporting import results_at
from autopreasp.study.folder import Standing, selection_of
from autopreasp.study.sounds import sound_of

SOUND, KEY, TOKENS, MANUAL = "sample.wav", "key.csv", "token", "manual"
SLOT = 1.5  # seconds, centred on the consonant of the phone tier
LARGEST_SAMPLE = 2000
_RATE, _PEAK = 32_000, 0.9

Drawn = tuple[Standing, Measurement]


def sample_folder(results: StrPath, folder: StrPath | None) -> Path:
    """By default beside the results, where no run takes its sound for a recording."""
    path = as_paths(results)[0]
    return as_paths(folder)[0] if folder is not None else path.with_name(f"{path.name}-validation")


def draw_sample(
    results: StrPath, labellers: Names, *, size: int = 50, seed: int = 0, folder: StrPath | None = None
) -> Path:
    """Draw a sample for blind labelling, and return its folder.

    A sample that is already there stays as it is, and only a new labeller's TextGrid is added.
    """
    target, names = sample_folder(results, folder), split_names(labellers)
    if not names or not all(re.fullmatch(r"\w[\w -]{0,39}", name) for name in names):
        raise InputError(f"Name who will label, in letters, digits and spaces ({option('labellers')}).")
    if not 0 < size <= LARGEST_SAMPLE:
        raise InputError(f"A sample has 1 to {LARGEST_SAMPLE} tokens ({option('size')}).")
    if not (target / KEY).exists():
        if (target / SOUND).exists() or any(target.glob("*.TextGrid")):
            raise InputError(f"{target} holds other files. Choose an empty folder ({option('folder')}).")
        _write(_spread(results_at(as_paths(results)[0])[1], size, random.Random(seed)), target)
    key = read_rows(target / KEY)
    for path in (target / f"{name}.TextGrid" for name in names):
        if not path.exists():
            write_textgrid(_blank(key), path)
    return target


def _spread(results: Sequence[Standing], size: int, chance: random.Random) -> list[Drawn]:
    """Each speaker in turn gives a token, of each of their consonants in turn, whatever the model said of it."""
    groups: dict[str, dict[tuple[str, str], list[Drawn]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        for marking, row in zip(result.markings, result.rows, strict=True):
            if marking.automatic:
                groups[row["speaker"]][row["measure"], row["phone"]].append((result, marking.automatic))

    def in_turn(lists: list[list[Drawn]]) -> list[Drawn]:
        return list(filter(None, chain.from_iterable(zip_longest(*chance.sample(lists, len(lists))))))

    speakers = [in_turn([chance.sample(own, len(own)) for own in kinds.values()]) for kinds in groups.values()]
    drawn = in_turn(speakers)[:size]
    if not drawn:
        raise InputError("These results do not remember what the model said. Measure again into their folder.")
    return chance.sample(drawn, len(drawn))


def _write(drawn: Sequence[Drawn], folder: Path) -> None:
    slots, rows = np.zeros((len(drawn), round(SLOT * _RATE)), np.float32), dict[int, Row]()
    by_file = defaultdict(list)
    for index, (result, _) in enumerate(drawn):
        by_file[result.textgrid].append(index)
    for indices in by_file.values():
        result = drawn[indices[0]][0]
        with load(sound_of(result.entry), result.textgrid) as loaded:
            tokens = [marking.measurement.token for marking in result.markings]
            channels = speaker_channels(loaded.recording, tokens, selection_of(result.entry).channel)
            for index in indices:
                automatic = drawn[index][1]
                start = automatic.token.phone.middle - SLOT / 2
                audio = loaded.recording.read(start, start + SLOT, _RATE, channels[automatic.token.speaker])
                slot = slots[index, max(round((audio.start - start) * _RATE), 0) :][: len(audio.samples)]
                slot[:] = audio.finite().samples[: len(slot)]
                rows[index] = to_row(automatic, result.entry.name, result.entry.speaker, automatic)
    slots *= _PEAK / np.maximum(np.abs(slots).max(axis=1, keepdims=True), 1e-9)
    sound = io.BytesIO()
    soundfile.write(sound, slots.ravel(), _RATE, "PCM_24", format="WAV")
    write_bytes(sound.getvalue(), folder / SOUND)
    write_bytes(table_bytes([rows[index] for index in range(len(drawn))], COLUMNS), folder / KEY)


def _blank(key: Sequence[Row]) -> Grid:
    slots = [Interval(index * SLOT, (index + 1) * SLOT) for index in range(len(key))]
    named = (
        slot._replace(label=f"{TITLES[row['measure']]} of {row['phone']}" + (row["word"] and f" in {row['word']}"))
        for slot, row in zip(slots, key, strict=True)
    )
    end = slots[-1].end
    return Grid(0, end, (Tier(TOKENS, 0, end, tuple(named)), Tier(MANUAL, 0, end, tuple(slots))))
