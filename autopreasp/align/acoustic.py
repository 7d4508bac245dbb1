"""How well each of the aligner's states fits each 10 ms of sound."""

from collections.abc import Collection
from functools import cache

import numpy as np

from autopreasp.align import states
from autopreasp.align.search import Costs, Scores
from autopreasp.features.mel import FRAME_MS, compressed, mel_power
from autopreasp.features.network import OnnxNetwork
from autopreasp.features.spectra import RATE, Frames
from autopreasp.io.models import SHIPPED, read_model
from autopreasp.io.sound import Recording
from autopreasp.records import Interval, Model

_SURE_FRAMES = 3
_DIGITAL_SILENCE = 1e-12  # of the speech level


class AcousticModel:
    def __init__(self, model: Model) -> None:
        card = model.card
        self.costs = Costs(**card["costs"])
        self._network, self._floor = OnnxNetwork(model.network), card["scoring"]["floor"]
        priors, power, borrowed = np.array(card["priors"]), *map(card["scoring"].get, ("prior_power", "family_share"))
        families = self._families = np.array([states.family_of(state) for state in range(states.COUNT)])
        kin = families[:, None] == families
        # Posteriors over priors are likelihoods. Each state takes a share of its family's, for accents and new sounds.
        mixing = (1 - borrowed) * np.diag(priors**-power) + borrowed * kin * (kin @ priors)[:, None] ** -power
        self._mixing = mixing.astype(np.float32)

    def scores(self, power: Frames) -> Scores:
        """States by frames, in nats below each frame's best state. `power` is from `features.mel.mel_power`."""
        logits = self._network(compressed(power))
        likelihoods = self._mixing @ np.exp(logits - logits.max(axis=1, keepdims=True)).T
        return np.log(np.maximum(likelihoods / likelihoods.max(axis=0), np.float32(np.exp(self._floor))))

    def scores_of(self, recording: Recording, start: float, end: float, channel: int) -> Scores:
        samples = recording.read(start, end, RATE, channel).samples
        return self.scores(mel_power(np.nan_to_num(samples, posinf=0, neginf=0)))

    def vowel_odds(self, recording: Recording, start: float, end: float, channel: int) -> Scores:
        """For each frame, in nats, against an obstruent or a pause. NaN in digital silence."""
        samples = recording.read(start, end, RATE, channel).finite().samples
        power = mel_power(samples)
        scores, voiced = self.scores(power), np.isin(self._families, ("vowel", "approximant", "nasal"))
        odds = scores[self._families == "vowel"].max(axis=0) - scores[~voiced].max(axis=0)
        return np.where(power.max(axis=1) > _DIGITAL_SILENCE, odds, np.nan)

    def best_fit(self, scores: Scores, start: float, part: Interval, families: Collection[str]) -> float:
        """How well a few frames of `part` fit any state of some families. `start` is the time of the first score."""
        first, last = (max(round(1000 * (time - start) / FRAME_MS), 0) for time in part[:2])
        fits = scores[np.isin(self._families, list(families)), first : last + 1].max(axis=0)
        return float(np.sort(fits)[-_SURE_FRAMES:].mean()) if len(fits) else 0.0


@cache
def shipped_model() -> AcousticModel:
    return AcousticModel(read_model(SHIPPED / "aligner"))
