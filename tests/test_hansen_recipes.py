"""The commands behind docs/hansen-2010.md and docs/accent.md, on a small part of the corpora."""

import importlib

import pytest
from click.testing import CliRunner
from support import ROOT


@pytest.fixture(scope="module")
def small(corpora, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    for name in ("aberystwyth", "vot-sentences", "vot-windows"):
        header, *rows = (corpora / name / "reference.csv").read_text(encoding="utf-8").splitlines()
        rows = [row for row in rows if ",vot," in row]
        rows = rows[:: len(rows) // 30]
        stems = {row.split(",")[0] for row in rows}
        (folder / name).mkdir()
        (folder / name / "reference.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
        for path in (corpora / name).rglob("*.*"):
            if path.stem in stems:
                (folder / name / path.name).symlink_to(path)
    (folder / "accents").mkdir()
    (folder / "accents" / "speakers.csv").symlink_to(corpora / "accents" / "speakers.csv")
    for name in ("american", "bengali", "cantonese"):
        for path in sorted((corpora / "accents" / name).glob("*.flac"))[:4]:
            for each in (path, path.with_suffix(".TextGrid")):
                (folder / "accents" / each.name).symlink_to(each)
    return folder


@pytest.fixture
def recipe(small, monkeypatch):
    monkeypatch.setenv("AUTOPREASP_CORPORA", str(small))
    monkeypatch.syspath_prepend(ROOT / "recipes")

    def run(name, *arguments):
        result = CliRunner().invoke(importlib.import_module(name).main, arguments, catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    return run


def test_one_command_rebuilds_the_tables_and_figures(recipe, tmp_path):
    printed = recipe("hansen_tables", str(tmp_path))
    assert all(f"### Table {number}:" in printed for number in (2, 3, 4, 5))
    assert "12 speakers, 48 stops" in printed
    assert {"hansen-figure-3.png", "hansen-figure-6.png", "accent-scores.csv"} <= {p.name for p in tmp_path.iterdir()}


def test_the_checks_of_the_cues_run(recipe):
    printed = recipe("accent_checks", "--deals", "1")
    assert "| Trained again with shuffled accents | " in printed
    assert "nan" not in printed
