"""Writing a file so that it is either whole or not there, and telling whether one has changed."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from itertools import count
from pathlib import Path

from autopreasp.errors import InputError


class ChangedMeanwhileError(InputError):
    """Somebody saved a file between its reading and its writing."""


def digest(content: bytes) -> str:
    return blake2b(content, digest_size=8).hexdigest()


def file_digest(path: Path) -> str:
    """Empty if there is no such file."""
    try:
        return digest(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}). Check its permissions.") from error


def stamp(path: str | Path | None) -> list[int] | None:
    """Changes when the file does, even if it is replaced by an older one of the same size."""
    try:
        status = os.stat(path or "")  # noqa: PTH116
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror}). Close any program that has it open, check that the disk "
            "has room, or use another folder."
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path to write to, which takes the place of `path` once the block ends without an error."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    with writing(path):
        if not path.parent.is_dir():
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            with suppress(OSError):  # a private file stays private
                shutil.copymode(path, scratch)
            scratch.replace(path)
        except BaseException:
            _remove(scratch)
            raise


def write_bytes(content: bytes, path: Path, *, replaces: str | None = None) -> None:
    """`replaces` is the digest that the file must still have."""
    with replacing(path) as scratch:
        scratch.write_bytes(content)
        if replaces is not None and file_digest(path) != replaces:
            raise ChangedMeanwhileError(f"{path} was saved again while it was being measured. Measure once more.")


def move(path: Path, target: Path) -> None:
    with writing(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        path.rename(target)


def sweep(folder: Path) -> None:
    """Remove the scratch files that a killed run left."""
    for scratch in folder.glob(".*.[0-9]*.part"):
        _remove(scratch)


def _remove(scratch: Path) -> None:
    with suppress(OSError):
        if os.name == "nt":  # there, a read-only file cannot be deleted
            scratch.chmod(0o600)
        scratch.unlink()


def back_up(path: Path) -> Path:
    """Copy a file to NAME.bak, or NAME.bak2 and so on, so that no earlier backup is lost."""
    names = (path.with_name(f"{path.name}.bak{number if number > 1 else ''}") for number in count(1))
    backup = next(name for name in names if not name.exists())
    with replacing(backup) as scratch:
        shutil.copy2(path, scratch)
    return backup
