"""The builders of the corpora, on sources that are made from a little of what they once built."""

import csv
import importlib
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from praatio import textgrid
from support import ROOT, need, save, tier_of

from autopreasp.io.textgrid import read_textgrid


@pytest.fixture
def builder(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "recipes" / "builders")
    return lambda name: importlib.import_module(f"make_{name}")


def rows(path, *files):
    with path.open(encoding="utf-8") as file:
        return [row for row in csv.reader(file) if row[0] in files]


def test_aberystwyth_gets_its_tiers_and_its_reference(builder, corpora, tmp_path):
    built = corpora / "aberystwyth" / "abe45" / "abe45-pat-1"
    upstream = {"word-manual": "Mary", "segments-manual": "John", "manual": "bell"}
    grid = read_textgrid(built.with_suffix(".TextGrid"))
    tiers = tuple(replace(tier_of(grid, name), name=old) for name, old in upstream.items())
    source = tmp_path / "clone/experiments/data/aber_female_plosives_a/formated/45pat-1.wav"
    save(source, *soundfile.read(built.with_suffix(".flac"), dtype="int16"), grid=replace(grid, tiers=tiers))
    builder("aberystwyth").main(tmp_path / "clone", tmp_path / "out", [])
    builder("references").main(tmp_path / "out")
    again = tier_of(tmp_path / "out" / "abe45" / "abe45-pat-1.TextGrid", "phones").labelled
    assert [phone.label for phone in again] == ["P", "AE", "T"]
    ours, theirs = (rows(folder / "reference.csv", built.name) for folder in (tmp_path / "out", built.parents[1]))
    assert ours and [row[5:] for row in ours] == [row[5:] for row in theirs]


def test_the_expectations_of_a_language(builder, corpora):
    for path in sorted((corpora / "languages" / "bhk").glob("*.flac"))[:8]:
        tiers = textgrid.openTextgrid(path.with_suffix(".TextGrid"), False).tiers
        phones = next(tier for tier in tiers if "phon" in tier.name.lower()).entries
        found = builder("languages").expectations(soundfile.read(path)[0], phones)
        assert [[*map(str, row)] for row in found] == [r[2:] for r in rows(path.parents[1] / "expected.csv", path.stem)]


def test_a_room_starts_at_its_direct_sound(builder, tmp_path):
    need("git")
    save(tmp_path / "Rooms" / "Living Room.wav", np.pad([0.5, 0.1], 4000), grid=None)
    git = ["git", "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "A room"]):
        subprocess.run([*git, *words], check=True)
    builder("surroundings").main(str(tmp_path), str(tmp_path), tmp_path / "out")
    assert soundfile.read(tmp_path / "out" / "rooms" / "living-room.flac")[0].argmax() == 8
