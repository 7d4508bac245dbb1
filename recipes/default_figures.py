"""Print every accuracy figure of the default model, on speakers and corpora that each network never saw.

RUNS holds fold0 to fold3 and `all` from train_default.py. Measuring goes through the same call as `autopreasp measure`,
with only the aligner's tiers, and scoring through scoring.py.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import click
import numpy as np
import pandas
import soundfile
import variations
from corpora import FOLDS, aberystwyth, corpora, icelandic_half, read_rows
from other_languages import HELD_OUT_VOICES, as_examples, stops, surroundings
from scoring import SPANS, called_present, language_scores, paired, span_scores
from speech import read_audio

import autopreasp
from autopreasp.detectors.registry import build_detector, load_model
from autopreasp.io.models import read_model
from autopreasp.io.rows import Row
from autopreasp.training.kinds import Learner

Figures = Iterator[tuple[str, float]]
MUSIC, UNTUNED_MUSIC = Path("/usr/share/games/fillets-ng/music"), (30, 60)  # of fillets-ng-data; seconds
ABERYSTWYTH = "aberystwyth/reference.csv"


class Trial:
    def __init__(self, runs: Path) -> None:
        self.models = [runs / f"fold{fold}" for fold in range(len(FOLDS))]
        self.shipped, self.work = runs / "all", runs / f"measured-{os.getpid()}"
        self.held_out = cache(self._held_out)

    def measure(self, inputs: Any, fold: int, name: str, **options: Any) -> list[Row]:
        return autopreasp.measure_files(inputs, self.work / name / str(fold), model=self.models[fold], **options).rows

    def _held_out(self, measure: str = "preaspiration,vot", scan: bool = False) -> list[Row]:
        options = {"measure": measure, "scan": scan}
        name = "scanned" if scan else "clean"
        return [row for fold in range(len(FOLDS)) for row in self.measure(folders(fold), fold, name, **options)]


def folders(fold: int) -> list[Path]:
    return [corpora() / "aberystwyth" / speaker for speaker in FOLDS[fold]]


def clips(fold: int) -> list[Path]:
    return [path for folder in folders(fold) for path in sorted(folder.glob("*.flac"))]


def lag_within_5_ms(pairs: pandas.DataFrame) -> float:
    """These labels give the time after the burst even where the closure is voiced, and the VOT negative."""
    return 100 * ((pairs["lag_ms_found"] - 1000 * (pairs["end"] - pairs["start"])).abs() <= 5).mean()


def durations(trial: Trial) -> Figures:
    pairs = paired(trial.held_out(), ABERYSTWYTH)
    plosives = pairs.query("context == 'plosive'")
    scores = span_scores(plosives)
    yield "Plosives: mean error, ms", scores["mean_ms"]
    yield "Plosives: within 5 ms, %", scores["<=5ms%"]
    yield "Plosives: within 10 ms, %", scores["<=10ms%"]
    yield "Plosives: found, %", scores["found%"]
    yield (
        "The worst speaker: within 10 ms, %",
        min(span_scores(own)["<=10ms%"] for _, own in plosives.groupby("speaker")),
    )
    yield "Fricatives: within 10 ms, %", span_scores(pairs.query("context == 'fricative'"))["<=10ms%"]
    yield "Breathy voice: within 10 ms, %", span_scores(plosives, "breathy")["<=10ms%"]
    yield "Closure: within 10 ms, %", span_scores(plosives, "closure")["<=10ms%"]
    correlation = plosives["duration_ms_found"].fillna(0).corr(plosives["end"] - plosives["start"])
    yield "Plosives: correlation with the manual durations", correlation
    scores = span_scores(paired(trial.held_out(), ABERYSTWYTH, "vot").query("context == 'voiceless'"))
    yield "VOT of /p t k/: within 5 ms, %", scores["<=5ms%"]
    yield "VOT of /p t k/: mean error, ms", scores["mean_ms"]
    yield "VOT of /p t k/: error under 10%, %", scores["<10pc%"]


def uncertainty(trial: Trial) -> Figures:
    pairs = paired(trial.held_out(), ABERYSTWYTH).query("context == 'plosive'")
    vots = paired(trial.held_out(), ABERYSTWYTH, "vot").query("context == 'voiceless'")
    for name, span, tokens in (*((span, span, pairs) for span in SPANS), ("VOT", "duration", vots)):
        truth = (1000 * (tokens[SPANS[span][1]] - tokens[SPANS[span][0]])).dropna()
        low, high = (tokens.loc[truth.index, f"{span}_{side}_ms_found"] for side in ("low", "high"))
        yield f"90% intervals that hold the manual value: {name}, %", 100 * truth.between(low, high).mean()
    errors = (pairs["duration_ms_found"].fillna(0) - 1000 * (pairs["end"] - pairs["start"])).abs()
    flagged = pairs["review_found"].eq(True)
    yield "Plosives flagged for review, %", 100 * flagged.mean()
    yield "Errors over 20 ms that are flagged, %", 100 * flagged[errors > 20].mean()


def other_corpora(trial: Trial) -> Figures:
    icelandic = [trial.measure(corpora() / "icelandic", fold, "icelandic") for fold in range(len(FOLDS))]
    halves = [row for fold in (2, 3) for row in icelandic[fold] if icelandic_half(row["file"]) != fold]
    for name, runs in (("left out", icelandic[:2]), ("other half trained on", [halves])):
        scores = [called_present(rows, "icelandic/presence.csv") for rows in runs]
        for expected in ("present", "absent"):
            found = fmean(score[expected] for score in scores)
            yield f"Icelandic, {name}: expected {expected}, called present, %", found
    american = [
        trial.measure(corpora() / "accents/american", k, "american", consonants="B,D,G") for k in range(len(FOLDS))
    ]
    yield (
        "American vowels before /b d g/: called present, %",
        100 * fmean(r["status"] == "present" for rows in american for r in rows),
    )

    sentences, signs = [], []
    for fold in range(len(FOLDS)):
        rows = trial.measure(corpora() / "vot-sentences", fold, "vot-sentences", measure="vot")
        sentences.append(lag_within_5_ms(paired(rows, "vot-sentences/reference.csv", "vot")))
        rows = trial.measure(corpora() / "vot-windows", fold, "vot-windows", measure="vot", windows="window")
        pairs = paired(rows, "vot-windows/reference.csv", "vot").sort_values("file")[fold :: len(FOLDS)]
        signs += list(pairs["duration_ms_found"] * (pairs["end"] - pairs["start"]) > 0)
    yield "vot-sentences, left out: lag within 5 ms, %", fmean(sentences)
    yield "vot-windows, tokens left out: right sign, %", 100 * fmean(signs)


def other_speech(trial: Trial) -> Figures:
    """By the network that is shipped: no network was trained on these."""

    def measured(inputs: Path, name: str, **options: Any) -> Any:
        return autopreasp.measure_files(inputs, trial.work / name, model=trial.shipped, **options)

    scores = language_scores(measured(corpora() / "languages", "languages", measure="preaspiration,vot").rows)
    for group in sorted(scores.keys() - {"all"}):
        yield f"Other languages, {group}: right, %", scores[group]["right%"]
    yield "Other languages: flagged, %", scores["all"]["flagged%"]
    yield "Other languages: wrong and not flagged, %", scores["all"]["wrong, unflagged%"]
    vots = (
        measured(corpora() / "accents/american", "american-vot", measure="vot")
        .to_dataframe()
        .query("status == 'present'")
    )
    yield "American readers: measured VOTs flagged, %", 100 * vots["review"].mean()


def spirants(trial: Trial) -> Figures:
    """By the network that never heard this Spanish voice. A program took them for having no burst, by their levels."""
    if (trial.models[0].parent / "cache" / "stops.pickle").exists():
        detector = load_model(trial.models[HELD_OUT_VOICES.index("es")]).detector
        own = (s for s in stops(trial.models[0].parent / "cache") if (s.speaker, s.kind) == ("es", "open"))
        examples = [example for stop in own if stop.label[0] in "bdɡβðɣ" for example in as_examples(stop)]
        found = (detector.detect(e.audio, [e.truth.token])[0].measurements[0].status for e in examples)
        yield "Spanish /b d g/ with no burst: given a VOT, %", 100 * fmean(status == "present" for status in found)


def voicing(trial: Trial) -> Figures:
    pairs = paired(trial.held_out(), ABERYSTWYTH, "vot")
    yield "Lag of /b d g/: within 5 ms, %", lag_within_5_ms(pairs.query("context == 'voiced'"))
    yield (
        "/p t k/ given a negative VOT, %",
        100 * (pairs.query("context == 'voiceless'")["duration_ms_found"] < 0).mean(),
    )
    rows, change = [], variations.at_home(surroundings(for_training=False).rooms)
    for fold in range(len(FOLDS)):
        copies = variations.changed_copies(clips(fold), trial.work / "home" / f"clips{fold}", change)
        rows += trial.measure(copies, fold, "home", measure="vot", consonants="P,T,K")
        shutil.rmtree(copies)
    home = paired(rows, ABERYSTWYTH, "vot").query("context == 'voiceless'")
    yield "/p t k/ given a negative VOT: the hardest home channel, %", 100 * (home["duration_ms_found"] < 0).mean()


def harder_recordings(trial: Trial) -> Figures:
    conditions: dict[str, tuple[variations.Change, dict[str, Any]]] = {
        "pink noise 25 dB down": (variations.pink_noise, {}),
        "8 kHz": (variations.at_rate(8000), {}),
        "real rooms 12 dB down": (variations.in_rooms(surroundings(for_training=False).rooms), {}),
        "MP3 at 44.1 kHz": (variations.at_rate(44_100), {"suffix": ".mp3"}),
        "Ogg Vorbis at 16 kHz": (variations.at_rate(16_000), {"suffix": ".ogg"}),
        "boundaries a further 60 ms off": (variations.at_rate(16_000), {"slip": 0.06}),
    }
    for name, (change, options) in conditions.items():
        rows = []
        for fold in range(len(FOLDS)):
            copies = variations.changed_copies(clips(fold), trial.work / name / f"clips{fold}", change, **options)
            rows += _on_original_phones(trial.measure(copies, fold, name), trial)
            shutil.rmtree(copies)
        yield (
            f"Plosives within 10 ms: {name}, %",
            span_scores(paired(rows, ABERYSTWYTH).query("context == 'plosive'"))["<=10ms%"],
        )


def _on_original_phones(rows: Sequence[Row], trial: Trial) -> list[Row]:
    """Tokens are paired by their phone's times, which a slipped alignment has moved."""
    stems = {Path(row["file"]).stem for row in rows}
    clean = [r for r in trial.held_out() if r["measure"] == "preaspiration" and Path(r["file"]).stem in stems]
    ordered = (sorted(each, key=lambda row: Path(row["file"]).stem) for each in (rows, clean))
    return [row | {edge: old[edge] for edge in ("phone_start", "phone_end")} for row, old in zip(*ordered, strict=True)]


