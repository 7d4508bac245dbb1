"""Which earlier result belongs to which recording. A recording is known by its sound, not by its name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

from autopreasp.errors import InputError
from autopreasp.io.atomic import stamp
from autopreasp.io.inputs import SUFFIXES, Source, SpeakerRule, as_praat_names, folded
from autopreasp.io.journal import Entry
from autopreasp.io.sketch import length_ms, near_lengths, same_sound
from autopreasp.io.textgrid import read_textgrid
from autopreasp.study.folder import Study
from autopreasp.study.sounds import sketch_at

_SAME_LENGTH_MS = 2
_COMPRESSED = (".flac", ".ogg", ".opus")


class Identities:
    def __init__(self, study: Study, speakers: SpeakerRule) -> None:
        self._study, self._speakers, self._sketch = study, speakers, cache(sketch_at)

    def without_twins(self, sources: Sequence[Source]) -> tuple[list[Source], list[Source]]:
        """The recordings, and those left out as the same sound under the same name in another format."""
        known = {entry.audio for entry in self._study.entries.values()}
        groups = defaultdict(list)
        for source in sources:
            groups[source.audio.parent, folded(source.audio.stem)].append(source)
        twins = []
        for group in (group for group in groups.values() if len(group) > 1):
            group.sort(key=lambda each: (str(each.audio) not in known, _rank(each.audio)))
            sketches = [self._sketch(source.audio) for source in group]
            twins += [s for i, s in enumerate(group) if any(same_sound(other, sketches[i]) for other in sketches[:i])]
        left_out = set(twins)
        return [source for source in sources if source not in left_out], twins

    def claims(self, sources: Sequence[Source]) -> dict[Path, Entry]:
        """Each recording's entry, where it has one."""
        entries = self._study.entries.values()
        results = {entry.audio: entry for entry in entries if entry.output and not entry.set_aside}
        claimed = {}
        for source in sources:
            entry = results.get(str(source.audio))
            if entry and (
                entry.audio_stamp == stamp(source.audio)
                or not self._sketch(source.audio)
                or self._is_same(entry, source)
            ):
                claimed[source.audio] = entry

        taken = {entry.key for entry in claimed.values()}
        free: dict[object, list[Entry]] = defaultdict(list)
        for entry in (entry for entry in entries if entry.output and entry.key not in taken):
            for clue in _clues_of(entry):
                free[clue].append(entry)
        offers = [
            (
                entry.name != source.name,
                _stem(entry.name) != _stem(source.name),
                bool(entry.set_aside),
                -entry.key,
                index,
            )
            for index, source in enumerate(sources)
            if free and source.audio not in claimed
            for clue in self._clues(source)
            for entry in free.get(clue, ())
            if self._may_pass(entry, source) and self._is_same(entry, source)
        ]
        for *_, key, index in sorted(offers):
            if -key not in taken and sources[index].audio not in claimed:
                claimed[sources[index].audio] = self._study.entries[-key]
                taken.add(-key)

        failures = {entry.audio: entry for entry in entries if not entry.output}
        return {s.audio: failures[str(s.audio)] for s in sources if str(s.audio) in failures} | claimed

    def _clues(self, source: Source) -> Iterator[object]:
        if sketch := self._sketch(source.audio):
            yield from (*near_lengths(sketch), _stem(source.name), tuple((stamp(source.audio) or ())[:1]))

    def _may_pass(self, entry: Entry, source: Source) -> bool:
        """While its own recording is still there, a result passes only to that recording's copy in a copied study."""
        path = Path(entry.audio)
        if (
            entry.set_aside
            or not stamp(entry.audio)
            or (path.parent, _stem(path.name)) == (source.audio.parent, _stem(source.name))
        ):
            return True
        if entry.sound and stamp(path) != entry.audio_stamp and not same_sound(entry.sound, self._sketch(path)):
            return True
        return (entry.name, path.parent.name) == (source.name, source.audio.parent.name)

    def _is_same(self, entry: Entry, source: Source) -> bool:
        sketch, now, then = self._sketch(source.audio), stamp(source.audio), entry.audio_stamp
        if entry.sound:
            return same_sound(entry.sound, sketch)
        # The results of 0.1, and those that lost their journal, have only circumstances to go by.
        # Two uncompressed recordings of one length have one size, and two compressed ones almost never.
        compared = 1 if source.audio.suffix.lower() in _COMPRESSED else 2  # the size, and the time of saving
        if now and then and now[:compared] == then[:compared]:
            return True
        if stamp(entry.audio) and entry.audio != str(source.audio):
            return same_sound(self._sketch(Path(entry.audio)), sketch)
        if entry.audio != str(source.audio) and not self._has_its_name(entry, source):
            return False
        if now and then and Path(entry.audio).suffix == source.audio.suffix:
            return now[0] == then[0]
        with suppress(InputError):
            grid = read_textgrid(self._study.path(entry.output))
            own = read_textgrid(source.textgrid) if source.textgrid else None
            lengths = [
                length_ms(sketch),
                *([1000 * (own.end - own.start)] if own and own.tiers == grid.tiers[: len(own.tiers)] else []),
            ]
            return any(abs(1000 * (grid.end - grid.start) - length) <= _SAME_LENGTH_MS for length in lengths)
        return True  # its job will say why it cannot be read

    def _has_its_name(self, entry: Entry, source: Source) -> bool:
        # A bare TextGrid does not say who speaks, but it lies where this recording's would.
        bare = not entry.records and PurePosixPath(entry.name).parent == PurePosixPath(source.name).parent
        speakers = (source.speaker(self._speakers), source.audio.parent.name, *_tier_speakers(source))
        return _stem(entry.name) == _stem(source.name) and (bare or entry.speaker in speakers)


def _tier_speakers(source: Source) -> list[str]:
    with suppress(InputError):
        return (
            [tier.name.rpartition(" - ")[0] for tier in read_textgrid(source.textgrid).tiers] if source.textgrid else []
        )
    return []


def _clues_of(entry: Entry) -> Iterator[object]:
    if entry.sound:
        yield length_ms(entry.sound)
    else:
        yield from (_stem(entry.name), tuple((entry.audio_stamp or ())[:1]))


def _stem(name: str) -> str:
    return folded(as_praat_names(PurePosixPath(name).stem))


def _rank(audio: Path) -> int:
    return (*SUFFIXES, audio.suffix.lower()).index(audio.suffix.lower())
