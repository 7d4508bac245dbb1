"""Saving an evaluation's text, tables and plots."""

from pathlib import Path
from typing import TYPE_CHECKING

from autopreasp.io.atomic import replacing
from autopreasp.io.table import _RISKY

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


def write_text(text: str, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace")


def write_frame(frame: "DataFrame", path: Path) -> None:
    """Labels are guarded against spreadsheets as in measurements.csv."""
    guarded = frame.map(lambda cell: f"'{cell}" if isinstance(cell, str) and cell.startswith(_RISKY) else cell)
    with replacing(path) as scratch:
        guarded.round(6).to_csv(scratch, index=False, errors="replace")


def write_figure(figure: "Figure", path: Path) -> None:
    with replacing(path) as scratch:
        figure.savefig(scratch, format="png", dpi=130)
