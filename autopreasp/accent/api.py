"""Training, predicting and evaluating on folders of recordings, as `autopreasp accent` does."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from autopreasp.accent.base import AccentClassifier
from autopreasp.accent.evaluation import AccentEvaluation, checked_methods, cross_validate
from autopreasp.accent.methods import classifier_named, load_with_reading, save
from autopreasp.accent.prediction import Prediction
from autopreasp.accent.reading import Reading, read_corpus, table_of
from autopreasp.detectors.registry import DETECTORS
from autopreasp.errors import InputError, option
from autopreasp.io.inputs import Paths, SpeakerRule, StrPath, as_paths
from autopreasp.io.models import CARD, read_model
from autopreasp.measuring.options import Names, split_names
from autopreasp.measuring.progress import Progress


@dataclass(frozen=True)
class Training:
    classifier: AccentClassifier
    speakers: Counter[str]  # of each accent
    stops: Counter[str]
    failures: dict[str, str]  # as `Corpus.failures`

    def __str__(self) -> str:
        counts = (f"{accent} ({self.speakers[accent]} speakers, {stops} stops)" for accent, stops in self.stops.items())
        return f"Trained on {', '.join(counts)}."


def train(
    inputs: Paths,
    out: StrPath,
    *,
    table: StrPath | None = None,
    method: str = "cues",
    progress: Progress | None = None,
    **reading: Unpack[Reading],
) -> Training:
    """Fit one method to all speakers, and save it in `out`. `table` is by default the folder's speakers.csv."""
    classifier, folder = classifier_named(method.lower()), as_paths(out)[0]
    if (folder / CARD).exists() and read_model(folder).card.get("kind") != "accent":
        raise InputError(
            f"{folder} holds another kind of model, which would be lost. Choose another folder ({option('out')})."
        )
    corpus = read_corpus(inputs, table_of(inputs, table), progress=progress, **reading)
    save(classifier.fit(corpus.stops, corpus.accents), folder, _remembered(reading))
    speakers = Counter(dict(zip(corpus.speakers, corpus.accents, strict=True)).values())
    return Training(classifier, speakers, Counter(corpus.accents), corpus.failures)


def predict(
    classifier: StrPath,
    inputs: Paths,
    *,
    speakers: SpeakerRule = "file",
    progress: Progress | None = None,
    **reading: Unpack[Reading],
) -> Prediction:
    """Apply the classifier saved in a folder. Stops are chosen and measured as they were for its training."""
    fitted, remembered = load_with_reading(classifier)
    options: Any = remembered | dict(reading)
    return Prediction.of(fitted, read_corpus(inputs, speakers=speakers, progress=progress, **options))


def evaluate(
    inputs: Paths,
    *,
    table: StrPath | None = None,
    methods: Names = None,
    folds: int = 5,
    seed: int = 0,
    progress: Progress | None = None,
    **reading: Unpack[Reading],
) -> AccentEvaluation:
    """`read_corpus`, then `cross_validate`. `progress` counts the files, and then the classifiers trained."""
    names = checked_methods(methods)
    corpus = read_corpus(inputs, table_of(inputs, table), progress=progress, **reading)
    return cross_validate(corpus, names, folds=folds, seed=seed, progress=progress)


def _remembered(reading: Reading) -> dict[str, Any]:
    """The options that shape the evidence. Tier names and label sets belong to each corpus."""
    model = reading.get("model", "default")
    return {
        "model": model if isinstance(model, str) and model in DETECTORS else str(Path(model).expanduser().absolute()),
        "all_stops": reading.get("all_stops", False),
        "words": split_names(reading.get("words")),
        "consonants": split_names(reading.get("consonants")),
    }
