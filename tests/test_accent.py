"""Accent classification, on synthetic speakers who differ in VOT or in their vowels."""

import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pandas
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.model_selection import StratifiedGroupKFold, cross_val_score
from support import ROOT, cli, save

from autopreasp import accent
from autopreasp.accent.by_hmm import sub_band_energies
from autopreasp.accent.by_vot import best_fit
from autopreasp.accent.figures import Tally
from autopreasp.accent.folds import assign_folds
from autopreasp.corpus.synthetic import Syllable, synthesise
from autopreasp.detectors.registry import model_folder
from autopreasp.errors import InputError, MissingExtraError
from autopreasp.features.teager import band_pass
from autopreasp.io.speakers import read_speakers
from autopreasp.records import Grid

ACCENTS = {"long": (0.09, "AE"), "=short": (0.03, "IH")}  # a spreadsheet would run the second name


def speech(name, seed):
    vot, vowel = ACCENTS[name]
    random = np.random.default_rng(seed)
    words = [("pat", "P", vowel), ("tat", "T", vowel), ("cat", "K", vowel), ("pot", "P", "AA"), ("bet", "B", "EH")]
    syllables = [Syllable(word, (stop, v, "T"), vot=vot * random.uniform(0.8, 1.2)) for word, stop, v in words]
    return synthesise(syllables, pitch=random.uniform(120, 200), seed=seed)


def record(path, name, seed):
    spoken = speech(name, seed)
    return save(path, spoken.audio.samples, grid=spoken.grid)


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    """Three speakers of each accent: s0 to s4 are named by their files, and s5 by a folder."""
    folder = tmp_path_factory.mktemp("known")
    names = [*ACCENTS] * 3
    for number, name in enumerate(names):
        record(folder / ("s5/list.wav" if number == 5 else f"s{number}.wav"), name, number)
    (folder / "speakers.csv").write_text("speaker,accent\n" + "".join(f"S{n},{a}\n" for n, a in enumerate(names)))
    return folder


