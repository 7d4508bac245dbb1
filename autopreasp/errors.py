"""The errors that a user can put right. Each message names the file, the cause and the remedy."""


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
            f"{purpose} needs {module}, which is not installed. "
            f'In the autopreasp folder, run: pip install ".[{extra}]"'
        )
