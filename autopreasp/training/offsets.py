"""Adapting the default model without touching its network: where a person puts each landmark, and what they count."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from autopreasp.corpus.agreement import Pair
from autopreasp.detectors.default.calibration import log_odds
from autopreasp.detectors.default.offsets import Offsets, manner_of, own_times
from autopreasp.records import Example, Model
from autopreasp.training.measured import measure_examples

FEWEST_OF_A_LANDMARK = 8
FEWEST_OF_A_STATUS = 5  # present and absent alike; tokens of one status do not show where the line between them lies
_HABIT_SD_MS = 3.0  # Aberystwyth's voicing is marked about this early for some speakers, and this late for others
_LARGEST_HABIT_MS = 30  # beyond it, the model found another event
_MAD_TO_SD, _MEDIAN_VARIANCE = 1.4826, np.pi / 2  # for a normal distribution
_FEWEST_MENDED = 3  # statuses, for the line to be moved
_PRESENCE_SHIFTS = sorted(np.arange(-12, 13) / 4, key=abs)  # in log odds


def fit_offsets(examples: Sequence[Example], start: Model) -> Model:
    """What is left of the differences from `start` is added to what it has learned before."""
    pairs = measure_examples(start, examples)
    offsets = asdict(Offsets(**start.card.get("offsets", {})))
    for (manner, landmark), differences in _differences(pairs).items():
        offsets[manner][landmark] = round(offsets[manner][landmark] + _habit(differences), 1)
    decoding = dict(start.card.get("decoding", {}))
    decoding["presence_log_odds"] = decoding.get("presence_log_odds", 0) + _presence_shift(pairs)
    own = ("kind", "measures", "architecture", "features", "calibration")
    card = {key: start.card[key] for key in own if key in start.card}
    return replace(start, card=card | {"decoding": decoding, "offsets": offsets})


def teaches_presence(examples: Sequence[Example] | Sequence[Pair]) -> bool:
    statuses = [each.truth.status for each in examples if each.truth.measure == "preaspiration"]
    return min(statuses.count("present"), statuses.count("absent")) >= FEWEST_OF_A_STATUS


def _differences(pairs: Sequence[Pair]) -> dict[tuple[str, str], list[float]]:
    differences: dict[tuple[str, str], list[float]] = defaultdict(list)
    for _, _, truth, estimate in pairs:
        labelled, found = own_times(truth), own_times(estimate)
        for landmark in labelled.keys() & found.keys():
            if abs(difference := 1000 * (labelled[landmark] - found[landmark])) <= _LARGEST_HABIT_MS:
                differences[manner_of(truth.token), landmark].append(difference)
    return differences


def _habit(differences: Sequence[float]) -> float:
    """The median, drawn toward zero as far as chance could have given it."""
    if len(differences) < FEWEST_OF_A_LANDMARK:
        return 0.0
    median = np.median(differences)
    variance = (
        _MEDIAN_VARIANCE * (_MAD_TO_SD * np.median(np.abs(np.subtract(differences, median)))) ** 2 / len(differences)
    )
    expected = max(_HABIT_SD_MS, abs(median)) ** 2
    return float(median * expected / (expected + variance))


def _presence_shift(pairs: Sequence[Pair]) -> float:
    """The smallest that gets the most statuses right."""
    if not teaches_presence(pairs):
        return 0.0
    decided = [
        (log_odds(estimate.probability), truth.status == "present")
        for _, _, truth, estimate in pairs
        if truth.measure == "preaspiration" and estimate.probability is not None
    ]
    right = {shift: sum((odds + shift >= 0) == present for odds, present in decided) for shift in _PRESENCE_SHIFTS}
    best = max(right, key=right.__getitem__)
    return float(best) if right[best] - right[0] >= _FEWEST_MENDED else 0.0
