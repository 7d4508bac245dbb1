"""A left-to-right hidden Markov model with Gaussian mixtures, set up to learn from few sequences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from hmmlearn.base import ConvergenceMonitor
from hmmlearn.hmm import GMMHMM
from numpy.typing import NDArray

from autopreasp.accent.base import Arrays

Frames = NDArray[np.float64]

PARAMETERS = ("startprob_", "transmat_", "weights_", "means_", "covars_")
_PRIOR_FRAMES, _PRIOR_VARIANCE = 5, 0.3  # each Gaussian starts as if it had seen these, in standardised units


class _FixedRounds(ConvergenceMonitor):
    """With priors the likelihood alone may fall a little, which hmmlearn's own monitor would print."""

    def report(self, log_prob: float) -> None:
        self.iter += 1


class _Chain(GMMHMM):
    def _init(self, X: Frames, lengths: Any = None) -> None:
        """`restore` has set every parameter. hmmlearn's own start knows nothing of the order of the states."""

    def _compute_log_likelihood(self, X: Frames) -> Frames:
        """All states at once: hmmlearn's loop over them takes most of the time on sequences this short."""
        distances = (X[:, None, None] - self.means_) ** 2 / self.covars_ + np.log(2 * np.pi * self.covars_)
        return np.logaddexp.reduce(np.log(self.weights_) - distances.sum(axis=-1) / 2, axis=-1)


def restore(parameters: Arrays) -> GMMHMM:
    states, mixtures, _ = parameters["means_"].shape
    chain = _Chain(
        states,
        mixtures,
        covariance_type="diag",
        params="tmcw",
        init_params="",
        transmat_prior=2.0,
        weights_prior=2.0,
        means_prior=parameters["means_"],
        means_weight=1.0,
        covars_prior=(_PRIOR_FRAMES - 3) / 2,
        covars_weight=_PRIOR_FRAMES * _PRIOR_VARIANCE / 2,
    )
    for name in PARAMETERS:
        setattr(chain, name, parameters[name].copy())
    return chain


def train(sequences: Sequence[Frames], states: int, mixtures: int, rounds: int) -> Arrays:
    """Start each state from an equal part of every sequence, its mixtures spread along that part's main axis."""
    means = []
    for parts in zip(*(np.array_split(sequence, states) for sequence in sequences), strict=True):
        frames = np.concatenate(parts)
        axis = np.linalg.eigh(np.cov(frames.T))[1][:, -1]
        means.append([group.mean(axis=0) for group in np.array_split(frames[np.argsort(frames @ axis)], mixtures)])
    transitions = 0.75 * np.eye(states) + 0.25 * np.eye(states, k=1)
    transitions[-1, -1] = 1
    chain = restore(
        {
            "startprob_": np.eye(states)[0],
            "transmat_": transitions,
            "weights_": np.full((states, mixtures), 1 / mixtures),
            "means_": np.array(means),
            "covars_": np.full(np.shape(means), _PRIOR_VARIANCE),
        }
    )
    chain.n_iter, chain.monitor_ = rounds, _FixedRounds(0, rounds, False)
    chain.fit(np.concatenate(sequences), [len(sequence) for sequence in sequences])
    return {name: getattr(chain, name) for name in PARAMETERS}
