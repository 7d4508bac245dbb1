"""From a decoded consonant to its record: statuses, times, 90% intervals, and whether to look."""

from collections.abc import Mapping
from math import hypot, inf
from typing import NamedTuple

import numpy as np

from autopreasp.detectors.chain import Estimate
from autopreasp.detectors.default.calibration import Calibration
from autopreasp.detectors.default.decoding import Decoding
from autopreasp.detectors.default.outputs import Output
from autopreasp.detectors.default.stop import Decoded
from autopreasp.records import Consonant, Finding, Landmark, Measure, Measurement, Moment, Token


class Verdict(NamedTuple):
    finding: Finding
    landmarks: dict[Landmark, Moment]


def refusal(reason: str) -> Verdict:
    return Verdict(Finding("unmeasurable", reason, review=True), {})


def preaspiration(token: Token, stop: Decoded, rules: Decoding, calibration: Calibration) -> Verdict:
    # Noise before it vouches for a faint onset; without that, "absent" needs a consonant that was clearly heard.
    end, start = stop.landmarks[Output.CLOSURE], stop.landmarks.get(Output.VOICELESS_ONSET)
    if stop.evidence[Output.CLOSURE] < (rules.least_trace if start else rules.least_onset):
        return refusal("no consonant onset was found")
    if stop.evidence.get(Output.VOICELESS_ONSET, 1) < rules.least_trace:
        return refusal("no end of voicing was found")
    length = end.median - start.median if start and token.manner != "fricative" else None
    probability = calibration.presence(stop.odds[Output.IS_PREASPIRATED], length)
    present = start is not None and probability >= 0.5
    start = start if start and present else end
    breathy: Estimate | None = stop.landmarks[Output.BREATHY_ONSET]
    if stop.odds[Output.IS_BREATHY] < (rules.least_breathy_if_present if present else 0.5):
        breathy = None
    release = stop.landmarks[Output.BURST] if stop.evidence.get(Output.BURST, 0) >= rules.least_burst else None
    if breathy and breathy.median > start.median - 1:
        breathy = None
    if release and release.median < end.median + 1:
        release = None

    lengths = {
        "duration": (start if present else None, end),
        "breathy": (breathy, start),
        "total": (breathy or (start if present else None), end),
        "closure": (end, release),
    }
    bounds = {name: _bounds(a, b, calibration.interval_scales[name]) for name, (a, b) in lengths.items() if a and b}
    low, high = bounds.get("duration", (0, 0))
    faint = min(stop.evidence[Output.CLOSURE], stop.evidence.get(Output.VOICELESS_ONSET, 1)) < rules.faint_evidence
    undecided = rules.doubtful_probability < probability < 1 - rules.doubtful_probability
    misaligned = stop.misfit[Output.CLOSURE] > rules.most_misfit
    finding = Finding(
        "present" if present else "absent",
        reason="breathy only" if breathy and not present else "",
        probability=probability,
        bounds=bounds,
        review=faint or undecided or misaligned or high - low > calibration.review_widths["preaspiration"],
    )
    found: dict[Landmark, Estimate | None] = {
        "breathy_onset": breathy,
        "voiceless_onset": start,
        "consonant_onset": end,
        "burst": release,
    }
    return _verdict(finding, found, stop)


def vot(token: Token, stop: Decoded, rules: Decoding, calibration: Calibration) -> Verdict:
    evidence, burst = stop.evidence[Output.BURST], stop.landmarks[Output.BURST]
    # A flap or a lenited stop has no burst, and the nearest one beyond its neighbours is another stop's.
    earliest, latest = token.previous.start if token.previous else -inf, token.next.end if token.next else inf
    if evidence < rules.least_burst or not earliest < _moment(burst, stop).time < latest:
        return refusal("no burst was found")
    prevoiced = Output.PREVOICING in stop.landmarks
    if not prevoiced and stop.evidence[Output.VOICING] < rules.least_trace:
        return refusal("no onset of voicing was found")
    landmark = Output.PREVOICING if prevoiced else Output.VOICING
    voicing = stop.landmarks[landmark]
    shift = float(np.interp(voicing.median - burst.median, rules.long_lag_ms, (0, calibration.long_lag_shift_ms)))
    voicing = Estimate(*(time + shift for time in voicing))
    low, high = _bounds(*((voicing, burst) if prevoiced else (burst, voicing)), calibration.interval_scales["vot"])
    unsure_of_sign = abs(stop.odds[Output.IS_PREVOICED] - prevoiced) > rules.doubtful_probability
    faint = min(evidence, stop.evidence[landmark]) < rules.faint_evidence
    misaligned = max(stop.misfit[Output.BURST], stop.misfit[Output.VOICING]) > rules.most_misfit
    finding = Finding(
        "present",
        probability=min(evidence, 1.0),
        bounds={"duration": (-high, -low) if prevoiced else (low, high)},
        review=faint or unsure_of_sign or misaligned or high - low > calibration.review_widths["vot"],
    )
    return _verdict(finding, {"burst": burst, "prevoicing_onset" if prevoiced else "voicing_onset": voicing}, stop)


def record(token: Token, verdicts: Mapping[Measure, Verdict], rules: Decoding) -> Consonant:
    """In a window or a very long phone the measures were decoded apart. The burst that gives the VOT serves both."""
    landmarks: dict[Landmark, Moment] = {}
    findings = {}
    for measure in sorted(verdicts, key=lambda measure: measure != "vot"):
        finding, own = verdicts[measure]
        alone = Measurement(Consonant(token, own, {measure: finding}), measure)
        if token.is_window and _at_edge(alone, rules.window_edge):
            finding, own = refusal("it runs past the edge of the search window")
        elif (
            "burst" in landmarks and alone.release and abs(landmarks["burst"].time - alone.release) >= rules.same_burst
        ):
            finding = alone.without("closure").finding
        landmarks, findings[measure] = own | landmarks, finding
    return Consonant(token, landmarks, {measure: findings[measure] for measure in verdicts})


def _at_edge(measurement: Measurement, margin: float) -> bool:
    start, end, _ = measurement.token.phone
    times = (time for time in (measurement.start, measurement.end) if time is not None)
    return any(not start + margin < time < end - margin for time in times)


def _verdict(finding: Finding, found: Mapping[Landmark, Estimate | None], stop: Decoded) -> Verdict:
    landmarks = {name: _moment(where, stop) for name, where in found.items() if where}
    return Verdict(finding._replace(landmarks=(*landmarks,)), landmarks)


def _moment(where: Estimate, stop: Decoded) -> Moment:
    return Moment(*(round(stop.zero + time / 1000, 4) for time in (where.median, where.low, where.high)))


def _bounds(first: Estimate, last: Estimate, scale: float) -> tuple[float, float]:
    """Two landmarks' errors add in quadrature; `scale` was fitted on unseen speakers so that 90% fall inside."""
    length = last.median - first.median
    shorter = hypot(first.high - first.median, last.median - last.low)
    longer = hypot(first.median - first.low, last.high - last.median)
    return max(length - scale * shorter, 0) / 1000, (length + scale * longer) / 1000
