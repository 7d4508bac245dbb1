"""Finding each speaker's phone tier and word tier, by what the tiers hold as well as by their names."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import combinations
from statistics import median
from typing import NamedTuple

from autopreasp.errors import InputError, option
from autopreasp.records import Grid, Interval, Tier
from autopreasp.tokens.labels import LabelSet, is_pause
from autopreasp.tokens.names import plain, read_name

_UNDERSTOOD = 0.7  # the share of its labels, for a tier that is not named as phones
_AS_WELL_UNDERSTOOD = 0.6  # of the best tier's share, for those that are
_LONGEST_USUAL_PHONE = 0.35  # seconds, as a median
_SAME_EDGE = 0.03  # seconds
_SAME_SPEECH = 0.6  # the share of two tiers' boundaries that agree, if they transcribe one speaker


class NoPhoneTierError(InputError):
    pass


class Speaker(NamedTuple):
    name: str  # empty where the tier's name gives none
    phones: Tier
    words: Tier | None


def named_tier(grid: Grid, name: str, *, points: bool = False) -> Tier:
    """The tier with this name or, failing that, this number. It may only be a point tier if `points`."""
    wanted = plain(name)
    found = [tier for tier in grid.tiers if plain(tier.name) == wanted]
    found = found or [tier for tier in grid.tiers if plain(tier.name).casefold() == wanted.casefold()]
    if not found and wanted.isdecimal() and 1 <= int(wanted) <= len(grid.tiers):
        found = [grid.tiers[int(wanted) - 1]]
    if not found:
        raise InputError(f"there is no tier {name!r}. Choose one of: {choices(grid, grid.tiers)}.")
    if len(found) > 1:
        raise InputError(f"several tiers are named {name!r}. Choose one by its number: {choices(grid, found)}.")
    if found[0].points and not points:
        raise InputError(f"tier {name!r} holds points, not intervals. Choose an interval tier.")
    return found[0]


def speaker_of(grid: Grid, tier: Tier, word_tier: str | None = None) -> Speaker:
    return _speakers(grid, [tier], word_tier)[0]


def find_speakers(grid: Grid, label_sets: Sequence[LabelSet], word_tier: str | None = None) -> list[Speaker]:
    """The tiers that are named as phones and hold phones, or else those that hold phones."""
    tiers = [
        tier
        for tier in grid.tiers
        if not tier.points and (word_tier is None or tier is not _word_tier(grid, word_tier))
    ]
    named = [tier for tier in tiers if read_name(tier.name).role == "phones"]
    others = [tier for tier in tiers if read_name(tier.name).role in ("", "text")]
    if len(named) == 1 and named[0].labelled and not others and _is_short(named[0]):
        found = named
    else:
        shares = [(read_name(tier.name).speaker, _understood(tier, label_sets)) for tier in named]
        # Another speaker's tier is kept however badly it is understood, so that its labels are reported.
        found = [
            tier
            for tier, (speaker, share) in zip(named, shares, strict=True)
            if (
                speaker
                and len(named) > 1
                and _spoken(tier)
                and _is_short(tier)
                and all(name != speaker or other <= share for name, other in shares)
            )
            or share >= _AS_WELL_UNDERSTOOD * max(_UNDERSTOOD, *(other for _, other in shares))
        ]
        found = found or [tier for tier in others if _holds_phones(tier, label_sets)]
        found = found or [tier for tier in named if tier.labelled and _is_short(tier)]
    if not found:
        raise NoPhoneTierError(
            f"no phone tier was found among: {choices(grid, grid.tiers)}. Name it ({option('tier')}), name a tier of "
            f"search windows ({option('windows')}), or have the text aligned ({option('language')})."
        )
    best: dict[str, int] = {}
    for name in map(read_name, (tier.name for tier in found)):
        best[name.speaker] = min(best.get(name.speaker, name.rank), name.rank)
    found = [tier for tier in found if read_name(tier.name).rank == best[read_name(tier.name).speaker]]
    speakers = _speakers(grid, found, word_tier)
    rivals = [tier for a, b in combinations(speakers, 2) if _one_speaker(a, b) for tier in (a.phones, b.phones)]
    if rivals:
        raise InputError(
            f"several tiers could be the phone tier: {choices(grid, rivals)}. Choose one by name or number "
            f"({option('tier')})."
        )
    return speakers


def _speakers(grid: Grid, phone_tiers: Sequence[Tier], word_tier: str | None) -> list[Speaker]:
    named = [(tier, read_name(tier.name)) for tier in grid.tiers if not tier.points]
    words: dict[str, list[Tier]] = {}
    for role in ("words", "text"):
        for speaker in {name.speaker for _, name in named if name.role == role} - words.keys():
            words[speaker] = [tier for tier, name in named if (name.role, name.speaker) == (role, speaker)]
    speakers = []
    for tier in phone_tiers:
        name = read_name(tier.name)
        # In `revised phones` the first word is no name, unless another tier has it too.
        is_name = name.surely_a_speaker or (name.role and (name.speaker in words or len(phone_tiers) > 1))
        speaker = name.speaker if is_name or (len(phone_tiers) > 1 and not name.role) else ""
        candidates = words.get(speaker) or (words.get("", []) if len(phone_tiers) == 1 else [])
        if not candidates and len(phone_tiers) == 1 and not speaker and len(words) == 1:
            candidates = next(iter(words.values()))
        if word_tier is not None:
            candidates = _chosen_words(grid, word_tier, speaker, several=len(phone_tiers) > 1) or candidates
        own = [each for each in candidates if each is not tier and (word_tier is not None or _holds_words(each))]
        if len(own) > 1:
            own.sort(key=lambda each: -shared_edges(each.labelled, tier.labelled, within=1e-6))
        speakers.append(Speaker(speaker, tier, next(iter(own), None)))
    return speakers


def _word_tier(grid: Grid, name: str) -> Tier | None:
    try:
        return named_tier(grid, name)
    except InputError:
        return None


def _chosen_words(grid: Grid, name: str, speaker: str, *, several: bool) -> list[Tier]:
    """With several speakers, `Text` also names `Anna - Text` and `Text@Anna`."""
    spellings = {f"{speaker} - {name}".casefold(), f"{name} - {speaker}".casefold(), f"{name}@{speaker}".casefold()}
    if own := [tier for tier in grid.tiers if plain(tier.name).casefold() in spellings and not tier.points]:
        return own
    tier = named_tier(grid, name)
    theirs = read_name(tier.name)
    return [] if several and theirs.surely_a_speaker and theirs.speaker != speaker else [tier]


def _holds_words(tier: Tier) -> bool:
    """A tier such as `text` may hold sentences."""
    labels = [label for _, _, label in tier.labelled]
    return read_name(tier.name).role == "words" or 2 * sum(" " in label.strip() for label in labels) < len(labels)


def _one_speaker(first: Speaker, second: Speaker) -> bool:
    """Two people never say the same sounds at the same times."""
    if first.name == second.name:
        return True
    if first.words and second.words and first.words is not second.words:
        return False
    if not all(read_name(each.phones.name).surely_a_speaker for each in (first, second)):
        return "" in (first.name, second.name) or _covers(first.phones, second.phones)
    ours, theirs = _spoken(first.phones), _spoken(second.phones)
    return min(shared_edges(ours, theirs, 1e-3), shared_edges(theirs, ours, 1e-3)) > _SAME_SPEECH


def _covers(first: Tier, second: Tier) -> bool:
    ours, theirs = sorted((_spoken(first), _spoken(second)), key=len)
    return shared_edges(ours, theirs, _SAME_EDGE) > _SAME_SPEECH


def shared_edges(intervals: Sequence[Interval], others: Sequence[Interval], within: float) -> float:
    """The share of `intervals` that start where one of `others` does."""
    starts = [other.start for other in others]
    shared = 0
    for interval in intervals:
        index = bisect_left(starts, interval.start - within)
        shared += index < len(starts) and starts[index] <= interval.start + within
    return shared / max(len(intervals), 1)


def _spoken(tier: Tier) -> list[Interval]:
    return [interval for interval in tier.intervals if not is_pause(interval.label)]


def _understood(tier: Tier, label_sets: Sequence[LabelSet]) -> float:
    labels = [label for _, _, label in _spoken(tier)]
    return max(sum(each(label).kind not in ("", "part") for label in labels) for each in label_sets) / max(
        len(labels), 1
    )


def _is_short(tier: Tier) -> bool:
    return median([end - start for start, end, _ in _spoken(tier)] or [0]) <= _LONGEST_USUAL_PHONE


def _holds_phones(tier: Tier, label_sets: Sequence[LabelSet]) -> bool:
    """Short words such as "a" and "pa" must not pass for phones, so only labels that a set lists count here."""
    labels = [label for _, _, label in _spoken(tier)]
    for label_set in label_sets:
        kinds = [
            phone.kind if phone.listed or len(label) > 3 or not label.isascii() else ""
            for label, phone in zip(labels, map(label_set, labels), strict=True)
        ]
        if set(kinds) - {"vowels", ""} and kinds.count("") <= (1 - _UNDERSTOOD) * len(kinds) and _is_short(tier):
            return True
    return False


def choices(grid: Grid, tiers: Sequence[Tier]) -> str:
    listed = set(map(id, tiers))
    return ", ".join(f"{number} {tier.name!r}" for number, tier in enumerate(grid.tiers, 1) if id(tier) in listed)


def word_tiers(grid: Grid, chosen: str | None) -> list[Tier]:
    """Every speaker's words, where there are no phones to go by."""
    if chosen is not None:
        return [named_tier(grid, chosen)]
    tiers = [tier for tier in grid.tiers if not tier.points and _holds_words(tier)]
    by_role = ([tier for tier in tiers if read_name(tier.name).role == role] for role in ("words", "text"))
    return next(filter(None, by_role), [])
