"""What an aligner's interval says about where a consonant's landmarks lie: little nearby, and much far away."""

import numpy as np

from autopreasp.detectors.chain import IMPOSSIBLE, Scores
from autopreasp.records import Token

LONGEST_PHONE = 0.6  # seconds; of a longer interval only the edge beside the vowel is searched
_TAIL = 1.5


def search_window(token: Token) -> tuple[float, float]:
    start, end = token.phone.start, token.phone.end
    if token.is_window:
        return start, end + (0.25 if token.measure == "preaspiration" else 0)  # the release may lie outside
    if token.measure == "vot" and (end - start > LONGEST_PHONE or not token.after_sonorant):
        reach = 0.15 if token.previous else 0.38  # after a pause there is no rival stop to mistake for this one
        return max(start, end - 0.3) - reach, end + 0.18
    last = min(end, start + LONGEST_PHONE) + 0.2
    if token.manner == "fricative":
        last = min(last, start + 0.3)
    elif token.next is None:  # before a pause, aligners often take the closure for the pause
        last = max(last, start + 0.42)
    return start - 0.4, last


def _outside(clock: Scores, first: float, last: float, before: float, after: float) -> Scores:
    """No cost between two times, and at first one nat for every `before` or `after` seconds beyond them.

    The cost levels off, because one alignment in a hundred is wrong by a whole syllable.
    """
    excess = np.maximum(np.maximum((first - clock) / before, (clock - last) / after), 0)
    return -_TAIL * np.log1p(excess / _TAIL)


def inside_window(token: Token, clock: Scores) -> Scores:
    if not token.is_window:
        return np.zeros(len(clock))
    return np.where((clock >= token.phone.start) & (clock <= token.phone.end), 0.0, IMPOSSIBLE)


def onset_hint(token: Token, clock: Scores) -> Scores:
    """Pre-aspiration may have been given to the vowel or to the consonant, so the onset can be anywhere in it."""
    if token.is_window:
        return inside_window(token, clock)
    start, end = token.phone.start, token.phone.end
    if token.manner == "fricative":
        end = min(end, start + 0.15)
    hint = _outside(clock, start - 0.02, end - 0.02, 0.03, 0.02)
    if token.previous:  # earlier than the vowel, it would be another consonant's onset
        hint += _outside(clock, token.previous.start + 0.02, np.inf, 0.1, 1)
    return hint


def burst_hint(token: Token, clock: Scores) -> Scores:
    if token.is_window:
        return inside_window(token, clock) if token.measure == "vot" else np.zeros(len(clock))
    start, end = token.phone.start, token.phone.end
    if token.before_vowel:
        return _outside(clock, max(start, end - 0.15), end + 0.01, 0.03, 0.025)
    return _outside(clock, start + 0.02, end + 0.03, 0.04, 0.2 if token.next is None else 0.02)


def voicing_hint(token: Token, clock: Scores) -> Scores:
    if token.is_window:
        return inside_window(token, clock)
    return _outside(clock, token.phone.end - 0.03, token.phone.end + 0.06, 0.03, 0.06)
