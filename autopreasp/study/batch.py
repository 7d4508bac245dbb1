"""Many recordings: `autopreasp.measure_files`."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Unpack

from autopreasp.errors import InputError, no_tokens, option, some_of
from autopreasp.io.atomic import sweep
from autopreasp.io.inputs import Paths, Source, SpeakerRule, StrPath, as_paths, files_under, find_sources
from autopreasp.io.journal import has_journal
from autopreasp.io.lock import locked
from autopreasp.io.runs import record_run
from autopreasp.io.table import table_in
from autopreasp.measuring import pipeline
from autopreasp.measuring.options import Choices, Options
from autopreasp.measuring.progress import Progress
from autopreasp.measuring.tally import added
from autopreasp.study.commits import Commits
from autopreasp.study.folder import Study
from autopreasp.study.job import run_job
from autopreasp.study.plan import Plan, Request, still_holds
from autopreasp.study.strays import SET_ASIDE
from autopreasp.study.summary import Summary, publish
from autopreasp.study.workers import run_all


def measure_files(
    inputs: Paths,
    out: StrPath | None = None,
    *,
    in_place: bool = False,
    textgrids: StrPath | None = None,
    speakers: SpeakerRule = "folder",
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **choices: Unpack[Choices],
) -> Summary:
    """Measure recordings and folders, and write their TextGrids and one measurements.csv under `out`.

    A file that fails is listed in the summary's `failures`, and the rest go on. Results that still hold are not
    measured again, corrections are kept, and the table also keeps the rows of earlier runs into the same folder.
    A call in which no recording gives a token changes none of them.

    Parameters
    ----------
    in_place
        Write the tiers into the TextGrids themselves, keeping a backup. `out` then only receives the table.
    textgrids
        A parallel folder that holds the TextGrids.
    speakers
        Where no tier names the speaker: the recording's "folder", its "file" name, or that name's "prefix".
    jobs, executor
        The most cores to use, by default all where that pays; or any `concurrent.futures` executor.
    progress
        Called with the number of files done and the number to do.

    The other options are those of `autopreasp.measure`.
    """
    options = Options.of(**choices).portable()
    model = pipeline.ready_for_files(options)
    paths = as_paths(inputs)
    if not any(path.exists() for path in paths):
        raise InputError(f"{paths[0]} does not exist. Check the path.")
    if out is None and not in_place:
        raise InputError(f"Name a folder for the results ({option('out')}), or use {option('in_place')}.")
    folder = as_paths(out)[0] if out is not None else paths[0] if paths[0].is_dir() else paths[0].parent
    sources = find_sources(paths, textgrids)
    given = () if in_place else {source.textgrid for source in sources if source.textgrid}

    with locked(folder), closing(Study(folder, given)) as study:
        plan = Plan.of(sources, study, Request(paths, options, model.version, speakers, in_place))
        summary, wrote = _carry_out(plan, jobs, executor, progress)
        if wrote:
            settings = {"inputs": paths, "textgrids": textgrids, "speakers": speakers, "in_place": in_place}
            record_run(folder, settings | asdict(options), model.version)
    notes = list(summary.notes)
    if plan.twins:
        notes.append(f"Left out, as the same sound is there in another format: {some_of([t.name for t in plan.twins])}")
    return replace(summary, notes=notes, unpaired=_unpaired(paths, sources, study) if textgrids is None else [])


def _carry_out(
    plan: Plan, most_cores: int | None, executor: Executor | None, progress: Progress | None
) -> tuple[Summary, bool]:
    """The summary, and whether the folder was changed."""
    study, options = plan.study, plan.request.options
    jobs = plan.jobs()
    holding = [job for job in jobs if still_holds(job)]
    commits = Commits(study, options, succeeded=any(job.earlier and job.earlier.found for job in holding))
    if plan.moves_files:
        # Files are only moved for a command that is known to work.
        trial = (run_job(job.on_trial(), options) for job in jobs)
        if commits.succeeded or any(done.found for done in trial):
            plan.rearrange()
            jobs, commits.succeeded = plan.jobs(), True
            holding = [job for job in jobs if still_holds(job)]
    unchanged = {job.entry.key for job in holding}
    due = {job.entry.key: job for job in jobs if job.entry.key not in unchanged}

    for place in {study.folder, *(job.output.parent for job in due.values())}:
        sweep(place)
    if progress and due:
        progress(0, len(due))
    with closing(run_all([*due.values()], options, executor, most_cores)) as results:
        for number, done in enumerate(results, 1):
            commits.take(due[done.entry.key], done)
            if progress:
                progress(number, len(due))

    remarks = added([*(job.earlier.remarks for job in holding if job.earlier), *commits.remarks])
    if not commits.succeeded and not commits.failures:
        raise no_tokens(", ".join(map(str, plan.request.inputs)), remarks, scanned=options.scan)
    if not commits.succeeded and (plan.has_results or plan.moves_files):
        return Summary(table_in(study.folder), [], len(jobs), commits.failures, remarks), False
    commits.finish()
    summary = publish(study)
    files = summary.files + sum(
        not study.entries[job.entry.key].output for job in jobs if job.entry.key in study.entries
    )
    return replace(
        summary, files=files, failures=summary.failures | commits.failures, remarks=remarks, unchanged=len(holding)
    ), True


def _unpaired(inputs: Sequence[Path], sources: Sequence[Source], study: Study) -> list[str]:
    """Such as the TextGrids of recordings in a format that cannot be read. Results of earlier runs do not count."""

    def holds_results(folder: Path) -> bool:
        return has_journal(folder) or folder == study.folder / SET_ASIDE

    paired = {source.textgrid for source in sources} | study.second_copies()
    return [
        path.relative_to(root).as_posix()
        for root in inputs
        if root.is_dir()
        for path in files_under(root, (".textgrid",), skipping=holds_results)
        if path not in paired
    ]
