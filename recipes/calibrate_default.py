"""Fit the default model's calibration on what each fold's network says of speech that it never heard.

RUNS holds fold0 to fold3 and `all` from train_default.py. Each fold's card gets the calibration of the other three,
so that its figures stay honest, and `all` gets that of the four.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import click
import corpora
import numpy as np
from sklearn.linear_model import LogisticRegression

from autopreasp.detectors.default import DefaultDetector
from autopreasp.detectors.default.calibration import Calibration, Signs, log_odds, shortness
from autopreasp.detectors.default.decoding import Decoding
from autopreasp.io.models import read_model, write_model
from autopreasp.records import LENGTHS, Consonant, Example, Measurement, Model

COVERAGE, ERROR, REVIEW_ABOVE = 0.9, 0.010, 0.17
DECODING = Decoding(context=0.17)  # as far as the network hears
ABSENT_SHARE = 0.2  # of the weight, where presence is fitted


class Pair(NamedTuple):
    truth: Measurement
    found: Measurement
    signs: Signs | None


def calibrated(model: Model, calibration: Calibration) -> Model:
    return replace(model, card={**model.card, "calibration": asdict(calibration), "decoding": asdict(DECODING)})


def measured(model: Model, examples: Sequence[Example]) -> list[Pair]:
    detector, pairs = DefaultDetector(calibrated(model, Calibration())), []
    for example in examples:
        truth, token = example.truth, example.truth.token
        (verdicts,) = detector.verdicts(example.audio.between(*detector.span(token)), [token])
        finding, landmarks, signs = verdicts[truth.measure]
        pairs.append(
            Pair(truth, Measurement(Consonant(token, landmarks, {truth.measure: finding}), truth.measure), signs)
        )
    return pairs


def presence_weights(pairs: Sequence[Pair]) -> tuple[float, float]:
    decided = [pair for pair in pairs if pair.found.probability is not None]
    evidence = [
        (log_odds(found.probability), -shortness(1000 * found.length()) if found.status == "present" else 0)
        for _, found, _ in decided
    ]
    present = np.array([truth.status == "present" for truth, *_ in decided])
    weights = len(present) * np.where(present, (1 - ABSENT_SHARE) / present.sum(), ABSENT_SHARE / (~present).sum())
    slope, weight = LogisticRegression(fit_intercept=False).fit(evidence, present, weights).coef_[0]
    return round(float(slope), 3), round(max(float(weight), 0), 3)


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


def fit(pairs: Sequence[Pair]) -> Calibration:
    stops = [pair for pair in pairs if pair.truth.measure == "preaspiration" and pair.truth.token.manner == "stop"]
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
    errors = error_weights(timed, scales["duration"]), error_weights(vots, scales["vot"])
    return Calibration(scales, *presence_weights(stops), shift, *errors, REVIEW_ABOVE)


@click.command(help=__doc__)
@click.argument("runs", type=Path)
def main(runs: Path) -> None:
    # VOT is calibrated on word-initial stops whose closure was recorded, as in reference.csv.
    welsh = [
        example
        for example in corpora.aberystwyth()
        if example.truth.measure != "vot" or (example.truth.token.position == "initial" and example.truth.start > 0.02)
    ]
    icelandic = list(corpora.icelandic())
    folders = [runs / f"fold{fold}" for fold in range(len(corpora.FOLDS))]
    pairs = []
    for fold, folder in enumerate(folders):
        unseen = [example for example in welsh if example.speaker in corpora.FOLDS[fold]]
        unseen += [example for example in icelandic if corpora.icelandic_half(example.file) != fold]
        pairs.append(measured(read_model(folder), unseen))
    for left_out, folder in enumerate([*folders, runs / "all"]):
        calibration = fit([pair for fold, some in enumerate(pairs) if fold != left_out for pair in some])
        write_model(calibrated(read_model(folder), calibration), folder)
        print(folder.name, calibration)


if __name__ == "__main__":
    main()
