"""TextGrids in and out. Praat's own reader opens them, so every format and encoding that Praat takes is taken."""

import os
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from threading import get_ident
from typing import Any

import parselmouth
from parselmouth.praat import call

from autopreasp.errors import AutopreaspError, InputError
from autopreasp.io.atomic import write_bytes
from autopreasp.io.inputs import checked_file
from autopreasp.io.praat import first_line, for_praat, quoted, values_of
from autopreasp.records import Grid, Interval, Tier

call("Text writing preferences", "UTF-8")

LARGEST_MB = 200  # over ten hours of running speech, with both measures
MOST_TIERS = 1000
LONGEST_LABEL_MB = 1
_SCRATCH: dict[tuple[int, str], TemporaryDirectory[str]] = {}
_DECLARED_SIZE = re.compile(
    rb'"(?:Interval|Text)Tier"\s+(?:name = )?"(?:[^"]+|"")*+"\s+(?:xmin = )?\S+\s+(?:xmax = )?\S+\s+'
    rb"(?:\w+: size = )?(\d+)"
)


def read_textgrid(path: Path) -> Grid:
    """Read a TextGrid whole, or say why it cannot be."""
    try:
        _refuse_too_large(checked_file(path))
        raw = path.read_bytes()
        with warnings.catch_warnings(action="error", category=parselmouth.PraatWarning), for_praat(path) as name:
            thing = parselmouth.read(name)
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}). Check the path.") from error
    except parselmouth.PraatWarning as warning:
        raise InputError(
            f"{path} cannot be read safely ({first_line(warning)}). It may be UTF-16 with no byte order mark: "
            "save it as UTF-8 in a text editor."
        ) from warning
    except (parselmouth.PraatError, UnicodeError) as error:
        raise InputError(
            f"{path} is cut off, damaged or not a TextGrid ({first_line(error)}). "
            "Check that Praat opens it, and save it again from there."
        ) from error
    if not isinstance(thing, parselmouth.TextGrid):
        raise InputError(f"{path} holds a {thing.class_name}, not a TextGrid. Give the recording's TextGrid.")
    grid = from_parselmouth(thing)
    _refuse_dropped_items(grid, raw, path)
    return grid


def _refuse_too_large(path: Path) -> None:
    """Before Praat reads it, which takes ten times its size in memory."""
    size, block = path.stat().st_size, LONGEST_LABEL_MB * 1_000_000
    if size > LARGEST_MB * 1_000_000:
        raise InputError(f"{path} is larger than {LARGEST_MB} MB. Cut the recording and its TextGrid into parts.")
    if size < MOST_TIERS * len("TextTier"):
        return
    tiers = 0
    with path.open("rb") as file:
        for piece in iter(lambda: file.read(block), b""):
            plain = piece.replace(b"\0", b"")
            tiers += plain.count(b"IntervalTier") + plain.count(b"TextTier")
            if tiers > MOST_TIERS:
                raise InputError(f"{path} has more than {MOST_TIERS} tiers. Remove those that you do not need.")
            if len(piece) == block and b'"' not in piece and not _is_binary(path):
                raise InputError(f"{path} has a label of over {LONGEST_LABEL_MB} MB, or is not a TextGrid. Shorten it.")


def may_have_tier(path: Path, name: str) -> bool:
    """A quick look for part of a tier's name, in any of Praat's formats."""
    try:
        return path.stat().st_size > LARGEST_MB * 1_000_000 or name.encode() in path.read_bytes().replace(b"\0", b"")
    except OSError:
        return False


def _is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(b"ooBinaryFile")) == b"ooBinaryFile"


def _refuse_dropped_items(grid: Grid, raw: bytes, path: Path) -> None:
    """Praat silently drops an item that starts where another does; writing the rest back would lose a label."""
    sizes = _DECLARED_SIZE.findall(raw.replace(b"\0", b""))
    for tier, size in zip(grid.tiers, sizes, strict=False):
        if len(tier.intervals) < int(size):
            empty = next((f" at {i.start:g} s" for i in tier.intervals if i.start == i.end), "")
            cause = "two points at the same time" if tier.points else f"an interval of zero length{empty}"
            raise InputError(
                f"{path}: tier {tier.name!r} has {cause}, so Praat would drop a label when it opens the file. "
                "Move or remove one of them in a text editor."
            )


