"""95% intervals for the figures of a comparison."""

import numpy as np

from autopreasp.corpus.agreement import Comparison
from autopreasp.corpus.bootstrap import RESAMPLES, interval, resampled

FEWEST_SPEAKERS = 3


def speaker_intervals(comparison: Comparison) -> dict[str, tuple[float, float]]:
    """Empty with too few speakers, and without the counts and the figures that many resamples cannot give."""
    speakers = np.array([pair.speaker for pair in comparison.pairs])
    tables = [comparison.table[speakers == speaker] for speaker in np.unique(speakers)]
    if len(tables) < FEWEST_SPEAKERS:
        return {}
    draws = [
        np.repeat(range(len(tables)), counts) for counts in resampled([True] * len(tables), np.random.default_rng(0))
    ]
    samples = [comparison.summarise(np.concatenate([tables[index] for index in draw])) for draw in draws]
    intervals = {}
    for name, value in comparison.figures().items():
        values = np.array([sample[name] for sample in samples])
        values = values[np.isfinite(values)]
        if not isinstance(value, int) and len(values) >= 0.9 * RESAMPLES:
            low, high = interval(values).tolist()
            intervals[name] = low, high
    return intervals
