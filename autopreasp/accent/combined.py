"""Beyond the paper: its two kinds of evidence together."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from autopreasp.accent.base import AccentClassifier, Arrays, Scores
from autopreasp.accent.by_hmm import TRANSFORMS, HmmClassifier
from autopreasp.accent.by_vot import VotClassifier
from autopreasp.accent.stops import Stop

# The four HMMs hear the same sound, so together they count as much as VOT does.
SHARES = {"vot": 1.0} | dict.fromkeys(TRANSFORMS, 1 / len(TRANSFORMS))


class CombinedClassifier(AccentClassifier):
    """The VOT classifier's log-likelihood, plus the mean of the four HMM classifiers'. It needs hmmlearn."""

    def _learn(self, stops: list[Stop], labels: NDArray[np.intp], classes: NDArray[Any]) -> Arrays:
        members = {name: _member(name).fit(stops, classes[labels]) for name in SHARES}
        return {f"{name}.{key}": array for name, member in members.items() for key, array in member.arrays_.items()}

    def _scores(self, stops: list[Stop]) -> Scores:
        scores = np.zeros((len(stops), len(self.classes_)))
        for name, share in SHARES.items():
            member, prefix = _member(name), f"{name}."
            member.classes_ = self.classes_
            member.arrays_ = {
                k.removeprefix(prefix): array for k, array in self.arrays_.items() if k.startswith(prefix)
            }
            scores += share * member.predict_log_proba(stops)
        return scores


def _member(name: str) -> AccentClassifier:
    return VotClassifier() if name == "vot" else HmmClassifier(name)
