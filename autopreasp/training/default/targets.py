"""What the network should say about a cropped clip, and the loss that holds it to that."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from autopreasp.detectors.default.outputs import INSIDES, LANDMARKS, ODDS, RATES, Output
from autopreasp.features.spectra import Frames
from autopreasp.records import SPANS
from autopreasp.training.default.channel import CROP_MS
from autopreasp.training.default.clips import Clip

_CLOCK = np.arange(CROP_MS, dtype=np.float32)
_BLUR_MS = {Output.BURST: 1.0, Output.VOICING: 1.3, Output.BREATHY_ONSET: 2.5, Output.PREVOICING: 3.0}
_IMPORTANCE = torch.ones(len(Output))
_IMPORTANCE[[Output.BREATHY_ONSET, Output.PREASPIRATED_CLOSURE]] = torch.tensor([0.8, 0.4])
_SPANS = {INSIDES[span.name]: (RATES[span.first], RATES[span.last]) for span in SPANS if span.name in INSIDES}
_QUIET_WEIGHT = 4.0  # running speech offers far more chances of a false alarm than the few crops suggest
_SPAN_WEIGHT, _VOICE_WEIGHT = 0.02, 0.04  # for each millisecond
_STRETCHES = {
    "voice": (Output.VOICE, 1),
    "no voice": (Output.VOICE, 0),
    "open": (Output.NO_CLOSURE, 1),
    "shut": (Output.NO_CLOSURE, 0),
    "no creak": (Output.CREAK, 0),
    "creak": (Output.CREAK, 1),  # the last, so that it overrules what is presumed
}
# What landmarks say of the sound: from so many milliseconds after one to so many after another.
_IMPLIED = (
    ("voice", Output.BREATHY_ONSET, -30, Output.BREATHY_ONSET, 0),
    ("no voice", Output.VOICELESS_ONSET, 5, Output.BURST, 0),
    ("no voice", Output.PREVOICING, -100, Output.PREVOICING, -5),
    ("no voice", Output.BURST, 0, Output.VOICING, -5),
    ("voice", Output.VOICING, 3, Output.VOICING, 30),
    ("shut", Output.CLOSURE, 5, Output.BURST, 0),
)
_LONG_LAG_MS = 35


class Targets(NamedTuple):
    """Each is outputs by milliseconds."""

    values: Frames
    weights: Frames  # zero where nothing is known
    boxes: Frames  # for a landmark, where it lies if its time is unknown; for odds, the box to read them in


def targets_of(clip: Clip) -> Targets:
    targets = Targets(*np.zeros((3, len(Output), CROP_MS), np.float32))
    values, weights, _ = targets
    weights[Output.PREASPIRATED_CLOSURE] = _QUIET_WEIGHT * clip.quiet_around
    _voice(clip, targets)
    if clip.lacking:
        for landmark in clip.lacking:
            weights[landmark, _stretch(*clip.zone)] += 1
        return targets
    for landmark, time in clip.times.items():
        values[landmark] = _peak(time, _BLUR_MS.get(landmark, 1.7))
    (_vot if clip.measure == "vot" else _preaspiration)(clip, targets)

    times = {Output.CLOSURE if landmark == clip.onset else landmark: time for landmark, time in clip.times.items()}
    if not clip.present and Output.CLOSURE in times:
        times[Output.VOICELESS_ONSET] = times[Output.CLOSURE]
    for span, (first, last) in _SPANS.items():
        if first in times and last in times:
            values[span, _stretch(times[first], times[last])] = 1
            weights[span, _stretch(*clip.zone)] = _SPAN_WEIGHT
    return targets


def _voice(clip: Clip, targets: Targets) -> None:
    known = {name: list(clip.stretches.get(name, ())) for name in _STRETCHES}
    times = {Output.CLOSURE if landmark == clip.onset else landmark: time for landmark, time in clip.times.items()}
    for name, first, after, last, before in _IMPLIED:
        if first in times and last in times:
            known[name].append((times[first] + after, times[last] + before))
    if Output.PREVOICING in times and not clip.stretches.get("voice"):  # it may fade before the burst
        known["voice"].append((times[Output.PREVOICING], (times[Output.PREVOICING] + times[Output.BURST]) / 2))
    if times.get(Output.VOICING, -np.inf) - times.get(Output.BURST, np.inf) > _LONG_LAG_MS:
        known["no voice"].append((times[Output.BURST] - _LONG_LAG_MS, times[Output.BURST]))
    known["no creak"] = known["voice"] + known["no voice"]
    for name, (output, value) in _STRETCHES.items():
        for stretch in known[name]:
            targets.values[output, _stretch(*stretch)], targets.weights[output, _stretch(*stretch)] = (
                value,
                _VOICE_WEIGHT,
            )


def _preaspiration(clip: Clip, targets: Targets) -> None:
    values, weights, boxes = targets
    zone = _stretch(*clip.zone)
    earlier = _stretch(clip.zone[0] - 90, clip.zone[1])  # the consonant before the vowel cannot be breathy that late
    values[Output.IS_PREASPIRATED] = clip.present
    if clip.onset not in clip.times:
        box = _stretch(
            clip.phone[0] - 60, max(clip.phone[1], clip.phone[0] + 40) if clip.present else clip.phone[0] + 60
        )
        boxes[[clip.onset, Output.IS_PREASPIRATED], box] = 1
        weights[clip.onset, box] = 1
        if clip.present and clip.onset == Output.CLOSURE:
            boxes[Output.PREASPIRATED_CLOSURE, box] = weights[Output.PREASPIRATED_CLOSURE, box] = 1
        return

    onset = clip.times[clip.onset]
    weights[[Output.CLOSURE, Output.FRICATION, Output.PREASPIRATED_CLOSURE], zone] = 1
    weights[Output.IS_PREASPIRATED] = 1.5 * _peak(onset, 7)
    if clip.present:
        weights[Output.VOICELESS_ONSET, earlier] = 1
        values[Output.PREASPIRATED_CLOSURE] = values[Output.CLOSURE]
    if clip.breathy is not None:
        weights[Output.BREATHY_ONSET, earlier] = clip.breathy
        values[Output.IS_BREATHY] = clip.breathy
        weights[Output.IS_BREATHY] = 0.5 * _peak(onset, 7)
    if Output.BURST in clip.times:
        weights[Output.BURST, _stretch(onset - 50, clip.times[Output.BURST] + 60)] = 1
        weights[Output.VOICING, _stretch(onset, clip.times[Output.BURST] + 100)] = 0.5 * clip.before_pause
    elif not clip.released:
        weights[Output.BURST, _stretch(onset - 50, onset + 300)] = 1


def _vot(clip: Clip, targets: Targets) -> None:
    values, weights, boxes = targets
    zone = _stretch(*clip.zone)
    if not clip.released:
        weights[Output.BURST, zone] = 1
    elif not clip.times:
        for landmark, box in (
            (Output.BURST, _stretch(max(clip.phone[0], clip.phone[1] - 160), clip.phone[1] + 15)),
            (Output.VOICING, _stretch(clip.phone[1] - 30, clip.phone[1] + 50)),
        ):
            boxes[landmark, box] = weights[landmark, box] = 1
    else:
        prevoiced = Output.PREVOICING in clip.times
        weights[[Output.BURST, Output.PREVOICING if prevoiced else Output.VOICING], zone] = 1
        values[Output.IS_PREVOICED] = prevoiced
        weights[Output.IS_PREVOICED] = _peak(clip.times[Output.BURST], 7)


def _peak(time: float, blur: float) -> Frames:
    return np.exp(-0.5 * np.minimum(np.square((_CLOCK - time) / blur), 60)) / (blur * (2 * np.pi) ** 0.5)


def _stretch(start: float, end: float) -> slice:
    return slice(max(round(start), 0), max(round(end), 0))


def loss(scores: Tensor, values: Tensor, weights: Tensor, boxes: Tensor) -> Tensor:
    """Poisson likelihood for landmarks and cross-entropy for odds. `scores` is batch by milliseconds by outputs."""
    scores = scores.transpose(1, 2).contiguous()
    values, weights = values[:, : scores.shape[1]], weights[:, : scores.shape[1]]
    log_rates, log_odds = scores[:, LANDMARKS], scores[:, ODDS]
    capped = log_rates.clamp(-30, 0)
    rates = capped.exp() + (log_rates - capped).relu()  # straight beyond one a millisecond, so it cannot blow up
    exact = (weights[:, LANDMARKS] * (rates - values[:, LANDMARKS] * log_rates)).sum(2)
    boxed = boxes[:, LANDMARKS] * rates
    # The 0.02 bounds the pull of a token that the aligner misplaced.
    somewhere = -(boxed.sum(2) + 0.02).log() * boxes[:, LANDMARKS].amax(2)
    landmarks = ((exact + 0.5 * somewhere) * _IMPORTANCE[LANDMARKS]).sum()
    landmarks = landmarks - 0.5 * (boxed.sum(2) * _IMPORTANCE[LANDMARKS]).sum()

    odds = functional.binary_cross_entropy_with_logits(log_odds, values[:, ODDS], weights[:, ODDS], reduction="sum")

    # With no time given, presence is read wherever the network itself puts the consonant's onset. Such statuses
    # are presumed rather than heard, so a few are wrong, and the 0.03 bounds what those can cost.
    onsets = (boxed[:, Output.CLOSURE] + boxed[:, Output.FRICATION]).detach()
    said = (scores[:, Output.IS_PREASPIRATED].sigmoid() * onsets).sum(1) / (onsets.sum(1) + 1e-12)
    agreement = torch.where(values[:, Output.IS_PREASPIRATED, 0] > 0, said, 1 - said)
    presumed = -((agreement + 0.03).log() * boxes[:, Output.IS_PREASPIRATED].amax(1)).sum()
    return (landmarks + odds + 1.5 * presumed) / len(scores)
