"""The plugin's installer, and its scripts in real Praat with no screen."""

import re
from pathlib import Path

import pytest
from labelled_speech import OWN_LABELS, save_speaker
from support import (
    ROOT,
    SPANS,
    SPEECH,
    STATUS,
    cli,
    flag_all,
    praat,
    praat_folder,
    praat_version,
    relabelled,
    save,
    table,
    tier_of,
)

import autopreasp
from autopreasp.io.textgrid import read_textgrid
from autopreasp.setup.plugin import preference_folders

OPEN = 'sound = Read from file: wav$\ngrid = Read from file: wav$ - "wav" + "TextGrid"\n'
MEASURE = """
selectObject: sound, grid
runScript: plugin$ + "/preaspiration.praat", "", "", "", "", "default"
"""
SAVE = """
table = selected ("Table")
selectObject: selected ("TextGrid")
Save as text file: saved$
writeInfoLine: object [table].nrow, " ", object$ [table, 1, "word"], " ", object$ [table, 1, "start"]
"""


@pytest.fixture
def run(praat_home, study, tmp_path):
    def run(script, **strings):
        paths = {"wav": study / "anna" / "list1.wav", "saved": tmp_path / "saved.TextGrid"}
        return praat(praat_home, script, **paths | strings)

    return run


def first_row(result):
    assert result.returncode == 0, result.stderr
    count, *word, start = result.stdout.splitlines()[-1].split(" ")
    return int(count), " ".join(word), float(start)


