"""Passive-Aggressive training of the structured model: equations 2 to 4 of Sheena et al. (2017)."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from autopreasp.detectors.sheena.structured import StructuredDetector
from autopreasp.features.acoustic import Frames
from autopreasp.features.maps import COUNT, SHORTEST_MS, FeatureMaps, best_pair
from autopreasp.measuring.progress import Progress
from autopreasp.records import Example, Model
from autopreasp.training.paper_windows import stop_early, training_and_validation

AGGRESSIVENESS = 50  # the paper's C
TOLERANCE_MS = 2  # its ε
_MOST_EPOCHS, _PATIENCE = 14, 3

Case = tuple[FeatureMaps, int, int]  # with the labelled onset and offset


def task_loss(labelled_ms: int, predicted_ms: ArrayLike) -> Frames:
    """Equation 2, for one duration or many."""
    return np.maximum(np.abs(np.subtract(predicted_ms, labelled_ms, dtype=np.float32)) - TOLERANCE_MS, 0)


def updated(weights: Frames, maps: FeatureMaps, onset: int, offset: int) -> Frames:
    """One PA-I step: the least change that ranks the label above its worst rival by their task loss."""
    scores = maps.scores(weights)
    scores += task_loss(offset - onset, SHORTEST_MS + np.arange(len(scores)))[:, None]
    rival = best_pair(scores)
    direction = (maps.at(onset, offset) - maps.at(*rival)).astype(np.float64)
    shortfall = task_loss(offset - onset, rival[1] - rival[0]) - weights @ direction
    if shortfall <= 0 or not direction.any():
        return weights
    return weights + min(AGGRESSIVENESS, float(shortfall / (direction @ direction))) * direction


def fit_structured(
    examples: Sequence[Example], *, start: Model | None = None, seed: int = 0, progress: Progress | None = None
) -> Model:
    random = np.random.default_rng(seed)
    training, validation = (
        [(FeatureMaps.of(window.features, window.frames), onset, offset) for window, onset, offset in windows]
        for windows in training_and_validation(examples, random)
    )
    first = np.zeros(COUNT) if start is None else StructuredDetector(start).weights
    weights = stop_early(
        _averaged_epochs(first, training, random),
        lambda weights: _mean_loss(weights, validation),
        most=_MOST_EPOCHS,
        patience=_PATIENCE,
        progress=progress,
    )
    return Model({"kind": "structured"}, {"weights": weights})


def _averaged_epochs(weights: Frames, cases: Sequence[Case], random: np.random.Generator) -> Iterator[Frames]:
    total, steps = np.zeros(COUNT), 0
    while True:
        for index in random.permutation(len(cases)):
            weights = updated(weights, *cases[index])
            total += weights
        steps += len(cases)
        yield total / steps


def _mean_loss(weights: Frames, cases: Sequence[Case]) -> float:
    losses = []
    for maps, onset, offset in cases:
        first, last = best_pair(maps.scores(weights))
        losses.append(task_loss(offset - onset, last - first))
    return float(np.mean(losses))
