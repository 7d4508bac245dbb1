"""TextGrids and sound files as users really save them."""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
import parselmouth
import pytest
import soundfile
import soxr
from hypothesis import given
from hypothesis import strategies as st
from support import SPEECH, cli, column, relabelled, save, table

import autopreasp
from autopreasp import InputError
from autopreasp.io.atomic import replacing
from autopreasp.io.sound import open_recording
from autopreasp.io.textgrid import from_parselmouth, read_textgrid, write_textgrid
from autopreasp.records import Grid, Interval, Tier

AWKWARD = Path(__file__).parent / "awkward"
REFUSED = {
    "enc_utf16le_nobom": "byte order mark",
    "points_same_time": "two points at the same time",
    "truncated": "cut off",
    "zero_length": "zero length at 0.3 s",
}
GRIDS = sorted(path for path in AWKWARD.glob("*.TextGrid") if path.stem not in REFUSED)


@pytest.mark.parametrize("path", GRIDS, ids=lambda path: path.stem)
def test_praat_reads_back_exactly_what_it_read(path, tmp_path):
    write_textgrid(read_textgrid(path), tmp_path / "copy.TextGrid")
    assert parselmouth.read(str(tmp_path / "copy.TextGrid")) == parselmouth.read(str(path))


@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_a_textgrid_that_would_lose_something_is_refused(name, cause):
    with pytest.raises(InputError, match=f"{name}.TextGrid.*{cause}"):
        read_textgrid(AWKWARD / f"{name}.TextGrid")


TEXT = st.text(
    st.characters(exclude_categories=("Cs", "Cc", "Cn", "Zl", "Zp"), include_characters='\n\t"'), max_size=12
)


@given(st.lists(st.floats(-1e5, 1e5), min_size=2, max_size=6, unique=True), st.lists(TEXT, min_size=6, max_size=6))
def test_any_times_and_labels_survive(tmp_path_factory, times, labels):
    times.sort()
    spans = Tier(labels[0], times[0], times[-1], tuple(map(Interval, times, times[1:], labels)))
    points = Tier(labels[0], times[0], times[-1], tuple(map(Interval, times, times, labels)), points=True)
    grid, path = Grid(times[0], times[-1], (spans, points)), tmp_path_factory.mktemp("grid") / "any.TextGrid"
    write_textgrid(grid, path)
    assert read_textgrid(path) == grid == from_parselmouth(parselmouth.read(str(path)))


@pytest.mark.parametrize("path", sorted(AWKWARD.glob("audio_*")), ids=lambda path: path.name)
def test_the_burst_is_where_praat_puts_it(path):
    if path.stem == "audio_truncated":
        with pytest.raises(InputError, match="cut off"), open_recording(path):
            pass
        return
    with open_recording(path) as recording:
        audio = recording.read(0.1, 0.4, 16_000)
    loud = np.abs(audio.samples) > 0.3 * np.abs(audio.samples).max()
    assert audio.start + loud.argmax() / audio.rate == pytest.approx(
        0.287 if path.suffix == ".mp3" else 0.25, abs=0.0005
    )


def test_slices_from_anywhere_in_an_mp3_are_praats(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, (44_100 * 12, 2))
    noise[: 44_100 * 2] = 0
    path = save(tmp_path / "long.mp3", noise, 44_100, grid=None)
    whole = parselmouth.Sound(str(path)).values.T
    with open_recording(path) as recording:
        for first in (500_000, 0, 100_000, 333_333):
            read = recording.frames(first, first + 4000)
            assert min(np.abs(read - whole[first + lag :][:4000]).max() for lag in (0, 1)) < 0.002


@pytest.mark.skipif(sys.platform == "win32", reason="writing so long an Ogg file overflows the stack there")
def test_slices_from_anywhere_in_an_ogg_file_are_exact(tmp_path):
    path = save(tmp_path / "long.ogg", np.random.default_rng(0).normal(0, 0.1, 700_000), grid=None)
    whole = soundfile.read(path, always_2d=True)[0]
    with open_recording(path) as recording:
        for first in (50_000, 690_000, 696_000, 100):
            np.testing.assert_allclose(recording.frames(first, first + 3000), whole[first : first + 3000], atol=1e-5)


def durations(*arguments, **options):
    return autopreasp.measure(*arguments, measure="preaspiration,vot", **options).to_dataframe()["duration_ms"].tolist()


SAMPLES = SPEECH.audio.samples


