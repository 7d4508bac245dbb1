"""Text files that people and other programs write: transcripts, tables and label sets."""

from pathlib import Path

import parselmouth

from autopreasp.errors import InputError
from autopreasp.io.inputs import checked_file
from autopreasp.io.praat import first_line, for_praat

_READ = "form Read\ntext path\nendform\ntext$ = readFile$ (path$)"


def read_text(path: Path, kind: str, largest_mb: int) -> str:
    """In any encoding that Praat reads or writes. `kind` says in messages what the file is."""
    if checked_file(path).stat().st_size > largest_mb * 1_000_000:
        raise InputError(f"The {kind} {path} is larger than {largest_mb} MB. Check that it is the right file.")
    try:
        with for_praat(path) as name:
            return parselmouth.praat.run(_READ, name, return_variables=True)[1]["text$"]
    except (parselmouth.PraatError, UnicodeError) as error:
        raise InputError(f"The {kind} {path} cannot be read ({first_line(error)}). Save it as UTF-8 text.") from error
