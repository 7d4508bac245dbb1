"""Running a detector over a recording: which stretches to read, from which channel, and what no model may measure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from autopreasp.detectors import Detector, Scanner
from autopreasp.detectors.registry import LoadedModel
from autopreasp.io.sound import Recording
from autopreasp.measuring.channels import speaker_channels
from autopreasp.measuring.cores import shared
from autopreasp.records import Audio, Consonant, Interval, Measure, Measurement, Token

LONGEST_WINDOW = 5.0  # seconds
_LONGEST_STRETCH = 4.0  # seconds; neighbours share one read and one pass of the network, up to what fits the cache
_EDGE = 0.002  # seconds; a landmark this near the recording's edge may really lie beyond it
_WINDOW_MARGIN, _TIGHT, _LONGEST_TIGHT_WINDOW = 0.04, 0.02, 0.3  # seconds
_SCAN_STEP, _SCAN_OVERLAP = 10.0, 0.6


class Sharing(NamedTuple):
    """What it takes to have other processes help."""

    model: LoadedModel
    most_cores: int


def detect(
    recording: Recording,
    tokens: Sequence[Token],
    detector: Detector,
    channels: Mapping[str, int] | None = None,
    sharing: Sharing | None = None,
) -> list[Consonant]:
    """One record for each token, in order."""
    channels = channels or speaker_channels(recording, tokens)
    consonants = _detect(recording, tokens, detector, channels, sharing)
    # People also draw a window just round what they hear, which leaves no room to find its edges.
    tight = [index for index, each in enumerate(consonants) if each.token.is_window and _may_be_tight(each)]
    wider = [replace(tokens[index], phone=_widened(tokens[index].phone)) for index in tight]
    for index, again in zip(tight, _detect(recording, wider, detector, channels, sharing), strict=True):
        first = consonants[index]
        better = {m.measure: m.finding for m in again.measurements if _fills(m, first.token.phone)}
        kept = {m: finding for m, finding in first.findings.items() if m not in better}
        if better and all(finding.status == "unmeasurable" for finding in kept.values()):
            consonants[index] = Consonant(first.token, again.landmarks, {**first.findings, **better})
    return consonants


def _may_be_tight(consonant: Consonant) -> bool:
    window = consonant.token.phone
    return window.end - window.start < _LONGEST_TIGHT_WINDOW


def _widened(window: Interval) -> Interval:
    return window._replace(start=window.start - _WINDOW_MARGIN, end=window.end + _WINDOW_MARGIN)


def _fills(measurement: Measurement, window: Interval) -> bool:
    """Whether it is what the window was drawn round: each of its ends lies near one of the window's."""
    if measurement.status != "present" or measurement.start is None or measurement.end is None:
        return False
    first, last = sorted((measurement.start, measurement.end))
    return max(abs(first - window.start), abs(last - window.end)) < _TIGHT


def _detect(
    recording: Recording,
    tokens: Sequence[Token],
    detector: Detector,
    channels: Mapping[str, int],
    sharing: Sharing | None,
) -> list[Consonant]:
    results = {token: Consonant.unmeasurable(token, why) for token in tokens if (why := _unusable(token, recording))}
    usable = [token for token in tokens if token not in results]
    stretches = [
        stretch
        for speaker in channels
        for stretch in _stretches([token for token in usable if token.speaker == speaker], detector)
    ]

    def readings() -> Iterator[tuple[Audio, list[Token]]]:
        for start, end, group in stretches:
            yield recording.read(start, end, detector.rate, channels[group[0].speaker]), group

    work = partial(_in_stretch, sharing.model if sharing else detector, (recording.start, recording.end))
    for found in shared(work, readings(), len(stretches), sharing.most_cores if sharing else 1):
        results |= {consonant.token: consonant for consonant in found}
    return [results[token] for token in tokens]


def _in_stretch(
    model: LoadedModel | Detector, edges: tuple[float, float], audio: Audio, tokens: Sequence[Token]
) -> list[Consonant]:
    unheard = {token: why for token in tokens if (why := _unheard(token, audio))}
    found = [Consonant.unmeasurable(token, why) for token, why in unheard.items()]
    if heard := [token for token in tokens if token not in unheard]:
        for consonant in (model.detector if isinstance(model, LoadedModel) else model).detect(audio.finite(), heard):
            found.append(
                replace(consonant, findings={m.measure: _within(m, *edges).finding for m in consonant.measurements})
            )
    return found


def scan(
    recording: Recording,
    sharing: Sharing,
    measures: Sequence[Measure],
    between: tuple[float, float] | None,
    channel: int | None,
) -> list[Token]:
    first, last = between or (recording.start, recording.end)
    first, last = max(first, recording.start), min(last, recording.end)
    steps = [(start, min(start + _SCAN_STEP, last)) for start in np.arange(first, last, _SCAN_STEP).tolist()]

    rate = sharing.model.detector.rate
    readings = ([recording.read(start - _SCAN_OVERLAP, end + _SCAN_OVERLAP, rate, channel)] for start, end in steps)
    scanned = shared(partial(_stops_in, sharing.model, measures), readings, len(steps), sharing.most_cores)
    tokens: list[Token] = []
    for (start, end), found in zip(steps, scanned, strict=True):
        reached = tokens[-1].phone.end if tokens else -np.inf
        # Two steps can place one stop a little differently, so each looks slightly past its own part.
        tokens += [t for t in found if t.phone.start >= reached and max(start - 0.1, first) <= t.phone.middle < end]
    return tokens


def _stops_in(model: LoadedModel, measures: Sequence[Measure], audio: Audio) -> list[Token]:
    assert isinstance(model.detector, Scanner)
    return model.detector.scan(audio.finite(), measures)


def _stretches(tokens: Sequence[Token], detector: Detector) -> Iterator[tuple[float, float, list[Token]]]:
    group: list[Token] = []
    start = end = 0.0
    for (first, last), token in sorted(((detector.span(token), token) for token in tokens), key=lambda pair: pair[0]):
        if group and (first > end or last - start > _LONGEST_STRETCH):
            yield start, end, group
            group = []
        start, end = (start, max(end, last)) if group else (first, last)
        group.append(token)
    if group:
        yield start, end, group


def _unusable(token: Token, recording: Recording) -> str:
    start, end, _ = token.phone
    if min(end, recording.end) - max(start, recording.start) <= 0:
        return "it lies outside the recording"
    if end - start > LONGEST_WINDOW:
        return f"its interval is longer than {LONGEST_WINDOW:g} s"
    return ""


def _unheard(token: Token, audio: Audio) -> str:
    samples = audio.between(token.phone.start - 0.06, token.phone.end + 0.06).samples
    if len(samples) < 0.02 * audio.rate:
        return "the recording is too short here"
    spread = float(samples.max()) - float(samples.min())
    if not np.isfinite(spread):
        return "the recording holds invalid samples here"
    return "the recording is silent here" if spread < 1e-4 * min(float(np.abs(samples).max()), 1) + 1e-9 else ""


def _within(measurement: Measurement, start: float, end: float) -> Measurement:
    def cut_off(time: float | None) -> bool:
        return time is not None and not start + _EDGE < time < end - _EDGE

    if cut_off(measurement.start) or cut_off(measurement.end):
        return measurement.refused("it is cut off by the edge of the recording")
    if cut_off(measurement.breathy_start):
        measurement = measurement.without("breathy")
    return measurement.without("closure") if cut_off(measurement.release) else measurement
