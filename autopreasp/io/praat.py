"""Praat's conventions for text and for error messages."""


def quoted(text: str) -> str:
    """A string as Praat's files and scripts spell it."""
    return '"' + text.replace('"', '""') + '"'


def first_line(error: Exception) -> str:
    """Praat gives the cause first, and then each step that it had to give up."""
    return str(error).strip().split("\n")[0].rstrip(".")
