"""Rates and durations. Every figure is of one measure and one consonant, so unlike sounds are never pooled."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from matplotlib.ticker import MaxNLocator
from pandas import DataFrame

from autopreasp.records import TITLES

_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
_GROUPINGS = {
    "By speaker and consonant": ["speaker", "phone"],
    "By consonant, all speakers": ["phone"],
    "By consonant and vowel, all speakers": ["phone", "vowel"],
}


def sections(table: DataFrame, beside_sonorant: Sequence[bool]) -> list[dict[str, Any]]:
    """One for each measure. Rates leave out unmeasurable tokens, and durations leave out absent ones."""
    found = []
    for measure, rows in table.assign(sonorant=beside_sonorant).groupby("measure"):
        vot = measure == "vot"
        neighbour = rows["next" if vot else "previous"].str.replace(r"(?<=[A-Za-z])[012]$|^[ˈˌ]", "", regex=True)
        rows = rows.assign(
            vowel=neighbour.mask(rows["sonorant"], "(none: a sonorant)"),
            counted=(rows["duration_ms"] < 0 if vot else rows["status"] == "present"),
            unmeasurable=rows["status"] == "unmeasurable",
            breathy_only=rows["reason"] == "breathy only",
        )
        tables = {title: _groups(rows, columns) for title, columns in _GROUPINGS.items()}
        every = [side for groups in tables.values() for group in groups for side in group["sides"]]
        ticks = MaxNLocator(4, steps=[1, 2, 5, 10], integer=True).tick_values(
            min([0, *(group["quantiles"][0] for group in every)]),
            max([1, *(group["quantiles"][-1] for group in every)]),
        )
        lowest, width = ticks[0], ticks[-1] - ticks[0]
        for group in every:
            group["box"] = [100 * (value - lowest) / width for value in group["quantiles"]]
        found.append(
            {
                "title": TITLES[str(measure)],
                "vot": vot,
                "tables": tables,
                "ticks": {tick + 0: 100 * (tick - lowest) / width for tick in ticks},
                "flagged": _listed(rows[rows["review"]].sort_values("doubt", ascending=False, kind="stable")),
                "unmeasurable": _listed(rows[rows["unmeasurable"]]),
            }
        )
    return found


def _groups(rows: DataFrame, columns: list[str]) -> list[dict[str, Any]]:
    grouped = rows.groupby(columns)
    figures = grouped[["unmeasurable", "review", "counted", "breathy_only"]].sum().assign(tokens=grouped.size())
    measured = (figures["tokens"] - figures["unmeasurable"]).replace(0, float("nan"))
    figures = figures.assign(
        rate=100 * figures["counted"] / measured, breathy_only=100 * figures["breathy_only"] / measured
    )
    sides = _sides(rows[rows["status"] == "present"], columns)
    return [
        {str(name): value for name, value in group.items()} | {"names": names, "sides": sides.get(names, [])}
        for group in figures.reset_index().to_dict("records")
        if (names := tuple(group[column] for column in columns))
    ]


def _sides(present: DataFrame, columns: list[str]) -> dict[tuple[str, ...], list[dict[str, Any]]]:
    """Positive and negative VOTs are two distributions, even of one consonant."""
    durations = present.assign(negative=present["duration_ms"] < 0).groupby([*columns, "negative"])["duration_ms"]
    sides = defaultdict(list)
    if len(present):
        quantiles = durations.quantile(_QUANTILES).unstack().to_numpy().tolist()
        for (key, mean), deviation, own in zip(durations.mean().items(), durations.std(), quantiles, strict=True):
            sides[key[:-1]].append({"mean": mean, "deviation": deviation, "quantiles": own})
    return sides


def _listed(rows: DataFrame) -> dict[Any, list[Any]]:
    """Every token, by speaker and consonant."""
    shown = ["file", "phone_start", "word", "status", "duration_ms", "reason", "review_reason", "person"]
    return {names: own[shown].to_dict("records") for names, own in rows.groupby(["speaker", "phone"])}
