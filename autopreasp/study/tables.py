"""Writing a study's tables without losing one of the user's."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from autopreasp.errors import InputError
from autopreasp.io.atomic import back_up, digest, file_digest, write_bytes, writing
from autopreasp.io.journal import Entry
from autopreasp.io.rows import COLUMNS, Row
from autopreasp.io.table import SECOND_TABLE, TABLE, read_rows, table_bytes, table_in

FAILURES = "failed-recordings.csv"
_FAILURE_COLUMNS = ("file", "cause")


def table_for(folder: Path, last_written: str) -> Path:
    """A measurements.csv that is no table of autopreasp's is left alone."""
    path = table_in(folder)
    if path.name == TABLE and file_digest(path) not in ("", last_written) and not _is_ours(path):
        return folder / SECOND_TABLE
    return path


def _is_ours(path: Path) -> bool:
    with suppress(InputError):
        return all(row["measure"] and row["status"] and row["phone_start"] is not None for row in read_rows(path))
    return False


def _has_our_header(path: Path) -> bool:
    """Of this version or an earlier one, whose columns came first."""
    with writing(path), path.open("rb") as file:
        header = file.readline().strip()
    return header.count(b",") >= COLUMNS.index("model") and table_bytes([]).startswith(header)


def write_table(rows: Sequence[Row], path: Path, last_written: str) -> tuple[str, list[str]]:
    """Its digest, and what to tell the user. A file that may hold a person's edits is backed up first."""
    content, now = table_bytes(rows), file_digest(path)
    new, notes = digest(content), []
    if now not in ("", last_written, new) and (last_written or not _has_our_header(path)):
        notes.append(f"The earlier {path.name} may hold your edits, and is kept as {back_up(path).name}.")
    if now != new:
        write_bytes(content, path)
    return new, notes


def write_failures(entries: Sequence[Entry], folder: Path) -> Path | None:
    """The file is only there while something has failed."""
    path = folder / FAILURES
    rows = [{"file": e.name, "cause": e.error or e.unreadable} for e in entries if e.error or e.unreadable]
    with writing(path):
        if path.exists() and not path.read_bytes().startswith(table_bytes([], _FAILURE_COLUMNS)):
            if not rows:
                return None
            back_up(path)
        if not rows:
            path.unlink(missing_ok=True)
            return None
    write_bytes(table_bytes(rows, _FAILURE_COLUMNS), path)
    return path
