"""The few numbers that are fitted after training, on speakers that the network did not hear."""

from dataclasses import dataclass, field
from math import exp, log

from autopreasp.records import LENGTHS

_SURELY_LONG_ENOUGH_MS = 25


def shortness(length_ms: float) -> float:
    return max(log(_SURELY_LONG_ENOUGH_MS / max(length_ms, 5)), 0)


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    return log(probability / (1 - probability))


@dataclass(frozen=True)
class Calibration:
    """The defaults leave the network's own figures as they are."""

    interval_scales: dict[str, float] = field(default_factory=lambda: dict.fromkeys((*LENGTHS, "vot"), 1.0))
    review_widths: dict[str, float] = field(default_factory=lambda: {"preaspiration": 0.025, "vot": 0.025})  # seconds
    presence_slope: float = 1.0
    shortness_weight: float = 0.0
    long_lag_shift_ms: float = 0.0  # to the middle of the labellers' habits for the onset of voicing

    def presence(self, network_probability: float, length_ms: float | None) -> float:
        """A closing mouth often makes 10 ms of hiss, so the shortest findings need the most evidence."""
        penalty = 0 if length_ms is None else self.shortness_weight * shortness(length_ms)
        return 1 / (1 + exp(penalty - self.presence_slope * log_odds(network_probability)))
