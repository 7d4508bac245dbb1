"""Rates and durations by speaker, consonant and vowel."""

from typing import Any

from pandas import DataFrame

_TITLES = {"preaspiration": "Pre-aspiration", "vot": "Voice onset time"}


def sections(table: DataFrame) -> list[dict[str, Any]]:
    """One for each measure. Rates leave out unmeasurable tokens, and durations leave out absent ones."""
    found = []
    for measure, rows in table.groupby("measure"):
        vot = measure == "vot"
        rows = rows.assign(
            vowel=rows["next" if vot else "previous"].str.replace(r"(?<=[A-Za-z])[012]$", "", regex=True),
            counted=(rows["duration_ms"] < 0 if vot else rows["status"] == "present"),
            present_ms=rows["duration_ms"].where(rows["status"] == "present"),
            unmeasurable=rows["status"] == "unmeasurable",
            breathy_only=rows["reason"] == "breathy only",
        )
        groupings = {"speaker": "speaker", "consonant": "phone", "vowel": "vowel"}
        tables = {title: _groups(rows, column) for title, column in groupings.items()}
        every = [group for groups in tables.values() for group in groups if group["present"]]
        lowest = min([0, *(group["quantiles"][0] for group in every)])
        highest = max([1, *(group["quantiles"][-1] for group in every)])
        for group in every:
            group["box"] = [100 * (value - lowest) / (highest - lowest) for value in group["quantiles"]]
        found.append({"title": _TITLES[str(measure)], "vot": vot, "tables": tables, "scale": (lowest, highest)})
    return found


def _groups(rows: DataFrame, column: str) -> list[dict[str, Any]]:
    groups = []
    for name, group in rows.groupby(column):
        measured, durations = int((~group["unmeasurable"]).sum()), group["present_ms"].dropna()
        groups.append(
            {
                "name": name,
                "tokens": len(group),
                "unmeasurable": len(group) - measured,
                "review": int(group["review"].sum()),
                "rate": 100 * group["counted"].sum() / measured if measured else None,
                "breathy_only": 100 * group["breathy_only"].sum() / measured if measured else None,
                "present": len(durations),
                "mean": durations.mean() if len(durations) else None,
                "deviation": durations.std() if len(durations) > 1 else None,
                "quantiles": durations.quantile([0.05, 0.25, 0.5, 0.75, 0.95]).tolist(),
            }
        )
    return groups
