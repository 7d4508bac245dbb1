"""Words of 28 languages whose phone boundaries people corrected, and what each stop is expected to be.

usage: make_languages.py GIT_DIR OUT
GIT_DIR is pacscilab/voxangeles (CC BY-NC). Every second language is taken.
An expectation needs both the transcription and Praat's pitch track to agree on it; other stops have none.
"""

import io
import subprocess
import sys
import tempfile
import unicodedata
import zipfile
from pathlib import Path

import common
import numpy as np
import parselmouth
import soundfile
import soxr
from praatio import textgrid

COMMIT = "c595ea8ba1d2652ad8c68df00409de70fc8d3105"
VOWELS = "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒ"
VOICED, VOICELESS = "bdɖɟɡgɢ", "ptʈckq"
HARMLESS = "̪ʲʷːˤ"  # marks that say nothing of the larynx


def is_vowel(label: str) -> bool:
    plain = unicodedata.normalize("NFD", label)
    return bool(plain) and plain[0] in VOWELS and not set(plain) & set("̥̤̰ʰ")


def voiced_share(pitch: parselmouth.Pitch, start: float, end: float) -> float:
    inside = pitch.selected_array["frequency"][(pitch.xs() > start) & (pitch.xs() < end)]
    return float(np.mean(inside > 0)) if len(inside) > 4 else np.nan


def expectations(sound: np.ndarray, phones: list) -> list[tuple]:
    """(measure, group, anchor, phone, start of the stop) for each stop that is a clear case."""
    pitch = parselmouth.Sound(sound, common.RATE).to_pitch_cc(time_step=0.004, silence_threshold=0.015)
    found = []
    for index, (start, end, label) in enumerate(phones):
        letter, marks = label[0], set(label[1:]) - set(HARMLESS)
        after_vowel = index > 0 and is_vowel(phones[index - 1].label) and start - phones[index - 1].end < 1e-4
        before_vowel = index + 1 < len(phones) and is_vowel(phones[index + 1].label)
        facts = (round((start + end) / 2, 4), label, round(start, 4))
        if after_vowel and letter in VOICELESS and not marks:
            found.append(("preaspiration", "plain stop", *facts))
        if not before_vowel or not (after_vowel or index == 0):
            continue
        place = "between vowels" if after_vowel else "initial"
        share = voiced_share(pitch, start + 0.01, end - 0.025)
        if letter in VOICED and not marks and share >= 0.8:
            found.append(("vot", f"voiced, {place}", *facts))
        if letter in VOICELESS and marks <= {"ʰ"} and not share > 0.35:
            found.append(("vot", f"voiceless, {place}", *facts))
    return found


def main(repo: str, out: Path) -> None:
    archives, rows = [], []
    for name in common.git(repo, "ls-tree", "--name-only", COMMIT, "data/audited_aligned/").decode().splitlines():
        done = subprocess.run(["git", "-C", repo, "show", f"{COMMIT}:{name}"], capture_output=True)
        if name.endswith(".zip") and not done.returncode:  # a copy may lack the largest
            archives.append(zipfile.ZipFile(io.BytesIO(done.stdout)))
    for archive in archives[::2]:
        for name in sorted(archive.namelist()):
            if not name.endswith(".wav") or "MACOSX" in name or name[:-3] + "TextGrid" not in archive.namelist():
                continue
            with tempfile.NamedTemporaryFile(suffix=".TextGrid") as file:
                file.write(archive.read(name[:-3] + "TextGrid"))
                file.flush()
                grid = textgrid.openTextgrid(file.name, False, reportingMode="silence")
            sound, rate = soundfile.read(io.BytesIO(archive.read(name)), always_2d=True)
            sound = 0.9 * soxr.resample(sound[:, 0], rate, common.RATE)
            stem = Path(name).stem
            phones = next(tier for tier in grid.tiers if "phon" in tier.name.lower()).entries
            if not (found := expectations(sound, phones)):
                continue
            base = out / stem[:3] / stem
            base.parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(f"{base}.flac", sound, common.RATE)
            grid.save(f"{base}.TextGrid", "short_textgrid", True)
            rows += [[stem, stem[:3], *row] for row in found]
    common.write_table(out / "expected.csv", ["file", "speaker", "measure", "group", "anchor", "phone", "onset"], rows)
    print(len({row[1] for row in rows}), "languages,", len(rows), "expectations")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
