"""Decoding one consonant: all its landmarks at once, so that its two measures cannot contradict each other."""

from dataclasses import dataclass, field

import numpy as np

from autopreasp.detectors.chain import IMPOSSIBLE, Estimate, Link, Scores, estimate, posteriors
from autopreasp.detectors.default import hints
from autopreasp.detectors.default.outputs import Output
from autopreasp.records import Token

SHORTEST_MS = 3
# How much a millisecond that does not look like a span's inside counts against it: little, since neighbouring
# milliseconds say the same thing.
_INSIDE_WEIGHTS = {
    Output.IN_BREATHY: 0.04,
    Output.IN_VOICELESS: 0.015,
    Output.IN_CLOSURE: 0.015,
    Output.IN_LAG: 0.01,
    Output.IN_PREVOICING: 0.04,
}
_UNSEEN = -11.0  # log rate of a landmark that leaves no trace, such as the burst of an unreleased stop
_NEAR_MS = 20
_LEAST_ONSET, _SILENCE_MS = 0.25, 60


@dataclass
class Stop:
    """Times are in milliseconds from the start of the scores."""

    landmarks: dict[Output, Estimate] = field(default_factory=dict)  # the consonant's onset is under CLOSURE
    evidence: dict[Output, float] = field(default_factory=dict)  # how many such landmarks the network sees there
    odds: dict[Output, float] = field(default_factory=dict)  # as probabilities
    misfit: dict[Output, float] = field(default_factory=dict)  # how far it is from the aligner's guess, in nats


def decode(token: Token, scores: Scores, clock: Scores) -> Stop:
    """`scores` is outputs by milliseconds, and `clock` holds each millisecond's time."""
    stop = Stop()
    steps: dict[Output, tuple[Scores, Scores, Output | None]] = {}  # rate, hint, and the span that leads there
    if token.after_sonorant:
        steps[Output.CLOSURE] = _onset_rate(token, scores), hints.onset_hint(token, clock), None
    if token.manner != "fricative":
        steps[Output.BURST] = scores[Output.BURST], hints.burst_hint(token, clock), Output.IN_CLOSURE
    if token.before_vowel:
        steps[Output.VOICING] = scores[Output.VOICING], hints.voicing_hint(token, clock), Output.IN_LAG
    links = [
        Link(np.maximum(rate, _UNSEEN) + hint, SHORTEST_MS, None if span is None else _inside(scores, span))
        for rate, hint, span in steps.values()
    ]
    found = dict(zip(steps, posteriors(links), strict=True))
    for landmark, (rate, hint, _) in steps.items():
        _record(stop, landmark, estimate(found[landmark]), rate)
        stop.misfit[landmark] = -float(hint[round(stop.landmarks[landmark].median)])
    if token.after_sonorant:
        _before_onset(stop, token, scores, clock, found[Output.CLOSURE])
    if token.before_vowel:
        _before_burst(stop, token, scores, clock, found[Output.BURST])
    return stop


def _onset_rate(token: Token, scores: Scores) -> Scores:
    """Stops are sometimes spirantised, and fricatives hardened, so the other kind of onset keeps a small share."""
    closure, frication = {"fricative": (-4, 0), "": (0, 0)}.get(token.manner, (0, -5))
    return np.logaddexp(scores[Output.CLOSURE] + closure, scores[Output.FRICATION] + frication)


def _before_onset(stop: Stop, token: Token, scores: Scores, clock: Scores, onset: Scores) -> None:
    for odds in (Output.IS_PREASPIRATED, Output.IS_BREATHY):
        stop.odds[odds] = float(onset @ _sigmoid(scores[odds]))
    end = min(int(stop.landmarks[Output.CLOSURE].high) + 3 * _NEAR_MS, len(clock))
    scores, window = scores[:, :end], hints.inside_window(token, clock[:end])
    links = {Output.BREATHY_ONSET: Link(scores[Output.BREATHY_ONSET])}
    last = Link(np.log(onset[:end]), SHORTEST_MS, _inside(scores, Output.IN_BREATHY))
    if stop.odds[Output.IS_PREASPIRATED] >= 0.5:
        links[Output.VOICELESS_ONSET] = last._replace(scores=scores[Output.VOICELESS_ONSET] + window)
        last = last._replace(inside=_inside(scores, Output.IN_VOICELESS))
    links[Output.CLOSURE] = last
    for landmark, posterior in zip(links, posteriors(list(links.values())), strict=True):
        if landmark == Output.CLOSURE:
            stop.landmarks[landmark] = estimate(posterior) if len(links) > 2 else stop.landmarks[landmark]
        else:
            _record(stop, landmark, estimate(posterior), scores[landmark])


def _before_burst(stop: Stop, token: Token, scores: Scores, clock: Scores, burst: Scores) -> None:
    stop.odds[Output.IS_PREVOICED] = float(burst @ _sigmoid(scores[Output.IS_PREVOICED]))
    if stop.odds[Output.IS_PREVOICED] < 0.5:
        return
    onset = scores[Output.PREVOICING] + hints.inside_window(token, clock)
    if closure := stop.landmarks.get(Output.CLOSURE):
        # Voice that never stops counts from the start of the closure.
        onset[: int(closure.median) + 1] = IMPOSSIBLE
        onset[min(int(closure.median) + 1, len(onset) - 1)] = np.log(0.1)
    links = [Link(onset), Link(np.log(burst), SHORTEST_MS, _inside(scores, Output.IN_PREVOICING))]
    where = estimate(posteriors(links)[0])
    _record(stop, Output.PREVOICING, where, scores[Output.PREVOICING])
    # Voice left over from an earlier vowel often lingers faintly. It has no onset, and only counts if it is clear.
    unbroken = closure and where.median < closure.median + 2 and stop.odds[Output.IS_PREVOICED] > 0.9
    out_of_silence = not closure and where.median > _SILENCE_MS
    if stop.evidence[Output.PREVOICING] < _LEAST_ONSET / (8 if out_of_silence else 1) and not unbroken:
        del stop.landmarks[Output.PREVOICING]


def _record(stop: Stop, landmark: Output, where: Estimate, log_rates: Scores) -> None:
    stop.landmarks[landmark] = where
    near = slice(max(round(where.median) - _NEAR_MS, 0), round(where.median) + _NEAR_MS)
    stop.evidence[landmark] = float(np.exp(log_rates[near]).sum())


def _inside(scores: Scores, span: Output) -> Scores:
    return _INSIDE_WEIGHTS[span] * np.minimum(scores[span], 0)


def _sigmoid(log_odds: Scores) -> Scores:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
