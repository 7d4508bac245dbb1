"""`autopreasp.plot_token`: a stretch of a measured recording, with its tiers as they now stand."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from autopreasp.errors import InputError, in_file, option
from autopreasp.figures.display import RATE, view_of
from autopreasp.figures.page import page
from autopreasp.figures.panels import draw_panels, height_cm
from autopreasp.io.inputs import SUFFIXES, Siblings, StrPath, as_paths
from autopreasp.io.textgrid import read_textgrid
from autopreasp.measuring.channels import speaker_channels
from autopreasp.measuring.loading import load
from autopreasp.measuring.options import Names, Options, split_names
from autopreasp.measuring.pipeline import read_back
from autopreasp.records import Grid, Measurement, Selection, Tier
from autopreasp.study.folder import Study, selection_of, study_around
from autopreasp.study.sounds import sound_of
from autopreasp.tiers.layers import split_grid, tier_names
from autopreasp.tokens.find import bare_word
from autopreasp.tokens.tiers import named_tier

LONGEST_STRETCH = 30.0  # seconds
_SHORTEST_STRETCH = 0.01
_LONGEST_WORD = 1.5  # seconds; a longer interval is a sentence, and only the token is shown
_LOWEST_CEILING = 500  # Hz


def plot_token(
    textgrid: StrPath,
    out: StrPath | None = None,
    *,
    at: float | None = None,
    word: str | None = None,
    between: tuple[float, float] | None = None,
    ceiling: float = 8000,
    grey: bool = False,
    width: float = 16,
    tiers: Names = None,
    audio: StrPath | None = None,
    channel: int | None = None,
) -> Figure:
    """A token's waveform, spectrogram and tiers, saved to `out` as PDF, SVG or PNG if that is given.

    Parameters
    ----------
    textgrid
        A TextGrid that holds autopreasp's tiers, corrected or not.
    at, word, between
        The token nearest to a time, or the first in a word; or `(start, end)` in seconds. By default, the first token.
    ceiling, width
        The highest frequency in Hz, and the figure's width in centimetres.
    tiers
        Those to show. By default, all that have labels there, except the statuses.
    audio, channel
        By default, those that were measured, or else the recording beside the TextGrid.
    """
    path = as_paths(textgrid)[0]
    grid = read_textgrid(path)
    sound, selection = (as_paths(audio)[0], Selection()) if audio else _origin(path)
    with in_file(path):
        theirs, layers = split_grid(grid)
        measurements = [marking.measurement for marking in read_back(theirs, layers, selection)[0]]
        if not measurements:
            raise InputError("it has no tokens of autopreasp's. Measure first, and give the new TextGrid.")
        chosen = _chosen(measurements, sum(between) / 2 if between else at, word)
        start, end = between or _view(chosen, measurements)
        if not _SHORTEST_STRETCH <= end - start <= LONGEST_STRETCH:
            raise InputError(f"a figure shows {_SHORTEST_STRETCH} to {LONGEST_STRETCH:g} s ({option('between')}).")
        own, statuses = zip(*map(tier_names, layers), strict=True)
        shown = [named_tier(grid, name, points=True) for name in split_names(tiers)] or _telling(
            grid, statuses, start, end
        )
    if not ceiling >= _LOWEST_CEILING:
        raise InputError(f"The ceiling is in Hz, and at least {_LOWEST_CEILING} ({option('ceiling')}).")
    with load(sound, grid, origin=str(path)) as loaded:
        recording, number = loaded.recording, Options.of(channel=channel or selection.channel).selection.channel
        channels = speaker_channels(recording, [each.token for each in measurements], number)
        ceiling = min(ceiling, recording.rate / 2)
        heard = recording.read(start, end, max(round(2 * ceiling), RATE), channels[chosen.token.speaker])
    if heard.end - heard.start < _SHORTEST_STRETCH / 2:
        raise InputError(f"{sound} has no sound from {start:g} to {end:g} s. Choose another time.")
    with page(width, height_cm(len(shown)), out) as figure:
        draw_panels(figure, heard, shown, own, ceiling=ceiling, grey=grey)
    return figure


def _origin(textgrid: Path) -> tuple[Path, Selection]:
    study = Study(study_around(textgrid))
    for entry in study.entries.values():
        if entry.audio and textgrid in (study.path(entry.output), *study.copies_of(entry)):
            return sound_of(entry), selection_of(entry)
    if beside := Siblings().find(textgrid.parent, textgrid.stem.removesuffix("_measured"), *SUFFIXES):
        return beside, Selection()
    raise InputError(f"The recording of {textgrid} is not known. Name it ({option('audio')}).")


def _chosen(measurements: Sequence[Measurement], time: float | None, word: str | None) -> Measurement:
    if word is not None:
        wanted = bare_word(word)
        measurements = [m for m in measurements if m.token.word and bare_word(m.token.word.label) == wanted]
        if not measurements:
            raise InputError(f"no token is in the word {word!r}. Check its spelling, or give a time ({option('at')}).")
    return measurements[0] if time is None else min(measurements, key=lambda m: abs(m.token.phone.middle - time))


def _view(chosen: Measurement, measurements: Sequence[Measurement]) -> tuple[float, float]:
    """Its whole word, so that both measures show."""
    word = chosen.token.word
    whole = word and word.end - word.start < _LONGEST_WORD
    views = [
        view_of(each) for each in measurements if (each.token.word == word if whole else each.token == chosen.token)
    ]
    return min(start for start, _ in views), max(end for _, end in views)


def _telling(grid: Grid, statuses: Sequence[str], start: float, end: float) -> list[Tier]:
    return [
        tier
        for tier in grid.tiers
        if tier.name not in statuses and any(each.end > start and each.start < end for each in tier.labelled)
    ]
