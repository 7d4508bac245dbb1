"""What a batch call returns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from autopreasp.io.table import to_dataframe
from autopreasp.rows import Row
from autopreasp.tally import tally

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
    unpaired: Sequence[str] = ()  # TextGrids among the inputs that have no recording

    def to_dataframe(self) -> "DataFrame":
        return to_dataframe(self.rows)

    def __str__(self) -> str:
        unchanged = f" ({self.unchanged} unchanged since the last run)" if self.unchanged else ""
        files = f"; {len(self.failures)} failed of {self.files} files{unchanged}"
        lines = [tally(self.rows, self.unknown_labels, files=files)]
        if self.unpaired:
            some = ", ".join(self.unpaired[:10]) + (", ..." if len(self.unpaired) > 10 else "")
            lines.append(f"{len(self.unpaired)} TextGrids have no recording of the same name in a known format: {some}")
        return "\n".join([*lines, f"Table: {self.table}"] if self.rows else lines)
