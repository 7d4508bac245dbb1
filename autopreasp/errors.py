"""The errors that a user can put right. Each message names the file, the cause and the remedy."""

from collections.abc import Collection


class AutopreaspError(Exception):
    """Base of every error that is shown to the user as a plain message."""


class InputError(AutopreaspError):
    """A recording, TextGrid, table, model or option that cannot be used as it is."""


class MissingExtraError(AutopreaspError):
    """A feature whose optional libraries are not installed."""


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
        f"consonant, and VOT in a stop before a vowel.{unknown} Check the tier (--tier), the label set (--labels), "
        "the target consonants (--consonants) and any filters."
    )
