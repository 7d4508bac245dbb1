"""Any sequence of what users do to a study keeps each correction on its own token, or reports it."""

import os
import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

import soundfile
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support import SPEECH, WORDS, contents, renamed, save, shifted, table

import autopreasp
from autopreasp.corpus.synthetic import synthesise
from autopreasp.io.textgrid import read_textgrid, write_textgrid
from autopreasp.records import Tier

# All have one length and one TextGrid, so that only their sound tells them apart.
VOICES = [synthesise(WORDS, pitch=110 + 17 * number, seed=number).audio.samples for number in range(8)]
PLACES = st.sampled_from(["a/x", "a/y z", "b/x", "b/y z", "x"])
OPTIONS = st.sampled_from(
    [
        {},
        {"measure": "vot"},
        {"measure": "preaspiration,vot"},
        {"measure": "vot", "consonants": "B,D"},
        {"model": "structured"},
        {"words": "tick"},
        {"between": (1, 1.6)},
        {"words": "nosuch"},
        {"tier": "nosuch"},
    ]
)
PICK = st.integers(0, 10)


class Killed(BaseException):
    pass


@dataclass
class Recording:
    voice: int
    path: Path | None  # None once it is deleted or replaced
    corrections: dict = field(default_factory=dict)  # (word, measure) -> the reason that was typed
    textgrid: Path | None = None  # its result, while the table is up to date


