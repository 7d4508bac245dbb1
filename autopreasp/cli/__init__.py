"""The command line: the only code that prints or exits. Each command lives in a module of its own name."""

import os
from importlib import import_module
from typing import Any

import click

from autopreasp import __version__
from autopreasp.errors import AutopreaspError, Wording, worded

COMMANDS = ("measure", "install-plugin", "export", "report", "train", "evaluate", "validate", "accent", "praat-job")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return import_module(f"autopreasp.cli.{cmd_name.replace('-', '_')}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with worded(Wording("--{}", "-", {"start": "--from", "transcript": "in Praat or Python"})):
                return super().invoke(ctx)
        except AutopreaspError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Measure pre-aspiration and voice onset time (VOT), and write the results into TextGrids."""


# Set before NumPy loads. Measuring uses one BLAS thread, and starting the others takes time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
