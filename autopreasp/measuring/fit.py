"""Whether a speaker's phones are those of this sound: in each pair of a vowel and an obstruent, the vowel must show."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise
from math import floor, log

import numpy as np
from numpy.typing import NDArray

from autopreasp.errors import InputError
from autopreasp.io.sound import Recording
from autopreasp.records import Interval
from autopreasp.tokens.sounds import Sound

Track = NDArray[np.float64]  # how like a vowel each frame is; NaN where there is nothing to hear
Pair = tuple[Interval, Interval]  # a vowel and an obstruent

_FRAME = 0.01  # seconds
_BAND = (350, 2000)  # Hz: above a voiced closure's murmur, and below a fricative's noise
_LOUDER_DB, _GLANCE, _FITS_AT_A_GLANCE = 3, 24, 0.85  # decibels, pairs, and the share of those
_CLEARER = 2.0  # nats, by the aligner's network
# The share of pairs in which the vowel is clearer: with the poorest tiers of the corpora, and with unrelated ones.
_IF_FITTING, _IF_UNRELATED = 0.75, 0.35
_SURE, _SURE_OF_A_PART = log(100), log(1e5)  # the odds on "unrelated" at which a file is refused
_FEWEST_PAIRS, _MOST_PAIRS = 8, 160
_SLIPS = np.array([0, -4, 4, -8, 8])  # frames; an aligner may be this far off, and the models allow for it
_LONGEST_PHONE = 0.3  # seconds of each that are heard
_BLOCK = 400  # frames that the network hears at once
_FURTHEST_OFFSET, _COMPARED = 120.0, 120.0  # seconds
_OBSTRUENTS = ("voiceless_stops", "voiced_stops", "voiceless_affricates", "voiceless_fricatives")


def refuse_misfit(recording: Recording, sounds: Sequence[Sound], channel: int, tier: str) -> None:
    pairs = [pair for pair in _pairs(sounds) if min(pair).start >= recording.start and max(pair).end <= recording.end]
    if len(pairs) < _FEWEST_PAIRS:
        return
    louder = _contrasts(partial(_loudness, recording, channel), _spread(pairs, _GLANCE), _SLIPS[:1])[0]
    if (louder > _LOUDER_DB).sum() >= _FITS_AT_A_GLANCE * np.isfinite(louder).sum():
        return

    track, sample = _vowel_track(recording, channel), _spread(pairs, _MOST_PAIRS)
    contrasts = _contrasts(track, sample, _SLIPS)
    evidence = np.where(
        contrasts > _CLEARER, log(_IF_UNRELATED / _IF_FITTING), log((1 - _IF_UNRELATED) / (1 - _IF_FITTING))
    )
    totals = np.cumsum(np.pad(evidence * np.isfinite(contrasts), ((0, 0), (1, 0))), axis=1)
    running = totals[totals[:, -1].argmin()]
    rises = running - np.minimum.accumulate(running)
    if running[-1] <= _SURE and rises.max() <= _SURE_OF_A_PART:
        return
    first = int(running[: rises.argmax()].argmin())
    first = first if running[first] < -_SURE else 0
    where = f" from about {sample[first][0].start:.0f} s on" if first else ""
    remedy = "Check that the two belong together"
    if offset := _offset(track, [pair for pair in pairs if pair >= sample[first]], recording):
        side = "later" if offset > 0 else "earlier"
        remedy = f"They fit {abs(offset):.2f} s {side}. Shift their times by {offset:.2f} s"
    raise InputError(f"the phones of tier {tier!r} do not fit {recording.name}{where}. {remedy}, or align it again.")


def _pairs(sounds: Sequence[Sound]) -> list[Pair]:
    pairs = []
    for one, other in pairwise(sounds):
        vowel, obstruent = (one, other) if one.phone.kind == "vowels" else (other, one)
        if vowel.phone.kind == "vowels" and obstruent.phone.kind in _OBSTRUENTS:
            pairs.append((_near(vowel.interval, other.interval.start), _near(obstruent.interval, other.interval.start)))
    return pairs


def _near(phone: Interval, edge: float) -> Interval:
    return Interval(max(phone.start, edge - _LONGEST_PHONE), min(phone.end, edge + _LONGEST_PHONE))


def _spread(pairs: Sequence[Pair], most: int) -> Sequence[Pair]:
    return pairs[:: -(-len(pairs) // most)]


def _frame(time: float) -> int:
    return round(time / _FRAME)


def _loudness(recording: Recording, channel: int, first: int, last: int) -> Track:
    """In decibels."""
    size = round(_FRAME * recording.rate)
    samples = recording.frames(*(recording.frame_at(frame * _FRAME) for frame in (first, last)))[:, channel]
    frames = np.resize(np.nan_to_num(samples, posinf=0, neginf=0), (last - first, size))
    band = slice(*(round(hertz * _FRAME) for hertz in _BAND))
    power = np.square(np.abs(np.fft.rfft(frames * np.hanning(size))[:, band])).sum(axis=1)
    return 10 * np.log10(power + 1e-20) if np.ptp(frames) else np.full(last - first, np.nan)


def _vowel_track(recording: Recording, channel: int) -> Callable[[int, int], Track]:
    from autopreasp.align.acoustic import shipped_model

    @cache
    def block(number: int) -> Track:
        first, last = max(number * _BLOCK, _frame(recording.start)), min((number + 1) * _BLOCK, _frame(recording.end))
        track = np.full(_BLOCK, np.nan)
        if last > first:
            odds = shipped_model().vowel_odds(recording, first * _FRAME, last * _FRAME, channel)[: last - first]
            track[first - number * _BLOCK :][: len(odds)] = odds
        return track

    def between(first: int, last: int) -> Track:
        blocks = np.concatenate([block(number) for number in range(floor(first / _BLOCK), floor(last / _BLOCK) + 1)])
        return blocks[first % _BLOCK :][: last - first]

    return between


def _contrasts(track: Callable[[int, int], Track], pairs: Sequence[Pair], slips: NDArray[np.int_]) -> Track:
    """Slips by pairs: how much more like a vowel the vowel is."""
    found = []
    for pair in pairs:
        start = _frame(min(pair).start) + slips.min()
        values = track(start, _frame(max(pair).end) + slips.max() + 1)
        frames = (np.arange(_frame(phone.start), max(_frame(phone.end), _frame(phone.start) + 1)) for phone in pair)
        vowel, obstruent = (values[slips[:, None] + own - start].mean(axis=1) for own in frames)
        found.append(vowel - obstruent)
    return np.array(found).T


def _offset(track: Callable[[int, int], Track], pairs: Sequence[Pair], recording: Recording) -> float | None:
    """The shift at which the phones do fit, if there is one."""
    origin, reach = _frame(min(pairs[0]).start), _frame(_FURTHEST_OFFSET)
    pairs = [pair for pair in pairs if _frame(max(pair).end) < origin + _frame(_COMPARED)]
    pattern = np.zeros(_frame(max(pairs[-1]).end) - origin + 1)
    for pair in pairs:
        for phone, sign in zip(pair, (1, -1), strict=True):
            first, last = _frame(phone.start) - origin, _frame(phone.end) - origin
            pattern[first:last] += sign / max(last - first, 1)
    heard = np.nan_to_num(
        np.clip(track(origin - reach, origin + len(pattern) + reach), -_CLEARER, _CLEARER), nan=-_CLEARER
    )
    slip = int(np.correlate(heard, pattern).argmax()) - reach
    share = (_contrasts(track, _spread(pairs, _MOST_PAIRS), np.array([slip])) > _CLEARER).mean()
    # Among thousands of shifts, a few pairs always fit one by chance.
    by_chance = (recording.end - recording.start) / _LONGEST_PHONE * _IF_UNRELATED ** (len(pairs) * (2 * share - 1))
    return slip * _FRAME if share >= _IF_FITTING and by_chance < 1 / np.exp(_SURE) else None
