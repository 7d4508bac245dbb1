from typing import Any

import click

from autopreasp.cli.common import finish

folder_option = click.option("--folder", metavar="DIR", help="The sample's folder.  [default: RESULTS-validation]")


@click.group("validate")
def command() -> None:
    """Check the results against a sample that you label blind."""


@command.command("draw")
@click.argument("results")
@click.option("--labellers", metavar="A,B", required=True, help="Who will label. Each gets a TextGrid.")
@click.option("--size", type=int, default=50, show_default=True, help="Tokens to draw.")
@click.option("--seed", type=int, default=0, show_default=True)
@folder_option
def draw(results: str, **options: Any) -> None:
    """Draw a random sample, spread over speakers and consonants. One that is already there is kept."""
    from autopreasp.evaluation.blind.sample import draw_sample

    click.echo(f"Sample: {draw_sample(results, **options)}")


@command.command("score")
@click.argument("results")
@folder_option
def score(results: str, folder: str | None) -> None:
    """Print the agreement, and a methods paragraph with the study's own figures."""
    from autopreasp.evaluation.blind.scoring import score_sample

    finish(score_sample(results, folder=folder))
