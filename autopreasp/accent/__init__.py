"""Accent classification from stops, after Hansen, Gray and Kim (2010). See docs/accent.md."""

from autopreasp.accent.api import Training, evaluate, predict, train
from autopreasp.accent.base import AccentClassifier, TooFewStopsError
from autopreasp.accent.by_cues import CueClassifier
from autopreasp.accent.by_hmm import HmmClassifier
from autopreasp.accent.by_vot import VotClassifier
from autopreasp.accent.combined import CombinedClassifier
from autopreasp.accent.evaluation import AccentEvaluation, cross_validate
from autopreasp.accent.methods import METHODS, load, save
from autopreasp.accent.prediction import Prediction
from autopreasp.accent.reading import Corpus, read_corpus
from autopreasp.accent.stops import Stop

__all__ = [
    "METHODS",
    "AccentClassifier",
    "AccentEvaluation",
    "CombinedClassifier",
    "Corpus",
    "CueClassifier",
    "HmmClassifier",
    "Prediction",
    "Stop",
    "TooFewStopsError",
    "Training",
    "VotClassifier",
    "cross_validate",
    "evaluate",
    "load",
    "predict",
    "read_corpus",
    "save",
    "train",
]
