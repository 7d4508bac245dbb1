"""Write reference.csv for a folder made by make_aberystwyth.py.

usage: make_references.py FOLDER
"""

import sys
from itertools import pairwise
from pathlib import Path

import common
from praatio import textgrid

COLUMNS = ["file", "speaker", "measure", "context", "anchor", "start", "end", "breathy_start", "release"]
PLOSIVES, FRICATIVES, VOICED = {"P", "T", "K"}, {"S", "F", "TH", "SH"}, {"B", "D", "G"}
TOUCH = 0.002  # labels this close count as sharing a boundary
EDGE = 0.03  # many clips are cut 10 ms before the burst, which would give it away


def rows_of(grid):
    manual, phones = grid.getTier("manual").entries, grid.getTier("phones").entries
    pres = [e for e in manual if e.label == "pre"]
    pairs = [(v, c) for v, c in pairwise(phones) if v.label[0] in "AEIOU" and c.label in PLOSIVES | FRICATIVES]
    if len(pres) != 1 or not pairs:
        return
    pre = pres[0]
    vowel, consonant = min(pairs, key=lambda pair: abs(pair[0].end - pre.start))
    plosive = consonant.label in PLOSIVES
    breathy = [e.start for e in manual if e.label == "br" and abs(e.end - pre.start) < TOUCH]
    release = [b.start for a, b in pairwise(manual)
               if a.label == "clo" and abs(a.start - pre.end) < TOUCH and "post" in b.label]  # fmt: skip
    yield ("preaspiration", "plosive" if plosive else "fricative", (consonant.start + consonant.end) / 2,
           pre.start, pre.end, *(breathy or [""]), *(release or [""]))  # fmt: skip

    segments, index = grid.getTier("segments-manual").entries, phones.index(vowel)
    stops = [s for s in segments if s.label in "ptkbdg" and s.end < pre.start]
    if not stops or index == 0 or phones[index - 1].label != stops[-1].label.upper():
        return
    stop, start = phones[index - 1], stops[-1].end
    for entry in reversed(manual):  # a release may be labelled in several touching parts
        if abs(entry.end - start) < TOUCH and "post" in entry.label:
            start = entry.start
    prevoiced = any(e.label == "voice" and abs(e.end - start) < TOUCH for e in manual)
    if EDGE < start < stops[-1].end and not prevoiced:
        yield ("vot", "voiced" if stop.label in VOICED else "voiceless", (stop.start + stop.end) / 2,
               start, stops[-1].end, "", "")  # fmt: skip


def main(folder: Path) -> None:
    rows = [
        [path.stem, path.parent.name, *(round(cell, 6) if isinstance(cell, float) else cell for cell in row)]
        for path in sorted(folder.glob("*/*.TextGrid"))
        for row in rows_of(textgrid.openTextgrid(str(path), False))
    ]
    common.write_table(folder / "reference.csv", COLUMNS, rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