class Study(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.inputs, self.out = self.root / "study", self.root / "out"
        self.recordings, self.typed = [], 0

    def teardown(self):
        shutil.rmtree(self.root)

    def pick(self, number):
        present = [recording for recording in self.recordings if recording.path]
        return present[number % len(present)]

    def users_files_changed(self):
        self.users_files = contents(self.inputs)

    @initialize()
    def start(self):
        for place in ("a/x", "b/x"):
            self.record(place)
        self.measure({"measure": "preaspiration,vot"})
        self.correct(0, 0)

    @precondition(lambda self: len(self.recordings) < len(VOICES))
    @rule(place=PLACES)
    def record(self, place):
        """A new recording, perhaps over an old one."""
        path = self.inputs / f"{place}.wav"
        for recording in self.recordings:
            if recording.path and recording.path.with_suffix(".wav") == path:
                recording.path.unlink()
                recording.path = None
        self.recordings.append(Recording(len(self.recordings), save(path, VOICES[len(self.recordings)])))
        self.users_files_changed()

    @rule(number=PICK, place=PLACES)
    def rename(self, number, place):
        recording, textgrid = self.pick(number), self.inputs / f"{place}.TextGrid"
        if not textgrid.exists():
            textgrid.parent.mkdir(exist_ok=True)
            recording.path.with_suffix(".TextGrid").rename(textgrid)
            recording.path = recording.path.rename(textgrid.with_suffix(recording.path.suffix))
            self.users_files_changed()

    @rule(number=PICK)
    def convert(self, number):
        recording = self.pick(number)
        samples = soundfile.read(recording.path, dtype="int16")
        recording.path.unlink()
        recording.path = recording.path.with_suffix(".flac" if recording.path.suffix == ".wav" else ".wav")
        soundfile.write(recording.path, *samples)
        self.users_files_changed()

    @precondition(lambda self: sum(bool(recording.path) for recording in self.recordings) > 1)
    @rule(number=PICK)
    def delete(self, number):
        recording = self.pick(number)
        recording.path.unlink()
        recording.path.with_suffix(".TextGrid").unlink()
        recording.path = None
        self.users_files_changed()

    @rule()
    def move_everything(self):
        old, self.root = self.root, self.root.rename(self.root.with_name(self.root.name + "-moved"))
        self.inputs, self.out = self.root / "study", self.root / "out"
        for recording in self.recordings:
            recording.path = recording.path and self.root / recording.path.relative_to(old)
            recording.textgrid = recording.textgrid and self.root / recording.textgrid.relative_to(old)
        self.users_files_changed()

    @rule(
        number=PICK, by=st.sampled_from([-0.06, -0.04, 0, 0.04, 0.06]), speaker=st.sampled_from(["", "S1 - ", "S2 - "])
    )
    def realign(self, number, by, speaker):
        grid = renamed(
            renamed(shifted(SPEECH.grid, "phones", by), "phones", f"{speaker}phones"), "words", f"{speaker}words"
        )
        write_textgrid(grid, self.pick(number).path.with_suffix(".TextGrid"))
        self.users_files_changed()

    @rule(number=PICK, token=PICK)
    def correct(self, number, token):
        """Each correction gets a reason of its own, by which it can be followed."""
        recording = self.pick(number)
        if not recording.textgrid:
            return
        grid = read_textgrid(recording.textgrid)
        places = [(tier, place) for tier in grid.tiers if tier.name.endswith("status") for place in tier.labelled]
        if not places:
            return
        tier, place = places[token % len(places)]
        self.typed += 1
        word = min(SPEECH.grid.tiers[0].labelled, key=lambda word: abs(word.middle - place.middle)).label
        recording.corrections[word, "vot" if "VOT" in tier.name else "preaspiration"] = reason = f"noise{self.typed}x"
        typed = [each._replace(label=f"unmeasurable: {reason}") if each == place else each for each in tier.labelled]
        tiers = [Tier.filled(t.name, t.start, t.end, typed) if t is tier else t for t in grid.tiers]
        write_textgrid(type(grid)(grid.start, grid.end, tuple(tiers)), recording.textgrid)

    @rule(options=OPTIONS)
    def measure(self, options):
        before = contents(self.out)
        summary = None
        with suppress(autopreasp.InputError):
            summary = autopreasp.measure_files(self.inputs, self.out, **options)
        if "nosuch" in options.values():
            assert (summary is None or summary.failures) and contents(self.out) == before
            return
        assert summary and not summary.failures
        names = {}
        for recording in self.recordings:
            name = recording.path and recording.path.relative_to(self.inputs)
            recording.textgrid = name and (self.out / name).with_suffix(".TextGrid")
            names[name and name.as_posix()] = recording
        assert {row["file"] for row in summary.rows} <= names.keys()
        for name, recording in names.items():
            rows = [row for row in summary.rows if row["file"] == name]
            if name:
                corrected = {(row["word"], row["measure"]): row["reason"] for row in rows if row["person"]}
                on_tiers = [t.labelled for t in read_textgrid(recording.textgrid).tiers if t.name.endswith("status")]
                assert corrected == recording.corrections and sum(map(len, on_tiers)) == len(rows)
        self.check(summary)
        measured = table(self.out)
        autopreasp.export(self.out)
        assert table(self.out) == measured

    @rule(options=OPTIONS, writes=st.integers(0, 8), afterwards=st.booleans())
    def kill_a_run(self, options, writes, afterwards):
        """Just before or after one of the steps in which a file changes."""
        left = iter(range(writes))

        def deadly(step):
            def change(*paths):
                if next(left, None) is not None:
                    return step(*paths)
                if afterwards:
                    step(*paths)
                raise Killed

            return change

        with (
            mock.patch("os.replace", deadly(os.replace)),
            mock.patch("os.rename", deadly(os.rename)),
            suppress(Killed, autopreasp.InputError),
        ):
            autopreasp.measure_files(self.inputs, self.out, **options)
        for recording in self.recordings:
            recording.textgrid = None

    @rule()
    def export(self):
        with suppress(autopreasp.InputError):  # a killed run may have left no result in the table
            self.check(autopreasp.export(self.out))

    def check(self, summary):
        assert not summary.failures
        tokens = Counter((row["file"], row["word"], row["measure"]) for row in summary.rows)
        assert max(tokens.values()) == 1
        in_table = {row["reason"]: (row["word"], row["measure"]) for row in summary.rows}
        reported = "".join(path.read_text() for path in self.out.rglob("*.TextGrid") if str(path) in str(summary))
        for recording in self.recordings:
            for token, reason in recording.corrections.items():
                assert in_table.get(reason) == token or reason in reported

    @invariant()
    def no_file_of_the_users_has_changed(self):
        assert contents(self.inputs) == self.users_files


TestStudy = Study.TestCase
# Shrinking a failure here takes many minutes.
TestStudy.settings = settings(
    phases=[Phase.generate], max_examples=int(os.environ.get("AUTOPREASP_STUDIES", 30)), stateful_step_count=25
)