def from_parselmouth(textgrid: parselmouth.TextGrid) -> Grid:
    # Parselmouth's only exact way to hand over a whole tier at once is Praat's short text format.
    try:
        # A new name in a private folder: overwriting a file, even an empty one, makes some systems flush it to disk.
        scratch = _scratch_folder() / str(get_ident())
        try:
            textgrid.save_as_short_text_file(str(scratch))
            return _parsed(values_of(scratch.read_text(encoding="utf-8")))
        finally:
            scratch.unlink(missing_ok=True)
    except (OSError, parselmouth.PraatError, IndexError, StopIteration, ValueError, RuntimeError) as error:
        raise AutopreaspError(
            f"A temporary file cannot be written ({first_line(error)}). Make room on the disk of the temporary folder."
        ) from error


def _scratch_folder() -> Path:
    """One for each process, made anew if the system has tidied it away."""
    key = os.getpid(), gettempdir()
    if key not in _SCRATCH or not (folder := Path(_SCRATCH[key].name)).is_dir():
        _SCRATCH[key] = TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(_SCRATCH[key].name)
    return folder


def _parsed(values: Iterator[str]) -> Grid:
    start, end, _, count = (next(values) for _ in range(4))
    tiers = []
    for _ in range(int(count)):
        kind, name, first, last, size = (next(values) for _ in range(5))
        points = kind == "TextTier"
        width = 2 if points else 3
        flat = list(islice(values, width * int(size)))
        items = map(Interval, map(float, flat[::width]), map(float, flat[width - 2 :: width]), flat[width - 1 :: width])
        if len(flat) < width * int(size):
            raise ValueError("it was cut off")
        tiers.append(Tier(name, float(first), float(last), tuple(items), points))
    return Grid(float(start), float(end), tuple(tiers))


def from_praatio(textgrid: Any) -> Grid:
    tiers = []
    for tier in textgrid.tiers:
        points = tier.tierType == "TextTier"
        items = [Interval(float(entry[0]), float(entry[-2]), entry[-1]) for entry in tier.entries]
        edges = float(tier.minTimestamp), float(tier.maxTimestamp)
        tiers.append(Tier(tier.name, *edges, tuple(items), True) if points else Tier.filled(tier.name, *edges, items))
    return Grid(float(textgrid.minTimestamp), float(textgrid.maxTimestamp), tuple(tiers))


def to_praatio(grid: Grid) -> Any:
    """praatio needs tier names to differ, so a repeated name gets its tier's number."""
    from praatio import textgrid as praatio

    textgrid = praatio.Textgrid(grid.start, grid.end)
    for number, tier in enumerate(grid.tiers, 1):
        name = f"{tier.name}_{number}" if tier.name in textgrid.tierNames else tier.name
        if tier.points:
            made = praatio.PointTier(name, [(i.start, i.label) for i in tier.intervals], tier.start, tier.end)
        else:
            made = praatio.IntervalTier(name, tier.labelled, tier.start, tier.end)
        textgrid.addTier(made, reportingMode="silence")
    return textgrid


def write_textgrid(grid: Grid, path: Path) -> None:
    write_bytes(textgrid_bytes(grid), path)


def textgrid_bytes(grid: Grid) -> bytes:
    """Praat's long text format in UTF-8, with every time and label exactly as it is in `grid`."""
    lines = [
        f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n{_edges(grid.start, grid.end, "")}'
        f"tiers? <exists> \nsize = {len(grid.tiers)} \nitem []: \n"
    ]
    for number, tier in enumerate(grid.tiers, 1):
        kind, items = ("TextTier", "points") if tier.points else ("IntervalTier", "intervals")
        lines.append(
            f'    item [{number}]:\n        class = "{kind}" \n        name = {quoted(tier.name)} \n'
            f"{_edges(tier.start, tier.end, ' ' * 8)}        {items}: size = {len(tier.intervals)} \n"
        )
        for index, (start, end, label) in enumerate(tier.intervals, 1):
            if tier.points:
                fields = f"number = {_number(start)} \n            mark"
            else:
                fields = f"xmin = {_number(start)} \n            xmax = {_number(end)} \n            text"
            lines.append(f"        {items} [{index}]:\n            {fields} = {quoted(label)} \n")
    return "".join(lines).encode()


def _edges(start: float, end: float, indent: str) -> str:
    return f"{indent}xmin = {_number(start)} \n{indent}xmax = {_number(end)} \n"


@lru_cache(maxsize=256)  # an interval starts where another ends
def _number(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")
