"""The default network, defined once. It is trained here and measures through ONNX Runtime."""

import io
import warnings

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from autopreasp.detectors.default.outputs import LANDMARKS, Output
from autopreasp.features.spectra import BLOCK, MILLISECOND, STEP_MS, WIDTH

FINE, COARSE = 48, 96
POOL = BLOCK // (STEP_MS * MILLISECOND)


class Convolution(nn.Module):
    """Over time. The weight is a plain matrix, which Muon needs, viewed channels-last, which CPUs run fastest."""

    def __init__(self, inputs: int, outputs: int, size: int = 1, dilation: int = 1, gain: float = 1.0) -> None:
        super().__init__()
        self.size, self.dilation = size, dilation
        self.weight = nn.Parameter(torch.randn(outputs, size * inputs) * gain / (size * inputs) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, values: Tensor) -> Tensor:
        kernel = self.weight.unflatten(1, (1, self.size, -1)).permute(0, 3, 1, 2)
        padding = (0, self.dilation * (self.size // 2))
        return functional.conv2d(values, kernel, self.bias, padding=padding, dilation=(1, self.dilation))


class Residual(nn.Module):
    def __init__(self, channels: int, dilations: tuple[int, ...]) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Convolution(channels, channels, 3, dilation, 0.5) for dilation in dilations)

    def forward(self, values: Tensor) -> Tensor:
        for index, layer in enumerate(self.layers):
            change = functional.dropout2d(layer(values).relu(), 0.1, self.training)
            # Alternating signs keep the sum of rectified layers centred without a normalising layer.
            values = values - change if index % 2 else values + change
        return values


class Network(nn.Module):
    """Batch by steps by features in; batch by milliseconds by `Output` out.

    A path at 2 ms places the landmarks, and a cheaper one at 8 ms gives it about 170 ms of context on each side.
    """

    def __init__(self) -> None:
        super().__init__()
        self.entry = Convolution(WIDTH, FINE)
        self.early = Residual(FINE, (1, 2))
        self.down = Convolution(FINE, COARSE)
        self.context = Residual(COARSE, (1, 2, 4, 8, 3))
        self.up = Convolution(COARSE, FINE, gain=0.5)
        self.late = Residual(FINE, (4, 2, 1))
        self.exit = Convolution(FINE, STEP_MS * len(Output), gain=0.1)
        with torch.no_grad():
            self.exit.bias.view(STEP_MS, -1)[:, LANDMARKS] = -5.5

    def forward(self, features: Tensor) -> Tensor:
        return self.scores(self.hidden(features))

    def hidden(self, features: Tensor) -> Tensor:
        fine = self.early(self.entry(features.unsqueeze(1).permute(0, 3, 1, 2)))
        # Overlapping pools, so that results hardly depend on where the 8 ms grid happens to fall.
        pooled = functional.avg_pool2d(fine, (1, 2 * POOL), (1, POOL), (0, POOL // 2))
        coarse = self.up(self.context(self.down(pooled)))
        return self.late(fine + functional.interpolate(coarse, scale_factor=(1, POOL), mode="bilinear"))

    def scores(self, hidden: Tensor) -> Tensor:
        return _by_millisecond(self.exit(hidden))


class Habits(nn.Module):
    """How the labels of each training speaker depart from the common practice. Used only in training.

    Labellers drift: voicing is marked at the first ripple for some speakers and a cycle later for others. Without
    this the network learns to recognise the speaker, and gives a new one the habit of whoever sounds nearest.
    """

    RANK = 4

    def __init__(self, shares: Tensor) -> None:
        """`shares` holds each speaker's number of tokens, or 0 for a speaker with no habits."""
        super().__init__()
        self.shares = shares / shares.sum().clamp(min=1e-9)
        self.leanings = nn.Parameter(0.3 * torch.randn(len(shares) * self.RANK))
        self.directions = Convolution(FINE, STEP_MS * self.RANK * LANDMARKS.stop, gain=0.05)

    def forward(self, hidden: Tensor, speakers: Tensor) -> Tensor:
        """What to add to the scores. It averages to nothing over the speakers."""
        leanings = 3 * self.leanings.view(-1, self.RANK)
        leanings = (leanings - self.shares @ leanings) * (self.shares > 0)[:, None]
        directions = _by_millisecond(self.directions(hidden)).unflatten(2, (self.RANK, -1))
        shifts = torch.einsum("btrl,br->btl", directions, leanings[speakers])
        return functional.pad(shifts, (0, len(Output) - LANDMARKS.stop))


def _by_millisecond(steps: Tensor) -> Tensor:
    return steps.permute(0, 2, 3, 1).reshape(steps.shape[0], STEP_MS * steps.shape[3], -1)


def to_onnx(network: Network) -> bytes:
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the newer exporter would need one more library
        torch.onnx.export(
            network,
            (torch.zeros(1, 16 * POOL, WIDTH),),
            graph,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=17,
            do_constant_folding=False,  # so that `from_onnx` finds each weight under its own name
            input_names=["features"],
            output_names=["scores"],
            dynamic_axes={"features": {1: "steps"}, "scores": {1: "milliseconds"}},
        )
    return graph.getvalue()


def from_onnx(graph: bytes) -> Network:
    stored = onnx.load_from_string(graph).graph
    weights = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in stored.initializer}
    # The exporter stores equal tensors once.
    weights |= {
        n.output[0]: weights[n.input[0]] for n in stored.node if n.op_type == "Identity" and n.input[0] in weights
    }
    network = Network()
    network.load_state_dict({name: weights[name] for name in network.state_dict()})
    return network
