"""A results folder: its entries, and their rows as the TextGrids now stand."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from autopreasp.errors import InputError
from autopreasp.io.atomic import file_digest, move, write_bytes
from autopreasp.io.journal import Entry, JournalWriter, has_journal, read_journal
from autopreasp.io.rows import COLUMNS, Row
from autopreasp.measuring.loading import load
from autopreasp.measuring.pipeline import acoustic, read_back
from autopreasp.records import Selection
from autopreasp.study.copies import Copy, checksums_of, context_of, joined
from autopreasp.study.sounds import sound_of
from autopreasp.study.stored import decoded, encoded
from autopreasp.study.strays import Strays
from autopreasp.tiers.markings import Marking, Memory, markings_of_rows, rows_of

_AUDIO_STAMP_0_1 = 3  # its place among an entry's inputs


class Standing(NamedTuple):
    """An entry that is in the table."""

    entry: Entry
    textgrid: Path
    rows: list[Row]

    @property
    def markings(self) -> list[Marking]:
        return decoded(self.entry.records)


class Study:
    """Reading needs no lock. Whatever writes must be called under `io.lock.locked`."""

    def __init__(self, folder: Path, inputs: Collection[Path] = ()) -> None:
        """`inputs` are TextGrids that are not results, even if they lie in the folder."""
        contents = read_journal(folder)
        self.folder, self.table_digest = folder, contents.table
        self.entries = contents.entries or dict(enumerate(map(_migrated, contents.entries_0_1), 1))
        for key, entry in self.entries.items():
            entry.key = key
        self._last_key = max(self.entries, default=0)
        strays = Strays(folder, self.entries, self.path).gather(inputs)
        self.entries |= {entry.key: entry for entry in strays.own}
        self._copies = strays.copies
        self._rows: dict[int, list[Row]] = {}
        self._journal: JournalWriter | None = None
        for key, copies in self._copies.items():
            if not self.path(self.entries[key].output).exists():  # the person renamed it
                self.entries[key].output = copies.pop().relative_to(folder).as_posix()

    def path(self, place: str) -> Path:
        return self.folder / place

    def new_key(self) -> int:
        self._last_key += 1
        return self._last_key

    def adopt(self, entry: Entry) -> None:
        """Make a stray TextGrid's entry one that the journal holds."""
        if (old := entry.key) < 0:
            entry.key = self.new_key()
            self.entries[entry.key], self._copies[entry.key] = self.entries.pop(old), self._copies.pop(old, [])

    def second_copies(self) -> set[Path]:
        return {path for paths in self._copies.values() for path in paths}

    def copies_of(self, entry: Entry) -> list[Path]:
        """Second copies of its TextGrid, with work that it does not have yet."""
        return [path for path in self._copies.get(entry.key, ()) if entry.copies.get(path.name) != file_digest(path)]

    def standing(self) -> list[Standing]:
        return list(self._standing(set_aside=False))

    def set_aside(self) -> list[Standing]:
        return list(self._standing(set_aside=True))

    def _standing(self, *, set_aside: bool) -> Iterator[Standing]:
        for entry in sorted(self.entries.values(), key=lambda entry: entry.name):
            if entry.output and bool(entry.set_aside) == set_aside and self._refreshed(entry):
                if entry.key not in self._rows:
                    self._rows[entry.key] = rows_of(decoded(entry.records), entry.name, entry.speaker)
                yield Standing(entry, self.path(entry.output), self._rows[entry.key])

    def _refreshed(self, entry: Entry) -> bool:
        """Bring its records up to its TextGrid. False if that is gone. One that cannot be read keeps its last rows."""
        path = self.path(entry.output)
        try:
            digest, copies = file_digest(path), self.copies_of(entry)
            if digest and (digest != entry.read or copies):
                self._reread(entry, Copy.read(path), [Copy.read(copy) for copy in copies])
            return bool(digest)
        except InputError as error:
            entry.unreadable, entry.read = str(error), ""
            return True

    def _reread(self, entry: Entry, result: Copy, copies: Sequence[Copy]) -> None:
        first = result._replace(saved=0) if result.digest == entry.written else result
        grid, layers, _ = joined(first, copies, entry.tiers)
        context, memory = context_of(checksums_of(grid)), Memory(decoded(entry.records))
        moved = entry.context not in (0, context)
        markings, unreadable = read_back(grid, layers, selection_of(entry), memory, moved=moved)
        if entry.selection.get("acoustics"):
            with suppress(InputError), load(sound_of(entry), grid) as loaded:  # without it, moved tokens have none
                markings = acoustic(markings, loaded, selection_of(entry))
        entry.records, entry.context, entry.read = encoded(markings), context, "" if copies else result.digest
        entry.unreadable = unreadable and f"{result.path}: {unreadable}"
        self._rows[entry.key] = rows_of(markings, entry.name, entry.speaker)

    def note(self, entry: Entry, rows: list[Row] | None = None, *, replaced: str | None = None) -> None:
        """`replaced` is the digest of the file that is about to give way to its TextGrid."""
        if self._journal is None:
            self.save_journal()
        assert self._journal
        self._journal.append(entry, replaced)
        self.entries[entry.key] = entry
        self._rows.pop(entry.key, None)
        if rows is not None:
            self._rows[entry.key] = rows

    def change(self, entry: Entry, **changes: Any) -> None:
        """Its TextGrid follows a new `output`. The journal hears of it first, so a killed run cannot lose the file."""
        old, changed = self.path(entry.output), replace(entry, **changes)
        moves = changed.output != entry.output
        self.note(changed, replaced="" if moves else None)
        if moves and Path(entry.output).is_absolute():  # in place: the user's own file stays where it is
            write_bytes(old.read_bytes(), self.path(changed.output))
        elif moves:
            move(old, self.path(changed.output))
        vars(entry).update(changes)
        self.entries[entry.key] = entry

    def save_journal(self) -> None:
        self._journal = self._journal or JournalWriter(self.folder)
        self._journal.rewrite((entry for key, entry in self.entries.items() if key > 0), self.table_digest)

    def close(self) -> None:
        if self._journal:
            self._journal.close()


def selection_of(entry: Entry) -> Selection:
    chosen: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value for key, value in entry.selection.items()
    }
    return Selection(**chosen)


def study_around(path: Path) -> Path:
    """The results folder that a file or folder belongs to."""
    folder = path if path.is_dir() else path.parent
    studies = (parent for parent in (folder, *folder.parents) if has_journal(parent))
    return next((study for study in studies if study == folder or _has_results_in(study, folder)), folder)


def _has_results_in(study: Path, folder: Path) -> bool:
    contents = read_journal(study)
    outputs = [*(entry.output for entry in contents.entries.values()), *(old["output"] for old in contents.entries_0_1)]
    return any(output and (study / output).is_relative_to(folder) for output in outputs)


def _migrated(old: dict[str, Any]) -> Entry:
    """An entry of 0.1, which held rows in place of records and did not know its sound."""
    rows = [dict.fromkeys(COLUMNS) | row for row in old["rows"]]
    return Entry(
        0,
        old["name"],
        old["audio"],
        old["output"],
        old["speaker"],
        audio_stamp=old["inputs"][_AUDIO_STAMP_0_1],
        selection=old["selection"],
        tiers=old["tiers"],
        context=context_of(old["tiers"]),
        records=encoded(markings_of_rows(rows, old["speaker"])),
    )
