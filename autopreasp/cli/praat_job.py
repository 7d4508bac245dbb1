from pathlib import Path

import click


@click.command("praat-job", hidden=True)
@click.argument("job", type=Path)
def command(job: Path) -> None:
    """Run a job that the Praat plugin wrote."""
    from autopreasp.plugin.jobs import run_job

    run_job(job)
