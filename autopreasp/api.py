"""`autopreasp.measure`: one recording, in memory."""

import os
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import parselmouth

from autopreasp import pipeline
from autopreasp.errors import InputError, no_tokens
from autopreasp.io import audio as audio_io
from autopreasp.io import textgrid as textgrid_io
from autopreasp.io.inputs import StrPath, find_sources, read_transcript
from autopreasp.io.table import to_dataframe
from autopreasp.marks.layers import split_grid
from autopreasp.options import Choices, Options
from autopreasp.records import Grid, Measurement
from autopreasp.rows import Row, to_row
from autopreasp.tally import tally

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from pandas import DataFrame

Opener = Callable[[], AbstractContextManager[audio_io.Recording]]


@dataclass(frozen=True)
class Result:
    """The measurements of one recording. Nothing is written until you save it."""

    measurements: list[Measurement]
    unknown_labels: Counter[str]  # labels on the phone tier that the label set does not know, with their counts
    rows: list[Row] = field(repr=False)
    grid: Grid = field(repr=False)
    _open: Opener = field(repr=False)
    _start: float = field(repr=False)

    def __len__(self) -> int:
        return len(self.measurements)

    def __repr__(self) -> str:
        return tally(self.rows, self.unknown_labels)

    def to_dataframe(self) -> "DataFrame":
        """One row for each token and measure, with the columns of measurements.csv."""
        return to_dataframe(self.rows)

    def to_textgrid(self) -> Any:
        """A praatio Textgrid: your tiers, then the new ones. To save your tiers exactly, use `save_textgrid`."""
        return textgrid_io.to_praatio(self.grid)

    def save_textgrid(self, path: StrPath) -> None:
        textgrid_io.write_textgrid(self.grid, Path(path))

    def plot(self, row: int = 0, *, axes: "Axes | None" = None) -> "Figure":
        """A spectrogram of one row's token, with its waveform and landmarks."""
        from autopreasp.display import excerpt
        from autopreasp.plots import plot_token

        with self._open() as recording:
            audio = excerpt(replace(recording, start=self._start), self.measurements[row], self.measurements)
        return plot_token(audio, self.measurements[row], axes)


def measure(
    audio: Any,
    textgrid: Any = None,
    *,
    rate: float | None = None,
    transcript: str | None = None,
    **choices: Unpack[Choices],
) -> Result:
    """Measure the tokens of one recording. Times are in seconds.

    Parameters
    ----------
    audio
        A path, a `parselmouth.Sound`, an array with `rate=` in Hz, or an `(array, rate)` pair.
    textgrid
        A path, a `parselmouth.TextGrid` or a praatio `Textgrid`. By default, the one beside the audio file.
    measure
        "preaspiration" (the default), "vot", or both.
    model
        "default", "structured", "frame", "teo", or the folder of a trained model.
    tier, windows
        The name or number of the phone tier, or of a tier whose labelled intervals are search windows.
    consonants, labels
        The target labels; and the label set, "arpabet", "ipa", "sampa" or a TOML file.
    words, stress, position, between
        Keep only these words; stress levels (0, 1, 2); "initial", "medial" or "final" consonants; `(start, end)`.
    scan, asr, transcript
        With no TextGrid: find the stops in the sound itself; or recognise English, or align its transcript.

    Raises `InputError`, which names the cause and the remedy, if the input cannot be used or holds no tokens.
    """
    options = Options.of(**choices)
    model = pipeline.checked_model(options)
    name = speaker = ""
    if isinstance(audio, str | os.PathLike):
        if Path(audio).is_dir():
            raise InputError(f"{audio} is a folder. Use `autopreasp.measure_files` for a folder.")
        source = find_sources(audio)[0]
        name, speaker = source.name, source.speaker("folder")
        textgrid = source.textgrid if textgrid is None else textgrid
        transcript = transcript or (read_transcript(source.transcript) if options.asr else None)
        opener: Opener = partial(audio_io.open_recording, source.audio)
    else:
        opener = partial(_held, _in_memory(audio, rate))

    origin = str(textgrid) if isinstance(textgrid, str | os.PathLike) else "The TextGrid"
    with opener() as recording:
        grid = pipeline.grid_from_audio(recording, options, transcript) if textgrid is None else _grid(textgrid)
        recording = pipeline.on_grid(recording, grid, origin, options.selection.between)
        outcome = pipeline.run(recording, *split_grid(grid), options, model, origin)
    if not outcome.measurements:
        raise no_tokens(recording.name if options.scan else origin, outcome.unknown_labels, scanned=options.scan)
    rows = [to_row(measurement, name, speaker, model.version) for measurement in outcome.measurements]
    return Result(outcome.measurements, outcome.unknown_labels, rows, outcome.grid, opener, recording.start)


def _held(recording: audio_io.Recording) -> AbstractContextManager[audio_io.Recording]:
    return nullcontext(recording)


def _in_memory(audio: Any, rate: float | None) -> audio_io.Recording:
    if isinstance(audio, parselmouth.Sound):
        return audio_io.from_parselmouth(audio)
    if isinstance(audio, tuple) and len(audio) == 2 and rate is None:
        audio, rate = audio
    if not isinstance(rate, Real):
        raise InputError("Give the audio as a path, a parselmouth.Sound, or an array with `rate=` in Hz.")
    return audio_io.from_array(audio, float(rate))


def _grid(textgrid: Any) -> Grid:
    if isinstance(textgrid, str | os.PathLike):
        return textgrid_io.read_textgrid(Path(textgrid).expanduser())
    if isinstance(textgrid, parselmouth.TextGrid):
        return textgrid_io.from_parselmouth(textgrid)
    if isinstance(textgrid, Grid):
        return textgrid
    if hasattr(textgrid, "tierNames"):
        return textgrid_io.from_praatio(textgrid)
    raise InputError(
        f"Give the TextGrid as a path, or as Parselmouth's or praatio's, not as {type(textgrid).__name__}."
    )
