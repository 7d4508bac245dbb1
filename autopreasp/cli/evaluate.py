from typing import Any

import click

from autopreasp.cli.common import finish, progress_bar
from autopreasp.cli.labelling import label_options


@click.command("evaluate")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--out", metavar="DIR", help="A folder for the tables and plots.")
@click.option("--model", help="The model to run, or the kind to train afresh.  [default: run or adapt the default]")
@click.option("--against", metavar="TIER", help="Compare this tier with the manual one, and run no model.")
@click.option("--folds", type=int, metavar="K", help="Train and test in K folds of whole speakers.")
@click.option("--leave-one-speaker-out", is_flag=True, help="Test each speaker on a model trained on the others.")
@click.option("--train-on", metavar="DIR", multiple=True, help="Train on this corpus, and test on INPUT.")
@label_options
@click.option(
    "--ignore-unmatched", is_flag=True, help="Leave out marks that match no token; otherwise they are misses."
)
def command(inputs: tuple[str, ...], out: str | None, train_on: tuple[str, ...], **options: Any) -> None:
    """Check a model or a tier against your own labels.

    Name the tier that holds them with --manual, or give a folder of results that you corrected.
    A labelled token that is not found counts as an error.
    """
    from autopreasp.evaluation import evaluate

    with progress_bar("step") as progress:
        evaluation = evaluate(inputs, out, train_on=train_on or None, progress=progress, **options)
    finish(evaluation)
