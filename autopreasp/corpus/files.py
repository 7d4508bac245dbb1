"""Going through a user's labelled recordings, one at a time. A bad file is noted, and the rest go on."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from autopreasp.corpus import truths
from autopreasp.corpus.notes import Notes, place
from autopreasp.corpus.options import Labelling
from autopreasp.errors import InputError, option
from autopreasp.io.inputs import SUFFIXES, Paths, Source, as_paths, files_under, find_sources
from autopreasp.io.journal import Entry, has_journal
from autopreasp.io.textgrid import read_textgrid
from autopreasp.measuring.loading import Loaded, load
from autopreasp.measuring.progress import Progress
from autopreasp.records import Grid, Measurement, Selection, Token
from autopreasp.study.folder import Study, selection_of
from autopreasp.study.sounds import sound_of
from autopreasp.study.stored import decoded
from autopreasp.tiers.markings import Memory
from autopreasp.tokens.label_files import label_sets
from autopreasp.tokens.tiers import NoPhoneTierError

Item = TypeVar("Item")
_SAME_TIME = 1e-4  # seconds


@dataclass(frozen=True)
class LabelledFile:
    source: Source
    speaker: str  # where no tier's name gives one
    selection: Selection
    grid: Grid
    labels: truths.Labels

    def speaker_of(self, token: Token) -> str:
        return token.speaker or self.speaker

    def load(self) -> AbstractContextManager[Loaded]:
        return load(self.source.audio, self.grid, origin=str(self.source.textgrid))


def read_folder(
    inputs: Paths, labelling: Labelling, use: Callable[[LabelledFile], list[Item]], progress: Progress | None = None
) -> tuple[list[Item], Notes]:
    """Everything that `use` makes of the files that hold labels."""
    label_sets(labelling.selection.labels)
    items, notes = [], Notes()
    sources = _sources(inputs, labelling)
    for done, (source, entry) in enumerate(sources, 1):
        speaker = entry.speaker if entry and labelling.speakers == "folder" else source.speaker(labelling.speakers)
        try:
            grid = _grid(source)
            if entry:
                sound_of(entry)
            if labelling.annotation and not truths.has_tier(grid, labelling.annotation.tier):
                notes.unlabelled.append(source.name)
                notes.other_tiers.update(tier.name for tier in grid.tiers)
            else:
                selection = _selection(labelling.selection, entry)
                file = LabelledFile(
                    source, speaker, selection, grid, _labels(source, grid, selection, labelling, entry)
                )
                items += use(file) if file.labels.truths or file.labels.unmatched else []
                _note(file, labelling, notes)
        except InputError as error:
            notes.failures[source.name] = str(error)
        if progress:
            progress(done, len(sources))
    return items, notes


def _sources(inputs: Paths, labelling: Labelling) -> list[tuple[Source, Entry | None]]:
    """Each recording with its TextGrid, and with its entry if a results folder among the inputs remembers it."""
    paths = as_paths(inputs)
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"{missing[0]} does not exist. Check the path.")
    if labelling.textgrids is not None:
        measured = _measured(as_paths(labelling.textgrids)[0])
        return [measured.get(source.audio, (source, None)) for source in find_sources(paths, labelling.textgrids)]
    measured, rest = {}, []
    for path in paths:
        entries = _measured(path)
        measured |= entries
        if not entries or any(files_under(path, SUFFIXES)):  # measured in place, it may hold other recordings too
            rest.append(path)
    found = {source.audio: (source, None) for source in find_sources(rest)} if rest else {}
    return list({**found, **measured}.values())


def _measured(folder: Path) -> dict[Path, tuple[Source, Entry | None]]:
    entries = Study(folder).entries.values() if has_journal(folder) else ()
    return {
        Path(entry.audio): (Source(Path(entry.audio), entry.name, folder / entry.output, None), entry)
        for entry in entries
        if entry.audio and entry.output and not entry.set_aside and (folder / entry.output).exists()
    }


def _selection(asked: Selection, entry: Entry | None) -> Selection:
    """Results are read with the tiers and labels that they were measured with, unless others are asked for."""
    if entry is None:
        return asked
    earlier = selection_of(entry)
    if asked.tier is None and asked.windows is None:
        asked = replace(asked, tier=earlier.tier, windows=earlier.windows)
    return replace(
        asked,
        consonants=asked.consonants or tuple(earlier.consonants),
        labels=asked.labels or earlier.labels,
        word_tier=asked.word_tier or earlier.word_tier,
        channel=asked.channel or earlier.channel,
    )


def _grid(source: Source) -> Grid:
    if source.textgrid is None:
        raise InputError(
            f"{source.audio} has no TextGrid. Put one with the same name beside it, or name their folder "
            f"({option('textgrids')})."
        )
    return read_textgrid(source.textgrid)


def _labels(
    source: Source, grid: Grid, selection: Selection, labelling: Labelling, entry: Entry | None
) -> truths.Labels:
    try:
        if labelling.annotation is None:
            return truths.corrections(grid, selection, Memory(decoded(entry.records)) if entry else None)
        read = truths.paper_labels if labelling.paper_window else truths.manual_labels
        return read(grid, selection, labelling.annotation)
    except InputError as error:
        hint = (
            f" With a manual tier alone, use {option('paper_window')}." if isinstance(error, NoPhoneTierError) else ""
        )
        raise InputError(f"{source.textgrid}: {error}{hint}") from error


def _note(file: LabelledFile, labelling: Labelling, notes: Notes) -> None:
    name, labels, annotation = file.source.name, file.labels, labelling.annotation
    notes.unmatched += [place(name, mark.token.phone.start) for mark in labels.unmatched]
    notes.contradictory += [place(name, token.phone.start) for token in labels.contradictory]
    if annotation is None:
        return
    for tier in truths.manual_tiers(file.grid, annotation.tier).values():
        notes.other_labels.update(label.strip() for _, _, label in tier.labelled if not annotation.role_of(label))
    present = [truth for truth in labels.truths if truth.status == "present" and not labelling.paper_window]
    notes.labelled += len(present)
    notes.given_away += sum(map(_shares_a_boundary, present))


def _shares_a_boundary(truth: Measurement) -> bool:
    times = [time for time in (truth.start, truth.end) if time is not None]
    return any(abs(edge - time) < _SAME_TIME for edge in truth.token.phone[:2] for time in times)
