"""A figure at its printed size, and saving it with its text as text."""

from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib import rc_context
from matplotlib.figure import Figure

from autopreasp.errors import InputError, option
from autopreasp.io.atomic import replacing
from autopreasp.io.inputs import StrPath, as_paths

FORMATS = (".pdf", ".svg", ".png")
POINTS = 8  # the size of text
_CM_AN_INCH, _DPI = 2.54, 600
_WIDTHS_CM = (4, 100)


@contextmanager
def page(width_cm: float, height_cm: float, out: StrPath | None) -> Iterator[Figure]:
    path = None if out is None else as_paths(out)[0]
    if path and path.suffix.lower() not in FORMATS:
        raise InputError(f"{path} is not the name of a figure. Give a name that ends in {', '.join(FORMATS)}.")
    if not _WIDTHS_CM[0] <= width_cm <= _WIDTHS_CM[1]:
        raise InputError(f"A figure is {_WIDTHS_CM[0]} to {_WIDTHS_CM[1]} cm wide ({option('width')}).")
    # Journals refuse Type 3 fonts, and a label such as `$a$` is no formula.
    with rc_context({"font.size": POINTS, "pdf.fonttype": 42, "svg.fonttype": "none", "text.parse_math": False}):
        figure = Figure(figsize=(width_cm / _CM_AN_INCH, height_cm / _CM_AN_INCH), layout="constrained")
        yield figure
        if path:
            with replacing(path) as scratch:
                figure.savefig(scratch, format=path.suffix[1:].lower(), dpi=_DPI)