def consistency(trial: Trial) -> Figures:
    some = clips(0)[::2]
    alone = trial.measure(some, 0, "alone")
    starts = variations.joined(some, trial.work / "joined" / "all.wav")
    offsets = {clip.stem: start for clip, start in zip(some, starts, strict=True)}
    long = trial.measure(trial.work / "joined" / "all.wav", 0, "long")
    times = np.array([row["phone_start"] for row in long])
    places = (offsets[Path(row["file"]).stem] + row["phone_start"] for row in alone)
    others = {"inside a long file": [long[np.abs(times - place).argmin()] for place in places]}
    for name, change, subtype in (
        ("at 48 kHz", variations.at_rate(48_000), "PCM_16"),
        ("20 dB quieter, in 24 bits", variations.at_rate(16_000, 0.1), "PCM_24"),
        ("20 dB quieter, rounded to 16 bits", variations.at_rate(16_000, 0.1), "PCM_16"),
    ):
        copies = variations.changed_copies(some, trial.work / name / "clips", change, subtype=subtype)
        others[name] = trial.measure(copies, 0, name)
    for name, rows in others.items():
        gaps = (abs((a["duration_ms"] or 0) - (b["duration_ms"] or 0)) for a, b in zip(alone, rows, strict=True))
        yield f"The same duration within 1 ms: {name}, %", 100 * fmean(gap <= 1 for gap in gaps)


