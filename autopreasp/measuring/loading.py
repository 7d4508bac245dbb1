"""The one loader: a recording with its tiers, on one time axis."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from autopreasp.errors import InputError, option
from autopreasp.io.sound import Recording, open_recording
from autopreasp.io.text import read_text
from autopreasp.io.textgrid import read_textgrid
from autopreasp.measuring.options import Options
from autopreasp.records import Grid, Selection
from autopreasp.tiers.layers import Layers, split_grid

LARGEST_TRANSCRIPT_MB = 20  # about 300 hours of speech
_SAME_LENGTH = 0.002  # seconds
_LONGEST_OVERHANG, _OVERHANG_OF_A_CLIP = 1.0, 0.1  # seconds of TextGrid past the sound; a clip may add half its length
_AS_IT_IS = Options(Selection())


@dataclass(frozen=True)
class Loaded:
    recording: Recording
    grid: Grid  # the user's tiers
    layers: Layers  # what stood on autopreasp's
    origin: str  # names the TextGrid in messages


@contextmanager
def load(
    audio: Path | Recording,
    textgrid: Path | Grid | None,
    options: Options = _AS_IT_IS,
    transcript: Path | str | None = None,
    *,
    origin: str = "The TextGrid",
) -> Iterator[Loaded]:
    """Where there is no TextGrid, `options` say how to make the tiers."""
    with open_recording(audio) if isinstance(audio, Path) else nullcontext(audio) as recording:
        if textgrid is None:
            origin, whole = recording.name, _grid_from_sound(recording, options, transcript)
        elif isinstance(textgrid, Path):
            origin, whole = str(textgrid), read_textgrid(textgrid)
        else:
            whole = textgrid
        yield Loaded(_on_grid(recording, whole, origin, options.selection.between), *split_grid(whole), origin)


def _on_grid(recording: Recording, grid: Grid, origin: str, between: tuple[float, float] | None) -> Recording:
    """A sound file starts at 0 even if it was cut out with its times."""
    duration = recording.end - recording.start
    if abs(grid.end - grid.start - duration) < _SAME_LENGTH < abs(grid.start - recording.start):
        return replace(recording, start=grid.start)
    first, last = between or (grid.start, grid.end)
    overhang = max(min(last, grid.end) - recording.end, recording.start - max(first, grid.start))
    if overhang > min(_LONGEST_OVERHANG, _OVERHANG_OF_A_CLIP + duration / 2):
        raise InputError(
            f"{origin} runs from {grid.start:g} to {grid.end:g} s, far beyond {recording.name} "
            f"({recording.start:g} to {recording.end:g} s). Check that the two belong together, "
            "and that the recording was not cut."
        )
    return recording


def _grid_from_sound(recording: Recording, options: Options, transcript: Path | str | None) -> Grid:
    if options.asr:
        from autopreasp.align.recognition import transcribe

        text = (
            read_text(transcript, "transcript", LARGEST_TRANSCRIPT_MB) if isinstance(transcript, Path) else transcript
        )
        return transcribe(recording, text)
    if options.scan:
        return Grid(recording.start, recording.end)
    raise InputError(
        f"{recording.name} has no TextGrid. Put one with the same name beside it. Without one, use {option('scan')} "
        f"to find the stops in the sound, or {option('asr')} for English."
    )
