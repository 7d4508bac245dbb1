"""Fit the default model's decoder on what each fold's network says of speech that it never heard.

RUNS holds fold0 to fold3 and `all` from train_default.py. Each fold's card gets the decoder of the other three, and
`all` that of the four. The hints are the distributions of an aligner's errors. Each weight in `CANDIDATES` is then
varied alone, and moves where that lowers the loss by more than chance would.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import click
import corpora
import numpy as np
import other_languages
import unseen

from autopreasp.detectors.chain import Scores
from autopreasp.detectors.default import DefaultDetector
from autopreasp.detectors.default.decoding import Decoding, Hint
from autopreasp.io.models import read_model, write_model
from autopreasp.records import Audio, Example, Measurement, Model

# The context is as far as the network hears. The scan's limits part speech from the first 30 s of 15 pieces of music.
START = Decoding(context=0.17, scan_least_voice=4, scan_music_steadiness=0.16)
FREE_SHARE = 0.96  # of an aligner's errors, which cost nothing
ALIGNERS_APART = 0.02  # seconds, added as noise: these tiers are one aligner's, and users bring others
FINEST_SCALE = 0.01  # seconds: an aligner's frame
FEWEST_FOR_A_HINT = 50  # tokens
LARGEST_ERROR = 0.02  # seconds; a larger one, a miss and a wrong sign all cost 1
CLEAR_GAIN = 2  # standard errors
SPOILED_SHARE = 3  # every third token is also heard spoiled
CANDIDATES = {
    "preaspiration": {
        "inside_breathy": (0.01, 0.1),
        "inside_preaspiration": (0.0, 0.04),
        "inside_closure": (0.0, 0.04),
        "hint_tail": (0.75, 3),
        "unseen_log_rate": (-14, -8),
        "hardened_fricative": (-7, -2),
        "spirantised_stop": (-8, -2),
        "least_onset": (0.03, 0.2),
        "least_trace": (0.005, 0.05),
    },
    "vot": {
        "inside_lag": (0.0, 0.04),
        "least_burst": (0.02, 0.12),
        "voice_log_odds": (0.0, 1.4),
        "murmur_below_vowel_db": (12, 18),
        "murmur_db_a_nat": (3, 12),
        "most_level_odds": (1, 4),
        "least_fresh_voice": (0.55, 0.85),
        "no_closure_probability": (0.45, 0.8),
    },
}


class Heard(NamedTuple):
    truth: Measurement
    audio: Audio
    scores: Scores


def with_decoding(model: Model, decoding: Decoding) -> Model:
    return replace(model, card={**model.card, "decoding": asdict(decoding), "calibration": {}})


def hint(early: Sequence[float], late: Sequence[float], usual: Hint) -> Hint:
    """From a landmark's times after two edges: the tails are exponential, at first, beyond the free share."""
    if len(early) < FEWEST_FOR_A_HINT:
        return usual
    opens, closes = np.quantile(early, (1 - FREE_SHARE) / 2), np.quantile(late, (1 + FREE_SHARE) / 2)
    tails = opens - np.extract(np.less(early, opens), early), np.extract(np.greater(late, closes), late) - closes
    # By the median, as the gross errors at a tail's end are `hint_tail`'s to allow for.
    scales = (max(np.median(tail) / np.log(2), FINEST_SCALE) if len(tail) else FINEST_SCALE for tail in tails)
    return Hint(*(round(float(seconds), 3) for seconds in (opens, closes, *scales)))


