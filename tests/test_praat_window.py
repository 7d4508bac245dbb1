"""Clicking through the real Praat. With `--screenshots docs/images` this also renews the manual's pictures."""

import csv
import subprocess
import sys

import pytest
from praat_window import BUTTON_PITCH, praat_on_screen, wait_for
from support import (
    ROOT,
    SPANS,
    SPEECH,
    STATUS,
    cli,
    column,
    flag_all,
    praat_folder,
    praat_version,
    save,
    table,
    tier_of,
)

# The pause hands the windows to the test; afterwards the newest TextGrid is saved for it to read.
OPEN = """
sound = Read from file: example$ + ".wav"
textGrid = Read from file: example$ + ".TextGrid"
Remove tier: 3
selectObject: sound, textGrid
"""
SAVE = """
pauseScript: "Waiting"
selectObject: "TextGrid synthetic_measured"
Save as text file: saved$
plusObject: sound
View & Edit
editor: "TextGrid synthetic_measured"
Zoom: 0.2, 0.72
endeditor
"""
OK = ACCEPT = (-60, -30)
ABSENT, EXCLUDE, BACK = (-125, -30), (-204, -30), (-276, -30)


@pytest.fixture
def on_screen(praat_home, request):
    screenshots = request.config.getoption("--screenshots")
    return lambda script, **strings: praat_on_screen(
        praat_home, script, screenshots and screenshots.absolute(), example=ROOT / "examples" / "synthetic", **strings
    )


def out_of_the_way(screen, title):
    window = screen.window(title)
    screen.do("windowmove", window, 740, 565)
    return window


def trust(screen):
    if praat_version() >= 7000:
        screen.click(screen.window("Trust"), 300, -105)


def test_a_recording_and_its_text_as_getting_started_shows(on_screen, tmp_path):
    saved = tmp_path / "saved.TextGrid"
    with on_screen('sound = Read from file: example$ + ".wav"\n' + SAVE, saved=saved) as screen:
        pause, objects = out_of_the_way(screen, "Pause"), screen.window("Praat Objects")
        screen.do("windowsize", objects, 520, 798, "sleep", 0.5)
        screen.shoot(objects, "praat-objects")
        screen.click(objects, 397, screen.last_button(500, 790) - BUTTON_PITCH)
        form = screen.window("Measure pre-aspiration")
        for y, text in ((60, "en"), (96, "pat tick bet dock")):
            screen.click(form, 380, y)
            screen.do("type", text)
        screen.shoot(form, "praat-form")
        screen.click(form, *OK)
        trust(screen)
        screen.window("Praat Info")
        screen.click(pause, *OK)
        editor = screen.window("TextGrid synthetic_measured")
        screen.click(editor, -12, 93)  # closes the IPA chart
        screen.shoot(editor, "praat-result")
    assert [place.label.split()[0] for place in tier_of(saved, STATUS).labelled] == [
        "present",
        "present",
        "absent",
        "present",
    ]


def test_the_editor_measures_only_the_selection(on_screen, tmp_path):
    saved = tmp_path / "saved.TextGrid"
    with on_screen(OPEN + "View & Edit\neditor: textGrid\nSelect: 1, 1.6\nendeditor\n" + SAVE, saved=saved) as screen:
        pause, editor = out_of_the_way(screen, "Pause"), screen.window("TextGrid synthetic")
        screen.click(editor, 408, 14)
        screen.do("key", "Up", "sleep", 0.2, "key", "Up", "sleep", 0.2, "key", "Return")
        screen.click(screen.window("Measure pre-aspiration"), *OK)
        trust(screen)
        screen.window("Praat Info")
        screen.click(pause, *OK)
        screen.window("TextGrid synthetic_measured")
    (span,) = (span for span in tier_of(saved, SPANS).labelled if span.label == "pre-aspiration")
    assert (span.start, span.end) == pytest.approx((1.25, 1.32), abs=0.01)


