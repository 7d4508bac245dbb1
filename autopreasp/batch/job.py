"""One recording of a batch: measure it, keep what a person did to an earlier result, and write its TextGrid."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autopreasp import pipeline
from autopreasp.errors import AutopreaspError, InputError
from autopreasp.io.atomic import back_up
from autopreasp.io.audio import open_recording
from autopreasp.io.inputs import Source, read_transcript
from autopreasp.io.journal import Entry, stamp
from autopreasp.io.textgrid import read_textgrid, write_textgrid
from autopreasp.marks.layers import Key, Layer, split_grid
from autopreasp.marks.merge import combine
from autopreasp.options import Options
from autopreasp.records import Grid, Tier
from autopreasp.registry import LoadedModel
from autopreasp.rereading import standing_rows
from autopreasp.rows import to_row


@dataclass(frozen=True)
class Job:
    source: Source
    output: Path
    entry: Entry  # with what the run before knew of the tiers, and its rows of any other measure
    size: int  # of the recording, in bytes
    same_sound: bool  # as in the run before

    def failed(self, message: str) -> Entry:
        return replace(self.entry, rows=[], error=message)


def run_jobs(jobs: Sequence[Job], options: Options) -> list[Entry]:
    """What a worker is sent. No file's failure, whatever its cause, reaches the others."""
    model = pipeline.checked_model(options)
    entries = []
    for job in jobs:
        try:
            entries.append(_run(job, options, model))
        except AutopreaspError as error:
            entries.append(job.failed(str(error)))
        except Exception as error:
            message = f"{job.source.audio} met a fault in autopreasp ({error!r}). Please report it, with the file."
            entries.append(job.failed(message))
    return entries


def _run(job: Job, options: Options, model: LoadedModel) -> Entry:
    source, output = job.source, job.output
    in_place = output == source.textgrid
    origin = str(source.textgrid or source.audio)
    with open_recording(source.audio) as recording:
        if source.textgrid:
            given = read_textgrid(source.textgrid)
        else:
            given = pipeline.grid_from_audio(
                recording, options, read_transcript(source.transcript) if options.asr else None
            )
        grid, layers = split_grid(given)
        checksums = [_checksum(tier) for tier in grid.tiers]
        before = given if in_place else read_textgrid(output) if output.exists() else None
        superseded = False
        if before and not in_place:
            earlier, earlier_layers = split_grid(before)
            grid = _with_edited_tiers(grid, earlier, job)
            layers, superseded = _with_corrections(layers, earlier_layers, job)
        if not job.same_sound:
            layers = {key: layer.corrections() for key, layer in layers.items()}
        outcome = pipeline.run(pipeline.on_grid(recording, grid, origin), grid, layers, options, model, origin)

    if outcome.grid != before:
        if in_place or superseded:
            back_up(output)
        write_textgrid(outcome.grid, output.resolve() if in_place else output)
    entry = job.entry
    rows = [to_row(measurement, entry.name, entry.speaker, model.version) for measurement in outcome.measurements]
    if others := {measure for _, measure in layers} - {*options.selection.measures}:
        rows += [row for row in standing_rows(outcome.grid, entry) if row["measure"] in others]
        rows.sort(key=lambda row: (row["phone_start"], row["speaker"], row["measure"]))
    return replace(
        entry,
        inputs=[*entry.inputs[:-1], stamp(output)] if in_place else entry.inputs,
        written=stamp(output),
        tiers=checksums,
        rows=rows,
        unknown_labels=dict(outcome.unknown_labels),
    )


def _with_edited_tiers(grid: Grid, earlier: Grid, job: Job) -> Grid:
    """People also add tiers, and mend their own, in the copy that they are correcting."""
    tiers = list(grid.tiers)
    for position, tier in enumerate(earlier.tiers):
        if tier in grid.tiers or _checksum(tier) in job.entry.tiers:
            continue
        namesakes = [index for index, other in enumerate(grid.tiers) if other.name == tier.name]
        rank = sum(other.name == tier.name for other in earlier.tiers[:position])
        if rank >= len(namesakes):
            tiers.append(tier)
        elif _checksum(grid.tiers[namesakes[rank]]) in job.entry.tiers:
            tiers[namesakes[rank]] = tier
        else:
            raise InputError(
                f"{job.output} and {job.source.textgrid or job.source.audio} differ in tier {tier.name!r}, and both "
                "may hold your edits. Make the two tiers the same, or move one file away, and measure again."
            )
    return replace(grid, tiers=tuple(tiers))


def _with_corrections(
    given: Mapping[Key, Layer], earlier: Mapping[Key, Layer], job: Job
) -> tuple[dict[Key, Layer], bool]:
    """Where both copies correct one token, the file that a person saved last wins."""
    textgrid, now = job.source.textgrid, stamp(job.output)
    if given and textgrid and (now == job.entry.written or textgrid.stat().st_mtime > job.output.stat().st_mtime):
        return combine(given, earlier)
    return combine(earlier, given)[0], False


def _checksum(tier: Tier) -> int:
    return zlib.crc32(repr((tier.name, *map(tuple, tier.intervals))).encode())