def test_install_checks_itself_and_uninstalls(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    assert "measured correctly" in cli("install-plugin").output
    assert len(list(tmp_path.rglob("plugin_autopreasp/setup.praat"))) == 2
    assert cli("install-plugin", "--uninstall").exit_code == 0
    assert not list(tmp_path.rglob("*.praat"))


@pytest.mark.parametrize(
    ("platform", "folders"),
    [
        ("win32", ["Praat", "AppData/Roaming/Praat"]),
        ("darwin", ["Library/Preferences/Praat Prefs", "Library/Application Support/Praat"]),
    ],
)
def test_folders_of_praat_6_and_7(platform, folders):
    assert preference_folders(platform) == [Path.home() / folder for folder in folders]


def test_every_command_has_its_script():
    short = {f"{measure}{kind}.praat" for measure in ("preaspiration", "vot") for kind in ("", "_folder")}
    scripts = set(re.findall(r'"(\w+\.praat)"', (ROOT / "praat_plugin" / "setup.praat").read_text()))
    assert scripts | short | {"setup.praat"} == {path.name for path in (ROOT / "praat_plugin").glob("*.praat")}


@pytest.mark.parametrize("opening", [OPEN, OPEN.replace("Read from file", "Open long sound file", 1)])
def test_sound_or_long_sound(run, opening, tmp_path, praat_home):
    assert first_row(run(opening + MEASURE + SAVE)) == (3, "pat", pytest.approx(0.45, abs=0.01))
    assert read_textgrid(tmp_path / "saved.TextGrid").tiers[:2] == SPEECH.grid.tiers
    assert not list(praat_home.glob(".autopreasp*"))


def test_times_that_do_not_start_at_zero(run):
    shift = "selectObject: sound\nShift times by: 100\nselectObject: grid\nShift times by: 100\n"
    assert first_row(run(OPEN + shift + MEASURE + SAVE))[2] == pytest.approx(100.45, abs=0.01)


def test_an_edited_sound_is_measured_as_it_is_in_memory(run, tmp_path):
    run(OPEN + 'selectObject: sound\nFormula: "if x > 0.9 then 0 else self * 50 fi"\n' + MEASURE + SAVE)
    statuses = [place.label.split(" ")[0] for place in tier_of(tmp_path / "saved.TextGrid", STATUS).labelled]
    assert statuses == ["present", "unmeasurable", "unmeasurable"]


def test_a_long_sound_in_memory(run):
    lengthen = 'selectObject: sound\nsound = Extract part: 0, 70, "rectangular", 1, "yes"\n'
    assert first_row(run(OPEN + lengthen + MEASURE + SAVE)) == (3, "pat", pytest.approx(0.45, abs=0.01))


def test_vot_and_a_sound_alone(run, tmp_path):
    run(OPEN + 'selectObject: sound\nrunScript: plugin$ + "/vot.praat", "", "", "", "", "default"\n' + SAVE)
    assert [span.label for span in tier_of(tmp_path / "saved.TextGrid", "auto VOT").labelled] == [
        "VOT",
        "VOT",
        "prevoicing",
    ]


def test_text_stays_text(run, tmp_path):
    word = "þá\" 'wav$' exitScript: 1"
    wav = save(tmp_path / "a 'b' ü" / "x y.wav", grid=relabelled(SPEECH.grid, "words", {"pat": word}))
    assert first_row(run(OPEN + MEASURE + SAVE, wav=wav))[1] == word


def test_a_failure_is_a_plain_message(run, praat_home):
    result = run(OPEN + MEASURE.replace('"", ', '"nope", ', 1))
    assert result.returncode != 0
    assert "TextGrid list1: there is no tier 'nope'. Choose one of: 1 'words', 2 'phones'." in result.stderr
    assert not list(praat_home.glob(".autopreasp*"))


def test_a_missing_python_is_a_plain_message(run, praat_home):
    (praat_folder(praat_home) / "plugin_autopreasp" / "python.txt").write_text(str(praat_home / "gone"))
    assert "run: autopreasp install-plugin" in run(OPEN + MEASURE).stderr


def test_a_folder_and_its_report(run, study):
    script = """
runScript: plugin$ + "/preaspiration_folder.praat", study$, "", "list them as failed", "", "", "", "", "default"
runScript: plugin$ + "/report_folder.praat", study$ + "-results"
"""
    assert "2 present, 1 absent" in run(script, study=study).stdout
    assert len(table(study.with_name("study-results"))) == 3
    assert (study.with_name("study-results") / "report.html").exists()


def test_a_folder_must_be_chosen(run):
    script = """runScript: plugin$ + "/report_folder.praat", "(click Browse)"\n"""
    assert "Choose a folder" in run(script).stderr


def test_corrections_made_in_praat_survive_measuring_again(run, study, tmp_path):
    cli("measure", study, "--out", tmp_path / "out")
    flag_all(tmp_path / "out" / "anna" / "list1.TextGrid")
    script = """
sound = Read from file: wav$
grid = Read from file: measured$
Set interval text: 4, 2, "absent"
runScript: plugin$ + "/table.praat"
writeInfoLine: object$ [selected ("Table"), 1, "person"]
"""
    result = run(script + MEASURE + SAVE, measured=tmp_path / "out" / "anna" / "list1.TextGrid")
    assert "changed" in result.stdout.splitlines()
    assert [tier.name for tier in read_textgrid(tmp_path / "saved.TextGrid").tiers] == [
        "words",
        "phones",
        SPANS,
        STATUS,
    ]
    assert tier_of(tmp_path / "saved.TextGrid", STATUS).labelled[0].label == "absent"


def test_an_error_names_the_forms_field_and_leaves_the_users_text_alone(run):
    stderr = run(OPEN + MEASURE.replace('"", "", "", ""', '"", "", "TT", ""')).stderr
    assert 'the field "Consonants"' in stderr and "--" not in stderr
    assert "'(--tier)'" in run(OPEN + MEASURE.replace('"", ', '"(--tier)", ', 1)).stderr


CORRECT_AND_REVIEW = """
Save as comma-separated file: saved$ + ".before"
selectObject: measured
Set interval text: 4, 2, "absent"
Set interval text: 4, 6, "absent"
plusObject: sound
runScript: plugin$ + "/review.praat"
Save as comma-separated file: saved$ + ".after"
"""


def test_a_review_renews_the_table_and_keeps_what_the_tiers_do_not_hold(run, tmp_path):
    wav = save(tmp_path / "list1.wav", grid=relabelled(SPEECH.grid, "words", {"pat": "þátt"}))
    script = """
measured = selected ("TextGrid")
selectObject: selected ("Table")
Append column: "note"
Set string value: 2, "note", "mine"
"""
    script += CORRECT_AND_REVIEW + 'select all\nwriteInfoLine: "Tables: ", numberOfSelected ("Table")\n'
    assert "Tables: 1" in run(OPEN + MEASURE + script, wav=wav).stdout
    before, after = (autopreasp.read_table(tmp_path / f"saved.TextGrid.{when}") for when in ("before", "after"))
    assert after[1:2].equals(before[1:2]) and after["probability"][1] > 0.9
    first = after.iloc[0]
    assert (first["word"], first["file"], first["status"], first["model"]) == ("þátt", "list1", "absent", "")
    assert first["automatic_ms"] == before["duration_ms"][0]


def test_a_review_takes_the_acoustic_measures_again(run, tmp_path):
    script = """
selectObject: sound, grid
runScript: plugin$ + "/measure_preaspiration.praat", "", "", "", "", "", "", "default", "", "", "yes"
measured = selected ("TextGrid")
selectObject: selected ("Table")
"""
    assert run(OPEN + script + CORRECT_AND_REVIEW).returncode == 0
    before, after = (autopreasp.read_table(tmp_path / f"saved.TextGrid.{when}") for when in ("before", "after"))
    assert before["zero_crossings_hz"].notna().tolist() == [True, True, False]
    assert after["zero_crossings_hz"].notna().tolist() == [False, True, False] and after["f0_hz"].notna().all()


@pytest.mark.parametrize("selection", ["sound", "sound, grid"])
def test_a_text_that_is_typed_or_on_a_tier_is_aligned(run, selection):
    text = "Pat, tick, bet." if selection == "sound" else ""
    script = f"""
Remove tier: 2
selectObject: {selection}
runScript: plugin$ + "/measure_preaspiration.praat", "en", "{text}", "", "", "", "", "default", "", "1", "no"
"""
    count, word, start = first_row(run(OPEN + script + SAVE))
    assert (count, word.lower(), start) == (3, "pat", pytest.approx(0.45, abs=0.01))


def test_a_folder_of_recordings_and_texts(run, tmp_path):
    save(tmp_path / "texts" / "x.wav", grid=None).with_suffix(".txt").write_text("pat tick bet")
    script = """
runScript: plugin$ + "/measure_vot_folder.praat", texts$, "", "list them as failed", "en",
... "", "", "", "", "default", "", "", "no"
"""
    assert "3 present" in run(script, texts=tmp_path / "texts").stdout


def test_praat_7_without_trust_says_what_to_add(run):
    if praat_version() < 7000:
        pytest.skip("only Praat 7 asks for trust")
    assert "Use --FULL-TRUST" in run(OPEN + MEASURE, trusted=False).stderr


def test_adapting_and_comparing_need_no_terminal(run, tmp_path):
    save_speaker(tmp_path / "own", 0, words=20, labels=OWN_LABELS)
    script = """
runScript: plugin$ + "/adapt_folder.praat", own$, "truth", "pre-aspiration", "[h]", "", "", "", "default", "no"
runScript: plugin$ + "/evaluate_folder.praat", own$, "truth", "both", "[h]", "+", "", "", own$ + "-model"
"""
    said = run(script, own=tmp_path / "own").stdout
    assert "Adapted a default model on 20 preaspiration tokens" in said and "vot, duration" in said
    assert (tmp_path / "own-evaluation" / "tokens.csv").exists()
    run(script, own=tmp_path / "own")
    assert sorted(path.name for path in tmp_path.glob("own-model*")) == ["own-model", "own-model-2"]


def test_figures(run, study, tmp_path):
    cli("measure", study, "--out", tmp_path / "out")
    script = """
selectObject: selected ("TextGrid"), sound
runScript: plugin$ + "/figure.praat", word$, "0", "0", "0", "5000", "", "yes", "8", out$ + ".svg"
runScript: plugin$ + "/figure_folder.praat", out$, "speaker", "", "no", "16", out$
"""
    assert run(OPEN + MEASURE + script, out=tmp_path / "out", word="tick").returncode == 0
    assert ">tick<" in (tmp_path / "out.svg").read_text(encoding="utf-8") and (tmp_path / "out.pdf").exists()
    wrong = run(OPEN + MEASURE + script, out=tmp_path / "out", word="x").stderr
    assert "TextGrid list1_measured: no token is in the word" in wrong


def test_the_doctor(run):
    said = run('runScript: plugin$ + "/doctor.praat"\n').stdout
    assert re.search(r"Praat +\d", said) and "was measured correctly" in said and "All is well." in said
