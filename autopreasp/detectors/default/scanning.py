"""Finding stops in the network's scores, where no TextGrid says where they are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from autopreasp.detectors.chain import Scores
from autopreasp.detectors.default.decoding import Decoding
from autopreasp.detectors.default.outputs import Output
from autopreasp.records import Interval, Measure, Token


def find_stops(scores: Scores, start: float, measures: Sequence[Measure], rules: Decoding) -> list[Token]:
    """A stop is a closure after a sonorant, a burst before a vowel, or both. `start` is the first score's time."""
    tokens = []
    reached = 0
    for first, last, token in sorted(_stops(scores, rules), key=lambda stop: stop[0]):
        first = max(first, reached)
        if last - first < rules.scan_margin_ms or not _beside_voice(scores, (first + last) // 2, rules):
            continue
        reached = last
        phone = Interval(round(start + first / 1000, 4), round(start + last / 1000, 4))
        possible = {"preaspiration": token.after_sonorant, "vot": token.before_vowel}
        if wanted := tuple(measure for measure in measures if possible[measure]):
            tokens.append(replace(token, measures=wanted, phone=phone))
    return tokens


def _stops(scores: Scores, rules: Decoding) -> Iterator[tuple[int, int, Token]]:
    closures = _peaks(scores[Output.CLOSURE], rules.scan_least_closure, rules)
    aspirated = _peaks(scores[Output.PREASPIRATED_CLOSURE], rules.scan_least_preaspirated_closure, rules)
    bursts = _peaks(scores[Output.BURST], rules.scan_least_burst, rules)
    vowels = _peaks(scores[Output.VOICING], rules.scan_least_voicing, rules)
    near, longest, margin = rules.scan_same_stop_ms, rules.scan_longest_closure_ms, rules.scan_margin_ms
    # [s] before a stop also looks like aspiration, unless the network was asked about running speech.
    plain = [time for time in closures if scores[Output.IS_PREASPIRATED, time] < rules.scan_plain_log_odds]
    plain = [time for time in plain if not _between(aspirated, time - near, time + near)]
    closures = [
        t for t in sorted(aspirated + plain) if not _ends_a_release(scores, t, _between(bursts, t - longest, t))
    ]
    stop = Token((), Interval(0, 0), manner="stop")

    def vowel_after(burst: int) -> int | None:
        following = _between(vowels, burst, burst + rules.scan_longest_lag_ms)
        return following[0] if following and not _between(closures + bursts, burst, following[0]) else None

    released = set()
    for closure, following in zip(closures, [*closures[1:], np.inf], strict=False):
        earliest, latest = closure + rules.scan_shortest_closure_ms, min(closure + longest, following)
        burst = next(iter(_between(bursts, earliest, latest)), None)
        if burst is None and closure not in aspirated:
            continue  # a pause
        released.add(burst)
        vowel = None if burst is None else vowel_after(burst)
        end = vowel or (burst or closure + rules.scan_unseen_closure_ms) + margin
        yield closure - margin, min(end, scores.shape[1]), replace(stop, after_sonorant=True, before_vowel=bool(vowel))
    for burst in bursts:
        if burst not in released and (vowel := vowel_after(burst)):
            yield burst - rules.scan_unseen_closure_ms, vowel, replace(stop, before_vowel=True)


def _beside_voice(scores: Scores, time: int, rules: Decoding) -> bool:
    """Drums and short notes can pass for stops, but not for a voice."""
    if len(scores) <= Output.VOICE:
        return True
    near = scores[Output.VOICE, max(time - rules.scan_voice_within_ms, 0) : time + rules.scan_voice_within_ms]
    return bool(np.sort(near)[-rules.scan_voice_ms :].mean() >= rules.scan_least_voice)


def _ends_a_release(scores: Scores, time: int, recent_bursts: Sequence[int]) -> bool:
    """A release's noise also ends in silence, but no voice comes between it and its burst."""
    voice = [Output.VOICING, Output.BREATHY_ONSET, Output.VOICELESS_ONSET]
    return bool(recent_bursts) and np.exp(scores[voice, recent_bursts[-1] : time]).sum() < 0.5


def _peaks(log_rates: Scores, least: float, rules: Decoding) -> list[int]:
    """The times around which the network counts at least `least` of a landmark."""
    half, apart = rules.scan_half_width_ms, rules.scan_apart_ms
    counts = np.convolve(np.exp(log_rates), np.hanning(2 * half + 1) ** 0.25)[half:-half]
    candidates = np.flatnonzero(counts >= least)
    highest = sliding_window_view(np.pad(counts, apart), 2 * apart + 1)[candidates].max(axis=1)
    return candidates[counts[candidates] == highest].tolist()


def _between(times: Sequence[int], first: float, last: float) -> list[int]:
    return [time for time in times if first < time < last]
