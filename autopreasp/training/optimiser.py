"""How the networks are fitted: Muon for the hidden layers and AdamW for the rest, with a moving average."""

from collections.abc import Sequence
from contextlib import AbstractContextManager

import torch
from torch import Tensor, nn

_WARM_UP_STEPS = 40
_LARGEST_GRADIENT = 10.0
# On processors with bfloat16 instructions a step takes half the time; on others, far longer.
_BFLOAT16 = bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def low_precision() -> AbstractContextManager[object]:
    return torch.autocast("cpu", torch.bfloat16, enabled=_BFLOAT16)


class Optimiser:
    def __init__(
        self, network: nn.Module, steps: int, rate: float, *, decay: float, aids: Sequence[nn.Module] = ()
    ) -> None:
        """`aids` are fitted along with the network, and are no part of the result."""
        self.network, self.steps, self.rate, self.step = network, steps, rate, 0
        self.parameters = [p for module in (network, *aids) for p in module.parameters() if p.requires_grad]
        hidden = [p for name, p in network.named_parameters() if p.requires_grad and p.ndim == 2 and "exit" not in name]
        others = [p for p in self.parameters if not any(p is h for h in hidden)]
        self.methods = [
            torch.optim.Muon(hidden, weight_decay=decay, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, weight_decay=0.0, betas=(0.9, 0.98)),
        ]
        averaging = torch.optim.swa_utils.get_ema_multi_avg_fn(1 - min(20 / steps, 0.1))
        self.average = torch.optim.swa_utils.AveragedModel(network, multi_avg_fn=averaging)
        self._stateful = [network, *aids, self.average, *self.methods]

    def descend(self, cost: Tensor) -> None:
        done = self.step / self.steps
        cost.backward()
        torch.nn.utils.clip_grad_norm_(self.parameters, _LARGEST_GRADIENT, error_if_nonfinite=True)
        for method in self.methods:
            method.param_groups[0]["lr"] = self.rate * min(
                (self.step + 1) / min(_WARM_UP_STEPS, self.steps / 4), 1, 0.03 + 1.4 * (1 - done)
            )
            method.step()
            method.zero_grad()
        self.average.update_parameters(self.network)
        self.step += 1

    def state(self) -> list[object]:
        """All that a run needs to resume."""
        return [self.step, *(part.state_dict() for part in self._stateful)]  # type: ignore[attr-defined]

    def restore(self, state: Sequence[object]) -> None:
        step, *parts = state
        assert isinstance(step, int)
        self.step = step
        for part, saved in zip(self._stateful, parts, strict=True):
            part.load_state_dict(saved)  # type: ignore[attr-defined]
