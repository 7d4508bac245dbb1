"""`autopreasp.measure`: one recording, in memory."""

import os
from collections import Counter
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import parselmouth

from autopreasp.errors import InputError, no_tokens
from autopreasp.io import sound as sound_io
from autopreasp.io import textgrid as textgrid_io
from autopreasp.io.inputs import StrPath, find_sources
from autopreasp.io.rows import Row
from autopreasp.io.table import to_dataframe
from autopreasp.measuring import pipeline
from autopreasp.measuring.loading import Loaded, load
from autopreasp.measuring.options import Choices, Options
from autopreasp.measuring.tally import Remarks, tally
from autopreasp.records import Grid, Measurement
from autopreasp.tiers.markings import Memory, rows_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from pandas import DataFrame


@dataclass(frozen=True)
class Result:
    """The measurements of one recording. Nothing is written until you save it."""

    measurements: list[Measurement]
    remarks: Remarks = field(repr=False)
    rows: list[Row] = field(repr=False)
    grid: Grid = field(repr=False)
    _audio: Path | sound_io.Recording = field(repr=False)
    _options: Options = field(repr=False)

    @property
    def unknown_labels(self) -> Counter[str]:
        """The labels on the phone tier that the label set does not know, with their counts."""
        return Counter(self.remarks.get("unknown_labels", {}))

    def __len__(self) -> int:
        return len(self.measurements)

    def __repr__(self) -> str:
        return tally(self.rows, self.remarks)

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
        from autopreasp.figures.display import excerpts
        from autopreasp.figures.token import plot_measurement

        with load(self._audio, self.grid, Options(self._options.selection)) as loaded:
            channel = self._options.selection.channel
            (audio,) = excerpts(loaded.recording, [self.measurements[row]], self.measurements, channel)
        return plot_measurement(audio, self.measurements[row], axes)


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
    word_tier, channel
        The tier of words or text, and the channel counted from 1, where those that are found are wrong.
    language, transcript
        With no phone tier: the language's code, "ipa" or a spelling table's path; and the text to align, if it is
        neither on a tier nor in a .txt file beside the audio.
    acoustics
        Add pitch, voice quality and spectra at the landmarks.
    scan, asr
        With no text either: find the stops in the sound itself, or recognise English.

    Raises `InputError`, which names the cause and the remedy, if the input cannot be used or holds no tokens.
    """
    options = Options.of(**choices)
    pipeline.checked_model(options)
    sound: Path | sound_io.Recording
    name = speaker = ""
    grid = None if textgrid is None else _grid(textgrid)
    text: Path | str | None = transcript
    if isinstance(audio, str | os.PathLike):
        if Path(audio).is_dir():
            raise InputError(f"{audio} is a folder. Use `autopreasp.measure_files` for a folder.")
        source = find_sources(audio)[0]
        name, speaker, sound = source.name, source.speaker("folder"), source.audio
        grid, text = grid or source.textgrid, text or source.transcript
    else:
        sound = _in_memory(audio, rate)

    with load(sound, grid, options, text) as loaded:
        outcome = measure_loaded(loaded, options)
    # The tiers keep the tokens of other measures too, which were not asked for here.
    markings = [each for each in outcome.markings if each.measurement.measure in options.selection.measures]
    measurements = [marking.measurement for marking in markings]
    return Result(measurements, outcome.remarks, rows_of(markings, name, speaker), outcome.grid, sound, options)


def measure_loaded(loaded: Loaded, options: Options, memory: Memory | None = None) -> pipeline.Outcome:
    """For one recording alone, having no tokens or a correction that cannot be read is an error."""
    outcome = pipeline.run(loaded, options, pipeline.checked_model(options), memory)
    if outcome.unreadable:
        raise InputError(f"{loaded.origin}: {outcome.unreadable}")
    if not outcome.found:
        where = loaded.recording.name if options.scan else loaded.origin
        raise no_tokens(where, outcome.remarks, scanned=options.scan)
    return outcome


def _in_memory(audio: Any, rate: float | None) -> sound_io.Recording:
    if isinstance(audio, parselmouth.Sound):
        return sound_io.from_parselmouth(audio)
    if isinstance(audio, tuple) and len(audio) == 2 and rate is None:
        audio, rate = audio
    if not isinstance(rate, Real):
        raise InputError("Give the audio as a path, a parselmouth.Sound, or an array with `rate=` in Hz.")
    return sound_io.from_array(audio, float(rate))


def _grid(textgrid: Any) -> Grid | Path:
    if isinstance(textgrid, str | os.PathLike):
        return Path(textgrid).expanduser()
    if isinstance(textgrid, parselmouth.TextGrid):
        return textgrid_io.from_parselmouth(textgrid)
    if isinstance(textgrid, Grid):
        return textgrid
    if hasattr(textgrid, "tierNames"):
        return textgrid_io.from_praatio(textgrid)
    raise InputError(
        f"Give the TextGrid as a path, or as Parselmouth's or praatio's, not as {type(textgrid).__name__}."
    )