def scanning(trial: Trial) -> Figures:
    def recall(rows: Sequence[Row], spans: Sequence[tuple[str, float, float]]) -> float:
        found: dict[str, list[Row]] = {}
        for row in (row for row in rows if row["status"] == "present"):
            found.setdefault(Path(row["file"]).stem, []).append(row)
        return 100 * fmean(
            any(r["start"] < end and r["end"] > start for r in found.get(file, [])) for file, start, end in spans
        )

    labelled = [row for row in read_rows(corpora() / ABERYSTWYTH) if row["context"] == "plosive"]
    spans = [(row["file"], float(row["start"]), float(row["end"])) for row in labelled]
    yield "Scan: Aberystwyth's pre-aspirated stops found, %", recall(trial.held_out("preaspiration", True), spans)
    expected = [row for row in read_rows(corpora() / "icelandic/presence.csv") if row["expected"] == "present"]
    spans = [(row["file"], float(row["anchor"]) - 0.2, float(row["anchor"]) + 0.1) for row in expected]
    runs = [trial.measure(corpora() / "icelandic", fold, "icelandic-scan", scan=True) for fold in (0, 1)]
    yield "Scan: Icelandic's found, with Icelandic left out, %", fmean(recall(rows, spans) for rows in runs)
    american = corpora() / "accents/american"
    minutes = sum(soundfile.info(path).duration for path in american.glob("*.flac")) / 60
    runs = [trial.measure(american, fold, "american-scan", scan=True) for fold in range(len(FOLDS))]
    yield (
        "Scan: pre-aspirations a minute in American speech",
        fmean(sum(r["status"] == "present" for r in rows) for rows in runs) / minutes,
    )
    if pieces := sorted(MUSIC.glob("*.ogg")):
        found, seconds = 0, 0.0
        for audio in (read_audio(piece).between(*UNTUNED_MUSIC) for piece in pieces):
            if len(audio.samples):
                found += len(load_model(trial.shipped).detector.scan(audio, ("preaspiration", "vot")))
                seconds += audio.end - audio.start
        yield "Scan: stops a minute in music", 60 * found / seconds


