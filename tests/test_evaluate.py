import csv
import runpy
import shutil
from dataclasses import replace

import numpy as np
import pytest
from labelled_speech import save_corpus, save_speaker
from support import cli, edit

import autopreasp
from autopreasp import InputError
from autopreasp.corpus.examples import load_examples
from autopreasp.corpus.options import Labelling
from autopreasp.io.textgrid import read_textgrid, write_textgrid
from autopreasp.records import Interval, Tier
from autopreasp.training.holdout import speaker_folds, speakers_of

VOT_WINDOWS = {"measure": "vot", "windows": "window"}
SCORERS_NAMES = {
    "n": "tokens",
    "found%": "found",
    **{f"<={limit}ms%": f"within_{limit}ms" for limit in (2, 5, 10, 15, 20)},
    "<10pc%": "within_10_percent",
    "mean_ms": "mean_error_ms",
    "median_ms": "median_error_ms",
    "start_ms": "start_error_ms",
    "end_ms": "end_error_ms",
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return save_corpus(tmp_path_factory.mktemp("corpus"), words=8, absent=2)


def add_second_tier(path, change):
    grid = read_textgrid(path)
    second = Tier.filled("second", grid.start, grid.end, change(grid.tiers[2].labelled))
    write_textgrid(replace(grid, tiers=(*grid.tiers, second)), path)


@pytest.mark.parametrize(
    ("folder", "model", "choices", "spans"),
    [
        ("aberystwyth/abe25", "frame", {"consonants": "P,T,K"}, {"duration": ("preaspiration", "plosive")}),
        (
            "aberystwyth/abe15",
            "default",
            {"consonants": "P,T,K"},
            {"duration": ("preaspiration", "plosive"), "breathy": ("breathy", "plosive")},
        ),
        ("vot-windows/naming", "default", VOT_WINDOWS, {"duration": ("vot", "prevoiced")}),
    ],
)
def test_figures_equal_the_independent_scorers(folder, model, choices, spans, corpora, tmp_path):
    if not (corpora.parent / "score.py").exists():
        pytest.skip("there is no score.py beside the corpora")
    folder, score = corpora / folder, runpy.run_path(str(corpora.parent / "score.py"))["score"]
    table = autopreasp.measure_files(folder, tmp_path, model=model, **choices).table
    expected = score(folder.parent / "reference.csv", table, speakers=[folder.name])
    # The scorer keeps prevoiced stops apart, so positive VOTs go unread here.
    evaluation = autopreasp.evaluate(folder, manual="manual", model=model, vot_label="unused", **choices)
    for aspect, key in spans.items():
        figures = evaluation.figures(aspect=aspect)
        assert {theirs: figures[ours] for theirs, ours in SCORERS_NAMES.items()} == pytest.approx(
            expected[key], abs=1e-3
        )


def test_figures_of_a_second_tier_with_known_errors(tmp_path):
    path = save_speaker(tmp_path, 0, words=6, absent=1).with_suffix(".TextGrid")

    def disagree(marks):
        first, second, third, fourth, _ = (mark for mark in marks if mark.label == "pre-aspiration")
        invented = Interval(marks[-1].start - 0.02, marks[-1].start, "pre")
        late = second._replace(start=second.start + 0.004), third._replace(end=third.end + 0.012)
        return [first, *late, fourth, invented]

    add_second_tier(path, disagree)
    evaluation = autopreasp.evaluate(tmp_path, manual="truth", against="second")
    manual = [1000 * pair.truth.length() for pair in evaluation.pairs]
    expected = {
        "tokens": 5,
        "found": 80,
        "within_2ms": 40,
        "within_5ms": 60,
        "within_20ms": 80,
        "mean_error_ms": (4 + 12 + manual[4]) / 5,
        "start_error_ms": 1,
        "end_error_ms": 3,
        "bias_ms": 2,
        "correlation": np.corrcoef(manual[:4], np.add(manual[:4], [0, -4, 12, 0]))[0, 1],
    }
    assert {name: evaluation.figures()[name] for name in expected} == pytest.approx(expected, abs=0.002)
    presence = evaluation.figures(aspect="presence")
    assert (presence["labelled_absent"], presence["present_found"], presence["false_alarms"]) == (1, 80, 100)
    assert evaluation.summary().low.isna().all() and "Intervals need 3 speakers" in str(evaluation)


def test_intervals_come_from_resampling_speakers(tmp_path):
    for index, path in enumerate(sorted(save_corpus(tmp_path, words=3).rglob("*.TextGrid"))):
        add_second_tier(path, lambda marks, late=0.003 * index: [m._replace(start=m.start + late) for m in marks[2::4]])
    evaluation = autopreasp.evaluate(tmp_path, manual="truth", against="second")
    bias = evaluation.summary().set_index("figure").loc["bias_ms"]
    assert (bias.low, bias.value, bias.high) == pytest.approx((-6, -3, 0), abs=0.002)
    rows = evaluation.by_speaker().query("aspect == 'duration'")
    assert dict(zip(rows.speaker, rows.bias_ms, strict=True)) == pytest.approx({"s0": 0, "s1": -3, "s2": -6}, abs=0.002)


def test_a_mark_with_no_token_is_a_reported_miss_unless_it_is_not_selected(tmp_path):
    path = save_speaker(tmp_path, 0, words=3).with_suffix(".TextGrid")
    edit(path, "phones", lambda phones: phones[:-3])
    evaluation = autopreasp.evaluate(tmp_path, manual="truth", model="structured")
    assert (evaluation.figures()["tokens"], evaluation.figures()["found"]) == pytest.approx((3, 200 / 3))
    assert "match no token, counted as misses: 1 (list.wav at" in str(evaluation)
    narrowed = autopreasp.evaluate(tmp_path, manual="truth", model="structured", consonants="T", ignore_unmatched=True)
    assert (narrowed.figures()["tokens"], narrowed.figures()["found"]) == (1, 100)


def test_a_models_own_tiers_give_the_models_figures(corpus, tmp_path):
    choices = {"manual": "truth", "measure": "preaspiration,vot"}
    autopreasp.measure_files(corpus / "s0", tmp_path, measure=choices["measure"])
    run = autopreasp.evaluate(corpus / "s0", **choices)
    read = autopreasp.evaluate(tmp_path, against="auto pre-aspiration", **choices)
    assert read.summary().value.tolist() == pytest.approx(run.summary().value.tolist(), nan_ok=True)
    assert run.figures("vot")["tokens"] == 8


def test_the_command_writes_tables_and_plots_and_keeps_labels_as_text(corpus, tmp_path):
    shutil.copytree(corpus / "s0", tmp_path / "in" / "=1+1")
    run = cli(
        "evaluate", tmp_path / "in", "--manual", "truth", "--measure", "preaspiration,vot", "--out", tmp_path / "out"
    )
    assert run.exit_code == 0 and (tmp_path / "out" / "summary.txt").read_text(encoding="utf-8") == run.stdout
    for name in ("speakers", "tokens"):
        with (tmp_path / "out" / f"{name}.csv").open(encoding="utf-8") as file:
            assert {row["speaker"] for row in csv.DictReader(file)} == {"'=1+1"}
    assert all((tmp_path / "out" / f"{name}.png").read_bytes()[1:4] == b"PNG" for name in ("preaspiration", "vot"))


@pytest.mark.parametrize("count", [2, None])
def test_no_speaker_is_on_both_sides_of_a_fold(count, corpus):
    examples = load_examples(corpus, Labelling.of(manual="truth")).examples
    folds = speaker_folds(examples, count)
    assert len(folds) == (count or 3)
    assert sorted(id(example) for fold in folds for example in fold.test) == sorted(map(id, examples))
    assert all(set(speakers_of(fold.training)).isdisjoint(speakers_of(fold.test)) for fold in folds)


def test_cross_validation_tests_every_label_once(corpus):
    evaluation = autopreasp.evaluate(corpus, manual="truth", model="structured", leave_one_speaker_out=True)
    assert evaluation.figures()["tokens"] == 18 and evaluation.figures()["within_20ms"] > 70
    assert evaluation.figures(aspect="presence")["false_alarms"] == 100  # the structured model assumes presence
    assert not evaluation.notes


def test_training_on_another_corpus(corpus, tmp_path):
    save_speaker(tmp_path, 9, words=12)
    evaluation = autopreasp.evaluate(corpus, manual="truth", model="structured", train_on=tmp_path)
    assert evaluation.figures()["tokens"] == 18 and evaluation.figures()["within_20ms"] > 70
    with pytest.raises(InputError, match="8 tokens are in both corpora"):
        autopreasp.evaluate(corpus, manual="truth", train_on=[tmp_path, corpus / "s1"])


def test_whatever_flatters_is_said(tmp_path):
    path = save_speaker(tmp_path / "abe11", 0, words=3).with_suffix(".TextGrid")
    add_second_tier(path, lambda marks: [Interval(mark.start, mark.end + 0.1, "t") for mark in marks[2::4]])
    leaking = autopreasp.evaluate(tmp_path, manual="truth", model="structured", windows="second")
    assert "3 of 3 tokens share a boundary" in str(leaking) and "trained on speakers named abe11" in str(leaking)

    grid = read_textgrid(path)
    write_textgrid(replace(grid, tiers=grid.tiers[2:3]), path)
    paper = autopreasp.evaluate(tmp_path, manual="truth", model="structured", paper_window=True)
    assert "cut from the labels" in paper.title and "These figures flatter" in str(paper)
    truths = [pair.truth for pair in paper.pairs]
    assert [truth.token.phone[:2] for truth in truths] == [(truth.start - 0.05, truth.end + 0.06) for truth in truths]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"manual": None}, "`manual=`"),
        ({"folds": 4}, "needs 4 speakers here, and there are 3"),
        ({"out": __file__}, "not a folder"),
        ({"folds": 1}, "at least 2"),
        ({"folds": 2, "against": "words"}, "only one"),
        ({"start": "default"}, "`start=` needs"),
        ({"against": "truth"}, "the manual tier itself"),
        ({"against": "third"}, "there is no tier 'third'"),
        ({"measure": "vot", "vot_label": "post"}, r"No vot token is labelled .* 'VOT' \(24\)"),
    ],
)
def test_bad_choices_are_explained(options, message, corpus):
    with pytest.raises(InputError, match=message):
        autopreasp.evaluate(corpus, **{"manual": "truth", **options})
