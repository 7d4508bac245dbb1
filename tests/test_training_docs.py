"""Every command in the two pages on training runs, on small synthetic corpora under the names that they use."""

import re
import runpy
import shlex
import sys
from dataclasses import replace

import pandas
import pytest
from labelled_speech import save_speaker
from support import ROOT, STATUS, cli, edit

import autopreasp
from autopreasp.io.textgrid import read_textgrid, write_textgrid

UPSTREAM = "AutoPreaspiration/experiments/data/aber_males_plosives/formated"
SPEAKERS = ("abe11", "abe14", "abe24a", "abe45")


def blocks(language):
    pages = ((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("evaluating.md", "sheena-2017.md"))
    return [block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)]


def save_as(folder, seed, tiers, **options):
    """`tiers` gives new names to those of words (0), phones (1) and labels (2)."""
    path = save_speaker(folder, seed, labels={"pre-aspiration": "pre"}, **options).with_suffix(".TextGrid")
    grid = read_textgrid(path)
    write_textgrid(replace(grid, tiers=tuple(replace(grid.tiers[i], name=name) for name, i in tiers.items())), path)
    return path


def with_medial_stops(path):
    """Every fourth word gets a vowel after its last stop."""
    ends = {word.end for word in read_textgrid(path).tiers[0].labelled[::4]}
    edit(path, "words", lambda words: [w._replace(end=w.end + 0.05) if w.end in ends else w for w in words])
    edit(path, "phones", lambda phones: phones + [phones[0]._make((end, end + 0.05, "AH")) for end in ends])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    tiers = {"words": 0, "phones": 1, "manual": 2, "second": 2, "segments-manual": 1}
    for seed, speaker in enumerate(SPEAKERS):
        with_medial_stops(save_as(folder / "aberystwyth" / speaker, seed, tiers))
    for seed in (10, 11):
        save_as(folder / "corpus" / f"s{seed}", seed, tiers)
        save_as(folder / UPSTREAM, seed, {"Mary": 0, "John": 1, "bell": 2}, name=f"{seed}-WORDS-1")
    save_as(folder / "other", 20, tiers, words=4)
    autopreasp.measure_files(folder / "aberystwyth", folder / "unseen", model="structured")
    autopreasp.measure_files(folder / "corpus", folder / "results")
    for path in (folder / "results").rglob("*.TextGrid"):
        edit(path, STATUS, lambda marks: [mark._replace(label=f"accepted {mark.label}") for mark in marks])
    return folder


@pytest.fixture
def small_scale(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("AUTOPREASP_CORPORA", str(folder))
    monkeypatch.syspath_prepend(ROOT / "recipes")
    for setting in ("structured._MOST_EPOCHS", "frame._MOST_EPOCHS", "frame._BATCHES", "default.ADAPTING_STEPS"):
        monkeypatch.setattr(f"autopreasp.training.{setting}", 1)
    monkeypatch.setattr("autopreasp.evaluation.intervals.RESAMPLES", 10)


@pytest.mark.usefixtures("small_scale")
@pytest.mark.parametrize("block", blocks("sh"), ids=lambda block: block[:48])
def test_commands(block, folder, monkeypatch, capsys):
    for line in block.replace("\\\n", "").replace("$AUTOPREASP_CORPORA", ".").splitlines():
        program, *arguments = shlex.split(line)
        if program == "autopreasp":
            run = cli(*arguments)
            assert run.exit_code == 0, run.output
            continue
        monkeypatch.setattr(sys, "argv", arguments)
        with pytest.raises(SystemExit, match=r"^0$"):
            runpy.run_path(str(ROOT / arguments[0]), run_name="__main__")
        printed = capsys.readouterr().out
        if "sheena_tables" in line:
            assert len(re.findall(r"^\| [\w ,-]+(?: \| [\d.]+ \([\d.]+\))+ \|$", printed, re.MULTILINE)) == 6
        if "linguistic" in line:
            assert len(re.findall(r"(p < t < k|final > medial): manual: .+; automatic: .+", printed)) == 4
            assert pandas.read_csv(folder / "analysis" / "effects.csv").groupby(["scale", "source"]).ngroups == 4


@pytest.mark.usefixtures("small_scale")
def test_python():
    (code,), names = blocks("python"), {}
    exec(code, names)
    assert names["evaluation"].figures()["tokens"] == 4
