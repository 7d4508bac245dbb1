"""`autopreasp.write_report`: a study's results as one HTML page that needs no network."""

from base64 import b64encode
from datetime import date
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from autopreasp import __version__
from autopreasp.errors import InputError
from autopreasp.figures.display import COLOURS
from autopreasp.io.atomic import replacing
from autopreasp.io.inputs import StrPath, as_paths
from autopreasp.io.table import to_dataframe
from autopreasp.measuring.tally import tally
from autopreasp.records import Measurement
from autopreasp.report.gallery import doubtful_tokens
from autopreasp.report.summaries import sections
from autopreasp.study.exporting import results_at
from autopreasp.study.summary import set_aside_notes


def write_report(results: StrPath, out: StrPath | None = None, *, most: int = 100) -> Path:
    """Write the report of a results folder, with corrections as they now stand, and return its path.

    Up to `most` doubtful tokens are shown, each with a short piece of its sound.
    """
    path = as_paths(results)[0]
    study, standing = results_at(path)
    folder = path if path.is_dir() else path.parent
    page = as_paths(out)[0] if out is not None else folder
    page = page / "report.html" if page.is_dir() else page
    if page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page} is not the name of a page. Give a name that ends in .html.")
    rows = [row for each in standing for row in each.rows]
    templates = Environment(loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined)
    script = files(__name__).joinpath("filter.js").read_text(encoding="utf-8")
    html = templates.get_template("report.html").render(
        title=folder.name,
        date=date.today().isoformat(),
        version=__version__,
        models=sorted({row["model"] for row in rows} - {""}),
        tally=tally(rows, files=f" in {len(standing)} files"),
        failures=[*filter(None, (e.error or e.unreadable for e in study.entries.values())), *set_aside_notes(study)],
        sections=sections(
            to_dataframe(rows), [_beside_sonorant(m.measurement) for each in standing for m in each.markings]
        ),
        speakers=sorted({row["speaker"] for row in rows}),
        phones=sorted({row["phone"] for row in rows}),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        colours=COLOURS,
        doubtful=sum(row["review"] for row in rows),
        cards=doubtful_tokens(standing, most),
    )
    with replacing(page) as scratch:
        scratch.write_text(html, encoding="utf-8", errors="replace")
    return page


def _beside_sonorant(measurement: Measurement) -> bool:
    return measurement.token.before_approximant if measurement.measure == "vot" else measurement.token.after_consonant
