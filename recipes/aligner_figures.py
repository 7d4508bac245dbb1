"""Print the figures of docs/aligning.md: what the default model finds from a text alone, and from people's phones.

The aligner was not trained on the Icelandic recordings or the Aberystwyth speakers that are scored here, nor on
`languages`.
"""

import re
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import parselmouth
from corpora import FOLDS, corpora
from scoring import language_scores, paired, span_scores
from speech import icelandic_texts

import autopreasp
from autopreasp.align.words import folded, words_of
from autopreasp.io.textgrid import read_textgrid

_VOWEL = "aáeéiyíýoóuúæö"
_STRESSED = f"^[^{_VOWEL}]*(?:au|ei|ey|[{_VOWEL}])"
EXPECTED = {
    "present": re.compile(f"{_STRESSED}(?:pp|tt|kk|[ptk][ln])(?:[{_VOWEL}j]|$)"),
    "absent": re.compile(f"{_STRESSED}(?:bb|dd|gg|[ptk])j?[{_VOWEL}]"),
}
COMPOUNDS = ("útl", "vitl", "ókei", "mótl")
UNSTRESSED = ("þetta", "ekki", "ætla")  # in running speech they often have no pre-aspiration


def expectation(word: str) -> str:
    matching = (status for status, pattern in EXPECTED.items() if pattern.match(word))
    return "" if word.startswith(COMPOUNDS) or word in UNSTRESSED else next(matching, "")


def with_text(recordings: Iterable[Path], folder: Path, *, suffix: str = "") -> Path:
    """Links to the recordings, each with its file of that suffix, or else with its words in a .txt file."""
    for path in recordings:
        link = folder / path.parent.name / path.name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(path.resolve())
        if suffix:
            link.with_suffix(suffix).symlink_to(path.with_suffix(suffix).resolve())
        else:
            words = read_textgrid(path.with_suffix(".TextGrid")).tiers[0].labelled
            link.with_suffix(".txt").write_text(" ".join(word.label for word in words), encoding="utf-8")
    return folder


def icelandic(work: Path, suffix: str, model: str) -> str:
    """A word that was not aligned counts as missed."""
    recordings = icelandic_texts(for_training=False)
    summary = autopreasp.measure_files(
        with_text(recordings, work / "in", suffix=suffix), work / "out", language="is", model=model
    )
    words = [folded(word) for path in recordings for word in words_of(path.with_suffix(".txt").read_text("utf-8"))]
    totals, found = Counter(map(expectation, words)), Counter()
    first_stops = {}
    for path in work.glob("out/**/*.TextGrid"):
        rows = [row for row in summary.rows if Path(row["file"]).stem == path.stem]
        for start, end, _ in next(tier for tier in read_textgrid(path).tiers if tier.name == "words").labelled:
            own = (row for row in rows if start < row["phone_start"] < end and row["previous"].startswith("ˈ"))
            first_stops[path, start] = next(own, None)
    found.update(expectation(folded(row["word"])) for row in first_stops.values() if row and row["status"] == "present")
    shares = (f"{100 * found[status] / totals[status]:.1f}% of {totals[status]}" for status in EXPECTED)
    lost = summary.remarks["unaligned"]["words"]
    return f"found in {next(shares)}, and in {next(shares)} controls; {lost} of {len(words)} words unaligned"


@click.command(help=__doc__)
@click.option("--unheard", metavar="MODEL", help="A default model that never heard Icelandic, such as runs/fold0.")
def main(unheard: str | None) -> None:
    with TemporaryDirectory() as folder:
        work = Path(folder)
        for suffix in (".txt", ".TextGrid"):
            print(f"Icelandic from the {suffix}:", icelandic(work / suffix[1:], suffix, "default"))
        if unheard:
            print("Icelandic never heard:", icelandic(work / "unheard", ".txt", unheard))

        words = sorted((corpora() / "languages").rglob("*.flac"))
        for name, inputs in (("phones", words), ("IPA", with_text(words, work / "ipa"))):
            summary = autopreasp.measure_files(
                inputs, work / f"languages-{name}", language="ipa", measure="preaspiration,vot"
            )
            figures = language_scores(summary.rows)
            print(
                f"languages from {name}: right,", {group: round(each["right%"], 1) for group, each in figures.items()}
            )

        clips = sorted(path for speaker in FOLDS[-1] for path in (corpora() / "aberystwyth" / speaker).glob("*.flac"))
        for name, inputs in (("phones", clips), ("words", with_text(clips, work / "words"))):
            started = time.perf_counter()
            summary = autopreasp.measure_files(
                inputs, work / f"english-{name}", language="en", measure="preaspiration,vot", jobs=1
            )
            taken = time.perf_counter() - started
            for measure, context in (("preaspiration", "plosive"), ("vot", "voiceless")):
                pairs = paired(summary.rows, "aberystwyth/reference.csv", measure)
                scores = span_scores(pairs[pairs["speaker"].isin(FOLDS[-1]) & (pairs["context"] == context)])
                print(f"Aberystwyth from {name}, {measure}: {scores['<=10ms%']:.1f}% within 10 ms")
        started = time.process_time()
        for path in clips:
            parselmouth.Sound(str(path)).to_pitch(time_step=0.001)
        print(f"Aligning and measuring those words: {taken / (time.process_time() - started):.2f} yardsticks")


if __name__ == "__main__":
    main()
