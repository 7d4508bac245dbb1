"""`autopreasp measure` on files and folders."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from praat_window import wait_for
from support import SPANS, SPEECH, STATUS, cli, column, relabelled, save, table

import autopreasp
from autopreasp.io.textgrid import read_textgrid, write_textgrid


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def many(folder, count):
    first = save(folder / "0.flac")
    for number in range(1, count):
        for suffix in (".flac", ".TextGrid"):
            shutil.copy(first.with_suffix(suffix), folder / f"{number}{suffix}")
    return folder


def test_a_folder(study, out):
    (study / "anna" / "._list1.wav").write_bytes(b"\0\5\26\7")
    save(study / "Björk 2" / "list1.WAV", format="WAV")
    before = (study / "anna" / "list1.TextGrid").read_bytes()
    result = cli("measure", study, "--out", out)
    assert (result.exit_code, result.stdout.splitlines()[0]) == (
        0,
        "4 present, 2 absent, 0 unmeasurable; 0 failed of 2 files.",
    )
    assert {(row["file"], row["speaker"]) for row in table(out)} == {
        ("anna/list1.wav", "anna"),
        ("Björk 2/list1.WAV", "Björk 2"),
    }
    tiers = read_textgrid(out / "anna" / "list1.TextGrid").tiers
    assert (tiers[:2], tiers[2].name, tiers[3].name) == (SPEECH.grid.tiers, SPANS, STATUS)
    assert (study / "anna" / "list1.TextGrid").read_bytes() == before
    (run,) = (json.loads(path.read_text()) for path in (out / "runs").iterdir())
    assert run["versions"]["model"] == table(out)[0]["model"]
    assert run["settings"]["selection"]["measures"] == ["preaspiration"]


def test_bad_files_are_named_and_the_rest_go_on(study, out):
    save(study / "alone.wav", grid=None)
    save(study / "broken.wav").write_text("not a sound")
    save(study / "short.wav", SPEECH.audio.samples[:4000])
    result = cli("measure", study, study / "missing.wav", "--out", out)
    assert result.exit_code == 1
    for message in (
        "alone.wav has no TextGrid",
        "broken.wav is damaged",
        "short.TextGrid runs from",
        "missing.wav does not exist",
    ):
        assert message in result.stderr
    assert "4 failed of 5 files" in result.stdout
    assert len(table(out)) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--tier", "segs"], "there is no tier 'segs'. Choose one of: 1 'words', 2 'phones'"),
        (["--words", "nothing"], "no tokens were found"),
        (["--model", "best"], "There is no model"),
        (["--measure", "pitch"], "Choose from: preaspiration, vot"),
        (["--labels", "klingon"], "There is no label set"),
        (["--scan", "--windows", "words"], "Choose only one"),
    ],
)
def test_bad_options_name_the_cause_and_the_remedy(study, out, options, message):
    result = cli("measure", study, "--out", out, *options)
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_mistyped_option_leaves_earlier_results_as_they_were(study, out):
    cli("measure", study, "--out", out)
    before = table(out)
    assert cli("measure", study, "--out", out, "--tier", "phoens").exit_code == 1
    assert table(out) == before
    assert autopreasp.measure_files(study, out).unchanged == 1


def test_unknown_labels_are_listed(tmp_path, out):
    save(tmp_path / "in" / "x.wav", grid=relabelled(SPEECH.grid, "phones", {"K": "KX"}))
    assert "not understood: KX (1)" in cli("measure", tmp_path / "in", "--out", out).stdout


def test_a_textgrid_without_its_recording_is_listed_but_earlier_results_are_not(study):
    save(study / "phone.wav").rename(study / "phone.dss")
    for _ in range(2):
        assert autopreasp.measure_files(study, study / "results").unpaired == ["phone.TextGrid"]


def test_inputs_are_never_overwritten(study):
    result = cli("measure", study, "--out", study)
    assert (result.exit_code, "--in-place" in result.stderr) == (1, True)
    assert read_textgrid(study / "anna" / "list1.TextGrid") == SPEECH.grid


def test_textgrids_in_a_parallel_folder(study, out, tmp_path):
    (tmp_path / "aligned" / "anna").mkdir(parents=True)
    (study / "anna" / "list1.TextGrid").rename(tmp_path / "aligned" / "anna" / "list1.textgrid")
    cli("measure", study, "--textgrids", tmp_path / "aligned", "--out", out, "--speakers", "file")
    assert column(table(out), "speaker") == ["list1"] * 3


def test_only_what_changed_is_measured_again(study, out):
    save(study / "bo" / "list1.wav")
    assert autopreasp.measure_files(study, out).unchanged == 0
    assert autopreasp.measure_files(study, out).unchanged == 2
    save(study / "bo" / "list1.wav", 0 * SPEECH.audio.samples, grid=None)
    assert autopreasp.measure_files(study, out).unchanged == 1
    assert column(table(out), "status")[3:] == ["unmeasurable"] * 3
    write_textgrid(relabelled(SPEECH.grid, "words", {"pat": "Pat"}), study / "anna" / "list1.TextGrid")
    assert autopreasp.measure_files(study, out).rows[0]["word"] == "Pat"
    assert autopreasp.measure_files(study, out, model="structured").unchanged == 0


def test_recordings_with_one_stem_stay_apart_across_runs(study, out):
    save(study / "bo" / "list1.wav", 0 * SPEECH.audio.samples)
    save(study / "bo" / "list1.flac")
    for inputs in ([study / "anna"], [study / "bo"], [study]):
        assert cli("measure", *inputs, "--out", out).exit_code == 0
    assert len(list(out.rglob("*.TextGrid"))) == len({row["file"] for row in table(out)}) == 3
    assert column(table(out), "status").count("unmeasurable") == 3


def test_results_do_not_depend_on_how_the_work_is_shared(tmp_path):
    distributed = pytest.importorskip("distributed")
    folder = many(tmp_path / "in", 6)
    cli("measure", folder, "--out", tmp_path / "one")
    cli("measure", folder, "--out", tmp_path / "two", "--jobs", 2)
    with ThreadPoolExecutor(3) as threads:
        autopreasp.measure_files(folder, tmp_path / "threads", executor=threads)
    local = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**local, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as cluster:
        cli("measure", folder, "--out", tmp_path / "dask", "--scheduler", cluster.scheduler_address)
    assert len(table(tmp_path / "one")) == 18
    for other in ("two", "threads", "dask"):
        assert table(tmp_path / other) == table(tmp_path / "one")


def test_a_killed_run_resumes(tmp_path, out):
    folder = many(tmp_path / "in", 200)
    with subprocess.Popen([sys.executable, "-m", "autopreasp", "measure", folder, "--out", out]) as process:
        wait_for(lambda: len(list(out.glob("*.TextGrid"))) > 30)
        process.kill()
    assert all(len(read_textgrid(path).tiers) == 4 for path in out.glob("*.TextGrid"))
    summary = autopreasp.measure_files(folder, out)
    assert (len(summary.rows), summary.unchanged > 0) == (600, True)
    assert not list(out.glob(".*.part"))


def test_a_scheduler_with_no_workers_is_refused(study, out, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("autopreasp.study.workers.DASK_PATIENCE", 1)
    local = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**local, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as cluster:
        assert "has no workers" in cli("measure", study, "--out", out, "--scheduler", cluster.scheduler_address).stderr


def test_each_interface_words_an_option_in_its_own_way(study, out):
    assert "(--consonants)" in cli("measure", study, "--out", out, "--words", "nosuch").stderr
    with pytest.raises(autopreasp.InputError, match="`consonants=`"):
        autopreasp.measure_files(study, out, words="nosuch")
    save(study / "bare.wav", grid=None)
    assert "use --scan" in cli("measure", study, "--out", out, "--jobs", 2).stderr
