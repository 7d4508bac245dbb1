"""Train the default network on the public corpora. The run is seeded, and resumes from its last checkpoint.

It learns from people's labels, from presumed statuses, and from the model-labelled stops of stop_labels.py. After the
first part of the run, the network places the landmarks of the Mandarin speakers' tokens, and learns from those too.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click
import corpora
import numpy as np
import other_languages
import torch
from other_languages import HELD_OUT_VOICES, UNSTRESSED, as_icelandic, as_plain, as_vot, is_plain
from stop_labels import LabelledStop
from tqdm import tqdm

from autopreasp.detectors.default import DefaultDetector
from autopreasp.detectors.default.decoding import Decoding
from autopreasp.detectors.default.outputs import Output
from autopreasp.io.atomic import replacing
from autopreasp.io.models import read_model, write_model
from autopreasp.records import Example
from autopreasp.training.default.clips import Clip
from autopreasp.training.default.fit import Batches, ClipSet, Trainer
from autopreasp.training.default.homes import coded
from autopreasp.training.default.network import Network, as_model

SELF_LABELLING_AT = 0.3
CHECKPOINT_STEPS = 1000
CODED = 0.12  # the share of clips that go through a codec


def training_data(fold: int | None) -> dict[str, list[Example]]:
    """Everything; or for a fold, all but its speakers, vot-sentences, a quarter of vot-windows, and its Icelandic."""
    unseen = () if fold is None else corpora.FOLDS[fold]
    return {
        "aberystwyth": [example for example in corpora.aberystwyth() if example.speaker not in unseen],
        "sentences": list(corpora.sentences()),
        "distractors": list(corpora.distractors()),
        "icelandic": [e for e in corpora.icelandic() if fold is None or corpora.icelandic_half(e.file) == fold],
        "vot-sentences": list(corpora.labelled_vot("vot-sentences")) if fold is None else [],
        "vot-windows": [e for index, e in enumerate(corpora.labelled_vot("vot-windows")) if index % 4 != fold],
    }


def model_labelled(examples: Sequence[Example], detector: DefaultDetector) -> list[Example]:
    """Each example with the model's times, where the model is sure of them and agrees with the presumed status."""
    labelled = []
    for example in examples:
        found = detector.detect(example.audio, [example.truth.token])[0].measurements[0]
        agrees = found.status == example.truth.status and not found.review
        if agrees:
            labelled.append(replace(example, truth=found))
        elif example.truth.token.manner != "fricative":  # before fricatives, many speakers really do pre-aspirate
            labelled.append(example)
    return labelled


def source(examples: Sequence[Example], share: float, **options: bool) -> ClipSet:
    speakers = [example.speaker for example in examples]
    has_habits = all(speaker.startswith("abe") for speaker in speakers)
    return ClipSet([Clip.of(example, **options) for example in examples], speakers, share, has_habits)


def distractor(example: Example) -> Clip:
    """No pre-aspirated stop is near. In a pause that follows a sonorant, there is no burst either."""
    clip, token = Clip.of(example, quiet_around=True), example.truth.token
    silent = not token.phone.label and token.previous is not None and token.previous.label[0] in "AEIOULMNRWY"
    lacking = Output.BURST if silent else Output.PREASPIRATED_CLOSURE
    return replace(clip, lacking=(lacking,), zone=(clip.phone[0] - 40, clip.phone[1] - 60))


def of_kind(examples: Sequence[Example], measure: str, *, fricative: bool = False) -> list[Example]:
    return [e for e in examples if e.truth.measure == measure and (e.truth.token.manner == "fricative") == fricative]


def with_codecs(clips: ClipSet, random: np.random.Generator) -> ClipSet:
    chosen = (
        replace(clip, samples=coded(clip.samples, random)) if random.random() < CODED else clip for clip in clips.clips
    )
    return replace(clips, clips=list(chosen))


