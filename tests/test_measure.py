"""`autopreasp.measure` with the default model."""

import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid as praatio
from support import ROOT, SPANS, SPEECH, STATUS, WORDS, save, with_tier

import autopreasp
from autopreasp import InputError
from autopreasp.corpus.synthetic import Syllable, synthesise
from autopreasp.detectors.chain import Link, posteriors
from autopreasp.io.textgrid import read_textgrid
from autopreasp.records import Grid, Interval, Tier

SAMPLES, GRID = SPEECH.audio.samples, SPEECH.grid


def measured(samples=SAMPLES, grid=GRID, **options):
    return autopreasp.measure(samples, grid, rate=16_000, **options).to_dataframe()


def windows(*spans):
    return Grid(0, GRID.end, (Tier.filled("w", 0, GRID.end, [Interval(*span, "x") for span in spans]),))


def test_the_example_is_what_its_script_makes(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples" / "make_example.py", tmp_path], check=True)
    assert read_textgrid(tmp_path / "synthetic.TextGrid") == read_textgrid(ROOT / "examples" / "synthetic.TextGrid")
    made, kept = (parselmouth.Sound(str(folder / "synthetic.wav")).values for folder in (tmp_path, ROOT / "examples"))
    np.testing.assert_allclose(made, kept, atol=1e-4)


@pytest.mark.parametrize("pitch", [105, 190, 300])
def test_known_landmarks_are_found_at_any_pitch(pitch):
    speech = synthesise([*WORDS, Syllable("dock", ("D", "AA", "K"), vot=0.015, preaspiration=0.3)], pitch=pitch)
    rows = measured(speech.audio.samples, speech.grid, measure=["vot", "preaspiration"])
    before, after = rows[rows["measure"] == "preaspiration"], rows[rows["measure"] == "vot"]
    assert before["status"].tolist() == ["present", "present", "absent", "present"]
    assert before["duration_ms"].tolist() == pytest.approx([45, 70, 0, 300], abs=10)
    assert before["closure_ms"].tolist() == pytest.approx([100] * 4, abs=10)
    assert after["duration_ms"].tolist() == pytest.approx([60, 75, -80, 15], abs=15)
    present = rows[rows["status"] == "present"]
    assert present["duration_ms"].between(present["duration_low_ms"], present["duration_high_ms"]).all()


def test_breathy_voice_alone_is_absent_and_keeps_its_duration():
    speech = synthesise([Syllable("pat", ("P", "AE", "T"), breathy=0.05, preaspiration=0)])
    row = measured(speech.audio.samples, speech.grid).iloc[0]
    assert (row["status"], row["reason"], row["duration_ms"]) == ("absent", "breathy only", 0)
    assert row["total_ms"] == row["breathy_ms"] == pytest.approx(45, abs=20)


def test_every_kind_of_input_gives_the_same_rows(tmp_path):
    wav = save(tmp_path / "x.wav", subtype="FLOAT")
    grid = str(wav.with_suffix(".TextGrid"))
    inputs = [
        (wav,),
        (parselmouth.Sound(str(wav)), parselmouth.read(grid)),
        ((SAMPLES, 16_000), praatio.openTextgrid(grid, includeEmptyIntervals=False)),
        ((np.vstack([SAMPLES, SAMPLES]) * 2**31).astype(np.int32).T, grid),
    ]
    results = [autopreasp.measure(*pair, rate=16_000 if index == 3 else None) for index, pair in enumerate(inputs)]
    for result in results:
        assert result.to_dataframe()["start"].tolist() == pytest.approx(measured()["start"].tolist(), abs=2e-4)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["x.TextGrid", "x.wav"]
    assert results[2].to_textgrid().tierNames == ("words", "phones", SPANS, STATUS)
    legend = results[0].plot(0).axes[0].get_legend().get_texts()
    assert [text.get_text().split()[0] for text in legend] == ["breathy", "pre-aspiration", "closure"]


@pytest.mark.parametrize("error", [-0.06, 0.06])
def test_an_aligners_boundaries_are_only_hints(error):
    off = with_tier(GRID, "phones", lambda phones: [Interval(p.start + error, p.end + error, p.label) for p in phones])
    assert measured(grid=off)["duration_ms"].tolist() == pytest.approx(measured()["duration_ms"].tolist(), abs=1)


def test_preaspiration_may_be_given_an_interval_of_its_own():
    def split(phones):
        stop = phones[2]
        return [*phones[:2], Interval(stop.start, stop.start + 0.05, "HH"), stop._replace(start=stop.start + 0.05)]

    row = measured(grid=with_tier(GRID, "phones", split)).iloc[0]
    assert (row["previous"], row["duration_ms"]) == ("AE", pytest.approx(45, abs=6))


def test_a_medial_stop_has_one_burst_for_both_measures():
    first, second = synthesise(WORDS[:1]).audio, synthesise(WORDS[1:2]).audio
    samples = np.concatenate([first.between(0, 0.57).samples, second.between(0.23, 0.5).samples, SAMPLES[:3000]])
    phones = Tier.filled(
        "phones", 0, 1, [Interval(0.31, 0.45, "AE"), Interval(0.45, 0.66, "T"), Interval(0.66, 0.8, "IH")]
    )
    before, after = measured(samples, Grid(0, 1, (phones,)), measure="preaspiration,vot").itertuples()
    assert before.release == after.start == pytest.approx(0.59, abs=0.003)


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros_like(SAMPLES),
        np.full_like(SAMPLES, 0.3),
        np.full_like(SAMPLES, np.nan),
        np.random.default_rng(0).normal(0, 0.1, len(SAMPLES)),
        np.sin(np.arange(len(SAMPLES)) / 9),
    ],
    ids=["silence", "offset", "nan", "noise", "tone"],
)
def test_no_speech_gives_no_number(samples):
    rows = measured(samples, measure="preaspiration,vot")
    assert set(rows["status"]) == {"unmeasurable"}
    assert rows["duration_ms"].isna().all()
    assert all(rows["reason"])