def test_back_undoes_a_button_and_no_burst_clears_the_span(on_screen, study, tmp_path):
    out = tmp_path / "results"
    cli("measure", study, "--out", out, "--measure", "vot")
    before = tier_of(out / "anna" / "list1.TextGrid", "auto VOT").labelled
    script = 'runScript: plugin$ + "/review_chosen_folder.praat", out$, "a random sample", "2", "Anna"\n'
    with on_screen(script, out=out) as screen:
        for number, button in ((1, ABSENT), (2, BACK), (1, ACCEPT), (2, ABSENT)):
            screen.click(out_of_the_way(screen, f"Pause: Review: {number} of 2"), *button)
        wait_for(lambda: any(column(table(out), "person")))
    decided = sorted((row["person"], row["status"]) for row in table(out))
    assert decided == [("", "present"), ("accepted", "present"), ("changed", "unmeasurable")]
    assert len(tier_of(out / "anna" / "list1.TextGrid", "auto VOT").labelled) == len(before) - 1


def test_a_blind_sample_is_labelled_and_scored(on_screen, study, tmp_path):
    cli("measure", study, "--out", tmp_path / "out")
    script = 'runScript: plugin$ + "/validate_folder.praat", out$, "Ann", "2"\n'
    with on_screen(script, out=tmp_path / "out") as screen:
        for number, button in ((1, EXCLUDE), (2, BACK), (1, ABSENT), (2, EXCLUDE)):
            screen.click(out_of_the_way(screen, f"Pause: Label: {number} of 2"), *button)
        screen.window("Praat Info")
    assert [each.label for each in tier_of(tmp_path / "out-validation" / "Ann.TextGrid", "manual").labelled] == [
        "absent",
        "exclude",
    ]
    assert "0 are not labelled and 1 were excluded" in (tmp_path / "out-validation" / "validation.txt").read_text()


def test_a_whole_study_keeps_every_correction(on_screen, study, tmp_path):
    out = tmp_path / "results"
    cli("measure", study, "--out", out)
    measured = table(out)
    flag_all(out / "anna" / "list1.TextGrid")
    order = sorted(range(3), key=lambda index: -float(measured[index]["doubt"]))

    with on_screen('runScript: plugin$ + "/review_folder.praat", out$\n', out=out) as screen:
        screen.window("Pause: Review")
        screen.click(screen.window("TextGrid list1"), -12, 93)
        for number, index in enumerate(order, 1):
            pause = out_of_the_way(screen, f"Pause: Review: {number} of 3")
            if index == 0:
                # The view runs from 0.12 s before the span to 0.12 s after it, between these pixels.
                x = round(104 + 0.12 / (float(measured[0]["duration_ms"]) / 1000 + 0.24) * (856 - 104))
                screen.do("mousemove", x, 432, "mousedown", 1, "sleep", 0.3, "mousemove", x + 20, 432, "sleep", 0.3)
                screen.do("mousemove", x + 40, 432, "sleep", 0.3, "mouseup", 1, "sleep", 0.3)
                screen.do("windowmove", pause, 436, 560, "windowsize", screen.window("Praat Objects"), 436, 790)
                screen.shoot("root", "praat-review", crop="960x790+0+0")
            screen.click(pause, *(ABSENT if index == 1 else ACCEPT))
        wait_for(lambda: table(out)[0]["person"])

    assert cli("export", out).exit_code == 0
    corrected = table(out)
    assert column(corrected, "person") == ["changed", "changed", "accepted"]
    assert column(corrected, "status") == ["present", "absent", "absent"]
    assert float(corrected[0]["start"]) - float(measured[0]["start"]) == pytest.approx(0.016, abs=0.005)

    save(study / "bo" / "list1.wav")
    assert cli("measure", study, "--out", out).exit_code == 0
    assert table(out)[:3] == corrected
    assert column(table(out)[3:], "duration_ms") == column(measured, "duration_ms")


HANGING = """
import time
from autopreasp.io import exchange
from autopreasp.study import workers
exchange._PROGRESS_EVERY, run_jobs = -1, workers.run_jobs
workers.run_jobs = lambda jobs, *rest: time.sleep(60 * ("3" in jobs[0].entry.name)) or run_jobs(jobs, *rest)
workers.cores = lambda: 1
"""
WITHOUT_ASR = """
from autopreasp.setup import extras
sys.modules["pocketsphinx"] = None
extras.add_extra = lambda name: name == "asr" and sys.modules.pop("pocketsphinx")
"""


def before_python(home, code):
    """Have the Python that does the plugin's jobs run some code first."""
    (home / "slow").mkdir()
    (home / "slow" / "sitecustomize.py").write_text(
        f"import sys\nif sys.orig_argv[-1].endswith('.job'): exec({code!r})"
    )
    wrapper = home / "python"
    wrapper.write_text(f'#!/bin/sh\nPYTHONPATH="{home / "slow"}" exec "{sys.executable}" "$@"\n', encoding="utf-8")
    wrapper.chmod(0o755)
    (praat_folder(home) / "plugin_autopreasp" / "python.txt").write_text(str(wrapper), encoding="utf-8")


