"""Decoding one consonant: all its landmarks at once, so that its two measures cannot contradict each other."""

from dataclasses import dataclass, field

import numpy as np

from autopreasp.detectors.chain import IMPOSSIBLE, Estimate, Link, Scores, estimate, posteriors, sigmoid
from autopreasp.detectors.default import closure
from autopreasp.detectors.default.closure import Voicing
from autopreasp.detectors.default.decoding import Decoding
from autopreasp.detectors.default.hints import Hints
from autopreasp.detectors.default.outputs import INSIDES, Output
from autopreasp.features.murmur import murmur_level
from autopreasp.records import Audio, Measure, Token


@dataclass
class Decoded:
    """Times are in milliseconds from `zero`."""

    zero: float
    landmarks: dict[Output, Estimate] = field(default_factory=dict)  # the consonant's onset is under CLOSURE
    evidence: dict[Output, float] = field(default_factory=dict)  # how many such landmarks the network sees there
    odds: dict[Output, float] = field(default_factory=dict)  # as probabilities
    misfit: dict[Output, float] = field(default_factory=dict)  # how far it is from the aligner's guess, in nats
    voicing: Voicing | None = None  # before the burst, if the network hears voice
    no_closure: float = 0.0  # as a probability
    creak: float = 0.0  # the same, where the consonant begins


def decode(token: Token, measure: Measure, audio: Audio, scores: Scores, clock: Scores, rules: Decoding) -> Decoded:
    """`scores` is outputs by milliseconds, and `clock` holds each millisecond's time.

    A window says nothing of the sounds around it, so only there does `measure` choose the landmarks.
    """
    return _Decoder(Hints(token, measure, clock, rules), audio, scores).run()


