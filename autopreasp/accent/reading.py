"""From folders of recordings to stops, each with its speaker."""

import string
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypedDict, Unpack

import numpy as np

from autopreasp.accent import cues
from autopreasp.accent.stops import REGION_RATE, VOWEL_SECONDS, Stop
from autopreasp.detectors import Detector
from autopreasp.errors import InputError, option
from autopreasp.io.inputs import Paths, Source, SpeakerRule, StrPath, as_paths, find_sources
from autopreasp.io.sound import Recording
from autopreasp.io.speakers import Listed, read_speakers, speaker_key
from autopreasp.measuring import detection, pipeline
from autopreasp.measuring.channels import speaker_channels
from autopreasp.measuring.loading import load
from autopreasp.measuring.options import Names, Options
from autopreasp.measuring.progress import Progress
from autopreasp.records import Grid, Interval, Measurement, Selection, Token
from autopreasp.tokens.choice import label_set_of
from autopreasp.tokens.find import speakers_in
from autopreasp.tokens.label_files import label_sets

TABLE = "speakers.csv"
# Passed over where the tier marks no stress: the paper takes stressed syllables, and these seldom start with one.
_UNSTRESSED = ("to", "can", "could", "today", "tomorrow", "together", "tonight", "perhaps")
_USUAL_VOT = 0.03  # seconds before the aligner's vowel, taken for the release where no burst was found
_MOST_VOWELS = 200  # of one speaker in one recording


class Reading(TypedDict, total=False):
    """See `read_corpus`."""

    model: StrPath
    all_stops: bool
    words: Names
    consonants: Names
    tier: str | int | None
    labels: StrPath | None
    asr: bool
    textgrids: StrPath | None


@dataclass(frozen=True)
class Corpus:
    """`stops`, `accents` and `speakers` are scikit-learn's X, y and groups."""

    stops: list[Stop] = field(repr=False)
    accents: list[str] = field(repr=False)  # empty without a table
    failures: dict[str, str]  # for each recording or speaker that was left out, the message

    @property
    def speakers(self) -> list[str]:
        return [stop.speaker for stop in self.stops]


class _Part(NamedTuple):
    """One speaker in one recording."""

    stops: list[tuple[Stop, cues.Heard]]
    vowel_cepstra: list[cues.Vector]
    phone_seconds: list[float]


def read_corpus(
    inputs: Paths,
    table: StrPath | None = None,
    *,
    speakers: SpeakerRule = "file",
    progress: Progress | None = None,
    **reading: Unpack[Reading],
) -> Corpus:
    """Measure the stops of recordings and folders. A recording that cannot be used is listed in `failures`.

    Parameters
    ----------
    table
        A CSV with the columns speaker and accent. A speaker is named as a tier, file or folder is.
    speakers
        Without a table, and where no tier names the speaker: the "file" name, its "prefix", or the "folder".
    model
        What measures VOT: "default", "teo" (the paper's), or a trained model's folder.
    all_stops
        Take voiced, medial and clustered stops too, and not only stressed, word-initial, voiceless ones.

    The other options are those of `autopreasp.measure_files`.
    """
    if unknown := reading.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unknown option {min(unknown)!r}; the options are {', '.join(Reading.__annotations__)}")
    options = Options.of(
        measure="vot",
        model=reading.get("model", "default"),
        words=reading.get("words"),
        consonants=reading.get("consonants"),
        tier=reading.get("tier"),
        labels=reading.get("labels"),
        asr=reading.get("asr", False),
    )
    detector = pipeline.ready_for_files(options).detector
    listed = {} if table is None else read_speakers(as_paths(table)[0])
    sources = find_sources(inputs, reading.get("textgrids"))

    parts: dict[str, list[_Part]] = defaultdict(list)
    failures = {}
    for done, source in enumerate(sources, 1):
        who = partial(_listed_speaker, source, listed, table) if table else partial(_named_speaker, source, speakers)
        try:
            for speaker, part in list(_read(source, options, detector, who, reading.get("all_stops", False))):
                parts[speaker].append(part)
        except InputError as error:
            failures[source.name] = str(error)
        if progress:
            progress(done, len(sources))

    stops = []
    for speaker, own in parts.items():
        pairs = [pair for part in own for pair in part.stops]
        if all(np.isnan(stop.vot_ms) for stop, _ in pairs):
            failures[speaker] = (
                f"The speaker {speaker!r} has no stop with a measurable VOT ({len(pairs)} were found). Check the sound "
                f"and the tiers with `autopreasp measure --measure vot`, or take more stops ({option('all_stops')})."
            )
            continue
        voice = cues.Voice.of(
            [each for part in own for each in part.vowel_cepstra], [each for part in own for each in part.phone_seconds]
        )
        stops += [replace(stop, cues=heard.cues(voice)) for stop, heard in pairs]
    if not stops:
        raise InputError(f"No recording gave any stops. {next(iter(failures.values()), 'Check the phone tiers.')}")
    return Corpus(stops, [listed[speaker_key(stop.speaker)].accent for stop in stops] if listed else [], failures)


def table_of(inputs: Paths, table: StrPath | None) -> StrPath:
    """The table that was named, or else the one in or beside the first input."""
    first = as_paths(inputs)[0]
    if not first.exists():
        raise InputError(f"{first} does not exist. Check the path.")
    return table or (first if first.is_dir() else first.parent) / TABLE


