from typing import Any

import click

from autopreasp.cli.common import together

page_options = together(
    click.option("--out", metavar="FILE", required=True, help="A name that ends in .pdf, .svg or .png."),
    click.option("--grey", is_flag=True, help="Use no colour."),
    click.option("--width", type=float, default=16, show_default=True, help="In centimetres."),
)


@click.group("figure")
def command() -> None:
    """Draw a figure for print."""


@command.command()
@click.argument("textgrid")
@page_options
@click.option("--at", type=float, metavar="SECONDS", help="The token nearest to this time.  [default: the first]")
@click.option("--word", help="The first token in this word.")
@click.option("--between", type=(float, float), metavar="START END", help="The time range.  [default: its word]")
@click.option("--ceiling", type=float, default=8000, show_default=True, help="The highest frequency, in Hz.")
@click.option("--tiers", metavar="A,B", help="The tiers to show.  [default: all that have labels there]")
@click.option("--audio", metavar="FILE", help="The recording.  [default: the one that was measured]")
@click.option("--channel", type=click.IntRange(min=1), metavar="N")
def token(**options: Any) -> None:
    """A token's waveform, spectrogram and tiers, from a measured TEXTGRID."""
    from autopreasp.figures.excerpt import plot_token

    plot_token(**options)
    click.echo(f"Figure: {options['out']}")


@command.command()
@click.argument("results")
@page_options
@click.option("--by", type=click.Choice(["consonant", "speaker"]), default="consonant", show_default=True)
@click.option("--consonants", metavar="P,T,K", help="Only these.")
def distributions(**options: Any) -> None:
    """The durations in RESULTS, a folder or a table."""
    from autopreasp.figures.distributions import plot_distributions

    plot_distributions(**options)
    click.echo(f"Figure: {options['out']}")
