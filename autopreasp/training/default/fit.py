"""The optimisation loop of the default network."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from autopreasp.features.spectra import BANDS, network_input
from autopreasp.measuring.progress import Progress
from autopreasp.training.default.channel import Channels, Surroundings
from autopreasp.training.default.clips import Clip
from autopreasp.training.default.edits import edited
from autopreasp.training.default.network import Habits, Network
from autopreasp.training.default.targets import loss, targets_of
from autopreasp.training.optimiser import Optimiser, low_precision

BATCH = 32
_DECAY = 0.3


@dataclass(frozen=True)
class ClipSet:
    """Clips of one kind, and the share of every batch that they get."""

    clips: Sequence[Clip]
    speakers: Sequence[str]
    share: float
    has_habits: bool = False  # several speakers were labelled by people, each perhaps a little differently


class Batches:
    def __init__(
        self,
        sources: Sequence[ClipSet],
        random: Generator,
        *,
        strength: float = 1.0,
        channels: int = 1500,
        real: Surroundings | None = None,
    ) -> None:
        self.random, self.strength = random, strength
        self.channels = Channels(random, channels, real)
        self.clips = [clip for source in sources for clip in source.clips]
        chances = []
        for source in sources:
            counts = Counter(source.speakers)  # by the square root, so that no speaker drowns the others
            weights = np.array([counts[speaker] ** -0.5 for speaker in source.speakers])
            chances.extend(source.share * weights / (weights.sum() or 1))
        self.chances = np.array(chances) / np.sum(chances)
        names = [speaker if source.has_habits else "" for source in sources for speaker in source.speakers]
        self.speakers = np.unique(["", *names], return_inverse=True)[1][1:]

    def habits(self, network: Network) -> Habits:
        shares = np.bincount(self.speakers, self.speakers > 0)
        return Habits(torch.tensor(shares, dtype=torch.float32), network.architecture)

    def draw(self, size: int = BATCH) -> list[Tensor]:
        """Features, speakers, then each array of `Targets`."""
        random, rows = self.random, []
        for index in random.choice(len(self.clips), size, p=self.chances):
            clip = self.clips[index]
            if random.random() < self.strength:
                clip = edited(clip, random)
            clip = self.channels.crop(clip, self.clips[random.integers(len(self.clips))], self.strength)
            features = network_input(clip.samples)
            # Neighbouring words shift the level that the features are relative to.
            features[:, :BANDS] += np.linspace(random.normal(-0.05, 0.18), random.normal(-0.05, 0.18), len(features))[
                :, None
            ]
            rows.append((features, self.speakers[index], *targets_of(clip)))
        return [torch.from_numpy(np.stack(column)) for column in zip(*rows, strict=True)]


class Trainer(Optimiser):
    def __init__(self, network: Network, batches: Batches, steps: int, rate: float = 4e-3) -> None:
        self._network, self._habits = network, batches.habits(network)
        super().__init__(network, steps, rate, decay=_DECAY, aids=[self._habits])

    def run(self, draw: Callable[[], list[Tensor]], until: int, progress: Progress | None = None) -> Network:
        """Train up to a step, and return the averaged network."""
        while self.step < until:
            features, speakers, *targets = draw()
            with low_precision():
                hidden = self._network.hidden(features)
            hidden = hidden.float()  # bfloat16 is too coarse for the scores themselves
            self.descend(loss(self._network.scores(hidden) + self._habits(hidden, speakers), *targets))
            if progress:
                progress(self.step, self.steps)
        assert isinstance(self.average.module, Network)
        return self.average.module