@pytest.mark.parametrize(
    ("name", "samples", "rate", "options"),
    [
        ("48k.WAV", soxr.resample(SAMPLES, 16_000, 48_000), 48_000, {"subtype": "PCM_24", "format": "WAV"}),
        ("44k.flac", soxr.resample(SAMPLES, 16_000, 44_100), 44_100, {}),
        ("quiet.aiff", SAMPLES / 10, 16_000, {"subtype": "PCM_24"}),
        ("inverted.wav", np.column_stack([SAMPLES, -SAMPLES]), 16_000, {}),
        ("silent left.wav", np.column_stack([0 * SAMPLES, SAMPLES]), 16_000, {}),
    ],
)
def test_the_format_does_not_change_the_result(tmp_path, name, samples, rate, options):
    path = save(tmp_path / name, samples, rate, **options)
    assert durations(path) == pytest.approx(durations(SAMPLES, SPEECH.grid, rate=16_000), abs=1)


def test_labels_stay_text_in_a_spreadsheet_and_come_back_exactly(tmp_path):
    words = {"pat": "=1+1", "tick": "'tis", "bet": "NA"}
    grid = relabelled(
        relabelled(SPEECH.grid, "words", words),
        "phones",
        {"AE": "@", "IH": "I", "EH": "E", "P": "p", "T": "t", "K": "k", "B": "b"},
    )
    cli("measure", save(tmp_path / "in" / "-x.wav", grid=grid).parent, "--out", tmp_path)
    assert column(table(tmp_path), "word") == ["'=1+1", "''tis", "NA"]
    frame = autopreasp.read_table(tmp_path)
    assert frame["word"].tolist() == list(words.values())
    assert (frame["file"][0], frame["previous"][0], frame["duration_ms"][2]) == ("-x.wav", "@", 0)


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept.txt", "old")]


@pytest.fixture
def saved_table(tmp_path):
    grid = relabelled(SPEECH.grid, "words", {"pat": "þátt; já", "tick": "'tis"})
    cli("measure", save(tmp_path / "in" / "x.wav", grid=grid).parent, "--out", tmp_path / "out")
    return autopreasp.read_table(tmp_path / "out")


@pytest.mark.parametrize(
    "how",
    [
        {"encoding": "utf-16"},
        {"encoding": "utf-8-sig", "sep": ";", "decimal": ","},
        {"encoding": "cp1252", "sep": ";"},
        {"sep": "\t", "na_rep": "?"},
    ],
)
def test_a_table_that_another_program_saved_reads_the_same(saved_table, tmp_path, how):
    saved_table.to_csv(tmp_path / "again.csv", index=False, **how)
    assert autopreasp.read_table(tmp_path / "again.csv").equals(saved_table)


def test_a_table_with_new_or_missing_columns_reads(saved_table, tmp_path):
    saved_table.drop(columns=["model", "closure_ms"]).assign(age="31").to_csv(tmp_path / "again.csv", index=False)
    again = autopreasp.read_table(tmp_path / "again.csv")
    assert again["duration_ms"].equals(saved_table["duration_ms"])
    assert (again["age"][0], again["model"][0], again["closure_ms"].isna().all()) == ("31", "", True)


def test_a_cell_that_is_no_number_is_named(saved_table, tmp_path):
    saved_table.assign(duration_ms="long").to_csv(tmp_path / "again.csv", index=False)
    with pytest.raises(InputError, match=r"again\.csv, line 2: duration_ms is 'long'"):
        autopreasp.read_table(tmp_path / "again.csv")


@pytest.mark.parametrize(
    ("tiers", "message"),
    [
        ([Tier("x", 0, 1, (Interval(0, 1, "a" * 2_500_000),))], "a label of over 1 MB"),
        ([Tier("x", 0, 1, (Interval(0, 1),))] * 1001, "more than 1000 tiers"),
    ],
)
def test_a_textgrid_past_the_limits_is_refused(tmp_path, tiers, message):
    write_textgrid(Grid(0, 1, tuple(tiers)), tmp_path / "big.TextGrid")
    with pytest.raises(InputError, match=message):
        read_textgrid(tmp_path / "big.TextGrid")


def test_a_failed_temporary_file_is_not_blamed_on_the_sound(study, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    with pytest.raises(autopreasp.AutopreaspError, match="A temporary file cannot be written"):
        autopreasp.measure(study / "anna" / "list1.wav")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
def test_a_latin_1_name_fails_alone_and_plainly(study, tmp_path):
    for path in list((study / "anna").iterdir()):
        shutil.copy(path, path.with_stem(os.fsdecode(b"b\xe5t")))
    run = cli("measure", study, "--out", tmp_path / "out")
    assert (run.exit_code, len(table(tmp_path / "out"))) == (1, 3)
    assert "is not UTF-8" in run.stderr
    assert cli("report", tmp_path / "out").exit_code == 0


def test_a_deeply_nested_label_set_is_refused(tmp_path):
    (tmp_path / "deep.toml").write_text("vowels = " + "[" * 5000 + "]" * 5000)
    with pytest.raises(InputError, match=r"deep\.toml is not TOML"):
        durations(SAMPLES, SPEECH.grid, rate=16_000, labels=tmp_path / "deep.toml")
