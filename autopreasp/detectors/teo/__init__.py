"""VOT from the Teager energy operator, with no training (Hansen, Gray and Kim 2010; see docs/hansen-2010.md)."""

from collections.abc import Sequence

import numpy as np

from autopreasp.detectors import settings_of
from autopreasp.detectors.teo import bands, evidence
from autopreasp.detectors.teo.landmarks import (
    Settings,
    find_burst,
    first_pulse,
    onset_scores,
    refined_onset,
    vowel_peak,
)
from autopreasp.records import Audio, Consonant, Measure, Measurement, Model, Token, vot_times

_CONTEXT = 0.05  # seconds beyond the search, for the filters and the running means
_VOWEL_REACH = 0.1  # seconds after the aligner's stop within which the vowel is at its loudest
_SHORTEST_WINDOW_MS = 20
_SHORTEST_VOT_MS = 6
_MERGED_MS = 8  # a lag that seems shorter than this was not resolved
_LAG_MS = 0.9  # by which both landmarks trail those of labellers
_LATE_BURST_MS = 6  # with a short lag, the burst itself is taken for the vowel's onset at first


class TeoDetector:
    measures: tuple[Measure, ...] = ("vot",)
    rate = bands.RATE

    def __init__(self, model: Model) -> None:
        self.settings = settings_of(Settings, model, "settings")

    def span(self, token: Token) -> tuple[float, float]:
        start, end, _ = token.phone
        if token.is_window:
            return start - _CONTEXT, end + _CONTEXT
        return end - self.settings.longest_ms / 1000 - _CONTEXT, end + _VOWEL_REACH + _CONTEXT

    def detect(self, audio: Audio, tokens: Sequence[Token]) -> list[Consonant]:
        # Each token gets its own stretch, so that its neighbours change nothing.
        return [self._measure(audio.between(*self.span(token)), token) for token in tokens]

    def _measure(self, audio: Audio, token: Token) -> Consonant:
        settings = self.settings
        length = len(audio.samples) // bands.MILLISECOND

        def index(time: float) -> int:
            return min(max(int(np.ceil(1000 * (time - audio.start) - 1e-6)), 0), length)

        start, end, _ = token.phone
        if token.is_window:
            first, vowel_from, last = index(start) + 1, index(start) + 1, index(end) - 1
        else:
            reach = min(_VOWEL_REACH, max(token.next.end - end, 0.04)) if token.next else _VOWEL_REACH
            first = index(start - 0.03) if token.previous else 0  # after a pause, aligners start the stop late
            vowel_from, last = index(end - 0.01), index(end + reach)
        if last - vowel_from < _SHORTEST_WINDOW_MS:
            return Consonant.unmeasurable(token, "the search window is too short")

        levels = bands.levels(audio.samples, token.place)
        peak = vowel_peak(levels.vowel, vowel_from, last)
        scores = onset_scores(levels.vowel, levels.voice, peak, settings)
        if not token.is_window:
            lateness = np.arange(length) - index(end)
            scores -= settings.hint_db_per_ms * np.maximum(np.abs(lateness - 15) - 25, 0)
        last = min(last, peak + 15)
        earliest = max(first, index(end - 0.08) if not token.is_window else 0)
        onset = earliest + int(scores[earliest:last].argmax())

        first = max(first, onset - settings.longest_ms)
        latest = min(onset + _LATE_BURST_MS, last - _SHORTEST_VOT_MS)
        if latest <= first:
            return Consonant.unmeasurable(token, "no burst was found")
        burst = find_burst(levels.burst, first, latest, settings)
        if onset - burst.time < _MERGED_MS:
            onset = first_pulse(levels.vowel, burst.time + _SHORTEST_VOT_MS, min(burst.time + 25, last + 1))
            voicing = float(onset)
        else:
            voicing = refined_onset(levels.voice, onset, burst.time + _SHORTEST_VOT_MS, last, settings)

        signs = evidence.gather(audio.samples, levels, burst, round(voicing), peak)
        if reason := evidence.obstacle(signs, settings):
            return Consonant.unmeasurable(token, reason)
        doubts = evidence.doubts(signs, settings)
        start, end = (round(audio.start + (time - _LAG_MS) / 1000, 4) for time in (burst.time, voicing))
        times, reason = vot_times(start, end), "; ".join(doubts)
        return Measurement.of(token, "vot", "present", times, reason=reason, review=bool(doubts)).consonant
