"""The default detector: a small network scores each landmark at each millisecond, and a decoder orders them."""

from collections.abc import Sequence

import numpy as np
import onnxruntime

from autopreasp.detectors.chain import Scores
from autopreasp.detectors.default import verdict
from autopreasp.detectors.default.calibration import Calibration
from autopreasp.detectors.default.hints import search_window
from autopreasp.detectors.default.scanning import find_stops
from autopreasp.detectors.default.stop import Stop, decode
from autopreasp.errors import InputError
from autopreasp.features.spectra import MILLISECOND, RATE, network_input
from autopreasp.records import MEASURES, Audio, Measure, Measurement, Model, Token

_CONTEXT = 0.05  # seconds beyond the search window, so that its edge tells the network nothing
_EDGE_MS = 16  # of silence around the audio, so that a landmark at a file's very edge is heard from both sides
_SHORTEST_WINDOW_MS = 15


class DefaultDetector:
    rate = RATE

    def __init__(self, model: Model) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the graph is too small to share; files are shared between processes
        options.enable_mem_pattern = False  # it would be planned anew for every length of audio
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(model.network, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise InputError(f"The model's network is damaged ({error}). Copy or train the model again.") from error
        self.measures = tuple(model.card.get("measures", MEASURES))
        self._calibration = Calibration(**model.card.get("calibration", {}))

    def span(self, token: Token) -> tuple[float, float]:
        start, end = search_window(token)
        return start - _CONTEXT, end + _CONTEXT

    def scores(self, audio: Audio) -> Scores:
        """Outputs by milliseconds of `audio`."""
        edge = np.zeros(_EDGE_MS * MILLISECOND, np.float32)
        features = network_input(np.concatenate([edge, audio.samples, edge]))
        scores = self._session.run(None, {"features": features[None]})[0][0]
        return scores[_EDGE_MS : _EDGE_MS + len(audio.samples) // MILLISECOND].T.astype(np.float64, order="C")

    def scan(self, audio: Audio, measures: Sequence[Measure]) -> list[Token]:
        long_enough = len(audio.samples) >= _SHORTEST_WINDOW_MS * MILLISECOND
        return find_stops(self.scores(audio), audio.start, measures) if long_enough else []

    def detect(self, audio: Audio, tokens: Sequence[Token]) -> list[Measurement]:
        scores = self.scores(audio)
        clock = audio.start + np.arange(scores.shape[1]) / 1000
        stops: dict[tuple[object, ...], Stop] = {}
        results = []
        for token in tokens:
            first, last = clock.searchsorted(search_window(token)).tolist()
            inside = np.diff(clock.searchsorted(token.phone[:2]))[0] if token.is_window else last - first
            if inside < _SHORTEST_WINDOW_MS:
                results.append(Measurement.unmeasurable(token, "the search window is too short"))
                continue
            key = token.phone, token.speaker, first, last
            if key not in stops:
                stops[key] = decode(token, scores[:, first:last], clock[first:last])
            judge = verdict.vot if token.measure == "vot" else verdict.preaspiration
            results.append(judge(token, stops[key], float(clock[first]), self._calibration))
        return verdict.of_windows(results) if tokens and tokens[0].is_window else results
