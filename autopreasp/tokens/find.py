"""The tokens of a TextGrid: which consonants to measure, and what stands around each."""

import string
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from autopreasp.errors import InputError, option
from autopreasp.records import MEASURES, Grid, Interval, Measure, Position, Selection, Tier, Token
from autopreasp.tokens.labels import MANNERS, LabelSet, Phone
from autopreasp.tokens.tiers import Speaker, find_speakers, named_tier, speaker_of

_TARGETS = {
    "preaspiration": ("voiceless_stops", "voiceless_affricates", "voiceless_fricatives"),
    "vot": ("voiceless_stops", "voiced_stops"),
}
_NOT_CONSONANTS = ("silence", "vowels", "")
_SLIVER = 0.001  # seconds; a shorter gap or empty interval is a slip of the mouse, not a pause
_SILENCE = (Interval(0, 0), Phone("silence"))


class Found(NamedTuple):
    tokens: list[Token]
    unknown_labels: Counter[str]


def find_tokens(grid: Grid, selection: Selection, label_sets: Sequence[LabelSet]) -> Found:
    """Every selected token, speaker by speaker and in order of time."""
    found = Found([], Counter())
    for speaker in speakers_in(grid, selection, label_sets):
        if selection.windows is not None:
            found.tokens.extend(_window_tokens(speaker, selection, label_sets))
            continue
        label_set = label_set_of(speaker, selection, label_sets)
        found.tokens.extend(token for token in _phone_tokens(speaker, selection, label_set) if token.measures)
        found.unknown_labels.update(
            label.strip()
            for _, _, label in speaker.phones.intervals
            if not label_set(label).kind and label.strip() not in selection.consonants
        )
    return found._replace(tokens=_filtered(found.tokens, selection))


def find_consonants(
    grid: Grid, selection: Selection, label_sets: Sequence[LabelSet]
) -> tuple[list[Token], frozenset[str]]:
    """Every consonant or window, whether or not it is a token, and the names of all who speak."""
    everything = replace(selection, measures=MEASURES, consonants=())
    speakers, consonants = speakers_in(grid, selection, label_sets), list[Token]()
    for speaker in speakers:
        if selection.windows is not None:
            consonants += _window_tokens(speaker, everything, label_sets)
        else:
            consonants += _phone_tokens(speaker, everything, label_set_of(speaker, selection, label_sets))
    with suppress(InputError):
        speakers = [*speakers, *find_speakers(grid, label_sets)]
    return consonants, frozenset(speaker.name for speaker in speakers)


def speakers_in(grid: Grid, selection: Selection, label_sets: Sequence[LabelSet]) -> list[Speaker]:
    chosen = selection.tier if selection.windows is None else selection.windows
    return find_speakers(grid, label_sets) if chosen is None else [speaker_of(grid, named_tier(grid, chosen))]


def label_set_of(speaker: Speaker, selection: Selection, label_sets: Sequence[LabelSet]) -> LabelSet:
    """Several sets may understand a tier equally well; that only matters if they find different tokens."""
    _refuse_overlaps(speaker.phones)
    labels = {interval.label for interval in speaker.phones.intervals}
    fits = [sum(3 if phone.listed else 1 for phone in map(label_set, labels) if phone.kind) for label_set in label_sets]
    best = [label_set for label_set, fit in zip(label_sets, fits, strict=True) if fit == max(fits)]
    readings = (_phone_tokens(speaker, selection, label_set) for label_set in best)
    if (
        len(best) > 1
        and len({tuple((t.measures, t.phone, t.manner) for t in read if t.measures) for read in readings}) > 1
    ):
        raise InputError(
            f"the labels of tier {speaker.phones.name!r} could be {' or '.join(s.name for s in best)}, "
            f"which give different tokens. Choose the label set ({option('labels')})."
        )
    return best[0]


def _refuse_overlaps(tier: Tier) -> None:
    for first, second in pairwise(tier.intervals):
        if second.start < first.end - 1e-6:
            raise InputError(
                f"two intervals of tier {tier.name!r} overlap at {second.start:g} s. Give them one boundary."
            )


def _sequence(tier: Tier, label_set: LabelSet) -> list[tuple[Interval, Phone]]:
    """The tier's sounds in order, with one silence for each pause and at either end."""
    sounds = [_SILENCE]
    for interval in tier.intervals:
        phone = label_set(interval.label)
        if phone.kind == "silence":
            continue
        if len(sounds) > 1 and interval.start - sounds[-1][0].end > _SLIVER:
            sounds.append(_SILENCE)
        sounds.append((interval, phone))
    return [*sounds, _SILENCE]


