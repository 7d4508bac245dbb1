"""`autopreasp.export`: the table, rebuilt from the TextGrids as a person left them."""

from pathlib import Path

from autopreasp.batch.summary import Summary
from autopreasp.errors import InputError
from autopreasp.io.audio import SUFFIXES
from autopreasp.io.inputs import Siblings, StrPath, as_paths, files_under
from autopreasp.io.journal import Entry, read_journal, stamp
from autopreasp.io.table import TABLE, write_table
from autopreasp.rereading import reread


def standing_entries(results: Path) -> list[Entry]:
    """Every measured TextGrid in a folder, or one TextGrid, whether the batch or Praat saved it."""
    if not results.exists():
        raise InputError(f"{results} does not exist. Give the folder that `autopreasp measure` wrote.")
    folder = results if results.is_dir() else results.parent
    known = {folder / entry.output: entry for entry in read_journal(folder).values()}
    paths = [results]
    if results.is_dir():
        paths = list({*files_under(folder, (".textgrid",)), *(path for path in known if path.exists())})
    siblings, entries = Siblings(), []
    for path in paths:
        entry = known.get(path)
        if entry is None:
            audio = siblings.find(path.parent, path.stem, *SUFFIXES) or path
            entry = Entry(audio.relative_to(folder).as_posix(), str(audio), str(path), path.parent.name)
        entries.append(entry if entry.rows and stamp(path) == entry.written else reread(path, entry))
    entries = [entry for entry in entries if entry.rows or entry.error]
    if not entries:
        raise InputError(f"No TextGrid in {results} has autopreasp's tiers. Measure first, and save the TextGrids.")
    return sorted(entries, key=lambda entry: entry.name)


def export(results: StrPath, out: StrPath | None = None) -> Summary:
    """Rebuild measurements.csv from the tiers of a results folder; `out` names another file for it.

    The `person` column says which rows a person changed or accepted. No audio is needed, and no model runs.
    """
    path = as_paths(results)[0]
    entries = standing_entries(path)
    table = as_paths(out)[0] if out is not None else (path if path.is_dir() else path.parent) / TABLE
    if table.is_dir():
        table /= TABLE
    if table.suffix.lower() != ".csv":
        raise InputError(f"{table} is not the name of a table. Give a name that ends in .csv.")
    rows = [row for entry in entries for row in entry.rows]
    write_table(rows, table)
    return Summary(table, rows, len(entries), {entry.name: entry.error for entry in entries if entry.error})
