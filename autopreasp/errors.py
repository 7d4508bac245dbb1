"""The errors that a user can put right. Each message names the file, the cause and the remedy."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import PurePosixPath

_NAMED = 10  # files


@dataclass(frozen=True)
class Wording:
    """What an interface calls the options, which messages know by their names in Python."""

    pattern: str
    separator: str = "_"
    exceptions: dict[str, str] = field(default_factory=dict)


PYTHON = Wording("`{}=`")
_WORDING = ContextVar("wording", default=PYTHON)


def option(name: str) -> str:
    """An option as the interface in use calls it."""
    wording = _WORDING.get()
    return wording.exceptions.get(name) or wording.pattern.format(name.replace("_", wording.separator))


def current_wording() -> Wording:
    return _WORDING.get()


@contextmanager
def worded(wording: Wording) -> Iterator[None]:
    earlier = _WORDING.set(wording)
    try:
        yield
    finally:
        _WORDING.reset(earlier)


def printable(text: str) -> str:
    """A file name in an old encoding holds bytes that no terminal or table takes."""
    return text.encode(errors="replace").decode()


class AutopreaspError(Exception):
    """Base of every error that is shown to the user as a plain message."""

    def __str__(self) -> str:
        return printable(super().__str__())


class InputError(AutopreaspError):
    """A recording, TextGrid, table, model or option that cannot be used as it is."""


class MissingExtraError(AutopreaspError):
    """A feature whose optional libraries are not installed."""

    def __init__(self, message: str, extra: str = "") -> None:
        super().__init__(message)
        self.extra = extra


def unloadable(error: Exception) -> str:
    return f"A library cannot be loaded ({error}). Run `autopreasp doctor`, or in Praat Check the installation."


@contextmanager
def in_file(name: object) -> Iterator[None]:
    """Put a file's name before the errors of code that sees only its contents."""
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise


def require_extra(module: str, extra: str, purpose: str) -> None:
    """Raise `MissingExtraError`, saying what to install, unless `module` can be imported."""
    from importlib.util import find_spec

    if find_spec(module) is None:
        remedy = f"Choose Add an extra in Praat's menu, or run: autopreasp add {extra}"
        raise MissingExtraError(f"{purpose} needs {module}, of the extra {extra}. {remedy}", extra)


def some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (", ..." if len(names) > _NAMED else "")


def each_cause_once(failures: Mapping[str, str]) -> list[str]:
    """The messages of failed files, with those that differ only in the file said as one."""
    groups: dict[str, list[str]] = {}
    for name, message in failures.items():
        stem = re.escape(PurePosixPath(name).stem)
        # Any path that ends in the file's name, up to the start of the message or the word before it.
        cause = re.sub(rf"(?:^|(?<= ))(?:[A-Za-z]:)?[/\\](?:(?! [/\\]).)*?{stem}\.\w+(?![/\\\w])", "FILE", message)
        groups.setdefault(cause, []).append(name)
    messages = []
    for first, *others in groups.values():
        messages.append(
            failures[first] + (f" The same goes for {len(others)} more: {some_of(others)}" if others else "")
        )
    return messages


def no_tokens(where: str, remarks: Mapping[str, Mapping[str, int]], *, scanned: bool) -> InputError:
    if scanned:
        return InputError(f"{where}: no tokens, as no stops were heard. Check that the sound holds speech.")
    labels, passed = list(remarks.get("unknown_labels", ()))[:30], remarks.get("passed_over", {})
    unknown = f" These labels were not understood: {' '.join(labels)}." if labels else ""
    why = f" Passed over: {'; '.join(f'{count} {reason}' for reason, count in passed.items())}." if passed else ""
    return InputError(
        f"{where}: no tokens were found. Pre-aspiration is sought between a vowel or sonorant and a voiceless "
        f"consonant, and VOT in a stop before a vowel, l, r, w or j.{why}{unknown} Check the tier ({option('tier')} or "
        f"{option('windows')}), the label set ({option('labels')}), the target consonants ({option('consonants')}) "
        "and any filters."
    )
