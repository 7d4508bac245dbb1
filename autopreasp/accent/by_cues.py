"""Beyond the paper: one linear model of VOT, durations and spectra, which compares like words with like."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_sample_weight

from autopreasp.accent.base import AccentClassifier, Arrays, Scores, require_stops
from autopreasp.accent.cues import WEIGHTS
from autopreasp.accent.stops import Stop

_LEAST_SPEAKERS = 2  # of each accent; with fewer, a word's own weights would learn a speaker
_SHARED = 0.7  # the scale of the weights that all words share, against a word's own


class CueClassifier(AccentClassifier):
    """Logistic regression on each stop's cues, less the mean of its word. `C` is the inverse of its regularisation.

    A word that every accent says has its own mean and weights, beside those that all words share. Any other word
    is compared with the mean of its stop, and an unknown stop with that of all.
    """

    def __init__(self, C: float = 3.0) -> None:
        self.C = C

    def _learn(self, stops: list[Stop], labels: NDArray[np.intp], classes: NDArray[Any]) -> Arrays:
        require_stops(labels, classes, 2, "stops")
        heard = {(key, label, s.speaker) for s, label in zip(stops, labels, strict=True) for key in _keys(s)[:-1]}
        speakers = Counter((key, label) for key, label, _ in heard)
        common = {key for key, _ in speakers if all(speakers[key, i] >= _LEAST_SPEAKERS for i in range(len(classes)))}
        keys = ["", *sorted(common)]
        cues = np.ma.masked_invalid([stop.cues for stop in stops])
        means = []
        for key in keys:
            own = np.array([key in _keys(stop) for stop in stops])
            mean = np.ma.average(cues[own], axis=0, weights=compute_sample_weight("balanced", labels[own]))
            means.append(np.ma.filled(mean, np.nan))
        arrays = {"keys": np.array(keys), "means": np.array(means), "scales": np.ones(len(WEIGHTS))}
        spread = _centred(stops, arrays)[0].std(axis=0)
        arrays["scales"] = WEIGHTS / np.linalg.norm(WEIGHTS) / np.where(spread > 1e-6, spread, np.inf)
        model = LogisticRegression(C=self.C, class_weight="balanced", max_iter=1000).fit(_design(stops, arrays), labels)
        weights = np.column_stack([model.coef_, model.intercept_])
        return {**arrays, "weights": np.vstack([0 * weights, weights]) if len(classes) == 2 else weights}

    def _scores(self, stops: list[Stop]) -> Scores:
        weights = self.arrays_["weights"]
        return _design(stops, self.arrays_) @ weights[:, :-1].T + weights[:, -1]


def _keys(stop: Stop) -> tuple[str, str, str]:
    """The groups that a stop belongs to, narrowest first."""
    return f"{stop.phone} {stop.word}", stop.phone, ""


def _centred(stops: list[Stop], arrays: Arrays) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Scaled cues, 0 where unknown; and the number of each stop's narrowest known group."""
    numbers = {key: number for number, key in enumerate(arrays["keys"].tolist())}
    groups = np.array([next(numbers[key] for key in _keys(stop) if key in numbers) for stop in stops])
    return np.nan_to_num(np.array([stop.cues for stop in stops]) - arrays["means"][groups]) * arrays["scales"], groups


def _design(stops: list[Stop], arrays: Arrays) -> Any:
    """The cues twice: in columns that all stops share, and in those of the stop's own group."""
    cues, groups = _centred(stops, arrays)
    shape = len(stops), len(arrays["keys"]) * len(WEIGHTS)
    own = sparse.bsr_array((cues[:, None, :], groups, np.arange(len(stops) + 1)), shape)
    return sparse.hstack([sparse.csr_array(_SHARED * cues), own], format="csr")
