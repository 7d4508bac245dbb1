"""The structured and frame-based models: their training rules, and the shipped weights in use."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from support import SPEECH, save

import autopreasp
from autopreasp.detectors.registry import build_detector, load_model
from autopreasp.detectors.sheena.frame import FrameDetector, longest_run
from autopreasp.detectors.sheena.window import PRESENCE_ASSUMED, Window, search_window
from autopreasp.features.maps import COUNT, SHORTEST_MS, FeatureMaps
from autopreasp.records import Interval, Model, Token
from autopreasp.training.frame import balanced_frames, build_network
from autopreasp.training.paper_windows import LabelledWindow, stop_early
from autopreasp.training.structured import task_loss, updated

BOTH = pytest.mark.parametrize("model", ["structured", "frame"])
WINDOW = Window(np.random.default_rng(0).normal(size=(105, 8)), slice(15, 55), 0.0)


def detect(model, **token):
    return load_model(model).detector.detect(SPEECH.audio, [Token(("preaspiration",), **token)])[0].measurements[0]


def test_task_loss_forgives_two_milliseconds():
    assert task_loss(30, [20, 28, 30, 32, 33]).tolist() == [8, 0, 0, 0, 1]


def test_an_update_just_meets_the_margin_of_the_most_violating_pair():
    maps, weights = FeatureMaps.of(WINDOW.features, WINDOW.frames), np.random.default_rng(1).normal(size=COUNT)
    pairs = [(onset, offset) for onset in range(40) for offset in range(onset + SHORTEST_MS, 40)]
    onset, offset = max(pairs, key=lambda pair: weights @ maps.at(*pair) + task_loss(10, pair[1] - pair[0]))
    direction = maps.at(20, 30) - maps.at(onset, offset)
    after = updated(weights, maps, 20, 30)
    assert after @ direction == pytest.approx(task_loss(10, offset - onset), abs=1e-3)
    assert np.corrcoef(after - weights, direction)[0, 1] == pytest.approx(1)


def test_early_stopping_keeps_the_best_epoch_and_runs_no_further():
    losses = iter([5, 3, 4, 6, 1])
    assert stop_early(losses, float, most=9, patience=2, progress=None) == 3
    assert list(losses) == [1]


def test_frames_are_balanced():
    inputs, targets = balanced_frames([LabelledWindow(WINDOW, 10, 17)], np.random.default_rng(0))
    assert inputs.shape == (14, 40) and targets.sum() == 7


def test_the_detector_computes_what_torch_does():
    network, inputs = build_network().eval(), np.random.default_rng(0).normal(size=(30, 40)).astype(np.float32)
    arrays = {name: values.numpy() for name, values in network.state_dict().items()}
    detector = FrameDetector(Model({}, arrays | {"smoothing": np.array(3), "threshold": np.array(0.5)}))
    expected = network(torch.from_numpy(inputs)).sigmoid().detach().numpy()[:, 0]
    assert detector.probabilities(inputs) == pytest.approx(expected, abs=1e-5)
    assert network.dropout.p == 0.3


def test_smoothing_bridges_a_gap_before_the_longest_run_is_taken():
    track = np.array([0, 1, 1, 1, 1, 0, 0, 0, 1, 1, 1, 0, 1, 1, 1, 0, 0], float)
    assert longest_run(track, 1, 0.5) == (1, 5)
    assert longest_run(track, 3, 0.5) == (8, 15)
    assert longest_run(0.4 * track, 3, 0.5) is None


def test_the_window_reaches_back_over_an_h_of_its_own():
    token = Token(("preaspiration",), Interval(1.2, 1.5), previous=Interval(0.8, 1.05))
    assert search_window(token) == pytest.approx((0.95, 1.36))


@BOTH
def test_shipped_models_find_the_landmarks_and_say_that_presence_is_assumed(model, tmp_path):
    result = autopreasp.measure(save(tmp_path / "words.wav"), model=model)
    truths = [span for span in SPEECH.truth.labelled if span.label == "pre-aspiration"]
    for found, truth in zip(result.measurements[:2], truths, strict=True):
        assert (found.start, found.end) == pytest.approx(truth[:2], abs=0.015)
        assert PRESENCE_ASSUMED in found.reason
    assert all(found.probability is None and found.status != "absent" for found in result.measurements)


@BOTH
def test_a_drawn_window_is_kept_to(model):
    truth = next(span for span in SPEECH.truth.labelled if span.label == "pre-aspiration")
    window = Interval(truth.start - 0.06, truth.middle)
    found = detect(model, phone=window, is_window=True)
    assert found.status == "unmeasurable" or window.start <= found.start < found.end <= window.end + 1e-4
    assert detect(model, phone=Interval(0.4, 0.41), is_window=True).reason == "the search window is too short"


@BOTH
def test_a_fricative_is_declined(model):
    phone = SPEECH.grid.tiers[1].labelled[2]
    assert not detect(model, phone=phone, manner="stop").review
    found = detect(model, phone=phone, manner="fricative")
    assert found.status == "unmeasurable" and "no fricatives" in found.reason


@BOTH
def test_damaged_weights_are_refused(model):
    with pytest.raises(autopreasp.InputError, match="missing or damaged"):
        build_detector(Model({"kind": model}, {"weights": np.full(COUNT, np.nan)}))


def test_measuring_needs_no_training_code_and_the_calls_need_no_torch(tmp_path):
    code = (
        "import sys, autopreasp\n"
        "for model in ('structured', 'frame'): autopreasp.measure(sys.argv[1], model=model)\n"
        "assert 'autopreasp.training' not in sys.modules\n"
        "autopreasp.train, autopreasp.evaluate\n"
        "assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code, save(tmp_path / "words.wav")], check=False).returncode == 0
