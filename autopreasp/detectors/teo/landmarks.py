"""Steps 2 and 3 of the paper: the vowel, then the burst before it.

Levels are in decibels, one a millisecond, and every time is an index into them.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from autopreasp.features.teager import Signal

_PITCH_PERIOD = 9  # dips shorter than this lie between two pulses of the voice
_VOICE_RIPPLE = 5  # the voice band holds few harmonics, so its dips are shorter
_VOWEL_CORE = 15
_RIVAL_DISTANCE = 12
_PULSE_DB_PER_MS = 0.5  # so that the first of several like pulses wins


@dataclass(frozen=True)
class Settings:
    """What the paper leaves open. The model's card holds the values, and a copy of it can change them."""

    vowel_range_db: tuple[float, float]  # the onset is the rise between these two depths under the vowel's peak
    voice_range_db: tuple[float, float]
    voice_share: float  # of the voice band in that rise
    onset_range_db: tuple[float, float]  # the same for its exact time, under the first cycles
    vowel_lag_ms: int  # how long after voice begins the vowel band rises
    hint_db_per_ms: float  # the cost of an onset far from the aligner's
    burst_ceiling_db: float  # above the closure; louder aspiration must not outbid a faint burst
    burst_loudness: float  # the share of a rise above that ceiling that still counts
    longest_ms: int
    least_burst_db: float
    least_tilt_db: float
    least_periodicity: float
    least_vowel_db: float  # above the closure
    voiced_closure_db: float  # under the vowel; fainter voice is ignored
    weak_vowel_db: float
    low_frequency_db: float
    short_ms: float
    rival_db: float


class Burst(NamedTuple):
    time: int
    rise: float
    lead: float  # of its score over the best one elsewhere


def vowel_peak(vowel: Signal, first: int, last: int) -> int:
    """Where the loudest stretch of the vowel band starts."""
    return first + int(mean_after(bridged(vowel, _PITCH_PERIOD), _VOWEL_CORE)[first:last].argmax())


def onset_scores(vowel: Signal, voice: Signal, peak: int, settings: Settings) -> Signal:
    """How much each millisecond looks like the foot of the vowel that is loudest at `peak`."""
    by_vowel = _rise(bridged(vowel, _PITCH_PERIOD), peak, settings.vowel_range_db, 12)
    by_voice = _rise(bridged(voice, _VOICE_RIPPLE), peak, settings.voice_range_db, 20)
    earlier = np.pad(by_vowel, (0, settings.vowel_lag_ms), "edge")[settings.vowel_lag_ms :]
    return settings.voice_share * by_voice + (1 - settings.voice_share) * earlier


def refined_onset(voice: Signal, onset: int, first: int, last: int, settings: Settings) -> float:
    """Where voice passes through a range under its first cycles. Counting, unlike a threshold, shrugs off a dip."""
    shallow, deep = settings.onset_range_db
    first, last = max(first, onset - 8), min(last, onset + 16)
    depths = np.percentile(voice[onset : onset + _VOWEL_CORE], 80) - voice[first:last]
    return first + float(np.clip((depths - shallow) / (deep - shallow), 0, 1).sum()) - 1


def find_burst(band: Signal, first: int, last: int, settings: Settings) -> Burst:
    """The start of the voice onset region: a rise that is both sudden and lasting."""
    capped = np.minimum(band[: last + 2], np.percentile(band[first:last], 15) + settings.burst_ceiling_db)
    blend = capped + settings.burst_loudness * (band[: last + 2] - capped)
    sudden = mean_after(blend, 2) - mean_before(blend, 4)
    scores = (sudden + mean_after(capped, 25) - mean_before(capped, 25))[first:last]
    best = int(scores.argmax())
    rivals = scores[np.abs(np.arange(len(scores)) - best) > _RIVAL_DISTANCE]
    time = first + best
    rise = band[time : time + 6].mean() - mean_before(band, 12)[time]
    return Burst(time, float(rise), float(scores[best] - rivals.max(initial=0)))


def first_pulse(vowel: Signal, first: int, last: int) -> int:
    """With a short lag the burst and the vowel make one rise, and only the first glottal pulse parts them."""
    scores = (mean_after(vowel, 5) - mean_before(vowel, 5))[first:last]
    return first + int((scores - _PULSE_DB_PER_MS * np.arange(len(scores))).argmax()) - 1


def mean_after(levels: Signal, span: int) -> Signal:
    """The mean of each millisecond and those that follow it."""
    return np.convolve(np.pad(levels, (0, span - 1), "edge"), np.full(span, 1 / span), "valid")


def mean_before(levels: Signal, span: int) -> Signal:
    return mean_after(np.pad(levels, (span, 0), "edge"), span)[: len(levels)]


def bridged(levels: Signal, span: int) -> Signal:
    """Fill dips shorter than an odd `span` without moving any edge, as smoothing would."""
    highest = sliding_window_view(np.pad(levels, span - 1, "edge"), span).max(axis=1)
    return sliding_window_view(highest, span).min(axis=1)


def _rise(levels: Signal, peak: int, depths: tuple[float, float], span: int) -> Signal:
    top = levels[peak : peak + _VOWEL_CORE].mean()
    clipped = np.clip(levels - top, -depths[1], -depths[0])
    # The last term prefers a rise that stays, so that a loud burst is not taken for the vowel.
    return mean_after(clipped, span) - mean_before(clipped, 20) + mean_after(clipped, 30) / 2
