"""The numbers that are fitted after training, on speakers that the network did not hear."""

from dataclasses import dataclass, field
from math import exp, log
from typing import NamedTuple

from autopreasp.records import LENGTHS, Measure

_SURELY_LONG_ENOUGH_MS = 25


def shortness(length_ms: float) -> float:
    return max(log(_SURELY_LONG_ENOUGH_MS / max(length_ms, 5)), 0)


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    return log(probability / (1 - probability))


class Signs(NamedTuple):
    """What tells of an error over 10 ms. Each is about 0 for a plain token, and grows with the doubt."""

    width: float  # the log of the 90% interval's width, in units of 10 ms
    faintness: float  # minus the log of the evidence for the faintest landmark
    misfit: float  # in nats from the aligner's interval


@dataclass(frozen=True)
class Calibration:
    """The defaults leave the network's own figures as they are, and give the doubts of a typical fit."""

    interval_scales: dict[str, float] = field(default_factory=lambda: dict.fromkeys((*LENGTHS, "vot"), 1.0))
    presence_slope: float = 1.0
    shortness_weight: float = 0.0
    presence_bias: float = 0.0
    long_lag_shift_ms: float = 0.0  # to the middle of the labellers' habits for the onset of voicing
    # A logistic regression for each measure: a constant, then a weight for each of `Signs`.
    preaspiration_errors: tuple[float, float, float, float] = (-3.4, 2.0, 0.4, 0.2)
    vot_errors: tuple[float, float, float, float] = (-3.4, 2.0, 0.4, 0.2)
    review_above: float = 0.2

    def presence(self, network_probability: float, length_ms: float | None) -> float:
        """A closing mouth often makes 10 ms of hiss, so the shortest findings need the most evidence."""
        penalty = 0 if length_ms is None else self.shortness_weight * shortness(length_ms)
        return 1 / (1 + exp(penalty - self.presence_bias - self.presence_slope * log_odds(network_probability)))

    def error(self, measure: Measure, signs: Signs) -> tuple[float, int]:
        """The probability of an error over 10 ms, and the index of the sign that adds most to it."""
        constant, *weights = self.vot_errors if measure == "vot" else self.preaspiration_errors
        parts = [weight * sign for weight, sign in zip(weights, signs, strict=True)]
        return 1 / (1 + exp(-constant - sum(parts))), parts.index(max(parts))
