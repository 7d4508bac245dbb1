"""Training and adapting the default network. Needs the `train` extra."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from autopreasp.detectors.default.decoding import Decoding
from autopreasp.measuring.progress import Progress
from autopreasp.records import MEASURES, Example, Model
from autopreasp.training.default.clips import Clip
from autopreasp.training.default.fit import Batches, ClipSet, Trainer
from autopreasp.training.default.network import Network, as_model, network_of

ADAPTING_STEPS, ADAPTING_RATE, ADAPTING_STRENGTH = 120, 5e-4, 0.5
FEWEST_STEPS, MOST_STEPS = 600, 6000


def fit_default(
    examples: Sequence[Example],
    *,
    start: Model | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    steps: int | None = None,
) -> Model:
    """Train a network on 16 kHz examples: from scratch, or gently onward from `start`."""
    # Somebody who marks no breathy voice at all is not saying that there is none.
    marks_breathy = any(example.truth.breathy_start is not None for example in examples)
    clips = [Clip.of(example, marks_breathy=marks_breathy) for example in examples]
    source = ClipSet(clips, [example.speaker for example in examples], 1)
    random = np.random.default_rng(seed)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # more would gain little on so small a network, and change the result
    try:
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            if start is None:
                batches = Batches([source], random)
                trainer = Trainer(Network(), batches, steps or min(max(2 * len(clips), FEWEST_STEPS), MOST_STEPS))
            else:
                batches = Batches([source], random, strength=ADAPTING_STRENGTH)
                trainer = Trainer(network_of(start), batches, steps or ADAPTING_STEPS, ADAPTING_RATE)
        with threadpool_limits(1, "blas"):
            network = trainer.run(batches.draw, trainer.steps, progress)
    finally:
        torch.set_num_threads(threads)
    taught = {example.truth.measure for example in examples}
    card: dict[str, Any] = {"measures": [measure for measure in MEASURES if measure in taught]}
    card["decoding"] = asdict(Decoding()) | (start.card.get("decoding", {}) if start else {})
    if start is not None:
        # What the user's labels have now taught the network needs no correcting afterwards.
        relearned = {"long_lag_shift_ms": "vot", "shortness_weight": "preaspiration"}
        calibration = start.card.get("calibration", {})
        card["calibration"] = {name: value for name, value in calibration.items() if relearned.get(name) not in taught}
        card["measures"] = start.card.get("measures", MEASURES)
    return as_model(network, card)
