"""A results folder never loses a correction, never gives one to another sound, and never loses a user's file."""

import errno
import os
import shutil
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr
from support import (
    SPANS,
    SPEECH,
    STATUS,
    WORDS,
    cli,
    column,
    contents,
    edit,
    move_first_onset,
    relabelled,
    renamed,
    save,
    shifted,
    table,
    tier_of,
    type_status,
)

import autopreasp
from autopreasp import InputError
from autopreasp.corpus.synthetic import synthesise
from autopreasp.io.journal import JOURNAL
from autopreasp.io.sketch import same_sound, sketch_of
from autopreasp.io.sound import from_array
from autopreasp.io.textgrid import read_textgrid, write_textgrid
from autopreasp.measuring import detection

SAMPLES = SPEECH.audio.samples
OTHER_VOICE = synthesise(WORDS, pitch=120, seed=1).audio.samples  # with the very same TextGrid
CORRECTED = ["changed", "", ""]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def wav(study):
    return study / "anna" / "list1.wav"


@pytest.fixture
def result(study, out):
    """A measured TextGrid whose first token a person has corrected."""
    cli("measure", study, "--out", out)
    move_first_onset(out / "anna" / "list1.TextGrid")
    return out / "anna" / "list1.TextGrid"


def measured(inputs, out, *options):
    """The rows after measuring, which exporting must leave as they are."""
    run = cli("measure", inputs, "--out", out, *options)
    assert run.exit_code == 0, run.output
    rows = table(out)
    assert cli("export", out).exit_code == 0
    assert table(out) == rows
    return rows


def rename(wav, stem):
    for suffix in (".wav", ".TextGrid"):
        wav.with_suffix(suffix).rename(wav.with_name(stem + suffix))


@pytest.mark.parametrize(
    ("samples", "rate", "same"),
    [
        (np.round(SAMPLES * 3000) / 32768, 16_000, True),
        (soxr.resample(SAMPLES, 16_000, 44_100), 44_100, True),
        (np.column_stack([0 * SAMPLES, -SAMPLES]), 16_000, True),
        (OTHER_VOICE, 16_000, False),
        (np.roll(SAMPLES, 32), 16_000, False),
        (np.concatenate([SAMPLES[:20_000], OTHER_VOICE[20_000:]]), 16_000, False),
        (0 * SAMPLES, 16_000, False),
    ],
    ids=["quieter", "resampled", "stereo", "another voice", "2 ms later", "half replaced", "silence"],
)
def test_a_sound_is_known_by_what_it_holds(samples, rate, same):
    assert same_sound(sketch_of(from_array(SAMPLES, 16_000)), sketch_of(from_array(samples, rate))) is same


def test_a_namesake_from_another_folder_gets_no_correction(tmp_path, out):
    first, second = save(tmp_path / "s1" / "list.wav").parent, save(tmp_path / "s2" / "list.wav", OTHER_VOICE).parent
    measured(first, out)
    move_first_onset(out / "list.TextGrid")
    first.rename(tmp_path / "away")
    rows = measured(second, out)
    assert [(row["speaker"], row["person"]) for row in rows] == [*(("s1", p) for p in CORRECTED), *[("s2", "")] * 3]


@pytest.mark.parametrize("place", ["folder", "in place", "corrected input"])
def test_a_replaced_sound_gets_no_correction_and_the_old_one_gets_it_back(study, wav, out, place):
    options = ["--in-place"] if place == "in place" else []
    measured(study, out, *options)
    textgrid = wav.with_suffix(".TextGrid") if options else out / "anna" / "list1.TextGrid"
    move_first_onset(textgrid)
    if place == "corrected input":
        shutil.copy(textgrid, wav.parent)
    corrected = measured(study, out, *options)[0]["duration_ms"]

    save(wav, np.concatenate([SAMPLES[:320], SAMPLES]), grid=None)
    for _ in range(2):
        assert column(measured(study, out, *options), "person") == ["", "", ""]
    kept = out / "set-aside" / "anna" / "list1.TextGrid"
    assert f"Its corrections (1) are kept in {kept}" in cli("export", out).stdout

    save(wav, grid=None)
    rows = measured(study, out, *options)
    assert (column(rows, "person"), rows[0]["duration_ms"]) == (CORRECTED, corrected)


def convert(wav, *, keep):
    soundfile.write(wav.with_suffix(".flac"), *soundfile.read(wav, dtype="int16"))
    if not keep:
        wav.unlink()


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (lambda wav: rename(wav, "first"), "anna/first.wav"),
        (lambda wav: wav.parent.rename(wav.parent.with_name("ann")), "ann/list1.wav"),
        (lambda wav: convert(wav, keep=False), "anna/list1.flac"),
        (lambda wav: convert(wav, keep=True), "anna/list1.wav"),
    ],
    ids=["renamed", "folder renamed", "converted", "beside its twin"],
)
def test_corrections_follow_the_sound(study, wav, out, result, change, name):
    change(wav)
    rows = measured(study, out)
    assert (column(rows, "person"), set(column(rows, "file"))) == (CORRECTED, {name})
    assert list(out.rglob("*.TextGrid")) == [(out / name).with_suffix(".TextGrid")]


