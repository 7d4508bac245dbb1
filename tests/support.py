"""Synthetic recordings, and ways to edit and read results, for the tests."""

import csv
import os
import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
import soundfile
from click.testing import CliRunner

from autopreasp.cli import main
from autopreasp.corpus.synthetic import Syllable, synthesise
from autopreasp.io.praat import quoted
from autopreasp.io.textgrid import read_textgrid, write_textgrid
from autopreasp.records import Tier

ROOT = Path(__file__).parents[1]
WORDS = (
    Syllable("pat", ("P", "AE", "T"), preaspiration=0.045),
    Syllable("tick", ("T", "IH", "K"), vot=0.075, preaspiration=0.07),
    Syllable("bet", ("B", "EH", "T"), vot=-0.08, preaspiration=0, breathy=0),
)
SPEECH = synthesise(WORDS)
SPANS, STATUS = "auto pre-aspiration", "auto pre-aspiration status"


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def save(path, samples=SPEECH.audio.samples, rate=16_000, grid=SPEECH.grid, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, rate, **options)
    if grid:
        write_textgrid(grid, path.with_suffix(".TextGrid"))
    return path


def cli(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def table(folder):
    with (folder / "measurements.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def column(rows, name):
    return [row[name] for row in rows]


def tier_of(grid, name):
    grid = read_textgrid(grid) if isinstance(grid, Path) else grid
    (tier,) = (tier for tier in grid.tiers if tier.name == name)
    return tier


def with_tier(grid, name, change):
    """The grid with `change` applied to the list of one tier's labelled intervals."""
    tiers = [Tier.filled(t.name, t.start, t.end, change(t.labelled)) if t.name == name else t for t in grid.tiers]
    return replace(grid, tiers=tuple(tiers))


def edit(path, name, change):
    write_textgrid(with_tier(read_textgrid(path), name, change), path)


def move_first_onset(path, by=0.01):
    """As a person would drag the boundary between the first breathy voice and its pre-aspiration."""

    def drag(spans):
        time = spans[1].start + by
        return [spans[0]._replace(end=time), spans[1]._replace(start=time), *spans[2:]]

    edit(path, SPANS, drag)


def relabelled(grid, name, labels):
    return with_tier(grid, name, lambda items: [i._replace(label=labels.get(i.label, i.label)) for i in items])


def flag_all(path):
    """Flag every token, as the model does a doubtful one."""

    def flag(label):
        words, code = label.split(" #")
        status, colon, reason = words.replace(" (review)", "").partition(":")
        return f"{status} (review){colon}{reason} #{code.capitalize()}"

    edit(path, STATUS, lambda places: [place._replace(label=flag(place.label)) for place in places])


@cache
def praat_version():
    """As a number, such as 6307."""
    said = subprocess.run(["praat", "--version"], capture_output=True, text=True, check=True).stdout
    major, minor, patch = map(int, re.search(r"(\d+)\.(\d+)\.?(\d+)?", said).groups("0"))
    return 1000 * major + 100 * minor + patch


def praat_folder(home):
    return home / (".config/praat" if praat_version() >= 7000 else ".praat-dir")


def praat_command(*, trusted=True):
    return ["praat", *(["--FULL-TRUST"] if trusted and praat_version() >= 7000 else [])]


def praat_environment(home):
    bare = {name: value for name, value in os.environ.items() if name != "XDG_CONFIG_HOME"}
    return bare | {"HOME": str(home), "LC_ALL": "C.UTF-8"}


def praat_script(home, script, **strings):
    """A script file that starts by setting `plugin$` and the given string variables."""
    strings["plugin"] = praat_folder(home) / "plugin_autopreasp"
    path = home / "test.praat"
    path.write_text("".join(f"{k}$ = {quoted(str(v))}\n" for k, v in strings.items()) + script, encoding="utf-8")
    return path


def praat(home, script, *, trusted=True, **strings):
    command = [*praat_command(trusted=trusted), "--run", praat_script(home, script, **strings)]
    environment = praat_environment(home)
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, timeout=120, check=False)


def contents(folder):
    """Every file under a folder but the empty lock, with its bytes."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"}


def shifted(grid, name, by):
    return with_tier(grid, name, lambda items: [i._replace(start=i.start + by, end=i.end + by) for i in items])


def renamed(grid, old, new):
    return replace(grid, tiers=tuple(replace(tier, name=new) if tier.name == old else tier for tier in grid.tiers))


def type_status(path, index, text, tier=STATUS):
    edit(path, tier, lambda places: [p._replace(label=text) if i == index else p for i, p in enumerate(places)])
