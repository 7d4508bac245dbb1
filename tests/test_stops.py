"""The whole stop: its closure, its voicing and its sign, on made-up stops and on speech that the model never heard."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from scoring import language_scores
from support import SPEECH, WORDS, cli, edit, relabelled, save, table, tier_of

import autopreasp
from autopreasp.corpus.synthetic import Syllable, synthesise
from autopreasp.detectors.chain import Estimate
from autopreasp.detectors.default import closure, verdict
from autopreasp.detectors.default.calibration import Calibration
from autopreasp.detectors.default.decoding import Decoding
from autopreasp.detectors.default.outputs import Output
from autopreasp.detectors.default.stop import Decoded
from autopreasp.records import Grid, Interval, Tier, Token


def scores_with(voice):
    """A character for each 10 ms, `v` where there is voice."""
    scores = np.zeros((len(Output), 10 * len(voice) + 1))
    scores[Output.VOICE, :-1] = np.repeat([6 if sign == "v" else -6 for sign in voice], 10)
    return scores


@pytest.mark.parametrize(
    ("voice", "start", "share", "shape"),
    [
        ("..........", None, 0, "none"),
        ("vvvv......", None, 0.4, "bleed"),
        ("vvvvvv....", 0, 0.6, "bleed"),
        ("vvvvvvvvvv", 0, 1, "full"),
        (".......vvv", 70, 0.3, "lead"),
        ("...vvv....", 30, 0.3, "hump"),
        ("v......vvv", 70, 0.4, "trough"),
        ("vvvv...vvv", 0, 0.7, "trough"),
    ],
)
def test_the_sign_follows_abramson_and_whalen(voice, start, share, shape):
    found = closure.in_closure(scores_with(voice), 0, 100, Decoding())
    assert (found.start, found.share, found.shape) == (
        pytest.approx(start, abs=1),
        pytest.approx(share, abs=0.02),
        shape,
    )


@pytest.mark.parametrize(
    ("closure_db", "floor_db", "voiced"),
    [(np.full(100, -5), -50, True), (np.linspace(-5, -45, 100), -50, False), (np.full(100, -8), -8, False)],
    ids=["voice", "echo", "hum"],
)
def test_the_level_settles_a_closure_that_the_network_is_unsure_of(closure_db, floor_db, voiced):
    levels = np.concatenate([np.full(50, floor_db), np.zeros(50), closure_db])
    found = closure.in_closure(np.full((len(Output), 200), 0.3), 100, 200, Decoding(), levels)
    assert (found.start is not None) == voiced


def test_half_a_voiced_closure_is_doubtful_and_a_whole_one_is_not():
    half, whole = (closure.in_closure(scores_with(voice), 0, 100, Decoding()) for voice in ("vvvvv.....", "v" * 10))
    assert half.doubt > 0.4 and whole.doubt < 0.01


@pytest.mark.parametrize(
    ("case", "vot"),
    [("03-prevoicing-low-voice", -140), ("04-prevoicing-fades", -200), ("05-voiced-through-closure", -150)],
)
def test_voiced_stops_are_negative(corpora, case, vot):
    (row,) = autopreasp.measure(corpora.parent / "cases" / case / "a.wav", measure="vot").rows
    assert row["duration_ms"] == pytest.approx(vot, abs=12)
    assert row["lag_ms"] == pytest.approx(16, abs=8)


def medial_stop(label="T"):
    """A vowel, 130 ms of closure, and 75 ms of aspiration."""
    first = synthesise([Syllable("pat", ("P", "AE", "T"), breathy=0, preaspiration=0, closure=0.15)]).audio
    samples = np.concatenate([first.between(0, 0.53).samples, synthesise(WORDS[1:2]).audio.between(0.23, 0.5).samples])
    phones = [Interval(0.31, 0.42, "AE"), Interval(0.42, 0.62, label), Interval(0.62, 0.75, "IH")]
    return samples, Grid(0, 0.8, (Tier.filled("phones", 0, 0.8, phones),))


def test_a_stop_has_one_closure_and_one_burst_for_both_measures():
    before, after = autopreasp.measure(*medial_stop(), rate=16_000, measure="preaspiration,vot").rows
    assert before["closure_ms"] == after["closure_ms"] == pytest.approx(130, abs=8)
    assert (after["duration_ms"], after["realisation"]) == (after["lag_ms"], "full")
    assert after["lag_ms"] == pytest.approx(75, abs=6) and after["voiced_percent"] < 35


def test_the_label_does_not_decide_the_sign():
    voiceless, voiced = (autopreasp.measure(*medial_stop(label), rate=16_000, measure="vot").rows[0] for label in "TD")
    assert voiceless["duration_ms"] == voiced["duration_ms"] > 0
    prevoiced = autopreasp.measure(
        SPEECH.audio.samples, relabelled(SPEECH.grid, "phones", {"B": "P"}), rate=16_000, measure="vot"
    )
    assert prevoiced.rows[2]["duration_ms"] == pytest.approx(-80, abs=10)


def test_the_tiers_show_the_closure_and_a_person_can_move_its_voicing(tmp_path):
    samples, grid = medial_stop()
    out, result = tmp_path / "out", tmp_path / "out" / "x.TextGrid"
    cli("measure", save(tmp_path / "in" / "x.wav", samples, grid=grid), "--out", out, "--measure", "vot")
    *parts, vot = tier_of(result, "auto VOT").labelled
    assert (parts[-1].label, parts[-1].end, vot.label) == ("voiceless closure", vot.start, "VOT")
    start, middle = parts[0].start, parts[0].start + (vot.start - parts[0].start) / 4
    edit(
        result,
        "auto VOT",
        lambda _: [Interval(start, middle, "voiced closure"), Interval(middle, vot.start, "voiceless closure"), vot],
    )
    before = table(out)[0]
    row = autopreasp.export(out).rows[0]
    assert (row["person"], row["voiced_percent"]) == ("changed", 25)
    assert [row[name] for name in ("closure_ms", "duration_ms")] == [
        float(before[name]) for name in ("closure_ms", "duration_ms")
    ]


def test_a_glottal_gap_before_the_next_word_is_no_vot(corpora, tmp_path):
    rows = autopreasp.measure_files(corpora / "accents" / "american", tmp_path, measure="vot").to_dataframe()
    snake = rows.query("word == 'snake' and phone == 'K'")  # "...snake and a big toy frog"
    gaps = rows["reason"].str.contains("glottal gap")
    assert gaps[snake.index].sum() >= 3 and (snake["duration_ms"] > 115).sum() == 0
    assert set(rows[gaps]["position"]) == {"final"}
    assert rows.query("status == 'present'")["review"].mean() < 0.25


def test_the_noise_after_a_liquid_is_told_from_preaspiration():
    def with_l(phones):
        vowel = phones[1]
        return [phones[0], vowel._replace(end=vowel.middle), Interval(vowel.middle, vowel.end, "L"), *phones[2:]]

    tier = Tier.filled("phones", 0, SPEECH.grid.end, with_l(SPEECH.grid.tiers[1].labelled))
    rows = autopreasp.measure(SPEECH.audio.samples, replace(SPEECH.grid, tiers=(tier,)), rate=16_000).rows
    assert [row["realisation"] for row in rows] == ["devoiced sonorant", "pre-aspiration", ""]


def test_scanning_passes_over_music_and_not_the_speech_after_it():
    chord = sum(np.sin(2 * np.pi * 196 * step * np.arange(4000) / 16_000) / step for step in (1, 1.5, 2, 3, 4, 4.5, 6))
    click = np.random.default_rng(0).normal(size=400) * np.geomspace(0.5, 0.05, 400)
    music = 0.1 * np.tile(np.concatenate([np.zeros(1200), click, chord]), 15)
    sound = np.concatenate([music, np.zeros(32_000), SPEECH.audio.samples])
    together, alone = (
        autopreasp.measure(samples, rate=16_000, scan=True, measure="preaspiration,vot").rows
        for samples in (sound, SPEECH.audio.samples)
    )
    assert len(together) == len(alone) > 3


@pytest.fixture(scope="module")
def languages(corpora, tmp_path_factory):
    return autopreasp.measure_files(corpora / "languages", tmp_path_factory.mktemp("out"), measure="preaspiration,vot")


def test_signs_and_flags_in_28_languages(languages):
    scores = language_scores(languages.rows)
    assert min(figures["right%"] for figures in scores.values()) > 90
    everything = scores["all"]
    assert everything["flagged%"] < 20 and everything["wrong, unflagged%"] < min(1.6, everything["wrong%"] * 0.6)


def test_a_flag_comes_with_its_reason_and_its_probability(languages):
    rows = languages.to_dataframe()
    assert (rows["review"] == (rows["review_reason"] != "")).all()
    assert rows.query("doubt > 0.17")["review"].all() and rows.query("doubt < 0.17")["review"].mean() < 0.05


def test_closures_start_where_people_put_them_and_intervals_are_narrow(corpora, languages):
    rows = languages.to_dataframe().query("measure == 'vot' and status == 'present'")
    with (corpora / "languages" / "expected.csv").open(encoding="utf-8") as file:
        stops = [stop for stop in csv.DictReader(file) if stop["group"] == "voiced, between vowels"]
    errors = []
    for stop in stops:
        own = rows[
            rows["file"].str.contains(stop["file"]) & rows["phone_start"].sub(float(stop["onset"])).abs().lt(1e-3)
        ]
        errors += (own["end"] - float(stop["onset"])).abs().tolist()
    assert len(errors) > 60 and np.median(errors) < 0.015
    widths = (rows["duration_high_ms"] - rows["duration_low_ms"])[rows["duration_ms"] > 0]
    assert 4 < widths.median() < 15


def decoded_stop(*, closure_ms=70, burst=1.0, onset=1.0, lag_ms=10, voiced=True, creak=0.0):
    places = {Output.CLOSURE: 100, Output.BURST: 100 + closure_ms, Output.VOICING: 100 + closure_ms + lag_ms}
    places |= {Output.PREVOICING: 100} if voiced else {}
    return Decoded(
        0.0,
        {landmark: Estimate(time - 2, time, time + 2) for landmark, time in places.items()},
        dict.fromkeys(places, 1.0) | {Output.BURST: burst, Output.CLOSURE: onset},
        misfit=dict.fromkeys(places, 0.0),
        voicing=closure.Voicing(100 if voiced else None, 0, 100, float(voiced), "full" if voiced else "none"),
        creak=creak,
    )


@pytest.mark.parametrize(
    ("heard", "realisation"),
    [
        ({}, "full"),
        ({"burst": 0.45}, "full"),
        ({"closure_ms": 18}, "no closure"),
        ({"burst": 0.3, "onset": 0.3}, "no closure"),
        ({"voiced": False, "burst": 0.01}, "unreleased"),
        ({"voiced": False, "burst": 0.01, "creak": 0.9}, "glottal"),
        ({"voiced": False, "creak": 0.9}, "glottal"),
        ({"voiced": False, "creak": 0.9, "lag_ms": 60}, "full"),
    ],
)
def test_only_a_full_stop_has_a_vot(heard, realisation):
    token = Token(("vot",), Interval(0.1, 0.2), after_sonorant=True, before_vowel=True, position="final")
    finding = verdict.vot(token, decoded_stop(**heard), Decoding(), Calibration()).finding
    assert (finding.realisation, finding.status == "present") == (realisation, realisation == "full")


@pytest.mark.parametrize(
    ("sound", "realisation"),
    [("cantonese/cantonese1", "glottal"), ("american/english106", "full")],
    ids=["creak in its place", "a burst, and then a creaky vowel"],
)
def test_a_glottal_stop_in_real_speech(corpora, sound, realisation):
    (row,) = autopreasp.measure(corpora / "accents" / f"{sound}.flac", measure="vot", words="need").rows
    assert row["realisation"] == realisation
