"""What a person does on the tiers is exported, and never lost."""

import shutil
from dataclasses import replace

import pytest
from support import (
    SPANS,
    SPEECH,
    STATUS,
    cli,
    column,
    edit,
    flag_all,
    move_first_onset,
    relabelled,
    table,
    tier_of,
)

import autopreasp
from autopreasp.io.textgrid import read_textgrid, write_textgrid
from autopreasp.records import Interval, Tier


@pytest.fixture
def out(study, tmp_path):
    cli("measure", study, "--out", tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def result(out):
    return out / "anna" / "list1.TextGrid"


def first_status(change):
    return lambda path: edit(
        path, STATUS, lambda places: [places[0]._replace(label=change(places[0].label)), *places[1:]]
    )


def accept(path):
    flag_all(path)
    first_status(lambda label: label.replace(" (review)", ""))(path)


def add_preaspiration(path):
    edit(path, SPANS, lambda spans: [*spans[:-1], Interval(spans[-1].start - 0.02, spans[-1].start, "pre"), spans[-1]])


CORRECTIONS = {
    "moved": (move_first_onset, 0, "present", "changed"),
    "accepted": (accept, 0, "present", "accepted"),
    "typed absent": (first_status(lambda label: label.replace("present", "Absent")), 0, "absent", "changed"),
    "typed unmeasurable": (first_status(lambda _: "unmeasurable: cough"), 0, "unmeasurable", "changed"),
    "noted": (first_status(lambda label: label + " ask Míša"), 0, "present", ""),
    "erased": (lambda path: edit(path, SPANS, lambda spans: [spans[0], *spans[2:]]), 0, "absent", "changed"),
    "added": (add_preaspiration, 2, "present", "changed"),
    "loose": (lambda path: edit(path, SPANS, lambda spans: [Interval(0, 0.1, "cough"), *spans]), 0, "present", ""),
}


@pytest.mark.parametrize(("correct", "row", "status", "person"), CORRECTIONS.values(), ids=CORRECTIONS)
def test_a_correction_is_exported_and_survives_every_way_of_measuring_again(
    study, out, result, correct, row, status, person
):
    correct(result)
    spans, place = tier_of(result, SPANS), tier_of(result, STATUS).labelled[row]
    assert cli("export", out).exit_code == 0
    exported = table(out)[row]
    assert (exported["status"], exported["person"]) == (status, person)

    elsewhere = study.with_name("elsewhere")
    shutil.copytree(study, elsewhere)
    shutil.copy(result, elsewhere / "anna")
    for inputs, folder in ((study, out), (elsewhere, out.with_name("out2"))):
        assert cli("measure", inputs, "--out", folder).exit_code == 0
        grid = read_textgrid(folder / "anna" / "list1.TextGrid")
        assert (len(grid.tiers), tier_of(grid, SPANS), tier_of(grid, STATUS).labelled[row]) == (4, spans, place)
        assert [table(folder)[row][c] for c in ("status", "person", "duration_ms")] == [
            status,
            person,
            exported["duration_ms"],
        ]


def test_export_without_corrections_gives_the_same_table(out, result):
    before = table(out)
    write_textgrid(read_textgrid(result), result)
    cli("export", out)
    assert table(out) == before


def test_a_moved_boundary_changes_the_duration_and_drops_the_models_interval(out, result):
    before = table(out)[0]
    move_first_onset(result)
    after = autopreasp.export(out).rows[0]
    assert (after["duration_ms"], after["duration_low_ms"]) == (pytest.approx(float(before["duration_ms"]) - 10), None)


def test_corrections_survive_another_model_another_measure_and_a_new_alignment(study, out, result):
    move_first_onset(result)
    moved = tier_of(result, SPANS).labelled[1]
    edit(
        study / "anna" / "list1.TextGrid",
        "phones",
        lambda ps: [Interval(p.start + 0.02, p.end + 0.02, p.label) for p in ps],
    )
    for options in (["--model", "structured"], ["--measure", "vot"], ["--words", "tick"], []):
        assert cli("measure", study, "--out", out, *options).exit_code == 0
        assert moved in tier_of(result, SPANS).labelled
    assert [(row["measure"], row["person"]) for row in table(out)[:2]] == [("vot", ""), ("preaspiration", "changed")]
    assert all(row["model"] or row["person"] for row in table(out))
    assert len(table(out)) == 6


@pytest.mark.parametrize("with_results", [True, False])
def test_a_copied_study_is_the_same_study(study, out, result, tmp_path_factory, with_results):
    move_first_onset(result)
    copy = shutil.copytree(study.parent, tmp_path_factory.mktemp("copy") / "all")
    out = copy / "out" if with_results else out
    cli("measure", copy / "study", "--out", out)
    assert column(table(out), "person") == ["changed", "", ""]


def test_a_moved_study_keeps_its_corrections(study, out, result):
    move_first_onset(result)
    cli("measure", study.rename(study.with_name("moved")), "--out", out)
    assert column(table(out), "person") == ["changed", "", ""]


def test_tiers_edited_in_the_result_are_kept_and_a_conflict_is_refused(study, out, result):
    grid = relabelled(read_textgrid(result), "words", {"pat": "Pat"})
    write_textgrid(
        replace(grid, tiers=(*grid.tiers, Tier.filled("notes", 0, grid.end, [Interval(0, 1, "hm")]))), result
    )
    cli("measure", study, "--out", out)
    assert [tier.name for tier in read_textgrid(result).tiers] == ["words", "phones", "notes", SPANS, STATUS]
    assert table(out)[0]["word"] == "Pat"
    write_textgrid(relabelled(SPEECH.grid, "words", {"pat": "pad"}), study / "anna" / "list1.TextGrid")
    assert "differ in tier 'words'" in cli("measure", study, "--out", out).stderr
    assert tier_of(result, "words").labelled[0].label == "Pat"


def test_a_users_own_tier_named_vot_is_left_alone():
    own = Tier.filled("VOT", 0, SPEECH.grid.end, [Interval(0.25, 0.3, "VOT")])
    grid = replace(SPEECH.grid, tiers=(*SPEECH.grid.tiers, own))
    assert autopreasp.measure((SPEECH.audio.samples, 16_000), grid, measure="vot").grid.tiers[:3] == grid.tiers


def test_in_place_keeps_backups_and_corrections(study):
    path = study / "anna" / "list1.TextGrid"
    original = path.read_bytes()
    cli("measure", study, "--in-place")
    move_first_onset(path)
    cli("measure", study, "--in-place", "--measure", "preaspiration,vot")
    assert autopreasp.measure_files(study, in_place=True, measure="preaspiration,vot").unchanged == 1
    assert path.with_name("list1.TextGrid.bak").read_bytes() == original
    assert len(list(study.rglob("*.bak*"))) == 2
    assert len(read_textgrid(path).tiers) == 6
    assert [row["person"] for row in autopreasp.export(study).rows].count("changed") == 1


def test_export_reads_textgrids_that_praat_saved_anywhere(result, tmp_path):
    (tmp_path / "saved").mkdir()
    shutil.copy(result, tmp_path / "saved" / "mine.TextGrid")
    assert [row["word"] for row in autopreasp.export(tmp_path / "saved").rows] == ["pat", "tick", "bet"]


def test_export_says_when_the_tiers_are_gone(out, result):
    write_textgrid(SPEECH.grid, result)
    exported = cli("export", out)
    assert (exported.exit_code, "no longer has the tiers" in exported.stderr) == (1, True)