def _phone_tokens(speaker: Speaker, selection: Selection, label_set: LabelSet) -> Iterator[Token]:
    sounds = _sequence(speaker.phones, label_set)
    wanted = {label_set(label).symbol for label in selection.consonants}
    for index, (interval, phone) in enumerate(sounds):
        if phone.kind == "silence" or (phone.symbol not in wanted if wanted else phone.kind == "vowels"):
            continue
        word = _word_at(speaker.words, interval)
        before, after = _neighbour(sounds, index, -1, word), _neighbour(sounds, index, 1, word)
        after_sonorant = before[1].kind in ("vowels", "sonorants") or sounds[index - 1][1].kind == "aspiration"
        before_vowel = after[1].kind == "vowels" and MANNERS.get(phone.kind) != "fricative"
        inside = [_within(word, sound) for sound in (before, after)]
        in_cluster = any(
            shares_word and sound[1].kind not in _NOT_CONSONANTS
            for sound, shares_word in zip((before, after), inside, strict=True)
        )
        position: Position = "" if not word else "initial" if not inside[0] else "medial" if inside[1] else "final"
        possible = {"preaspiration": after_sonorant, "vot": before_vowel}
        yield Token(
            tuple(m for m in selection.measures if possible[m] and (wanted or phone.kind in _TARGETS[m])),
            interval,
            previous=None if before is _SILENCE else before[0],
            next=None if after is _SILENCE else after[0],
            word=word,
            speaker=speaker.name,
            manner=MANNERS.get(phone.kind, ""),
            place=phone.place,
            after_sonorant=after_sonorant,
            before_vowel=before_vowel,
            position=position,
            in_cluster=in_cluster,
            stress_before=_stress(sounds, index, "preaspiration"),
            stress_after=_stress(sounds, index, "vot"),
        )


def _neighbour(
    sounds: Sequence[tuple[Interval, Phone]], index: int, step: int, word: Interval | None
) -> tuple[Interval, Phone]:
    """The next sound in a direction, looking past an interval that holds the consonant's own aspiration."""
    sound = sounds[index + step]
    if sound[1].kind == "aspiration" and (step < 0 or _within(word, sound)):
        beyond = sounds[index + 2 * step]
        if beyond[1].kind in ("vowels", "sonorants"):
            return beyond
    return sound


def _within(word: Interval | None, sound: tuple[Interval, Phone]) -> bool:
    return sound is not _SILENCE and (word is None or word.start <= sound[0].middle < word.end)


def _stress(sounds: Sequence[tuple[Interval, Phone]], index: int, measure: Measure) -> str:
    nearby = sounds[index + 1 : index + 3] if measure == "vot" else sounds[max(index - 3, 0) : index][::-1]
    return next((phone.stress for _, phone in nearby if phone.kind in ("vowels", "silence")), "")


def _word_at(words: Tier | None, phone: Interval) -> Interval | None:
    index = bisect_right(words.intervals, phone.middle, key=lambda word: word.start) if words else 0
    if not words or not index:
        return None
    word = words.intervals[index - 1]
    return word if phone.middle < word.end and word.label.strip() else None


def _window_tokens(speaker: Speaker, selection: Selection, label_sets: Sequence[LabelSet]) -> Iterator[Token]:
    _refuse_overlaps(speaker.phones)
    for window in speaker.phones.labelled:
        if selection.consonants and window.label.strip() not in selection.consonants:
            continue
        readings = (label_set(window.label) for label_set in label_sets)
        phone = next((reading for reading in readings if reading.kind in MANNERS), Phone(""))
        yield Token(
            selection.measures,
            window,
            word=_word_at(speaker.words, window),
            speaker=speaker.name,
            is_window=True,
            manner=MANNERS.get(phone.kind, ""),
            place=phone.place,
        )


def _filtered(tokens: list[Token], selection: Selection) -> list[Token]:
    if selection.between:
        tokens = [token for token in tokens if selection.between[0] <= token.phone.middle <= selection.between[1]]
    if words := {_spelling(word) for word in selection.words}:
        tokens = [token for token in tokens if token.word and _spelling(token.word.label) in words]
    if selection.position:
        tokens = [token for token in tokens if token.position in selection.position]
    if selection.stress:
        stressed = ([m for m in token.measures if (token.stress(m) or "0") in selection.stress] for token in tokens)
        tokens = [replace(token, measures=(*kept,)) for token, kept in zip(tokens, stressed, strict=True) if kept]
    return tokens


def _spelling(word: str) -> str:
    return unicodedata.normalize("NFC", word).strip(string.punctuation + string.whitespace).casefold()
