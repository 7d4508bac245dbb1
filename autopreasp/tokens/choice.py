"""The one choice of the label set that a tier is written in."""

from collections.abc import Callable, Sequence
from typing import Any

from autopreasp.errors import InputError, option
from autopreasp.records import Tier
from autopreasp.tokens.labels import MANNERS, LabelSet, Phone

_LISTED, _PUT_TOGETHER = 3, 1  # the weight of a label that is read so


def label_set_of(tier: Tier, label_sets: Sequence[LabelSet]) -> LabelSet:
    """The set that reads most labels. Several may do equally well; that only matters if they give different tokens."""
    if len(label_sets) == 1:
        return label_sets[0]
    labels = {interval.label for interval in tier.intervals}
    fits = {
        each: sum(_LISTED if phone.listed else _PUT_TOGETHER for phone in map(each, labels) if phone.kind)
        for each in label_sets
    }
    best = _leading([each for each in label_sets if each.is_common], fits.__getitem__)
    # A rare set must read more, or find vowels in words that would otherwise have none.
    if rivals := [each for each in label_sets if not each.is_common and fits[each] >= fits[best[0]]]:
        words = _stretches(tier)
        leading = _leading([*best, *rivals], lambda each: (fits[each], sum(_has_vowel(word, each) for word in words)))
        best = best if any(each.is_common for each in leading) else leading
    if len(best) > 1 and all(len(word) == 1 for word in _stretches(tier)):  # only the stops are labelled
        best = _leading(best, lambda each: sum(MANNERS.get(each(label).kind) == "stop" for label in labels))
    if len(best) > 1 and len({tuple(_role(each(label)) for label in labels) for each in best}) > 1:
        raise InputError(
            f"the labels of tier {tier.name!r} could be {' or '.join(each.name for each in best)}, "
            f"which give different tokens. Choose the label set ({option('labels')})."
        )
    return best[0]


def _leading(label_sets: Sequence[LabelSet], merit: Callable[[LabelSet], Any]) -> list[LabelSet]:
    merits = [merit(each) for each in label_sets]
    return [each for each, own in zip(label_sets, merits, strict=True) if own == max(merits)]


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
    return len(labels) > 1 and any(label_set(label).kind == "vowels" for label in labels)


def _role(phone: Phone) -> str:
    """As much of its kind as decides what is a token."""
    return phone.kind if phone.kind in (*MANNERS, "vowels", "sonorants") else ""
