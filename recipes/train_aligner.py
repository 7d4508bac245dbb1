"""Train the aligner. The run is seeded, and resumes from its last checkpoint.

It starts from the times that some corpora come with. Before each later round, the network so far aligns all the
speech, and the round learns from those model-labelled times. The speakers of the last Aberystwyth fold, half of the
Icelandic texts and all of `languages` are left out, for testing.
"""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import speech
import torch
from corpora import FOLDS, corpora
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from autopreasp.align import states
from autopreasp.align.acoustic import AcousticModel
from autopreasp.align.search import Candidate, place_words
from autopreasp.features.mel import BANDS, FRAME_MS, mel_power
from autopreasp.io.atomic import replacing
from autopreasp.io.models import write_model
from autopreasp.records import Interval, Model
from autopreasp.training.aligner.batches import UNLABELLED, Pool, draw
from autopreasp.training.aligner.network import AlignerNetwork
from autopreasp.training.layers import to_onnx
from autopreasp.training.optimiser import Optimiser, low_precision

ARCHITECTURE = {"channels": 160, "dilations": (1, 2, 3, 1, 2, 4, 6, 1)}
ROUND_ENDS = (0.08, 0.22, 0.5, 1.0)  # as shares of the run
RATE, DECAY, SMOOTHING = 3e-3, 0.1, 0.03
WORST_FIT = -2.5  # nats a frame; a word that fits worse is probably misread or misplaced
TRUSTING = 3.0  # the cost of other speech in training, where the text is known to be what was said
KEPT_SILENCE = 30  # frames beside the speech
SCORING = {"prior_power": 0.6, "family_share": 0.15, "floor": -9.0}
COSTS = {"other_speech": 1.4, "interruption": 40, "omission": 60, "omitted_word": 2.5, "pause": 4, "preaspiration": 3}
LEAST_PRIOR = 1e-3


def frames(interval: Interval) -> slice:
    return slice(round(1000 * interval.start / FRAME_MS), round(1000 * interval.end / FRAME_MS))


def given_states(utterance: speech.Utterance, count: int) -> np.ndarray:
    """The corpus's own phones, each shared evenly among its states."""
    found = np.full(count, UNLABELLED)
    for phone in utterance.phones:
        numbers = [state.number for state in states.states_of(phone.label)] if phone.label else [states.SILENCE]
        size = len(found[frames(phone)])
        found[frames(phone)] = np.array(numbers)[np.arange(size) * len(numbers) // max(size, 1)]
    return found


def aligned_states(utterance: speech.Utterance, power: np.ndarray, model: AcousticModel) -> np.ndarray:
    scores, found = model.scores(power), np.full(len(power), states.SILENCE)
    words = [Candidate(states.word_states(phones)) for phones in utterance.words]
    placed = place_words(scores, words, replace(model.costs, other_speech=TRUSTING), to_the_end=True)
    if len(placed) < len(words):
        return np.full(len(power), UNLABELLED)
    found[scores[states.SILENCE] < -TRUSTING] = UNLABELLED
    for word in placed:
        for _, number, first, last in word.states:
            found[first:last] = number
        own = np.arange(word.start, word.end)
        if (found[own] == states.ANY_SPEECH).any() or scores[found[own], own].mean() < WORST_FIT:
            found[own] = UNLABELLED
    return found


def with_peoples_labels(found: np.ndarray, utterance: speech.Utterance) -> np.ndarray:
    for mark in utterance.manual:
        part, _, stop = mark.label.partition(" ")
        found[frames(mark)] = states.halves(stop)[part == "post"] if stop else states.PREASPIRATION
    return found


def pool_of(corpus: str, heard: list[tuple[speech.Utterance, np.ndarray]], model: AcousticModel | None) -> Pool | None:
    powers, labels = [], []
    for utterance, power in heard:
        found = aligned_states(utterance, power, model) if model else given_states(utterance, len(power))
        found = with_peoples_labels(found, utterance)
        if len(spoken := np.flatnonzero((found >= 0) & (found != states.SILENCE))):
            kept = slice(max(spoken[0] - KEPT_SILENCE, 0), spoken[-1] + KEPT_SILENCE)
            powers.append(power[kept])
            labels.append(found[kept])
    tqdm.write(
        f"{corpus}: {len(labels)} of {len(heard)} utterances, {sum((f >= 0).sum() for f in labels) / 6000:.0f} min"
    )
    share = speech.CORPORA[corpus]["aligner_share"]
    return Pool(np.concatenate(powers), np.concatenate(labels), share) if labels else None


def card_of(pools: list[Pool], steps: int, seed: int) -> dict:
    counts = [np.bincount(pool.states[pool.states >= 0], minlength=states.COUNT) for pool in pools]
    priors = sum(pool.share * count / count.sum() for pool, count in zip(pools, counts, strict=True))
    used = (corpus for corpus in speech.CORPORA.values() if "aligner" in corpus["models"])
    return {
        "kind": "aligner",
        "architecture": ARCHITECTURE,
        "features": 1,
        "scoring": SCORING,
        "costs": COSTS,
        "priors": np.maximum(priors / priors.sum(), LEAST_PRIOR).round(5).tolist(),
        "training": {"seed": seed, "steps": steps, "speakers_left_out": FOLDS[-1]},
        "licence": "GPL-3.0-or-later",
        "data": [f"{c['credit']}: {c.get('source') or c['package']} ({c['licence']})" for c in used],
        "labels": "People labelled the closures, releases and pre-aspirations of the Aberystwyth words. "
        "All other times are model-labelled.",
    }


@click.command(help=__doc__)
@click.option("--out", type=Path, required=True, help="The model's folder.")
@click.option("--steps", default=16_000, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(out: Path, steps: int, seed: int) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    heard = {
        corpus: [
            (utterance._replace(audio=None), mel_power(utterance.audio.samples))
            for utterance in utterances()
            if utterance.speaker not in FOLDS[-1] and utterance.words
        ]
        for corpus, utterances in speech.UTTERANCES.items()
    }
    noises = sorted((corpora() / "surroundings" / "noises").glob("*.flac"))
    noise = np.concatenate([mel_power(speech.read_audio(path).samples) for path in noises])

    network = AlignerNetwork(**ARCHITECTURE)
    optimiser, checkpoint, card = Optimiser(network, steps, RATE, decay=DECAY), out / "checkpoint.pt", None
    if checkpoint.exists():
        card, state = torch.load(checkpoint, weights_only=True)
        optimiser.restore(state)
    for until in (round(share * steps) for share in ROUND_ENDS if share * steps > optimiser.step):
        teacher = card and AcousticModel(Model(card, network=to_onnx(optimiser.average.module, BANDS)))
        pools = [pool for corpus in heard if (pool := pool_of(corpus, heard[corpus], teacher))]
        random = np.random.default_rng([seed, optimiser.step])
        for _ in tqdm(range(optimiser.step, until), unit="step", mininterval=30):
            features, targets = map(torch.from_numpy, draw(pools, noise, random))
            with low_precision():
                scores = network(features)
            optimiser.descend(cross_entropy(scores.float().flatten(0, 1), targets.flatten(), label_smoothing=SMOOTHING))
        card = card_of(pools, steps, seed)
        write_model(Model(card, network=to_onnx(optimiser.average.module, BANDS)), out)
        with replacing(checkpoint) as scratch:
            torch.save([card, optimiser.state()], scratch)


if __name__ == "__main__":
    main()
