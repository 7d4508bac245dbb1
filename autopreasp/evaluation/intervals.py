"""95% intervals for figures. Speakers are resampled, not tokens, as one speaker's errors go together."""

import numpy as np

from autopreasp.labelled.agreement import Comparison

RESAMPLES = 1000
FEWEST_SPEAKERS = 3


def speaker_intervals(comparison: Comparison) -> dict[str, tuple[float, float]]:
    """Empty with too few speakers, and without the counts and the figures that many resamples cannot give."""
    speakers = np.array([pair.speaker for pair in comparison.pairs])
    tables = [comparison.table[speakers == speaker] for speaker in np.unique(speakers)]
    if len(tables) < FEWEST_SPEAKERS:
        return {}
    draws = np.random.default_rng(0).integers(len(tables), size=(RESAMPLES, len(tables)))
    samples = [comparison.summarise(np.concatenate([tables[index] for index in draw])) for draw in draws]
    intervals = {}
    for name, value in comparison.figures().items():
        values = np.array([sample[name] for sample in samples])
        values = values[np.isfinite(values)]
        if not isinstance(value, int) and len(values) >= 0.9 * RESAMPLES:
            low, high = np.percentile(values, (2.5, 97.5)).tolist()
            intervals[name] = low, high
    return intervals
