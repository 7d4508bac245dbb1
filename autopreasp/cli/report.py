import click


@click.command("report")
@click.argument("results")
@click.option("--out", metavar="FILE", help="Where to write the page.  [default: RESULTS/report.html]")
@click.option("--most", type=click.IntRange(0, 2000), default=100, show_default=True, help="Doubtful tokens to show.")
def command(results: str, out: str | None, most: int) -> None:
    """Write a results folder's report as one HTML page.

    It shows rates and durations by speaker, consonant and vowel, and the doubtful tokens to look at and play.
    """
    from autopreasp.report import write_report

    click.echo(f"Report: {write_report(results, out, most=most)}")
