"""One speaker of AutoVOT's tutorial data, with its labelled VOT as reference.csv.

usage: make_vot_sentences.py CLONE OUT 1054|1144
Only the tutorial's train folder holds labels; the intervals in its test folder are search windows.
"""

import sys
from pathlib import Path

import common
import soundfile
from make_references import COLUMNS
from praatio import textgrid


def main(clone: Path, out: Path, speaker: str) -> None:
    (out / speaker).mkdir(parents=True, exist_ok=True)
    rows = []
    for source in sorted(clone.glob(f"experiments/data/tutorialExample/train/*/*_{speaker}_*.TextGrid")):
        grid = textgrid.openTextgrid(str(source), False)
        label = grid.getTier("vot").entries[-1]  # where a file has two intervals, the second is the VOT
        stops = [p for p in grid.getTier("phones").entries if p.label in set("PTKBDG")]
        stop = min(stops, key=lambda p: abs(p.end - label.end))
        stem = f"{source.parent.name}-{source.stem}"
        soundfile.write(out / speaker / f"{stem}.flac", *soundfile.read(source.with_suffix(".wav"), dtype="int16"))
        grid.removeTier("vot")
        grid.save(str(out / speaker / f"{stem}.TextGrid"), "long_textgrid", True)
        times = (round(t, 6) for t in ((stop.start + stop.end) / 2, label.start, label.end))
        rows.append([stem, speaker, "vot", source.parent.name, *times, "", ""])
    common.write_table(out / "reference.csv", COLUMNS, rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