def hints(truths: Sequence[Measurement]) -> dict[str, Hint]:
    random = np.random.default_rng(0)
    stops = [t for t in truths if t.start is not None and t.token.manner == "stop"]
    closed = [t for t in stops if t.measure == "preaspiration"]
    released = [t for t in closed if t.release and t.token.next and not t.token.opens]
    opened = [t for t in stops if t.measure == "vot"]

    def after(own: Sequence[Measurement], landmark: str, edge: int) -> list[float]:
        return [truth.times[landmark] - truth.token.phone[edge] + random.normal(0, ALIGNERS_APART) for truth in own]

    observed = {
        "onset_hint": (after(closed, "consonant_onset", 0), after(closed, "consonant_onset", 1)),
        "burst_hint": (after(released, "burst", 0), after(released, "burst", 1)),
        "burst_before_vowel_hint": (after(opened, "burst", 1),) * 2,
        "voicing_hint": (after(opened, "voicing_onset", 1),) * 2,
    }
    return {name: hint(*times, getattr(START, name)) for name, times in observed.items()}


def hear(model: Model, examples: Sequence[Example]) -> Iterator[Heard]:
    detector = DefaultDetector(with_decoding(model, START))
    for example in examples:
        audio = example.audio.between(*detector.span(example.truth.token))
        yield Heard(example.truth, audio, detector.scores(audio).astype(np.float32))


def losses(model: Model, decoding: Decoding, heard: Sequence[Heard]) -> list[float]:
    detector, found = DefaultDetector(with_decoding(model, decoding)), []
    for truth, audio, scores in heard:
        verdict = detector.verdicts(audio, [truth.token], scores.astype(float))[0][truth.measure]
        found.append(loss(truth, verdict.alone(truth.token, truth.measure)))
    return found


def loss(truth: Measurement, found: Measurement) -> float:
    if found.status != truth.status:
        return 1
    if truth.measure == "vot" and truth.start is None:  # only its sign is known
        return float((found.length() < 0) != (truth.finding.voicing_shape == "full"))
    # People marked the lag of a stop even where its closure is voiced.
    span = "lag" if truth.measure == "vot" and truth.token.phone.label in "BDG" else "duration"
    return min(abs((found.length(span) or 0) - truth.length(span)) / LARGEST_ERROR, 1) if truth.start else 0


def clearly_best(gains: dict[float, np.ndarray], usual: float) -> float:
    clear = {v: gain.mean() for v, gain in gains.items() if gain.mean() > CLEAR_GAIN * gain.std() / len(gain) ** 0.5}
    return max(clear, key=clear.__getitem__, default=usual)


@click.command(help=__doc__)
@click.argument("runs", type=Path)
@click.option("--speech", multiple=True, type=click.Choice(other_languages.CORPORA), help="As in training.")
def main(runs: Path, speech: tuple[str, ...]) -> None:
    folds = range(len(corpora.FOLDS))
    gains: dict[str, dict[float, list[np.ndarray]]] = {}
    for fold in folds:
        model, examples = read_model(runs / f"fold{fold}"), unseen.labelled(fold) + unseen.presumed(runs, fold, speech)
        for measure, candidates in CANDIDATES.items():
            own = [example for example in examples if example.truth.measure == measure]
            heard = list(hear(model, [*own, *unseen.spoiled(own[::SPOILED_SHARE])]))
            usual = np.array(losses(model, START, heard))
            for name, value in ((name, value) for name, values in candidates.items() for value in values):
                gain = usual - losses(model, replace(START, **{name: value}), heard)
                gains.setdefault(name, {}).setdefault(value, []).append(gain)
    for left_out, name in enumerate([*(f"fold{fold}" for fold in folds), "all"]):
        others = [fold for fold in folds if fold != left_out]
        fitted = hints([example.truth for fold in others for example in unseen.labelled(fold)]) | {
            weight: clearly_best(
                {value: np.concatenate([each[fold] for fold in others]) for value, each in tried.items()},
                getattr(START, weight),
            )
            for weight, tried in gains.items()
        }
        model = with_decoding(read_model(runs / name), replace(START, **fitted))
        write_model(replace(model, card={**model.card, "fitted_decoding": sorted(fitted)}), runs / name)
        print(name, {key: value for key, value in fitted.items() if value != getattr(START, key)})


if __name__ == "__main__":
    main()
