"""Train a shipped model of Sheena et al. (2017) on Aberystwyth's plosives, in windows from the aligner.

The card's figures come from four more fits, each of which leaves out one fold of speakers. The run is seeded.
"""

from dataclasses import replace
from itertools import chain
from pathlib import Path

import click
import corpora

from autopreasp.cli.common import progress_bar
from autopreasp.corpus.agreement import Pair
from autopreasp.corpus.examples import load_examples
from autopreasp.corpus.options import Labelling
from autopreasp.io.models import write_model
from autopreasp.measuring.progress import stage
from autopreasp.training.card import card_figures, with_card
from autopreasp.training.holdout import cross_validate, leave_out, measure_examples, speakers_of
from autopreasp.training.kinds import Learner

ABOUT = {
    "method": "Sheena, Hejná, Adi and Keshet (2017), Automatic Measurement of Pre-aspiration, Interspeech",
    "data": "Single words of Aberystwyth English, from github.com/MLSpeech/AutoPreaspiration (LGPL-3.0)",
    "credit": "Recorded and labelled for Míša Hejná's thesis, Preaspiration in Welsh English (2015)",
    "licence": "GPL-3.0-or-later",
}
LIMITS = [
    "It was trained on stops in one accent and one microphone. It declines fricatives, where it would be far off.",
    "It cuts off a pre-aspiration that starts over 100 ms before the aligner's consonant, or ends late in it.",
    "It gives no breathy voice, closure, probability or interval.",
]


def duration_figures(pairs: list[Pair]) -> dict[str, float]:
    return card_figures(pairs)["preaspiration"]["duration"]


@click.command(help=__doc__)
@click.argument("kind", type=click.Choice(["structured", "frame"]))
@click.option("--out", type=Path, required=True, help="The model's folder.")
@click.option("--seed", default=0, show_default=True)
def main(kind: str, out: Path, seed: int) -> None:
    labelling, learner = Labelling.of(manual="manual"), Learner.of(kind, None, ["preaspiration"], seed)
    with progress_bar("step") as progress:
        corpus = load_examples(corpora.corpora() / "aberystwyth", labelling, stage(progress, 0, 3))
        present = [example for example in corpus.examples if example.truth.status == "present"]
        stops = [example for example in present if example.truth.token.manner == "stop"]
        splits = [split for fold in corpora.FOLDS if (split := leave_out(stops, fold)).test]
        pairs = [*chain.from_iterable(cross_validate(learner, splits, stage(progress, 1, 3))), *corpus.missed]
        usable = list(filter(learner.can_use, stops))
        model = learner.fit(usable, stage(progress, 2, 3))

    speakers = speakers_of(stops)
    held_out = {"unit": "speakers", "folds": corpora.FOLDS, "figures": card_figures(pairs)}
    held_out["within_10ms_by_speaker"] = {
        speaker: duration_figures([pair for pair in pairs if pair.speaker == speaker])["within_10ms"]
        for speaker in speakers
    }
    model = with_card(model, learner, usable, labelling, held_out)
    card = {**model.card, **ABOUT, "limits": model.card["limits"] + LIMITS}
    if fricatives := [example for example in present if example.truth.token.manner == "fricative"]:
        willing = replace(model, card={"kind": kind})  # with no list of manners, it declines none
        card["fricatives_of_training_speakers"] = duration_figures(measure_examples(willing, fricatives))
    write_model(replace(model, card=card), out)
    print(duration_figures(pairs))


if __name__ == "__main__":
    main()
