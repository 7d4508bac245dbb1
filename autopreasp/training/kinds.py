"""The kinds of model that can be trained, behind one call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec

import numpy as np

from autopreasp.detectors.registry import build_detector, model_folder
from autopreasp.errors import InputError, option, require_extra
from autopreasp.io.inputs import StrPath
from autopreasp.io.models import read_model
from autopreasp.measuring.detection import LONGEST_WINDOW
from autopreasp.measuring.progress import Progress
from autopreasp.records import MEASURES, Example, Measure, Model
from autopreasp.training.offsets import fit_offsets
from autopreasp.training.paper_windows import labelled_window

KINDS = ("default", "structured", "frame")
FEWEST_IN_A_FIT = 10  # tokens


@dataclass(frozen=True)
class Learner:
    """A kind of model, and the model to start from if it is adapted and not trained afresh."""

    kind: str
    start: Model | None = None
    seed: int = 0
    network: bool = True  # otherwise only the default model's offsets are fitted

    @classmethod
    def of(
        cls,
        model: StrPath | None,
        start: StrPath | None,
        measures: Sequence[Measure],
        seed: int,
        network: bool | None = None,
    ) -> "Learner":
        """The learner that a user asks for, once it is known to be able to do the job."""
        start = "default" if model is None and start is None else start
        base = None if start is None else read_model(model_folder(start))
        kind = str(model or (base and base.card.get("kind")))
        if kind not in KINDS:
            raise InputError(
                f"{kind!r} is not a kind of model that can be trained. Choose one of {', '.join(KINDS)} "
                f"({option('model')}), "
                f"or adapt a trained model's folder ({option('start')})."
            )
        if base and base.card.get("kind") != kind:
            raise InputError(
                f"{start} is a {base.card.get('kind')} model, not a {kind} one. Leave out {option('model')}."
            )
        if kind != "default" and "vot" in measures:
            raise InputError(
                f"The {kind} model measures pre-aspiration alone. For VOT, adapt the default ({option('start')})."
            )
        if seed < 0:
            raise InputError(f"The seed is {seed}. Give a whole number from 0 up.")
        if base and (missing := set(measures) - set(build_detector(base).measures)):
            raise InputError(
                f"{start} does not measure {min(missing)}. Choose another model to start from ({option('start')})."
            )
        needed = {"default": ("torch", "onnx"), "frame": ("torch",)}.get(kind, ())
        # Only in adapting the default model is there anything else to fit.
        if kind != "default" or not base:
            network = True
        elif network is None:
            network = all(map(find_spec, needed))
        for module in needed if network else ():
            require_extra(module, "train", f"Training the {kind} model's network")
        return cls(kind, base, seed, network)

    @property
    def measures(self) -> Sequence[Measure]:
        """Those that it can learn."""
        if self.start:
            return self.start.card.get("measures", MEASURES)
        return MEASURES if self.kind == "default" else MEASURES[:1]

    def can_use(self, example: Example) -> bool:
        phone, samples = example.truth.token.phone, example.audio.samples
        if not (samples.any() and np.isfinite(samples).all()) or phone.end - phone.start > LONGEST_WINDOW:
            return False
        return self.kind == "default" or labelled_window(example) is not None

    def fit(self, examples: Sequence[Example], progress: Progress | None = None) -> Model:
        usable = [example for example in examples if self.can_use(example)]
        if len(usable) < FEWEST_IN_A_FIT:
            raise InputError(
                f"Only {len(usable)} usable tokens are left to train on, and a fit needs {FEWEST_IN_A_FIT}. "
                "Label more tokens, or hold fewer out."
            )
        if self.start and not self.network:
            return fit_offsets(usable, self.start)
        # Imported on demand, as two of the kinds need torch.
        fit = getattr(import_module(f"autopreasp.training.{self.kind}"), f"fit_{self.kind}")
        model = fit(usable, start=self.start, seed=self.seed, progress=progress)
        if self.kind == "default":
            return fit_offsets(usable, model) if self.start else model
        manners = {example.truth.token.manner for example in usable} - {""}
        manners.update(self.start.card.get("manners", ()) if self.start else ())
        return replace(model, card={**model.card, "measures": ["preaspiration"], "manners": sorted(manners)})
