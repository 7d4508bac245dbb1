"""What `evaluate` returns: figures, tables and plots."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from math import isnan, nan
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autopreasp.corpus.agreement import Aspect, Comparison, Figures, Pair, compare
from autopreasp.errors import InputError
from autopreasp.evaluation.intervals import FEWEST_SPEAKERS, speaker_intervals
from autopreasp.io.inputs import StrPath, as_paths
from autopreasp.io.results import write_figure, write_frame, write_text
from autopreasp.io.rows import to_row
from autopreasp.records import Measure

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

_PLACE_COLUMNS = ("file", "speaker", "word", "phone", "measure", "phone_start", "phone_end")
_PAIRED_COLUMNS = ("status", "start", "end", "duration_ms", "breathy_ms", "closure_ms")
_BRIEF = ("tokens", "found", "within_10ms", "mean_error_ms", "bias_ms")
_TRUSTED_SPEAKERS = 8


@dataclass(frozen=True)
class Evaluation:
    title: str  # what was compared with the labels, and how
    pairs: list[Pair] = field(repr=False)
    notes: list[str]
    failures: dict[str, str]  # for each file that could not be used, the message

    def figures(self, measure: Measure | None = None, aspect: Aspect = "duration") -> Figures:
        """The figures over all tokens of a measure, by default the first."""
        return self._comparison(measure, aspect).figures()

    def summary(self) -> "DataFrame":
        """A row for each measure, aspect and figure, with its 95% interval."""
        return _frame(self.rows)

    def by_speaker(self) -> "DataFrame":
        return self._grouped("speaker", lambda pair: pair.speaker)

    def by_consonant(self) -> "DataFrame":
        return self._grouped("phone", lambda pair: pair.truth.token.phone.label.strip())

    def tokens(self) -> "DataFrame":
        """A row for each label, with the measurement that it was compared with."""
        rows = []
        for file, speaker, truth, estimate in self.pairs:
            manual, automatic = (to_row(side, file, speaker) for side in (truth, estimate))
            rows.append(
                {column: manual[column] for column in _PLACE_COLUMNS}
                | {f"manual_{column}": manual[column] for column in _PAIRED_COLUMNS}
                | {
                    column: automatic[column]
                    for column in (*_PAIRED_COLUMNS, "reason", "probability", "review", "lag_ms")
                }
            )
        return _frame(rows)

    def plot(self, measure: Measure | None = None) -> "Figure":
        """Scatter and Bland-Altman plots of a measure's durations."""
        from autopreasp.evaluation.plots import plot_agreement

        return plot_agreement(self._comparison(measure, "duration"))

    def save(self, out: StrPath) -> Path:
        folder = as_paths(out)[0]
        write_text(f"{self}\n", folder / "summary.txt")
        tables = {
            "summary": self.summary,
            "speakers": self.by_speaker,
            "consonants": self.by_consonant,
            "tokens": self.tokens,
        }
        for name, table in tables.items():
            write_frame(table(), folder / f"{name}.csv")
        for comparison in self._comparisons:
            if comparison.aspect == "duration":
                write_figure(self.plot(comparison.measure), folder / f"{comparison.measure}.png")
        return folder

    def __str__(self) -> str:
        speakers = len({pair.speaker for pair in self.pairs})
        lines, heading = [f"{self.title}. Speakers: {speakers}."], ""
        for row in self.rows:
            if isnan(row["value"]) or (row["aspect"] in ("breathy", "closure") and row["figure"] not in _BRIEF):
                continue
            if heading != (heading := f"{row['measure']}, {row['aspect']}"):
                lines += ["", heading]
            digits = 0 if isinstance(row["value"], int) else 3 if row["figure"] == "correlation" else 1
            interval = "" if isnan(row["low"]) else f"  ({row['low']:.{digits}f} to {row['high']:.{digits}f})"
            lines.append(f"  {row['figure']:20}{row['value']:8.{digits}f}{interval}")
        intervals = "Intervals are 95%, from resampling the speakers"
        if speakers < FEWEST_SPEAKERS:
            intervals = f"Intervals need {FEWEST_SPEAKERS} speakers"
        elif speakers < _TRUSTED_SPEAKERS:
            intervals += "; with so few they are too narrow"
        return "\n".join([*lines, "", f"Shares are percentages. {intervals}.", *self.notes])

    @cached_property
    def _comparisons(self) -> list[Comparison]:
        return list(compare(self.pairs))

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """Those of `summary`."""
        rows = []
        for comparison in self._comparisons:
            intervals = speaker_intervals(comparison)
            for name, value in comparison.figures().items():
                low, high = intervals.get(name, (nan, nan))
                rows.append({**_subject(comparison), "figure": name, "value": value, "low": low, "high": high})
        return rows

    def _comparison(self, measure: Measure | None, aspect: Aspect) -> Comparison:
        for comparison in self._comparisons:
            if comparison.aspect == aspect and measure in (None, comparison.measure):
                return comparison
        held = ", ".join(f"{each.measure} {each.aspect}" for each in self._comparisons)
        raise InputError(f"There are no {measure or 'such'} {aspect} figures. Choose from: {held}.")

    def _grouped(self, column: str, group_of: Callable[[Pair], str]) -> "DataFrame":
        rows = []
        for comparison in self._comparisons:
            groups = [group_of(pair) for pair in comparison.pairs]
            for group in sorted(set(groups)):
                figures = comparison.summarise(comparison.table[[each == group for each in groups]])
                rows.append({**_subject(comparison), column: group, **figures})
        return _frame(rows)


def _subject(comparison: Comparison) -> dict[str, str]:
    return {"measure": comparison.measure, "aspect": comparison.aspect}


def _frame(rows: list[dict[str, Any]]) -> "DataFrame":
    import pandas

    return pandas.DataFrame(rows)