class _Decoder:
    def __init__(self, hints: Hints, audio: Audio, scores: Scores) -> None:
        self.hints, self.audio, self.scores, self.rules = hints, audio, scores, hints.rules
        self.stop = Decoded(float(hints.clock[0]))

    def run(self) -> Decoded:
        hints, scores, rules, token = self.hints, self.scores, self.rules, self.hints.token
        closes = hints.measure == "preaspiration" if token.is_window else token.after_sonorant
        opens = hints.measure == "vot" if token.is_window else token.opens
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
        if "vot" not in token.measures:
            return self.stop
        if opens and len(scores) > Output.VOICE:
            self._closure(found[Output.BURST])
        elif opens:
            self._before_burst(found[Output.BURST])
        return self.stop

    def _onset_rate(self) -> Scores:
        """Stops are sometimes spirantised, and fricatives hardened, so the other kind of onset keeps a small share."""
        shares = {"fricative": (self.rules.hardened_fricative, 0.0), "": (0.0, 0.0)}
        closure, frication = shares.get(self.hints.token.manner, (0, self.rules.spirantised_stop))
        return np.logaddexp(self.scores[Output.CLOSURE] + closure, self.scores[Output.FRICATION] + frication)

    def _before_onset(self, onset: Scores) -> None:
        stop, scores = self.stop, self.scores
        for odds, shift in ((Output.IS_PREASPIRATED, self.rules.presence_log_odds), (Output.IS_BREATHY, 0)):
            stop.odds[odds] = float(onset @ sigmoid(scores[odds] + shift))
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

    def _closure(self, burst: Scores) -> None:
        stop, scores, rules, token = self.stop, self.scores, self.rules, self.hints.token
        release, onset = round(stop.landmarks[Output.BURST].median), stop.landmarks.get(Output.CLOSURE)
        start, end = self.hints.clock.searchsorted(token.phone[:2]).tolist()
        if token.after_sonorant and end > start:
            # A mouth that shuts for a moment has made a closure.
            stop.no_closure = float(
                np.sort(sigmoid(scores[Output.NO_CLOSURE, start:end]))[: rules.shortest_voice_ms].mean()
            )
        if token.after_sonorant and not token.after_consonant and len(scores) > Output.CREAK:
            beside = scores[Output.CREAK, max(start - rules.creak_beside_ms, 0) : start + rules.creak_beside_ms]
            stop.creak = float(sigmoid(np.sort(beside)[-rules.shortest_creak_ms :]).mean()) if len(beside) else 0.0
        heard = onset is not None and stop.evidence[Output.CLOSURE] >= rules.least_onset
        if onset and heard:
            first = min(round(onset.median), release - 1)
        elif token.previous:
            first = start if start < release - rules.shortest_prevoicing_ms else release - rules.usual_closure_ms
        else:
            first = max(release - rules.longest_prevoicing_ms, start if token.is_window else 0)
        first, has_closure = max(first, 0), bool(heard or token.previous)
        if has_closure:
            levels = murmur_level(self.audio, self.hints.clock) if token.after_sonorant else None
            stop.voicing = closure.in_closure(scores, first, release, rules, levels)
        else:
            stop.voicing = closure.after_pause(scores, first, release, rules)
        aspirated = stop.landmarks[Output.VOICING].median - release > rules.aspirated_lag_ms
        if aspirated and not heard and token.previous and stop.voicing.start == first:
            # With no closure heard, that voice is more likely the sound before it, put there by a wrong alignment.
            stop.voicing = Voicing(None, rules.aspirated_doubt, first)
        if (lead := stop.voicing.start) is None:
            return
        if lead == first and has_closure:
            unheard = Estimate(lead - rules.unheard_onset_ms, lead, lead + rules.unheard_onset_ms)
            stop.landmarks[Output.PREVOICING], stop.evidence[Output.PREVOICING] = (
                onset if onset and heard else unheard,
                1,
            )
            return
        # The landmark's own output places it more exactly than the edge of the voice does.
        clock = np.arange(len(burst))
        near = np.where(clock < release - 1, -0.5 * np.square((clock - lead) / rules.near_ms), IMPOSSIBLE)
        near[: stop.voicing.bleed_end] = IMPOSSIBLE
        weights = np.maximum(scores[Output.PREVOICING], rules.unseen_log_rate) + near
        self._record(Output.PREVOICING, estimate(posteriors([Link(weights)])[0]), scores[Output.PREVOICING])

    def _before_burst(self, burst: Scores) -> None:
        """For a network of format 1, which knows prevoicing only by its onset."""
        stop, scores, rules = self.stop, self.scores, self.rules
        probability = stop.odds[Output.IS_PREVOICED] = float(burst @ sigmoid(scores[Output.IS_PREVOICED]))
        if probability < 0.5:
            return
        onset = scores[Output.PREVOICING] + self.hints.inside_window()
        if shut := stop.landmarks.get(Output.CLOSURE):
            # Voice that never stops counts from the start of the closure.
            onset[: int(shut.median) + 1] = IMPOSSIBLE
            onset[min(int(shut.median) + 1, len(onset) - 1)] = np.log(rules.unbroken_voice_rate)
        links = [Link(onset), Link(np.log(burst), rules.shortest_span_ms, self._inside("prevoicing"))]
        where = estimate(posteriors(links)[0])
        self._record(Output.PREVOICING, where, scores[Output.PREVOICING])
        # Voice left over from an earlier vowel often lingers faintly. It has no onset, and only counts if it is clear.
        unbroken = shut and where.median < shut.median + 2 and probability > rules.unbroken_voice_probability
        out_of_silence = not shut and where.median > rules.silence_ms
        least = rules.least_prevoicing_evidence_in_silence if out_of_silence else rules.least_prevoicing_evidence
        if stop.evidence[Output.PREVOICING] < least and not unbroken:
            del stop.landmarks[Output.PREVOICING]

    def _record(self, landmark: Output, where: Estimate, log_rates: Scores) -> None:
        self.stop.landmarks[landmark] = where
        middle, near = round(where.median), self.rules.near_ms
        self.stop.evidence[landmark] = float(np.exp(log_rates[max(middle - near, 0) : middle + near]).sum())

    def _inside(self, span: str) -> Scores:
        return getattr(self.rules, f"inside_{span}") * np.minimum(self.scores[INSIDES[span]], 0)
