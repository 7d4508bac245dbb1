"""From a model's name or folder to a detector that is ready to run."""

from functools import lru_cache
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from autopreasp.detectors import Detector
from autopreasp.errors import InputError, in_file
from autopreasp.io.models import SHIPPED, fingerprint, read_model, stamps
from autopreasp.records import Model

# Imported on demand, so that one model's libraries never slow another's start.
DETECTORS = {
    "default": "autopreasp.detectors.default:DefaultDetector",
    "structured": "autopreasp.detectors.sheena.structured:StructuredDetector",
    "frame": "autopreasp.detectors.sheena.frame:FrameDetector",
    "teo": "autopreasp.detectors.teo:TeoDetector",
}


class LoadedModel(NamedTuple):
    detector: Detector
    version: str  # changes whenever the weights or the card do
    folder: Path

    def __reduce__(self) -> tuple[object, ...]:
        """Another process loads it for itself, once."""
        return _load, (self.folder, repr(stamps(self.folder)))


def build_detector(model: Model) -> Detector:
    kind = model.card.get("kind")
    if not isinstance(kind, str) or kind not in DETECTORS:
        raise InputError(f"a model of kind {kind!r} cannot measure tokens. Choose one of: {', '.join(DETECTORS)}.")
    module, name = DETECTORS[kind].split(":")
    return getattr(import_module(module), name)(model)


def model_folder(model: str | PathLike[str]) -> Path:
    """The folder of a shipped model's name, or of a path to a model's folder or to a file in it."""
    if isinstance(model, str) and model in DETECTORS:
        return SHIPPED / model
    path = Path(model).expanduser()
    if not path.exists():
        raise InputError(
            f"There is no model {str(model)!r}. Choose one of {', '.join(DETECTORS)}, "
            "or the folder that `autopreasp train` wrote."
        )
    return path if path.is_dir() else path.parent


def load_model(model: str | PathLike[str] = "default") -> LoadedModel:
    folder = model_folder(model)
    return _load(folder, repr(stamps(folder)))


@lru_cache(maxsize=8)
def _load(folder: Path, _stamps: str) -> LoadedModel:
    """The stamps are part of the key, so that a model that was trained again is loaded again."""
    model = read_model(folder)
    with in_file(f"The model in {folder}"):
        return LoadedModel(build_detector(model), f"{model.card['kind']}-{fingerprint(folder)}", folder)
