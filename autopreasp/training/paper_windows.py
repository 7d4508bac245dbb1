"""What training the paper's two models shares: labelled windows, a validation set, and early stopping."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from autopreasp.detectors.sheena.window import Window, window_of
from autopreasp.measuring.progress import Progress
from autopreasp.records import Example

VALIDATION_SHARE = 0.15
Item = TypeVar("Item")


class LabelledWindow(NamedTuple):
    window: Window
    onset: int
    offset: int


# Cross-validation fits many models to the same examples, and their features cost more than a fit's epoch.
_WINDOWS: WeakKeyDictionary[Example, LabelledWindow | None] = WeakKeyDictionary()


def labelled_window(example: Example) -> LabelledWindow | None:
    """None unless the example has a pre-aspiration that lies within its search window."""
    if example not in _WINDOWS:
        _WINDOWS[example] = _labelled_window(example)
    return _WINDOWS[example]


def _labelled_window(example: Example) -> LabelledWindow | None:
    truth = example.truth
    if truth.status != "present" or truth.start is None or truth.end is None:
        return None
    window = window_of(example.audio, truth.token)
    if window is None:
        return None
    onset, offset = (round(1000 * (time - window.start)) for time in (truth.start, truth.end))
    return LabelledWindow(window, onset, offset) if 0 <= onset < offset < window.size else None


def training_and_validation(
    examples: Sequence[Example], random: np.random.Generator
) -> tuple[list[LabelledWindow], list[LabelledWindow]]:
    windows = [
        labelled for index in random.permutation(len(examples)) if (labelled := labelled_window(examples[index]))
    ]
    held = max(round(VALIDATION_SHARE * len(windows)), 1)
    return windows[held:], windows[:held]


def stop_early(
    epochs: Iterator[Item], loss: Callable[[Item], float], *, most: int, patience: int, progress: Progress | None
) -> Item:
    """The result of the epoch with the lowest validation loss, once `patience` epochs have not lowered it."""
    results: list[tuple[float, Item]] = []
    for result in islice(epochs, most):
        results.append((loss(result), result))
        best = min(reversed(range(len(results))), key=lambda epoch: results[epoch][0])  # ties go to the later
        if progress:
            progress(len(results), most)
        if len(results) - best > patience:
            break
    return results[best][1]