def other_sources(stops: Sequence[LabelledStop], *, icelandic: bool) -> list[ClipSet]:
    def clip_set(convert: Callable, share: float, wanted: Callable) -> ClipSet:
        own = [stop for stop in stops if wanted(stop)]
        return ClipSet([*map(convert, own)], [stop.speaker for stop in own], share)

    def is_spelled(stop: LabelledStop) -> bool:
        return icelandic and stop.language == "is" and stop.stressed and stop.word not in UNSTRESSED

    return [
        clip_set(as_plain, 0.15, lambda stop: is_plain(stop, "voiceless")),
        clip_set(as_plain, 0.06, lambda stop: is_plain(stop, "voiced", "devoiced")),
        clip_set(as_vot, 0.05, lambda stop: stop.kind in ("voiceless", "devoiced") and stop.language != "is"),
        clip_set(as_vot, 0.06, lambda stop: stop.kind == "voiced" and stop.clip.times),
        clip_set(as_vot, 0.035, lambda stop: stop.kind == "prevoiced" and stop.clip.times),
        clip_set(as_vot, 0.03, lambda stop: stop.kind == "open"),
        clip_set(as_icelandic, 0.03, is_spelled),
    ]


def sources(data: dict[str, list[Example]]) -> list[ClipSet]:
    welsh, sentences = data["aberystwyth"], data["sentences"]
    vots = of_kind(welsh, "vot")
    presumed = {"marks_breathy": False, "quiet_around": True}
    return [
        source(of_kind(welsh, "preaspiration"), 0.8),
        source(of_kind(welsh, "preaspiration", fricative=True), 0.11),
        source([e for e in vots if e.truth.token.phone.label in "PTK"], 0.24),
        source([e for e in vots if e.truth.token.phone.label in "BDG"], 0.07),
        source(of_kind(sentences, "preaspiration"), 0.11, **presumed),
        source(of_kind(sentences, "preaspiration", fricative=True), 0.035, **presumed),
        source(of_kind(sentences, "vot"), 0.04, **presumed),
        ClipSet([distractor(e) for e in data["distractors"]], [e.speaker for e in data["distractors"]], 0.07),
        source(data["icelandic"], 0.035, marks_breathy=False),
        source(data["vot-sentences"], 0.025),
        source(data["vot-windows"], 0.03),
    ]


@click.command(help=__doc__)
@click.option("--out", type=Path, required=True, help="The model's folder.")
@click.option(
    "--fold", type=click.IntRange(0, 3), help="Leave out this fold's speakers, and more (see `training_data`)."
)
@click.option("--steps", default=30_000, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--speech", multiple=True, type=click.Choice(other_languages.CORPORA), help="Label stops only in these.")
def main(out: Path, fold: int | None, steps: int, seed: int, speech: tuple[str, ...]) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    data = training_data(fold)
    card = {"decoding": asdict(Decoding()), "training": {"seed": seed, "steps": steps, "fold": fold}}

    stops = other_languages.stops(out.parent / "cache", speech or other_languages.CORPORA)
    stops = [stop for stop in stops if fold is None or stop.speaker != HELD_OUT_VOICES[fold]]
    others = other_sources(stops, icelandic=fold not in (0, 1))
    real = other_languages.surroundings(for_training=True)
    trainer = Trainer(Network(), Batches([*sources(data), *others], np.random.default_rng(seed)), steps)
    checkpoint, teacher = out / "checkpoint.pt", out / "teacher"
    if checkpoint.exists():
        trainer.restore(torch.load(checkpoint, weights_only=True))

    switch = round(SELF_LABELLING_AT * steps / CHECKPOINT_STEPS) * CHECKPOINT_STEPS
    with tqdm(total=steps, initial=trainer.step, unit="step", mininterval=5) as bar:
        for until, folder in ((switch, teacher), (steps, out)):
            if folder == out and switch:
                detector = DefaultDetector(read_model(teacher))
                data |= {corpus: model_labelled(data[corpus], detector) for corpus in ("sentences",)}
            own = [with_codecs(clips, np.random.default_rng([seed, until])) for clips in sources(data)]
            while trainer.step < until:
                batches = Batches([*own, *others], np.random.default_rng([seed, trainer.step]), real=real)
                network = trainer.run(
                    batches.draw, min(trainer.step + CHECKPOINT_STEPS, until), lambda *_: bar.update()
                )
                write_model(as_model(network, card), folder)
                with replacing(checkpoint) as scratch:
                    torch.save(trainer.state(), scratch)


if __name__ == "__main__":
    main()
