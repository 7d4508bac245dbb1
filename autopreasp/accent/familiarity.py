"""Whether a speaker is like any that a classifier was trained on. If not, its choice among accents means nothing."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.covariance import OAS

from autopreasp.accent.cues import TIMINGS, WEIGHTS
from autopreasp.accent.stops import Stop

_MOST_STOPS = 4000  # of the training speakers, that a classifier remembers
_NEIGHBOURS = 3
_FEWEST_SPEAKERS = 4
_USUAL_PERCENTILE = 97  # for each of the two distances; together they flag about one training speaker in fifteen
_FEWER_KNOWN_WORDS = 0.5  # as a part of the least share that a training speaker has in common with the others


def remembered(stops: Sequence[Stop]) -> dict[str, NDArray[Any]]:
    """The speakers are kept by number, not by name."""
    kept = stops[:: -(-len(stops) // _MOST_STOPS)]
    return {
        "cues": np.array([stop.cues for stop in kept], np.float32),
        "speakers": np.unique([stop.speaker for stop in kept], return_inverse=True)[1],
        "words": np.array([stop.word for stop in kept]),
    }


class Familiarity:
    """What is usual is found by setting each training speaker against the others."""

    def __init__(self, heard: Mapping[str, NDArray[Any]]) -> None:
        cues, self._speakers, self._words = np.ma.masked_invalid(heard["cues"]), heard["speakers"], heard["words"]
        self._mean, self._spread = cues.mean(axis=0).filled(np.nan), cues.std(axis=0).filled(0) + 1e-6
        self._cues = self._scaled(heard["cues"])
        everyone = np.unique(self._speakers)
        self._timings = np.array([self._cues[self._speakers == each, :TIMINGS].mean(axis=0) for each in everyone])
        self._limits = np.full(2, np.inf)
        self._fewest_known = 0.0
        if len(everyone) >= _FEWEST_SPEAKERS:
            own = self._speakers == everyone[:, None]
            distances = [self._distances(self._cues[mine], without=each) for each, mine in enumerate(own)]
            self._limits = np.percentile(distances, _USUAL_PERCENTILE, axis=0)
            known = (np.isin(self._words[mine], self._words[~mine]).mean() for mine in own)
            self._fewest_known = _FEWER_KNOWN_WORDS * min(known)

    def doubt(self, stops: Sequence[Stop]) -> str:
        """Why one speaker's stops are unlike those of training, if they are."""
        if (self._distances(self._scaled(np.array([stop.cues for stop in stops]))) > self._limits).any():
            return "the speech is unlike that of the training speakers"
        if any(self._words) and all(stop.word for stop in stops):
            known = np.isin([stop.word for stop in stops], self._words).mean()
            return "the words are unlike those of the training speakers" if known < self._fewest_known else ""
        return ""

    def _scaled(self, cues: NDArray[Any]) -> NDArray[np.float64]:
        return np.nan_to_num((cues - self._mean) / self._spread) * WEIGHTS

    def _distances(self, cues: NDArray[np.float64], without: int = -1) -> NDArray[np.float64]:
        """From each stop to the nearest training stops, and from the mean VOT and durations to all speakers'."""
        nearest = np.sort(cdist(cues, self._cues[self._speakers != without]), axis=1)[:, :_NEIGHBOURS]
        others = self._timings[np.arange(len(self._timings)) != without]
        timing = OAS().fit(others).mahalanobis([cues[:, :TIMINGS].mean(axis=0)])[0] if len(others) > 1 else 0
        return np.array([nearest.mean(), timing])
