"""The files that pass between a Praat script and Python. All share the job file's name, with other suffixes."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import parselmouth
from parselmouth.praat import call

from autopreasp.io.atomic import replacing
from autopreasp.io.praat import quoted
from autopreasp.rows import COLUMNS, Row


class Exchange:
    def __init__(self, job: Path) -> None:
        self.job = job
        self.textgrid = job.with_suffix(".new.TextGrid")
        self.status = job.with_suffix(".status")

    def settings(self) -> dict[str, str]:
        table = parselmouth.read(str(self.job))
        rows = range(1, call(table, "Get number of rows") + 1)
        return {call(table, "Get value", row, "name"): call(table, "Get value", row, "value") for row in rows}

    def ask(self, settings: Mapping[str, str]) -> None:
        """Write the job, as a script would."""
        _write_table([{"name": name, "value": value} for name, value in settings.items()], ("name", "value"), self.job)

    def send_rows(self, rows: Sequence[Row], columns: Sequence[str] = COLUMNS) -> None:
        _write_table(rows, columns, self.job.with_suffix(".Table"))

    def finish(self, succeeded: bool, message: str) -> None:
        _write(f"{'ok' if succeeded else 'error'}\n{message}", self.status)


def _write_table(rows: Sequence[Row], columns: Sequence[str], path: Path) -> None:
    width = str(len(columns))
    lines = ['File type = "ooTextFile"', 'Object class = "Table"', "", width, *map(quoted, columns), str(len(rows))]
    for row in rows:
        lines += [width, *(quoted("" if row[column] is None else str(row[column])) for column in columns)]
    _write("\n".join(lines) + "\n", path)


def _write(text: str, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode(errors="replace"))