def adaptation(trial: Trial) -> Figures:
    examples = [e for e in aberystwyth() if e.truth.measure == "preaspiration" and e.truth.token.manner == "stop"]
    errors = []
    for fold, speaker in ((fold, speaker) for fold, speakers in enumerate(FOLDS) for speaker in speakers):
        own = [example for example in examples if example.speaker == speaker]
        if len(own) < 100:
            continue
        own = [own[index] for index in np.random.default_rng(0).permutation(len(own))]
        start = read_model(trial.models[fold])
        errors.append([])
        for detector in map(build_detector, (start, Learner("default", start).fit(own[:50]))):
            found = (detector.detect(e.audio, [e.truth.token])[0].measurements[0].length() or 0 for e in own[50:])
            errors[-1].append(fmean(abs(length - e.truth.length()) for length, e in zip(found, own[50:], strict=True)))
    before, after = np.mean(errors, axis=0)
    yield "Adapting on 50 tokens of a new speaker: cut in mean error, %", 100 * (1 - after / before)
    yield "Adapting: the largest cut for one speaker, %", max(100 * (1 - after / before) for before, after in errors)
    yield "Adapting: the smallest, %", min(100 * (1 - after / before) for before, after in errors)


PARTS: dict[str, Callable[[Trial], Figures]] = {
    part.__name__: part
    for part in (
        durations,
        uncertainty,
        other_corpora,
        other_speech,
        spirants,
        voicing,
        harder_recordings,
        consistency,
        scanning,
        adaptation,
    )
}


@click.command(help=__doc__)
@click.argument("runs", type=Path)
@click.option("--only", multiple=True, type=click.Choice(list(PARTS)))
def main(runs: Path, only: tuple[str, ...]) -> None:
    trial, saved = Trial(runs), runs / "figures.json"
    for part in only or PARTS:
        figures = {}
        for name, value in PARTS[part](trial):
            figures[name] = round(float(value), 3 if "correlation" in name else 2 if name.endswith("ms") else 1)
            print(f"{name:75}{figures[name]:8}", flush=True)
        saved.write_text(json.dumps((json.loads(saved.read_text()) if saved.exists() else {}) | figures, indent=2))
    shutil.rmtree(trial.work, ignore_errors=True)


if __name__ == "__main__":
    main()
