"""The table of measurements, as CSV for R and spreadsheets and as a DataFrame."""

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from autopreasp.errors import InputError
from autopreasp.io.atomic import replacing
from autopreasp.rows import COLUMNS, TEXT_COLUMNS, Row

if TYPE_CHECKING:
    from pandas import DataFrame

TABLE = "measurements.csv"
# A spreadsheet would run a cell that starts with one of these. The apostrophe that guards them is guarded
# too, so that taking off one leading apostrophe always gives the label back.
_RISKY = ("=", "+", "-", "@", "\t", "\r", "'")
_FLAGS = ("review", "word_initial", "in_cluster")


def guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_RISKY) else cell


def write_table(rows: Iterable[Row], path: Path) -> None:
    with replacing(path) as scratch, scratch.open("w", newline="", encoding="utf-8", errors="replace") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        writer.writerows([guarded(row.get(column)) for column in COLUMNS] for row in rows)


def to_dataframe(rows: Sequence[Row]) -> "DataFrame":
    import pandas

    frame = pandas.DataFrame(list(rows), columns=list(COLUMNS))
    return frame.astype({c: str if c in TEXT_COLUMNS else "boolean" if c in _FLAGS else float for c in COLUMNS})


def read_table(path: str | os.PathLike[str]) -> "DataFrame":
    """A measurements.csv, or the one in a results folder, with every label exactly as it was on its tier."""
    import pandas

    file = Path(path) / TABLE if Path(path).is_dir() else Path(path)
    remedy = "Make it again with `autopreasp export`."
    try:
        frame = pandas.read_csv(file, dtype=str, keep_default_na=False)
        if missing := [column for column in COLUMNS if column not in frame]:
            raise InputError(f"{file} is not a comma-separated table with the column {missing[0]!r}. {remedy}")
        frame = frame[frame["measure"] != ""].reset_index(drop=True)
        for column in COLUMNS:
            if column in TEXT_COLUMNS:
                frame[column] = frame[column].str.removeprefix("'")
            elif column in _FLAGS:
                frame[column] = frame[column].str.lower().map({"true": True, "false": False}).astype("boolean")
            else:
                frame[column] = pandas.to_numeric(frame[column].where(frame[column] != "")).astype(float)
    except OSError as error:
        raise InputError(f"{file} cannot be opened ({error.strerror}). Run `autopreasp measure` first.") from error
    except ValueError as error:
        raise InputError(f"{file} is not as autopreasp wrote it ({str(error).strip()}). {remedy}") from error
    return frame
