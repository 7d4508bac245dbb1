"""`autopreasp.export`: the table, rebuilt from the TextGrids as a person left them."""

from contextlib import closing
from pathlib import Path

from autopreasp.errors import InputError
from autopreasp.io.inputs import StrPath, as_paths
from autopreasp.io.journal import has_journal
from autopreasp.io.lock import locked
from autopreasp.io.table import TABLE, table_in
from autopreasp.study.folder import Standing, Study, study_around
from autopreasp.study.summary import Summary, publish, set_aside_notes
from autopreasp.study.tables import table_for, write_table


def results_at(path: Path) -> tuple[Study, list[Standing]]:
    """The measured TextGrids of a folder or of a part of one, whether the batch or Praat saved them.

    A TextGrid stands for itself, and any other file for its folder.
    """
    if not path.exists():
        raise InputError(f"{path} does not exist. Give the folder that `autopreasp measure` wrote.")
    part = path if path.is_dir() or path.suffix.lower() == ".textgrid" else path.parent
    study = Study(study_around(part))
    standing = [
        each
        for each in study.standing()
        if part == study.folder or any(p.is_relative_to(part) for p in (each.textgrid, *study.copies_of(each.entry)))
    ]
    if not any(each.rows for each in standing):
        causes = " ".join(each.entry.unreadable for each in standing[:3])
        none = f"No TextGrid in {part} has autopreasp's tiers. Measure first, and save the TextGrids."
        raise InputError(causes.strip() or none)
    return study, standing


def export(results: StrPath, out: StrPath | None = None) -> Summary:
    """Rebuild measurements.csv from the tiers of a results folder; `out` names another file for it.

    The `person` column says which rows a person changed or accepted. Only acoustic measures need the audio.
    A folder's own table always gets all its recordings, also when `results` is one of its files.
    """
    path = as_paths(results)[0]
    table = as_paths(out)[0] if out is not None else path if path.is_dir() else None
    if table and not table.is_dir() and table.suffix.lower() != ".csv":
        raise InputError(f"{table} is not the name of a table. Give a name that ends in .csv.")
    folder = study_around(path)
    if path.exists() and table in (None, folder, table_in(folder)):
        with locked(folder), closing(results_at(folder)[0]) as study:
            return publish(study, journal=has_journal(folder))

    study, standing = results_at(path)
    assert table
    table = table_for(table, "") if table.is_dir() else table
    if has_journal(table.parent) and table.name == TABLE:
        raise InputError(f"{table} is the table of other results. Give another name.")
    rows = [row for each in standing for row in each.rows]
    notes = [*set_aside_notes(study), *write_table(rows, table, "")[1]]
    failures = {each.entry.name: each.entry.unreadable for each in standing if each.entry.unreadable}
    return Summary(table, rows, len(standing), failures, notes=notes)
