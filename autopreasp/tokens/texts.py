"""Finding the tiers that hold what each speaker says, for a grid that has no phones."""

from itertools import combinations

from autopreasp.errors import InputError, option
from autopreasp.records import Grid, Tier
from autopreasp.tokens.labels import is_pause
from autopreasp.tokens.names import plain, read_name
from autopreasp.tokens.tiers import choices, named_tier, shared_edges

_PREFERENCE = ("words", "text", "")
_SAME_EDGE, _PARALLEL = 0.02, 0.6  # seconds; and the share of such starts in a tier that translates or glosses another


def find_texts(grid: Grid, chosen: str | None) -> dict[str, Tier]:
    """By speaker. `chosen` names one tier, or one of each speaker's, as `tx` does `tx@A` and `tx@B`."""
    tiers = [tier for tier in grid.tiers if not tier.points and any(not is_pause(i.label) for i in tier.intervals)]
    if chosen is not None:
        wanted = plain(chosen).casefold()
        parts = ((tier, plain(tier.name).casefold().replace(" - ", "@").split("@")) for tier in tiers)
        tiers = [tier for tier, names in parts if wanted in names and len(names) > 1] or [named_tier(grid, chosen)]
    else:
        # A tier such as `phonetic` that holds no phones holds whole words in IPA.
        named = {
            roles: [tier for tier in tiers if read_name(tier.name).role in roles]
            for roles in (_PREFERENCE, ("phones",))
        }
        tiers = named[_PREFERENCE] or named["phones",]
        # Beside `sentences`, a tier named `quality` is no speaker.
        if any(name.role and not name.speaker for name in (read_name(tier.name) for tier in tiers)):
            tiers = [tier for tier in tiers if read_name(tier.name).role]

    by_speaker: dict[str, list[Tier]] = {}
    for tier in tiers:
        name = read_name(tier.name)
        by_speaker.setdefault(name.speaker if name.surely_a_speaker or len(tiers) > 1 else "", []).append(tier)
    texts, rivals = {}, []
    for speaker, own in by_speaker.items():
        best = min(map(_rank, own))
        texts[speaker], *others = (tier for tier in own if _rank(tier) == best)
        rivals += [texts[speaker], *others] if others else []
    for first, second in combinations(texts.values(), 2):
        unsure = not (read_name(first.name).surely_a_speaker and read_name(second.name).surely_a_speaker)
        fewer, more = sorted((first.labelled, second.labelled), key=len)
        rivals += [first, second] if unsure and shared_edges(fewer, more, _SAME_EDGE) > _PARALLEL else []
    if rivals:
        raise InputError(
            f"several tiers could hold the text: {choices(grid, rivals)}. Choose one ({option('word_tier')})."
        )
    return texts


def _rank(tier: Tier) -> int:
    role = read_name(tier.name).role
    return _PREFERENCE.index(role) if role in _PREFERENCE else len(_PREFERENCE)
