from contextlib import nullcontext
from typing import Any

import click

from autopreasp.cli.common import finish, folder_options, progress_bar, token_options


@click.command("measure")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--out", metavar="DIR", help="The folder for the TextGrids and measurements.csv.")
@click.option("--in-place", is_flag=True, help="Write into the TextGrids themselves, keeping a backup.")
@token_options
@click.option("--model", default="default", help="default, structured, frame, teo, or a trained model's folder.")
@click.option("--words", metavar="A,B", help="Only these words.")
@click.option("--stress", metavar="0,1,2", help="Only beside vowels with this stress.")
@click.option("--position", metavar="WHERE", help="Only initial, medial or final consonants.")
@click.option(
    "--language", metavar="CODE", help="With no phone tier, align the text: is, gd, sv..., ipa, or a spelling table."
)
@click.option("--acoustics", is_flag=True, help="Add pitch, voice quality and spectra at the landmarks.")
@click.option("--scan", is_flag=True, help="Find the stops in the sound itself, in any language.")
@click.option("--asr", is_flag=True, help="Where there is no TextGrid, recognise English or align its .txt transcript.")
@folder_options
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="The most cores to use.  [default: all]")
@click.option("--scheduler", metavar="ADDRESS", help="Send the files to this Dask scheduler.")
def command(inputs: tuple[str, ...], out: str | None, scheduler: str | None, **options: Any) -> None:
    """Measure recordings or folders of them.

    Each recording is paired with the TextGrid or .txt file of the same name. Running again resumes, and keeps
    corrections.
    """
    from autopreasp.study.batch import measure_files
    from autopreasp.study.workers import dask_cluster

    with dask_cluster(scheduler) if scheduler else nullcontext() as executor, progress_bar("file") as progress:
        summary = measure_files(inputs, out, executor=executor, progress=progress, **options)
    finish(summary)
