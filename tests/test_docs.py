"""The manual's commands run, its links lead somewhere, and it defines every column."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from support import ROOT, SPEECH, STATUS, WORDS, cli, edit, need, praat_command, praat_folder, relabelled, save

import autopreasp
from autopreasp.corpus.synthetic import synthesise
from autopreasp.io.models import SHIPPED, read_model
from autopreasp.io.rows import COLUMNS

PAGES = (
    "installing",
    "praat",
    "batch",
    "textgrids",
    "correcting",
    "columns",
    "python",
    "aligning",
    "acoustics",
    "figures",
)
FILES = {"toml": "gaelic.toml", "text": "spelling.txt", "console": "needs-the-corpora"}
IPA = {"P": "p", "T": "t", "K": "g", "B": "b", "AE": "a", "IH": "ao", "EH": "ɛ"}


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8"), re.M | re.S)


@pytest.fixture
def desk(tmp_path):
    """The folders that the manual's commands speak of."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    save(tmp_path / "recordings" / "anna" / "list1.wav", grid=relabelled(SPEECH.grid, "words", {"bet": "@NA"}))
    shutil.copytree(tmp_path / "recordings", tmp_path / "aligned")
    save(tmp_path / "ipa-recordings" / "x.wav", grid=relabelled(SPEECH.grid, "phones", IPA))
    save(tmp_path / "unaligned" / "x.wav", grid=None).with_suffix(".txt").write_text("Pat, tick, bet.")
    cli("measure", tmp_path / "recordings", "--out", tmp_path / "results")
    return tmp_path


def add_corrected_study(desk):
    speech = synthesise([replace(word, vowel=0.08 + 0.005 * take) for take in range(11) for word in WORDS])
    save(desk / "long" / "anna" / "all.wav", speech.audio.samples, grid=speech.grid)
    cli("measure", desk / "long", "--out", desk / "corrected")
    accepted = lambda places: [place._replace(label=f"{place.label} accepted") for place in places]  # noqa: E731
    edit(desk / "corrected" / "anna" / "all.TextGrid", STATUS, accepted)


@pytest.mark.parametrize("page", PAGES)
def test_every_command_on_the_page_runs(page, desk):
    runners = {"sh": ["bash", "-e"], "python": [sys.executable], "r": ["Rscript"], "praat": ["praat", "--run"]}
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"HOME": str(desk), "USERPROFILE": str(desk), "XDG_CONFIG_HOME": "", "PATH": path}
    if page == "correcting":
        add_corrected_study(desk)
    if page == "praat":
        need("praat")
        runners["praat"] = [*praat_command(), "--run"]
        cli("install-plugin", "--folder", praat_folder(desk))
        del environment["XDG_CONFIG_HOME"]
    assert blocks(page)
    for language, code in blocks(page):
        if language in FILES:
            (desk / FILES[language]).write_text(code, encoding="utf-8")
            continue
        need(runners[language][0])
        check = '\nstopifnot(tokens$word[3] == "@NA", tokens$phone[1] == "T")\n' if language == "r" else ""
        (desk / "block").write_text(code + check, encoding="utf-8")
        done = subprocess.run([*runners[language], "block"], cwd=desk, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stderr}"


def test_the_notebook_runs():
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(ROOT / "examples" / "notebook.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": ROOT / "examples"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 2
    assert any("Pre-aspirated: 75%" in output.get("text", "") for output in outputs)


@pytest.mark.parametrize("example", ["worked_study.py", "linguistic_analysis.py"])
def test_the_examples_use_only_public_calls(example):
    code = (ROOT / "examples" / example).read_text(encoding="utf-8")
    assert "from autopreasp" not in code and set(re.findall(r"autopreasp\.(\w+)", code)) <= set(autopreasp.__all__)


def test_the_accuracy_page_has_the_figures_of_the_shipped_card():
    page = (ROOT / "docs" / "accuracy.md").read_text(encoding="utf-8").replace("−", "-")
    printed = set(map(float, re.findall(r"-?\d+\.\d+", page)))
    figures = read_model(SHIPPED / "default").card["held_out"]["figures"]
    assert {name: value for name, value in figures.items() if value not in printed} == {}


def test_every_column_is_defined():
    page = (ROOT / "docs" / "columns.md").read_text(encoding="utf-8")
    assert [column for column in COLUMNS if f"`{column}`" not in page] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("how", [{"encoding": "utf-16"}, {"encoding": "utf-8-sig", "sep": ";", "decimal": ","}])
def test_the_r_code_reads_what_praat_and_excel_save(desk, how):
    need("Rscript")
    autopreasp.read_table(desk / "results").assign(word="þʰ").to_csv(
        desk / "results/measurements.csv", index=False, **how
    )
    code = dict(blocks("columns"))["r"] + 'stopifnot(tokens$word[1] == "þʰ", abs(tokens$duration_ms[1] - 45) < 10)\n'
    (desk / "block").write_text(code, encoding="utf-8")
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    done = subprocess.run(["Rscript", "block"], cwd=desk, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
