"""What the accent classifiers share: scikit-learn's interface, and a decision for each speaker."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from autopreasp.accent.familiarity import remembered
from autopreasp.accent.stops import Stop
from autopreasp.errors import InputError, option

Arrays = Mapping[str, NDArray[Any]]
Scores = NDArray[np.float64]  # stops or speakers by accents; higher is likelier

_LEAST_LOG_SHARE = np.log(0.01)  # so that one mismeasured stop cannot outvote the rest


class TooFewStopsError(InputError):
    """A classifier that cannot be trained on so little. The message says how much it needs."""


class AccentClassifier(ClassifierMixin, BaseEstimator):
    """`X` is a sequence of `Stop`s and `y` their accents. Every accent is taken to be equally likely beforehand.

    All that is learned lies in `classes_` and in the plain arrays of `arrays_` and `heard_`, so saving needs no pickle.
    """

    classes_: NDArray[Any]
    arrays_: Arrays
    heard_: Arrays  # see accent.familiarity; empty in a classifier of format 1

    def fit(self, X: Sequence[Stop], y: ArrayLike) -> Self:
        classes, labels = np.unique(np.asarray(y), return_inverse=True)
        if len(labels) != len(X):
            raise InputError(f"There are {len(X)} stops and {len(labels)} accents. Give one accent for each stop.")
        if len(classes) < 2:
            raise InputError(f"Training needs two accents or more, and found only: {', '.join(map(str, classes))}.")
        self.arrays_ = self._learn(list(X), labels, classes)
        self.classes_, self.heard_ = classes, remembered(list(X))
        return self

    def predict_log_proba(self, X: Sequence[Stop]) -> Scores:
        check_is_fitted(self)
        return log_softmax(self._scores(list(X)), axis=1)

    def predict_proba(self, X: Sequence[Stop]) -> Scores:
        """Each accent's share of the evidence. It ranks them, and is not calibrated."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: Sequence[Stop]) -> NDArray[Any]:
        """A stop that gives no evidence is left undecided: "", or -1 among numbered classes."""
        return decide(self.predict_log_proba(X), self.classes_)

    def predict_speakers(self, X: Sequence[Stop]) -> dict[str, Any]:
        """One accent for each speaker, from all their stops."""
        speakers, scores = pool(self.predict_log_proba(X), [stop.speaker for stop in X])
        return dict(zip(speakers.tolist(), decide(scores, self.classes_).tolist(), strict=True))

    def _learn(self, stops: list[Stop], labels: NDArray[np.intp], classes: NDArray[Any]) -> Arrays:
        raise NotImplementedError

    def _scores(self, stops: list[Stop]) -> Scores:
        raise NotImplementedError


def require_stops(labels: NDArray[np.intp], classes: NDArray[Any], least: int, what: str) -> None:
    counts = Counter(labels.tolist())
    for label, accent in enumerate(classes.tolist()):
        if counts[label] < least:
            raise TooFewStopsError(
                f"It takes at least {least} {what} of each accent to train this method, and {accent!r} has "
                f"{counts[label]}. Add recordings, or take more stops ({option('all_stops')})."
            )


def pool(log_shares: Scores, speakers: Sequence[str]) -> tuple[NDArray[np.str_], Scores]:
    """The speakers in sorted order, and the summed evidence of each one's stops."""
    names, rows = np.unique(speakers, return_inverse=True)
    totals = np.zeros((len(names), log_shares.shape[1]))
    np.add.at(totals, rows, np.logaddexp(log_shares, _LEAST_LOG_SHARE))
    return names, totals


def winners(scores: Scores) -> NDArray[np.bool_]:
    """True where an accent beats every other; a tie has no winner."""
    best = scores == scores.max(axis=1, keepdims=True)
    return best & (best.sum(axis=1, keepdims=True) == 1)


def decide(scores: Scores, classes: NDArray[Any]) -> NDArray[Any]:
    won = winners(scores)
    return np.where(won.any(axis=1), classes[won.argmax(axis=1)], "" if classes.dtype.kind in "UO" else -1)
