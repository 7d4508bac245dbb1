"""How well measurements agree with a person's. docs/evaluating.md defines every figure.

A labelled token that was not found is wrong at every tolerance, counts as a duration of zero in the mean and median
errors, and is left out of the boundary errors, the bias and the correlation. Shares are percentages. A figure that
the tokens cannot give is NaN.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autopreasp.records import MEASURES, SPAN_NAMED, SPANS_OF, Measure, Measurement

TOLERANCES_MS = (2, 5, 10, 15, 20)
Aspect = str  # "duration", "presence", or the name of another span
Figures = dict[str, float]
Table = NDArray[np.float64]


class Pair(NamedTuple):
    file: str
    speaker: str
    truth: Measurement
    estimate: Measurement


class Comparison(NamedTuple):
    """One aspect of one measure, as a row of numbers for each pair that bears on it."""

    measure: Measure
    aspect: Aspect
    pairs: list[Pair]
    table: Table
    summarise: Callable[[Table], Figures]

    def figures(self) -> Figures:
        return self.summarise(self.table)


def compare(pairs: Sequence[Pair]) -> Iterator[Comparison]:
    """Breathy voice and closure are compared only where both sides mark them at all."""
    for measure in MEASURES:
        own = [pair for pair in pairs if pair.truth.measure == measure]
        for aspect in ("duration", *(span.name for span in SPANS_OF[measure] if not span.sign)):
            times = [[*_times(pair.truth, aspect), *_times(pair.estimate, aspect)] for pair in own]
            table = np.array(times).reshape(-1, 4)
            known = np.isfinite(table[:, 0])
            if known.any() and (aspect == "duration" or np.isfinite(table[:, 2]).any()):
                yield Comparison(measure, aspect, [own[i] for i in np.flatnonzero(known)], table[known], span_figures)
        if own and measure == "preaspiration":
            statuses = [
                (truth.status == "present", estimate.status == "present", estimate.status == "absent")
                for _, _, truth, estimate in own
            ]
            yield Comparison(measure, "presence", own, np.array(statuses, float), presence_figures)


def span_figures(times: Table) -> Figures:
    """`times` holds the manual start and end, then the automatic ones or NaN, in milliseconds."""
    manual, automatic = durations(times)
    found = np.isfinite(automatic)
    errors = np.abs(np.nan_to_num(automatic) - manual)
    differences = (automatic - manual)[found]
    varied = _spread(manual[found]) > 1e-6 and _spread(automatic[found]) > 1e-6
    return {
        "tokens": len(times),
        "found": 100 * _mean(found),
        **{f"within_{limit}ms": 100 * _mean(found & (errors <= limit + 1e-6)) for limit in TOLERANCES_MS},
        "within_10_percent": 100 * _mean(found & (errors < 0.1 * np.abs(manual))),
        "mean_error_ms": _mean(errors),
        "median_error_ms": float(np.median(errors)),
        "start_error_ms": _mean(np.abs(times[found, 2] - times[found, 0])),
        "end_error_ms": _mean(np.abs(times[found, 3] - times[found, 1])),
        "bias_ms": _mean(differences),
        "difference_sd_ms": _spread(differences),
        "correlation": float(np.corrcoef(manual[found], automatic[found])[0, 1]) if varied else np.nan,
        "manual_mean_ms": _mean(manual),
        "manual_sd_ms": _spread(manual),
        "automatic_mean_ms": _mean(automatic[found]),
        "automatic_sd_ms": _spread(automatic[found]),
    }


def presence_figures(statuses: Table) -> Figures:
    """`statuses` holds whether each token is labelled present, was called present, and was called absent."""
    labelled, present, absent = statuses.T.astype(bool)
    return {
        "labelled_present": int(labelled.sum()),
        "labelled_absent": int((~labelled).sum()),
        "present_found": 100 * _mean(present[labelled]),
        "absent_found": 100 * _mean(absent[~labelled]),
        "false_alarms": 100 * _mean(present[~labelled]),
        "unmeasurable": 100 * _mean(~present & ~absent),
    }


def durations(times: Table) -> tuple[Table, Table]:
    """The manual and the automatic durations of a span's table."""
    return times[:, 1] - times[:, 0], times[:, 3] - times[:, 2]


def _times(measurement: Measurement, aspect: Aspect) -> list[float]:
    """Rounded as in measurements.csv, so that a tie at a tolerance falls the same way."""
    span = SPAN_NAMED.get(aspect)
    times = (
        [measurement.times.get(end) for end in (span.first, span.last)]
        if span
        else [measurement.start, measurement.end]
    )
    if measurement.status != "present" or None in times:
        return [np.nan, np.nan]
    return [1000 * round(time, 6) for time in times if time is not None]


def _mean(values: NDArray) -> float:
    return float(values.mean()) if len(values) else np.nan


def _spread(values: Table) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 else np.nan
