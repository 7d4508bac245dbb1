from collections.abc import Mapping
from typing import Any

import click

from autopreasp.cli.common import labels_option, progress_bar, report_and_exit, textgrids_option, tier_option, together

_METHODS = "vot, dmt, dmft, dwtlfr, dwthfr, combined or cues"

_recording_options = together(
    click.argument("inputs", metavar="INPUT...", nargs=-1, required=True),
    tier_option,
    labels_option,
    textgrids_option,
    click.option("--asr", is_flag=True, help="Where there is no TextGrid, recognise English or align its transcript."),
)
_corpus_options = together(
    click.option("--table", metavar="CSV", help="Columns speaker and accent.  [default: INPUT/speakers.csv]"),
    click.option("--model", default="default", help="What measures VOT: default, teo (the paper's), or a folder."),
    click.option("--all-stops", is_flag=True, help="Also take voiced, medial, clustered and unstressed stops."),
    click.option("--words", metavar="A,B", help="Only these words."),
    click.option("--consonants", metavar="P,T,K", help="Only these stops."),
    _recording_options,
)


@click.group("accent")
def command() -> None:
    """Classify accents from stops and the vowels after them."""


@command.command()
@click.option("--out", metavar="DIR", required=True, help="The folder for the classifier.")
@click.option("--method", default="cues", show_default=True, help=f"{_METHODS}.")
@_corpus_options
def train(**options: Any) -> None:
    """Fit a classifier to speakers whose accents are known."""
    from autopreasp import accent

    with progress_bar("file") as progress:
        training = accent.train(progress=progress, **options)
    _finish(f"{training}\nClassifier: {options['out']}", training.failures)


@command.command()
@click.argument("classifier")
@click.option("--out", metavar="DIR", help="The folder for accent-speakers.csv and accent-tokens.csv.")
@click.option(
    "--speakers",
    type=click.Choice(["file", "prefix", "folder"]),
    default="file",
    show_default=True,
    help="Who speaks: the file's name, that name up to - or _, or the folder.",
)
@_recording_options
def predict(out: str | None, **options: Any) -> None:
    """Give each speaker, and each of their stops, an accent.

    CLASSIFIER is the folder that `accent train` wrote. It can only choose among the accents that it was trained on.
    """
    from autopreasp import accent

    with progress_bar("file") as progress:
        prediction = accent.predict(progress=progress, **options)
    if out:
        prediction.save(out)
    _finish(str(prediction), prediction.failures)


@command.command()
@click.option("--out", metavar="DIR", help="The folder for accent-scores.csv and accent-confusions.csv.")
@click.option("--methods", metavar="A,B", help=f"Any of {_METHODS}.  [default: all]")
@click.option("--folds", type=click.IntRange(min=3), default=5, show_default=True, help="Folds of speakers.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True, help="Deals the folds.")
@_corpus_options
def evaluate(out: str | None, **options: Any) -> None:
    """Score the methods on speakers that they were not trained on."""
    from autopreasp import accent

    with progress_bar("step") as progress:
        evaluation = accent.evaluate(progress=progress, **options)
    if out:
        evaluation.save(out)
    _finish(str(evaluation), evaluation.failures)


def _finish(report: str, failures: Mapping[str, str]) -> None:
    left_out = f"\n{len(failures)} recordings or speakers were left out." if failures else ""
    report_and_exit(report + left_out, failures)
