import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from labelled_speech import OWN_LABELS, save_corpus, save_speaker
from support import SPANS, STATUS, cli, edit, move_first_onset

import autopreasp
from autopreasp import InputError
from autopreasp.corpus.agreement import Pair
from autopreasp.corpus.examples import load_examples
from autopreasp.corpus.options import Labelling
from autopreasp.io.models import SHIPPED
from autopreasp.io.textgrid import read_textgrid, write_textgrid
from autopreasp.records import Interval, Measurement, Token
from autopreasp.training.card import Change


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return save_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    return save_speaker(tmp_path_factory.mktemp("stranger"), 50, words=32, absent=4)


def accept(path, count):
    edit(path, STATUS, lambda marks: [m._replace(label=f"accepted {m.label}") for m in marks[:count]] + marks[count:])


@pytest.mark.parametrize("kind", ["structured", "frame"])
def test_a_trained_model_measures_a_new_speaker(kind, corpus, stranger, tmp_path):
    steps = []
    trained = autopreasp.train(corpus, tmp_path, model=kind, manual="truth", progress=lambda *step: steps.append(step))
    card = json.loads((tmp_path / "card.json").read_text(encoding="utf-8"))
    assert card["training"]["tokens"] == {"preaspiration": 36}
    assert card["held_out"]["unit"] == "speakers" and len(card["held_out"]["speakers"]) == 1
    assert card["held_out"]["figures"]["preaspiration"]["duration"]["tokens"] == 12
    assert "does not decide presence" in str(trained)
    assert steps == sorted(steps) and steps[-1] == (100, 100)
    assert autopreasp.evaluate(stranger, manual="truth", model=trained).figures()["within_10ms"] >= 80


