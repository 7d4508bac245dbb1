"""A phone tier as a sequence of sounds, however its maker divided the stops."""

from itertools import pairwise
from typing import NamedTuple

from autopreasp.errors import InputError
from autopreasp.records import Interval, Tier
from autopreasp.tokens.labels import MANNERS, LabelSet, Phone

_SLIVER = 0.001  # seconds; a shorter gap or empty interval is a slip of the mouse, not a pause
_LONGEST_LAG = 0.15  # seconds between a stop that ends at its burst and its vowel
_RELEASED = ("stop", "affricate")
_VOICED = ("vowels", "sonorants")


class Sound(NamedTuple):
    interval: Interval
    phone: Phone


SILENCE = Sound(Interval(0, 0), Phone("silence"))
UNLABELLED = Sound(Interval(0, 0), Phone("unlabelled"))  # on a tier that has only the consonants of interest


def refuse_overlaps(tier: Tier) -> None:
    for first, second in pairwise(tier.intervals):
        if second.start < first.end - 1e-6:
            raise InputError(
                f"two intervals of tier {tier.name!r} overlap at {second.start:g} s. Give them one boundary."
            )


def sounds_of(tier: Tier, label_set: LabelSet, words: Tier | None) -> list[Sound]:
    """In order, with one silence for each pause and at either end. A stop's closure and release are one sound."""
    labelled = [
        Sound(interval, phone) for interval in tier.intervals if (phone := label_set(interval.label)).kind != "silence"
    ]
    consonants_only = all(sound.phone.kind not in (*_VOICED, "") for sound in labelled)
    gap = UNLABELLED if consonants_only else SILENCE
    word_starts = {round(word.start, 3) for word in words.labelled} if words else set()
    sounds = [gap]
    for sound in labelled:
        before = sounds[-1]
        apart = sound.interval.start - before.interval.end if before is not gap else 0
        same_word = round(sound.interval.start, 3) not in word_starts
        if before is not gap and apart <= _SLIVER and (joined := _joined(before, sound, same_word)):
            sounds[-1] = joined
            continue
        if apart > _SLIVER and not (same_word and apart <= _LONGEST_LAG and _ends_at_burst(sounds, sound, bool(words))):
            sounds.append(gap)
        sounds.append(sound)
    return [*(_whole(sound) for sound in sounds), gap]


def _joined(first: Sound, second: Sound, same_word: bool) -> Sound | None:
    """The one stop that two touching intervals are parts of, if they are."""
    one, other = first.phone, second.phone
    if (
        one.part == "closure"
        and other.part != "closure"
        and (other.part or MANNERS.get(other.kind) in _RELEASED or other.is_affricate)
    ):
        unlike = one.place and other.place and one.place != other.place  # an unreleased stop before another
        if not unlike and (same_word or one.symbol in ("", other.symbol)):
            named = second if other.symbol and not other.part else first if one.symbol else second
            return Sound(
                Interval(first.interval.start, second.interval.end, named.interval.label), named.phone._replace(part="")
            )
    releases = other.may_be_release or (other.part == "release" and other.symbol in ("", one.symbol))
    if MANNERS.get(one.kind) in _RELEASED and same_word and releases:
        return Sound(first.interval._replace(end=second.interval.end), one._replace(part=""))
    return None


def _ends_at_burst(sounds: list[Sound], following: Sound, has_words: bool) -> bool:
    """Whether an unlabelled stretch between a stop and a vowel is the stop's lag, and not a pause after a word."""
    is_stop = MANNERS.get(sounds[-1].phone.kind) in _RELEASED
    return is_stop and following.phone.kind in _VOICED and (has_words or sounds[-2].phone.kind not in _VOICED)


def _whole(sound: Sound) -> Sound:
    """A closure or release that stands alone, and does not say of what, is still a stop."""
    return sound if sound.phone.kind != "part" else Sound(sound.interval, sound.phone._replace(kind="other_consonants"))
