"""The paper's HMM classifier (section 4.4): one model for each accent, over the voice onset region and its vowel."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from autopreasp.accent.base import AccentClassifier, Arrays, Scores, require_stops
from autopreasp.accent.stops import REGION_RATE, VOWEL_SECONDS, Stop
from autopreasp.errors import InputError, require_extra
from autopreasp.features.mellin import dmft, dmt
from autopreasp.features.wavelet import dwt_hfr, dwt_lfr

TRANSFORMS: dict[str, Callable[[NDArray[Any]], NDArray[np.complex128]]] = {
    "dmt": dmt,
    "dmft": dmft,
    "dwtlfr": dwt_lfr,
    "dwthfr": dwt_hfr,
}
SUB_BANDS = 5
_WINDOW = round(0.016 * REGION_RATE)
_SHORTEST = round(VOWEL_SECONDS * REGION_RATE)
_FEWEST_FRAMES = 2 * _SHORTEST // _WINDOW - 1


class HmmClassifier(AccentClassifier):
    """`features` is "dmt", "dmft", "dwtlfr" or "dwthfr". All stops share an accent's model. It needs hmmlearn.

    The score is the log-likelihood a frame: the frames of one stop are far from independent evidence.
    """

    def __init__(self, features: str = "dmft", states: int = 5, mixtures: int = 5, rounds: int = 4) -> None:
        self.features = features
        self.states = states
        self.mixtures = mixtures
        self.rounds = rounds

    def _learn(self, stops: list[Stop], labels: NDArray[np.intp], classes: NDArray[Any]) -> Arrays:
        chains = _chains()
        if not 1 <= self.states <= _FEWEST_FRAMES:
            raise InputError(f"A stop may have only {_FEWEST_FRAMES} frames. Choose that many states, or fewer.")
        # Enough for the shortest stops to give every mixture a frame to start from.
        require_stops(labels, classes, max(-(-self.mixtures // (_FEWEST_FRAMES // self.states)), 3), "stops")
        sequences = [sub_band_energies(stop.region, self.features) for stop in stops]
        frames = np.concatenate(sequences)
        mean, spread = frames.mean(axis=0), np.maximum(frames.std(axis=0), 0.1)
        models = []
        for label in range(len(classes)):
            own = [(sequences[index] - mean) / spread for index in np.flatnonzero(labels == label)]
            models.append(chains.train(own, self.states, self.mixtures, self.rounds))
        stacked = {name: np.array([model[name] for model in models]) for name in chains.PARAMETERS}
        return {"mean": mean, "spread": spread, **stacked}

    def _scores(self, stops: list[Stop]) -> Scores:
        chains, arrays = _chains(), self.arrays_
        models = [
            chains.restore({name: arrays[name][label] for name in chains.PARAMETERS})
            for label in range(len(self.classes_))
        ]
        sequences = ((sub_band_energies(s.region, self.features) - arrays["mean"]) / arrays["spread"] for s in stops)
        return np.array([[model.score(frames) / len(frames) for model in models] for frames in sequences])


def sub_band_energies(region: NDArray[np.float32], features: str) -> NDArray[np.float64]:
    """Half-overlapping 16 ms windows by the log energies of five equal parts of their transform, free of level."""
    if features not in TRANSFORMS:
        raise InputError(f"{features!r} is not one of the paper's features. Choose from: {', '.join(TRANSFORMS)}.")
    samples = np.pad(region.astype(np.float64), (0, max(_SHORTEST - len(region), 0)))
    samples = (samples - samples.mean()) / (samples.std() + 1e-12)
    power = np.abs(TRANSFORMS[features](sliding_window_view(samples, _WINDOW)[:: _WINDOW // 2])) ** 2
    return np.log(np.stack([band.mean(axis=1) for band in np.array_split(power, SUB_BANDS, axis=1)], axis=1) + 1e-10)


def _chains() -> Any:
    require_extra("hmmlearn", "accent", "The HMM accent classifier")
    from autopreasp.accent import chains

    return chains
