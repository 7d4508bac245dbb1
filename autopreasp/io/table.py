"""The table of measurements: as CSV, also after Praat or a spreadsheet has saved it, and as a DataFrame."""

import csv
import io
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from autopreasp.errors import InputError
from autopreasp.io.rows import COLUMNS, FLAG_COLUMNS, TEXT_COLUMNS, Row, columns_of
from autopreasp.io.text import read_text

if TYPE_CHECKING:
    from pandas import DataFrame

TABLE = "measurements.csv"
SECOND_TABLE = "autopreasp-measurements.csv"  # where the user has a table of their own under the first name
LARGEST_MB = 500  # about two million rows
# A spreadsheet would run a cell that starts with one of these. The apostrophe that guards them is guarded
# too, so that taking off one leading apostrophe always gives the label back.
_RISKY = ("=", "+", "-", "@", "\t", "\r", "'")
_EMPTY = ("", "?", "--undefined--", "na", "n/a", "nan", "#n/a")
# Spreadsheets save truth values in the user's language.
_TRUE = "true 1 wahr vrai vero verdadero verdadeiro waar sant sann sand satt tosi prawda pravda igaz истина"
_FALSE = "false 0 falsch faux falso onwaar falskt usann falsk ósatt epätosi fałsz nepravda hamis ложь"
_FLAGS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
_HEADER_WITHIN = 20  # lines; a title or notes may stand above it
_FEWEST_KNOWN_COLUMNS = 3
_REMEDY = "Make it again with `autopreasp export`."


def guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_RISKY) else cell


def table_bytes(rows: Sequence[Mapping[str, object]], columns: Sequence[str] = ()) -> bytes:
    columns = columns or columns_of(rows)
    text = io.StringIO(newline="")
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(guarded, map(row.get, columns)) for row in rows)
    return text.getvalue().encode(errors="replace")


def to_dataframe(rows: Sequence[Row]) -> "DataFrame":
    import pandas

    known = columns_of(rows)
    others = [column for column in (rows[0] if rows else ()) if column not in known]
    frame = pandas.DataFrame(list(rows), columns=[*known, *others])
    return frame.astype({c: str if c in TEXT_COLUMNS else "boolean" if c in FLAG_COLUMNS else float for c in known})


def table_in(folder: Path) -> Path:
    return folder / SECOND_TABLE if (folder / SECOND_TABLE).exists() else folder / TABLE


def read_table(path: str | os.PathLike[str]) -> "DataFrame":
    """A saved table, or the one in a results folder, with every label exactly as it was on its tier.

    Columns that it lacks are empty, and any others follow as text.
    """
    file = Path(path).expanduser()
    return to_dataframe(read_rows(table_in(file) if file.is_dir() else file))


def read_rows(path: Path) -> list[Row]:
    lines = read_text(path, "table", LARGEST_MB).split("\n")
    try:
        first, delimiter = _header(lines, path)
        reader = csv.reader(io.StringIO("\n".join(lines[first:])), delimiter=delimiter, skipinitialspace=True)
        names = next(reader)
        columns = [_column(name) for name in names]
        rows = []
        for cells in reader:
            named = dict(zip(columns, cells + [""] * len(columns), strict=False))
            if cells != names and named.get("measure", "".join(cells)).strip():
                named.pop("", None)
                rows.append(typed_row(named, f"{path}, line {first + reader.line_num}", decimal_comma=delimiter != ","))
    except csv.Error as error:
        raise InputError(f"{path} is not a table ({error}). {_REMEDY}") from error
    return rows


def _column(heading: str) -> str:
    """Ours, however a person or R has spelled it; any other as it is."""
    name = "_".join(re.findall("[a-z0-9]+", heading.lower()))
    return name if name in COLUMNS else heading


def _header(lines: Sequence[str], path: Path) -> tuple[int, str]:
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in ",;\t|":
            names = {_column(name) for name in next(csv.reader([line], delimiter=delimiter), [])}
            if len(names.intersection(COLUMNS)) >= _FEWEST_KNOWN_COLUMNS:
                return number, delimiter
    raise InputError(f"{path} has no header with autopreasp's columns, such as measure and duration_ms. {_REMEDY}")


def typed_row(cells: Mapping[str, str], where: str, *, decimal_comma: bool = False) -> Row:
    row: Row = dict(cells)
    for column in columns_of([cells]):
        cell = cells.get(column, "")
        if column in TEXT_COLUMNS:
            row[column] = cell[1:] if cell.startswith("'") and cell.startswith(_RISKY, 1) else cell
        elif (cell := cell.strip().lower()) in _EMPTY:
            row[column] = None
        else:
            try:
                number = cell.replace("−", "-").replace(",", "." if decimal_comma else ",")
                row[column] = _FLAGS[cell] if column in FLAG_COLUMNS else float(number)
            except (KeyError, ValueError) as error:
                kind = "True or False" if column in FLAG_COLUMNS else "a number"
                raise InputError(f"{where}: {column} is {cells[column]!r}, which is not {kind}. {_REMEDY}") from error
    return row
