"""The closing count of a run, in words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

from autopreasp.errors import option
from autopreasp.io.rows import Row
from autopreasp.records import TITLES, Status

_LISTED = 40
Remarks = Mapping[str, Mapping[str, int]]  # what a run met besides its tokens: counts, by kind


def added(remarks: Iterable[Remarks]) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for each in remarks:
        for kind, counts in each.items():
            totals[kind].update(counts)
    return totals


def tally(rows: Sequence[Row], remarks: Remarks | None = None, *, files: str = "") -> str:
    people, counts = Counter(row["person"] for row in rows), added([remarks or {}])
    statuses = {measure: Counter(row["status"] for row in rows if row["measure"] == measure) for measure in TITLES}
    several = all(statuses.values())
    lines = [
        f"{TITLES[measure]}: " * several + ", ".join(f"{own[status]} {status}" for status in get_args(Status))
        for measure, own in statuses.items()
        if own or (not rows and measure == "preaspiration")
    ]
    lines = [".\n".join(lines) + f"{files}."]
    if doubtful := sum(row["review"] for row in rows):
        lines.append(f"{doubtful} flagged for review.")
    if people["changed"] or people["accepted"]:
        lines.append(f"{people['changed']} changed and {people['accepted']} accepted by a person.")
    if unaligned := counts["unaligned"]:
        lines.append(
            f"{unaligned['stretches']} stretches, with {unaligned['words']} words of the text, could not be aligned. "
            "They are marked <unaligned> on the word tier."
        )
    if passed := counts["passed_over"]:
        lines.append(f"Consonants passed over: {'; '.join(f'{n} {why}' for why, n in passed.most_common())}.")
    if counts["unknown_labels"]:
        listed = ", ".join(f"{label} ({count})" for label, count in counts["unknown_labels"].most_common(_LISTED))
        lines.append(f"Labels that were not understood: {listed}. Add them to a label set ({option('labels')}).")
    return "\n".join(lines)
