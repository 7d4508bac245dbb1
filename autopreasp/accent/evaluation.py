"""How well each method tells the accents of speakers that it has not heard."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pandas import DataFrame

from autopreasp.accent.base import Scores, decide, pool
from autopreasp.accent.figures import ALL_ACCENTS, MEAN_PAIRWISE, Tally
from autopreasp.accent.folds import CHOSEN, assign_folds, held_out
from autopreasp.accent.methods import METHODS, classifier_named
from autopreasp.accent.reading import Corpus
from autopreasp.errors import InputError
from autopreasp.io.inputs import StrPath
from autopreasp.io.results import write_frames
from autopreasp.measuring.options import Names, split_names
from autopreasp.measuring.progress import Progress

ALL_STOPS = "all"
UNDECIDED = "(undecided)"


@dataclass(frozen=True)
class AccentEvaluation:
    """docs/accent.md defines the columns of both tables."""

    scores: DataFrame = field(repr=False)
    confusions: DataFrame = field(repr=False)
    choices: list[str]  # the method that each fold's training speakers chose
    skipped: dict[str, str]  # methods that had too few stops, with the message
    failures: dict[str, str]  # as `Corpus.failures`

    def confusion_matrix(self, method: str, level: str = "speaker") -> DataFrame:
        """True accents by predicted ones."""
        own = self.confusions[(self.confusions["method"] == method) & (self.confusions["level"] == level)]
        return own.pivot(index="accent", columns="predicted", values="count")

    def save(self, folder: StrPath) -> None:
        write_frames({"accent-scores.csv": self.scores, "accent-confusions.csv": self.confusions}, folder)

    def __str__(self) -> str:
        rows = self.scores[(self.scores["stop"] == ALL_STOPS) & self.scores["task"].isin([MEAN_PAIRWISE, ALL_ACCENTS])]
        lines = ["Balanced accuracy in %, with its 95% interval; chance is the 95th percentile with shuffled accents."]
        for level, table in rows.groupby("level", sort=False):
            lines += ["", f"{f'For each {level}':18}{MEAN_PAIRWISE:36}{ALL_ACCENTS}"]
            for method, own in table.groupby("method", sort=False):
                percents = (100 * own[["balanced_accuracy", "low", "high", "chance_high"]]).to_numpy()
                cells = ("{:.1f} ({:.1f} to {:.1f}), chance {:.1f}".format(*each).ljust(36) for each in percents)
                lines.append(f"{method:18}{''.join(cells)}".rstrip())
        shown = rows["method"].iloc[-1]
        lines += ["", f"Speakers, by the method {shown}:", self.confusion_matrix(shown).to_string()]
        if self.choices:
            lines += ["", f"{CHOSEN}: what each fold's training speakers chose ({', '.join(self.choices)})."]
        return "\n".join([*lines, *self.skipped.values()])


def checked_methods(methods: Names) -> list[str]:
    names = list(dict.fromkeys(name.lower() for name in split_names(methods) or METHODS))
    for name in names:
        classifier_named(name)
    return names


def cross_validate(
    corpus: Corpus, methods: Names = None, *, folds: int = 5, seed: int = 0, progress: Progress | None = None
) -> AccentEvaluation:
    """Evaluate `methods` (by default all) in folds of speakers. `progress` counts the classifiers trained."""
    if not corpus.accents:
        raise InputError("The corpus has no accents to evaluate against. Read it with a table of speakers.")
    result = held_out(corpus, checked_methods(methods), assign_folds(corpus, folds, seed), progress)
    accents, labels = np.unique(corpus.accents, return_inverse=True)
    figures, confusions = [], []
    for method, scores in result.scores.items():
        for level, stop, rows, truth, speakers in _views(corpus, scores, labels):
            where = {"method": method, "level": level}
            tally = Tally.of(rows, truth, speakers)
            figures += [{**where, "stop": stop, **each._asdict()} for each in tally.figures(accents.tolist(), seed)]
            if stop == ALL_STOPS:
                counts = Counter(zip(accents[truth].tolist(), decide(rows, accents).tolist(), strict=True))
                confusions += [
                    {**where, "accent": accent, "predicted": guess or UNDECIDED, "count": counts[accent, guess]}
                    for accent in accents.tolist()
                    for guess in (*accents.tolist(), "")
                ]
    return AccentEvaluation(DataFrame(figures), DataFrame(confusions), result.choices, result.skipped, corpus.failures)


def _views(
    corpus: Corpus, scores: Scores, labels: NDArray[np.intp]
) -> Iterator[tuple[str, str, Scores, NDArray[np.intp], NDArray[Any]]]:
    """The decisions for all tokens, for those of each stop that every accent has, and for each speaker."""
    speakers, phones = np.array(corpus.speakers), np.array([stop.phone for stop in corpus.stops])
    yield "token", ALL_STOPS, scores, labels, speakers
    for phone in np.unique(phones).tolist():
        own = phones == phone
        if len(set(labels[own])) == scores.shape[1]:
            yield "token", phone, scores[own], labels[own], speakers[own]
    names, totals = pool(scores, corpus.speakers)
    yield "speaker", ALL_STOPS, totals, labels[np.unique(speakers, return_index=True)[1]], names
