"""Copy RUNS/all into the package as the default model, with its card and the figures of default_figures.py."""

import json
from dataclasses import replace
from pathlib import Path

import click
from corpora import FOLDS
from speech import CORPORA

from autopreasp.io.models import SHIPPED, read_model, write_model
from autopreasp.records import MEASURES

CARD = {
    "measures": MEASURES,
    "licence": "GPL-3.0-or-later",
    "data": [
        f"{each['credit']}: {each.get('source') or each['package']} ({each['licence']})"
        for each in CORPORA.values()
        if "default" in each["models"]
    ],
    "labels": [
        "People labelled the Aberystwyth words, with their creak, and the VOTs of AutoVOT's and DeepVOT's data.",
        "A program moved the bursts of DeepVOT's 38 prevoiced stops to the steepest rise near the end of each label.",
        "Icelandic statuses follow from the spelling, and the absence of pre-aspiration elsewhere is presumed.",
        "All other times, and all voicing and lenition in other languages, are model-labelled.",
    ],
    "credit": (
        "The Aberystwyth corpus was recorded and labelled for Míša Hejná's thesis (2015), and published by Sheena, "
        "Hejná, Adi and Keshet (2017). With thanks to the makers of Ylhýra, speechocean762, AutoVOT, and DeepVOT "
        "(Adi et al. 2016)."
    ),
    "limits": [
        "Durations of pre-aspiration were checked against people's labels only in Aberystwyth English words.",
        "Absence and breathy-only tokens were learned from presumed statuses and edited sound, not from people's "
        "labels. Findings under about 15 ms are the least certain, above all before fricatives and in a new language.",
        "Noise and echo hide faint pre-aspiration: it comes out shorter or absent, and the intervals are too narrow.",
        "Strong lossy compression smears noise into the closure, and lengthens pre-aspiration without a flag.",
        "The end of pre-aspiration before a fricative is gradual, and is often more than 10 ms off.",
        "Devoiced vowels, and an oral fricative that the TextGrid leaves out, can be taken for pre-aspiration.",
        "Labellers differ by a cycle or two on where voicing starts; VOT lies between their habits.",
        "The sign of a VOT was checked against transcriptions and a pitch track. The length of prevoicing, "
        "the voiced share of a closure and `realisation` were not checked against people's labels.",
        "Glottal stops, devoiced sonorants, children's voices, ejectives and implosives were not tested on labelled "
        "speech.",
        "A spirant with an abrupt end can be given a negative VOT, with no flag.",
        "Scanning takes some [s] before a stop, and some breathy ends of utterances, for pre-aspiration.",
    ],
}


@click.command(help=__doc__)
@click.argument("runs", type=Path)
@click.option("--out", type=Path, default=SHIPPED / "default")
def main(runs: Path, out: Path) -> None:
    model = read_model(runs / "all")
    training = {**model.card["training"], "speakers": sorted(speaker for fold in FOLDS for speaker in fold)}
    held_out = {
        "method": "See docs/accuracy.md: four networks without some speakers each, and this one on other corpora",
        "folds": FOLDS,
        "figures": json.loads((runs / "figures.json").read_text()),
    }
    write_model(replace(model, card={**model.card, **CARD, "training": training, "held_out": held_out}), out)


if __name__ == "__main__":
    main()
