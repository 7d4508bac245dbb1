"""A Table in Praat's list of objects is all that remembers the model's figures there."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from autopreasp.errors import InputError
from autopreasp.io.exchange import Exchange
from autopreasp.io.rows import COLUMNS, Row
from autopreasp.io.table import typed_row
from autopreasp.tiers.layers import Layers
from autopreasp.tiers.markings import Memory, markings_of_rows
from autopreasp.tiers.status import code_of


def remembered(exchange: Exchange, layers: Layers) -> tuple[Memory, str]:
    """The records in the Table that came with a TextGrid, and their `file`, unless it is a namesake's Table."""
    rows = _earlier_rows(exchange)
    memory = Memory(markings_of_rows(rows, ""))
    tabled = {code_of(marking.place.label) for marking in memory.markings if marking.place}
    places = {round(row["phone_start"] or 0, 4) for row in rows}
    marks = [mark for layer in layers.values() for mark in layer.marks]
    if coded := [mark for mark in marks if mark.label.pristine]:
        fits = any(code_of(mark.place.label) in tabled for mark in coded)
    else:
        fits = any(round(mark.place.start, 4) in places for mark in marks)
    return (memory, rows[0]["file"]) if fits else (Memory(), "")


def send_in_its_place(rows: Sequence[Row], exchange: Exchange) -> None:
    """Send a Table. If the earlier one is of the same files, this one replaces it, with any columns the user added."""
    earlier = _earlier_rows(exchange)
    exchange.replaces_table = bool(earlier) and {row["file"] for row in earlier} <= {row["file"] for row in rows}
    added = [column for column in earlier[0] if column not in COLUMNS] if exchange.replaces_table else []
    cells = {_token(row): {column: row[column] for column in added} for row in earlier}
    if added and not cells.keys() <= set(map(_token, rows)):
        exchange.replaces_table = False
    exchange.send_rows([cells.get(_token(row), {}) | row for row in rows], (*COLUMNS, *added))


def _earlier_rows(exchange: Exchange) -> list[Row]:
    with suppress(InputError):
        return [typed_row(cells, "") for cells in exchange.earlier_table()]
    return []


def _token(row: Mapping[str, object]) -> tuple[object, ...]:
    return row["file"], row["speaker"], row["measure"], row["phone_start"]
