"""95% intervals by resampling speakers, not tokens, as one speaker's errors go together."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000


def resampled(members: ArrayLike, random: np.random.Generator) -> NDArray[np.int64]:
    """Resamples by speakers: how often each is drawn. Only the speakers that are true in `members` take part."""
    own = np.asarray(members, float)
    return random.multinomial(int(own.sum()), own / own.sum(), RESAMPLES)


def interval(figures: ArrayLike) -> NDArray[np.float64]:
    """The low and the high end, from one figure, or one row of them, for each resample."""
    return np.percentile(np.asarray(figures), (2.5, 97.5), axis=0)
