"""Decoding one consonant: all its landmarks at once, so that its two measures cannot contradict each other."""

from dataclasses import dataclass, field

import numpy as np

from autopreasp.detectors.chain import IMPOSSIBLE, Estimate, Link, Scores, estimate, posteriors
from autopreasp.detectors.default.decoding import Decoding
from autopreasp.detectors.default.hints import Hints
from autopreasp.detectors.default.outputs import INSIDES, Output
from autopreasp.records import Measure, Token


@dataclass
class Decoded:
    """Times are in milliseconds from `zero`."""

    zero: float
    landmarks: dict[Output, Estimate] = field(default_factory=dict)  # the consonant's onset is under CLOSURE
    evidence: dict[Output, float] = field(default_factory=dict)  # how many such landmarks the network sees there
    odds: dict[Output, float] = field(default_factory=dict)  # as probabilities
    misfit: dict[Output, float] = field(default_factory=dict)  # how far it is from the aligner's guess, in nats


def decode(token: Token, measure: Measure, scores: Scores, clock: Scores, rules: Decoding) -> Decoded:
    """`scores` is outputs by milliseconds, and `clock` holds each millisecond's time.

    A window says nothing of the sounds around it, so only there does `measure` choose the landmarks.
    """
    return _Decoder(Hints(token, measure, clock, rules), scores).run()


class _Decoder:
    def __init__(self, hints: Hints, scores: Scores) -> None:
        self.hints, self.scores, self.rules = hints, scores, hints.rules
        self.stop = Decoded(float(hints.clock[0]))

    def run(self) -> Decoded:
        hints, scores, rules, token = self.hints, self.scores, self.rules, self.hints.token
        closes = hints.measure == "preaspiration" if token.is_window else token.after_sonorant
        opens = hints.measure == "vot" if token.is_window else token.before_vowel
        steps: dict[Output, tuple[Scores, Scores, Scores | None]] = {}  # rate, hint, and the span that leads there
        if closes:
            steps[Output.CLOSURE] = self._onset_rate(), hints.onset(), None
        if token.manner != "fricative" or opens:
            steps[Output.BURST] = scores[Output.BURST], hints.burst(), self._inside("closure")
        if opens:
            steps[Output.VOICING] = scores[Output.VOICING], hints.voicing(), self._inside("lag")
        links = [
            Link(np.maximum(rate, rules.unseen_log_rate) + hint, rules.shortest_span_ms, inside)
            for rate, hint, inside in steps.values()
        ]
        found = dict(zip(steps, posteriors(links), strict=True))
        for landmark, (rate, hint, _) in steps.items():
            self._record(landmark, estimate(found[landmark]), rate)
            self.stop.misfit[landmark] = -float(hint[round(self.stop.landmarks[landmark].median)])
        if closes:
            self._before_onset(found[Output.CLOSURE])
        if opens:
            self._before_burst(found[Output.BURST])
        return self.stop

    def _onset_rate(self) -> Scores:
        """Stops are sometimes spirantised, and fricatives hardened, so the other kind of onset keeps a small share."""
        shares = {"fricative": (self.rules.hardened_fricative, 0.0), "": (0.0, 0.0)}
        closure, frication = shares.get(self.hints.token.manner, (0, self.rules.spirantised_stop))
        return np.logaddexp(self.scores[Output.CLOSURE] + closure, self.scores[Output.FRICATION] + frication)

    def _before_onset(self, onset: Scores) -> None:
        stop, scores = self.stop, self.scores
        for odds in (Output.IS_PREASPIRATED, Output.IS_BREATHY):
            stop.odds[odds] = float(onset @ _sigmoid(scores[odds]))
        end = min(int(stop.landmarks[Output.CLOSURE].high) + 3 * self.rules.near_ms, len(onset))
        links = {Output.BREATHY_ONSET: Link(scores[Output.BREATHY_ONSET, :end])}
        last = Link(np.log(onset[:end]), self.rules.shortest_span_ms, self._inside("breathy")[:end])
        if stop.odds[Output.IS_PREASPIRATED] >= 0.5:
            voiceless = scores[Output.VOICELESS_ONSET] + self.hints.inside_window()
            links[Output.VOICELESS_ONSET] = last._replace(scores=voiceless[:end])
            last = last._replace(inside=self._inside("preaspiration")[:end])
        links[Output.CLOSURE] = last
        for landmark, posterior in zip(links, posteriors(list(links.values())), strict=True):
            if landmark != Output.CLOSURE:
                self._record(landmark, estimate(posterior), scores[landmark, :end])
            elif Output.VOICELESS_ONSET in links:
                stop.landmarks[landmark] = estimate(posterior)

    def _before_burst(self, burst: Scores) -> None:
        stop, scores, rules = self.stop, self.scores, self.rules
        probability = stop.odds[Output.IS_PREVOICED] = float(burst @ _sigmoid(scores[Output.IS_PREVOICED]))
        if probability < 0.5:
            return
        onset = scores[Output.PREVOICING] + self.hints.inside_window()
        if closure := stop.landmarks.get(Output.CLOSURE):
            # Voice that never stops counts from the start of the closure.
            onset[: int(closure.median) + 1] = IMPOSSIBLE
            onset[min(int(closure.median) + 1, len(onset) - 1)] = np.log(rules.unbroken_voice_rate)
        links = [Link(onset), Link(np.log(burst), rules.shortest_span_ms, self._inside("prevoicing"))]
        where = estimate(posteriors(links)[0])
        self._record(Output.PREVOICING, where, scores[Output.PREVOICING])
        # Voice left over from an earlier vowel often lingers faintly. It has no onset, and only counts if it is clear.
        unbroken = closure and where.median < closure.median + 2 and probability > rules.unbroken_voice_probability
        out_of_silence = not closure and where.median > rules.silence_ms
        least = rules.least_prevoicing_evidence_in_silence if out_of_silence else rules.least_prevoicing_evidence
        if stop.evidence[Output.PREVOICING] < least and not unbroken:
            del stop.landmarks[Output.PREVOICING]

    def _record(self, landmark: Output, where: Estimate, log_rates: Scores) -> None:
        self.stop.landmarks[landmark] = where
        middle, near = round(where.median), self.rules.near_ms
        self.stop.evidence[landmark] = float(np.exp(log_rates[max(middle - near, 0) : middle + near]).sum())

    def _inside(self, span: str) -> Scores:
        return getattr(self.rules, f"inside_{span}") * np.minimum(self.scores[INSIDES[span]], 0)


def _sigmoid(log_odds: Scores) -> Scores:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
