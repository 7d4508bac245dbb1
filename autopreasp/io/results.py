"""Saving the text, tables and plots of an evaluation or a prediction."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from autopreasp.io.atomic import replacing
from autopreasp.io.inputs import StrPath, as_paths
from autopreasp.io.table import guarded

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


def write_text(text: str, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace")


def write_frame(frame: "DataFrame", path: Path) -> None:
    with replacing(path) as scratch:
        frame.map(guarded).round(6).to_csv(scratch, index=False, errors="replace")


def write_frames(frames: Mapping[str, "DataFrame"], folder: StrPath) -> None:
    """Each frame under its file name."""
    for name, frame in frames.items():
        write_frame(frame, as_paths(folder)[0] / name)


def write_figure(figure: "Figure", path: Path) -> None:
    with replacing(path) as scratch:
        figure.savefig(scratch, format="png", dpi=130)
