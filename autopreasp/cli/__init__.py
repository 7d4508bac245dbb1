"""The command line: the only code that prints or exits. Each command lives in a module of its own name."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from autopreasp import __version__
from autopreasp.errors import AutopreaspError, Wording, unloadable, worded

COMMANDS = (
    *("measure", "export", "report", "figure", "validate", "train", "evaluate", "accent"),
    *("install-plugin", "add", "doctor", "praat-job"),
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return import_module(f"autopreasp.cli.{cmd_name.replace('-', '_')}").command

    def main(self, *arguments: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # on Windows, a pipe would take only Western letters
                stream.reconfigure(encoding="utf-8" if os.name == "nt" else None, errors="backslashreplace")
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with worded(Wording("--{}", "-", {"start": "--from", "transcript": "in Praat or Python"})):
                return super().invoke(ctx)
        except AutopreaspError as error:
            raise click.ClickException(str(error)) from error
        except ImportError as error:
            raise click.ClickException(unloadable(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Measure pre-aspiration and voice onset time (VOT), and write the results into TextGrids."""


# Set before NumPy loads. Measuring uses one BLAS thread, and starting the others takes time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(50_000)  # a study's records hold no cycles, and looking for them takes time
atexit.register(gc.freeze)  # nor need they be looked for once more at the end
