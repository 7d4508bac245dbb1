"""The journal of a results folder: which sound each TextGrid belongs to, and the records behind its tiers.

It is a file of JSON lines, and a later line replaces an earlier one with the same `key`. A line that announces a
change to a TextGrid is written before the change, and holds the digest of what is `replaced`, if anything.
"""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TextIO

from autopreasp.errors import InputError
from autopreasp.io.atomic import file_digest, replacing, stamp, writing

JOURNAL = "autopreasp-journal.jsonl"
JOURNAL_0_1 = ".autopreasp-journal.jsonl"
FORMAT = 2


@dataclass
class Entry:
    """One sound."""

    key: int
    name: str  # the `file` column
    audio: str  # absolute; empty if it is not known
    output: str  # its TextGrid: relative to the results folder, absolute if in place, and empty if it has none yet
    speaker: str = ""
    textgrid: str = ""  # the input
    sound: str = ""  # see io.sketch; empty if it is not known
    audio_stamp: list[int] | None = None
    inputs: str = ""  # a digest of everything that the result depends on
    selection: dict[str, Any] = field(default_factory=dict)
    written: str = ""  # the digest of the output as the last run left it
    read: str = ""  # and as `records` describe it
    copies: dict[str, str] = field(default_factory=dict)  # other TextGrids whose corrections it has, with their digests
    tiers: list[int] = field(default_factory=list)  # checksums of the user's tiers, in every version that came in
    context: int = 0  # a checksum of the tiers that its tokens were read from
    found: int = 0  # the tokens of the last run
    records: list[Any] = field(default_factory=list)  # see study.stored
    remarks: dict[str, dict[str, int]] = field(default_factory=dict)  # see measuring.tally
    error: str = ""  # why it could not be measured the last time
    unreadable: str = ""  # why its corrections could not all be read
    set_aside: str = ""  # why it is no longer in the table


@dataclass
class Contents:
    entries: dict[int, Entry] = field(default_factory=dict)
    table: str = ""  # the digest of the table as it was last written
    entries_0_1: list[dict[str, Any]] = field(default_factory=list)


_ALWAYS = {"key", "name", "audio", "output"}
_FIELDS = {each.name for each in fields(Entry)}


def has_journal(folder: Path) -> bool:
    return (folder / JOURNAL).is_file() or (folder / JOURNAL_0_1).is_file()


def read_journal(folder: Path) -> Contents:
    contents, before = Contents(), str(folder)
    announced: tuple[Entry, str, Entry | None] | None = None
    if not (folder / JOURNAL).is_file():
        for line in {line.get("name"): line for line in _lines(folder / JOURNAL_0_1)}.values():
            with suppress(KeyError):
                moved = {key: _followed(line[key], line["folder"], folder) for key in ("audio", "output")}
                contents.entries_0_1.append(line | moved)
    for line in _lines(folder / JOURNAL):
        if "format" in line:
            if line["format"] != FORMAT:
                raise InputError(f"The results in {folder} were saved by a newer autopreasp. Upgrade to use them.")
            before, contents.table = line["folder"], line["table"]
        elif line.keys() >= _ALWAYS:
            entry = Entry(**{key: line[key] for key in line.keys() & _FIELDS})
            announced = (entry, line["replaced"], contents.entries.get(entry.key)) if "replaced" in line else None
            contents.entries[entry.key] = entry
            if before != str(folder):
                for place in ("audio", "output", "textgrid"):
                    setattr(entry, place, _followed(getattr(entry, place), before, folder))
    if announced and announced[2] and file_digest(folder / announced[0].output) == announced[1]:
        contents.entries[announced[0].key] = announced[2]  # the run was killed before it made the change
    return contents


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    if not path.is_file():
        return
    try:
        with path.open("rb") as file:
            for line in file:
                with suppress(ValueError, RecursionError):  # the line that a killed run was writing
                    if isinstance(value := json.loads(line), dict):
                        yield value
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}). Check its permissions.") from error


def _followed(path: str, before: str, now: Path) -> str:
    """Where a file is, if it was moved or copied together with the results folder, even from another system."""
    ours, theirs = (text.replace("\\", "/").split("/") for text in (path, before))
    shared = len(os.path.commonprefix([ours, theirs]))  # noqa: RUF071
    if not shared or ours[0] != theirs[0] or not path:
        return path
    top = now.joinpath(*[".."] * (len(theirs) - shared), *ours[shared : shared + 1])
    moved = os.path.normpath(top.joinpath(*ours[shared + 1 :]))
    deleted_there = top.is_dir() and not stamp("/".join(ours[: shared + 1]))
    return moved if stamp(moved) or deleted_there else path


class JournalWriter:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / JOURNAL
        self._file: TextIO | None = None
        self._records: dict[int, tuple[list[Any], str]] = {}  # by key, with their JSON, which is most of a line

    def rewrite(self, entries: Iterable[Entry], table: str) -> None:
        self.close()
        with replacing(self._path) as scratch, scratch.open("w", encoding="ascii") as file:
            file.write(json.dumps({"format": FORMAT, "folder": str(self._folder), "table": table}) + "\n")
            file.writelines(map(self._line, entries))
        with writing(self._folder / JOURNAL_0_1):
            if (self._folder / JOURNAL_0_1).is_file():
                (self._folder / JOURNAL_0_1).unlink()

    def append(self, entry: Entry, replaced: str | None = None) -> None:
        with writing(self._path):
            self._file = self._file or self._path.open("a", buffering=1, encoding="ascii")
            self._file.write(self._line(entry, replaced))

    def close(self) -> None:
        with suppress(OSError):  # a line that could not be written has been reported already
            if self._file:
                self._file.close()
        self._file = None

    def _line(self, entry: Entry, replaced: str | None = None) -> str:
        said = {key: value for key, value in vars(entry).items() if (value or key in _ALWAYS) and key != "records"}
        if self._records.get(entry.key, (None,))[0] is not entry.records:
            self._records[entry.key] = entry.records, json.dumps(entry.records, check_circular=False)
        line = json.dumps(said if replaced is None else said | {"replaced": replaced})
        return f'{line[:-1]}, "records": {self._records[entry.key][1]}}}\n'
