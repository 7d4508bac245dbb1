"""Fit the default model's calibration on what each fold's network says of speech that it never heard.

RUNS holds fold0 to fold3 and `all` from fit_decoder.py. Each fold's card gets the calibration of the other three,
so that its figures stay honest, and `all` gets that of the four.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import click
import corpora
import numpy as np
import other_languages
import unseen
from sklearn.linear_model import LogisticRegression

from autopreasp.detectors.default import DefaultDetector
from autopreasp.detectors.default.calibration import Calibration, Signs, log_odds, shortness
from autopreasp.io.models import read_model, write_model
from autopreasp.records import LENGTHS, Example, Measurement, Model

COVERAGE, ERROR, REVIEW_ABOVE = 0.9, 0.010, 0.17
ABSENT_SHARE = 0.5  # of the weight, where presence is fitted


class Pair(NamedTuple):
    truth: Measurement
    found: Measurement
    signs: Signs | None


def calibrated(model: Model, calibration: Calibration) -> Model:
    return replace(model, card={**model.card, "calibration": asdict(calibration)})


def measured(model: Model, examples: Sequence[Example]) -> list[Pair]:
    detector, pairs = DefaultDetector(calibrated(model, Calibration())), []
    for example in examples:
        truth, token = example.truth, example.truth.token
        audio = example.audio.between(*detector.span(token))
        (verdicts,) = detector.verdicts(audio, [token], detector.scores(audio))
        verdict = verdicts[truth.measure]
        pairs.append(Pair(truth, verdict.alone(token, truth.measure), verdict.signs))
    return pairs


def presence_weights(pairs: Sequence[Pair]) -> dict[str, float]:
    decided = [pair for pair in pairs if pair.found.probability is not None]
    evidence = [
        (log_odds(found.probability), -shortness(1000 * found.length()) if found.status == "present" else 0)
        for _, found, _ in decided
    ]
    present = np.array([truth.status == "present" for truth, *_ in decided])
    weights = len(present) * np.where(present, (1 - ABSENT_SHARE) / present.sum(), ABSENT_SHARE / (~present).sum())
    fitted = LogisticRegression().fit(evidence, present, weights)
    slope, weight = fitted.coef_[0]
    values = {"presence_slope": slope, "shortness_weight": max(weight, 0), "presence_bias": fitted.intercept_[0]}
    return {name: round(float(value), 3) for name, value in values.items()}


def long_lag_shift(pairs: Sequence[Pair]) -> float:
    """The shift that brings most VOTs within about 5 ms, whichever habit their labels follow."""
    errors = np.array([1000 * (f.length() - t.length()) for t, f, _ in pairs if (f.length() or 0) > 0.04])
    return float(max(np.arange(-30, 31) / 10, key=lambda shift: np.tanh(5 - np.abs(errors + shift)).sum()))


def interval_scale(pairs: Sequence[Pair], span: str, shift: float = 0.0) -> float:
    needed = []
    for truth, found, _ in (pair for pair in pairs if pair.truth.length(span) is not None):
        if found.status != "present" or span not in found.bounds:
            needed.append(1e9)
            continue
        error = truth.length(span) - found.length(span) - shift * (found.length(span) > 0.03)
        needed.append(abs(error) / (abs(found.bounds[span][error > 0] - found.length(span)) + 1e-9))
    return round(float(np.quantile(needed, COVERAGE)), 3)


def error_weights(pairs: Sequence[Pair], scale: float) -> tuple[float, ...]:
    """No sign may count against an error, so one that seems to is left out."""
    timed = [pair for pair in pairs if pair.found.status == "present" and pair.truth.start is not None]
    signs = np.array([pair.signs for pair in timed]) + np.array([np.log(scale), 0, 0])
    wrong = [abs(found.length() - truth.length()) > ERROR for truth, found, _ in timed]
    if not any(wrong):  # as in a small trial of the recipe
        return Calibration().vot_errors
    used = LogisticRegression().fit(signs, wrong).coef_[0] > 0
    fitted = LogisticRegression().fit(signs * used, wrong)
    return tuple(round(float(weight), 3) for weight in (*fitted.intercept_, *fitted.coef_[0]))


def is_closure(truth: Measurement) -> bool:
    return truth.measure == "preaspiration" and truth.token.manner == "stop"


def fit(pairs: Sequence[Pair], for_presence: Sequence[Pair]) -> Calibration:
    stops = [pair for pair in pairs if is_closure(pair.truth)]
    timed = [pair for pair in stops if pair.truth.start is not None]
    # People marked only the lag of a /b d g/ whose closure is voiced, so a negative VOT there is no error.
    vots = [
        pair
        for pair in pairs
        if pair.truth.measure == "vot"
        and not (pair.truth.token.phone.label in "BDG" and (pair.found.length() or 0) < 0)
    ]
    shift = long_lag_shift(vots)
    scales = {span: interval_scale(timed, span) for span in LENGTHS} | {
        "vot": interval_scale(vots, "duration", shift / 1000)
    }
    return Calibration(
        scales,
        **presence_weights([*stops, *for_presence]),
        long_lag_shift_ms=shift,
        preaspiration_errors=error_weights(timed, scales["duration"]),
        vot_errors=error_weights(vots, scales["vot"]),
        review_above=REVIEW_ABOVE,
    )


@click.command(help=__doc__)
@click.argument("runs", type=Path)
@click.option("--speech", multiple=True, type=click.Choice(other_languages.CORPORA), help="As in training.")
def main(runs: Path, speech: tuple[str, ...]) -> None:
    folders = [runs / f"fold{fold}" for fold in range(len(corpora.FOLDS))]
    pairs, for_presence = [], []
    for fold, model in enumerate(map(read_model, folders)):
        labelled = unseen.labelled(fold)
        own, plain = (
            [e for e in some if is_closure(e.truth)] for some in (labelled, unseen.presumed(runs, fold, speech))
        )
        pairs.append(measured(model, labelled))
        for_presence.append(measured(model, [*plain, *unseen.spoiled([*own, *plain])]))
    for left_out, folder in enumerate([*folders, runs / "all"]):
        calibration = fit(
            *(
                [pair for fold, some in enumerate(each) if fold != left_out for pair in some]
                for each in (pairs, for_presence)
            )
        )
        write_model(calibrated(read_model(folder), calibration), folder)
        print(folder.name, calibration)


if __name__ == "__main__":
    main()
