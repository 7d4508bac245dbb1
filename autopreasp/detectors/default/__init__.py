"""The default detector: a small network scores each landmark at each millisecond, and a decoder orders them."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from autopreasp.detectors import settings_of
from autopreasp.detectors.chain import Scores
from autopreasp.detectors.default import verdict
from autopreasp.detectors.default.calibration import Calibration
from autopreasp.detectors.default.decoding import Decoding
from autopreasp.detectors.default.gaps import without_gap
from autopreasp.detectors.default.hints import search_window
from autopreasp.detectors.default.offsets import Offsets, retimed, with_offsets
from autopreasp.detectors.default.scanning import find_stops
from autopreasp.detectors.default.stop import Decoded, decode
from autopreasp.errors import InputError
from autopreasp.features.network import OnnxNetwork
from autopreasp.features.spectra import MILLISECOND, RATE, VERSION, network_input
from autopreasp.features.steadiness import steadiness
from autopreasp.records import MEASURES, Audio, Consonant, Measure, Model, Token

_EDGE_MS = 16  # of silence around the audio, so that a landmark at a file's very edge is heard from both sides


class DefaultDetector:
    rate = RATE

    def __init__(self, model: Model) -> None:
        if model.card.get("features", 1) != VERSION:
            raise InputError("its network takes features that this autopreasp lacks. Upgrade to use it.")
        self._network = OnnxNetwork(model.network)
        self.measures = tuple(model.card.get("measures", MEASURES))
        # Format 1 flagged by fixed widths, where there is now a probability.
        self._calibration = settings_of(Calibration, model, "calibration", outdated=("review_widths",))
        self._rules = settings_of(Decoding, model, "decoding")
        self._offsets = settings_of(Offsets, model, "offsets")
        self._readings = 2 if model.card.get("architecture", {}).get("adapted") else 1

    def span(self, token: Token) -> tuple[float, float]:
        starts, ends = zip(*(search_window(token, measure, self._rules) for measure in token.measures), strict=True)
        return min(starts) - self._rules.context, max(ends) + self._rules.context

    def scores(self, audio: Audio) -> Scores:
        """Readings by outputs by milliseconds. An adapted network has a second reading, which only places landmarks."""
        edge = np.zeros(_EDGE_MS * MILLISECOND, np.float32)
        scores = self._network(network_input(np.concatenate([edge, audio.samples, edge])))
        scores = scores[_EDGE_MS : _EDGE_MS + len(audio.samples) // MILLISECOND].T.astype(np.float64, order="C")
        return scores.reshape(self._readings, len(scores) // self._readings, -1)

    def scan(self, audio: Audio, measures: Sequence[Measure]) -> list[Token]:
        if len(audio.samples) < self._rules.shortest_window_ms * MILLISECOND:
            return []
        stops = find_stops(self.scores(audio)[0], audio.start, measures, self._rules)
        held = steadiness(audio, [stop.phone.middle for stop in stops])
        return [stop for stop, steady in zip(stops, held, strict=True) if steady < self._rules.scan_music_steadiness]

    def detect(self, audio: Audio, tokens: Sequence[Token]) -> list[Consonant]:
        verdicts = self.verdicts(audio, tokens, self.scores(audio))
        records = (verdict.record(token, own, self._rules) for token, own in zip(tokens, verdicts, strict=True))
        return [with_offsets(record, self._offsets) for record in records]

    def verdicts(self, audio: Audio, tokens: Sequence[Token], scores: Scores) -> list[dict[Measure, verdict.Verdict]]:
        clock = audio.start + np.arange(scores.shape[2]) / 1000
        readings = ((self._verdicts(token, audio, reading, clock) for reading in scores) for token in tokens)
        return [reduce(retimed, each) for each in readings]

    def _verdicts(self, token: Token, audio: Audio, scores: Scores, clock: Scores) -> dict[Measure, verdict.Verdict]:
        rules, verdicts = self._rules, {}
        decoded: dict[tuple[object, ...], Decoded] = {}
        for measure in token.measures:
            first, last = clock.searchsorted(search_window(token, measure, rules)).tolist()
            inside = np.diff(clock.searchsorted(token.phone[:2]))[0] if token.is_window else last - first
            if inside < rules.shortest_window_ms:
                verdicts[measure] = verdict.refusal("the search window is too short")
                continue
            key = first, last, token.is_window and measure
            if key not in decoded:
                decoded[key] = decode(token, measure, audio, scores[:, first:last], clock[first:last], rules)
            if measure == "vot":
                verdicts[measure] = without_gap(
                    verdict.vot(token, decoded[key], rules, self._calibration), token, audio, rules
                )
            else:
                verdicts[measure] = verdict.preaspiration(token, decoded[key], rules, self._calibration)
        return verdicts
