"""One run at a time in a results folder. The system frees the lock of a run that is killed."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from autopreasp.errors import InputError
from autopreasp.io.atomic import writing

LOCK = ".autopreasp.lock"
PATIENCE = 10  # seconds; enough for another's export or short run to end


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """A folder that was made only to be locked is removed again."""
    from filelock import FileLock, Timeout

    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        with ExitStack() as held:
            with writing(folder):
                folder.mkdir(parents=True, exist_ok=True)
                try:
                    held.enter_context(FileLock(folder / LOCK, timeout=PATIENCE))
                except Timeout as error:
                    raise InputError(
                        f"Another run is writing to {folder}. Wait for it to end, and try again."
                    ) from error
            yield
    finally:
        with suppress(OSError):
            if made and all(path.name == LOCK for path in folder.iterdir()):
                (folder / LOCK).unlink(missing_ok=True)
                for path in made:
                    path.rmdir()
