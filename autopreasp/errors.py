"""The errors that a user can put right. Each message names the file, the cause and the remedy."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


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
        raise MissingExtraError(
            f'{purpose} needs {module}, which is not installed. In the autopreasp folder, run: pip install ".[{extra}]"'
        )


def no_tokens(where: str, unknown_labels: Collection[str], *, scanned: bool) -> InputError:
    if scanned:
        return InputError(f"{where}: no tokens, as no stops were heard. Check that the sound holds speech.")
    unknown = f" These labels were not understood: {' '.join(list(unknown_labels)[:30])}." if unknown_labels else ""
    return InputError(
        f"{where}: no tokens were found. Pre-aspiration is sought between a vowel or sonorant and a voiceless "
        f"consonant, and VOT in a stop before a vowel.{unknown} Check the tier ({option('tier')}), the label set "
        f"({option('labels')}), the target consonants ({option('consonants')}) and any filters."
    )
