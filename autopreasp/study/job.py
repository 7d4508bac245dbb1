"""One recording of a batch: measure it, keeping what a person did to an earlier result. A job only reads files."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from autopreasp.detectors.registry import LoadedModel
from autopreasp.errors import AutopreaspError, Wording, current_wording, printable, worded
from autopreasp.io.atomic import digest, file_digest
from autopreasp.io.inputs import Source
from autopreasp.io.journal import Entry
from autopreasp.io.rows import Row
from autopreasp.io.sketch import sketch_of
from autopreasp.io.textgrid import textgrid_bytes
from autopreasp.measuring import pipeline
from autopreasp.measuring.loading import load
from autopreasp.measuring.options import Options
from autopreasp.study.copies import Copy, checksums_of, context_of, joined, saved_at
from autopreasp.study.stored import decoded, encoded
from autopreasp.tiers.copies import without_marks_of
from autopreasp.tiers.markings import Memory, rows_of

_TOKEN_SOURCES = ("tier", "windows", "labels", "word_tier")


@dataclass(frozen=True)
class Job:
    source: Source
    output: Path
    entry: Entry  # as it is to be, but with the records of the run before
    earlier: Entry | None
    copies: Sequence[Path]  # other TextGrids that may hold a person's work on this sound
    foreign: Sequence[Path]  # results of other sounds that had the same input TextGrid, whose marks may be in it

    def on_trial(self) -> "Job":
        """The same, apart from all earlier results, to see whether the options find anything."""
        return replace(self, output=self.output.with_name(f".{self.output.name}.trial"), copies=())


@dataclass(frozen=True)
class Done:
    entry: Entry
    error: str = ""
    rows: list[Row] = field(default_factory=list)
    text: bytes | None = None  # the new TextGrid, unless the old one is the same
    replaces: str = ""  # the digest of the old one
    back_up: bool = False
    copies: dict[str, str] = field(default_factory=dict)  # those whose work is in `text`

    @property
    def found(self) -> int:
        return 0 if self.error else self.entry.found


def run_jobs(jobs: Sequence[Job], options: Options, wording: Wording, most_cores: int = 1) -> list[Done]:
    """What a worker is sent. No file's failure, whatever its cause, reaches the others.

    The files go through each stage together, which keeps that stage's code in the processor's cache.
    """
    model, done = pipeline.checked_model(options), dict[int, Done]()
    going = {index: _stages(job, options, model, most_cores) for index, job in enumerate(jobs)}
    with worded(wording), pipeline.one_thread():
        while len(done) < len(jobs):
            for index in (index for index in going if index not in done):
                job = jobs[index]
                try:
                    next(going[index])
                except StopIteration as end:
                    done[index] = end.value
                except AutopreaspError as error:
                    done[index] = Done(job.entry, str(error))
                except Exception as error:
                    message = (
                        f"{job.source.audio} met a fault in autopreasp ({error!r}). Please report it, with the file."
                    )
                    done[index] = Done(job.entry, printable(message))
    return [done[index] for index in going]


def run_job(job: Job, options: Options) -> Done:
    return run_jobs([job], options, current_wording())[0]


def _stages(job: Job, options: Options, model: LoadedModel, most_cores: int) -> Generator[None, None, Done]:
    source, entry = job.source, job.entry
    in_place, replaces = job.output == source.textgrid, file_digest(job.output)
    with load(source.audio, source.textgrid, options, source.transcript) as loaded:
        yield
        layers = loaded.layers
        for path in (path for path in job.foreign if layers and path.exists()):
            layers = without_marks_of(layers, Copy.read(path).layers)
        given = Copy(source.textgrid or source.audio, "", saved_at(source.textgrid), loaded.grid, layers)
        copies = [Copy.read(path) for path in job.copies]
        result = [Copy.read(job.output)] if replaces and not in_place else []
        # A result that nobody has touched counts as older than any other file.
        others = [*(each._replace(saved=0) if replaces == entry.written else each for each in result), *copies]
        checksums = checksums_of(loaded.grid)
        known = [*entry.tiers, *(checksums if in_place else ())]
        grid, layers, overruled = joined(given, others, known)
        context = context_of(checksums if grid == loaded.grid else checksums_of(grid))
        memory = Memory(decoded(entry.records) if replaces or layers else ())
        moved = entry.context not in (0, context) and _same_token_source(job)
        sound = sketch_of(loaded.recording)
        yield
        merged = replace(loaded, grid=grid, layers=layers)
        outcome = yield from pipeline.stages(merged, options, model, memory, moved=moved, most_cores=most_cores)
    yield

    text = textgrid_bytes(outcome.grid)
    written = digest(text)
    entry = replace(
        entry,
        sound=sound,
        written=written,
        read=written,
        tiers=list(dict.fromkeys([*entry.tiers, *checksums])),
        context=context,
        found=outcome.found,
        records=encoded(outcome.markings),
        remarks={kind: dict(counts) for kind, counts in outcome.remarks.items() if counts},
        unreadable=outcome.unreadable and f"{job.output}: {outcome.unreadable}",
    )
    return Done(
        entry,
        rows=rows_of(outcome.markings, entry.name, entry.speaker),
        text=None if written == replaces else text,
        replaces=replaces,
        back_up=in_place or job.output in overruled,
        copies={copy.path.name: copy.digest for copy in copies},
    )


def _same_token_source(job: Job) -> bool:
    """Records are only ever brought up to date from the tiers that they were made from."""
    before = job.earlier.selection if job.earlier else {}
    return all(before.get(name) == job.entry.selection[name] for name in _TOKEN_SOURCES)
