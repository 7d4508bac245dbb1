"""Blind validation: the sample hides the model's boundaries, and people's labels are scored on the right tokens."""

import shutil

import numpy as np
import pytest
import soundfile
from support import SPEECH, cli, edit, move_first_onset, save

import autopreasp
from autopreasp.evaluation.blind.sample import SLOT
from autopreasp.io.table import read_rows
from autopreasp.io.textgrid import read_textgrid
from autopreasp.records import Interval


@pytest.fixture
def results(tmp_path):
    for index, speaker in enumerate(("anna", "bo", "cai")):
        hiss = np.random.default_rng(index).normal(0, 2e-4, len(SPEECH.audio.samples))
        save(tmp_path / "in" / speaker / "list.wav", SPEECH.audio.samples + hiss)
    cli("measure", tmp_path / "in", "--out", tmp_path / "out", "--measure", "preaspiration,vot")
    return tmp_path / "out"


def label(folder, name, longer=0.0):
    """As the model did, but with each span longer by so many seconds."""
    intervals = []
    for index, row in enumerate(read_rows(folder / "key.csv")):
        shift = (index + 0.5) * SLOT - (row["phone_start"] + row["phone_end"]) / 2
        first, last = sorted((row["start"] + shift, row["end"] + shift))
        text = "pre" if row["measure"] != "vot" else "VOT" if row["duration_ms"] > 0 else "prevoicing"
        intervals.append(
            Interval(first - longer, last, text) if last > first else Interval(first, last + 0.1, "absent")
        )
    edit(folder / f"{name}.TextGrid", "manual", lambda _: intervals)


def test_the_sample_is_seeded_spread_and_blind(results, tmp_path):
    folder = autopreasp.draw_sample(results, "Ása", size=9)
    key = autopreasp.read_table(folder / "key.csv")
    assert key["speaker"].value_counts().tolist() == [3, 3, 3]
    for seed in (0, 1):
        other = autopreasp.draw_sample(results, "Ása", size=9, seed=seed, folder=tmp_path / str(seed))
        assert autopreasp.read_table(other / "key.csv").equals(key) == (seed == 0)
    tiers = read_textgrid(folder / "Ása.TextGrid").tiers
    assert {interval.end / SLOT for tier in tiers for interval in tier.intervals} == set(range(1, 10))
    # Each slot holds the very sound, with the consonant in its middle.
    sound, rate = soundfile.read(folder / "sample.wav")
    middle = (key["phone_start"][4] + key["phone_end"][4]) / 2
    own = sound[round((4.5 * SLOT - 0.15) * rate) :: 2][:4800]
    assert np.corrcoef(own, SPEECH.audio.between(middle - 0.15, middle + 0.2).samples[:4800])[0, 1] > 0.95


def test_two_people_are_compared_with_the_model_and_each_other(results):
    move_first_onset(results / "anna" / "list.TextGrid")  # a correction is no automatic value
    folder = autopreasp.draw_sample(results, "Ann, Ben")
    assert {row["person"] for row in read_rows(folder / "key.csv")} == {""}
    label(folder, "Ann")
    label(folder, "Ben", longer=0.012)
    assert cli("validate", "draw", results, "--labellers", "Ann", "--size", 3).exit_code == 0  # her work stays
    validation = autopreasp.score_sample(results)
    for measure in ("preaspiration", "vot"):
        assert validation.with_model["Ann"].figures(measure)["start_error_ms"] == pytest.approx(0, abs=0.01)
        assert validation.with_model["Ben"].figures(measure)["mean_error_ms"] == pytest.approx(12, abs=0.01)
        assert validation.between["Ann", "Ben"].figures(measure)["within_10ms"] == 0
    assert "We inspected 1 of them and corrected 1" in validation.paragraph
    assert (
        "on presence in 9 of 9 tokens, and within 10 ms in 100% (95% interval 100 to 100) of 6" in validation.paragraph
    )
    assert validation.paragraph in (folder / "validation.txt").read_text(encoding="utf-8")


def test_a_label_that_is_not_understood_is_named_and_the_other_person_is_scored(results):
    folder = autopreasp.draw_sample(results, "Ann", size=6)
    assert "No token is labelled" in cli("validate", "score", results).output
    label(folder, "Ann")
    shutil.copy(folder / "Ann.TextGrid", folder / "Ben.TextGrid")
    edit(folder / "Ben.TextGrid", "manual", lambda own: [own[0], own[1]._replace(label="hmm")])
    done = cli("validate", "score", results)
    assert done.exit_code == 1 and "Ben.TextGrid: the labels of token 2" in done.output and "Ann's" in done.stdout
    assert "Name who will label" in cli("validate", "draw", results, "--labellers", "../x").output
