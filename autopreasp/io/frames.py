"""DataFrames as CSV files, their labels guarded against spreadsheets as in measurements.csv."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from autopreasp.io.atomic import replacing
from autopreasp.io.inputs import StrPath, as_paths
from autopreasp.io.table import _RISKY

if TYPE_CHECKING:
    from pandas import DataFrame


def write_frames(frames: Mapping[str, "DataFrame"], folder: StrPath) -> None:
    """Each frame under its file name."""
    for name, frame in frames.items():
        with replacing(as_paths(folder)[0] / name) as scratch:
            frame.map(_guarded).to_csv(scratch, index=False, errors="replace")


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_RISKY) else cell