@pytest.mark.parametrize("kind", ["structured", "frame"])
def test_the_seed_decides_the_weights(kind, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(f"autopreasp.training.{kind}._MOST_EPOCHS", 1)
    runs = [autopreasp.train(corpus, tmp_path, model=kind, manual="truth", seed=seed) for seed in (1, 1, 2)]
    first, same, other = (next(iter(run.model.arrays.values())) for run in runs)
    assert np.array_equal(first, same) and not np.array_equal(first, other)


def test_own_labels_and_a_bad_file(tmp_path):
    corpus = save_corpus(tmp_path / "corpus", 2, labels=OWN_LABELS)
    (corpus / "s0" / "broken.wav").write_text("no sound")
    shutil.copy(corpus / "s0" / "list.TextGrid", corpus / "s0" / "broken.TextGrid")
    arguments = "train", corpus, "--manual", "truth", "--model", "structured", "--out", tmp_path / "model"
    unnamed = cli(*arguments)
    assert "Too few labels: 0 usable" in unnamed.output and "'[h]' (36)" in unnamed.output
    named = cli(*arguments, "--pre-label", "[h]", "--closure-label", "c?")
    assert named.exit_code == 1 and "broken.wav is damaged" in named.stderr
    assert "on 24 preaspiration tokens" in named.stdout and (tmp_path / "model" / "weights.npz").exists()


def test_examples_hold_the_labels_and_their_context(corpus):
    examples = load_examples(corpus / "s0", Labelling.of(manual="truth", measure="preaspiration,vot")).examples
    marks = read_textgrid(corpus / "s0" / "list.TextGrid").tiers[2].labelled
    expected = [mark[:2] for mark in marks if mark.label in ("pre-aspiration", "VOT")]
    assert sorted((example.truth.start, example.truth.end) for example in examples) == expected
    audio, phone = examples[3].audio, examples[3].truth.token.phone
    assert (audio.rate, audio.start, audio.end) == pytest.approx((16_000, phone.start - 0.7, phone.end + 0.6), abs=1e-3)


def test_each_speaker_has_their_own_manual_tier(tmp_path):
    path = save_speaker(tmp_path, 0, words=3).with_suffix(".TextGrid")
    grid = read_textgrid(path)
    tiers = [replace(tier, name=f"{name} - {tier.name}") for name in ("Anna", "Ben") for tier in grid.tiers]
    write_textgrid(replace(grid, tiers=tuple(tiers[:-1])), path)
    assert [example.speaker for example in load_examples(tmp_path, Labelling.of(manual="truth")).examples] == [
        "Anna"
    ] * 3


def test_contradictions_and_copies_are_left_out_and_named(tmp_path):
    for name in "ab":
        save_speaker(tmp_path, 0, words=4, name=name)
    edit(
        tmp_path / "a.TextGrid", "truth", lambda marks: [*marks, Interval(marks[3].end, marks[3].end + 0.02, "absent")]
    )
    edit(
        tmp_path / "b.TextGrid",
        "truth",
        lambda marks: [*marks[:-2], marks[-2]._replace(end=marks[-2].end - 0.002), marks[-1]],
    )
    examples, _, notes = load_examples(tmp_path, Labelling.of(manual="truth"))
    assert (len(examples), len(notes.contradictory), len(notes.repeated)) == (3, 2, 2)
    with pytest.raises(InputError, match=r"Too few labels: 3 .* contradictory labels, left out: 2 \(a.wav at 0\.\d+ s"):
        autopreasp.train(tmp_path, tmp_path / "model", manual="truth")


def test_only_corrections_are_learned_from_results(stranger, tmp_path):
    results = tmp_path / "results"
    autopreasp.measure_files(stranger.parent, results, model="structured")
    with pytest.raises(InputError, match="0 usable preaspiration tokens were changed or accepted"):
        autopreasp.train(results, tmp_path / "model")
    accept(results / "list.TextGrid", 24)
    edit(results / "list.TextGrid", SPANS, lambda spans: [*spans[:-1], spans[-1]._replace(end=spans[-1].end + 0.004)])
    direct = autopreasp.train(results, tmp_path / "model", start="structured")
    parallel = autopreasp.train(stranger.parent, tmp_path / "other", start="structured", textgrids=results)
    assert direct.model.card == parallel.model.card
    assert direct.model.card["training"]["tokens"] == {"preaspiration": 25}
    assert "Hejná" in direct.model.card["adapted_from"]["credit"]


def test_adapting_the_default_model_shows_before_and_after(stranger, tmp_path, monkeypatch):
    monkeypatch.setattr("autopreasp.training.default.ADAPTING_STEPS", 2)
    results, model = tmp_path / "results", tmp_path / "model"
    autopreasp.measure_files(stranger.parent, results, measure="preaspiration,vot")
    move_first_onset(results / "list.TextGrid")
    accept(results / "list.TextGrid", 30)
    run = cli("train", results, "--from", "default", "--out", model)
    held_out = json.loads((model / "card.json").read_text(encoding="utf-8"))["held_out"]
    change = held_out["adapting"]["preaspiration"]
    assert run.exit_code == 0 and held_out["unit"] == "tokens" and change["tokens"] == 10
    assert f"{change['before_ms']:.1f} ms before, {change['after_ms']:.1f} ms after. {change['verdict']}" in run.stdout
    assert (model / "network.onnx").read_bytes() != (SHIPPED / "default" / "network.onnx").read_bytes()
    assert len(autopreasp.measure(stranger, model=model, measure="preaspiration,vot")) == 64


def test_the_default_model_trains_from_scratch_for_both_measures(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("autopreasp.training.default.MOST_STEPS", 1)
    trained = autopreasp.train(corpus, tmp_path, model="default", manual="truth", measure="preaspiration,vot")
    assert trained.model.card["training"]["tokens"] == {"preaspiration": 36, "vot": 36}
    assert trained.model.card["held_out"]["figures"].keys() == {"preaspiration", "vot"}
    assert "Adapt the shipped one (`start=`)" in str(trained)


@pytest.mark.parametrize(
    ("errors", "verdict"),
    [((9, 11, 12, 10), "did not help"), ((1, 16, 3, 14), "could be chance"), ((2, 3, 1, 2), "Adapting helped")],
)
def test_the_verdict_on_adapting(errors, verdict):
    truth = Measurement.of(Token(("preaspiration",), Interval(0, 1)), "preaspiration", "absent")

    def pairs(errors):
        times = ({"voiceless_onset": 0, "consonant_onset": error / 1000} for error in errors)
        return [Pair("", "", truth, Measurement.of(truth.token, "preaspiration", "present", each)) for each in times]

    change = Change.of(pairs([10] * 4), pairs(errors), "preaspiration")
    assert change[:3] == (4, 10, np.mean(errors)) and verdict in change.verdict


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"out": SHIPPED / "structured"}, "shipped model"),
        ({"out": "default"}, "shipped model"),
        ({"model": "teo"}, "can be trained"),
        ({"model": "frame", "start": "default"}, "not a frame one"),
        ({"measure": "vot", "model": "structured"}, "pre-aspiration alone"),
        ({"manual": "bell"}, "Their tiers are 'phones', 'truth', 'words'"),
        ({"pre_label": "x", "closure_label": "X"}, "two meanings"),
        ({"windows": "truth"}, "give the answer away"),
        ({"manual": None, "paper_window": True}, "Name that tier"),
        ({"inputs": "nowhere"}, "does not exist"),
    ],
)
def test_bad_choices_are_explained(options, message, corpus, tmp_path):
    with pytest.raises(InputError, match=message):
        autopreasp.train(**{"inputs": corpus, "out": tmp_path, "manual": "truth", **options})
