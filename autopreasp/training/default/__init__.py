"""Training and adapting the default network. Needs the `train` extra."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from autopreasp.detectors.default.decoding import Decoding
from autopreasp.detectors.default.outputs import Output
from autopreasp.measuring.progress import Progress
from autopreasp.records import MEASURES, Example, Model
from autopreasp.training.default.clips import Clip
from autopreasp.training.default.fit import Batches, ClipSet, Trainer
from autopreasp.training.default.network import Network, as_model, to_adapt
from autopreasp.training.offsets import FEWEST_OF_A_LANDMARK, teaches_presence

ADAPTING_STEPS, ADAPTING_RATE, ADAPTING_STRENGTH = 40, 3e-3, 0.5
_ADAPTING_CHANNELS = 200
_TOKENS_A_ROUND = 50  # for each so many, that number of steps is taken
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
    outputs = _taught(examples, clips)
    if start is not None and not outputs:
        return start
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
                rounds = -(-len(clips) // _TOKENS_A_ROUND)
                batches = Batches([source], random, strength=ADAPTING_STRENGTH, channels=_ADAPTING_CHANNELS)
                trainer = Trainer(
                    to_adapt(start, outputs), batches, steps or min(ADAPTING_STEPS * rounds, MOST_STEPS), ADAPTING_RATE
                )
        with threadpool_limits(1, "blas"):
            network = trainer.run(batches.draw, trainer.steps, progress)
    finally:
        torch.set_num_threads(threads)
    taught = {example.truth.measure for example in examples}
    card: dict[str, Any] = {"measures": [measure for measure in MEASURES if measure in taught]}
    card["decoding"] = asdict(Decoding()) | (start.card.get("decoding", {}) if start else {})
    if start is not None:
        card["calibration"] = start.card.get("calibration", {})
        card["offsets"] = start.card.get("offsets", {})
        card["measures"] = start.card.get("measures", MEASURES)
    return as_model(network, card)


def _taught(examples: Sequence[Example], clips: Sequence[Clip]) -> list[Output]:
    """A pre-aspiration's labels say little of its burst, on which every VOT depends."""
    counts = Counter(k for clip in clips for k in clip.times if clip.measure == "vot" or k != Output.BURST)
    landmarks = [landmark for landmark, count in counts.items() if count >= FEWEST_OF_A_LANDMARK]
    return landmarks + [Output.IS_PREASPIRATED] * teaches_presence(examples)
