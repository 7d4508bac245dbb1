"""Praat's conventions for text and for error messages."""

import re
from collections.abc import Iterator

_VALUE = re.compile(r'"((?:[^"]+|"")*+)"|(\S+)')


def values_of(short_text: str) -> Iterator[str]:
    """The numbers and strings of an object in Praat's short text format."""
    return iter([number or text.replace('""', '"') for text, number in _VALUE.findall(short_text.split("\n", 3)[3])])


def quoted(text: str) -> str:
    """A string as Praat's files and scripts spell it."""
    return '"' + text.replace('"', '""') + '"'


def first_line(error: Exception) -> str:
    """Praat gives the cause first, and then each step that it had to give up."""
    return str(error).strip().split("\n")[0].rstrip(".")