@pytest.fixture(scope="module")
def unknown(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unknown")
    record(folder / "ann.wav", "long", 10)
    record(folder / "bea.wav", "=short", 11)
    return folder


@pytest.fixture(scope="module")
def corpus(known):
    return accent.read_corpus(known, known / "speakers.csv", model="teo")


def test_the_papers_stops_are_taken_unless_all_are_asked_for(known, corpus):
    assert [stop.word for stop in corpus.stops[:5]] == ["pat", "tat", "cat", "pot", "pat"]
    assert corpus.speakers[::4] == [f"S{number}" for number in range(6)]
    first = corpus.stops[0]
    assert len(first.region) == pytest.approx(8 * (first.vot_ms + 128), abs=2)
    assert [stop.phone for stop in accent.read_corpus(known / "s0.wav", all_stops=True).stops] == [*"ptkpb"]


@pytest.mark.parametrize("method", accent.METHODS)
def test_every_method_learns_and_survives_saving(corpus, unknown, tmp_path, method):
    classifier = clone(accent.METHODS[method]()).fit(corpus.stops, corpus.accents)
    new = accent.read_corpus(unknown, model="teo").stops
    accent.save(classifier, tmp_path)
    np.testing.assert_array_equal(accent.load(tmp_path).predict_proba(new), classifier.predict_proba(new))
    assert {path.name for path in tmp_path.iterdir()} == {"card.json", "weights.npz"}
    np.testing.assert_allclose(classifier.predict_proba(new).sum(axis=1), 1)
    assert classifier.score(corpus.stops, corpus.accents) > 0.6
    if method not in ("dmt", "dwthfr"):  # these hear little but the pitch, which varies freely here
        assert classifier.predict_speakers(new) == {"ann": "long", "bea": "=short"}


def test_scikit_learn_drives_the_classifiers(corpus):
    folds = StratifiedGroupKFold(3)
    scores = cross_val_score(accent.CueClassifier(), corpus.stops, corpus.accents, groups=corpus.speakers, cv=folds)
    assert scores.mean() > 0.9


def test_the_hmm_is_the_papers_size_and_agrees_with_hmmlearn(corpus):
    from hmmlearn.hmm import GMMHMM

    from autopreasp.accent import chains

    arrays = accent.HmmClassifier("dmft").fit(corpus.stops, corpus.accents).arrays_
    assert arrays["means_"].shape == (2, 5, 5, 5)
    plain = GMMHMM(5, 5, covariance_type="diag")
    for name in chains.PARAMETERS:
        setattr(plain, name, arrays[name][0])
    frames = sub_band_energies(corpus.stops[0].region, "dmft")
    assert len(frames) == len(corpus.stops[0].region) // 64 - 1
    ours = chains.restore({name: arrays[name][0] for name in chains.PARAMETERS})
    assert ours.score(frames) == pytest.approx(plain.score(frames))


@pytest.mark.parametrize(
    ("family", "source"),
    [("gamma", stats.gamma(3, scale=15)), ("weibull", stats.weibull_min(8, scale=70)), ("gaussian", stats.norm(5, 30))],
)
def test_the_ks_test_finds_the_family(family, source):
    assert best_fit(source.ppf(np.linspace(0.005, 0.995, 200)))[0] == family


def test_a_stop_with_no_vot_is_undecided(corpus):
    classifier = accent.VotClassifier().fit(corpus.stops, corpus.accents)
    stops = [replace(corpus.stops[0], vot_ms=np.nan), replace(corpus.stops[0], phone="q")]
    assert classifier.predict(stops).tolist() == ["", "long"]


def test_too_few_stops_say_how_many_are_needed(corpus):
    for classifier, least in ((accent.VotClassifier(), 4), (accent.HmmClassifier(), 3)):
        with pytest.raises(accent.TooFewStopsError, match=f"at least {least} .* '=short' has 2"):
            classifier.fit(corpus.stops[:6], corpus.accents[:6])
    assert np.isfinite(
        accent.HmmClassifier().fit(corpus.stops[1:7], corpus.accents[1:7]).predict_proba(corpus.stops)
    ).all()


def test_the_cues_do_not_follow_the_microphone(tmp_path):
    spoken = speech("long", 0)
    samples = spoken.audio.samples
    save(tmp_path / "flat.wav", samples, grid=spoken.grid)
    save(tmp_path / "dull.wav", (samples + 3 * band_pass(samples, 16_000, (20, 1500))) / 20, grid=spoken.grid)
    dull, flat = np.split(np.array([stop.cues for stop in accent.read_corpus(tmp_path, model="teo").stops]), 2)
    assert np.abs(dull - flat).mean() < 0.15 * np.abs(flat - flat.mean(axis=0)).mean() + 0.05


def test_balanced_accuracy_weighs_accents_equally_and_counts_ties_as_errors():
    scores = np.array([[1, 0], [1, 0], [1, 0], [0, 0], [0, 1]])
    pair, _, every = Tally.of(scores, np.array([0, 0, 0, 0, 1]), [*"aabbc"]).figures(["x", "y"], 0)
    assert (pair.task, pair.balanced_accuracy, every.balanced_accuracy) == ("x vs y", 0.875, 0.875)
    assert (pair.low, pair.high) == (0.75, 1)


def test_a_speakers_own_voice_cannot_raise_the_score(corpus):
    """Cues that identify each speaker perfectly, and say nothing of the accent, must score at chance."""
    voices = np.random.default_rng(0).standard_normal((60, len(corpus.stops[0].cues)))
    stops = [replace(corpus.stops[0], speaker=str(n), cues=voices[n]) for n in range(60) for _ in range(3)]
    made_up = accent.Corpus(stops, ["ab"[n // 30] for n in range(60) for _ in range(3)], {})
    assert (assign_folds(made_up, 5, 0).reshape(60, 3).std(axis=1) == 0).all()
    scores = accent.cross_validate(made_up, "cues").scores
    assert scores["balanced_accuracy"].between(0.3, 0.7).all()
    assert scores["chance"].tolist() == pytest.approx([0.5] * len(scores), abs=0.02)


def test_the_method_is_chosen_without_the_tested_speakers(corpus):
    before = accent.cross_validate(corpus, "vot,cues").choices
    tested = assign_folds(corpus, 5, 0) == 0
    spoilt = [replace(s, vot_ms=120 - s.vot_ms) if out else s for s, out in zip(corpus.stops, tested, strict=True)]
    after = accent.cross_validate(replace(corpus, stops=spoilt), "vot,cues").choices
    assert before[0] == after[0] == "vot"
    assert after != before


def test_evaluate_reports_every_method(known, tmp_path):
    result = cli("accent", "evaluate", known, "--model", "teo", "--out", tmp_path)
    assert result.exit_code == 0
    scores = pandas.read_csv(tmp_path / "accent-scores.csv")
    assert scores["method"].unique().tolist() == [*accent.METHODS, "chosen"]
    assert all(f"\n{method} " in result.stdout for method in scores["method"])
    assert scores.query("method == 'chosen' and level == 'speaker'")["balanced_accuracy"].tolist() == [1, 1, 1]
    counts = pandas.read_csv(tmp_path / "accent-confusions.csv").groupby(["method", "level"])["count"].sum()
    assert counts["vot"].to_dict() == {"speaker": 6, "token": 24}


def test_a_method_with_too_few_stops_is_skipped(known):
    evaluation = accent.evaluate(known, methods="vot,cues", words="pat,cat", model="teo")
    assert "at least 4" in evaluation.skipped["vot"]
    assert evaluation.confusion_matrix("cues").to_numpy().sum() == 6


def test_train_then_predict(known, unknown, tmp_path):
    assert cli("accent", "train", known, "--out", tmp_path / "classifier", "--all-stops").exit_code == 0
    assert json.loads((tmp_path / "classifier" / "card.json").read_text())["accents"] == ["=short", "long"]
    assert cli("accent", "predict", tmp_path / "classifier", unknown, "--out", tmp_path).exit_code == 0
    speakers = pandas.read_csv(tmp_path / "accent-speakers.csv")
    assert speakers[["speaker", "accent", "tokens"]].to_numpy().tolist() == [["ann", "long", 5], ["bea", "'=short", 5]]
    assert len(pandas.read_csv(tmp_path / "accent-tokens.csv")) == 10


def test_bad_files_are_named_and_the_rest_go_on(known, tmp_path):
    folder = shutil.copytree(known, tmp_path / "in")
    record(folder / "stranger.wav", "long", 20)
    (folder / "s5" / "broken.wav").write_bytes(b"not sound")
    save(folder / "s5" / "bare.wav", grid=None)
    grid = speech("long", 0).grid
    save(folder / "mute.wav", np.zeros(round(grid.end * 16_000)), grid=grid)
    with (folder / "speakers.csv").open("a") as file:
        file.write("mute,long\n")
    result = cli("accent", "train", folder, "--out", tmp_path / "classifier", "--method", "vot")
    assert result.exit_code == 1
    for message in ("no speaker 'stranger'", "broken.wav is damaged", "bare.wav has no TextGrid", "'mute' has no stop"):
        assert message in result.stderr
    assert "long (3 speakers, 12 stops)" in result.stdout


def test_two_speakers_in_one_textgrid_are_kept_apart(tmp_path):
    spoken = speech("long", 0)
    tiers = [replace(tier, name=f"{name} - {tier.name}") for name in ("Ann", "Bea") for tier in spoken.grid.tiers]
    save(tmp_path / "talk.wav", spoken.audio.samples, grid=Grid(0, spoken.grid.end, tuple(tiers)))
    assert set(accent.read_corpus(tmp_path).speakers) == {"talk: Ann", "talk: Bea"}
    (tmp_path / "speakers.csv").write_text("speaker,accent\ntalk,long\nAnn,long\n")
    with pytest.raises(InputError, match="no speaker 'Bea'"):
        accent.read_corpus(tmp_path, tmp_path / "speakers.csv")


def test_wrong_requests(known, unknown, tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"speakers\.csv cannot be opened"):
        accent.train(unknown, tmp_path)
    with pytest.raises(InputError, match="not a method"):
        accent.train(known, tmp_path, method="magic")
    with pytest.raises(InputError, match="at least 3 speakers each"):
        accent.evaluate([known / "s0.wav", known / "s1.wav"])
    other = shutil.copytree(model_folder("teo"), tmp_path / "teo")
    with pytest.raises(InputError, match="does not hold an accent model"):
        accent.predict(other, unknown)
    with pytest.raises(InputError, match="another kind of model"):
        accent.train(known, other)
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match="autopreasp add accent"):
        accent.evaluate(known)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffSpeaker;Age;Accent\r\n007;3,5;Welsh\r\n;;\r\nÅsa ;4; welsh\r\n",
        "My study\n\naccent\tspeaker\nWelsh\t7\naccent\tspeaker\nWelsh\tA\u030asa\n",
        'sep=,\n"speaker", "accent",\n"7", "Welsh",\n"ÅSA", "Welsh",\n"7", "Welsh",',
    ],
)
def test_speaker_tables_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    assert {key: row.accent for key, row in read_speakers(tmp_path / "t.csv").items()} == {"7": "Welsh", "åsa": "Welsh"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"name,l1\na,b\n", "names the columns speaker and accent"),
        (b"speaker,accent\na,x\nA,y\n", "line 3: 'A' is listed both as 'x' and as 'y'"),
        (b"speaker,accent\n,x\n", "line 2: the accent 'x' has no speaker"),
        (b"speaker,accent\na,NA\n", "gives no speaker an accent"),
        (b"speaker,accent\n\xc5sa,x\n", "CSV UTF-8"),
    ],
)
def test_unusable_speaker_tables(tmp_path, content, message):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_speakers(tmp_path / "t.csv")


