"""The tokens of a TextGrid: which consonants to measure, and what stands around each."""

import string
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from autopreasp.errors import InputError
from autopreasp.records import MEASURES, Grid, Interval, Measure, Position, Selection, Tier, Token
from autopreasp.tokens.choice import label_set_of
from autopreasp.tokens.labels import MANNERS, LabelSet, Phone
from autopreasp.tokens.sounds import SILENCE, UNLABELLED, Sound, refuse_overlaps, sounds_of
from autopreasp.tokens.tiers import Speaker, find_speakers, named_tier, speaker_of

_TARGETS = {
    "preaspiration": ("voiceless_stops", "voiceless_affricates", "voiceless_fricatives"),
    "vot": ("voiceless_stops", "voiced_stops"),
}
_NOT_CONSONANTS = ("silence", "unlabelled", "vowels", "")
_PASSED_OVER = {"preaspiration": "for pre-aspiration, after {}", "vot": "for VOT, before {}"}
_NEIGHBOURS = {
    "silence": "a pause",
    "": "a label that is not understood",
    "sonorants": "a nasal, or the next word's sonorant",
}
_SHORTEST_VOWEL = 0.03  # seconds
_FILTERED = "left out by a filter"


@dataclass
class Found:
    tokens: list[Token] = field(default_factory=list)
    unknown_labels: Counter[str] = field(default_factory=Counter)
    passed_over: Counter[str] = field(default_factory=Counter)  # consonants of the right kind, by why they are no token
    sounds: dict[str, tuple[str, list[Sound]]] = field(default_factory=dict)  # by speaker, with the tier's name


def find_tokens(grid: Grid, selection: Selection, label_sets: Sequence[LabelSet]) -> Found:
    """Every selected token, speaker by speaker and in order of time."""
    found = Found()
    for speaker in speakers_in(grid, selection, label_sets):
        refuse_overlaps(speaker.phones)
        if selection.windows is not None:
            found.tokens += _window_tokens(speaker, selection, label_sets)
            continue
        label_set = label_set_of(speaker.phones, label_sets)
        sounds = sounds_of(speaker.phones, label_set, speaker.words)
        consonants = _phone_tokens(speaker, sounds, selection, label_set, found.passed_over)
        found.tokens += [token for token in consonants if token.measures]
        found.sounds[speaker.name] = speaker.phones.name, sounds
        unknown = (sound.interval.label.strip() for sound in sounds if not sound.phone.kind)
        found.unknown_labels.update(label for label in unknown if label not in selection.consonants)
    kept = filtered(found.tokens, selection)
    if not selection.between and len(kept) < len(found.tokens):
        found.passed_over[_FILTERED] = len(found.tokens) - len(kept)
    return replace(found, tokens=kept)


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
            label_set = label_set_of(speaker.phones, label_sets)
            sounds = sounds_of(speaker.phones, label_set, speaker.words)
            consonants += _phone_tokens(speaker, sounds, everything, label_set, Counter())
    with suppress(InputError):
        speakers = [*speakers, *find_speakers(grid, label_sets)]
    return consonants, frozenset(speaker.name for speaker in speakers)


def speakers_in(grid: Grid, selection: Selection, label_sets: Sequence[LabelSet]) -> list[Speaker]:
    chosen = selection.tier if selection.windows is None else selection.windows
    if chosen is None:
        return find_speakers(grid, label_sets, selection.word_tier)
    return [speaker_of(grid, named_tier(grid, chosen), selection.word_tier)]


