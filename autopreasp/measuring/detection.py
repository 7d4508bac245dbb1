"""Running a detector over a recording: which stretches to read, from which channel, and what no model may measure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from autopreasp.detectors import Detector, Scanner
from autopreasp.io.sound import Recording
from autopreasp.records import Audio, Consonant, Measure, Measurement, Token

LONGEST_WINDOW = 5.0  # seconds
_LONGEST_STRETCH = 4.0  # seconds; neighbours share one read and one pass of the network, up to what fits the cache
_EDGE = 0.002  # seconds; a landmark this near the recording's edge may really lie beyond it
_SCAN_STEP, _SCAN_OVERLAP = 10.0, 0.6
_CHANNEL_SAMPLE = 40  # tokens of each speaker


def detect(recording: Recording, tokens: Sequence[Token], detector: Detector) -> list[Consonant]:
    """One record for each token, in order."""
    results = {token: Consonant.unmeasurable(token, why) for token in tokens if (why := _unusable(token, recording))}
    usable = [token for token in tokens if token not in results]
    for speaker, channel in speaker_channels(recording, usable).items():
        for start, end, group in _stretches([token for token in usable if token.speaker == speaker], detector):
            audio = recording.read(start, end, detector.rate, channel)
            results |= {token: Consonant.unmeasurable(token, why) for token in group if (why := _unheard(token, audio))}
            if heard := [token for token in group if token not in results]:
                for consonant in detector.detect(_finite(audio), heard):
                    findings = {m.measure: _within(m, recording).finding for m in consonant.measurements}
                    results[consonant.token] = replace(consonant, findings=findings)
    return [results[token] for token in tokens]


def scan(
    recording: Recording, scanner: Scanner, measures: Sequence[Measure], between: tuple[float, float] | None
) -> list[Token]:
    first, last = between or (recording.start, recording.end)
    first, last = max(first, recording.start), min(last, recording.end)
    tokens: list[Token] = []
    for start in np.arange(first, last, _SCAN_STEP).tolist():
        end = min(start + _SCAN_STEP, last)
        audio = recording.read(start - _SCAN_OVERLAP, end + _SCAN_OVERLAP, scanner.rate)
        reached = tokens[-1].phone.end if tokens else -np.inf
        found = scanner.scan(_finite(audio), measures)
        # Two steps can place one stop a little differently, so each looks slightly past its own part.
        tokens += [t for t in found if t.phone.start >= reached and max(start - 0.1, first) <= t.phone.middle < end]
    return tokens


def speaker_channels(recording: Recording, tokens: Sequence[Token]) -> dict[str, int | None]:
    """Each speaker's own channel: one that is much louder while they speak than while anyone else does."""
    channels: dict[str, int | None] = dict.fromkeys(token.speaker for token in tokens)
    if recording.channels == 1 or len(channels) < 2:
        return channels
    rows = []
    for speaker in channels:
        own = [token.phone for token in tokens if token.speaker == speaker]
        sample = own[:: -(-len(own) // _CHANNEL_SAMPLE)]
        rows.append(np.median([recording.power(phone.start - 0.1, phone.end + 0.1) for phone in sample], axis=0))
    powers = np.array(rows)
    for index, speaker in enumerate(channels):
        advantage = powers[index] / (np.delete(powers, index, axis=0).max(axis=0) + 1e-12)
        # The ratio between channels cancels both the speakers' loudness and the channels' gains.
        if (
            advantage.max() > max(1, 2 * advantage.min())
            and powers[index, advantage.argmax()] > 1e-3 * powers[index].max()
        ):
            channels[speaker] = int(advantage.argmax())
    return channels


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


def _finite(audio: Audio) -> Audio:
    return (
        audio
        if np.isfinite(audio.samples.sum())
        else replace(audio, samples=np.nan_to_num(audio.samples, posinf=0, neginf=0))
    )


def _within(measurement: Measurement, recording: Recording) -> Measurement:
    def cut_off(time: float | None) -> bool:
        return time is not None and not recording.start + _EDGE < time < recording.end - _EDGE

    if cut_off(measurement.start) or cut_off(measurement.end):
        return measurement.refused("it is cut off by the edge of the recording")
    if cut_off(measurement.breathy_start):
        measurement = measurement.without("breathy")
    return measurement.without("closure") if cut_off(measurement.release) else measurement
