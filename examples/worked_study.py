"""A whole study: from recordings and their text to a table, a report, figures and a methods paragraph.

    python examples/worked_study.py FOLDER [LANGUAGE]

FOLDER/recordings holds a folder for each speaker, with a .txt file beside each recording. If it is not there, it is
made from the synthetic example. Two steps are yours, in Praat; run this again after each, and it goes on from there.
"""

import sys
from pathlib import Path

import parselmouth
from parselmouth.praat import call

import autopreasp

LABELLER, SAMPLE = "Labeller", 6  # a real study wants 50 tokens or more
VOICES = {"low": (0.92, 1.1), "middle": (1.0, 1.0), "high": (1.08, 0.95)}  # factors of frequency and of level


def make_recordings(folder: Path) -> None:
    """The synthetic example, played at three speeds."""
    for voice, (speed, level) in VOICES.items():
        sound = parselmouth.Sound(str(Path(__file__).with_name("synthetic.wav")))
        call(sound, "Override sampling frequency", round(speed * sound.sampling_frequency))
        call(sound, "Multiply", level)
        (folder / voice).mkdir(parents=True)
        sound.save(str(folder / voice / "list.wav"), "WAV")
        (folder / voice / "list.txt").write_text("pat tick bet dock", encoding="utf-8")


def main(folder: Path, language: str = "en") -> None:
    recordings, results = folder / "recordings", folder / "results"
    if not recordings.exists():
        make_recordings(recordings)

    # 1. Measure. The text is aligned, and any corrections from an earlier round are kept.
    summary = autopreasp.measure_files(
        recordings, results, language=language, measure=["preaspiration", "vot"], acoustics=True
    )
    print(summary, *summary.failures.values(), sep="\n")
    tokens = summary.to_dataframe()

    # 2. Review.
    if tokens["review"].any():
        print(f"\nIn Praat, choose New > autopreasp > Review doubtful tokens..., with the folder {results}")

    # 3. The answer: how often each consonant is pre-aspirated, and for how long.
    before = tokens.query("measure == 'preaspiration' and status != 'unmeasurable'")
    before = before.assign(present=before["status"] == "present", ms=before["duration_ms"].replace(0, float("nan")))
    print(before.groupby(["speaker", "phone"]).agg(rate=("present", "mean"), median_ms=("ms", "median")).round(2))
    print("Report:", autopreasp.write_report(results))

    # 4. Figures for print: the distributions, and the token of median length.
    autopreasp.plot_distributions(results, folder / "distributions.pdf", by="speaker", grey=True)
    present = before[before["present"]].sort_values("duration_ms")
    if len(present):
        typical = present.iloc[len(present) // 2]
        textgrid = (results / typical["file"]).with_suffix(".TextGrid")
        autopreasp.plot_token(textgrid, folder / "token.pdf", at=typical["start"], grey=True)

    # 5. Validate. The sample is drawn once, and is the same on every later run.
    autopreasp.draw_sample(results, LABELLER, size=SAMPLE)
    try:
        print("\nFor the methods section:", autopreasp.score_sample(results).paragraph, sep="\n")
    except autopreasp.InputError as error:
        print(f"\n{error}\nIn Praat, choose New > autopreasp > Label a blind sample..., with the name {LABELLER}")


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).absolute(), *sys.argv[2:])
