"""Options and output that several commands share."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol

import click

from autopreasp.errors import each_cause_once, printable
from autopreasp.measuring.progress import Progress

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*options: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


tier_option = click.option("--tier", help="The phone tier's name or number.  [default: found from the TextGrid]")
labels_option = click.option(
    "--labels", metavar="SET", help="arpabet, ipa, sampa, disc, pinyin, korean, or a TOML file.  [default: found]"
)
textgrids_option = click.option("--textgrids", metavar="DIR", help="A parallel folder that holds the TextGrids.")
token_options = together(
    click.option("--measure", help="preaspiration, vot, or preaspiration,vot.  [default: preaspiration]"),
    tier_option,
    click.option("--word-tier", metavar="TIER", help="The tier of words or text.  [default: found from the TextGrid]"),
    click.option("--windows", metavar="TIER", help="Instead of phones: search each labelled interval of TIER."),
    click.option("--consonants", metavar="P,T,K", help="The target labels.  [default: from the label set]"),
    labels_option,
    click.option(
        "--channel",
        type=click.IntRange(min=1),
        metavar="N",
        help="The channel.  [default: the one that fits the phones]",
    ),
)
folder_options = together(
    textgrids_option,
    click.option(
        "--speakers",
        type=click.Choice(["folder", "file", "prefix"]),
        default="folder",
        show_default=True,
        help="Where no tier names the speaker: the folder, the file's name, or that name up to - or _.",
    ),
)


@contextmanager
def progress_bar(unit: str) -> Iterator[Progress]:
    """Yield a function of the number done and the number to do. The bar appears when it is first called."""
    from tqdm import tqdm

    bars: list[Any] = []

    def show(done: int, total: int) -> None:
        if not bars:
            bars.append(tqdm(total=total, unit=unit, mininterval=0.2 if sys.stderr.isatty() else 30))
        bars[0].total = total
        bars[0].update(done - bars[0].n)

    try:
        yield show
    finally:
        for bar in bars:
            bar.close()


class HasFailures(Protocol):
    @property
    def failures(self) -> Mapping[str, str]: ...


def finish(summary: HasFailures) -> None:
    report_and_exit(str(summary), summary.failures)


def report_and_exit(report: str, failures: Mapping[str, str]) -> None:
    """Print each failure and the closing report, and exit with 1 if anything failed."""
    for message in each_cause_once(failures):
        click.echo(f"Error: {message}", err=True)
    click.echo(printable(report))
    if failures:
        raise SystemExit(1)
