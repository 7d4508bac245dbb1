"""One recording: from its audio and tiers to its measurements and the tiers that show them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from threadpoolctl import ThreadpoolController

from autopreasp import listening
from autopreasp.detectors import Scanner
from autopreasp.errors import InputError, require_extra
from autopreasp.io.audio import Recording
from autopreasp.io.labelsets import label_sets
from autopreasp.marks.layers import Key, Layer
from autopreasp.marks.merge import annotate
from autopreasp.options import Options
from autopreasp.records import Grid, Measurement, Selection
from autopreasp.registry import LoadedModel, load_model
from autopreasp.tokens.find import Found, find_tokens

_SAME_LENGTH = 0.002  # seconds


@dataclass(frozen=True)
class Outcome:
    grid: Grid
    measurements: list[Measurement]
    unknown_labels: Counter[str]


def checked_model(options: Options) -> LoadedModel:
    """The chosen model, once it is known to do what the options ask of it."""
    model = load_model(options.model)
    for measure in options.selection.measures:
        if measure not in model.detector.measures:
            raise InputError(
                f"The model {str(options.model)!r} measures {' and '.join(model.detector.measures)}, not {measure}. "
                "Choose another measure (--measure) or model (--model)."
            )
    if options.scan and not isinstance(model.detector, Scanner):
        raise InputError(f"The model {str(options.model)!r} cannot scan. Use the default model, or give a TextGrid.")
    return model


def ready_for_files(options: Options) -> LoadedModel:
    """The model, after refusing once whatever would otherwise fail for every file of a folder."""
    model = checked_model(options)
    label_sets(options.selection.labels)
    if options.asr:
        require_extra("pocketsphinx", "asr", "Speech recognition (--asr)")
    return model


def tokens_of(grid: Grid, selection: Selection, source: str) -> Found:
    """`source` names the TextGrid in messages."""
    sets = label_sets(selection.labels)
    try:
        return find_tokens(grid, selection, sets)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error


def on_grid(recording: Recording, grid: Grid, source: str, between: tuple[float, float] | None = None) -> Recording:
    """The recording on its TextGrid's time axis. A sound file starts at 0 even if it was cut out with its times."""
    duration = recording.end - recording.start
    if abs(grid.end - grid.start - duration) < _SAME_LENGTH < abs(grid.start - recording.start):
        return replace(recording, start=grid.start)
    first, last = between or (grid.start, grid.end)
    if max(min(last, grid.end) - recording.end, recording.start - max(first, grid.start)) > min(
        1.0, 0.1 + duration / 2
    ):
        raise InputError(
            f"{source} runs from {grid.start:g} to {grid.end:g} s, far beyond {recording.name} "
            f"({recording.start:g} to {recording.end:g} s). Check that the two belong together, "
            "and that the recording was not cut."
        )
    return recording


def grid_from_audio(recording: Recording, options: Options, transcript: str | None) -> Grid:
    """The tiers to start from where there is no TextGrid."""
    if options.asr:
        from autopreasp.asr import transcribe

        return transcribe(recording, transcript)
    if options.scan:
        return Grid(recording.start, recording.end)
    raise InputError(
        f"{recording.name} has no TextGrid. Put one with the same name beside it, or name their folder "
        "(--textgrids). Without one, use --scan to find the stops in the sound, or --asr for English "
        '(which needs: pip install ".[asr]").'
    )


def run(
    recording: Recording, grid: Grid, layers: Mapping[Key, Layer], options: Options, model: LoadedModel, source: str
) -> Outcome:
    """`grid` holds the user's tiers, and `layers` what stood on autopreasp's."""
    selection, detector = options.selection, model.detector
    # These matrices are small: more BLAS threads would only spin, and fight any worker processes.
    with _thread_pools().limit(limits=1, user_api="blas"):
        if options.scan:
            assert isinstance(detector, Scanner)
            between = selection.between or (grid.start, grid.end)
            found = Found(listening.scan(recording, detector, selection.measures, between), Counter())
        else:
            found = tokens_of(grid, selection, source)
        measurements = listening.detect(recording, found.tokens, detector)
    return Outcome(*annotate(grid, layers, measurements, selection), found.unknown_labels)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
