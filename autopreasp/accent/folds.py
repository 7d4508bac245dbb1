"""Open-speaker scores: each stop is judged by classifiers that never heard its speaker."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax
from sklearn.model_selection import StratifiedKFold

from autopreasp.accent.base import Scores, TooFewStopsError
from autopreasp.accent.combined import SHARES
from autopreasp.accent.figures import Tally
from autopreasp.accent.methods import classifier_named
from autopreasp.accent.reading import Corpus
from autopreasp.errors import InputError
from autopreasp.measuring.progress import Progress

CHOSEN = "chosen"
LEAST_FOLDS = 3  # one to test, one to choose a method on, and one to train on


class HeldOut(NamedTuple):
    scores: dict[str, Scores]  # log shares, stops by accents in sorted order
    choices: list[str]  # the method that each fold's training speakers chose
    skipped: dict[str, str]  # methods that had too few stops, with the message


def assign_folds(corpus: Corpus, folds: int, seed: int) -> NDArray[np.intp]:
    """Each stop's fold. Every accent is in every fold, so there are fewer folds where an accent has few speakers."""
    if folds < LEAST_FOLDS:
        raise InputError(f"Evaluating takes at least {LEAST_FOLDS} folds, not {folds}.")
    _, first, rows = np.unique(corpus.speakers, return_index=True, return_inverse=True)
    accents = np.array(corpus.accents)[first]
    names, counts = np.unique(accents, return_counts=True)
    if len(names) < 2 or counts.min() < LEAST_FOLDS:
        found = ", ".join(f"{name} {count}" for name, count in zip(names, counts, strict=True))
        raise InputError(
            f"Evaluating takes two accents or more, with at least {LEAST_FOLDS} speakers each. These were found: "
            f"{found}. Add speakers, and check how the table spells the accents."
        )
    fold = np.zeros(len(first), np.intp)
    splits = StratifiedKFold(min(folds, counts.min()), shuffle=True, random_state=seed).split(first, accents)
    for number, (_, tested) in enumerate(splits):
        fold[tested] = number
    return fold[rows]


def held_out(corpus: Corpus, methods: Sequence[str], fold: NDArray[np.intp], progress: Progress | None) -> HeldOut:
    """To choose a method for one fold, the other folds are cross-validated among themselves."""
    numbers = range(fold.max() + 1)
    # Leaving out folds i and j serves both i's choice and j's, and `combined` only adds up its members' scores.
    omissions = [*combinations(numbers, 1), *(combinations(numbers, 2) if len(methods) > 1 else ())]
    fitted = dict.fromkeys(name for method in methods for name in (SHARES if method == "combined" else [method]))
    runs: dict[str, dict[tuple[int, ...], Scores]] = {}
    skipped = {}
    for position, method in enumerate(fitted):
        try:
            run = {}
            for done, omitted in enumerate(omissions, position * len(omissions) + 1):
                run[omitted] = _without(corpus, method, np.isin(fold, omitted))
                if progress:
                    progress(done, len(fitted) * len(omissions))
            runs[method] = run
        except TooFewStopsError as error:
            skipped[method] = f"{method} was skipped, as a training fold is too small. {error}"
    if runs.keys() >= SHARES.keys():
        runs["combined"] = {
            omitted: log_softmax(sum(share * runs[name][omitted] for name, share in SHARES.items()), axis=1)
            for omitted in omissions
        }
    elif "combined" in methods:
        skipped["combined"] = "combined was skipped, as a method that it combines was."
    runs = {method: runs[method] for method in methods if method in runs}
    if not runs:
        raise TooFewStopsError(next(iter(skipped.values())))

    rows = np.arange(len(fold))
    scores = {method: np.array([run[(i,)] for i in numbers])[fold, rows] for method, run in runs.items()}
    choices = [_choice(corpus, runs, fold, i) for i in numbers] if len(runs) > 1 else []
    if choices:
        scores[CHOSEN] = np.array([scores[method] for method in choices])[fold, rows]
    return HeldOut(scores, choices, skipped)


def _without(corpus: Corpus, method: str, tested: NDArray[np.bool_]) -> Scores:
    """Scores of the tested stops, and 0 for those that were trained on."""
    stops, accents = np.array(corpus.stops), np.array(corpus.accents)
    classifier = classifier_named(method).fit(list(stops[~tested]), accents[~tested])
    scores = np.zeros((len(stops), len(classifier.classes_)))
    scores[tested] = classifier.predict_log_proba(list(stops[tested]))
    return scores


def _choice(corpus: Corpus, runs: dict[str, dict[tuple[int, ...], Scores]], fold: NDArray[np.intp], tested: int) -> str:
    training = np.flatnonzero(fold != tested)
    labels = np.unique(corpus.accents, return_inverse=True)[1][training]

    def inner_accuracy(method: str) -> float:
        scores = np.array([runs[method][tuple(sorted((tested, fold[row])))][row] for row in training])
        return Tally.of(scores, labels, np.array(corpus.speakers)[training]).mean_pairwise()

    return max(runs, key=inner_accuracy)
