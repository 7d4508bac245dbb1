"""Finding each speaker's phone tier and word tier in a TextGrid."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from autopreasp.errors import InputError, option
from autopreasp.records import Grid, Tier
from autopreasp.tokens.labels import LabelSet, is_pause

# In order of preference: a grid with both `phones` and `segments` is read from `phones`.
_PHONE_NAMES = ("phones?|phons?|phonemes?|mau", "segments?|segs?|ph")
_WORD_NAMES = "words?|ort|ort-mau"
_PHONE_SHARE = 0.7  # of its labels must be understood before a tier with another name counts as phones


class NoPhoneTierError(InputError):
    pass


class Speaker(NamedTuple):
    name: str  # empty where the tier's name gives none
    phones: Tier
    words: Tier | None


def named_tier(grid: Grid, name: str) -> Tier:
    """The interval tier with this name or, failing that, this number."""
    wanted = _plain(name)
    found = [tier for tier in grid.tiers if _plain(tier.name) == wanted]
    found = found or [tier for tier in grid.tiers if _plain(tier.name).casefold() == wanted.casefold()]
    if not found and wanted.isdecimal() and 1 <= int(wanted) <= len(grid.tiers):
        found = [grid.tiers[int(wanted) - 1]]
    if not found:
        raise InputError(f"there is no tier {name!r}. Choose one of: {_choices(grid, grid.tiers)}.")
    if len(found) > 1:
        raise InputError(f"several tiers are named {name!r}. Choose one by its number: {_choices(grid, found)}.")
    if found[0].points:
        raise InputError(f"tier {name!r} holds points, not intervals. Choose an interval tier.")
    return found[0]


def speaker_of(grid: Grid, tier: Tier) -> Speaker:
    name = _speaker_name(tier, "|".join(_PHONE_NAMES))
    if name is None:
        name = _speaker_name(tier, r"[^-]+") if " - " in tier.name else ""
    words = (other for other in grid.tiers if not other.points and _speaker_name(other, _WORD_NAMES) == name)
    return Speaker(name or "", tier, next(words, None))


def find_speakers(grid: Grid, label_sets: Sequence[LabelSet]) -> list[Speaker]:
    """The phone tiers by their names, as aligners give them, or else the one tier whose labels are phones."""
    tiers = [tier for tier in grid.tiers if not tier.points]
    for names in _PHONE_NAMES:
        if found := [tier for tier in tiers if _speaker_name(tier, names) is not None]:
            break
    else:
        others = [tier for tier in tiers if _speaker_name(tier, _WORD_NAMES) is None]
        found = others if len(tiers) == 1 else [tier for tier in others if _holds_phones(tier, label_sets)]
    if not found:
        raise NoPhoneTierError(
            f"no phone tier was found among: {_choices(grid, grid.tiers)}. "
            f"Name it ({option('tier')}), or name a tier of search windows ({option('windows')})."
        )
    speakers = [speaker_of(grid, tier) for tier in found]
    if len({speaker.name for speaker in speakers}) < len(speakers):
        raise InputError(
            f"several tiers could be the phone tier: {_choices(grid, found)}. Choose one by name or number "
            f"({option('tier')})."
        )
    return speakers


def _speaker_name(tier: Tier, endings: str) -> str | None:
    match = re.fullmatch(rf"(?:(.*?)(?:\s*-\s*|[_ ]))??(?:{endings})", _plain(tier.name), re.IGNORECASE | re.DOTALL)
    return (match[1] or "") if match else None


def _holds_phones(tier: Tier, label_sets: Sequence[LabelSet]) -> bool:
    labels = [interval.label for interval in tier.intervals if not is_pause(interval.label)]
    for label_set in label_sets:
        kinds = [label_set(label).kind for label in labels]
        if "vowels" in kinds and kinds.count("") <= (1 - _PHONE_SHARE) * len(kinds) and len(set(kinds)) > 1:
            return True
    return False


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()


def _choices(grid: Grid, tiers: Sequence[Tier]) -> str:
    numbered = (f"{n} {tier.name!r}" for n, tier in enumerate(grid.tiers, 1) if any(tier is t for t in tiers))
    return ", ".join(numbered)