def _named_speaker(source: Source, rule: SpeakerRule, tier_name: str, alone: bool) -> str:
    # Two files with one name in two folders need not be one speaker.
    own = source.name.removesuffix(source.audio.suffix) if rule == "file" else source.speaker(rule)
    return own if alone else f"{own}: {tier_name}"


def _listed_speaker(source: Source, listed: Mapping[str, Listed], table: StrPath, tier_name: str, alone: bool) -> str:
    """A file's name says who speaks only where its TextGrid has one speaker."""
    folders = (folder.name for folder in Path(source.name).parents)
    names = (source.audio.stem, source.audio.name, source.audio.parent.name, *folders, source.speaker("prefix"))
    for name in (tier_name, *names) if alone else (tier_name,):
        if row := listed.get(speaker_key(name)):
            if not row.accent:
                raise InputError(f"{source.audio}: {table} gives no accent for {row.speaker!r}. Fill it in.")
            return row.speaker
    if alone:
        raise InputError(f"{source.audio}: {table} lists no speaker {names[0]!r} or {names[2]!r}. Add a row.")
    raise InputError(
        f"{source.audio}: {table} lists no speaker {tier_name!r}. Add a row, or choose one tier ({option('tier')})."
    )


def _read(
    source: Source, options: Options, detector: Detector, who: Callable[[str, bool], str], all_stops: bool
) -> Iterator[tuple[str, _Part]]:
    selection = options.selection
    with load(source.audio, source.textgrid, options, source.transcript) as loaded:
        recording, grid, tokens = loaded.recording, loaded.grid, pipeline.tokens_of(loaded, selection).tokens
        channels = speaker_channels(recording, tokens)
        tokens = [token for token in tokens if _is_wanted(token, selection, all_stops)]
        measurements = [each.measurements[0] for each in detection.detect(recording, tokens, detector, channels)]
        sounds = list(_sounds(grid, selection))
        for tier_name, phones, vowels in sounds:
            speaker, channel = who(tier_name, len(sounds) == 1), channels.get(tier_name)
            own = [each for each in measurements if each.token.speaker == tier_name]
            vowels = sorted({*vowels, *(each.token.next for each in own if each.token.next)})
            spectra = []
            for start, end, _ in vowels[:: len(vowels) // _MOST_VOWELS + 1]:
                end = min(end, start + cues.LONGEST_VOWEL)
                audio = recording.read(start - cues.MARGIN, end + cues.MARGIN, cues.RATE, channel)
                spectra.append(cues.cepstra(audio, start, end))
            stops = [_stop(recording, channel, each, source.name, speaker) for each in own]
            yield speaker, _Part(stops, spectra, [phone.end - phone.start for phone in phones])


def _is_wanted(token: Token, selection: Selection, all_stops: bool) -> bool:
    if (
        token.position == "final" or not token.before_vowel
    ):  # before the next word's vowel, it is often flapped or unreleased
        return False
    if all_stops:
        return True
    voiced = any(
        known(token.phone.label).kind == "voiced_stops" for known in label_sets(selection.labels) if known.is_common
    )
    unstressed = token.stress_after == "0" or (not token.stress_after and _word(token) in _UNSTRESSED)
    # What the user names is taken, whatever its voicing or stress.
    return bool(
        token.position != "medial"
        and not (token.in_cluster and token.word)
        and (selection.consonants or not voiced)
        and (selection.words or not unstressed)
    )


def _sounds(grid: Grid, selection: Selection) -> Iterator[tuple[str, list[Interval], list[Interval]]]:
    """Each speaker's name on the tiers, their phones, and the vowels among those."""
    sets = label_sets(selection.labels)
    for speaker in speakers_in(grid, selection, sets):
        label_set = label_set_of(speaker.phones, sets)
        phones = [each for each in speaker.phones.labelled if label_set(each.label).kind != "silence"]
        yield speaker.name, phones, [phone for phone in phones if label_set(phone.label).kind == "vowels"]


def _stop(
    recording: Recording, channel: int | None, measurement: Measurement, file: str, speaker: str
) -> tuple[Stop, cues.Heard]:
    token = measurement.token
    burst, onset, vot_ms = token.phone.end - _USUAL_VOT, token.phone.end, np.nan
    if measurement.start is not None and measurement.end is not None:
        burst, onset = measurement.start, max(measurement.start, measurement.end)
        vot_ms = round(1000 * (measurement.end - burst), 2)
    region = np.nan_to_num(
        recording.read(burst, onset + VOWEL_SECONDS, REGION_RATE, channel).samples, posinf=0, neginf=0
    )
    audio = recording.read(burst - cues.MARGIN, onset + cues.LONGEST_VOWEL + cues.MARGIN, cues.RATE, channel)
    phone = token.phone.label.strip().lower()
    stop = Stop(file, speaker, _word(token), phone, token.phone.start, vot_ms, region, np.empty(0))
    return stop, cues.hear(audio, token, burst, onset, vot_ms)


def _word(token: Token) -> str:
    return token.word.label.strip(string.punctuation + string.whitespace).lower() if token.word else ""
