"""The default network, defined once. It is trained here and measures through ONNX Runtime."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from autopreasp.detectors.default.outputs import LANDMARKS, Output
from autopreasp.errors import InputError
from autopreasp.features.spectra import BLOCK, MILLISECOND, STEP_MS, VERSION, WIDTH
from autopreasp.records import Model
from autopreasp.training.layers import Convolution, Residual, to_onnx, weights_of

POOL = BLOCK // (STEP_MS * MILLISECOND)


@dataclass(frozen=True)
class Architecture:
    """The channels of the two paths, and the dilations of each stack of layers."""

    fine: int = 48
    coarse: int = 96
    early: tuple[int, ...] = (1, 2)
    context: tuple[int, ...] = (1, 2, 4, 8, 3)
    late: tuple[int, ...] = (4, 2, 1)
    outputs: int = len(Output)
    adapted: tuple[int, ...] = ()  # the outputs that come from a second copy of the last layers


class Network(nn.Module):
    """Batch by steps by features in; batch by milliseconds by `Output` out.

    A path at 2 ms places the landmarks, and a cheaper one at 8 ms gives it about 170 ms of context on each side.
    """

    def __init__(self, architecture: Architecture | None = None) -> None:
        super().__init__()
        self.architecture = size = architecture or Architecture()
        self.entry = Convolution(WIDTH, size.fine)
        self.early = Residual(size.fine, size.early)
        self.down = Convolution(size.fine, size.coarse)
        self.context = Residual(size.coarse, size.context)
        self.up = Convolution(size.coarse, size.fine, gain=0.5)
        self.late = Residual(size.fine, size.late)
        self.exit = Convolution(size.fine, STEP_MS * size.outputs, gain=0.1)
        with torch.no_grad():
            self.exit.bias.view(STEP_MS, -1)[:, LANDMARKS] = -5.5

    def forward(self, features: Tensor) -> Tensor:
        return self.scores(self.hidden(features))

    def hidden(self, features: Tensor) -> Tensor:
        return self.late(self.trunk(features))

    def trunk(self, features: Tensor) -> Tensor:
        fine = self.early(self.entry(features.unsqueeze(1).permute(0, 3, 1, 2)))
        # Overlapping pools, so that results hardly depend on where the 8 ms grid happens to fall.
        pooled = functional.avg_pool2d(fine, (1, 2 * POOL), (1, POOL), (0, POOL // 2))
        coarse = self.up(self.context(self.down(pooled)))
        return fine + functional.interpolate(coarse, scale_factor=(1, POOL), mode="bilinear")

    def scores(self, hidden: Tensor) -> Tensor:
        return _by_millisecond(self.exit(hidden))


class AdaptedNetwork(Network):
    """Only a copy of the last layers learns, and it gives only the outputs that were taught.

    The outputs come twice. The first set decides statuses, signs and flags, and so takes no landmark from the copy.
    """

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        self.requires_grad_(False).eval()
        self.own_late = Residual(architecture.fine, architecture.late)
        self.own_exit = Convolution(architecture.fine, STEP_MS * architecture.outputs)
        self.placing = torch.tensor([output in architecture.adapted for output in range(architecture.outputs)])
        self.deciding = self.placing & (torch.arange(architecture.outputs) >= LANDMARKS.stop)

    def forward(self, features: Tensor) -> Tensor:
        trunk = self.trunk(features)
        own, usual = self.scores(self.own_late(trunk)), super().scores(self.late(trunk))
        return torch.cat([torch.where(taught, own, usual) for taught in (self.deciding, self.placing)], 2)

    def hidden(self, features: Tensor) -> Tensor:
        return self.own_late(self.trunk(features))

    def scores(self, hidden: Tensor) -> Tensor:
        return _by_millisecond(self.own_exit(hidden))


class Habits(nn.Module):
    """How the labels of each training speaker depart from the common practice. Used only in training.

    Labellers drift: voicing is marked at the first ripple for some speakers and a cycle later for others. Without
    this the network learns to recognise the speaker, and gives a new one the habit of whoever sounds nearest.
    """

    RANK = 4

    def __init__(self, shares: Tensor, architecture: Architecture) -> None:
        """`shares` holds each speaker's number of tokens, or 0 for a speaker with no habits."""
        super().__init__()
        self.outputs = architecture.outputs
        self.shares = shares / shares.sum().clamp(min=1e-9)
        self.leanings = nn.Parameter(0.3 * torch.randn(len(shares) * self.RANK))
        self.directions = Convolution(architecture.fine, STEP_MS * self.RANK * LANDMARKS.stop, gain=0.05)

    def forward(self, hidden: Tensor, speakers: Tensor) -> Tensor:
        """What to add to the scores. It averages to nothing over the speakers."""
        leanings = 3 * self.leanings.view(-1, self.RANK)
        leanings = (leanings - self.shares @ leanings) * (self.shares > 0)[:, None]
        directions = _by_millisecond(self.directions(hidden)).unflatten(2, (self.RANK, -1))
        shifts = torch.einsum("btrl,br->btl", directions, leanings[speakers])
        return functional.pad(shifts, (0, self.outputs - LANDMARKS.stop))


def _by_millisecond(steps: Tensor) -> Tensor:
    return steps.permute(0, 2, 3, 1).reshape(steps.shape[0], STEP_MS * steps.shape[3], -1)


def as_model(network: Network, card: dict[str, Any]) -> Model:
    described = {"kind": "default", **card, "architecture": asdict(network.architecture), "features": VERSION}
    return Model(described, network=to_onnx(network, WIDTH))


def to_adapt(model: Model, taught: Iterable[Output]) -> Network:
    """A model that was adapted before goes on from its own layers."""
    weights = weights_of(model.network)
    try:
        architecture = Architecture(**model.card.get("architecture", {}))
        if "architecture" not in model.card:  # format 1
            architecture = replace(architecture, fine=len(weights["entry.bias"]), coarse=len(weights["down.bias"]))
        adapted = tuple(sorted({*architecture.adapted, *map(int, taught)}))
        network = AdaptedNetwork(replace(architecture, outputs=len(weights["exit.bias"]) // STEP_MS, adapted=adapted))
        network.load_state_dict(
            {name: weights[name if name in weights else name.removeprefix("own_")] for name in network.state_dict()}
        )
    except (KeyError, TypeError, RuntimeError) as error:
        raise InputError(
            "The model's network is not the one that its card describes. Copy or train it again."
        ) from error
    return network
