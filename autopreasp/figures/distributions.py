"""`autopreasp.plot_distributions`: a study's durations, with a row for each consonant."""

from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from autopreasp.errors import InputError, option
from autopreasp.figures.display import COLOURS
from autopreasp.figures.page import page
from autopreasp.io.inputs import StrPath, as_paths
from autopreasp.io.table import read_table, to_dataframe
from autopreasp.measuring.options import Names, split_names
from autopreasp.records import TITLES
from autopreasp.study.exporting import results_at

MOST_ROWS = 300
_ROW_CM, _MARGINS_CM = 0.55, 1.8
_GROUPINGS = {"consonant": ["phone"], "speaker": ["phone", "speaker"]}
_FEWEST_FOR_A_BOX = 5


def plot_distributions(
    results: StrPath | DataFrame,
    out: StrPath | None = None,
    *,
    by: Literal["consonant", "speaker"] = "consonant",
    consonants: Names = None,
    grey: bool = False,
    width: float = 16,
) -> Figure:
    """Each present token's duration, under a box of the quartiles with whiskers from the 5th to the 95th percentile.

    `results` is a results folder, whose corrections count as they now stand, a saved table or a DataFrame. By
    "speaker", each consonant has a row for each speaker. The figure is `width` centimetres wide, and is saved to
    `out` as PDF, SVG or PNG if that is given.
    """
    if by not in _GROUPINGS:
        raise InputError(f"{by!r} is no grouping. Choose from: {', '.join(_GROUPINGS)} ({option('by')}).")
    table = results if isinstance(results, DataFrame) else _table(results)
    table = table[table["status"] != "unmeasurable"]
    if wanted := split_names(consonants):
        table = table[table["phone"].isin(wanted)]
    panels = {str(measure): [*rows.groupby(_GROUPINGS[by])] for measure, rows in table.groupby("measure")}
    heights = [_MARGINS_CM + _ROW_CM * len(groups) for groups in panels.values()]
    if not 0 < (count := sum(map(len, panels.values()))) <= MOST_ROWS:
        raise InputError(
            f"The figure would have {count} rows, and can have 1 to {MOST_ROWS}. Choose other {option('consonants')}."
        )
    with page(width, sum(heights), out) as figure:
        column = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
        for axes, (measure, groups) in zip(column, panels.items(), strict=True):
            colour = "0.45" if grey else COLOURS["VOT" if measure == "vot" else "pre-aspiration"]
            _panel(axes, measure, groups, colour)
    return figure


def _table(results: StrPath) -> DataFrame:
    path = as_paths(results)[0]
    if path.suffix.lower() == ".csv":
        return read_table(path)
    return to_dataframe([row for each in results_at(path)[1] for row in each.rows])


def _panel(axes: Axes, measure: str, groups: list[tuple[tuple, DataFrame]], colour: str) -> None:
    random, counts = np.random.default_rng(0), []
    for place, (_, rows) in enumerate(groups):
        durations = rows.loc[rows["status"] == "present", "duration_ms"].to_numpy()
        heights = place + random.uniform(-0.28, 0.28, len(durations))
        alpha = float(np.clip(6 / np.sqrt(len(durations) + 1), 0.08, 0.8))
        axes.scatter(durations, heights, 5, color=colour, alpha=alpha, linewidths=0, rasterized=True)
        # Voiced and voiceless tokens of one consonant are two distributions.
        for side in (durations[durations < 0], durations[durations >= 0]):
            if len(side) >= _FEWEST_FOR_A_BOX:
                low, first, median, third, high = np.percentile(side, (5, 25, 50, 75, 95))
                axes.hlines([place] * 2, [low, third], [first, high], "black", linewidth=0.6)
                axes.barh(place, [median - first, third - median], 0.6, [first, median], fill=False, linewidth=0.6)
        counts.append(str(len(rows)) if measure == "vot" else f"{len(durations)} of {len(rows)}")
    axes.axvline(0, color="black", linewidth=0.6)
    axes.use_sticky_edges = False
    axes.set_yticks(range(len(groups)), [", ".join(filter(None, names)) or "all" for names, _ in groups])
    axes.set(ylim=(len(groups) - 0.5, -0.5), xlabel=f"{TITLES[measure]} (ms)")
    right = axes.secondary_yaxis("right")
    right.set_yticks(range(len(groups)), counts)
    right.set_ylabel("Tokens" if measure == "vot" else "Present")
    right.tick_params(length=0)
