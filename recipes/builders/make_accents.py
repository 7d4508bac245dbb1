"""American, Cantonese and Bengali speakers reading one English paragraph, from one source.

usage: make_accents.py GIT_DIR OUT
GIT_DIR is gabillogical/whisper_project. Needs ffmpeg, praatio, soundfile, pocketsphinx.
"""

import csv
import io
import sys
from collections import Counter
from pathlib import Path

import common

TEXT = (
    "please call stella ask her to bring these things with her from the store six spoons of fresh snow peas "
    "five thick slabs of blue cheese and maybe a snack for her brother bob we also need a small plastic snake "
    "and a big toy frog for the kids she can scoop these things into three red bags and we will go meet her "
    "wednesday at the train station"
)
ACCENTS = {"english": "american", "cantonese": "cantonese", "bengali": "bengali"}
AMERICANS_PER_SEX = 10


def main(repo: str, out: Path) -> None:
    stored = set(common.git(repo, "ls-tree", "-r", "--name-only", "HEAD").decode().splitlines())
    decoder, seen, rows = common.new_decoder(), Counter(), []
    for row in csv.DictReader(io.StringIO(common.git(repo, "show", "HEAD:speakers_all.csv").decode())):
        accent, path = ACCENTS.get(row["native_language"]), f"folder1/{row['filename']}.mp3"
        if not accent or path not in stored or (row["country"] == "usa") != (accent == "american"):
            continue
        seen[accent, row["sex"]] += 1
        if accent == "american" and seen[accent, row["sex"]] > AMERICANS_PER_SEX:
            continue
        samples = common.decode_audio(common.git(repo, "show", f"HEAD:{path}"))
        try:
            common.save(out / accent / row["filename"], samples, common.align(decoder, samples, TEXT))
        except RuntimeError:
            continue
        rows.append([row["filename"], accent, row["sex"], row["age"], row["age_onset"], row["country"]])
    common.write_table(out / "speakers.csv", ["speaker", "accent", "sex", "age", "age_onset", "country"], rows)
    print(Counter((row[1], row[2]) for row in rows))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
