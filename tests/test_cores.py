"""More cores never change a result, and never break the program that calls."""

import os
import subprocess
import sys
import time

import pytest
from labelled_speech import save_speaker
from support import contents

import autopreasp
from autopreasp.errors import AutopreaspError
from autopreasp.measuring import cores, detection

EAGER = "from autopreasp.measuring import cores\ncores._WORTH_A_PROCESS, cores._LEAST_TRIAL = 1e-9, 0\n"


@pytest.fixture
def pools(monkeypatch):
    """Any work is worth other processes. The list gets the size of each pool."""
    sizes, real = [], cores.process_pool
    monkeypatch.setattr(cores, "_WORTH_A_PROCESS", 1e-9)
    monkeypatch.setattr(cores, "_LEAST_TRIAL", 0)
    for module in ("measuring.cores", "study.workers"):
        monkeypatch.setattr(f"autopreasp.{module}.process_pool", lambda size: sizes.append(size) or real(size))
    return sizes


def written(inputs, out, **options):
    autopreasp.measure_files(inputs, out, measure="preaspiration,vot", **options)
    return {path.name: text for path, text in contents(out).items() if path.suffix in (".csv", ".TextGrid")}


@pytest.mark.parametrize("options", [{}, {"scan": True}])
def test_one_long_recording(tmp_path, pools, monkeypatch, options):
    monkeypatch.setattr(detection, "_LONGEST_STRETCH", 1.0)
    monkeypatch.setattr(detection, "_SCAN_STEP", 1.0)
    sound = save_speaker(tmp_path / "in", 0, words=50)
    assert written(sound, tmp_path / "one", jobs=1, **options) == written(sound, tmp_path / "two", jobs=2, **options)
    assert set(pools) == {1}


def test_many_recordings_with_no_option_set(tmp_path, pools, monkeypatch):
    monkeypatch.setattr("autopreasp.study.workers.cores", lambda: 2)
    for seed in range(6):
        save_speaker(tmp_path / "in", seed, words=1, name=f"list{seed}")
    assert written(tmp_path / "in", tmp_path / "one", jobs=1) == written(tmp_path / "in", tmp_path / "all")
    assert pools == [2]


def test_short_work_starts_no_process():
    assert cores.worthwhile(8, time.perf_counter() - 0.3, 0.5) < 2
    assert cores.worthwhile(8, time.perf_counter() - 0.3, 0.01) == 8


def test_a_helper_that_dies_is_a_plain_error(pools):
    calls = [(f"__import__('os').getpid() == {os.getpid()} or __import__('os')._exit(1)",)] * 20
    with pytest.raises(AutopreaspError, match="a worker process died"):
        list(cores.shared(eval, calls, len(calls), 2))


def run_script(folder, code):
    for seed in range(4):
        save_speaker(folder / "in", seed, words=8, name=f"list{seed}")
    (folder / "script.py").write_text(f"import autopreasp\n{EAGER}{code}")
    return subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True, timeout=100)


def test_a_script_needs_no_main_guard(tmp_path):
    run = run_script(tmp_path, "print('once', len(autopreasp.measure_files('in', 'out', jobs=2).rows))")
    assert run.stdout == "once 32\n" and "Warning" not in run.stderr and "Error" not in run.stderr


def test_it_runs_inside_the_users_own_pool(tmp_path):
    code = """
import multiprocessing
def count(name): return len(autopreasp.measure(name))
if __name__ == "__main__":
    with multiprocessing.Pool(1) as pool: print(pool.map(count, ["in/list0.wav"]))
"""
    assert run_script(tmp_path, code).stdout == "[8]\n"
