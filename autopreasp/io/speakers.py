"""The table of speakers and their accents, as a spreadsheet saves it."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from autopreasp.errors import InputError, option
from autopreasp.io.inputs import folded

_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "-", "?")
_HEADER_WITHIN = 20  # rows; a title or notes may stand above it


class Listed(NamedTuple):
    speaker: str
    accent: str  # empty where the table gives none


def speaker_key(name: str) -> str:
    """What two spellings of one name share. A spreadsheet drops the zeros of 007."""
    name = folded(" ".join(name.split()))
    return name.lstrip("0") or "0" if name.isdecimal() else name


def read_speakers(path: Path) -> dict[str, Listed]:
    """Each speaker by `speaker_key`. Accents that differ only in case or spacing are one, spelled as it is first."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(
            f"The speaker table {path} cannot be opened ({error.strerror}). Name a CSV file with the columns "
            f"speaker and accent ({option('table')})."
        ) from error
    except UnicodeError as error:
        raise InputError(f'{path} is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".') from error
    listed: dict[str, Listed] = {}
    spellings: dict[str, str] = {}
    for line, speaker, accent in _rows(text, path):
        accent = "" if folded(accent) in _MISSING else spellings.setdefault(folded(accent), accent)
        if accent and not speaker:
            raise InputError(f"{path}, line {line}: the accent {accent!r} has no speaker. Fill in or remove the row.")
        earlier = listed.setdefault(speaker_key(speaker), Listed(speaker, accent))
        if earlier.accent != accent:
            raise InputError(
                f"{path}, line {line}: {speaker!r} is listed both as {earlier.accent!r} and as {accent!r}. Keep one."
            )
    listed.pop("", None)
    if not spellings:
        raise InputError(f"{path} gives no speaker an accent. Add a row for each speaker.")
    return listed


def _rows(text: str, path: Path) -> Iterator[tuple[int, str, str]]:
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}, is not CSV ({error}). Save the table again.") from error
        for index, (_, cells) in enumerate(rows[:_HEADER_WITHIN]):
            header = [folded(cell) for cell in cells]
            if header.count("speaker") == header.count("accent") == 1:
                for line, row in rows[index + 1 :]:
                    if row != cells:  # pasted tables repeat their header
                        row += [""] * len(header)
                        yield line, row[header.index("speaker")], row[header.index("accent")]
                return
    raise InputError(f"{path} has no row that names the columns speaker and accent, once each. Add that header.")
