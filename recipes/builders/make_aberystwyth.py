"""Lay out the Aberystwyth corpus by speaker, with a real aligner's tiers as the tool's input.

usage: make_aberystwyth.py CLONE OUT [SPEAKER...]
CLONE is a checkout of MLSpeech/AutoPreaspiration. Needs praatio, soundfile, pocketsphinx.

The corpus's own segment tier puts the vowel/consonant boundary exactly on the onset of
pre-aspiration, so it gives the answer away. PocketSphinx supplies `words` and `phones` instead.
"""

import re
import sys
from pathlib import Path

import common
import numpy as np
import soundfile
from pocketsphinx import Decoder
from praatio import textgrid

GROUPS = [
    "abe12_abe14_plosives",
    "abe24_abe18_plosives",
    "aber_female_plosives_a",
    "aber_female_plosives_b",
    "aber_males_plosives",
    "aber_fricatives",
]
RESPELL = {
    "lossnamistolose": "loss", "putinsteadofputt": "put", "putforputt": "put", "cark2": "cark",
    "guckisolemph": "guck", "assforas?": "ass", "liquooor": "liquor", "laquer": "lacquer",
    "coppercobber": "copper",
}  # fmt: skip
NONCE = {
    "bap": "B AE P", "cack": "K AE K", "cacky": "K AE K IY", "sacky": "S AE K IY",
    "cark": "K AA K", "dorp": "D AO P", "guck": "G AH K", "gup": "G AH P", "hocker": "HH AA K ER",
    "lapper": "L AE P ER", "lopper": "L AA P ER", "lotter": "L AA T ER", "mapper": "M AE P ER",
    "mappy": "M AE P IY", "mocker": "M AA K ER", "nep": "N EH P", "pecker": "P EH K ER",
    "petter": "P EH T ER", "tacker": "T AE K ER", "techy": "T EH K IY", "tetter": "T EH T ER",
    "titter": "T IH T ER", "tup": "T AH P", "cupper": "K AH P ER", "capkin": "K AE P K IH N",
    "longstockings": "L AA NG S T AA K IH NG Z", "pippy": "P IH P IY", "ticky": "T IH K IY",
    "knocker": "N AA K ER", "lipper": "L IH P ER", "hipper": "HH IH P ER", "footer": "F UH T ER",
    "pock": "P AA K", "tock": "T AA K", "cocker": "K AA K ER", "licker": "L IH K ER",
    "nought": "N AO T", "pappy": "P AE P IY",
    "sooty": "S UH T IY", "catty": "K AE T IY", "lath": "L AE TH", "mot": "M AA T",
}  # fmt: skip
PAD = 0.2  # seconds of faint noise each side: the clips are cut too tight for the aligner


def speaker_of(group: str, stem: str) -> str:
    number = re.search(r"\d+", stem).group()
    if number == "24":  # two speakers share this prefix; their fricatives cannot be told apart
        return {"abe24_abe18_plosives": "24a", "aber_female_plosives_b": "24b"}.get(group, "24x")
    return number


def align(decoder: Decoder, samples: np.ndarray, label: str) -> tuple[list, list]:
    words = label.lower().replace("pause", "").split()
    spelled = []
    for word in (RESPELL.get(w, w) for w in words):
        phones = NONCE.get(word) or decoder.lookup_word(word)
        phones = re.sub(r"(?<=[AO]) R (?=[PTK])", " ", phones)  # the accent is non-rhotic
        if decoder.lookup_word(word + "_") is None:
            decoder.add_word(word + "_", phones, True)
        spelled.append(word + "_")
    noise = np.random.default_rng(0).normal(0, 4, int(PAD * 16000)).astype(np.int16)
    common.decode_alignment(decoder, np.concatenate([noise, samples, noise]), " ".join(spelled))
    length = len(samples) / 16000

    def span(entry, name: str) -> tuple[float, float, str]:
        ends = (entry.start / 100 - PAD, (entry.start + entry.duration) / 100 - PAD)
        return (*(min(max(round(t, 2), 0), length) for t in ends), name)

    word_spans, phone_spans = [], []
    for word in decoder.get_alignment():
        if word.name.endswith("_"):
            word_spans.append(span(word, word.name[:-1]))
            phone_spans += [span(phone, phone.name) for phone in word]
    return tuple([s for s in spans if s[1] > s[0]] for spans in (word_spans, phone_spans))


def main(clone: Path, out: Path, only: list[str]) -> None:
    decoder = common.new_decoder()
    seen, failed = set(), []
    for group in GROUPS:
        for source in sorted((clone / "experiments/data" / group / "formated").glob("*.TextGrid")):
            speaker = speaker_of(group, source.stem)
            if only and speaker not in only:
                continue
            grid = textgrid.openTextgrid(str(source), False, reportingMode="silence")
            key = (speaker, tuple(map(tuple, grid.getTier("bell").entries)))
            if key in seen:
                continue
            seen.add(key)
            samples, rate = soundfile.read(source.with_suffix(".wav"), dtype="int16")
            length = len(samples) / rate
            try:
                words, phones = align(decoder, samples, grid.getTier("Mary").entries[0].label)
                assert phones
            except (RuntimeError, TypeError, AssertionError):
                failed.append(source.stem)
                continue
            result = textgrid.Textgrid(0, length)
            tiers = {"words": words, "phones": phones}
            for name, old in (("word-manual", "Mary"), ("segments-manual", "John"), ("manual", "bell")):
                tiers[name] = [(a, min(b, length), s) for a, b, s in grid.getTier(old).entries]
            for name, entries in tiers.items():
                result.addTier(textgrid.IntervalTier(name, entries, 0, length))
            # Upstream names differ only by case (12BAT-2, 12bat-2), which macOS cannot hold.
            word = re.sub(r"[^a-z]+", "_", re.sub(r"^[A-Z]*\d+-?", "", source.stem).lower()).strip("_")
            folder = out / f"abe{speaker}"
            folder.mkdir(parents=True, exist_ok=True)
            stem = f"abe{speaker}-{word}-{len(list(folder.glob(f'abe{speaker}-{word}-*.flac'))) + 1}"
            soundfile.write(folder / f"{stem}.flac", samples, rate)
            result.save(str(folder / f"{stem}.TextGrid"), "short_textgrid", True)
            with (out / "sources.tsv").open("a") as sources:
                print(stem, f"{group}/{source.stem}", sep="\t", file=sources)
    print(len(seen), "clips,", len(failed), "not aligned:", failed)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
