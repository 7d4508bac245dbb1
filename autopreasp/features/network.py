"""Running a trained network: features in, scores out."""

import onnxruntime

from autopreasp.errors import InputError
from autopreasp.features.spectra import Frames


class OnnxNetwork:
    def __init__(self, graph: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the graphs are too small to share; files are shared between processes
        options.enable_mem_pattern = False  # it would be planned anew for every length of audio
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise InputError(f"its network is damaged ({error}). Copy or train the model again.") from error

    def __call__(self, features: Frames) -> Frames:
        """Steps by features in; times by outputs out."""
        return self._session.run(None, {"features": features[None]})[0][0]
