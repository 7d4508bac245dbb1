"""Many recordings: `autopreasp.measure_files`."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Unpack

from autopreasp import pipeline
from autopreasp.batch.plan import plan_jobs
from autopreasp.batch.summary import Summary
from autopreasp.batch.workers import process_pool, run_all
from autopreasp.errors import InputError, no_tokens
from autopreasp.io.atomic import sweep
from autopreasp.io.inputs import Paths, Source, SpeakerRule, StrPath, as_paths, files_under, find_sources
from autopreasp.io.journal import JOURNAL, Entry, appending, read_journal, rewrite_journal, stamp
from autopreasp.io.runs import record_run
from autopreasp.io.table import TABLE, write_table
from autopreasp.options import Choices, Options
from autopreasp.registry import DETECTORS
from autopreasp.rereading import reread


def measure_files(
    inputs: Paths,
    out: StrPath | None = None,
    *,
    in_place: bool = False,
    textgrids: StrPath | None = None,
    speakers: SpeakerRule = "folder",
    jobs: int = 1,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
    **choices: Unpack[Choices],
) -> Summary:
    """Measure recordings and folders, and write their TextGrids and one measurements.csv under `out`.

    A file that fails is listed in the summary's `failures`, and the rest go on. Results that still hold are not
    measured again, corrections are kept, and the table also keeps the rows of earlier runs into the same folder.

    Parameters
    ----------
    in_place
        Write the tiers into the TextGrids themselves, keeping a backup. `out` then only receives the table.
    textgrids
        A parallel folder that holds the TextGrids.
    speakers
        Where no tier names the speaker: the recording's "folder", its "file" name, or that name's "prefix".
    jobs, executor
        The number of processes, or any `concurrent.futures` executor.
    progress
        Called with the number of files done and the number to do.

    The other options are those of `autopreasp.measure`.
    """
    options = _portable(Options.of(**choices))
    model = pipeline.ready_for_files(options)
    paths = as_paths(inputs)
    if not any(path.exists() for path in paths):
        raise InputError(f"{paths[0]} does not exist. Check the path.")
    if out is None and not in_place:
        raise InputError("Name a folder for the results (--out), or use --in-place.")
    folder = as_paths(out)[0] if out is not None else paths[0] if paths[0].is_dir() else paths[0].parent

    journal = read_journal(folder)
    sources = find_sources(paths, textgrids)
    planned = plan_jobs(
        sources, folder, journal, options, model_version=model.version, speakers=speakers, in_place=in_place
    )
    due = [job for job in planned if not _still_holds(journal.get(job.entry.name), job.entry, job.output)]
    settings = {"inputs": paths, "textgrids": textgrids, "speakers": speakers, "in_place": in_place, **asdict(options)}
    had_entries = bool(journal)
    failed: dict[str, Entry] = {}
    pool = process_pool(min(jobs, len(due))) if executor is None and min(jobs, len(due)) > 1 else nullcontext(executor)
    with appending(folder) as append, pool as workers:
        record_run(folder, settings, model.version)
        for place in {folder, *(job.output.parent for job in due)}:
            sweep(place)
        if progress and due:
            progress(0, len(due))
        for done, entry in enumerate(run_all(due, options, workers), 1):
            if entry.error:  # what the journal knows of its last good result stays true
                failed[entry.name] = entry
            else:
                append(entry)
                journal[entry.name] = entry
            if progress:
                progress(done, len(due))

    current = [failed.get(job.entry.name) or journal[job.entry.name] for job in planned]
    if had_entries:
        rewrite_journal(folder, journal.values())
    entries = [*current, *_earlier_results(journal.values(), current, folder)]
    rows = [row for entry in sorted(entries, key=lambda entry: entry.name) for row in entry.rows]
    failures = {entry.name: entry.error for entry in entries if entry.error}
    unknown: Counter[str] = Counter()
    for entry in current:
        unknown.update(entry.unknown_labels)
    if len(failed) < len(planned):  # a mistyped option must not empty the table
        write_table(rows, folder / TABLE)
    measures = options.selection.measures
    if not failures and not any(row["measure"] in measures for entry in current for row in entry.rows):
        raise no_tokens(", ".join(map(str, paths)), unknown, scanned=options.scan)
    return Summary(
        folder / TABLE,
        rows,
        len(entries),
        failures,
        unknown,
        len(planned) - len(due),
        _unpaired(paths, sources) if textgrids is None else [],
    )


def _portable(options: Options) -> Options:
    """With absolute paths, as a worker or a later export may have another working folder."""
    labels, model = options.selection.labels, options.model
    if labels and Path(labels).is_file():
        options = replace(options, selection=replace(options.selection, labels=str(as_paths(labels)[0])))
    return options if isinstance(model, str) and model in DETECTORS else replace(options, model=as_paths(model)[0])


def _unpaired(inputs: Sequence[Path], sources: Sequence[Source]) -> list[str]:
    """Such as the TextGrids of recordings in a format that cannot be read. Results of earlier runs do not count."""
    paired = {source.textgrid for source in sources}
    names = []
    for root in (path for path in inputs if path.is_dir()):
        for path in (path for path in files_under(root, (".textgrid",)) if path not in paired):
            name = path.relative_to(root)
            if not any((root / parent / JOURNAL).exists() for parent in name.parents[:-1]):
                names.append(name.as_posix())
    return names


def _still_holds(earlier: Entry | None, planned: Entry, output: Path) -> bool:
    return earlier is not None and earlier.inputs == planned.inputs and earlier.written == stamp(output)


def _earlier_results(journal: Iterable[Entry], current: Sequence[Entry], folder: Path) -> Iterable[Entry]:
    """Recordings of earlier runs stay in the table, with any new corrections, while they and their TextGrids exist."""
    recordings = {entry.audio for entry in current}
    for entry in journal:
        written = stamp(folder / entry.output)
        if entry.audio not in recordings and written and stamp(entry.audio):
            yield entry if written == entry.written else reread(folder / entry.output, entry)
