"""Rebuild Tables 2 and 3 and the first row of Table 4 of Sheena et al. (2017), as Markdown, by the paper's protocol.

FOLDERS hold labelled plosives; by default they are those of Aberystwyth in AUTOPREASP_CORPORA.
"""

from collections.abc import Sequence
from itertools import chain
from statistics import fmean
from typing import Any

import click
import corpora

from autopreasp.cli.common import progress_bar
from autopreasp.corpus.agreement import Figures, Pair, compare
from autopreasp.corpus.examples import load_examples
from autopreasp.corpus.options import Labelling
from autopreasp.measuring.progress import stage
from autopreasp.training.holdout import cross_validate, speaker_folds, speakers_of, token_folds
from autopreasp.training.kinds import Learner

ACCURACY = {
    "≤ 5 ms": "within_5ms",
    "≤ 10 ms": "within_10ms",
    "≤ 15 ms": "within_15ms",
    "≤ 20 ms": "within_20ms",
    "Onset error (ms)": "start_error_ms",
    "Offset error (ms)": "end_error_ms",
}
# What the paper prints, shown in brackets beside each figure.
PUBLISHED_ACCURACY = {
    "Frame-based": (43.3, 74.3, 88.9, 95.3, 4.4, 5.3),
    "Structured": (56.2, 84.8, 93.1, 96.3, 2.6, 4.9),
    "Structured, one speaker left out": (54.0, 81.9, 90.5, 94.3, 2.9, 5.6),
}
PUBLISHED_DURATIONS = {"Manual": (37.6, 20.8), "Structured": (37.2, 19.9), "Frame-based": (42.0, 17.8)}


def figures_of(pairs: Sequence[Pair]) -> Figures:
    return next(compare(pairs)).figures()


def print_table(title: str, columns: Sequence[str], rows: dict[str, list[float]], published: dict[str, Any]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name, values in rows.items():
        cells = (f"{ours:.1f} ({theirs})" for ours, theirs in zip(values, published[name], strict=True))
        print(f"| {name} | {' | '.join(cells)} |")


@click.command(help=__doc__)
@click.argument("folders", nargs=-1)
@click.option("--manual", default="manual", show_default=True, help="The tier that holds the labels.")
@click.option("--speakers", type=click.Choice(["folder", "file", "prefix"]), default="folder", show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(folders: tuple[str, ...], manual: str, speakers: Any, seed: int) -> None:
    labelling = Labelling.of(
        manual=manual, speakers=speakers, paper_window=True, consonants=None if folders else "P,T,K"
    )
    structured, frame = (Learner.of(kind, None, ["preaspiration"], seed) for kind in ("structured", "frame"))
    with progress_bar("step") as progress:
        examples, _, notes = load_examples(
            folders or corpora.corpora() / "aberystwyth", labelling, stage(progress, 0, 4)
        )
        random_folds = token_folds(examples, 5, seed)
        experiments = (frame, random_folds), (structured, random_folds), (structured, speaker_folds(examples, None))
        results = {
            name: cross_validate(learner, splits, stage(progress, index, 4))
            for index, (name, (learner, splits)) in enumerate(zip(PUBLISHED_ACCURACY, experiments, strict=True), 1)
        }

    print(f"{len(examples)} tokens of {len(speakers_of(examples))} speakers. The paper's figures are in brackets.")
    for line in (*notes.failures.values(), *notes.lines(unmatched_count_as="left out")):
        print(line)
    # As in the paper, folds and speakers are averaged without weights.
    accuracy = {
        name: [fmean(figures_of(fold)[figure] for fold in folds) for figure in ACCURACY.values()]
        for name, folds in results.items()
    }
    *table_2, table_4 = accuracy.items()
    pooled = {name: figures_of(list(chain.from_iterable(results[name]))) for name in ("Structured", "Frame-based")}
    durations = {"Manual": [pooled["Structured"]["manual_mean_ms"], pooled["Structured"]["manual_sd_ms"]]}
    durations |= {name: [figures["automatic_mean_ms"], figures["automatic_sd_ms"]] for name, figures in pooled.items()}
    print_table("Table 2", list(ACCURACY), dict(table_2), PUBLISHED_ACCURACY)
    print_table("Table 3", ["Mean (ms)", "Standard deviation (ms)"], durations, PUBLISHED_DURATIONS)
    print_table("Table 4", list(ACCURACY), dict([table_4]), PUBLISHED_ACCURACY)


if __name__ == "__main__":
    main()
