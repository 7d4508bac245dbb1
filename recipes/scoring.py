"""Rows of results against a corpus's reference table. A token that was missed counts as an error."""

from collections.abc import Sequence
from pathlib import Path

import pandas
from corpora import corpora

from autopreasp.io.rows import COLUMNS, Row

Scores = dict[str, float]
SPANS = {"duration": ("start", "end"), "breathy": ("breathy_start", "start"), "closure": ("end", "release")}
TOLERANCES_MS = (5, 10)
_ROUNDING_MS = 1e-6


def paired(rows: Sequence[Row], reference: str, measure: str = "preaspiration") -> pandas.DataFrame:
    """The reference's tokens, with the columns of the row whose phone holds the anchor suffixed `_found`."""
    truth = pandas.read_csv(corpora() / reference, dtype={"file": str})
    truth = truth[truth["measure"] == measure] if "measure" in truth else truth
    found = pandas.DataFrame([row for row in rows if row["measure"] == measure], columns=COLUMNS).add_suffix("_found")
    found["file"] = pandas.Series([Path(name).stem for name in found["file_found"]], dtype=str)
    both = truth.reset_index().merge(found, on="file")
    both = both[(both["phone_start_found"] <= both["anchor"]) & (both["anchor"] < both["phone_end_found"])]
    both = both.drop_duplicates("index").set_index("index")
    return both.reindex(truth.index).assign(**{column: truth[column] for column in truth})


def span_scores(pairs: pandas.DataFrame, span: str = "duration") -> Scores:
    """Of the tokens that people gave this span. In the mean, a miss is a length of zero."""
    start, end = SPANS[span]
    truth = (1000 * (pairs[end] - pairs[start])).dropna()
    found = 1000 * (pairs[f"{end}_found"].astype(float) - pairs[f"{start}_found"].astype(float))
    found = found.where(pairs["status_found"] == "present")[truth.index]
    errors = (found - truth).abs()
    return {
        "found%": 100 * found.notna().mean(),
        **{f"<={limit}ms%": 100 * (errors <= limit + _ROUNDING_MS).mean() for limit in TOLERANCES_MS},
        "<10pc%": 100 * (errors < truth.abs() / 10).mean(),
        "mean_ms": errors.fillna(truth.abs()).mean(),
    }


def called_present(rows: Sequence[Row], reference: str) -> Scores:
    """The percentage among the tokens of each expected status."""
    pairs = paired(rows, reference)
    return (100 * pairs["status_found"].eq("present").groupby(pairs["expected"]).mean()).to_dict()


def language_scores(rows: Sequence[Row]) -> dict[str, Scores]:
    """A VOT is right if it has the sign that the transcription implies, and a plain stop if it is called absent."""
    plain, vots = (paired(rows, "languages/expected.csv", measure) for measure in ("preaspiration", "vot"))
    plain["agrees"] = plain["status_found"] == "absent"
    vots["agrees"] = (vots["duration_ms_found"] < 0) == vots["group"].str.startswith("voiced")
    stops = pandas.concat([plain, vots])
    decided, flagged = stops["status_found"].isin(("present", "absent")), stops["review_found"].eq(True)
    wrong = decided & ~stops["agrees"]
    shares = 100 * pandas.DataFrame(
        {"right%": decided & ~wrong, "wrong%": wrong, "flagged%": flagged, "wrong, unflagged%": wrong & ~flagged}
    )
    return shares.groupby(stops["group"]).mean().to_dict("index") | {"all": shares.mean().to_dict()}
