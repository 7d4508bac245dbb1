"""The 67 feature maps in Table 1 of Sheena et al. (2017), and the score of every onset and offset at once.

Onsets and offsets are frames of the search window. A pre-aspiration covers `onset` up to, not including, `offset`.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from autopreasp.features.acoustic import Feature, Frames, local_differences, standardised

SHORTEST_MS, LONGEST_MS = 5, 300
AFTER_MS = 50

_ONSET_VALUES = [Feature.TOTAL, Feature.HIGH, Feature.ENTROPY, Feature.PITCH]
_AT_OFFSET = [Feature.TOTAL, Feature.LOW, Feature.HIGH, Feature.ENTROPY, Feature.PEAK, Feature.PITCH]
_CONTRASTED = [Feature.HIGH, Feature.ENTROPY, Feature.CROSSINGS]
_MEANS_AFTER = [Feature.HIGH, Feature.ENTROPY, Feature.PITCH, Feature.VOICING]
_MAXIMA_AFTER = [Feature.HIGH, Feature.ENTROPY]

# The rows of Table 1, as parts of the weight vector.
AT_ONSET, AT_OFFSET = slice(0, 28), slice(28, 52)
MEAN_INSIDE, MAX_INSIDE, CONTRAST, AFTER = slice(52, 55), slice(55, 58), slice(58, 61), slice(61, 67)
COUNT = AFTER.stop


@dataclass(frozen=True, eq=False)
class FeatureMaps:
    """What the maps are made from, for one search window. Each array has a row for every frame."""

    at_onset: Frames
    at_offset: Frames
    peaks: Frames  # the spectral peak, and its local differences at 5 and 10 ms
    contrasted: Frames
    contrasted_after: Frames  # their means over the next 50 ms
    after: Frames

    @classmethod
    def of(cls, features: Frames, window: slice) -> "FeatureMaps":
        """`features` must run on for `AFTER_MS` beyond `window`."""
        values = standardised(features, window)
        differences = standardised(local_differences(features), window)[:, window]
        ahead = sliding_window_view(values, AFTER_MS, axis=0)[window]
        values, means = values[window], ahead.mean(axis=2)
        return cls(
            at_onset=np.hstack([values[:, _ONSET_VALUES], *differences]),
            at_offset=np.hstack([values[:, _AT_OFFSET], *differences[..., _AT_OFFSET]]),
            peaks=np.column_stack([values[:, Feature.PEAK], *differences[:2, :, Feature.PEAK]]),
            contrasted=values[:, _CONTRASTED],
            contrasted_after=means[:, _CONTRASTED],
            after=np.hstack([means[:, _MEANS_AFTER], ahead[:, _MAXIMA_AFTER].max(axis=2)]),
        )

    def __len__(self) -> int:
        return len(self.peaks)

    def at(self, onset: int, offset: int) -> Frames:
        """The paper's φ for one pair."""
        peaks = self.peaks[onset:offset]
        contrast = self.contrasted[onset:offset].mean(axis=0) - self.contrasted_after[offset]
        edges = self.at_onset[onset], self.at_offset[offset]
        return np.concatenate([*edges, peaks.mean(axis=0), peaks.max(axis=0), contrast, self.after[offset]])

    def scores(self, weights: Frames) -> Frames:
        """`weights @ self.at(onset, offset)` for all pairs: durations from `SHORTEST_MS` on, by onsets.

        Pairs that leave the window score minus infinity.
        """
        weights = weights.astype(np.float32)
        frames = len(self)
        longest = min(LONGEST_MS, frames - 1)
        at_offset = np.full(frames + longest, -np.inf, np.float32)
        at_offset[:frames] = self.at_offset @ weights[AT_OFFSET] + self.after @ weights[AFTER]
        at_offset[:frames] -= self.contrasted_after @ weights[CONTRAST]
        sums = np.zeros(frames + longest, np.float32)
        sums[1 : frames + 1] = np.cumsum(self.peaks @ weights[MEAN_INSIDE] + self.contrasted @ weights[CONTRAST])

        scores = sliding_window_view(sums, frames)[SHORTEST_MS:] - sums[:frames]
        scores /= np.arange(SHORTEST_MS, longest + 1, dtype=np.float32)[:, None]
        scores += sliding_window_view(at_offset, frames)[SHORTEST_MS:]
        scores += self.at_onset @ weights[AT_ONSET]
        for peaks, weight in zip(self.peaks.T, weights[MAX_INSIDE], strict=True):
            scores += weight * _running_maxima(peaks, longest)[SHORTEST_MS - 1 :]
        return scores


def _running_maxima(values: Frames, longest: int) -> Frames:
    """Lengths from 1 on, by starts. Each round doubles the lengths known, which is faster than accumulating."""
    maxima = np.zeros((longest, len(values)), np.float32)
    maxima[0] = values
    known = 1
    while known < longest:
        more = min(known, longest - known)
        np.maximum(maxima[known - 1, :-known], maxima[:more, known:], out=maxima[known : known + more, :-known])
        known += more
    return maxima


def best_pair(scores: Frames) -> tuple[int, int]:
    """The onset and offset with the highest of `FeatureMaps.scores`."""
    extra, onset = divmod(int(scores.argmax()), scores.shape[1])
    return onset, onset + SHORTEST_MS + extra
