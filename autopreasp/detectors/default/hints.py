"""What an aligner's interval says about where a consonant's landmarks lie: little nearby, and much far away."""

import numpy as np

from autopreasp.detectors.chain import IMPOSSIBLE, Scores
from autopreasp.detectors.default.decoding import Decoding, Hint
from autopreasp.records import Measure, Token


def search_window(token: Token, measure: Measure, rules: Decoding) -> tuple[float, float]:
    start, end = token.phone.start, token.phone.end
    if token.is_window:
        return start, end + (rules.release_after_window if measure == "preaspiration" else 0)
    if measure == "vot" and (end - start > rules.longest_phone or not token.after_sonorant):
        reach = rules.before_vot if token.previous else rules.before_vot_after_pause
        return max(start, end - rules.longest_vot_phone) - reach, end + rules.after_vot
    last = min(end, start + rules.longest_phone) + rules.after_phone
    if token.manner == "fricative":
        last = min(last, start + rules.into_fricative)
    elif token.next is None:
        last = max(last, start + rules.before_pause)
    return start - rules.before_phone, last


class Hints:
    """The log weight of each landmark of a token at each time of `clock`."""

    def __init__(self, token: Token, measure: Measure, clock: Scores, rules: Decoding) -> None:
        self.token, self.measure, self.clock, self.rules = token, measure, clock, rules

    def _outside(self, first: float, last: float, hint: Hint) -> Scores:
        opens, closes, early, late = hint
        excess = np.maximum(np.maximum((first + opens - self.clock) / early, (self.clock - (last + closes)) / late), 0)
        return -self.rules.hint_tail * np.log1p(excess / self.rules.hint_tail)

    def inside_window(self) -> Scores:
        start, end, _ = self.token.phone
        if not self.token.is_window:
            return np.zeros(len(self.clock))
        return np.where((self.clock >= start) & (self.clock <= end), 0.0, IMPOSSIBLE)

    def onset(self) -> Scores:
        """Pre-aspiration may have been given to the vowel or to the consonant, so the onset can be anywhere in it."""
        token, rules = self.token, self.rules
        if token.is_window:
            return self.inside_window()
        start, end, _ = token.phone
        if token.manner == "fricative":
            end = min(end, start + rules.onset_into_fricative)
        hint = self._outside(start, end, rules.onset_hint)
        if token.previous:  # earlier than the vowel, it would be another consonant's onset
            hint += self._outside(token.previous.start, np.inf, rules.onset_in_vowel_hint)
        return hint

    def burst(self) -> Scores:
        token, rules = self.token, self.rules
        if token.is_window:
            return self.inside_window() if self.measure == "vot" else np.zeros(len(self.clock))
        start, end, _ = token.phone
        if token.opens:
            hint = Hint(*rules.burst_before_vowel_hint)
            return self._outside(max(start - hint.opens, end), end, hint)
        hint = Hint(*rules.burst_hint)
        return self._outside(start, end, hint if token.next else hint._replace(late=rules.late_burst_before_pause))

    def voicing(self) -> Scores:
        end = self.token.phone.end
        return self.inside_window() if self.token.is_window else self._outside(end, end, self.rules.voicing_hint)
