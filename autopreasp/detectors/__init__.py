"""The one interface of all detectors. A detector takes audio and tokens, and touches no file."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from autopreasp.records import Audio, Measure, Measurement, Token


class Detector(Protocol):
    measures: tuple[Measure, ...]
    rate: int  # of the audio that it takes, in Hz

    def span(self, token: Token) -> tuple[float, float]:
        """The stretch of audio that it needs for a token: its search window and the context around that."""

    def detect(self, audio: Audio, tokens: Sequence[Token]) -> list[Measurement]:
        """One result a token, in order. `audio` covers each token's span as far as the recording does."""


@runtime_checkable
class Scanner(Protocol):
    rate: int

    def scan(self, audio: Audio, measures: Sequence[Measure]) -> list[Token]:
        """Find stops with no TextGrid. Those within half a second of a cut edge of `audio` may be missed."""
