"""The doctor, the extras, and what differs between systems. .ci/check-installs runs the installers themselves."""

import os
import runpy
import subprocess
import sys
import unicodedata

import pytest
from support import ROOT, SPEECH, cli, relabelled, save, table

from autopreasp.errors import AutopreaspError
from autopreasp.setup import extras, plugin


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return tmp_path


def command(*arguments, **environment):
    words = [sys.executable, "-P", "-m", "autopreasp", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, encoding="utf-8", env=os.environ | environment, check=False)


def test_the_doctor_names_each_fault_with_its_remedy(home):
    first, second = plugin.install(plugin.preference_folders())
    (first / "lib" / "backend.praat").unlink()
    (second / plugin.PYTHON).write_text(str(home / "gone"), encoding="utf-8")
    (home / "soxr.py").write_text("import os; os._exit(3)")
    (home / "parselmouth.py").write_text("raise ImportError('DLL load failed while importing parselmouth')")
    run = command("doctor", PYTHONPATH=str(home))
    well, wrong = run.stdout.split("What is wrong:")
    assert run.returncode == 1 and "onnxruntime" in well and "tqdm" in well
    for fault in ("C++ runtime is missing", "(Python crashed)", "is damaged", "a Python that is gone", "A test token"):
        assert fault in wrong
    run = command("measure", ROOT / "examples", "--out", home / "out", PYTHONPATH=str(home))
    assert "autopreasp doctor" in run.stderr and "Traceback" not in run.stderr


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("ERROR: No matching distribution found for torch", "not made for this computer"),
        ("WARNING: Retrying (Retry(total=4))\nERROR: No matching distribution", "internet connection"),
    ],
)
def test_an_extra_that_cannot_be_added_says_why(monkeypatch, said, cause):
    commands = []
    monkeypatch.setattr(extras, "has_extra", lambda _: False)
    monkeypatch.setattr(extras, "find_spec", lambda _: True)
    monkeypatch.setattr(
        subprocess, "run", lambda words, **_: commands.append(words) or subprocess.CompletedProcess(words, 1, "", said)
    )
    with pytest.raises(AutopreaspError, match=cause):
        extras.add_extra("train")
    assert [word.partition("<")[0].partition(">")[0] for word in sorted(commands[0][-2:])] == ["onnx", "torch"]


def test_the_installer_knows_every_extra_and_speaks_plainly():
    installer = runpy.run_path(str(ROOT / "install.py"))
    assert installer["EXTRAS"] == {name: extra.modules[0] for name, extra in extras.EXTRAS.items()}
    assert all(map(extras.requirements, extras.EXTRAS))
    assert "not made for this computer" in installer["explained"]("x No solution found: av has no usable\n wheels")


def test_any_label_or_folder_name_can_be_printed_into_a_pipe(tmp_path):
    save(tmp_path / "Dŵr" / "x.wav", grid=relabelled(SPEECH.grid, "phones", {"B": "ʔ☃"}))
    run = command("measure", tmp_path / "Dŵr", "--out", tmp_path / "Dŵr-out")
    assert run.returncode == 0 and "ʔ☃" in run.stdout and "Dŵr-out" in run.stdout


@pytest.mark.parametrize("suffix", [".wav", ".mp3"])
def test_names_as_a_mac_writes_them(tmp_path, suffix):
    name = unicodedata.normalize("NFD", "þátt")
    save(tmp_path / "in" / name / f"{name}{suffix}")
    save(tmp_path / "in" / name / "text.wav", grid=None).with_suffix(".txt").write_text("pat tick bet")
    assert cli("measure", tmp_path / "in", "--out", tmp_path / "out", "--language", "en").exit_code == 0
    assert cli("export", tmp_path / "out").exit_code == 0 and len(table(tmp_path / "out")) == 6


def test_a_read_only_scratch_file_is_swept_away(study, tmp_path):
    (tmp_path / "out" / "anna").mkdir(parents=True)
    left = tmp_path / "out" / "anna" / ".list1.TextGrid.1.part"
    left.write_text("half")
    left.chmod(0o400)
    assert cli("measure", study, "--out", tmp_path / "out").exit_code == 0 and not left.exists()
