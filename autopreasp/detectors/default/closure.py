"""Where there is voice before a burst, and so which sign the VOT has (Abramson and Whalen 2017)."""

from typing import NamedTuple

import numpy as np

from autopreasp.detectors.chain import Scores, sigmoid
from autopreasp.detectors.default.decoding import Decoding
from autopreasp.detectors.default.outputs import Output
from autopreasp.records import Shape

Run = tuple[int, int]


class Voicing(NamedTuple):
    """Times are indices into the scores."""

    start: int | None  # of the voice that makes the VOT negative
    doubt: float  # the probability that the sign is wrong
    bleed_end: int  # where the voice of the sound before stops
    share: float | None = None  # of the closure, where its start is known
    shape: Shape = ""


def level_odds(levels: Scores, first: int, burst: int, rules: Decoding) -> Scores:
    """Voice stays near the level of the vowel before it, an echo sinks, and hum never leaves the floor."""
    own, vowel = levels[first:burst], levels[max(first - rules.vowel_end_ms, 0) : first + 1].max()
    odds = (own - vowel + rules.murmur_below_vowel_db) / rules.murmur_db_a_nat
    most = np.where(own > levels.min() + rules.murmur_above_floor_db, rules.most_level_odds, 0)
    return np.clip(odds, -rules.most_level_odds, most)


def in_closure(scores: Scores, first: int, burst: int, rules: Decoding, levels: Scores | None = None) -> Voicing:
    """Negative if over half of the closure is voiced, or if voice starts again after silence."""
    odds = scores[Output.VOICE, first:burst] - rules.voice_log_odds
    if levels is not None:
        odds = odds + level_odds(levels, first, burst, rules)
    runs = _runs(odds, rules)
    share = sum(end - start for start, end in runs) / max(len(odds), 1)
    bleed = runs[0][1] if runs and runs[0][0] < rules.shortest_voice_ms else 0
    fresh = [run for run in runs if run[1] > bleed and _is_clear(odds, run, rules)]
    start = (0 if bleed else runs[0][0]) if share > 0.5 else fresh[0][0] if fresh else None
    expected = float(sigmoid(odds).mean()) if len(odds) else 0.0
    doubt = float(sigmoid(-np.abs(expected - 0.5) / rules.voiced_share_spread))
    if fresh and share <= 0.5:
        doubt = 1 - float(sigmoid(odds[slice(*fresh[0])]).mean())
    reaches = bool(fresh) and fresh[-1][1] > len(odds) - rules.shortest_prevoicing_ms
    return Voicing(
        None if start is None else first + start,
        doubt,
        first + bleed,
        share,
        _shape(share, bleed, bool(fresh), reaches, rules),
    )


def after_pause(scores: Scores, first: int, burst: int, rules: Decoding) -> Voicing:
    """Negative if voice starts out of the silence, even if it fades. The vowel of an earlier word does not count."""
    odds, murmur = (
        scores[Output.VOICE, first:burst] - rules.voice_log_odds,
        sigmoid(scores[Output.IN_PREVOICING, first:burst]),
    )
    said = float(sigmoid(scores[Output.IS_PREVOICED, burst]))
    runs = [
        run
        for run in _runs(odds, rules)
        if _is_clear(odds, run, rules) and max(murmur[slice(*run)].mean(), said) > rules.least_murmur
    ]
    if not runs or len(odds) - runs[-1][1] > rules.longest_fading_ms:
        heard = float(np.sort(sigmoid(odds))[-rules.shortest_prevoicing_ms :].mean()) if len(odds) else 0.0
        return Voicing(None, min(said, heard, 0.5), first, shape="none")
    start, end = runs[-1]
    for before, after in reversed(runs[:-1]):
        start = before if start - after < rules.shortest_prevoicing_ms else start
    doubt = (
        min(1 - float(sigmoid(odds[start:end]).mean()), 1 - said) + float(end - start < rules.sure_prevoicing_ms) / 3
    )
    return Voicing(
        first + start,
        min(doubt, 0.5),
        first,
        shape="lead" if end > len(odds) - rules.shortest_prevoicing_ms else "hump",
    )


def _is_clear(odds: Scores, run: Run, rules: Decoding) -> bool:
    return (
        run[1] - run[0] >= rules.shortest_prevoicing_ms and sigmoid(odds[slice(*run)]).mean() >= rules.least_fresh_voice
    )


def _runs(odds: Scores, rules: Decoding) -> list[Run]:
    """The voiced stretches. No stretch or gap is shorter than a glottal cycle."""
    if not len(odds):
        return []
    size = rules.shortest_voice_ms
    smooth = np.convolve(np.pad(sigmoid(odds), (size // 2, (size - 1) // 2), "edge"), np.full(size, 1 / size), "valid")
    runs: list[Run] = []
    for start, end in np.flatnonzero(np.diff(smooth > 0.5, prepend=False, append=False)).reshape(-1, 2).tolist():
        runs.append((runs.pop()[0] if runs and start - runs[-1][1] < size else start, end))
    return runs


def _shape(share: float, bleed: int, fresh: bool, reaches_burst: bool, rules: Decoding) -> Shape:
    """As Davidson (2016) names them; "lead" is her negative VOT."""
    if share > 1 - rules.partly_voiced_share:
        return "full"
    if not fresh:
        return "bleed" if share >= rules.partly_voiced_share else "none"
    return "hump" if not reaches_burst else "trough" if bleed else "lead"
