"""Small synthetic corpora with a manual tier, for the tests of training and evaluation."""

from dataclasses import replace

import numpy as np
from support import save

from autopreasp.corpus.synthetic import Syllable, synthesise

OWN_LABELS = {"pre-aspiration": "[h]", "breathy": "ɦ", "closure": "c?", "VOT": "+"}


def save_speaker(folder, seed, *, words=12, absent=0, labels=None, name="list"):
    """One recording whose last `absent` words have no pre-aspiration. The labels are on the tier `truth`."""
    random = np.random.default_rng(seed)
    syllables = []
    for index in range(words):
        vowel, stop = ("AE", "IH")[index % 2], "PTK"[index % 3]
        length = random.uniform(0.02, 0.09) if index < words - absent else 0
        vot, modal = random.uniform(0.03, 0.08), random.uniform(0.08, 0.14)
        syllables.append(Syllable(f"w{index}", ("T", vowel, stop), vot, 0.03 if length else 0, length, vowel=modal))
    audio, grid, truth = synthesise(syllables, pitch=random.uniform(110, 230), seed=seed)
    marks = tuple(mark._replace(label=(labels or {}).get(mark.label, mark.label)) for mark in truth.intervals)
    tiers = (*grid.tiers, replace(truth, intervals=marks))
    return save(folder / f"{name}.wav", audio.samples, grid=replace(grid, tiers=tiers))


def save_corpus(folder, speakers=3, seed=0, **options):
    for index in range(speakers):
        save_speaker(folder / f"s{seed + index}", seed + index, **options)
    return folder
