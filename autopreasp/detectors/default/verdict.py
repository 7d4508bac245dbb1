"""From a decoded consonant to its record: statuses, times, 90% intervals, and whether to look."""

from collections.abc import Mapping
from math import hypot, inf, log
from typing import NamedTuple

import numpy as np

from autopreasp.detectors.chain import Estimate
from autopreasp.detectors.default.calibration import Calibration, Signs
from autopreasp.detectors.default.decoding import Decoding
from autopreasp.detectors.default.outputs import Output
from autopreasp.detectors.default.stop import Decoded
from autopreasp.records import Consonant, Finding, Landmark, Measure, Measurement, Moment, Realisation, Token


class Verdict(NamedTuple):
    finding: Finding
    landmarks: dict[Landmark, Moment]
    signs: Signs | None = None

    def alone(self, token: Token, measure: Measure) -> Measurement:
        """As it stands before `record` joins it with the token's other measure."""
        return Measurement(Consonant(token, self.landmarks, {measure: self.finding}), measure)


_UNDECIDED = {
    "preaspiration": "it is unclear whether there is any",
    "vot": "it is unclear whether the closure is voiced",
}
_SIGNS = ("a boundary is unclear", "a landmark is faint", "it lies far from its place on the phone tier")
_NARROW = 0.01  # seconds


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
    faintest = min(stop.evidence[Output.CLOSURE], stop.evidence.get(Output.VOICELESS_ONSET, 1))
    signs = signs_of(bounds.get("duration"), faintest, stop.misfit[Output.CLOSURE])
    finding = Finding(
        "present" if present else "absent",
        reason="breathy only" if breathy and not present else "",
        probability=probability,
        bounds=bounds,
        realisation="" if not present else "devoiced sonorant" if token.after_consonant else "pre-aspiration",
    )
    finding = _doubted(finding, "preaspiration", min(probability, 1 - probability), signs, calibration)
    found: dict[Landmark, Estimate | None] = {
        "breathy_onset": breathy,
        "voiceless_onset": start,
        "consonant_onset": end,
        "burst": release,
    }
    return _verdict(finding, found, stop, signs)


def vot(token: Token, stop: Decoded, rules: Decoding, calibration: Calibration) -> Verdict:
    if unburst := _without_burst(token, stop, rules):
        realisation, reason, doubt = unburst
        review = doubt > calibration.review_above
        return Verdict(Finding("unmeasurable", reason, review=review, doubt=doubt, realisation=realisation), {})
    evidence, burst = stop.evidence[Output.BURST], stop.landmarks[Output.BURST]
    lead, lag = stop.landmarks.get(Output.PREVOICING), stop.landmarks[Output.VOICING]
    if not lead and stop.evidence[Output.VOICING] < rules.least_trace:
        return refusal("no onset of voicing was found")
    shift = float(np.interp(lag.median - burst.median, rules.long_lag_ms, (0, calibration.long_lag_shift_ms)))
    lag = Estimate(*(time + shift for time in lag))
    low, high = _bounds(*((lead, burst) if lead else (burst, lag)), calibration.interval_scales["vot"])
    found: dict[Landmark, Estimate | None] = {"burst": burst, "prevoicing_onset": lead}
    found["voicing_onset"] = lag if stop.evidence[Output.VOICING] >= rules.least_trace else None
    finding = Finding(
        "present",
        probability=min(evidence, 1.0),
        bounds={"duration": (-high, -low) if lead else (low, high)},
        realisation="full",
    )
    faintest = min(evidence, stop.evidence[Output.PREVOICING if lead else Output.VOICING])
    signs = signs_of((low, high), faintest, max(stop.misfit[Output.BURST], stop.misfit[Output.VOICING]))
    if (voicing := stop.voicing) is None:
        undecided = abs(stop.odds[Output.IS_PREVOICED] - bool(lead))
        return _verdict(_doubted(finding, "vot", undecided, signs, calibration), found, stop, signs)

    finding = finding._replace(voiced_share=voicing.share, voicing_shape=voicing.shape)
    onset = stop.landmarks.get(Output.CLOSURE)
    if (
        onset
        and stop.evidence[Output.CLOSURE] >= rules.least_onset
        and token.phone.end - token.phone.start <= rules.longest_phone
    ):
        silence_end = lead or burst
        silence = float(np.clip(voicing.bleed_end, onset.median, silence_end.median))
        silence_onset = (
            onset if silence - onset.median < 1 else silence_end if silence_end.median - silence < 1 else None
        )
        found |= {"consonant_onset": onset, "silence_end": silence_end}
        found["silence_onset"] = silence_onset or Estimate(silence, silence, silence)
        finding = finding._replace(
            bounds={**finding.bounds, "closure": _bounds(onset, burst, calibration.interval_scales["closure"])}
        )
    # Where voice plainly runs on to the burst, its gradual start is nothing that a person could place better.
    aspirated = (
        lead
        and found["voicing_onset"]
        and lag.median - burst.median > rules.aspirated_lag_ms
        and voicing.shape == "bleed"
    )
    undecided = max(voicing.doubt, rules.aspirated_doubt if aspirated else 0)
    plain = lead and undecided < calibration.review_above / 2 and voicing.shape in ("full", "bleed", "lead")
    return _verdict(
        _doubted(finding, "vot", undecided, Signs(0, 0, signs.misfit) if plain else signs, calibration),
        found,
        stop,
        signs,
    )


