"""Reading together all the TextGrids that may hold a person's work on one sound."""

import zlib
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from autopreasp.errors import in_file
from autopreasp.io.atomic import file_digest, stamp
from autopreasp.io.textgrid import read_textgrid
from autopreasp.records import Grid
from autopreasp.tiers.copies import combine, tier_checksum, with_edited_tiers
from autopreasp.tiers.layers import Layers, split_grid


class Copy(NamedTuple):
    path: Path
    digest: str
    saved: int  # when, in nanoseconds
    grid: Grid  # the user's tiers
    layers: Layers

    @classmethod
    def read(cls, path: Path) -> "Copy":
        """The digest is taken first, so that a file that is saved meanwhile is noticed."""
        return cls(path, file_digest(path), saved_at(path), *split_grid(read_textgrid(path)))


def saved_at(path: Path | None) -> int:
    return (stamp(path) or (0, 0))[1]


def joined(base: Copy, others: Sequence[Copy], known: Collection[int]) -> tuple[Grid, Layers, set[Path]]:
    """The tiers and marks of all, and the files that had a correction overruled by one saved later.

    `known` holds the checksums of the user's tiers that were put into the others.
    """
    grid = base.grid
    for other in others:
        with in_file(f"{other.path} and {base.path}"):
            grid = with_edited_tiers(grid, other.grid, known)
    layers: Layers = {}
    overruled = set()
    for copy in sorted([*others, base], key=lambda copy: -copy.saved):
        layers, lost = combine(layers, copy.layers)
        overruled |= {copy.path} if lost else set()
    return grid, layers, overruled


def context_of(checksums: Sequence[int]) -> int:
    return zlib.crc32(repr(list(checksums)).encode()) or 1


def checksums_of(grid: Grid) -> list[int]:
    return [tier_checksum(tier) for tier in grid.tiers]
