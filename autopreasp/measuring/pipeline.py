"""The one pipeline: from a loaded recording to its measurements and the tiers that show them."""

from collections import Counter
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from threadpoolctl import ThreadpoolController

from autopreasp.detectors import Scanner
from autopreasp.detectors.registry import LoadedModel, load_model
from autopreasp.errors import InputError, in_file, option, require_extra
from autopreasp.measuring import detection
from autopreasp.measuring.loading import Loaded
from autopreasp.measuring.options import Options
from autopreasp.measuring.tally import Remarks
from autopreasp.records import Grid, Selection
from autopreasp.tiers.layers import Layers, problems
from autopreasp.tiers.markings import Marking, Memory
from autopreasp.tiers.merge import Earlier, Phones, annotate, standing
from autopreasp.tokens.find import Found, find_consonants, find_tokens
from autopreasp.tokens.label_files import label_sets


@dataclass(frozen=True)
class Outcome:
    grid: Grid
    markings: list[Marking]  # of every token on the grid, also those that this run left as they were
    remarks: Remarks
    found: int  # the tokens of this run
    unreadable: str  # what a person typed on the tiers that cannot be understood


def checked_model(options: Options) -> LoadedModel:
    """The chosen model, once it is known to do what the options ask of it."""
    model = load_model(options.model)
    for measure in options.selection.measures:
        if measure not in model.detector.measures:
            raise InputError(
                f"The model {str(options.model)!r} measures {' and '.join(model.detector.measures)}, not {measure}. "
                f"Choose another model ({option('model')})."
            )
    if options.scan and not isinstance(model.detector, Scanner):
        raise InputError(f"The model {str(options.model)!r} cannot scan. Use the default model, or give a TextGrid.")
    return model


def ready_for_files(options: Options) -> LoadedModel:
    """The model, after refusing once whatever would otherwise fail for every file of a folder."""
    model = checked_model(options)
    label_sets(options.selection.labels)
    if options.asr:
        require_extra("pocketsphinx", "asr", f"Speech recognition ({option('asr')})")
    return model


def tokens_of(loaded: Loaded, selection: Selection) -> Found:
    sets = label_sets(selection.labels)
    with in_file(loaded.origin):
        return find_tokens(loaded.grid, selection, sets)


def run(
    loaded: Loaded, options: Options, model: LoadedModel, memory: Memory | None = None, *, moved: bool = False
) -> Outcome:
    """`memory` holds the records behind `loaded.layers`, and `moved` says that their phones have changed since."""
    selection, detector, grid = options.selection, model.detector, loaded.grid
    with one_thread():
        if options.scan:
            assert isinstance(detector, Scanner)
            between = selection.between or (grid.start, grid.end)
            found = Found(detection.scan(loaded.recording, detector, selection.measures, between), Counter())
        else:
            found = tokens_of(loaded, selection)
        consonants = detection.detect(loaded.recording, found.tokens, detector)
    signed = (
        replace(each, findings={m: finding._replace(model=model.version) for m, finding in each.findings.items()})
        for each in consonants
    )
    measurements = [measurement for consonant in signed for measurement in consonant.measurements]
    memory = memory or Memory()
    earlier = Earlier(memory.mended(loaded.layers, also_lost=True), memory, moved)
    annotated, markings = annotate(grid, earlier, measurements, selection, partial(_phones, grid, selection))
    unreadable = problems({key: layer for key, layer in earlier.layers.items() if not layer.missing})
    return Outcome(annotated, markings, {"unknown_labels": found.unknown_labels}, len(found.tokens), unreadable)


def read_back(
    grid: Grid, layers: Layers, selection: Selection, memory: Memory | None = None, *, moved: bool = False
) -> tuple[list[Marking], str]:
    """The tokens on autopreasp's tiers as a person left them, and what of that cannot be understood."""
    memory = memory or Memory()
    lost = {marking.key[1] for marking in memory.markings} - {measure for _, measure in layers}
    mended = memory.mended(layers, also_lost=True)
    whole = {key: layer for key, layer in mended.items() if not layer.missing}
    unreadable = problems(mended)
    if lost:
        unreadable = f"it no longer has the tiers of {min(lost)}. Give them their names back, or measure again."
    return standing(Earlier(whole, memory, moved), partial(_phones, grid, selection)), unreadable


def _phones(grid: Grid, selection: Selection) -> Phones:
    with suppress(InputError):  # a scanned recording has no phone tier
        return Phones(*find_consonants(grid, selection, label_sets(selection.labels)))
    return Phones()


def one_thread() -> AbstractContextManager[object]:
    """These matrices are small: more BLAS threads would only spin, and fight any worker processes."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
