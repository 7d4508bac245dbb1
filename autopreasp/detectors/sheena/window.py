"""What the two models of Sheena et al. (2017) share: the search window, its features, and the assumed presence."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from autopreasp.errors import InputError
from autopreasp.features.acoustic import MARGIN_MS, MILLISECOND, RATE, STEPS_MS, Frames, acoustic_features
from autopreasp.features.maps import AFTER_MS, SHORTEST_MS
from autopreasp.records import Audio, Consonant, Landmark, Measure, Measurement, Model, Token

PRESENCE_ASSUMED = "presence assumed by this model"
_BEFORE = 0.1  # seconds before the aligner's end of the vowel
# The window must end in the closure: the aspiration after a release sounds just like the one before it.
_AFTER, _SHARE_OF_PHONE, _MOST_AFTER, _PAST_PHONE = 0.07, 0.3, 0.25, 0.03
_SHORTEST_WINDOW_MS = 15
_EDGE_MS = 2


class Window(NamedTuple):
    features: Frames  # of the window and the context around it
    frames: slice  # the window itself
    start: float  # the time of its first frame

    @property
    def size(self) -> int:
        return self.frames.stop - self.frames.start


def search_window(token: Token) -> tuple[float, float]:
    phone, previous = token.phone, token.previous
    if token.is_window:
        return phone.start, phone.end
    # Where the pre-aspiration has an [h] of its own, the vowel ends before the consonant starts.
    first = max(previous.start, previous.end - _BEFORE) if previous else phone.start - _BEFORE
    reach = min(_AFTER + _SHARE_OF_PHONE * (phone.end - phone.start), _MOST_AFTER)
    return first, min(phone.start + reach, phone.end + _PAST_PHONE)


def window_of(audio: Audio, token: Token) -> Window | None:
    """None where too little of the search window is in the audio."""
    start, end = search_window(token)
    first = max(round((start - audio.start) * RATE), 0)
    size = (min(round((end - audio.start) * RATE), len(audio.samples)) - first) // MILLISECOND + 1
    if size < _SHORTEST_WINDOW_MS:
        return None
    lead = max(STEPS_MS)
    left, right = first - (lead + MARGIN_MS) * MILLISECOND, first + (size + AFTER_MS + MARGIN_MS) * MILLISECOND
    # Mirrored at a recording's edge, where silence would look like a closure.
    missing = max(-left, 0), max(right - len(audio.samples), 0)
    samples = np.pad(audio.samples[max(left, 0) : right], missing, "reflect")
    return Window(acoustic_features(samples), slice(lead, lead + size), audio.start + first / RATE)


def checked_arrays(model: Model, shapes: Mapping[str, tuple[int, ...]]) -> dict[str, Frames]:
    for name, shape in shapes.items():
        array = model.arrays.get(name)
        if array is None or array.shape != shape or array.dtype.kind not in "fi" or not np.isfinite(array).all():
            raise InputError(f"its array {name!r} is missing or damaged. Copy or train the model again.")
    return {name: model.arrays[name] for name in shapes}


def _ending(manner: str) -> str:
    """What a pre-aspiration runs into. A model that knows only one kind is far off on the other."""
    return "friction" if manner == "fricative" else "closure"


class PaperDetector(ABC):
    """Finds the likeliest pre-aspiration in each window, whether or not there is one."""

    measures: tuple[Measure, ...] = ("preaspiration",)
    rate = RATE

    def __init__(self, model: Model) -> None:
        self._endings = {_ending(manner) for manner in model.card.get("manners", ())}

    @abstractmethod
    def locate(self, window: Window) -> tuple[int, int] | None:
        """The onset and offset, as frames of the window."""

    def span(self, token: Token) -> tuple[float, float]:
        start, end = search_window(token)
        return start - (max(STEPS_MS) + MARGIN_MS + 2) / 1000, end + (AFTER_MS + MARGIN_MS + 2) / 1000

    def detect(self, audio: Audio, tokens: Sequence[Token]) -> list[Consonant]:
        return [self._measure(audio, token) for token in tokens]

    def _measure(self, audio: Audio, token: Token) -> Consonant:
        if token.manner and self._endings and _ending(token.manner) not in self._endings:
            return Consonant.unmeasurable(token, f"this model was trained on no {token.manner}s")
        window = window_of(audio, token)
        if window is None:
            return Consonant.unmeasurable(token, "the search window is too short")
        pair = self.locate(window)
        if pair is None:
            return Consonant.unmeasurable(token, "no frame sounds like pre-aspiration")
        doubts = []
        if pair[0] < _EDGE_MS or pair[1] >= window.size - _EDGE_MS:
            doubts.append("it reaches the edge of the search window")
        if pair[1] - pair[0] <= SHORTEST_MS:
            doubts.append("it is so short that there may be none")
        start, end = (window.start + frame / 1000 for frame in pair)
        times: dict[Landmark, float] = {"voiceless_onset": start, "consonant_onset": end}
        reason = "; ".join([PRESENCE_ASSUMED, *doubts])
        return Measurement.of(token, "preaspiration", "present", times, reason=reason, review=bool(doubts)).consonant
