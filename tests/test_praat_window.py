"""Clicking through the real Praat. With `--screenshots docs/images` this also renews the manual's pictures."""

import pytest
from praat_window import praat_on_screen, wait_for
from support import ROOT, SPANS, STATUS, cli, column, flag_all, save, table, tier_of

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


def test_clicking_measure_gives_new_tiers(on_screen, tmp_path):
    saved = tmp_path / "saved.TextGrid"
    with on_screen(OPEN + SAVE, saved=saved) as screen:
        pause, objects = out_of_the_way(screen, "Pause"), screen.window("Praat Objects")
        screen.shoot(objects, "praat-objects", crop="520x370+0+0")
        screen.click(objects, 397, 271)
        form = screen.window("Measure pre-aspiration")
        screen.shoot(form, "praat-form")
        screen.click(form, *OK)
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
        screen.do("mousemove", 500, 294, "sleep", 0.3, "click", 1)
        screen.click(screen.window("Measure pre-aspiration in the selection"), *OK)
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
