from typing import Any

import click

from autopreasp.cli.common import finish, progress_bar
from autopreasp.cli.labelling import label_options


@click.command("train")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--out", metavar="DIR", required=True, help="The folder for the model.")
@click.option(
    "--model", metavar="KIND", help="Train afresh: structured, frame or default.  [default: adapt the default model]"
)
@label_options
def command(inputs: tuple[str, ...], out: str, **options: Any) -> None:
    """Adapt or train a model on your own labels.

    The labels are on a manual tier (--manual), or else they are the tokens that you changed or accepted on
    autopreasp's tiers. INPUT is recordings, folders of them, or a folder that `measure` wrote.
    """
    from autopreasp.training import train

    with progress_bar("step") as progress:
        trained = train(inputs, out, progress=progress, **options)
    finish(trained)
