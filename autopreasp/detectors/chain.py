"""The decoder: where each of several ordered landmarks lies, given a score for each at every millisecond."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Scores = NDArray[np.float64]
IMPOSSIBLE = -1e4
_WIDEST_RANGE = 600  # nats; a double holds 700
_SHARES = np.array([0.05, 0.5, 0.95])


class Link(NamedTuple):
    """A landmark, and the span that leads to it from the landmark before."""

    scores: Scores  # log weight of the landmark at each time
    shortest: int = 1  # the span's least length
    inside: Scores | None = None  # log weight that each millisecond of the span adds


class Estimate(NamedTuple):
    """A posterior's 5th, 50th and 95th percentiles, in frames."""

    low: float
    median: float
    high: float


def sigmoid(log_odds: ArrayLike) -> Scores:
    return 0.5 + 0.5 * np.tanh(np.divide(log_odds, 2))


def posteriors(links: Sequence[Link]) -> Scores:
    """Forward-backward over all orderly placements. Returns landmarks by times, each row summing to 1."""
    scores = np.array([link.scores for link in links])
    for index, link in enumerate(links):
        if index and link.inside is not None:
            # A span's sum is a difference of running sums, so it folds into the landmarks at its two ends.
            running = link.inside.cumsum() - link.inside
            scores[index] += running
            scores[index - 1] -= running
    forward, backward = scores.copy(), np.zeros_like(scores)
    first, last = 0, scores.shape[1]  # the times that leave room for the landmarks before, or after
    for index in range(1, len(links)):
        gap = links[index].shortest
        forward[index, : first + gap] += IMPOSSIBLE
        forward[index, first + gap :] += _running_total(forward[index - 1, first:-gap])
        first += gap
    for index in range(len(links) - 1, 0, -1):
        gap = links[index].shortest
        last = max(last - gap, 0)
        backward[index - 1, last:] = IMPOSSIBLE
        backward[index - 1, :last] = _running_total((scores[index] + backward[index])[gap : last + gap][::-1])[::-1]
    total = forward + backward
    weights = np.exp(np.maximum(total - total.max(axis=1, keepdims=True), -60))
    return weights / weights.sum(axis=1, keepdims=True)


def _running_total(logs: Scores) -> Scores:
    """The log of the running sum. Plain numbers are three times as fast, where their range allows them."""
    if len(logs) and (top := logs.max()) - logs[0] < _WIDEST_RANGE:
        return np.log(np.exp(np.maximum(logs - top, -_WIDEST_RANGE - 50)).cumsum()) + top
    return np.logaddexp.accumulate(logs)


def estimate(posterior: Scores) -> Estimate:
    """Frame `i` holds the mass from `i - 0.5` to `i + 0.5`, so percentiles fall between frames."""
    cumulative = posterior.cumsum()
    wanted = cumulative[-1] * _SHARES
    frames = cumulative.searchsorted(wanted)
    return Estimate(*(frames + 0.5 - (cumulative[frames] - wanted) / posterior[frames]).tolist())
