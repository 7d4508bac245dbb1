"""Praat's conventions for text, file names and error messages."""

import re
import shutil
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

_VALUE = re.compile(r'"((?:[^"]+|"")*+)"|(\S+)')


def values_of(short_text: str) -> Iterator[str]:
    """The numbers and strings of an object in Praat's short text format."""
    return iter([number or text.replace('""', '"') for text, number in _VALUE.findall(short_text.split("\n", 3)[3])])


def quoted(text: str) -> str:
    """A string as Praat's files and scripts spell it."""
    return '"' + text.replace('"', '""') + '"'


def is_composed(path: Path) -> bool:
    """On Windows, Praat joins each letter to its accents, and so misses a file whose name came from a Mac."""
    return unicodedata.is_normalized("NFC", str(path))


@contextmanager
def for_praat(path: Path) -> Iterator[str]:
    """A name under which Praat finds the file's contents."""
    if is_composed(path := path.absolute()) or sys.platform != "win32":
        yield str(path)
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield str(shutil.copyfile(path, Path(folder, f"copy{path.suffix}")))


def first_line(error: Exception) -> str:
    """Praat gives the cause first, and then each step that it had to give up."""
    return str(error).strip().split("\n")[0].rstrip(".")
