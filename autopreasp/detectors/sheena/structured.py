"""The structured model of Sheena et al. (2017), equation 1: the onset and offset whose feature maps score best."""

from autopreasp.detectors.sheena.window import PaperDetector, Window, checked_arrays
from autopreasp.features.maps import COUNT, FeatureMaps, best_pair
from autopreasp.records import Model


class StructuredDetector(PaperDetector):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.weights = checked_arrays(model, {"weights": (COUNT,)})["weights"]

    def locate(self, window: Window) -> tuple[int, int]:
        return best_pair(FeatureMaps.of(window.features, window.frames).scores(self.weights))
