"""What every accent classifier takes: a stop, with its VOT and its sound."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

REGION_RATE = 8000  # the paper's, so that its five sub-bands end at 4 kHz
VOWEL_SECONDS = 0.128


@dataclass(frozen=True, eq=False)
class Stop:
    """One stop before a vowel. Where it has no VOT, its region and cues are cut by the aligner's boundary."""

    file: str
    speaker: str
    word: str  # in lower case
    phone: str  # in lower case
    time: float  # of the start of its interval on the phone tier, in seconds
    vot_ms: float  # NaN where it was unmeasurable
    region: NDArray[np.float32] = field(repr=False)  # the voice onset region and `VOWEL_SECONDS`, at `REGION_RATE`
    cues: NDArray[np.float64] = field(repr=False)  # see accent.cues


def vots_of(stops: Sequence[Stop]) -> NDArray[np.float64]:
    return np.array([stop.vot_ms for stop in stops], float)