def test_a_token_past_the_end_of_the_sound_keeps_its_row():
    rows = measured(SAMPLES[: round(1.9 * 16_000)])
    assert rows["status"].tolist() == ["present", "present", "unmeasurable"]
    assert "outside the recording" in rows["reason"][2]


def test_a_textgrid_far_longer_than_its_sound_is_refused():
    with pytest.raises(InputError, match="far beyond"):
        measured(SAMPLES[:8000])


def test_windows():
    rows = measured(grid=windows((0, 0.004), (0.35, 0.6), (1.1, 1.29), (GRID.end - 0.1, GRID.end)), windows="w")
    assert rows["status"].tolist() == ["unmeasurable", "present", "unmeasurable", "unmeasurable"]
    assert rows["duration_ms"][1] == pytest.approx(45, abs=6)


def test_two_tokens_cannot_claim_one_preaspiration():
    edges = (0.31, 0.4, 0.44, 0.47, 0.66)
    phones = Tier.filled("phones", 0, GRID.end, map(Interval, edges, edges[1:], ("AE", "T", "AE", "T")))
    assert measured(grid=Grid(0, GRID.end, (phones,)))["status"].tolist() == ["unmeasurable", "present"]


def test_a_sound_cut_out_with_its_times_is_put_back_on_them():
    moved = [
        Tier.filled(t.name, 10, 10 + t.end, [Interval(i.start + 10, i.end + 10, i.label) for i in t.labelled])
        for t in GRID.tiers
    ]
    rows = measured(grid=Grid(10, 10 + GRID.end, tuple(moved)))
    assert rows["start"].tolist() == pytest.approx((measured()["start"] + 10).tolist(), abs=2e-4)


def test_overlapping_speakers_are_each_read_from_their_own_channel():
    other = synthesise([replace(WORDS[0], preaspiration=0.12)], pitch=110)
    right = np.zeros_like(SAMPLES)
    right[16_000 : 16_000 + len(other.audio.samples)] = other.audio.samples
    later = [Interval(i.start + 1, i.end + 1, i.label) for i in other.grid.tiers[1].labelled]
    tiers = replace(GRID.tiers[1], name="A - phones"), Tier.filled("B - phones", 0, GRID.end, later)
    rows = measured(np.column_stack([SAMPLES, 0.1 * right]), replace(GRID, tiers=tiers))
    assert rows["speaker"].tolist() == ["A", "A", "B", "A"]
    assert rows["duration_ms"].tolist() == pytest.approx([45, 70, 120, 0], abs=10)


def test_scanning_finds_each_stop_once_in_a_long_recording():
    rows = measured(np.tile(SAMPLES, 12), None, scan=True)
    assert rows[rows["status"] == "present"]["duration_ms"].tolist() == pytest.approx([45, 70] * 12, abs=8)


def test_measuring_imports_no_heavy_library():
    code = "import sys, autopreasp; autopreasp.measure('examples/synthetic.wav'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert not {"torch", "pandas", "scipy", "sklearn", "matplotlib"} & set(loaded.split())


@given(st.integers(0, 10_000), st.integers(1, 3))
def test_the_decoder_agrees_with_trying_every_placement(seed, shortest):
    scores, inside = np.random.default_rng(seed).normal(0, 3, (2, 3, 10))
    expected = np.zeros((3, 10))
    for a, b, c in combinations(range(10), 3):
        if min(b - a, c - b) >= shortest:
            total = scores[[0, 1, 2], [a, b, c]].sum() + inside[1, a:b].sum() + inside[2, b:c].sum()
            expected[[0, 1, 2], [a, b, c]] += np.exp(total)
    found = posteriors([Link(scores[k], shortest, inside[k]) for k in range(3)])
    np.testing.assert_allclose(found, expected / expected.sum(axis=1, keepdims=True), atol=1e-9)
