"""The layers that the networks share, and their way into ONNX and back."""

import io
import warnings

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

_DROPOUT = 0.1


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
            change = functional.dropout2d(layer(values).relu(), _DROPOUT, self.training)
            # Alternating signs keep the sum of rectified layers centred without a normalising layer.
            values = values - change if index % 2 else values + change
        return values


def to_onnx(network: nn.Module, features: int) -> bytes:
    """The network takes batch by steps by `features`."""
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the newer exporter would need one more library
        torch.onnx.export(
            network,
            (torch.zeros(1, 64, features),),
            graph,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=17,
            do_constant_folding=False,  # so that `weights_of` finds each weight under its own name
            input_names=["features"],
            output_names=["scores"],
            dynamic_axes={"features": {1: "steps"}, "scores": {1: "times"}},
        )
    return graph.getvalue()


def weights_of(graph: bytes) -> dict[str, Tensor]:
    stored = onnx.load_from_string(graph).graph
    weights = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in stored.initializer}
    # The exporter stores equal tensors once.
    copies = (node for node in stored.node if node.op_type == "Identity" and node.input[0] in weights)
    return weights | {node.output[0]: weights[node.input[0]] for node in copies}
