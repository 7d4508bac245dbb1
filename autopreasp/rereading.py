"""The rows of a TextGrid that autopreasp wrote, as its tiers now stand."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autopreasp.errors import InputError
from autopreasp.io.journal import Entry
from autopreasp.io.labelsets import label_sets
from autopreasp.io.textgrid import read_textgrid
from autopreasp.marks.layers import split_grid, tier_names
from autopreasp.marks.merge import in_order, read_marks
from autopreasp.records import MEASURES, Grid, Measurement, Selection, Token
from autopreasp.rows import BOUND_COLUMNS, Row, to_row
from autopreasp.tokens.find import find_tokens

_NOT_ON_TIERS = ("probability", "model", *BOUND_COLUMNS, "start", "end", "vowel_ms")


def standing_measurements(grid: Grid, selection: Selection) -> list[Measurement]:
    """Every token on autopreasp's tiers, with its word and neighbours where the user's tiers still give them."""
    own, layers = split_grid(grid)
    tokens: list[Token] = []
    with suppress(InputError):  # a scanned recording has no phone tier
        unfiltered = Selection(MEASURES, selection.tier, selection.windows, selection.consonants, selection.labels)
        tokens = find_tokens(own, unfiltered, label_sets(selection.labels)).tokens
    return in_order([found for key, layer in layers.items() for found in read_marks(layer.marks, tokens, key)])


def reread(path: Path, entry: Entry) -> Entry:
    """`entry` with the rows of the TextGrid at `path`."""
    try:
        grid = read_textgrid(path)
        _refuse_lost_marks(grid, entry, path)
    except InputError as error:
        return replace(entry, rows=[], error=str(error))
    return replace(entry, rows=standing_rows(grid, entry), error="")


def standing_rows(grid: Grid, entry: Entry) -> list[Row]:
    """Untouched tokens keep the model's figures, which the tiers do not hold, from the rows of `entry`."""
    measured = {(row["speaker"], row["measure"], row["phone_start"]): row for row in entry.rows}
    rows = []
    for measurement in standing_measurements(grid, Selection(**entry.selection)):
        row = to_row(measurement, entry.name, entry.speaker, "")
        earlier = measured.get((row["speaker"], row["measure"], row["phone_start"]))
        if earlier and not measurement.person and earlier["duration_ms"] == row["duration_ms"]:
            row |= {column: earlier[column] for column in _NOT_ON_TIERS if row[column] in (None, "")}
        if earlier and not row["phone"]:
            row["phone"] = earlier["phone"]
        rows.append(row)
    return rows


def _refuse_lost_marks(grid: Grid, entry: Entry, path: Path) -> None:
    """A correction that cannot be read must not leave the table as if nobody had made it."""
    layers = split_grid(grid)[1]
    if missing := {row["measure"] for row in entry.rows} - {measure for _, measure in layers}:
        names = " and ".join(map(repr, tier_names(("", min(missing)))))
        raise InputError(f"{path} no longer has the tiers {names}. Give them their names back, or measure again.")
