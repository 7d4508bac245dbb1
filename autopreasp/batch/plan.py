"""Where each recording's TextGrid goes. A recording keeps its place from run to run, so its corrections follow it."""

import filecmp
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import count
from pathlib import Path, PurePosixPath

from autopreasp.batch.job import Job
from autopreasp.errors import InputError
from autopreasp.io.inputs import Source, SpeakerRule, folded
from autopreasp.io.journal import Entry, stamp
from autopreasp.options import Options
from autopreasp.version import __version__


def plan_jobs(
    sources: Sequence[Source],
    out: Path,
    journal: Mapping[str, Entry],
    options: Options,
    *,
    model_version: str,
    speakers: SpeakerRule,
    in_place: bool,
) -> list[Job]:
    known = _earlier_entries(sources, journal)
    taken = {folded(place) for entry in known.values() for place in (entry.name, entry.output)}
    selection = asdict(options.selection)
    settings = repr((__version__, model_version, options.selection, options.scan, options.asr, speakers))
    labels = stamp(options.selection.labels)
    inputs, claimed = {source.textgrid for source in sources}, set()
    jobs = []
    for source in sources:
        earlier = known.get(str(source.audio))
        if earlier and not Path(earlier.output).is_absolute():
            name, output = earlier.name, earlier.output
        else:
            if earlier:
                taken.discard(folded(earlier.name))
            name, output = next(place for place in _places(source) if taken.isdisjoint(map(folded, place)))
            taken |= {folded(name), folded(output)}
        if in_place:
            output = str(source.textgrid or source.audio.with_suffix(".TextGrid"))
        path = out / output
        if not in_place and (path in inputs or (source.textgrid and stamp(path) and path.samefile(source.textgrid))):
            raise InputError(
                f"Writing to {out} would overwrite {path}. Choose another folder (--out), "
                "or use --in-place, which keeps a backup."
            )
        if output in claimed:
            raise InputError(
                f"{source.audio} shares {output} with another recording. Move one of them, or use --out alone."
            )
        claimed.add(output)
        entry = Entry(name, str(source.audio), output, source.speaker(speakers), str(out), selection)
        audio = stamp(source.audio)
        entry.inputs = [settings, labels, output, audio, stamp(source.transcript), stamp(source.textgrid)]
        if earlier:
            entry.tiers, entry.written = earlier.tiers, earlier.written
            entry.rows = [row for row in earlier.rows if row["measure"] not in options.selection.measures]
        same_sound = not earlier or earlier.inputs[3] == audio
        jobs.append(Job(source, path, entry, audio[0] if audio else 0, same_sound))
    return jobs


def _earlier_entries(sources: Sequence[Source], journal: Mapping[str, Entry]) -> dict[str, Entry]:
    """By recording. One that has the name of a recording that is gone, or of its own copy, takes its place."""
    known = {entry.audio: entry for entry in journal.values()}
    given = {str(source.audio) for source in sources}
    for source in sources:
        entry = journal.get(source.name)
        if not entry or str(source.audio) in known or entry.audio in given or entry.audio not in known:
            continue
        if not stamp(entry.audio) or (stamp(source.audio) and filecmp.cmp(entry.audio, source.audio, shallow=False)):
            known[str(source.audio)] = known.pop(entry.audio)
    return known


def _places(source: Source) -> Iterator[tuple[str, str]]:
    """Names for a recording and its TextGrid, best first: as it lies, with its suffix, then under its folder's name."""
    yield source.name, source.name.removesuffix(source.audio.suffix) + ".TextGrid"
    yield source.name, f"{source.name}.TextGrid"
    above = source.audio.parents[len(PurePosixPath(source.name).parts) - 1].name or "recordings"
    for number in count(1):
        name = PurePosixPath(above + (f"-{number}" if number > 1 else ""), source.name)
        yield str(name), str(name.with_suffix(".TextGrid"))
