"""The aligner's network: the state of every 10 ms, from about 200 ms on either side."""

from torch import Tensor, nn

from autopreasp.align import states
from autopreasp.features.mel import BANDS
from autopreasp.training.layers import Convolution, Residual


class AlignerNetwork(nn.Module):
    """Batch by frames by bands in; batch by frames by states out."""

    def __init__(self, channels: int, dilations: tuple[int, ...]) -> None:
        super().__init__()
        self.entry = Convolution(BANDS, channels, 3)
        self.body = Residual(channels, tuple(dilations))
        self.exit = Convolution(channels, states.COUNT, gain=0.1)

    def forward(self, features: Tensor) -> Tensor:
        values = self.body(self.entry(features.unsqueeze(1).permute(0, 3, 1, 2)))
        return self.exit(values).permute(0, 2, 3, 1).squeeze(1)