def _phone_tokens(
    speaker: Speaker, sounds: Sequence[Sound], selection: Selection, label_set: LabelSet, passed_over: Counter[str]
) -> Iterator[Token]:
    wanted = {label_set(label).symbol for label in selection.consonants}
    first, last = selection.between or (-float("inf"), float("inf"))
    for index, (interval, phone) in enumerate(sounds):
        if phone.kind in ("silence", "unlabelled") or (
            not label_set.is_one_of(phone, wanted) if wanted else phone.kind == "vowels"
        ):
            continue
        word = word_at(speaker.words, interval)
        before, after = _neighbour(sounds, index, -1, word), _neighbour(sounds, index, 1, word)
        inside = [_within(word, sound, interval, side) for side, sound in enumerate((before, after))]
        after_sonorant = before.phone.kind in ("vowels", "sonorants") or sounds[index - 1].phone.kind == "aspiration"
        before_vowel = after.phone.kind == "vowels"
        # Where only the consonants are labelled, a vowel is presumed wherever the word has room for one.
        after_sonorant |= before is UNLABELLED and inside[0]
        before_vowel = (before_vowel or (after is UNLABELLED and inside[1])) and MANNERS.get(phone.kind) != "fricative"
        before_approximant = (
            bool(after.phone.kind == "sonorants" and after.phone.sort and inside[1])
            and MANNERS.get(phone.kind) == "stop"
        )
        just_before = sounds[index - 1].phone
        after_consonant = (
            just_before.kind == "sonorants" or just_before.devoiced_sonorant
        ) and just_before.sort != "glides"
        possible = {"preaspiration": after_sonorant, "vot": before_vowel or before_approximant}
        targets = [measure for measure in selection.measures if wanted or phone.kind in _TARGETS[measure]]
        for measure in (measure for measure in targets if not possible[measure] and first <= interval.middle <= last):
            kind = (after if measure == "vot" else before).phone.kind.replace("unlabelled", "silence")
            passed_over[_PASSED_OVER[measure].format(_NEIGHBOURS.get(kind, "another consonant"))] += 1
        position: Position = "" if not word else "initial" if not inside[0] else "medial" if inside[1] else "final"
        yield Token(
            tuple(measure for measure in targets if possible[measure]),
            interval,
            previous=None if before in (SILENCE, UNLABELLED) else before.interval,
            next=None if after in (SILENCE, UNLABELLED) else after.interval,
            word=word,
            speaker=speaker.name,
            manner=MANNERS.get(phone.kind, ""),
            place=phone.place,
            after_sonorant=after_sonorant,
            after_consonant=after_consonant,
            before_vowel=before_vowel,
            before_approximant=before_approximant,
            position=position,
            in_cluster=any(
                own and sound.phone.kind not in _NOT_CONSONANTS
                for sound, own in zip((before, after), inside, strict=True)
            ),
            stress_before=_stress(sounds, index, "preaspiration"),
            stress_after=_stress(sounds, index, "vot"),
        )


def _neighbour(sounds: Sequence[Sound], index: int, step: int, word: Interval | None) -> Sound:
    """The next sound in a direction, looking past an interval that holds the consonant's own aspiration."""
    sound = sounds[index + step]
    if sound.phone.kind == "aspiration" and (step < 0 or _within(word, sound, sounds[index].interval, 1)):
        beyond = sounds[index + 2 * step]
        if beyond.phone.kind in ("vowels", "sonorants"):
            return beyond
    return sound


def _within(word: Interval | None, sound: Sound, consonant: Interval, side: int) -> bool:
    """Whether the sound before a consonant (side 0) or after it (side 1) is part of its word."""
    if sound is UNLABELLED:
        return word is None or (consonant.start - word.start, word.end - consonant.end)[side] > _SHORTEST_VOWEL
    return sound is not SILENCE and (word is None or word.start <= sound.interval.middle < word.end)


def _stress(sounds: Sequence[Sound], index: int, measure: Measure) -> str:
    nearby = sounds[index + 1 : index + 4] if measure == "vot" else sounds[max(index - 3, 0) : index][::-1]
    return next((phone.stress for _, phone in nearby if phone.kind in ("vowels", "silence")), "")


def word_at(words: Tier | None, phone: Interval) -> Interval | None:
    index = bisect_right(words.intervals, phone.middle, key=lambda word: word.start) if words else 0
    if not words or not index:
        return None
    word = words.intervals[index - 1]
    return word if phone.middle < word.end and word.label.strip() and not word.label.startswith("<unaligned") else None


def _window_tokens(speaker: Speaker, selection: Selection, label_sets: Sequence[LabelSet]) -> Iterator[Token]:
    for window in speaker.phones.labelled:
        if selection.consonants and window.label.strip() not in selection.consonants:
            continue
        # A label such as `th` names a stop in one set and a fricative in another; a VOT needs the stop.
        readings = [phone for each in label_sets if each.is_common and (phone := each(window.label)).kind in MANNERS]
        stops = [phone for phone in readings if MANNERS[phone.kind] == "stop" and "vot" in selection.measures]
        phone = next(iter(stops or readings), Phone(""))
        yield Token(
            selection.measures,
            window,
            word=word_at(speaker.words, window),
            speaker=speaker.name,
            is_window=True,
            manner=MANNERS.get(phone.kind, ""),
            place=phone.place,
        )


def filtered(tokens: list[Token], selection: Selection) -> list[Token]:
    if selection.between:
        tokens = [token for token in tokens if selection.between[0] <= token.phone.middle <= selection.between[1]]
    if words := {bare_word(word) for word in selection.words}:
        tokens = [token for token in tokens if token.word and bare_word(token.word.label) in words]
    if selection.position:
        tokens = [token for token in tokens if token.position in selection.position]
    if selection.stress:
        stressed = ([m for m in token.measures if (token.stress(m) or "0") in selection.stress] for token in tokens)
        tokens = [replace(token, measures=(*kept,)) for token, kept in zip(tokens, stressed, strict=True) if kept]
    return tokens


def bare_word(word: str) -> str:
    return unicodedata.normalize("NFC", word).strip(string.punctuation + string.whitespace).casefold()
