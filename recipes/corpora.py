"""The public corpora as training examples. AUTOPREASP_CORPORA names their folder (see docs/accuracy.md)."""

import csv
import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from autopreasp.io.sound import open_recording
from autopreasp.io.textgrid import read_textgrid
from autopreasp.records import MEASURES, Audio, Example, Grid, Measurement, Selection, Token, vot_times
from autopreasp.tiers.manual import Annotation, read_manual
from autopreasp.tokens.find import find_tokens
from autopreasp.tokens.label_files import label_sets
from autopreasp.tokens.tiers import named_tier

FOLDS = (
    ("abe24a", "abe24b", "abe24x", "abe11"),
    ("abe45", "abe15", "abe29"),
    ("abe5252", "abe37", "abe25"),
    ("abe14", "abe31", "abe28"),
)
ANNOTATION = Annotation("manual", vot=("post*", "unpost*", "vot"))
CREAK = ("CR", "cr")
OBSTRUENTS = ("P", "T", "K", "B", "D", "G", "CH", "F", "TH", "S", "SH")
FRICATIVES = ("F", "V", "TH", "S", "Z", "SH", "CH", "JH")


def corpora() -> Path:
    if not os.environ.get("AUTOPREASP_CORPORA"):
        raise SystemExit("Set AUTOPREASP_CORPORA to the folder of labelled corpora (see docs/accuracy.md).")
    return Path(os.environ["AUTOPREASP_CORPORA"])


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def recordings(corpus: str, selection: Selection) -> Iterator[tuple[Path, Audio, Grid, list[Token]]]:
    for path in sorted((corpora() / corpus).rglob("*.flac")):
        grid = read_textgrid(path.with_suffix(".TextGrid"))
        with open_recording(path) as recording:
            audio = recording.read(0, recording.end, 16_000)
        yield path, audio, grid, find_tokens(grid, selection, label_sets("arpabet")).tokens


def _example(path: Path, speaker: str, audio: Audio, truth: Measurement) -> Example:
    phone, truth = truth.token.phone, truth.on(replace(truth.token, measures=(truth.measure,)))
    return Example(path.stem, speaker, audio.between(phone.start - 0.7, phone.end + 0.6), truth)


def aberystwyth() -> Iterator[Example]:
    """Every pre-aspiration and VOT on the `manual` tier, including those that reference.csv leaves out."""
    for path, audio, grid, tokens in recordings("aberystwyth", Selection(MEASURES)):
        manual = named_tier(grid, "manual")
        creak = tuple(interval for interval in manual.labelled if interval.label.startswith(CREAK))
        for measure in MEASURES:
            for truth in read_manual(manual, ANNOTATION, tokens, measure).measurements:
                if truth.status == "present":
                    yield replace(_example(path, path.parent.name, audio, truth), creak=creak)


def labelled_vot(corpus: str) -> Iterator[Example]:
    selection = Selection(("vot",), windows="window" if corpus == "vot-windows" else None)
    rows = {row["file"]: row for row in read_rows(corpora() / corpus / "reference.csv")}
    for path, audio, _, tokens in recordings(corpus, selection):
        row = rows[path.stem]
        for token in _anchored(tokens, row):
            burst = _burst_before(audio, float(row["start"])) if row["context"] == "prevoiced" else float(row["start"])
            yield _example(
                path,
                row["speaker"],
                audio,
                Measurement.of(token, "vot", "present", vot_times(burst, float(row["end"]))),
            )


def _burst_before(audio: Audio, time: float) -> float:
    """`prevoiced` labels often run on to the vowel, so the burst is taken from the steepest rise near their end."""
    near = audio.between(time - 0.03, time + 0.008)
    energy = np.log(
        np.square(np.diff(near.samples, 2))[: (len(near.samples) - 2) // 16 * 16].reshape(-1, 16).sum(1) + 1e-9
    )
    rises = np.convolve(energy, [1, 1, 1, -1, -1, -1], "valid")
    return near.start + (rises.argmax() + 3) / 1000


def icelandic() -> Iterator[Example]:
    """Statuses that follow from the spelling, with no times."""
    rows = read_rows(corpora() / "icelandic" / "presence.csv")
    for path, audio, _, tokens in recordings("icelandic", Selection(consonants=OBSTRUENTS)):
        for row in (row for row in rows if row["file"] == path.stem):
            for token in _anchored(tokens, row):
                status = "present" if row["expected"] == "present" else "absent"
                yield _example(path, row["speaker"], audio, Measurement.of(token, "preaspiration", status))


def icelandic_half(file: str) -> int:
    """The one fold that trains on an Icelandic recording. Folds 0 and 1 never hear the language."""
    return 2 + int(Path(file).stem[-1]) % 2


def sentences() -> Iterator[Example]:
    """With no times: pre-aspiration is presumed absent, and each stop before a vowel is presumed to have a VOT."""
    for path, audio, _, tokens in recordings("sentences", Selection(MEASURES, consonants=OBSTRUENTS)):
        for token, measure in ((each, measure) for each in tokens for measure in each.measures):
            if measure == "preaspiration" or (token.manner == "stop" and token.before_vowel):
                truth = Measurement.of(token, measure, "present" if measure == "vot" else "absent")
                yield _example(path, path.stem.split("-")[0], audio, truth)


def distractors() -> Iterator[Example]:
    """Where `sentences` resembles a pre-aspirated stop: at each pause, and at each consonant after a fricative."""
    for path, audio, grid, _ in recordings("sentences", Selection()):
        for before, phone in pairwise(named_tier(grid, "phones").intervals):
            if not phone.label or (before.label in FRICATIVES and phone.label[0] not in "AEIOU"):
                token = Token(("preaspiration",), phone._replace(end=min(phone.end, phone.start + 0.3)), before)
                yield _example(path, path.stem.split("-")[0], audio, Measurement.of(token, "preaspiration", "absent"))


def _anchored(tokens: list[Token], row: dict[str, str]) -> list[Token]:
    return [token for token in tokens if token.phone.start <= float(row["anchor"]) < token.phone.end]
