"""The closing count of a run, in words."""

from collections import Counter
from collections.abc import Sequence

from autopreasp.rows import Row


def tally(rows: Sequence[Row], unknown_labels: Counter[str] | None = None, *, files: str = "") -> str:
    statuses = Counter(row["status"] for row in rows)
    people = Counter(row["person"] for row in rows)
    lines = [
        ", ".join(f"{statuses[status]} {status}" for status in ("present", "absent", "unmeasurable")) + f"{files}."
    ]
    if doubtful := sum(row["review"] for row in rows):
        lines.append(f"{doubtful} flagged for review.")
    if people["changed"] or people["accepted"]:
        lines.append(f"{people['changed']} changed and {people['accepted']} accepted by a person.")
    if unknown_labels:
        listed = ", ".join(f"{label} ({count})" for label, count in unknown_labels.most_common())
        lines.append(f"Labels that were not understood: {listed}. Add them to a label set (--labels).")
    return "\n".join(lines)
