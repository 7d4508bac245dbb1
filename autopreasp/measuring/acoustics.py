"""Giving each token of a recording its acoustic measures, at its landmarks as they now stand."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

from autopreasp.acoustics import REACH, acoustics_of, speech_rate
from autopreasp.acoustics.voice import range_of
from autopreasp.errors import InputError
from autopreasp.io.sound import Recording
from autopreasp.measuring.channels import speaker_channels
from autopreasp.records import Audio, Grid, Interval, Measurement, Selection, Token
from autopreasp.tiers.markings import Marking
from autopreasp.tokens.find import find_tokens
from autopreasp.tokens.label_files import label_sets

_SAMPLED = 40  # tokens of a speaker, for the range of their pitch


def with_acoustics(
    markings: Sequence[Marking], recording: Recording, grid: Grid, selection: Selection
) -> list[Marking]:
    tokens = list(dict.fromkeys(marking.measurement.token for marking in markings))
    channels, phones = speaker_channels(recording, tokens, selection.channel), _phones(grid, selection)

    def heard(token: Token, times: Sequence[float]) -> Audio:
        audio = recording.read(min(times) - REACH, max(times) + REACH, round(recording.rate), channels[token.speaker])
        return audio.finite()

    by_speaker = defaultdict(list)
    for token in tokens:
        by_speaker[token.speaker].append(token)
    limits = {
        speaker: range_of(heard(token, token.phone[:2]) for token in own[:: -(-len(own) // _SAMPLED)])
        for speaker, own in by_speaker.items()
    }

    def measured(measurement: Measurement) -> Mapping[str, float | None]:
        token = measurement.token
        audio = heard(token, [*measurement.times.values()] or token.phone[:2])
        rate = speech_rate(phones.get(token.speaker, ()), token.phone.middle)
        return acoustics_of(audio, measurement, limits[token.speaker]) | {"vowels_per_second": rate}

    return [marking._replace(acoustics=measured(marking.measurement)) for marking in markings]


def _phones(grid: Grid, selection: Selection) -> dict[str, list[tuple[Interval, bool]]]:
    with suppress(InputError):  # a scanned recording has no phone tier
        return {
            speaker: [
                (s.interval, s.phone.kind == "vowels") for s in sounds if s.phone.kind not in ("silence", "unlabelled")
            ]
            for speaker, (_, sounds) in find_tokens(grid, selection, label_sets(selection.labels)).sounds.items()
        }
    return {}
