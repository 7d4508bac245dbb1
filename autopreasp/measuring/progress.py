"""One progress callback for a job of several stages."""

from collections.abc import Callable

Progress = Callable[[int, int], object]  # takes the number done and the number to do


def stage(progress: Progress | None, index: int, count: int) -> Progress | None:
    """The callback for one of `count` equal stages, which reports to `progress` out of 100."""
    if progress is None:
        return None
    return lambda done, total: progress(int(100 * (index + done / total) / count), 100)
