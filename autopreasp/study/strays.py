"""TextGrids in a results folder that its journal does not name: second copies of a result, or results of their own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from autopreasp.errors import InputError
from autopreasp.io.inputs import SUFFIXES, Siblings, as_praat_names, files_under, folded
from autopreasp.io.journal import Entry, has_journal
from autopreasp.io.rows import Row
from autopreasp.io.table import read_rows, table_in
from autopreasp.io.textgrid import may_have_tier, read_textgrid
from autopreasp.records import Interval
from autopreasp.study.stored import decoded, encoded
from autopreasp.tiers.layers import split_grid
from autopreasp.tiers.markings import markings_of_rows
from autopreasp.tiers.status import code_of

SET_ASIDE = "set-aside"
_SAME_LENGTH = 0.002  # seconds


class Strays:
    def __init__(self, folder: Path, entries: Mapping[int, Entry], path_of: Callable[[str], Path]) -> None:
        self._folder, self._path_of = folder, path_of
        self._entries = [entry for entry in entries.values() if entry.output]
        self._siblings = Siblings()
        self.copies: dict[int, list[Path]] = defaultdict(list)  # by the key of their entry
        self.own: list[Entry] = []  # with keys below zero, as no journal holds them

    def gather(self, inputs: Collection[Path]) -> "Strays":
        """`inputs` are TextGrids that are not results, wherever they lie."""
        named = {place for entry in self._entries for place in (entry.output, entry.textgrid) if place}
        known = {*map(str, inputs), *(str(self._path_of(place)) for place in named)}
        paths = [path for path in self._textgrids() if str(path) not in known and may_have_tier(path, "auto ")]
        # Those that a table names go first, then those that Praat cannot have saved under the name that it proposes.
        for path in sorted(
            paths, key=lambda p: (self._relative(p) not in self._tabled, as_praat_names(p.stem) == p.stem)
        ):
            self._sort(path)
        return self

    def _textgrids(self) -> Iterator[Path]:
        def is_elsewhere(folder: Path) -> bool:
            return folder == self._folder / SET_ASIDE or has_journal(folder)

        return files_under(self._folder, (".textgrid",), skipping=is_elsewhere) if self._folder.is_dir() else iter(())

    def _relative(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix()

    def _sort(self, path: Path) -> None:
        audio = self._siblings.find(path.parent, path.stem, *SUFFIXES)
        if audio and str(audio) in self._recordings:  # an input that was itself measured
            return
        places: list[Interval] = []
        with suppress(InputError):  # it is reported when its rows are read
            grid, layers = split_grid(read_textgrid(path))
            if not layers:
                return
            places = [mark.place for layer in layers.values() for mark in layer.marks]
            if not audio and self._relative(path) not in self._tabled and (kin := self._kin(path, grid.end, places)):
                self.copies[kin.key].append(path)
                return
        output = self._relative(path)
        entry = Entry(-1 - len(self.own), self._relative(audio or path), str(audio or ""), output, path.parent.name)
        if rows := self._tabled.get(output):
            entry.name, entry.speaker = rows[0]["file"], rows[0]["speaker"]
            entry.records = encoded(markings_of_rows(rows, entry.speaker))
        self.own.append(entry)
        self._namesakes.setdefault(_as_saved(path), entry)

    def _kin(self, path: Path, end: float, places: list[Interval]) -> Entry | None:
        """The result that has this name but for Praat's underscores, or else most of the same untouched statuses."""
        namesake = self._namesakes.get(_as_saved(path))
        votes = Counter(key for place in places for key in self._coded.get(_coded(place), ()))
        if namesake and (votes[namesake.key] or self._ends_at(namesake, end)):
            return namesake
        most = max(votes.values(), default=0)
        best = [entry for entry in self._entries if votes[entry.key] == most > 0]
        if len(best) > 1:
            best = [
                entry for entry in best if str(_as_saved(path)).startswith(str(_as_saved(self._path_of(entry.output))))
            ]
        return best[0] if len(best) == 1 and 2 * most >= sum(bool(code_of(place.label)) for place in places) else None

    def _ends_at(self, entry: Entry, end: float) -> bool:
        output = self._path_of(entry.output)
        return not output.exists() or abs(read_textgrid(output).end - end) < _SAME_LENGTH

    @cached_property
    def _recordings(self) -> set[str]:
        return {entry.audio for entry in self._entries}

    @cached_property
    def _namesakes(self) -> dict[str, Entry]:
        return {_as_saved(self._path_of(entry.output)): entry for entry in self._entries}

    @cached_property
    def _coded(self) -> dict[tuple[float, str], set[int]]:
        keys = defaultdict(set)
        for entry in self._entries:
            for marking in decoded(entry.records):
                if marking.place and code_of(marking.place.label):
                    keys[_coded(marking.place)].add(entry.key)
        return keys

    @cached_property
    def _tabled(self) -> dict[str, list[Row]]:
        """The rows of the folder's table that no entry accounts for, by the TextGrid that would hold them."""
        files: dict[str, list[Row]] = defaultdict(list)
        with suppress(InputError):
            for row in read_rows(table_in(self._folder)):
                files[row["file"]].append(row)
        for entry in self._entries:
            files.pop(entry.name, None)
        files.pop("", None)
        second = {
            f"{name}.TextGrid": rows for name, rows in files.items() if (self._folder / f"{name}.TextGrid").exists()
        }
        first = {
            str(PurePosixPath(name).with_suffix(".TextGrid")): rows
            for name, rows in files.items()
            if PurePosixPath(name).name and f"{name}.TextGrid" not in second
        }
        return first | second


def _as_saved(path: Path) -> str:
    return folded(str(path.with_name(as_praat_names(path.stem))))


def _coded(place: Interval) -> tuple[float, str]:
    return round(place.start, 4), code_of(place.label)
