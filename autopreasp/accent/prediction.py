"""The accents that a trained classifier gives to stops and to their speakers."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pandas import DataFrame

from autopreasp.accent.base import AccentClassifier, decide, pool
from autopreasp.accent.familiarity import Familiarity
from autopreasp.accent.reading import Corpus
from autopreasp.io.inputs import StrPath
from autopreasp.io.results import write_frames

_FEWEST_STOPS = 3


@dataclass(frozen=True)
class Prediction:
    """docs/accent.md defines the columns of both tables."""

    speakers: DataFrame = field(repr=False)
    tokens: DataFrame = field(repr=False)
    failures: dict[str, str]  # as `Corpus.failures`

    @classmethod
    def of(cls, classifier: AccentClassifier, corpus: Corpus) -> "Prediction":
        accents, scores = classifier.classes_, classifier.predict_log_proba(corpus.stops)
        columns = ["file", "speaker", "word", "phone", "phone_start", "vot_ms"]
        tokens = DataFrame(
            [(s.file, s.speaker, s.word, s.phone, s.time, s.vot_ms) for s in corpus.stops], None, columns
        )
        tokens["accent"] = decide(scores, accents)
        tokens[[f"share_{accent}" for accent in accents]] = np.exp(scores).round(3)
        names, totals = pool(scores, corpus.speakers)
        speakers = DataFrame({"speaker": names, "accent": decide(totals, accents)})
        agrees = tokens["accent"] == tokens["speaker"].map(speakers.set_index("speaker")["accent"])
        counts = agrees.groupby(tokens["speaker"]).agg(tokens="size", agreeing="sum")
        speakers = speakers.join(counts, on="speaker")
        familiarity, stops = Familiarity(classifier.heard_) if classifier.heard_ else None, defaultdict(list)
        for stop in corpus.stops:
            stops[stop.speaker].append(stop)
        reasons = [
            (familiarity and familiarity.doubt(stops[row["speaker"]])) or _weak_evidence(row)
            for row in speakers.to_dict("records")
        ]
        return cls(speakers.assign(review=[*map(bool, reasons)], review_reason=reasons), tokens, corpus.failures)

    def save(self, folder: StrPath) -> None:
        write_frames({"accent-speakers.csv": self.speakers, "accent-tokens.csv": self.tokens}, folder)

    def __str__(self) -> str:
        return self.speakers.to_string(index=False)


def _weak_evidence(speaker: Mapping[Any, Any]) -> str:
    if speaker["tokens"] < _FEWEST_STOPS:
        return "there are too few stops"
    return "the stops disagree" if not speaker["accent"] or 2 * speaker["agreeing"] <= speaker["tokens"] else ""
