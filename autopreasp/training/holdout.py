"""Keeping examples out of training."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from autopreasp.corpus.agreement import Pair
from autopreasp.errors import InputError, option
from autopreasp.measuring.progress import Progress, stage
from autopreasp.records import Example
from autopreasp.training.kinds import FEWEST_IN_A_FIT, Learner
from autopreasp.training.measured import measure_examples

_HELD_SHARE = 0.3
_FEWEST_HELD, _MOST_HELD_SHARE = 5, 0.6


class Split(NamedTuple):
    training: list[Example]
    test: list[Example]


def speakers_of(examples: Sequence[Example]) -> list[str]:
    return sorted({example.speaker for example in examples})


def split_off(examples: Sequence[Example], held: Sequence[bool]) -> Split:
    sides = [[example for example, out in zip(examples, held, strict=True) if out == side] for side in (False, True)]
    return Split(*sides)


def leave_out(examples: Sequence[Example], speakers: Sequence[str]) -> Split:
    return split_off(examples, [example.speaker in speakers for example in examples])


def speaker_folds(examples: Sequence[Example], count: int | None) -> list[Split]:
    """Folds of about equal size in which no speaker is on both sides; with no count, one for each speaker."""
    from sklearn.model_selection import GroupKFold

    speakers, groups = speakers_of(examples), [example.speaker for example in examples]
    if len(speakers) < (count or 2):
        raise InputError(
            f"Splitting by speaker needs {count or 2} speakers here, and there are {len(speakers)}: "
            f"{', '.join(speakers)}. Use fewer folds, or say how speakers are told apart ({option('speakers')})."
        )
    folds = GroupKFold(count or len(speakers)).split(groups, groups=groups)
    return [leave_out(examples, sorted({groups[index] for index in test})) for _, test in folds]


def token_folds(examples: Sequence[Example], count: int, seed: int) -> list[Split]:
    """Random folds, as in the paper's Table 2. Every speaker is on both sides, which flatters a model."""
    folds = np.random.default_rng(seed).permutation(len(examples)) % count
    return [split_off(examples, (folds == fold).tolist()) for fold in range(count)]


def hold_out(
    examples: Sequence[Example], seed: int, usable: Callable[[Example], bool]
) -> tuple[Split, Literal["speakers", "tokens"]]:
    """About a third of each measure's examples: whole speakers where that leaves enough `usable` ones on both sides."""
    random = np.random.default_rng(seed)
    counts = Counter(example.speaker for example in examples)
    chosen: list[str] = []
    gap = _HELD_SHARE * len(examples)
    for speaker in random.permutation(sorted(counts)).tolist():
        if abs(gap - counts[speaker]) < abs(gap):
            chosen.append(speaker)
            gap -= counts[speaker]
    split = leave_out(examples, chosen)
    totals, held = (
        Counter(example.truth.measure for example in filter(usable, side)) for side in (examples, split.test)
    )
    if all(
        _FEWEST_HELD <= held[measure] <= min(_MOST_HELD_SHARE * total, total - FEWEST_IN_A_FIT)
        for measure, total in totals.items()
    ):
        return split, "speakers"
    # In order of measure and status, so that every third token takes its share of each.
    shuffled = [examples[index] for index in random.permutation(len(examples))]
    shuffled.sort(key=lambda example: (example.truth.measure, example.truth.status, usable(example)))
    return split_off(shuffled, [index % 3 == 1 for index in range(len(shuffled))]), "tokens"


def cross_validate(learner: Learner, splits: Sequence[Split], progress: Progress | None = None) -> list[list[Pair]]:
    """For each split, its test examples as measured by a model that was fitted to the rest."""
    return [
        measure_examples(learner.fit(split.training, stage(progress, index, len(splits))), split.test)
        for index, split in enumerate(splits)
    ]
