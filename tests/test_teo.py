"""The teo model, on synthetic stops whose VOT is known."""

import csv
from dataclasses import replace

import numpy as np
import pytest
import soxr
from support import cli, save, table

import autopreasp
from autopreasp.corpus.synthetic import Syllable, synthesise
from autopreasp.detectors.registry import build_detector, load_model
from autopreasp.errors import InputError
from autopreasp.features.teager import band_pass
from autopreasp.records import Audio, Interval, Model, Token
from autopreasp.teo_plot import plot_signals

RATE = 16_000
BURST = 0.25  # where the synthesiser releases the first stop
PLACES = {"P": "labial", "T": "coronal", "K": "dorsal", "B": "labial"}


def stop(phone="K", vot=0.07, **voice):
    speech = synthesise([Syllable("word", (phone, "AE", "T"), vot=vot)], **voice)
    return speech.audio.samples.copy(), Token(("vot",), speech.grid.tiers[1].labelled[0], place=PLACES[phone])


def measured(samples, token):
    return load_model("teo").detector.detect(Audio(samples.astype(np.float32), RATE), [token])[0].measurements[0]


def during(start, end):
    return slice(round(start * RATE), round(end * RATE))


@pytest.mark.parametrize("pitch", [100, 220])
@pytest.mark.parametrize("vot", [0.035, 0.07, 0.13])
@pytest.mark.parametrize("phone", "PTK")
def test_it_finds_the_burst_and_the_voice(phone, vot, pitch):
    found = measured(*stop(phone, vot, pitch=pitch))
    assert found.start == pytest.approx(BURST, abs=0.0025)
    assert found.end == pytest.approx(BURST + vot, abs=0.005)
    assert not found.review


@pytest.mark.parametrize("rate", [8000, 44_100])
def test_the_command_at_other_rates(tmp_path, rate):
    speech = synthesise([Syllable("cat", ("K", "AE", "T"), vot=0.06), Syllable("pit", ("P", "IH", "T"), vot=0.09)])
    save(tmp_path / "in" / "a.wav", soxr.resample(speech.audio.samples, RATE, rate), rate, speech.grid)
    assert cli("measure", tmp_path / "in", "--out", tmp_path, "--measure", "vot", "--model", "teo").exit_code == 0
    assert [float(row["duration_ms"]) for row in table(tmp_path)] == pytest.approx([60, 90], abs=5)


def test_telephone_band_level_and_the_aligners_error_change_little():
    samples, token = stop()
    shifted = [replace(token, phone=token.phone._replace(end=token.phone.end + by)) for by in (-0.03, 0.03)]
    cases = [(band_pass(samples, RATE, (300, 3400)), token), (samples / 1000, token), *((samples, t) for t in shifted)]
    assert [measured(*case).length() for case in cases] == pytest.approx([0.07] * 4, abs=0.005)


def test_a_window_holds_its_landmarks_and_needs_no_place():
    samples, _ = stop()
    assert measured(samples, Token(("vot",), Interval(0.2, 0.4), is_window=True)).length() == pytest.approx(
        0.07, abs=0.005
    )
    for start in np.arange(0.1, 0.45, 0.013):
        for length in (0.005, 0.03, 0.08, 0.15):
            found = measured(samples, Token(("vot",), Interval(start, start + length), is_window=True))
            assert found.status == "unmeasurable" or start <= found.start < found.end <= start + length


@pytest.mark.parametrize("seed", range(5))
def test_no_number_is_invented(seed):
    samples, token = stop(seed=seed)
    noise = np.random.default_rng(seed).standard_normal(len(samples))
    clock = np.arange(len(samples)) / RATE
    vowel_alone = samples * np.clip((clock - 0.33) / 0.02, 0, 1) + 1e-4 * noise
    no_vowel = np.where(clock < 0.32, samples, 0.1 * noise)
    for sound in (0 * noise, noise, np.cumsum(noise), np.sin(2 * np.pi * 200 * clock), vowel_alone, no_vowel):
        found = measured(sound, token)
        assert (found.status, found.start) == ("unmeasurable", None)


def test_prevoicing_is_not_reported_as_a_short_lag():
    assert "only positive VOT" in measured(*stop("B", -0.08)).reason


def test_the_three_atypical_cases_are_flagged():
    quiet, token = stop()
    quiet[during(0.32, 1)] *= 0.1
    rumbling, _ = stop()
    rumble = band_pass(np.random.default_rng(0).standard_normal(len(rumbling)), RATE, (900, 1200))
    rumbling[during(0.25, 0.32)] += 0.1 * rumble[during(0.25, 0.32)] / rumble.std()
    cases = {"weak vowel": (quiet, token), "low frequencies": (rumbling, token), "very short": stop("T", 0.012)}
    for name, case in cases.items():
        found = measured(*case)
        assert (found.status, found.review) == ("present", True)
        assert name in found.reason


def test_a_card_with_wrong_settings_is_refused():
    with pytest.raises(InputError, match="wrong settings"):
        build_detector(Model({"kind": "teo", "settings": {"speed": 1}}))


def test_figure_3_shows_three_signals(tmp_path):
    path = save(tmp_path / "a.wav")
    figure = plot_signals(path, autopreasp.measure(path, measure="vot", model="teo").measurements[0])
    assert [axes.get_ylabel().split("\n")[-1] for axes in figure.axes] == [
        "Waveform",
        "300 to 1200 Hz",
        "2500 to 3500 Hz",
    ]
    figure.savefig(tmp_path / "signals.png")


def test_three_in_four_of_an_unseen_speakers_stops_are_within_a_tenth(corpora):
    with (corpora / "aberystwyth" / "reference.csv").open(encoding="utf-8") as file:
        labels = [row for row in csv.DictReader(file) if (row["speaker"], row["context"]) == ("abe14", "voiceless")]
    hits = []
    for label in labels:
        path = corpora / "aberystwyth" / "abe14" / f"{label['file']}.flac"
        found = autopreasp.measure(path, measure="vot", model="teo").measurements
        (own,) = (each for each in found if each.token.phone.start <= float(label["anchor"]) < each.token.phone.end)
        hits.append(own.length() == pytest.approx(float(label["end"]) - float(label["start"]), rel=0.1))
    assert np.mean(hits) >= 0.75
