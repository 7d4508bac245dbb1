"""The commands that rebuild the default model, its figures and the timings, on a small part of the corpora."""

import csv
import json
import os
import runpy
import shutil
import subprocess
import sys

import pytest
import scoring
from support import ROOT, SPEECH, need

import autopreasp
from autopreasp.io.models import SHIPPED


@pytest.fixture(scope="module")
def small(corpora, tmp_path_factory):
    root = tmp_path_factory.mktemp("shared")
    shutil.copytree(corpora / "surroundings", root / "corpora" / "surroundings", copy_function=shutil.copyfile)
    every = {"aberystwyth": 30, "icelandic": 2, "sentences": 25, "vot-sentences": 10, "vot-windows": 1, "accents": 20}
    every |= {"languages": 6, "audiobooks": 20}
    for corpus, step in every.items():
        sounds = sorted((corpora / corpus).rglob("*.flac"))[::step]
        if corpus == "aberystwyth":  # one speaker with enough tokens to adapt to
            sounds = {
                *sounds,
                *(corpora / corpus / "abe15").glob("*.flac"),
                corpora / corpus / "abe45/abe45-pat-1.flac",
            }
        for path in (sound.with_suffix(suffix) for sound in sounds for suffix in (".flac", ".TextGrid")):
            (root / "corpora" / path.relative_to(corpora)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, root / "corpora" / path.relative_to(corpora))
        stems = {"file", *(sound.stem for sound in sounds)}
        for table in (corpora / corpus).glob("*.csv"):
            with (
                table.open(encoding="utf-8") as whole,
                (root / "corpora" / corpus / table.name).open("w", newline="", encoding="utf-8") as part,
            ):
                csv.writer(part).writerows(row for row in csv.reader(whole) if row[0] in stems)
    return root / "corpora"


def script(name, corpora, *arguments):
    environment = os.environ | {"AUTOPREASP_CORPORA": str(corpora)}
    command = [sys.executable, ROOT / name, *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_training_is_seeded(small, tmp_path):
    for name in ("first", "second"):
        script(
            "recipes/train_default.py",
            small,
            "--fold",
            1,
            "--steps",
            4,
            "--speech",
            "audiobooks",
            "--out",
            tmp_path / name,
        )
    assert (tmp_path / "first" / "network.onnx").read_bytes() == (tmp_path / "second" / "network.onnx").read_bytes()


def test_calibrating_scoring_and_shipping(small, tmp_path):
    # The shipped network stands in for the five that take an hour to train; it has heard these speakers.
    for name in ("fold0", "fold1", "fold2", "fold3", "all"):
        shutil.copytree(SHIPPED / "default", tmp_path / name)
    script("recipes/fit_decoder.py", small, tmp_path, "--speech", "audiobooks")
    script("recipes/calibrate_default.py", small, tmp_path, "--speech", "audiobooks")
    script("recipes/default_figures.py", small, tmp_path)
    script("recipes/ship_default.py", small, tmp_path, "--out", tmp_path / "shipped")
    figures = json.loads((tmp_path / "shipped" / "card.json").read_text(encoding="utf-8"))["held_out"]["figures"]
    assert figures["Plosives: within 10 ms, %"] > 87
    assert figures["Plosives: mean error, ms"] < 5.5
    assert figures["vot-windows, tokens left out: right sign, %"] > 92
    assert figures["American vowels before /b d g/: called present, %"] < 10  # one reader, so a token is 6%
    assert len(autopreasp.measure((SPEECH.audio.samples, 16_000), SPEECH.grid, model=tmp_path / "shipped")) == 3


def test_the_scores_equal_the_independent_scorers(small, corpora, tmp_path, monkeypatch):
    if not (corpora.parent / "score.py").exists():
        pytest.skip("there is no score.py beside the corpora")
    monkeypatch.syspath_prepend(corpora.parent)
    monkeypatch.setenv("AUTOPREASP_CORPORA", str(small))
    score = runpy.run_path(str(corpora.parent / "score.py"))["score"]
    score_languages = runpy.run_path(str(corpora.parent / "score_languages.py"))["score_languages"]
    # Files that are left out count as misses.
    inputs = [path for name in ("aberystwyth", "languages") for path in sorted((small / name).rglob("*.flac"))[5:]]
    summary = autopreasp.measure_files(inputs, tmp_path, measure="preaspiration,vot")
    plosives = scoring.paired(summary.rows, "aberystwyth/reference.csv").query("context == 'plosive'")
    theirs = score(small / "aberystwyth/reference.csv", summary.table)
    ours = [scoring.span_scores(plosives, span) for span in scoring.SPANS]
    expected = [theirs[span, "plosive"] for span in ("preaspiration", "breathy", "closure")]
    languages = score_languages(small / "languages/expected.csv", summary.table)
    ours += [scoring.language_scores(summary.rows)[group] for group in languages]
    for own, other in zip(ours, [*expected, *languages.values()], strict=True):
        assert own == pytest.approx({name: other[name] for name in own})


def test_the_benchmark_runs(corpora):
    need("praat")
    printed = script("benchmarks/speed.py", corpora, "--share", 0.005, "--ten-hours", "--features", "^teo")
    assert "Ten times as long" in printed
    assert sum(line.startswith("teo") for line in printed.splitlines()) == 12
