"""The one pipeline: from a loaded recording to its measurements and the tiers that show them."""

from collections.abc import Generator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from threadpoolctl import ThreadpoolController

from autopreasp.detectors import Scanner
from autopreasp.detectors.registry import LoadedModel, load_model
from autopreasp.errors import InputError, in_file, option, require_extra
from autopreasp.measuring import detection
from autopreasp.measuring.aligning import aligner_for, unaligned_counts
from autopreasp.measuring.channels import channel_index, speaker_channels
from autopreasp.measuring.cores import cores
from autopreasp.measuring.fit import refuse_misfit
from autopreasp.measuring.loading import Loaded
from autopreasp.measuring.options import Options
from autopreasp.measuring.tally import Remarks
from autopreasp.records import Grid, Selection
from autopreasp.tiers.layers import Layers, problems
from autopreasp.tiers.markings import Marking, Memory
from autopreasp.tiers.merge import Earlier, Phones, annotate, standing
from autopreasp.tokens.find import Found, filtered, find_consonants, find_tokens, word_at
from autopreasp.tokens.label_files import label_sets
from autopreasp.tokens.tiers import word_tiers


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
    if options.language is not None:
        aligner_for(options)
    if options.asr:
        require_extra("pocketsphinx", "asr", f"Speech recognition ({option('asr')})")
    return model


def tokens_of(loaded: Loaded, selection: Selection) -> Found:
    sets = label_sets(selection.labels)
    with in_file(loaded.origin):
        return find_tokens(loaded.grid, selection, sets)


def run(loaded: Loaded, options: Options, model: LoadedModel, memory: Memory | None = None) -> Outcome:
    going = stages(loaded, options, model, memory, most_cores=cores())
    try:
        with one_thread():
            while True:
                next(going)
    except StopIteration as end:
        return end.value


def stages(
    loaded: Loaded,
    options: Options,
    model: LoadedModel,
    memory: Memory | None,
    *,
    moved: bool = False,
    most_cores: int = 1,
) -> Generator[None, None, Outcome]:
    """It pauses between its stages, so that a batch can take many small files through each in turn.

    `memory` holds the records behind `loaded.layers`, and `moved` says that their phones have changed since.
    """
    selection, detector, grid = options.selection, model.detector, loaded.grid
    sharing = detection.Sharing(model, most_cores)
    found = _scanned(loaded, options, sharing) if options.scan else tokens_of(loaded, selection)
    channels = speaker_channels(loaded.recording, found.tokens, selection.channel)
    with in_file(loaded.origin):
        for speaker in channels.keys() & found.sounds.keys():
            tier, sounds = found.sounds[speaker]
            refuse_misfit(loaded.recording, sounds, channels[speaker], tier)
    yield
    consonants = detection.detect(loaded.recording, found.tokens, detector, channels, sharing)
    yield
    signed = (
        replace(each, findings={m: finding._replace(model=model.version) for m, finding in each.findings.items()})
        for each in consonants
    )
    measurements = [measurement for consonant in signed for measurement in consonant.measurements]
    memory = memory or Memory()
    earlier = Earlier(memory.mended(loaded.layers, also_lost=True), memory, moved)
    annotated, markings = annotate(grid, earlier, measurements, selection, partial(_phones, grid, selection))
    markings = acoustic(markings, loaded, selection)
    unreadable = problems({key: layer for key, layer in earlier.layers.items() if not layer.missing})
    remarks = {
        "unknown_labels": found.unknown_labels,
        "passed_over": found.passed_over,
        "unaligned": unaligned_counts(grid),
    }
    return Outcome(annotated, markings, remarks, len(found.tokens), unreadable)


def acoustic(markings: list[Marking], loaded: Loaded, selection: Selection) -> list[Marking]:
    """With the acoustic measures if `selection` asks for them, and otherwise without."""
    if not selection.acoustics:
        return [each._replace(acoustics={}) if each.acoustics else each for each in markings]
    from autopreasp.measuring.acoustics import with_acoustics

    return with_acoustics(markings, loaded.recording, loaded.grid, selection)


def _scanned(loaded: Loaded, options: Options, sharing: detection.Sharing) -> Found:
    selection, grid = options.selection, loaded.grid
    with in_file(loaded.origin):
        tiers = word_tiers(grid, selection.word_tier)
        if selection.words and not tiers:
            raise InputError(f"it has no word tier, which {option('words')} needs. Name it ({option('word_tier')}).")
    between, channel = selection.between or (grid.start, grid.end), channel_index(loaded.recording, selection.channel)
    tokens = detection.scan(loaded.recording, sharing, selection.measures, between, channel)
    words = (next(filter(None, (word_at(tier, token.phone) for tier in tiers)), None) for token in tokens)
    return Found(filtered([replace(token, word=word) for token, word in zip(tokens, words, strict=True)], selection))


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
