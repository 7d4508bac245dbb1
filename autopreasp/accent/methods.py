"""The classifiers by name, and as models that can be saved."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from autopreasp import __version__
from autopreasp.accent.base import AccentClassifier
from autopreasp.accent.by_cues import CueClassifier
from autopreasp.accent.by_hmm import TRANSFORMS, HmmClassifier
from autopreasp.accent.by_vot import VotClassifier
from autopreasp.accent.combined import CombinedClassifier
from autopreasp.errors import InputError, require_extra
from autopreasp.io.inputs import StrPath, as_paths
from autopreasp.io.models import read_model, write_model
from autopreasp.records import Model

METHODS: dict[str, Callable[[], AccentClassifier]] = {
    "vot": VotClassifier,
    **{name: partial(HmmClassifier, name) for name in TRANSFORMS},
    "combined": CombinedClassifier,
    "cues": CueClassifier,
}
_KIND, _HEARD = "accent", "heard."
_CLASSES = {each.__name__: each for each in (VotClassifier, HmmClassifier, CombinedClassifier, CueClassifier)}


def classifier_named(method: str) -> AccentClassifier:
    if method not in METHODS:
        raise InputError(f"{method!r} is not a method. Choose from: {', '.join(METHODS)}.")
    if method in (*TRANSFORMS, "combined"):
        require_extra("hmmlearn", "accent", f"The method {method} (unlike vot and cues)")
    return METHODS[method]()


def save(classifier: AccentClassifier, folder: StrPath, reading: Mapping[str, Any] | None = None) -> None:
    """`reading` holds the options of `read_corpus` that `predict` is to use again."""
    card = {
        "kind": _KIND,
        "classifier": type(classifier).__name__,
        "parameters": classifier.get_params(),
        "accents": classifier.classes_.tolist(),
        "reading": dict(reading or {}),
        "autopreasp": __version__,
    }
    heard = {_HEARD + name: array for name, array in classifier.heard_.items()}
    write_model(Model(card, {**classifier.arrays_, **heard}), as_paths(folder)[0])


def load(folder: StrPath) -> AccentClassifier:
    return load_with_reading(folder)[0]


def load_with_reading(folder: StrPath) -> tuple[AccentClassifier, dict[str, Any]]:
    path = as_paths(folder)[0]
    remedy = "Give the folder that `autopreasp accent train` wrote."
    if not path.is_dir():
        raise InputError(f"There is no folder {path}. {remedy}")
    model = read_model(path)
    try:
        classifier = _CLASSES[model.card["classifier"]](**model.card["parameters"])
        classifier.classes_ = np.array(model.card["accents"])
        classifier.arrays_ = {name: array for name, array in model.arrays.items() if not name.startswith(_HEARD)}
        classifier.heard_ = {k.removeprefix(_HEARD): array for k, array in model.arrays.items() if k.startswith(_HEARD)}
        return classifier, dict(model.card["reading"])
    except (KeyError, TypeError) as error:
        raise InputError(f"{path} does not hold an accent model. {remedy}") from error
