"""The paper's frequency bands, and the amplitude in each of them, millisecond by millisecond."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from autopreasp.features.teager import Band, Signal, band_pass, desa1
from autopreasp.records import Place

# Every band lies under 4 kHz, so 8 kHz sound holds them all. It is still resampled: DESA-1 divides by the
# sine of the frequency, which vanishes towards half the sampling rate.
RATE = 16_000
MILLISECOND = RATE // 1000
VOWEL_BAND: Band = (300, 1200)
VOICE_BAND: Band = (120, 700)  # not in the paper; the first, breathy cycles of voice are too weak above 300 Hz
BURST_BANDS: dict[Place, Band] = {
    "dorsal": (1500, 2500),
    "coronal": (2000, 3000),
    "labial": (2500, 3500),
    "": (1500, 3500),
}


class Levels(NamedTuple):
    vowel: Signal
    voice: Signal
    burst: Signal


def amplitude(samples: ArrayLike, band: Band) -> Signal:
    """The paper's amplitude modulation component. Each millisecond's median removes DESA-1's spikes."""
    separated = desa1(band_pass(samples, RATE, band)).amplitude
    whole = len(separated) // MILLISECOND * MILLISECOND
    return np.median(separated[:whole].reshape(-1, MILLISECOND), axis=1)


def level(samples: ArrayLike, band: Band) -> Signal:
    """`amplitude` in decibels, down to 80 dB under its peak so that digital silence has a floor."""
    envelope = amplitude(samples, band)
    return 20 * np.log10(envelope + 1e-4 * envelope.max() + 1e-20)


def levels(samples: ArrayLike, place: Place) -> Levels:
    return Levels(*(level(samples, band) for band in (VOWEL_BAND, VOICE_BAND, BURST_BANDS[place])))
