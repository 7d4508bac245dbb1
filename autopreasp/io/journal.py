"""What a results folder remembers of each recording, so that a run can resume and later runs can add to it."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autopreasp.errors import InputError
from autopreasp.io.atomic import replacing
from autopreasp.rows import Row

JOURNAL = ".autopreasp-journal.jsonl"


@dataclass
class Entry:
    name: str  # the `file` column
    audio: str  # absolute
    output: str  # the TextGrid that was written: relative to the results folder, or absolute if in place
    speaker: str = ""
    folder: str = ""  # where the results folder was
    selection: dict[str, Any] = field(default_factory=dict)
    inputs: list[Any] = field(default_factory=list)  # stamps of everything that the result depends on
    written: list[int] | None = None  # the stamp of the output
    tiers: list[int] = field(default_factory=list)  # checksums of the user's tiers as they came in
    rows: list[Row] = field(default_factory=list)
    unknown_labels: dict[str, int] = field(default_factory=dict)
    error: str = ""


def stamp(path: str | Path | None) -> list[int] | None:
    """Changes when the file does, even if it is replaced by an older one of the same size."""
    try:
        status = os.stat(path or "")  # noqa: PTH116
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def read_journal(folder: Path) -> dict[str, Entry]:
    """The latest entry of each name."""
    entries = {}
    with suppress(FileNotFoundError, NotADirectoryError), (folder / JOURNAL).open("rb") as file:
        for line in file:
            with suppress(ValueError, TypeError):  # the line that a killed run was writing
                entry = Entry(**json.loads(line))
                entries[entry.name] = entry
    for entry in entries.values():
        if entry.folder != str(folder):
            entry.audio, entry.output = (_followed(path, entry.folder, folder) for path in (entry.audio, entry.output))
            entry.folder = str(folder)
    return entries


def _followed(path: str, before: str, now: Path) -> str:
    """Where a file is, if it was moved or copied together with the results folder."""
    with suppress(ValueError):  # on another drive
        moved = os.path.normpath(now / os.path.relpath(path, before))
        if Path(path).is_absolute() and stamp(moved):
            return moved
    return path


@contextmanager
def appending(folder: Path) -> Iterator[Callable[[Entry], None]]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file = (folder / JOURNAL).open("a", buffering=1, encoding="ascii")
    except OSError as error:
        raise InputError(
            f"The results cannot be written to {folder} ({error.strerror}). Choose another folder."
        ) from error

    def append(entry: Entry) -> None:
        # The first line break ends any line that a killed run left open.
        file.write(f"\n{json.dumps(vars(entry))}\n")

    with file:
        yield append


def rewrite_journal(folder: Path, entries: Iterable[Entry]) -> None:
    with replacing(folder / JOURNAL) as scratch, scratch.open("w", encoding="ascii") as file:
        file.writelines(json.dumps(vars(entry)) + "\n" for entry in entries)
