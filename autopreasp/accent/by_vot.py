"""The paper's VOT classifier (section 4.3): a distribution of VOT for each accent and stop."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from autopreasp.accent.base import AccentClassifier, Arrays, Scores, require_stops
from autopreasp.accent.stops import Stop, vots_of

FAMILIES = {"gaussian": stats.norm, "gamma": stats.gamma, "weibull": stats.weibull_min}

_ANY_STOP = ""
_LEAST_SPREAD_MS = 2.0  # about the error of measuring
_STRAY = np.log(0.01 / 500)  # one VOT in a hundred may lie anywhere in 500 ms; no tail then decides alone


class VotClassifier(AccentClassifier):
    """Gamma, Weibull or Gaussian, whichever the Kolmogorov-Smirnov test likes best.

    A stop of which some accent has fewer than `least_stops` is judged by that accent's VOTs of all stops together.
    """

    def __init__(self, least_stops: int = 4) -> None:
        self.least_stops = least_stops

    def distribution(self, accent: Any, phone: str) -> Any:
        """The fitted SciPy distribution of VOT in milliseconds."""
        phones = self.arrays_["phones"].tolist()
        where = phones.index(phone.lower() if phone.lower() in phones else _ANY_STOP), list(self.classes_).index(accent)
        parameters = self.arrays_["parameters"][where]
        return FAMILIES[self.arrays_["families"][where]](*parameters[~np.isnan(parameters)])

    def _learn(self, stops: list[Stop], labels: NDArray[np.intp], classes: NDArray[Any]) -> Arrays:
        vots, phones = vots_of(stops), np.array([stop.phone for stop in stops])
        measured = ~np.isnan(vots)
        require_stops(labels[measured], classes, self.least_stops, "stops with a measured VOT")
        fits = {}
        for phone in (_ANY_STOP, *np.unique(phones)):
            chosen = measured & ((phones == phone) | (phone == _ANY_STOP))
            samples = [vots[chosen & (labels == label)] for label in range(len(classes))]
            if min(map(len, samples)) >= self.least_stops:
                fits[phone] = [best_fit(sample) for sample in samples]
        return {
            "phones": np.array(list(fits)),
            "families": np.array([[family for family, _ in row] for row in fits.values()]),
            "parameters": np.array([[(*values, np.nan)[:3] for _, values in row] for row in fits.values()]),
        }

    def _scores(self, stops: list[Stop]) -> Scores:
        vots, phones = vots_of(stops), np.array([stop.phone for stop in stops])
        scores = np.zeros((len(stops), len(self.classes_)))
        for phone in np.unique(phones):
            chosen = (phones == phone) & ~np.isnan(vots)
            for column, accent in enumerate(self.classes_):
                density = self.distribution(accent, phone).logpdf(vots[chosen])
                scores[chosen, column] = np.logaddexp(np.minimum(density, 0), _STRAY)
        return scores


def best_fit(vots: NDArray[np.float64]) -> tuple[str, tuple[float, ...]]:
    """The name of a family and its SciPy parameters. Gamma and Weibull start at 0, so they need positive VOTs."""
    fits = {"gaussian": (vots.mean(), max(vots.std(), _LEAST_SPREAD_MS))}
    if vots.min() > 0 and vots.std() > _LEAST_SPREAD_MS:
        fits |= {family: FAMILIES[family].fit(vots, floc=0) for family in ("gamma", "weibull")}
    return min(fits.items(), key=lambda fit: stats.ks_1samp(vots, FAMILIES[fit[0]].cdf, fit[1], method="asymp")[0])
