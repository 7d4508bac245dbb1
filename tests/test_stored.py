"""What earlier versions saved still opens. The files under stored/ must never be renewed."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from support import SPEECH, WORDS, cli, column, save, table

import autopreasp
from autopreasp import InputError, accent
from autopreasp.corpus.synthetic import Syllable, synthesise
from autopreasp.features.network import OnnxNetwork
from autopreasp.features.spectra import WIDTH
from autopreasp.io.models import SHIPPED, read_model, write_model

STORED = Path(__file__).parent / "stored" / "0.1"
PEOPLE = ["", "changed", "", "changed", "", "accepted", *[""] * 6]


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(STORED / "study", tmp_path / "study")


def test_a_textgrid_and_its_table_of_0_1(tmp_path):
    rows = autopreasp.export(STORED / "list1.TextGrid", tmp_path / "table.csv").rows
    assert [row["person"] for row in rows] == ["", "changed", "", "", "", ""]
    assert autopreasp.read_table(STORED)["duration_ms"].tolist() == [row["duration_ms"] for row in rows]


def test_a_results_folder_of_0_1_exports_whole(old):
    saved = table(old / "results")
    for _ in range(2):
        assert cli("export", old / "results").exit_code == 0
        rows = table(old / "results")
        assert [{name: row[name] for name in saved[0]} for row in rows] == saved
    assert float(rows[1]["automatic_ms"]) == pytest.approx(float(rows[1]["duration_ms"]) + 10)
    assert "anna" in autopreasp.write_report(old / "results").read_text()


def test_a_results_folder_of_0_1_keeps_its_corrections_when_measured_again(old):
    before = table(old / "results")
    assert cli("measure", old / "recordings", "--out", old / "results").exit_code == 0
    rows = table(old / "results")
    assert (column(rows, "person"), rows[1]["duration_ms"]) == (PEOPLE, before[1]["duration_ms"])
    assert column(rows, "model")[::2] == column(before, "model")[::2]
    (old / "recordings" / "anna").rename(old / "recordings" / "ann")
    cli("measure", old / "recordings", "--out", old / "results")
    assert column(table(old / "results"), "person") == PEOPLE


def test_a_recording_renamed_before_the_upgrade_keeps_its_corrections(old):
    for path in (old / "recordings" / "anna").iterdir():
        path.rename(path.with_stem("first"))
    cli("measure", old / "recordings", "--out", old / "results")
    assert column(table(old / "results"), "person") == PEOPLE


def test_a_sound_replaced_before_the_upgrade_gets_none(old):
    save(old / "recordings" / "anna" / "list1.flac", synthesise(WORDS, pitch=150).audio.samples)
    assert "Its corrections (3)" in cli("measure", old / "recordings", "--out", old / "results").stdout
    assert not any(column(table(old / "results"), "person"))


def test_a_model_adapted_with_0_1_measures_as_it_did():
    result = autopreasp.measure(
        STORED / "study/recordings/anna/list1.flac", model=STORED / "adapted-model", measure="preaspiration,vot"
    )
    assert [row["duration_ms"] for row in result.rows] == pytest.approx([60, 45.6, 75.1, 69.7, -80.1, 0], abs=0.11)
    assert result.rows[0]["model"] == "default-66c96f1d"


def test_an_accent_classifier_of_0_1(tmp_path):
    for name, vot, vowel in (("long", 0.09, "AE"), ("short", 0.03, "IH")):
        syllables = [Syllable(word, (stop, vowel, "T"), vot=vot) for word, stop in (("pat", "P"), ("cat", "K"))]
        speech = synthesise([*syllables, Syllable("pot", ("P", "AA", "T"), vot=vot)], pitch=160)
        save(tmp_path / f"{name}.wav", speech.audio.samples, grid=speech.grid)
    speakers = accent.predict(STORED / "accent-classifier", tmp_path).speakers
    assert speakers["accent"].tolist() == speakers["speaker"].tolist() == ["long", "short"]


@pytest.mark.parametrize("described", [True, False], ids=["format 2", "format 1"])
def test_a_network_of_any_size_can_be_adapted(tmp_path, described):
    pytest.importorskip("torch")
    from autopreasp.training.default.network import Architecture, Network, as_model, to_adapt

    size = Architecture(fine=64, coarse=32, **({"late": (1,)} if described else {}))
    model = as_model(Network(size), {})
    if not described:
        del model.card["architecture"]
    write_model(model, tmp_path)
    again = to_adapt(read_model(tmp_path), ())
    assert json.dumps(asdict(again.architecture)) == json.dumps(asdict(size))
    features = np.random.default_rng(0).normal(size=(64, WIDTH)).astype(np.float32)
    before, after = (OnnxNetwork(each.network)(features) for each in (model, as_model(again, {})))
    assert after == pytest.approx(np.tile(before, 2), abs=1e-5)


def flip_a_bit(folder):
    network = bytearray((folder / "network.onnx").read_bytes())
    network[len(network) // 2] ^= 1
    (folder / "network.onnx").write_bytes(network)


def card_with(**changes):
    def change(folder):
        (folder / "card.json").write_text(json.dumps(json.loads((folder / "card.json").read_bytes()) | changes))

    return change


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (flip_a_bit, "network.onnx is damaged: its checksum"),
        (lambda folder: (folder / "card.json").write_text("[" * 100_000), "does not hold a whole model"),
        (card_with(calibration={"slope": 1}), "wrong calibration"),
        (card_with(decoding={"context": "long"}), "wrong decoding"),
        (card_with(measures=3), "wrong type"),
        (card_with(kind=[]), "cannot measure"),
        (card_with(features=99), "Upgrade"),
        (card_with(format=99), "Upgrade"),
    ],
)
def test_a_damaged_model_is_refused_by_name(tmp_path, damage, message):
    damage(shutil.copytree(SHIPPED / "default", tmp_path / "mine"))
    with pytest.raises(InputError, match=f"mine.*{message}"):
        autopreasp.measure(SPEECH.audio.samples, SPEECH.grid, rate=16_000, model=tmp_path / "mine")


def test_the_card_decides_the_result(tmp_path):
    card_with(decoding={"shortest_window_ms": 5000})(shutil.copytree(SHIPPED / "default", tmp_path / "mine"))
    rows = autopreasp.measure(SPEECH.audio.samples, SPEECH.grid, rate=16_000, model=tmp_path / "mine").rows
    assert {row["reason"] for row in rows} == {"the search window is too short"}