def test_two_recordings_that_swap_names_swap_their_results(study, wav, out):
    other = save(wav.with_name("list2.wav"), OTHER_VOICE)
    measured(study, out)
    move_first_onset(out / "anna" / "list1.TextGrid")
    rename(wav, "spare")
    rename(other, "list1")
    rename(wav.with_name("spare.wav"), "list2")
    assert column(measured(study, out), "person") == ["", "", "", *CORRECTED]
    assert sorted(path.name for path in out.rglob("*.TextGrid")) == ["list1.TextGrid", "list2.TextGrid"]


@pytest.mark.parametrize("name", ["list_1", "list 1 corrected"])
def test_corrections_saved_under_another_name_count_once(study, wav, out, name):
    rename(wav, "list 1")
    measured(study, out)
    move_first_onset(Path(shutil.copy(out / "anna" / "list 1.TextGrid", out / "anna" / f"{name}.TextGrid")))
    assert [row["person"] for row in autopreasp.export(out).rows] == CORRECTED
    assert column(measured(study, out), "person") == CORRECTED
    (out / "anna" / f"{name}.TextGrid").unlink()
    assert column(measured(study, out), "person") == CORRECTED


def test_an_input_that_praat_saved_with_underscores_is_found(study, wav, out):
    wav.rename(wav.with_name("list 1.wav"))
    wav.with_suffix(".TextGrid").rename(wav.with_name("list_1.TextGrid"))
    assert len(measured(study, out)) == 3


def test_a_deleted_recording_stays_out_of_the_table_and_keeps_its_corrections(study, wav, out, result):
    save(study / "bo" / "list1.wav", OTHER_VOICE)
    wav.unlink()
    assert set(column(measured(study, out), "speaker")) == {"bo"}
    assert "its recording is gone. Its corrections (1)" in cli("export", out).stdout
    save(wav)
    assert column(measured(study, out), "person") == [*CORRECTED, "", "", ""]


@pytest.mark.parametrize("left_out", [".*", JOURNAL])
def test_a_copy_of_the_results_gives_the_same_table(study, out, tmp_path, left_out):
    measured(study / "anna", out)
    move_first_onset(out / "list1.TextGrid")
    copy = shutil.copytree(out, tmp_path / "copy", ignore=shutil.ignore_patterns(left_out))
    assert autopreasp.export(copy).rows == autopreasp.export(out).rows
    assert measured(study / "anna", copy) == table(out)


@pytest.mark.parametrize(
    "change",
    [
        *(lambda grid, by=by: shifted(grid, "phones", by) for by in (-0.1, -0.06, 0.04, 0.06, 0.1)),
        lambda grid: renamed(renamed(grid, "phones", "S1 - phones"), "words", "S1 - words"),
        lambda grid: relabelled(
            shifted(grid, "phones", 0.05),
            "phones",
            {"AE": "æ", "IH": "ɪ", "EH": "ɛ", "T": "tʰ", "P": "pʰ", "K": "k", "B": "b"},
        ),
    ],
)
def test_a_new_phone_tier_neither_doubles_nor_drops_a_correction(study, wav, out, change):
    both = ("--measure", "preaspiration,vot")
    measured(study, out, *both)
    move_first_onset(out / "anna" / "list1.TextGrid")
    type_status(out / "anna" / "list1.TextGrid", 2, "unmeasurable: cough", tier="auto VOT status")
    before = measured(study, out, *both)
    write_textgrid(change(SPEECH.grid), wav.with_suffix(".TextGrid"))
    rows = measured(study, out, *both)
    assert column(rows, "person") == ["", "changed", "", "", "changed", ""]
    assert (rows[1]["duration_ms"], rows[1]["word"]) == (before[1]["duration_ms"], "pat")
    assert len(read_textgrid(out / "anna" / "list1.TextGrid").tiers) == 6


def test_a_phone_tier_renamed_in_the_result_is_not_a_second_speaker(study, out, result):
    write_textgrid(renamed(read_textgrid(result), "phones", "S1 - phones"), result)
    assert [(row["speaker"], row["person"]) for row in measured(study, out)] == [("S1", p) for p in CORRECTED]


