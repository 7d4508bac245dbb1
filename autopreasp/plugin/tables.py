"""A Table in Praat's list of objects is all that remembers the model's figures there."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from autopreasp.errors import InputError
from autopreasp.io.exchange import Exchange
from autopreasp.io.rows import Row, columns_of
from autopreasp.io.table import typed_row
from autopreasp.tiers.layers import Layers
from autopreasp.tiers.markings import Memory, drew, markings_of_rows


def remembered(exchange: Exchange, layers: Layers) -> tuple[Memory, str]:
    """The records in the Table that came with a TextGrid, and their `file`, unless it is a namesake's Table."""
    rows = _earlier_rows(exchange)
    memory = Memory(markings_of_rows(rows, ""))
    speakers = {speaker for speaker, _ in layers}
    pairs = [(mark, memory.at(mark.place, key, speakers)) for key, layer in layers.items() for mark in layer.marks]
    untouched = [
        bool(known and known.automatic and drew(known.automatic, mark)) for mark, known in pairs if mark.pristine
    ]
    fits = any(untouched) if untouched else any(known for _, known in pairs)
    return (memory, rows[0]["file"]) if fits else (Memory(), "")


def send_in_its_place(rows: Sequence[Row], exchange: Exchange) -> None:
    """Send a Table. If the earlier one is of the same files, this one replaces it, with any columns the user added."""
    earlier = _earlier_rows(exchange)
    exchange.replaces_table = bool(earlier) and {row["file"] for row in earlier} <= {row["file"] for row in rows}
    added = [column for column in earlier[0] if column not in columns_of(earlier)] if exchange.replaces_table else []
    cells = {_token(row): {column: row[column] for column in added} for row in earlier}
    if added and not cells.keys() <= set(map(_token, rows)):
        exchange.replaces_table = False
    exchange.send_rows([cells.get(_token(row), {}) | row for row in rows], (*columns_of(rows), *added))


def _earlier_rows(exchange: Exchange) -> list[Row]:
    with suppress(InputError):
        return [typed_row(cells, "") for cells in exchange.earlier_table()]
    return []


def _token(row: Mapping[str, object]) -> tuple[object, ...]:
    return row["file"], row["speaker"], row["measure"], row["phone_start"]