FOLDER = """
nocheck runScript: plugin$ + "/preaspiration_folder.praat", study$, out$, how$, "", "", "", "", "default"
writeFile: out$ + ".ended", numberOfSelected ("Table")
"""


def test_a_folder_shows_its_progress_and_can_be_stopped_and_resumed(on_screen, praat_home, study, tmp_path):
    out, ended = tmp_path / "out", tmp_path / "out.ended"
    for number in range(2, 6):
        save(study / "anna" / f"list{number}.wav", SPEECH.audio.samples[number * 40 :], grid=SPEECH.grid)
    before_python(praat_home, HANGING)
    with on_screen(FOLDER, study=study, out=out, how="list them as failed") as screen:
        window = screen.window("autopreasp progress")
        wait_for(lambda: [p for p in praat_home.glob(".autopreasp-*.progress") if "2 of 5 recordings" in p.read_text()])
        screen.click(window, 196, -22)
        wait_for(ended.exists)
    assert not list(praat_home.glob(".autopreasp-*")) and len(list(out.rglob("*.TextGrid"))) == 2
    assert "(2 unchanged since the last run)" in cli("measure", study, "--out", out).output


def test_a_missing_extra_is_offered_and_the_job_goes_on(on_screen, praat_home, tmp_path):
    out = tmp_path / "out"
    save(tmp_path / "bare" / "x.wav", grid=None).with_suffix(".txt").write_text("pat tick bet")
    before_python(praat_home, WITHOUT_ASR)
    with on_screen(FOLDER, study=tmp_path / "bare", out=out, how="recognise English") as screen:
        screen.click(out_of_the_way(screen, "Add an extra"), *OK)
        wait_for((tmp_path / "out.ended").exists)
    assert column(table(out), "word") == ["pat", "tick", "bet"]


def test_praat_7_asks_for_trust_once_in_a_command_of_several_jobs(praat_home, study, tmp_path):
    if praat_version() < 7000:
        pytest.skip("only Praat 7 asks for trust")
    cli("measure", study, "--out", tmp_path / "out")
    flag_all(tmp_path / "out" / "anna" / "list1.TextGrid")
    script = 'runScript: plugin$ + "/review_folder.praat", out$\n'
    with praat_on_screen(praat_home, script, trusted=False, out=tmp_path / "out") as screen:
        trust(screen)
        for number in (1, 2, 3):
            screen.click(out_of_the_way(screen, f"Review: {number} of 3"), *ACCEPT)
        screen.window("Praat Info")
    assert column(table(tmp_path / "out"), "person") == ["accepted"] * 3


def test_the_worked_study_from_text_to_paragraph(on_screen, tmp_path):
    def go_on():
        command = [sys.executable, ROOT / "examples" / "worked_study.py", tmp_path]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    out = tmp_path / "results"
    assert "Label a blind sample" in go_on() and len(table(out)) == 24
    assert {row["status"] for row in table(out)} == {"present", "absent"} and all(column(table(out), "f0_hz"))
    script = """
runScript: plugin$ + "/review_chosen_folder.praat", out$, "a random sample", "2", ""
runScript: plugin$ + "/validate_folder.praat", out$, "Labeller", "6"
writeFile: out$ + ".ended", ""
"""
    with (tmp_path / "results-validation" / "key.csv").open(encoding="utf-8") as file:
        buttons = [EXCLUDE if row["measure"] == "vot" else ABSENT for row in csv.DictReader(file)]
    with on_screen(script, out=out) as screen:
        for number in (1, 2):
            screen.click(out_of_the_way(screen, f"Pause: Review: {number} of 2"), *ACCEPT)
        for number, button in enumerate(buttons, 1):
            screen.click(out_of_the_way(screen, f"Pause: Label: {number} of 6"), *button)
        wait_for((tmp_path / "results.ended").exists)
    paragraph = go_on()
    assert "was sought in 12 tokens" in paragraph and f"of {buttons.count(ABSENT)} tokens" in paragraph
    assert column(table(out), "person").count("accepted") == 2
    assert all((tmp_path / name).read_bytes().startswith(b"%PDF") for name in ("token.pdf", "distributions.pdf"))