@pytest.mark.parametrize("lost", [SPANS, STATUS])
def test_a_deleted_tier_is_put_back(study, out, result, lost):
    type_status(result, 1, "absent")
    rows, grid = measured(study, out), read_textgrid(result)
    write_textgrid(replace(grid, tiers=tuple(tier for tier in grid.tiers if tier.name != lost)), result)
    assert cli("export", out).exit_code == 0
    assert table(out) == rows == measured(study, out)
    assert read_textgrid(result) == grid


def test_spans_whose_statuses_nothing_remembers_are_still_a_persons(wav, result):
    grid = read_textgrid(result)
    again = autopreasp.measure(wav, replace(grid, tiers=grid.tiers[:3]))
    assert ([row["person"] for row in again.rows], len(again.grid.tiers)) == (CORRECTED, 4)


def test_a_correction_saved_while_its_file_is_measured_is_kept(study, out, result, monkeypatch):
    detect, calls = detection.detect, []

    def detect_while_a_person_saves(*arguments):
        if not calls:
            type_status(result, 1, "absent")
        calls.append(1)
        return detect(*arguments)

    monkeypatch.setattr(detection, "detect", detect_while_a_person_saves)
    rows = measured(study, out, "--measure", "preaspiration,vot")
    assert [row["person"] for row in rows if row["measure"] == "preaspiration"] == ["changed", "changed", ""]


def test_a_second_run_waits_for_the_first_or_is_refused(study, out, tmp_path, monkeypatch):
    second = threading.Thread(target=autopreasp.measure_files, args=(save(tmp_path / "bo" / "b.wav", OTHER_VOICE), out))

    def meanwhile(done, _):
        if not done:
            with monkeypatch.context() as patch, pytest.raises(InputError, match="Another run is writing"):
                patch.setattr("autopreasp.io.lock.PATIENCE", 0)
                autopreasp.measure_files(study, out)
            second.start()
            second.join(0.5)

    autopreasp.measure_files(study, out, progress=meanwhile)
    second.join()
    assert set(column(table(out), "speaker")) == {"anna", "bo"}


def test_the_users_own_table_is_left_alone(study):
    (study / "measurements.csv").write_text("speaker,age\nanna,31\n")
    assert "autopreasp-measurements.csv" in cli("measure", study, "--in-place").stdout
    assert cli("export", study).exit_code == 0
    assert (study / "measurements.csv").read_text() == "speaker,age\nanna,31\n"
    assert len(autopreasp.read_table(study)) == 3


def test_a_table_that_the_user_added_to_is_backed_up_once(study, out, result):
    mine = (out / "measurements.csv").read_text().replace("\n", ",mine\n")
    (out / "measurements.csv").write_text(mine)
    assert "kept as measurements.csv.bak" in cli("export", out).stdout
    type_status(result, 1, "absent")
    measured(study, out)
    assert [path.read_text() for path in out.glob("*.bak*")] == [mine]


@pytest.mark.parametrize("options", [["--consonants", "TT"], ["--words", "nosuch"], ["--tier", "nosuch"]])
def test_a_command_that_fails_or_matches_nothing_changes_nothing(study, wav, out, result, options):
    for _ in range(2):
        before = contents(out)
        assert cli("measure", study, "--out", out, *options).exit_code == 1
        assert contents(out) == before
        rename(next(wav.parent.glob("*.wav")), "other")


def test_a_failed_first_command_leaves_no_folder(study, out):
    assert cli("measure", study, "--out", out / "deep", "--words", "nosuch").exit_code == 1
    assert not out.exists()


@pytest.mark.parametrize("part", ["measurements.csv", "anna/list1.TextGrid"])
def test_exporting_a_file_of_a_folder_keeps_the_whole_table(study, out, result, part):
    save(study / "bo" / "list1.wav", OTHER_VOICE)
    rows = measured(study, out)
    assert cli("export", out / part).exit_code == 0
    assert table(out) == rows
    assert len(autopreasp.export(result, out.with_name("one.csv")).rows) == 3


def test_a_run_with_other_options_leaves_earlier_rows_as_they_were(study, out, result):
    before = measured(study, out)
    rows = measured(study, out, "--measure", "vot", "--consonants", "B,D")
    assert [row for row in rows if row["measure"] == "preaspiration"] == before
    assert [row["word"] for row in rows if row["measure"] == "vot"] == ["bet"]


def test_between_leaves_the_other_tokens_on_the_tiers_and_in_the_table(study, out, result):
    before = measured(study, out)
    rows = autopreasp.measure_files(study, out, between=(1, 1.6), model="structured").rows
    assert [row["model"].split("-")[0] for row in rows] == ["", "structured", "default"]
    assert (table(out)[::2], len(tier_of(result, STATUS).labelled)) == (before[::2], 3)


