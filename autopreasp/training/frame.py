"""Training the frame-based network of Sheena et al. (2017), sections 3.2 and 5.1. Needs the `train` extra."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from autopreasp.detectors.sheena.frame import HIDDEN, INPUTS, LAYERS, FrameDetector, longest_run, network_input
from autopreasp.measuring.progress import Progress
from autopreasp.records import Example, Model
from autopreasp.training.paper_windows import LabelledWindow, stop_early, training_and_validation

DROPOUT = 0.3
_MOST_EPOCHS, _PATIENCE = 25, 3
_BATCHES = 150  # in an epoch, however many frames there are
_SMOOTHINGS, _THRESHOLDS = (3, 7, 11, 17), (0.4, 0.5, 0.6, 0.7, 0.8)

Weights = dict[str, Tensor]


def build_network() -> nn.Module:
    """It gives a logit; the sigmoid is part of the loss."""
    return nn.Sequential(
        OrderedDict(
            hidden=nn.Linear(INPUTS, HIDDEN), relu=nn.ReLU(), dropout=nn.Dropout(DROPOUT), output=nn.Linear(HIDDEN, 1)
        )
    )


def balanced_frames(windows: Sequence[LabelledWindow], random: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Inputs and targets, with frames of the commoner class dropped at random."""
    inputs = np.concatenate([network_input(labelled.window) for labelled in windows])
    inside = np.concatenate([np.isin(np.arange(window.size), range(first, last)) for window, first, last in windows])
    classes = np.flatnonzero(inside), np.flatnonzero(~inside)
    kept = np.concatenate([random.choice(frames, min(map(len, classes)), replace=False) for frames in classes])
    return torch.from_numpy(inputs[kept]), torch.from_numpy(inside[kept, None]).float()


def fit_frame(
    examples: Sequence[Example], *, start: Model | None = None, seed: int = 0, progress: Progress | None = None
) -> Model:
    random = np.random.default_rng(seed)
    training, validation = training_and_validation(examples, random)
    held_inputs, held_targets = balanced_frames(validation, random)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = build_network()
        if start is not None:
            network.load_state_dict({name: torch.tensor(FrameDetector(start).arrays[name]) for name in LAYERS})

        def held_out_loss(_: Weights) -> float:
            with torch.no_grad():
                return binary_cross_entropy_with_logits(network.eval()(held_inputs), held_targets).item()

        epochs = _epochs(network, *balanced_frames(training, random))
        weights = stop_early(epochs, held_out_loss, most=_MOST_EPOCHS, patience=_PATIENCE, progress=progress)
    network.load_state_dict(weights)
    smoothing, threshold = _best_decision(network.eval(), validation)
    arrays = {name: values.numpy() for name, values in weights.items()}
    return Model({"kind": "frame"}, arrays | {"smoothing": np.array(smoothing), "threshold": np.array(threshold)})


def _epochs(network: nn.Module, inputs: Tensor, targets: Tensor) -> Iterator[Weights]:
    optimiser = torch.optim.Adam(network.parameters(), 5e-3)
    schedule = torch.optim.lr_scheduler.ExponentialLR(optimiser, 0.9)
    while True:
        network.train()
        for batch in torch.randperm(len(inputs)).chunk(_BATCHES):
            optimiser.zero_grad()
            binary_cross_entropy_with_logits(network(inputs[batch]), targets[batch]).backward()
            optimiser.step()
        schedule.step()
        yield {name: values.clone() for name, values in network.state_dict().items()}


def _best_decision(network: nn.Module, windows: Sequence[LabelledWindow]) -> tuple[int, float]:
    """The paper gives no smoothing width or threshold, so those with the least error of duration are taken."""
    with torch.no_grad():
        tracks = [network(torch.from_numpy(network_input(each.window))).sigmoid()[:, 0].numpy() for each in windows]

    def error(decision: tuple[int, float]) -> int:
        runs = (longest_run(track, *decision) or (0, 0) for track in tracks)
        return sum(
            abs(last - first - (each.offset - each.onset)) for (first, last), each in zip(runs, windows, strict=True)
        )

    return min(product(_SMOOTHINGS, _THRESHOLDS), key=error)
