"""`autopreasp.train`: a model from a user's own labels. Only training a network needs torch."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Unpack

from autopreasp.corpus.examples import LabelledSpeech, load_examples
from autopreasp.corpus.options import LabelChoices, Labelling, output_folder
from autopreasp.detectors.registry import DETECTORS, model_folder
from autopreasp.errors import InputError, option
from autopreasp.io.inputs import Paths, StrPath
from autopreasp.io.models import SHIPPED, write_model
from autopreasp.measuring.progress import Progress, stage
from autopreasp.records import Example, Model
from autopreasp.training.card import Change, card_figures, with_card
from autopreasp.training.holdout import hold_out, speakers_of
from autopreasp.training.kinds import Learner
from autopreasp.training.measured import measure_examples

FEWEST_TOKENS = 20  # of each measure


@dataclass(frozen=True)
class Trained:
    """A model that was written to `folder`. It can be given wherever a model's path can."""

    folder: Path
    model: Model = field(repr=False)
    notes: list[str]
    failures: dict[str, str]  # for each file that could not be used, the message

    def __fspath__(self) -> str:
        return str(self.folder)

    def __str__(self) -> str:
        card = self.model.card
        training, held = card["training"], card["held_out"]
        counts = " and ".join(f"{count} {measure}" for measure, count in training["tokens"].items())
        lines = [
            f"{'Adapted' if 'adapted_from' in card else 'Trained'} a {card['kind']} model on {counts} tokens. "
            f"Speakers: {len(training['speakers'])}.",
            f"A first fit held out {held['unit']} ({', '.join(held['speakers'])}):",
        ]
        for measure, aspects in held["figures"].items():
            if figures := aspects.get("duration"):
                lines.append(
                    f"  {measure}, {figures['tokens']} present tokens: {figures['within_10ms']:.1f}% within 10 ms, "
                    f"mean error {figures['mean_error_ms']:.1f} ms."
                )
        for measure, change in held.get("adapting", {}).items():
            lines.append(
                f"  {measure}, all {change['tokens']} tokens: mean error {change['before_ms']:.1f} ms before, "
                f"{change['after_ms']:.1f} ms after. {change['verdict']}"
            )
        for manner, offsets in card.get("offsets", {}).items():
            if moved := [f"{name.replace('_', ' ')} {ms:+.1f} ms" for name, ms in offsets.items() if ms]:
                lines.append(f"In a {manner}, it now moves: {', '.join(moved)}.")
        return "\n".join([*lines, *self.notes, *card["limits"], f"Model: {self.folder}"])


def train(
    inputs: Paths,
    out: StrPath,
    *,
    model: str | None = None,
    start: StrPath | None = None,
    network: bool | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    **choices: Unpack[LabelChoices],
) -> Trained:
    """Train or adapt a model on labelled recordings, and write it with its card to the folder `out`.

    A first fit gives the card's figures from held-out speakers, or tokens where there are too few speakers. The
    model that is written is a second fit, to all the labels.

    Parameters
    ----------
    inputs
        Recordings or folders of them, or a results folder of `measure_files`.
    model, start
        The kind to train afresh, "structured", "frame" or "default"; or the name or folder of a model to adapt.
        With neither, the default model is adapted.
    network
        In adapting the default model, whether to train its network besides fitting its offsets. By default it is
        trained if the extra `train` is installed.
    manual
        The tier that holds the labels. Without it, they are the tokens that a person changed or accepted on
        autopreasp's own tiers.
    progress
        Called with the number of steps done and the number to do.

    docs/evaluating.md gives the other options. Raises `InputError` if there are too few usable labels.
    """
    labelling = Labelling.of(**choices)
    learner = Learner.of(model, start, () if labelling.any_measure else labelling.selection.measures, seed, network)
    folder = _free_folder(out, start)
    corpus = load_examples(inputs, labelling, stage(progress, 0, 3))
    measures = (example.truth.measure for example in corpus.examples)
    labelling = labelling.narrowed(filter(learner.measures.__contains__, measures), FEWEST_TOKENS)
    untaught = [example for example in corpus.examples if example.truth.measure not in labelling.selection.measures]
    corpus = corpus._replace(examples=[e for e in corpus.examples if e.truth.measure in labelling.selection.measures])
    usable = [example for example in corpus.examples if learner.can_use(example)]
    notes = _unusable(corpus.examples, usable, learner)
    if untaught:
        notes.append(f"Corrections of {untaught[0].truth.measure} that were not learned from: {len(untaught)}.")
    _refuse_too_few(usable, corpus, labelling, notes)

    # Tokens that the model cannot learn from are still tested, as they will be in use.
    split, unit = hold_out(corpus.examples, seed, learner.can_use)
    after = measure_examples(learner.fit(split.training, stage(progress, 1, 3)), split.test)
    held_out: dict[str, Any] = {"unit": unit, "speakers": speakers_of(split.test), "figures": card_figures(after)}
    if learner.start:
        before = measure_examples(learner.start, split.test)
        held_out["figures_before"] = card_figures(before)
        held_out["adapting"] = {m: Change.of(before, after, m)._asdict() for m in labelling.selection.measures}

    notes += corpus.notes.lines(unmatched_count_as="left out")
    fitted = learner.fit(usable, stage(progress, 2, 3))
    fitted = with_card(
        fitted,
        learner,
        usable,
        labelling,
        held_out | {"flattered_by_windows": labelling.paper_window or corpus.notes.leaks},
    )
    write_model(fitted, folder)
    if progress:
        progress(100, 100)
    return Trained(folder, fitted, notes, corpus.notes.failures)


def _free_folder(out: StrPath, start: StrPath | None) -> Path:
    folder = output_folder(out)
    if folder.resolve().is_relative_to(SHIPPED.resolve()) or os.fspath(out) in DETECTORS:
        raise InputError(
            f"{out} would replace or be mistaken for a shipped model. Choose another folder ({option('out')})."
        )
    if start is not None and folder.resolve() == model_folder(start).resolve():
        raise InputError(f"{out} holds the model to start from. Choose another folder ({option('out')}).")
    return folder


def _unusable(examples: Sequence[Example], usable: Sequence[Example], learner: Learner) -> list[str]:
    kept = set(usable)
    left = [example for example in examples if example not in kept]
    absent = sum(example.truth.status == "absent" for example in left) if learner.kind != "default" else 0
    counts = {
        f"Absent tokens, which the {learner.kind} model cannot learn from": absent,
        "Tokens not learned from, as their sound is unusable or their label leaves the search window": len(left)
        - absent,
    }
    return [f"{what}: {count}." for what, count in counts.items() if count]


def _refuse_too_few(
    usable: Sequence[Example], corpus: LabelledSpeech, labelling: Labelling, notes: Sequence[str]
) -> None:
    counts = Counter(example.truth.measure for example in usable)
    for measure in labelling.selection.measures:
        if counts[measure] >= FEWEST_TOKENS:
            continue
        source, remedy = (
            "were changed or accepted by a person",
            f"Review more, or name your own tier ({option('manual')}).",
        )
        if labelling.annotation:
            source, remedy = f"are labelled on tier {labelling.annotation.tier!r}", "Label more tokens."
        raise InputError(
            f"Too few labels: {counts[measure]} usable {measure} tokens {source}, and training needs "
            f"{FEWEST_TOKENS}. {' '.join([remedy, *notes])}{corpus.notes.why_so_few()}"
        )
