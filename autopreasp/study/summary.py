"""What a batch call returns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from autopreasp.errors import some_of
from autopreasp.io.rows import Row
from autopreasp.io.table import to_dataframe
from autopreasp.measuring.tally import Remarks, tally
from autopreasp.study.folder import Study
from autopreasp.study.tables import table_for, write_failures, write_table

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Summary:
    table: Path
    rows: list[Row] = field(repr=False)
    files: int
    failures: dict[str, str]  # for each file that gave no result, or whose corrections cannot be read, the message
    remarks: Remarks = field(default_factory=dict)
    unchanged: int = 0  # files whose earlier result still held
    unpaired: Sequence[str] = ()  # TextGrids among the inputs that have no recording
    notes: Sequence[str] = ()  # such as corrections that were set aside

    @property
    def unknown_labels(self) -> Counter[str]:
        return Counter(self.remarks.get("unknown_labels", {}))

    def to_dataframe(self) -> "DataFrame":
        return to_dataframe(self.rows)

    def __str__(self) -> str:
        unchanged = f" ({self.unchanged} unchanged since the last run)" if self.unchanged else ""
        files = f"; {len(self.failures)} failed of {self.files} files{unchanged}"
        lines = [tally(self.rows, self.remarks, files=files), *self.notes]
        if self.unpaired:
            lines.append(
                f"{len(self.unpaired)} TextGrids have no recording of the same name in a known format: "
                f"{some_of(self.unpaired)}"
            )
        return "\n".join([*lines, f"Table: {self.table}"] if self.rows else lines)


def publish(study: Study, *, journal: bool = True) -> Summary:
    """Write the folder's tables from its TextGrids as they now stand."""
    standing = study.standing()
    rows, notes = [row for each in standing for row in each.rows], set_aside_notes(study)
    table = table_for(study.folder, study.table_digest)
    if rows or study.table_digest:
        study.table_digest, backed_up = write_table(rows, table, study.table_digest)
        notes += backed_up
    failed = [entry for entry in study.entries.values() if entry.error and not entry.output]
    if listed := write_failures(
        sorted([*failed, *(each.entry for each in standing)], key=lambda e: e.name), study.folder
    ):
        notes.append(f"The recordings that failed, and why: {listed}")
    if journal:
        study.save_journal()
    failures = {each.entry.name: each.entry.unreadable for each in standing if each.entry.unreadable}
    return Summary(table, rows, len(standing), failures, notes=notes)


def set_aside_notes(study: Study) -> list[str]:
    """They are said at every run, until the user deletes the file or brings the sound back."""
    notes, untouched = [], []
    for entry, textgrid, rows in study.set_aside():
        if corrections := sum(bool(row["person"]) for row in rows):
            notes.append(
                f"{entry.name} is not in the table, as {entry.set_aside}. Its corrections ({corrections}) are kept in "
                f"{textgrid}, and apply again if that sound comes back."
            )
        else:
            untouched.append(entry.name)
    if untouched:
        notes.append(f"Earlier results are set aside, as their sound is gone or was replaced: {some_of(untouched)}")
    return notes
