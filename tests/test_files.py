"""TextGrids and sound files as users really save them."""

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
from autopreasp.io.audio import open_recording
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