@pytest.mark.parametrize("page", ["accent.md", "hansen-2010.md"])
def test_the_manual_runs(page, known, unknown, tmp_path, monkeypatch):
    """Its recipes are run by test_hansen_recipes.py."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(known, "known")
    shutil.copytree(unknown, "new")
    save(tmp_path / "recordings" / "list1.wav")
    save(tmp_path / "untranscribed" / "a.wav", grid=None).with_suffix(".txt").write_text("Pat, tick, bet.")
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    commands = re.findall(r"^autopreasp (\w+ \w+ .*--out .*)$", text, re.MULTILINE)
    assert [cli(*command.split()).exit_code for command in commands] == [0] * max(len(commands), 2)
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})


def test_speech_unlike_all_the_training_speakers_is_flagged(corpora, tmp_path):
    recordings = sorted((corpora / "accents").rglob("*.flac"))
    heard = [path for path in recordings if path not in recordings[::5]]
    accent.train(heard, tmp_path, table=corpora / "accents" / "speakers.csv")
    alike = accent.predict(tmp_path, recordings[::5]).speakers
    assert alike["review_reason"].str.contains("unlike").mean() < 0.2
    others = accent.predict(tmp_path, corpora / "languages", speakers="folder").speakers
    assert len(others) > 15 and others["review"].all()
    assert others["review_reason"].str.contains("the speech is unlike").mean() > 0.8
