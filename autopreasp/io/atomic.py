"""Writing a file so that it is either whole or not there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from autopreasp.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path to write to, which takes the place of `path` once the block ends without an error."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            with suppress(OSError):  # a private file stays private
                shutil.copymode(path, scratch)
            scratch.replace(path)
        except BaseException:
            scratch.unlink(missing_ok=True)
            raise
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror}). Close any program that has it open, or use another folder."
        ) from error


def sweep(folder: Path) -> None:
    """Remove the scratch files that a killed run left."""
    for scratch in folder.glob(".*.[0-9]*.part"):
        scratch.unlink(missing_ok=True)


def back_up(path: Path) -> None:
    """Copy a file to NAME.bak, or NAME.bak2 and so on, so that no earlier backup is lost."""
    names = (path.with_name(f"{path.name}.bak{number if number > 1 else ''}") for number in count(1))
    with replacing(next(name for name in names if not name.exists())) as scratch:
        shutil.copy2(path, scratch)