def _without_burst(token: Token, stop: Decoded, rules: Decoding) -> tuple[Realisation, str, float] | None:
    """What it is instead of a released stop, the reason that it has no VOT, and the doubt of that."""
    burst, lead = stop.landmarks[Output.BURST], stop.landmarks.get(Output.PREVOICING)
    # The nearest burst beyond its neighbours is another stop's.
    earliest, latest = token.previous.start if token.previous else -inf, token.next.end if token.next else inf
    released = stop.evidence[Output.BURST] >= rules.least_burst and earliest < _moment(burst, stop).time < latest
    is_open = stop.no_closure > rules.no_closure_probability
    abrupt = token.position == "final" and stop.landmarks[Output.VOICING].median - burst.median < rules.glottal_lag_ms
    if stop.creak > 0.5 and (is_open or not released or abrupt):
        return "glottal", "it has creak and no burst of its own, as in a glottal stop", 1 - stop.creak
    voiced = token.after_sonorant and not token.after_consonant and stop.voicing and stop.voicing.shape == "full"
    shut = min(stop.evidence.get(Output.CLOSURE, 0), 1)
    brief = lead and burst.median - lead.median < rules.longest_flap_ms
    edges = shut * stop.evidence[Output.BURST]
    if is_open or (voiced and (brief or edges < rules.least_voiced_stop)):
        return "no closure", "it has no closure, as in a spirant or flap", min(1 - stop.no_closure, edges)
    return None if released else ("unreleased" if shut > 0.5 else "", "no burst was found", 1 - shut / 2)


def signs_of(bounds: tuple[float, float] | None, evidence: float, misfit: float) -> Signs:
    width = log(max(bounds[1] - bounds[0], _NARROW / 10) / _NARROW) if bounds else 0
    return Signs(width, -log(min(max(evidence, 1e-3), 1)), misfit)


def _doubted(finding: Finding, measure: Measure, undecided: float, signs: Signs, calibration: Calibration) -> Finding:
    """`undecided` is the probability that the status or the sign is wrong."""
    error, worst = calibration.error(measure, signs)
    doubt = 1 - (1 - undecided) * (1 - error)
    if doubt <= calibration.review_above:
        return finding._replace(doubt=doubt)
    return finding._replace(
        doubt=doubt, review=True, review_reason=_UNDECIDED[measure] if undecided > error else _SIGNS[worst]
    )


def record(token: Token, verdicts: Mapping[Measure, Verdict], rules: Decoding) -> Consonant:
    """In a window or a very long phone the measures were decoded apart. The burst that gives the VOT serves both."""
    landmarks: dict[Landmark, Moment] = {}
    findings = {}
    for measure in sorted(verdicts, key=lambda measure: measure != "vot"):
        finding, own, _ = verdicts[measure]
        alone = verdicts[measure].alone(token, measure)
        if token.is_window and _at_edge(alone, rules.window_edge):
            finding, own, _ = refusal("it runs past the edge of the search window")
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


def _verdict(finding: Finding, found: Mapping[Landmark, Estimate | None], stop: Decoded, signs: Signs) -> Verdict:
    landmarks = {name: _moment(where, stop) for name, where in found.items() if where}
    return Verdict(finding._replace(landmarks=(*landmarks,)), landmarks, signs)


def _moment(where: Estimate, stop: Decoded) -> Moment:
    return Moment(*(round(stop.zero + time / 1000, 4) for time in (where.median, where.low, where.high)))


def _bounds(first: Estimate, last: Estimate, scale: float) -> tuple[float, float]:
    """Two landmarks' errors add in quadrature; `scale` was fitted on unseen speakers so that 90% fall inside."""
    length = last.median - first.median
    shorter = hypot(first.high - first.median, last.median - last.low)
    longer = hypot(first.median - first.low, last.high - last.median)
    return max(length - scale * shorter, 0) / 1000, (length + scale * longer) / 1000
