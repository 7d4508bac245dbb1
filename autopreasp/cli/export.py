import click

from autopreasp.cli.common import finish


@click.command("export")
@click.argument("results")
@click.option("--out", metavar="FILE", help="Where to write the table.  [default: RESULTS/measurements.csv]")
def command(results: str, out: str | None) -> None:
    """Rebuild the table from corrected TextGrids.

    RESULTS is the folder that `measure` wrote, or any folder of TextGrids that hold autopreasp's tiers.
    """
    from autopreasp.study.exporting import export

    finish(export(results, out))
