"""What a batch call returns."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from autopreasp.io.table import to_dataframe
from autopreasp.rows import Row

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Summary:
    table: Path
    rows: list[Row] = field(repr=False)
    files: int
    failures: dict[str, str]  # for each file that gave no result, the message
    unknown_labels: Counter[str] = field(default_factory=Counter)
    unchanged: int = 0  # files whose earlier result still held

    def to_dataframe(self) -> "DataFrame":
        return to_dataframe(self.rows)

    def __str__(self) -> str:
        statuses = Counter(row["status"] for row in self.rows)
        people = Counter(row["person"] for row in self.rows)
        counts = ", ".join(f"{statuses[status]} {status}" for status in ("present", "absent", "unmeasurable"))
        unchanged = f" ({self.unchanged} unchanged since the last run)" if self.unchanged else ""
        lines = [f"{counts}; {len(self.failures)} failed of {self.files} files{unchanged}."]
        if doubtful := sum(row["review"] for row in self.rows):
            lines.append(f"{doubtful} flagged for review.")
        if people["changed"] or people["accepted"]:
            lines.append(f"{people['changed']} changed and {people['accepted']} accepted by a person.")
        if self.unknown_labels:
            listed = ", ".join(f"{label} ({count})" for label, count in self.unknown_labels.most_common())
            lines.append(f"Labels that were not understood: {listed}. Add them to a label set (--labels).")
        return "\n".join([*lines, f"Table: {self.table}"])
