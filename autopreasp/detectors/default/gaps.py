"""A word's last stop is often released into a glottal closure or a pause. The next word's voice is then no VOT."""

import numpy as np

from autopreasp.detectors.default.decoding import Decoding
from autopreasp.detectors.default.verdict import Verdict
from autopreasp.records import Audio, Finding, Token

_FRAME, _CLOSURE = 0.01, 0.04  # seconds


def without_gap(vot: Verdict, token: Token, audio: Audio, rules: Decoding) -> Verdict:
    """There is a gap where the release's noise dies down to the level of the closure before voice starts."""
    burst, voicing = vot.landmarks.get("burst"), vot.landmarks.get("voicing_onset")
    if token.position != "final" or not burst or not voicing or "prevoicing_onset" in vot.landmarks:
        return vot
    closure, lag = _levels(audio, burst.time - _CLOSURE, burst.time), _levels(audio, burst.time, voicing.time)
    if not len(closure) or 1000 * (voicing.time - burst.time) < rules.aspirated_lag_ms:
        return vot
    quietest = lag[lag[: len(lag) // 2].argmax() :].min()
    if quietest > min(closure.min() + rules.gap_above_closure_db, lag.max() - rules.gap_below_release_db):
        return vot
    return Verdict(Finding("unmeasurable", "a glottal gap or pause lies before the next word", realisation="full"), {})


def _levels(audio: Audio, start: float, end: float) -> np.ndarray:
    """In decibels, of the slope, which leaves out hum and rumble."""
    slopes, size = np.diff(audio.between(start, end).samples), round(_FRAME * audio.rate)
    return 10 * np.log10(np.square(slopes[: len(slopes) // size * size]).reshape(-1, size).mean(axis=1) + 1e-14)
