"""The agreement of a labelled sample with the model, and between its labellers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from autopreasp.corpus.agreement import Pair
from autopreasp.errors import InputError, in_file
from autopreasp.evaluation.blind.paragraph import paragraph
from autopreasp.evaluation.blind.sample import KEY, MANUAL, SLOT, sample_folder
from autopreasp.evaluation.result import Evaluation
from autopreasp.io.inputs import StrPath, as_paths, files_under
from autopreasp.io.results import write_text
from autopreasp.io.rows import Row, from_row
from autopreasp.io.table import read_rows
from autopreasp.io.textgrid import read_textgrid
from autopreasp.records import Interval, Measurement
from autopreasp.study.exporting import results_at
from autopreasp.tiers.runs import LABELS, find_runs
from autopreasp.tiers.spellings import span_named, status_named
from autopreasp.tokens.tiers import named_tier

SUMMARY = "validation.txt"


@dataclass(frozen=True)
class Validation:
    with_model: dict[str, Evaluation]  # by labeller
    between: dict[tuple[str, str], Evaluation]
    paragraph: str
    failures: dict[str, str] = field(default_factory=dict)  # for each TextGrid that cannot be read, the message

    def __str__(self) -> str:
        return "\n\n".join(map(str, (*self.with_model.values(), *self.between.values(), self.paragraph)))


def score_sample(results: StrPath, *, folder: StrPath | None = None) -> Validation:
    """Compare each person's labels of the sample with the model and with each other, and save validation.txt."""
    target = sample_folder(results, folder)
    if not (target / KEY).exists():
        raise InputError(f"{target} holds no sample. Draw one first.")
    key, labels, failures = read_rows(target / KEY), {}, {}
    for path in files_under(target, (".textgrid",)):
        try:
            labels[path.stem] = _labels(path, key)
        except InputError as error:
            failures[path.name] = str(error)
    model = {index: from_row(row, row["speaker"])[0] for index, row in enumerate(key)}
    with_model = {
        name: evaluation
        for name, own in labels.items()
        if (evaluation := _compared(f"The model against {name}'s blind labels", own, model, key)).pairs
    }
    if not with_model:
        raise InputError(" ".join(failures.values()) or f"No token is labelled in {target}. Save the TextGrid there.")
    between = {
        (one, other): evaluation
        for one, other in combinations(with_model, 2)
        if (evaluation := _compared(f"{other} against {one}", labels[one], labels[other], key)).pairs
    }
    rows = [row for each in results_at(as_paths(results)[0])[1] for row in each.rows]
    validation = Validation(with_model, between, paragraph(rows, key, with_model, between), failures)
    write_text(f"{validation}\n", target / SUMMARY)
    return validation


def _compared(
    title: str, truths: dict[int, Measurement], others: dict[int, Measurement], key: Sequence[Row]
) -> Evaluation:
    both = sorted(truths.keys() & others.keys())
    kept = [index for index in both if truths[index].status != "unmeasurable"]
    pairs = [Pair(key[index]["file"], key[index]["speaker"], truths[index], others[index]) for index in kept]
    note = f"Of {len(key)} tokens, {len(key) - len(both)} are not labelled and {len(both) - len(kept)} were excluded."
    return Evaluation(title, pairs, [note], {})


def _labels(path: Path, key: Sequence[Row]) -> dict[int, Measurement]:
    """By slot, on the time axis of each token's own recording."""
    grid, slots = read_textgrid(path), dict[int, list[Interval]]()
    with in_file(path):
        if abs(grid.end - len(key) * SLOT) > SLOT / 2:
            raise InputError("it is not a TextGrid of this sample. Move it away.")
        for interval in named_tier(grid, MANUAL).labelled:
            slots.setdefault(min(int(interval.middle / SLOT), len(key) - 1), []).append(interval)
        return {index: _measurement(own, index, key[index]) for index, own in slots.items()}


def _measurement(intervals: Sequence[Interval], index: int, row: Row) -> Measurement:
    token, measure = from_row(row, row["speaker"])[0].token, row["measure"]
    statuses = {status_named(each.label) for each in intervals if span_named(each.label) not in LABELS[measure]}
    shift = token.phone.middle - (index + 0.5) * SLOT
    runs = find_runs(
        (Interval(start + shift, end + shift, text) for start, end, text in intervals), span_named, measure
    )
    present = [run for run in runs if run.present]
    if "unmeasurable" in statuses or (measure == "vot" and statuses == {"absent"}):
        return Measurement.unmeasurable(token, measure, "excluded")
    if len(present) == 1 and statuses <= {"present"}:
        return present[0].measurement(token, measure)
    if measure != "vot" and not present and statuses <= {"absent"}:
        return Measurement.of(token, measure, "absent")
    wanted = "VOT or prevoicing" if measure == "vot" else "pre-aspiration, absent"
    raise InputError(
        f"the labels of token {index + 1}, at {intervals[0].start:.3f} s, are not understood. "
        f"Give it one interval labelled {wanted} or exclude."
    )
