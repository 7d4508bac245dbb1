"""Whether the landmarks are really a burst and a vowel, and whether they are one of the paper's atypical cases."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from autopreasp.detectors.teo.bands import MILLISECOND, RATE, Levels
from autopreasp.detectors.teo.landmarks import Burst, Settings
from autopreasp.features.teager import Signal, band_pass

_PERIODS = slice(RATE // 500, RATE // 60)  # in samples
_FIRST_PULSES_MS = 25
_FRAME, _SHORTEST_FRAME = 25 * MILLISECOND, 12 * MILLISECOND
_VOICED = 0.75


class Signs(NamedTuple):
    """Levels are in decibels."""

    burst: Burst
    vot_ms: int
    periodicity: float  # of the vowel, up to 1
    closure_periodicity: float
    tilt: float  # how much more the burst leans to high frequencies than the vowel does
    closure_voice: float  # the voice band before the burst, against the vowel's
    vowel_over_region: float  # the vowel's own band, against the voice onset region's own band
    region_low: float  # the vowel band in the voice onset region, against the vowel's


def gather(samples: ArrayLike, levels: Levels, burst: Burst, onset: int, peak: int) -> Signs:
    region, attack = slice(burst.time, onset), slice(burst.time, burst.time + 4)
    core = slice(max(peak, onset), max(peak, onset) + 20)
    high, low = (band[attack].max() - np.percentile(band[core], 90) for band in (levels.burst, levels.vowel))
    loudest = levels.vowel[core].mean()
    closure = levels.voice[max(burst.time - 25, 0) : max(burst.time - 4, 1)]
    voiced = band_pass(samples, RATE, (80, 1200))
    in_vowel = (onset, onset + 10, onset + 20, onset + 35, core.start)
    return Signs(
        burst,
        onset - burst.time,
        periodicity=max(_periodicity(voiced[time * MILLISECOND :]) for time in in_vowel),
        closure_periodicity=_periodicity(voiced[max(burst.time - 40, 0) * MILLISECOND : burst.time * MILLISECOND]),
        tilt=float(high - low),
        closure_voice=float(np.median(closure) - levels.voice[core].mean()),
        vowel_over_region=float(loudest - levels.burst[region].mean()),
        region_low=float(levels.vowel[region].mean() - loudest),
    )


def obstacle(signs: Signs, settings: Settings) -> str:
    """Why there is no VOT to report, if there is none."""
    if signs.periodicity < settings.least_periodicity:
        return "no voiced vowel was found"
    voiced = signs.closure_periodicity > _VOICED and signs.closure_voice > -settings.voiced_closure_db
    if voiced and signs.vot_ms < _FIRST_PULSES_MS:
        return "the closure is voiced, and teo measures only positive VOT"
    if signs.closure_voice > -settings.least_vowel_db:
        return "no closure was found"
    # Just before the vowel, a rise with the vowel's own spectrum is its first pulse.
    vowel_like = signs.vot_ms < _FIRST_PULSES_MS and signs.tilt < settings.least_tilt_db
    if signs.burst.rise < settings.least_burst_db or vowel_like:
        return "no burst was found"
    return ""


def doubts(signs: Signs, settings: Settings) -> list[str]:
    """The first three are the cases of the paper's section 2.3."""
    cases = {
        "weak vowel": signs.vowel_over_region < settings.weak_vowel_db,
        "low frequencies in the voice onset region": signs.region_low > -settings.low_frequency_db,
        "very short VOT": signs.vot_ms <= settings.short_ms,
        "two possible bursts": signs.burst.lead < settings.rival_db,
    }
    return [case for case, holds in cases.items() if holds]


def _periodicity(samples: Signal) -> float:
    """How well the first frame matches itself one pitch period later."""
    frame = min(len(samples) // 2, _FRAME)
    if frame < _SHORTEST_FRAME:
        return 0.0
    frames = sliding_window_view(samples[: frame + _PERIODS.stop], frame)
    later = frames[_PERIODS]
    norms = np.sqrt(np.einsum("ij,ij->i", later, later) * (frames[0] @ frames[0]))
    return float((np.einsum("ij,j->i", later, frames[0]) / (norms + 1e-30)).max())
