"""Measure pre-aspiration and voice onset time, and write the results into TextGrids."""

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from autopreasp.errors import AutopreaspError, InputError

__version__ = "0.2.0"

if sys.platform == "win32":
    os.add_dll_directory(sys.prefix)  # msvc-runtime puts the C++ runtime there, and not every Windows has its own

if TYPE_CHECKING:
    from autopreasp.api import Result, measure
    from autopreasp.evaluation import evaluate
    from autopreasp.evaluation.blind.sample import draw_sample
    from autopreasp.evaluation.blind.scoring import score_sample
    from autopreasp.figures.distributions import plot_distributions
    from autopreasp.figures.excerpt import plot_token
    from autopreasp.io.table import read_table
    from autopreasp.report import write_report
    from autopreasp.study.batch import measure_files
    from autopreasp.study.exporting import export
    from autopreasp.training import train

# Imported on first use: `autopreasp --help` and a click in Praat must not pay for pandas or torch.
_HOMES = {
    "measure": "api",
    "Result": "api",
    "measure_files": "study.batch",
    "export": "study.exporting",
    "read_table": "io.table",
    "train": "training",
    "evaluate": "evaluation",
    "draw_sample": "evaluation.blind.sample",
    "score_sample": "evaluation.blind.scoring",
    "write_report": "report",
    "plot_token": "figures.excerpt",
    "plot_distributions": "figures.distributions",
}

__all__ = [
    "AutopreaspError",
    "InputError",
    "Result",
    "__version__",
    "draw_sample",
    "evaluate",
    "export",
    "measure",
    "measure_files",
    "plot_distributions",
    "plot_token",
    "read_table",
    "score_sample",
    "train",
    "write_report",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'autopreasp' has no attribute {name!r}")
    return getattr(import_module(f"autopreasp.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
