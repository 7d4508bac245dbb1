"""The optimisation loop of the default network."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from autopreasp.features.spectra import BANDS, network_input
from autopreasp.training.default.channel import Channels
from autopreasp.training.default.clips import Clip
from autopreasp.training.default.edits import edited
from autopreasp.training.default.network import Habits, Network
from autopreasp.training.default.targets import loss, targets_of

BATCH = 32
# On processors with bfloat16 instructions a step takes half the time; on others, far longer.
_BFLOAT16 = bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


@dataclass(frozen=True)
class Source:
    """Clips of one kind, and the share of every batch that they get."""

    clips: Sequence[Clip]
    speakers: Sequence[str]
    share: float
    has_habits: bool = False  # several speakers were labelled by people, each perhaps a little differently


class Batches:
    def __init__(self, sources: Sequence[Source], random: Generator, *, strength: float = 1.0) -> None:
        self.random, self.strength = random, strength
        self.channels = Channels(random, count=round(1500 * strength))
        self.clips = [clip for source in sources for clip in source.clips]
        chances = []
        for source in sources:
            counts = Counter(source.speakers)  # by the square root, so that no speaker drowns the others
            weights = np.array([counts[speaker] ** -0.5 for speaker in source.speakers])
            chances.extend(source.share * weights / (weights.sum() or 1))
        self.chances = np.array(chances) / np.sum(chances)
        names = [speaker if source.has_habits else "" for source in sources for speaker in source.speakers]
        self.speakers = np.unique(["", *names], return_inverse=True)[1][1:]

    def habits(self) -> Habits:
        shares = np.bincount(self.speakers, self.speakers > 0)
        return Habits(torch.tensor(shares, dtype=torch.float32))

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


class Trainer:
    """Muon for the hidden layers and AdamW for the rest, with a moving average of the weights."""

    def __init__(self, network: Network, habits: Habits, steps: int, rate: float = 4e-3) -> None:
        self.network, self.habits, self.steps, self.rate, self.step = network, habits, steps, rate, 0
        self.parameters = [*network.parameters(), *habits.parameters()]
        hidden = [p for name, p in network.named_parameters() if p.ndim == 2 and not name.startswith("exit")]
        others = [p for p in self.parameters if not any(p is h for h in hidden)]
        self.optimisers = [
            torch.optim.Muon(hidden, weight_decay=0.3, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, weight_decay=0.0, betas=(0.9, 0.98)),
        ]
        decay = torch.optim.swa_utils.get_ema_multi_avg_fn(1 - min(20 / steps, 0.1))
        self.average = torch.optim.swa_utils.AveragedModel(network, multi_avg_fn=decay)

    def run(self, draw: Callable[[], list[Tensor]], until: int, on_step: Callable[[float], object]) -> Network:
        """Train up to a step, and return the averaged network."""
        while self.step < until:
            done = self.step / self.steps
            for optimiser in self.optimisers:
                optimiser.param_groups[0]["lr"] = self.rate * min((self.step + 1) / 40, 1, 0.03 + 1.4 * (1 - done))
            features, speakers, *targets = draw()
            with torch.autocast("cpu", torch.bfloat16, enabled=_BFLOAT16):
                hidden = self.network.hidden(features)
            hidden = hidden.float()  # bfloat16 is too coarse for the scores themselves
            cost = loss(self.network.scores(hidden) + self.habits(hidden, speakers), *targets)
            cost.backward()
            torch.nn.utils.clip_grad_norm_(self.parameters, 10.0, error_if_nonfinite=True)
            for optimiser in self.optimisers:
                optimiser.step()
                optimiser.zero_grad()
            self.average.update_parameters(self.network)
            self.step += 1
            on_step(cost.item())
        assert isinstance(self.average.module, Network)
        return self.average.module
