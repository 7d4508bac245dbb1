"""Adapting the default model: it learns what the labels teach, and nothing else moves."""

import subprocess
import sys

import numpy as np
import pytest
from labelled_speech import save_speaker
from support import SPANS, SPEECH, STATUS, cli, edit, move_first_onset, type_status

import autopreasp
from autopreasp.corpus.agreement import Pair
from autopreasp.detectors.default.offsets import Offsets, with_offsets
from autopreasp.io.models import SHIPPED, read_model
from autopreasp.records import Interval, Measurement, Token
from autopreasp.training import offsets

BOTH = {"measure": "preaspiration,vot"}


def dragged(spans, label, by):
    """Every span with this label starts later, and whatever ended there ends later."""
    times = {span.start for span in spans if span.label == label}
    return [Interval(*(time + by * (time in times) for time in span[:2]), span.label) for span in spans]


@pytest.fixture
def corrected(tmp_path):
    """20 pre-aspirations, whose starts a person put 4 ms later."""
    autopreasp.measure_files(save_speaker(tmp_path / "in", 3, words=20), tmp_path / "results", **BOTH)
    edit(tmp_path / "results" / "list.TextGrid", SPANS, lambda spans: dragged(spans, "pre-aspiration", 0.004))
    return tmp_path / "results"


def test_twenty_corrections_remove_a_steady_offset_with_no_torch(corrected, tmp_path):
    hidden = "import sys; sys.modules['torch'] = None; from autopreasp.cli import main; main()"
    command = [sys.executable, "-c", hidden, "train", corrected, "--out", tmp_path / "model"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "voiceless onset +4.0 ms" in run.stdout and "Adapting helped" in run.stdout
    assert read_model(tmp_path / "model").network == read_model(SHIPPED / "default").network

    other = save_speaker(tmp_path / "other", 4, words=6, absent=2)
    before, after = (autopreasp.measure(other, model=m, **BOTH).to_dataframe() for m in ("default", tmp_path / "model"))
    taught = (before["measure"] == "preaspiration") & (before["status"] == "present")
    assert taught.sum() == 4
    for column in ("duration_ms", "duration_low_ms", "duration_high_ms"):
        assert (before[column] - after[column])[taught].tolist() == pytest.approx([4] * 4, abs=0.15)
    assert before[~taught].drop(columns="model").equals(after[~taught].drop(columns="model"))


def test_adapting_again_adds_only_what_is_left(corrected, tmp_path):
    first = autopreasp.train(corrected, tmp_path / "first", network=False)
    second = autopreasp.train(corrected, tmp_path / "second", start=first, network=False)
    assert second.model.card["offsets"] == first.model.card["offsets"]


def test_whichever_measure_was_corrected_is_learned(tmp_path):
    autopreasp.measure_files(save_speaker(tmp_path / "in", 3, words=20), tmp_path / "results", **BOTH)
    result = tmp_path / "results" / "list.TextGrid"
    edit(result, "auto VOT", lambda spans: [span._replace(end=span.end + 0.003) for span in spans])
    move_first_onset(result)
    trained = autopreasp.train(tmp_path / "results", tmp_path / "model", network=False)
    assert trained.model.card["training"]["tokens"] == {"vot": 20}
    assert "voicing onset +3.0 ms" in str(trained) and "preaspiration that were not learned from: 1" in str(trained)


def test_a_large_offset_changes_no_order_or_sign():
    for measurement in autopreasp.measure(SPEECH.audio.samples, SPEECH.grid, rate=16_000, **BOTH).measurements:
        huge = Offsets().stop | {"voiceless_onset": 200, "voicing_onset": -200, "prevoicing_onset": 200}
        (moved,) = (m for m in with_offsets(measurement.consonant, Offsets(huge)).measurements)
        assert np.sign(moved.length()) == np.sign(measurement.length())
        assert sorted(moved.times, key=moved.times.get) == sorted(measurement.times, key=measurement.times.get)


@pytest.mark.parametrize(("absent", "shift"), [(8, -1.5), (0, 0), (2, 0)])
def test_the_line_of_presence_moves_only_when_both_statuses_are_taught(absent, shift):
    token = Token(("preaspiration",), Interval(0, 1))
    pairs = [
        Pair("", "", *(Measurement.of(token, "preaspiration", s, probability=p) for s in (status, "present")))
        for status, p in [("present", 0.99)] * 10 + [("present", 0.4)] * 4 + [("absent", 0.8)] * absent
    ]
    assert offsets._presence_shift(pairs) == shift


def test_present_tokens_alone_change_no_status_sign_or_flag_in_other_languages(corpora, tmp_path):
    pytest.importorskip("torch")
    clips = sorted((corpora / "aberystwyth" / "abe25").glob("*.flac"))[::3][:50]
    trained = autopreasp.train(clips, tmp_path / "model", manual="manual")
    assert trained.model.card["architecture"]["adapted"]
    before, after = (
        autopreasp.measure_files(corpora / "languages", tmp_path / name, model=model, **BOTH).to_dataframe()
        for name, model in (("before", "default"), ("after", trained))
    )
    for same in (lambda t: t["status"], lambda t: t["duration_ms"] < 0, lambda t: t["review"]):
        assert (same(before) != same(after)).mean() < 0.003
    assert (before["duration_ms"] - after["duration_ms"])[before["measure"] != "vot"].abs().max() > 1


def test_corrections_are_evaluated_against_the_values_that_they_replaced(tmp_path):
    autopreasp.measure_files(save_speaker(tmp_path / "in", 3, words=4), tmp_path / "results", model="structured")
    result = tmp_path / "results" / "list.TextGrid"
    assert "No preaspiration token is changed or accepted" in cli("evaluate", result.parent).stderr
    edit(result, SPANS, lambda spans: [spans[0]._replace(end=spans[0].end + 0.012), *spans[1:]])
    edit(result, STATUS, lambda places: [accepted(p, i == 1) for i, p in enumerate(places)])
    type_status(result, 2, "absent")
    evaluation = autopreasp.evaluate(result.parent)
    figures = evaluation.figures()
    assert (figures["tokens"], figures["within_10ms"], figures["bias_ms"]) == (2, 50, pytest.approx(-6))
    assert evaluation.figures(aspect="presence")["false_alarms"] == 100
    assert "were not blind" in str(evaluation) and "structured-" in evaluation.title
    assert "default-" in autopreasp.evaluate(result.parent, model="default").title


def accepted(place, accept):
    return place._replace(label=f"{place.label} accepted") if accept else place
