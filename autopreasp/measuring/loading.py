"""The one loader: a recording with its tiers, on one time axis."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from autopreasp.errors import InputError, option
from autopreasp.io.sound import Recording, open_recording
from autopreasp.io.textgrid import read_textgrid
from autopreasp.measuring.aligning import with_aligned_tiers
from autopreasp.measuring.options import Options
from autopreasp.records import Grid, Selection
from autopreasp.tiers.layers import Layers, split_grid
from autopreasp.tokens.label_files import label_sets
from autopreasp.tokens.tiers import NoPhoneTierError, find_speakers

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
    """Where there is no phone tier, `options` say whether to make one."""
    with open_recording(audio) if isinstance(audio, Path) else nullcontext(audio) as recording:
        if textgrid is None:
            _refuse_bare(recording, options, transcript)
            origin, whole = recording.name, Grid(recording.start, recording.end)
        elif isinstance(textgrid, Path):
            origin, whole = str(textgrid), read_textgrid(textgrid)
        else:
            whole = textgrid
        recording, (grid, layers) = _on_grid(recording, whole, origin, options.selection.between), split_grid(whole)
        if (options.asr and textgrid is None) or (
            options.language is not None and _lacks_phones(grid, options.selection)
        ):
            grid = with_aligned_tiers(recording, grid, transcript, options, origin)
            origin = recording.name
        yield Loaded(recording, grid, layers, origin)


def _lacks_phones(grid: Grid, selection: Selection) -> bool:
    if selection.tier is not None or selection.windows is not None:
        return False
    try:
        find_speakers(grid, label_sets(selection.labels), selection.word_tier)
    except InputError as error:  # any other is raised again when the tokens are sought
        return isinstance(error, NoPhoneTierError)
    return False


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


def _refuse_bare(recording: Recording, options: Options, transcript: Path | str | None) -> None:
    if options.scan or options.asr or options.language is not None:
        return
    if transcript:
        raise InputError(
            f"{recording.name} has no TextGrid. To have its text aligned, name the language ({option('language')})."
        )
    raise InputError(
        f"{recording.name} has no TextGrid. Put one with the same name beside it, or its text in a .txt file "
        f"({option('language')}). With neither, use {option('scan')} to find the stops in the sound, or "
        f"{option('asr')} for English."
    )
