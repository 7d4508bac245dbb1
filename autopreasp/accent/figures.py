"""Balanced accuracy with its interval and its chance level. Speakers, not stops, are resampled and shuffled."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from autopreasp.accent.base import Scores, winners
from autopreasp.corpus.bootstrap import RESAMPLES, interval, resampled

MEAN_PAIRWISE, ALL_ACCENTS = "mean pairwise", "all accents"


class Figure(NamedTuple):
    task: str
    balanced_accuracy: float
    low: float  # to `high`: the 95% interval
    high: float
    chance: float  # the mean with shuffled accents
    chance_high: float  # their 95th percentile
    p: float


class Tally(NamedTuple):
    """For each speaker, how many decisions would be right under each accent that they might have."""

    labels: NDArray[np.intp]
    decisions: NDArray[np.float64]
    beats: NDArray[np.float64]  # speakers by accents by rivals; on the diagonal, against all rivals

    @classmethod
    def of(cls, scores: Scores, labels: NDArray[np.intp], speakers: ArrayLike) -> "Tally":
        """A tie is wrong under every accent, so a stop with no evidence counts as an error."""
        _, first, rows, counts = np.unique(speakers, return_index=True, return_inverse=True, return_counts=True)
        accents = np.arange(scores.shape[1])
        wins = scores[:, :, None] > scores[:, None, :]
        wins[:, accents, accents] = winners(scores)
        beats = np.zeros((len(first), len(accents), len(accents)))
        np.add.at(beats, rows, wins)
        return cls(labels[first], counts.astype(float), beats)

    def mean_pairwise(self) -> float:
        return float(self._accuracies(np.eye(self.beats.shape[1])[self.labels][None])[0, -2])

    def figures(self, accents: list[str], seed: int) -> Iterator[Figure]:
        random = np.random.default_rng(seed)
        truth = np.eye(len(accents))[self.labels]
        draws = [resampled(own, random) for own in truth.T]
        observed = self._accuracies(truth[None])[0]
        low, high = interval(self._accuracies(np.stack(draws, axis=-1)))
        shuffled = self._accuracies(np.array([random.permutation(truth) for _ in range(RESAMPLES)]))
        p = (1 + (shuffled >= observed - 1e-9).sum(axis=0)) / (1 + RESAMPLES)
        tasks = [*(f"{a} vs {b}" for a, b in combinations(accents, 2)), MEAN_PAIRWISE, ALL_ACCENTS]
        columns = observed, low, high, shuffled.mean(axis=0), np.percentile(shuffled, 95, axis=0), p
        for task, values in zip(tasks, np.round(columns, 4).T.tolist(), strict=True):
            yield Figure(task, *values)

    def _accuracies(self, members: NDArray[np.float64]) -> NDArray[np.float64]:
        """From draws by speakers by accents (how often each counts as each), to draws by tasks."""
        recall = np.einsum("dsa,sab->dab", members, self.beats) / (self.decisions @ members)[:, :, None]
        first, second = np.triu_indices(recall.shape[1], 1)
        pairs = (recall[:, first, second] + recall[:, second, first]) / 2
        return np.column_stack([pairs, pairs.mean(axis=1), np.diagonal(recall, axis1=1, axis2=2).mean(axis=1)])