@pytest.mark.parametrize(
    ("typed", "status"),
    [
        ("absnet", "absent"),
        ("not present", "absent"),
        ("Absent (creak)", "absent"),
        ("exclude", "unmeasurable"),
        ("unmeasureable: cough", "unmeasurable"),
        ("presnt", "present"),
    ],
)
def test_obvious_spellings_of_a_status(out, result, typed, status):
    type_status(result, 1, typed)
    row = autopreasp.export(out).rows[1]
    assert (row["status"], row["person"], row["automatic_status"]) == (status, "changed", "present")


@pytest.mark.parametrize("typed", ["preasp", "pre-aspiration?", "Pre aspiration", "pre-asperation"])
def test_obvious_spellings_of_a_span(out, result, typed):
    write_textgrid(relabelled(read_textgrid(result), SPANS, {"pre-aspiration": typed}), result)
    row = autopreasp.export(out).rows[1]
    assert (row["status"], row["duration_ms"]) == ("present", row["automatic_ms"])


@pytest.mark.parametrize(
    "mistype",
    [
        *(
            lambda path, text=text: type_status(path, 1, text)
            for text in ("hmm", "measurable", "no idea", "present or not")
        ),
        lambda path: edit(path, STATUS, lambda ps: [ps[0], ps[1]._replace(label=f"{ps[1].label} absent"), ps[2]]),
        lambda path: edit(path, SPANS, lambda spans: [*spans[:4], spans[4]._replace(label="noise"), *spans[5:]]),
    ],
)
def test_anything_else_is_an_error_that_names_the_file_and_the_time(study, wav, out, result, mistype):
    mistype(result)
    typed = read_textgrid(result)
    for command in (("export", out), ("measure", study, "--out", out)):
        run = cli(*command)
        assert run.exit_code == 1 and f"{result}: in the token at 1.270 s" in run.stderr
        assert column(table(out), "status") == ["present", "unmeasurable", "absent"]
    assert read_textgrid(result) == typed
    with pytest.raises(InputError, match="not understood"):
        autopreasp.measure(wav, result)


@pytest.mark.parametrize("note", [lambda label: f"{label} ask Bo", lambda label: label.replace(" #", ": ask Bo #")])
def test_a_note_keeps_a_tokens_numbers_with_their_own_model(study, out, result, note):
    edit(result, STATUS, lambda places: [places[0], places[1]._replace(label=note(places[1].label)), places[2]])
    before = measured(study, out)[1]
    rows = measured(study, out, "--model", "structured")
    assert (rows[1], before["person"], before["model"][:7]) == (before, "", "default")
    assert rows[2]["model"].startswith("structured")


def test_numbers_from_an_older_copy_do_not_get_the_new_models_name(study, out, result):
    still_open_in_praat = result.read_bytes()
    measured(study, out, "--model", "structured")
    result.write_bytes(still_open_in_praat)
    assert [row["model"] for row in autopreasp.export(out).rows] == ["", "", ""]


def test_a_corrected_row_keeps_the_automatic_value(study, out, result):
    automatic = table(out)[0]["duration_ms"]
    for options in ([], ["--model", "structured"]):
        row = measured(study, out, *options)[0]
        assert (row["automatic_ms"], float(row["duration_ms"])) == (automatic, pytest.approx(float(automatic) - 10))


def test_failed_recordings_are_kept_with_their_causes_until_they_are_mended(study, out):
    save(study / "broken.wav").write_text("not a sound")
    cli("measure", study, "--out", out)
    cli("export", out)
    assert "broken.wav is damaged" in (out / "failed-recordings.csv").read_text()
    assert "broken.wav is damaged" in autopreasp.write_report(out).read_text()
    save(study / "broken.wav", OTHER_VOICE)
    assert len(measured(study, out)) == 6
    assert not (out / "failed-recordings.csv").exists()


def test_a_file_that_fails_keeps_its_earlier_rows(study, wav, out, result):
    save(study / "bo" / "list1.wav", OTHER_VOICE)
    rows = measured(study, out)
    wav.with_suffix(".TextGrid").write_text("cut off")
    assert cli("measure", study, "--out", out).exit_code == 1
    assert table(out) == rows


def test_a_full_disk_is_a_plain_message(study, out, result, monkeypatch):
    opening = Path.open

    def no_room(path, mode="r", *arguments, **options):
        if path.name == JOURNAL and mode == "a":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return opening(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", no_room)
    run = cli("measure", study, "--out", out, "--measure", "vot")
    assert run.exit_code == 1 and f"{JOURNAL} cannot be written (No space left" in run.stderr


def test_corrections_do_not_train_a_model_on_another_sound(wav, out, result, tmp_path):
    save(wav, OTHER_VOICE, grid=None)
    with pytest.raises(InputError, match="no longer the sound that was measured"):
        autopreasp.train(out, tmp_path / "model")
