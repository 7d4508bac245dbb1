"""From a decoded consonant to what is reported: a status, times, 90% intervals, and whether to look."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot, inf

import numpy as np

from autopreasp.detectors.chain import Estimate
from autopreasp.detectors.default.calibration import Calibration
from autopreasp.detectors.default.outputs import Output
from autopreasp.detectors.default.stop import Stop
from autopreasp.records import Measurement, Span, Token

_NO_TRACE = 0.015  # less evidence than this for a landmark, and its time would be a guess
_NO_BURST, _NO_ONSET = 0.05, 0.1
_EDGE, _SAME_BURST = 0.002, 0.003  # seconds
_FAINT = 0.25
_DOUBT = 0.15
_MISFIT = 2.0
_LONG_LAG_MS = (20, 40)


def preaspiration(token: Token, stop: Stop, zero: float, calibration: Calibration) -> Measurement:
    """`zero` is the time of the stop's millisecond 0."""
    # Noise before it vouches for a faint onset; without that, "absent" needs a consonant that was clearly heard.
    if stop.evidence[Output.CLOSURE] < (_NO_TRACE if Output.VOICELESS_ONSET in stop.landmarks else _NO_ONSET):
        return Measurement.unmeasurable(token, "no consonant onset was found")
    if stop.evidence.get(Output.VOICELESS_ONSET, 1) < _NO_TRACE:
        return Measurement.unmeasurable(token, "no end of voicing was found")
    end, start = stop.landmarks[Output.CLOSURE], stop.landmarks.get(Output.VOICELESS_ONSET)
    length = end.median - start.median if start and token.manner != "fricative" else None
    probability = calibration.presence(stop.odds[Output.IS_PREASPIRATED], length)
    present = start is not None and probability >= 0.5
    start = start if start and present else end
    breathy = (
        stop.landmarks[Output.BREATHY_ONSET] if stop.odds[Output.IS_BREATHY] >= (0.1 if present else 0.5) else None
    )
    release = stop.landmarks[Output.BURST] if stop.evidence.get(Output.BURST, 0) >= _NO_BURST else None
    if breathy and breathy.median > start.median - 1:
        breathy = None
    if release and release.median < end.median + 1:
        release = None

    spans: dict[Span, tuple[Estimate | None, Estimate | None]] = {
        "duration": (start if present else None, end),
        "breathy": (breathy, start),
        "total": (breathy or (start if present else None), end),
        "closure": (end, release),
    }
    bounds = {span: _bounds(a, b, calibration.interval_scales[span]) for span, (a, b) in spans.items() if a and b}
    low, high = bounds.get("duration", (0, 0))
    faint = min(stop.evidence[Output.CLOSURE], stop.evidence.get(Output.VOICELESS_ONSET, 1)) < _FAINT
    undecided = _DOUBT < probability < 1 - _DOUBT
    misaligned = stop.misfit[Output.CLOSURE] > _MISFIT
    return Measurement(
        token,
        "present" if present else "absent",
        reason="breathy only" if breathy and not present else "",
        start=_seconds(start, zero),
        end=_seconds(end, zero),
        breathy_start=breathy and _seconds(breathy, zero),
        release=release and _seconds(release, zero),
        probability=probability,
        bounds=bounds,
        review=faint or undecided or misaligned or high - low > calibration.review_widths["preaspiration"],
    )


def vot(token: Token, stop: Stop, zero: float, calibration: Calibration) -> Measurement:
    evidence = stop.evidence[Output.BURST]
    # A flap or a lenited stop has no burst, and the nearest one beyond its neighbours is another stop's.
    earliest, latest = token.previous.start if token.previous else -inf, token.next.end if token.next else inf
    if evidence < _NO_BURST or not earliest < _seconds(stop.landmarks[Output.BURST], zero) < latest:
        return Measurement.unmeasurable(token, "no burst was found")
    prevoiced = Output.PREVOICING in stop.landmarks
    if not prevoiced and stop.evidence[Output.VOICING] < _NO_TRACE:
        return Measurement.unmeasurable(token, "no onset of voicing was found")
    landmark = Output.PREVOICING if prevoiced else Output.VOICING
    burst, voicing = stop.landmarks[Output.BURST], stop.landmarks[landmark]
    shift = float(np.interp(voicing.median - burst.median, _LONG_LAG_MS, (0, calibration.long_lag_shift_ms)))
    voicing = Estimate(*(time + shift for time in voicing))
    low, high = _bounds(*((voicing, burst) if prevoiced else (burst, voicing)), calibration.interval_scales["vot"])
    unsure_of_sign = abs(stop.odds[Output.IS_PREVOICED] - prevoiced) > _DOUBT
    faint = min(evidence, stop.evidence[landmark]) < _FAINT
    misaligned = max(stop.misfit[Output.BURST], stop.misfit[Output.VOICING]) > _MISFIT
    return Measurement(
        token,
        "present",
        start=_seconds(burst, zero),
        end=_seconds(voicing, zero),
        probability=min(evidence, 1.0),
        bounds={"duration": (-high, -low) if prevoiced else (low, high)},
        review=faint or unsure_of_sign or misaligned or high - low > calibration.review_widths["vot"],
    )


def of_windows(measurements: Sequence[Measurement]) -> list[Measurement]:
    """A window says nothing of the sounds around it, so its two measures were decoded apart; one burst serves both."""
    results = [
        Measurement.unmeasurable(m.token, "it runs past the edge of the search window") if _at_edge(m) else m
        for m in measurements
    ]
    bursts = {m.token.phone: m.start for m in results if m.token.measure == "vot" and m.start is not None}
    for index, result in enumerate(results):
        burst = bursts.get(result.token.phone)
        if burst is not None and result.release is not None and result.end is not None and burst > result.end:
            same_burst = abs(burst - result.release) < _SAME_BURST
            results[index] = replace(result, release=burst) if same_burst else result.without("closure")
    return results


def _at_edge(measurement: Measurement) -> bool:
    start, end, _ = measurement.token.phone
    return any(
        not start + _EDGE < time < end - _EDGE for time in (measurement.start, measurement.end) if time is not None
    )


def _seconds(where: Estimate, zero: float) -> float:
    return round(zero + where.median / 1000, 4)


def _bounds(first: Estimate, last: Estimate, scale: float) -> tuple[float, float]:
    """Two landmarks' errors add in quadrature; `scale` was fitted on unseen speakers so that 90% fall inside."""
    length = last.median - first.median
    shorter = hypot(first.high - first.median, last.median - last.low)
    longer = hypot(first.median - first.low, last.high - last.median)
    return max(length - scale * shorter, 0) / 1000, (length + scale * longer) / 1000
