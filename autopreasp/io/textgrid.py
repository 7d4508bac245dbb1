"""TextGrids in and out. Praat's own reader opens them, so every format and encoding that Praat takes is taken."""

import re
import warnings
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import parselmouth
from parselmouth.praat import call

from autopreasp.errors import InputError
from autopreasp.io.atomic import replacing
from autopreasp.io.praat import first_line, quoted
from autopreasp.records import Grid, Interval, Tier

call("Text writing preferences", "UTF-8")

_VALUE = re.compile(r'"((?:[^"]+|"")*+)"|(\S+)')
_DECLARED_SIZE = re.compile(
    rb'"(?:Interval|Text)Tier"\s+(?:name = )?"(?:[^"]+|"")*+"\s+(?:xmin = )?\S+\s+(?:xmax = )?\S+\s+'
    rb"(?:\w+: size = )?(\d+)"
)


def read_textgrid(path: Path) -> Grid:
    """Read a TextGrid whole, or say why it cannot be."""
    try:
        raw = path.read_bytes()
        with warnings.catch_warnings(action="error", category=parselmouth.PraatWarning):
            thing = parselmouth.read(str(path))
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
    scratch = Path(mkdtemp(), "short")
    try:
        textgrid.save_as_short_text_file(str(scratch))
        body = scratch.read_text(encoding="utf-8").split("\n", 3)[3]
    finally:
        scratch.unlink(missing_ok=True)
        scratch.parent.rmdir()
    values = iter([number or text.replace('""', '"') for text, number in _VALUE.findall(body)])
    start, end, _, count = (next(values) for _ in range(4))
    tiers = []
    for _ in range(int(count)):
        kind, name, first, last, size = (next(values) for _ in range(5))
        points = kind == "TextTier"
        items = []
        for _ in range(int(size)):
            time = float(next(values))
            items.append(Interval(time, time if points else float(next(values)), next(values)))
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
    """Write Praat's long text format in UTF-8, with every time and label exactly as it is in `grid`."""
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
            times = f"            number = {_number(start)} \n" if tier.points else _edges(start, end, " " * 12)
            field = "mark" if tier.points else "text"
            lines.append(f"        {items} [{index}]:\n{times}            {field} = {quoted(label)} \n")
    with replacing(path) as scratch:
        scratch.write_bytes("".join(lines).encode())


def _edges(start: float, end: float, indent: str) -> str:
    return f"{indent}xmin = {_number(start)} \n{indent}xmax = {_number(end)} \n"


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")
