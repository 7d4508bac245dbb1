"""Finding stops in the network's scores, where no TextGrid says where they are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from autopreasp.detectors.chain import Scores
from autopreasp.detectors.default.outputs import Output
from autopreasp.records import Interval, Measure, Token

_HALF_WIDTH_MS, _APART_MS = 15, 40
_LEAST = {Output.CLOSURE: 0.35, Output.PREASPIRATED_CLOSURE: 0.65, Output.BURST: 0.3, Output.VOICING: 0.3}
_LONGEST_CLOSURE_MS, _LONGEST_LAG_MS, _UNSEEN_CLOSURE_MS = 320, 170, 60


def find_stops(scores: Scores, start: float, measures: Sequence[Measure]) -> list[Token]:
    """A stop is a closure after a sonorant, a burst before a vowel, or both. `start` is the first score's time."""
    tokens = []
    reached = 0
    for first, last, token in sorted(_stops(scores), key=lambda stop: stop[0]):
        first = max(first, reached)
        if last - first < 10:
            continue
        reached = last
        token = replace(token, phone=Interval(round(start + first / 1000, 4), round(start + last / 1000, 4)))
        wanted = {"preaspiration": token.after_sonorant, "vot": token.before_vowel}
        tokens += [replace(token, measure=measure) for measure in measures if wanted[measure]]
    return tokens


def _stops(scores: Scores) -> Iterator[tuple[int, int, Token]]:
    closures, aspirated, bursts, vowels = (_peaks(scores[landmark], least) for landmark, least in _LEAST.items())
    # [s] before a stop also looks like aspiration, unless the network was asked about running speech.
    plain = [t for t in closures if scores[Output.IS_PREASPIRATED, t] < -2 and not _between(aspirated, t - 80, t + 80)]
    closures = [time for time in sorted(aspirated + plain) if not _ends_a_release(scores, time, bursts)]
    stop = Token("preaspiration", Interval(0, 0), manner="stop")

    def vowel_after(burst: int) -> int | None:
        following = _between(vowels, burst, burst + _LONGEST_LAG_MS)
        return following[0] if following and not _between(closures + bursts, burst, following[0]) else None

    released = set()
    for closure, following in zip(closures, [*closures[1:], np.inf], strict=False):
        burst = next(iter(_between(bursts, closure + 8, min(closure + _LONGEST_CLOSURE_MS, following))), None)
        if burst is None and closure not in aspirated:
            continue  # a pause
        released.add(burst)
        vowel = None if burst is None else vowel_after(burst)
        end = vowel or (burst or closure + _UNSEEN_CLOSURE_MS) + 10
        yield closure - 10, min(end, scores.shape[1]), replace(stop, after_sonorant=True, before_vowel=bool(vowel))
    for burst in bursts:
        if burst not in released and (vowel := vowel_after(burst)):
            yield burst - _UNSEEN_CLOSURE_MS, vowel, replace(stop, before_vowel=True)


def _ends_a_release(scores: Scores, time: int, bursts: Sequence[int]) -> bool:
    """A release's noise also ends in silence, but no voice comes between it and its burst."""
    recent = _between(bursts, time - _LONGEST_CLOSURE_MS, time)
    voice = [Output.VOICING, Output.BREATHY_ONSET, Output.VOICELESS_ONSET]
    return bool(recent) and np.exp(scores[voice, recent[-1] : time]).sum() < 0.5


def _peaks(log_rates: Scores, least: float) -> list[int]:
    """The times around which the network counts at least `least` of a landmark."""
    counts = np.convolve(np.exp(log_rates), np.hanning(2 * _HALF_WIDTH_MS + 1) ** 0.25)[_HALF_WIDTH_MS:-_HALF_WIDTH_MS]
    candidates = np.flatnonzero(counts >= least)
    highest = sliding_window_view(np.pad(counts, _APART_MS), 2 * _APART_MS + 1)[candidates].max(axis=1)
    return candidates[counts[candidates] == highest].tolist()


def _between(times: Sequence[int], first: float, last: float) -> list[int]:
    return [time for time in times if first < time < last]
