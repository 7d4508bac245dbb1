"""The one choice of the label set that a tier is written in."""

from collections.abc import Sequence

from autopreasp.errors import InputError, option
from autopreasp.records import Tier
from autopreasp.tokens.labels import MANNERS, LabelSet, Phone

_LISTED, _PUT_TOGETHER, _SYLLABLE = 3, 1, 2  # the weight of a label that is read so, and of a vowel where one is needed
_RARE_MUST_LEAD_BY = 1


def label_set_of(tier: Tier, label_sets: Sequence[LabelSet]) -> LabelSet:
    """The set that reads most labels, and leaves fewest stretches of speech without a vowel.

    Several may do equally well; that only matters if they read the consonants and vowels differently.
    """
    if len(label_sets) == 1:
        return label_sets[0]
    labels = {interval.label for interval in tier.intervals}
    fits = {each: _fit(labels, each) for each in label_sets}
    near = [each for each in label_sets if fits[each] >= max(fits.values()) - _LISTED]
    if len(near) > 1:
        stretches = _stretches(tier)
        fits = {each: fits[each] + _SYLLABLE * sum(_has_vowel(stretch, each) for stretch in stretches) for each in near}
    best = [each for each, fit in fits.items() if fit == max(fits.values())]
    if len(best) > 1 and len({tuple(_role(each(label)) for label in labels) for each in best}) > 1:
        raise InputError(
            f"the labels of tier {tier.name!r} could be {' or '.join(each.name for each in best)}, "
            f"which give different tokens. Choose the label set ({option('labels')})."
        )
    return best[0]


def _fit(labels: set[str], label_set: LabelSet) -> int:
    read = sum(_LISTED if phone.listed else _PUT_TOGETHER for phone in map(label_set, labels) if phone.kind)
    return read - (0 if label_set.is_common else _RARE_MUST_LEAD_BY)


def _stretches(tier: Tier) -> set[tuple[str, ...]]:
    """The different runs of labels between empty intervals."""
    stretches, run = set(), list[str]()
    for _, _, label in (*tier.intervals, (0, 0, "")):
        if label.strip():
            run.append(label)
        elif run:
            stretches.add(tuple(run))
            run = []
    return stretches


def _has_vowel(labels: Sequence[str], label_set: LabelSet) -> bool:
    return any(label_set(label).kind == "vowels" for label in labels)


def _role(phone: Phone) -> str:
    """As much of its kind as decides what is a token."""
    return phone.kind if phone.kind in (*MANNERS, "vowels", "sonorants") else ""
