"""The files that pass between a Praat script and Python. All share the job file's name, with other suffixes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path
from time import monotonic

from autopreasp.errors import InputError
from autopreasp.io.atomic import write_bytes
from autopreasp.io.praat import quoted, values_of
from autopreasp.io.rows import Row, columns_of
from autopreasp.io.table import LARGEST_MB
from autopreasp.io.text import read_text

_PROGRESS_EVERY = 0.3  # seconds


class Exchange:
    def __init__(self, job: Path) -> None:
        self.job = job
        self.textgrid = job.with_suffix(".new.TextGrid")
        self.sound = job.with_suffix(".new.wav")
        self.status = job.with_suffix(".status")
        self.replaces_table = False  # whether the Table that is sent is a newer form of the one that was received

    def settings(self) -> dict[str, str]:
        return {row["name"]: row["value"] for row in _read_table(self.job)}

    def earlier_table(self) -> list[dict[str, str]]:
        """The Table of an earlier command, if the script found one."""
        path = self.job.with_suffix(".old.Table")
        return _read_table(path) if path.exists() else []

    def ask(self, settings: Mapping[str, str]) -> None:
        """Write the job, as a script would."""
        _write_table([{"name": name, "value": value} for name, value in settings.items()], ("name", "value"), self.job)

    def send_rows(self, rows: Sequence[Row], columns: Sequence[str] = ()) -> None:
        _write_table(rows, columns or columns_of(rows), self.job.with_suffix(".Table"))

    def progress(self, wording: str) -> Callable[[int, int], None]:
        """A callback that tells the progress window the share done, and `wording` with {done} and {total} filled in."""
        told = -inf

        def tell(done: int, total: int) -> None:
            nonlocal told
            if monotonic() - told > _PROGRESS_EVERY:
                told, text = monotonic(), f"{done / total}\n{wording.format(done=done, total=total)}\n"
                with suppress(InputError):  # on Windows, while the window reads it
                    write_bytes(text.encode(), self.job.with_suffix(".progress"))

        return tell

    @contextmanager
    def uninterrupted(self) -> Iterator[None]:
        """The progress window waits for this to end before it stops the job."""
        self.job.with_suffix(".adding").touch()
        try:
            yield
        finally:
            self.job.with_suffix(".adding").unlink()

    def finish(self, outcome: str, message: str) -> None:
        write_bytes(f"{outcome}\n{message}".encode(errors="replace"), self.status)


def _read_table(path: Path) -> list[dict[str, str]]:
    """From Praat's short text format."""
    values = values_of(read_text(path, "Table", LARGEST_MB))
    columns = [next(values) for _ in range(int(next(values)))]
    return [
        dict(zip(columns, [next(values) for _ in range(int(next(values)))], strict=True))
        for _ in range(int(next(values)))
    ]


def _write_table(rows: Sequence[Row], columns: Sequence[str], path: Path) -> None:
    width = str(len(columns))
    lines = ['File type = "ooTextFile"', 'Object class = "Table"', "", width, *map(quoted, columns), str(len(rows))]
    for row in rows:
        lines += [width, *(quoted("" if row.get(column) is None else str(row[column])) for column in columns)]
    write_bytes(("\n".join(lines) + "\n").encode(errors="replace"), path)
