from pathlib import Path

import click

from autopreasp.errors import unloadable
from autopreasp.plugin import watching


@click.command("praat-job", hidden=True)
@click.argument("job", type=Path)
@click.argument("how", type=click.Choice(["quietly", "watched"]), default="quietly")
def command(job: Path, how: str) -> None:
    """Run a job that the Praat plugin wrote."""
    if how == "watched":
        watching.watch(job)
        return
    try:
        from autopreasp.plugin.jobs import run_job
    except (ImportError, OSError) as error:
        watching.fail(job, unloadable(error))
    else:
        run_job(job)
