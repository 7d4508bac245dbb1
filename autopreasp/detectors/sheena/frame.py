"""The frame-based model of Sheena et al. (2017), section 3.2: classify each frame, smooth, take the longest run."""

import numpy as np

from autopreasp.detectors.sheena.window import PaperDetector, Window, checked_arrays
from autopreasp.features.acoustic import Feature, Frames, standardised
from autopreasp.records import Model

CONTEXT = 2  # frames on either side
INPUTS, HIDDEN = (2 * CONTEXT + 1) * len(Feature), 40
LAYERS = {
    "hidden.weight": (HIDDEN, INPUTS),
    "hidden.bias": (HIDDEN,),
    "output.weight": (1, HIDDEN),
    "output.bias": (1,),
}


def network_input(window: Window) -> Frames:
    """The window's frames, each beside its neighbours."""
    values = standardised(window.features, window.frames)
    frames = np.arange(window.frames.start, window.frames.stop)
    return np.hstack([values[frames + shift] for shift in range(-CONTEXT, CONTEXT + 1)])


def longest_run(probabilities: Frames, smoothing: int, threshold: float) -> tuple[int, int] | None:
    """The first frame of the longest run whose moving average passes the threshold, and the frame after it."""
    padded = np.pad(probabilities, (smoothing // 2, (smoothing - 1) // 2), "edge")
    passed = np.convolve(padded, np.full(smoothing, 1 / smoothing), "valid") > threshold
    passed[-1] = False  # the offset too must be a frame of the window
    runs = np.flatnonzero(np.diff(passed, prepend=False)).reshape(-1, 2)
    if not len(runs):
        return None
    onset, offset = runs[np.diff(runs).argmax()].tolist()
    return onset, offset


class FrameDetector(PaperDetector):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.arrays = checked_arrays(model, {**LAYERS, "smoothing": (), "threshold": ()})

    def probabilities(self, inputs: Frames) -> Frames:
        arrays = self.arrays
        hidden = np.maximum(inputs @ arrays["hidden.weight"].T + arrays["hidden.bias"], 0)
        logits = hidden @ arrays["output.weight"][0] + arrays["output.bias"]
        return (1 + np.tanh(logits / 2)) / 2  # the sigmoid, in a form that cannot overflow

    def locate(self, window: Window) -> tuple[int, int] | None:
        smoothing, threshold = int(self.arrays["smoothing"]), float(self.arrays["threshold"])
        return longest_run(self.probabilities(network_input(window)), smoothing, threshold)
