"""What a run is to do: where each recording's TextGrid goes, and which earlier ones must make way."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath

from autopreasp import __version__
from autopreasp.errors import InputError, option
from autopreasp.io.atomic import digest, file_digest, stamp
from autopreasp.io.inputs import Source, SpeakerRule, folded
from autopreasp.io.journal import Entry
from autopreasp.io.textgrid import may_have_tier
from autopreasp.measuring.options import Options
from autopreasp.study.folder import Study
from autopreasp.study.identity import Identities
from autopreasp.study.job import Job
from autopreasp.study.strays import SET_ASIDE

REPLACED, GONE = "its file now holds another sound", "its recording is gone"


@dataclass(frozen=True)
class Request:
    inputs: Sequence[Path]
    options: Options
    model_version: str
    speakers: SpeakerRule
    in_place: bool


@dataclass
class _Placement:
    source: Source
    earlier: Entry | None
    name: str = ""
    output: str = ""


@dataclass
class Plan:
    """Nothing changes until `rearrange` is called."""

    study: Study
    request: Request
    twins: list[Source] = field(default_factory=list)
    _placements: list[_Placement] = field(default_factory=list)
    _leaving: list[tuple[Entry, str]] = field(default_factory=list)

    @classmethod
    def of(cls, sources: Sequence[Source], study: Study, request: Request) -> "Plan":
        identities = Identities(study, request.speakers)
        sources, twins = identities.without_twins(sources)
        claims = identities.claims(sources)
        for entry in claims.values():
            study.adopt(entry)
        plan = cls(study, request, twins, [_Placement(source, claims.get(source.audio)) for source in sources])
        plan._find_leaving()
        plan._place()
        return plan

    @property
    def has_results(self) -> bool:
        return any(each.earlier and each.earlier.output for each in self._placements)

    @property
    def moves_files(self) -> bool:
        return bool(self._leaving or self._moves())

    def _find_leaving(self) -> None:
        given = {str(each.source.audio) for each in self._placements}
        claimed = {each.earlier.key for each in self._placements if each.earlier}
        for entry in self.study.entries.values():
            if entry.key in claimed or entry.set_aside or not entry.audio:
                continue
            if entry.audio in given:
                self._leaving.append((entry, REPLACED))
            # Elsewhere, it may only be on a disk that is not plugged in.
            elif not stamp(entry.audio) and any(map(Path(entry.audio).is_relative_to, self.request.inputs)):
                self._leaving.append((entry, GONE))

    def _place(self) -> None:
        in_place, study = self.request.in_place, self.study
        for each in self._placements:
            earlier = each.earlier
            if earlier and earlier.output and earlier.audio == str(each.source.audio) and not earlier.set_aside:
                each.name, each.output = (earlier.name, earlier.output) if _in_folder(earlier.output) else ("", "")
        moving = {each.earlier.key for each in self._placements if each.earlier and not each.name}
        moving |= {entry.key for entry, _ in self._leaving}
        staying = (entry for entry in study.entries.values() if entry.key not in moving and not entry.set_aside)
        taken = {folded(place) for entry in staying for place in (entry.name, entry.output)}
        inputs, outputs = {each.source.textgrid for each in self._placements}, set()
        for each in self._placements:
            source = each.source
            if not each.name:
                each.name, each.output = next(p for p in _places(source) if taken.isdisjoint(map(folded, p)))
                taken |= {folded(each.name), folded(each.output)}
            if in_place:
                each.output = str(source.textgrid or source.audio.with_suffix(".TextGrid"))
            path = study.path(each.output)
            if not in_place and (
                path in inputs or (source.textgrid and stamp(path) and path.samefile(source.textgrid))
            ):
                raise InputError(
                    f"Writing to {study.folder} would overwrite {path}. Choose another folder ({option('out')}), "
                    f"or use {option('in_place')}, which keeps a backup."
                )
            if each.output in outputs:
                raise InputError(
                    f"{source.audio} shares {each.output} with another recording. "
                    f"Move one of them, or leave out {option('in_place')}."
                )
            outputs.add(each.output)

    def _moves(self) -> list[tuple[_Placement, Entry]]:
        """The results that follow their renamed recordings."""
        return [
            (each, each.earlier)
            for each in self._placements
            if each.earlier
            and each.earlier.output != each.output
            and _in_folder(each.output)
            and self._movable(each.earlier)
        ]

    def _movable(self, entry: Entry) -> bool:
        return _in_folder(entry.output) and self.study.path(entry.output).exists()

    def rearrange(self) -> None:
        study = self.study
        for entry, why in self._leaving:
            study.adopt(entry)
            if not entry.output:
                del study.entries[entry.key]
            elif self._movable(entry) or (why == REPLACED and may_have_tier(study.path(entry.output), "auto ")):
                study.change(entry, output=self._place_aside(entry), set_aside=why)
            else:
                study.change(entry, set_aside=why)
        self._leaving.clear()
        moves = self._moves()
        wanted = {folded(each.output) for each, _ in moves}
        for _, entry in moves:
            if folded(entry.output) in wanted:  # two recordings have swapped names
                study.change(entry, output=self._place_aside(entry), set_aside=REPLACED)
        for each, entry in moves:
            if not study.path(each.output).exists():
                study.change(entry, output=each.output, name=each.name, audio=str(each.source.audio), set_aside="")

    def _place_aside(self, entry: Entry) -> str:
        name = PurePosixPath(SET_ASIDE, entry.name).with_suffix("")
        places = (f"{name}{f'-{number}' if number > 1 else ''}.TextGrid" for number in count(1))
        return next(place for place in places if not self.study.path(place).exists())

    def jobs(self) -> list[Job]:
        request, study = self.request, self.study
        options = request.options
        stamps = [stamp(file) for file in options.files]
        settings = ascii((__version__, request.model_version, options, request.speakers, stamps))
        selection = asdict(options.selection)
        aside: dict[str, list[Path]] = {}
        for entry in study.entries.values():
            if entry.set_aside == REPLACED and _in_folder(entry.output):
                aside.setdefault(entry.textgrid, []).append(study.path(entry.output))
        jobs = []
        for each in self._placements:
            source, earlier = each.source, each.earlier
            textgrid = None if request.in_place else stamp(source.textgrid)
            audio = stamp(source.audio)
            inputs = (settings, each.name, each.output, str(source.audio), audio, stamp(source.transcript), textgrid)
            entry = replace(
                earlier or Entry(study.new_key(), "", "", ""),
                name=each.name,
                audio=str(source.audio),
                output=each.output,
                speaker=source.speaker(request.speakers),
                textgrid=str(source.textgrid or ""),
                audio_stamp=audio,
                inputs=digest(ascii(inputs).encode()),
                selection=selection,
                error="",
                set_aside="",
            )
            copies = study.copies_of(earlier) if earlier else []
            if earlier and earlier.output not in ("", each.output) and study.path(earlier.output).exists():
                copies.append(study.path(earlier.output))
            own = earlier and study.path(earlier.output)
            foreign = [] if request.in_place and earlier else [p for p in aside.get(entry.textgrid, ()) if p != own]
            copies = [path for path in copies if path != source.textgrid]
            jobs.append(Job(source, study.path(each.output), entry, earlier, copies, foreign))
        return jobs


def still_holds(job: Job) -> bool:
    earlier = job.earlier
    if earlier is None or earlier.error or earlier.inputs != job.entry.inputs or job.copies:
        return False
    try:
        return file_digest(job.output) == earlier.written
    except InputError:
        return False


def _in_folder(output: str) -> bool:
    return bool(output) and not Path(output).is_absolute()


def _places(source: Source) -> Iterator[tuple[str, str]]:
    """Names for a recording and its TextGrid, best first: as it lies, with its suffix, then under its folder's name."""
    yield source.name, source.name.removesuffix(source.audio.suffix) + ".TextGrid"
    yield source.name, f"{source.name}.TextGrid"
    above = source.audio.parents[len(PurePosixPath(source.name).parts) - 1].name or "recordings"
    for number in count(1):
        name = PurePosixPath(above + (f"-{number}" if number > 1 else ""), source.name)
        yield str(name), str(name.with_suffix(".TextGrid"))
