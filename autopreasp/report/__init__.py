"""`autopreasp.write_report`: a study's results as one HTML page that needs no network."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from autopreasp.display import COLOURS
from autopreasp.errors import InputError
from autopreasp.exporting import standing_entries
from autopreasp.io.atomic import replacing
from autopreasp.io.inputs import StrPath, as_paths
from autopreasp.io.table import TABLE, to_dataframe
from autopreasp.report.gallery import doubtful_tokens
from autopreasp.report.summaries import sections
from autopreasp.tally import tally
from autopreasp.version import __version__


def write_report(results: StrPath, out: StrPath | None = None, *, most: int = 100) -> Path:
    """Write the report of a results folder, with corrections as they now stand, and return its path.

    Up to `most` doubtful tokens are shown, each with a short piece of its sound.
    """
    path = as_paths(results)[0]
    path = path.parent if path.name == TABLE else path
    entries = standing_entries(path)
    folder = path if path.is_dir() else path.parent
    page = as_paths(out)[0] if out is not None else folder
    page = page / "report.html" if page.is_dir() else page
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page} is not the name of a page. Give a name that ends in .html.")
    rows = [row for entry in entries for row in entry.rows]
    templates = Environment(loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined)
    html = templates.get_template("report.html").render(
        title=folder.name,
        version=__version__,
        models=sorted({row["model"] for row in rows} - {""}),
        tally=tally(rows, files=f" in {len(entries)} files"),
        failures=[entry.error for entry in entries if entry.error],
        sections=sections(to_dataframe(rows)),
        colours=COLOURS,
        doubtful=sum(row["review"] for row in rows),
        cards=doubtful_tokens(entries, folder, most),
    )
    with replacing(page) as scratch:
        scratch.write_text(html, encoding="utf-8", errors="replace")
    return page
