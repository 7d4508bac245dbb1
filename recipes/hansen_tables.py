"""Rebuild Tables 2 to 5 and Figure 6 of Hansen, Gray and Kim (2010) from the corpora in AUTOPREASP_CORPORA.

The tables are printed as Markdown, with the paper's figures in brackets. OUT receives the figures and, as CSV,
every accent score with its interval, its chance level and the confusion matrices.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

import click
import numpy as np
import soxr
from corpora import FOLDS, corpora, read_rows
from matplotlib.figure import Figure
from pandas import DataFrame

import autopreasp
from autopreasp import accent
from autopreasp.accent.by_hmm import TRANSFORMS
from autopreasp.accent.figures import ALL_ACCENTS, MEAN_PAIRWISE
from autopreasp.accent.stops import vots_of
from autopreasp.cli.common import progress_bar
from autopreasp.corpus.synthetic import Syllable, synthesise
from autopreasp.detectors.registry import load_model
from autopreasp.io.atomic import replacing
from autopreasp.io.sound import open_recording
from autopreasp.records import Token
from autopreasp.teo_plot import plot_signals

STOPS = ("k", "p", "t")
TUNING_SPEAKERS = FOLDS[0] + FOLDS[1]
UNSEEN = "Aberystwyth, unseen speakers"
# The paper's American, Indian and Chinese speakers stand where ours are American, Bengali and Cantonese.
TASKS = (*(f"{a} vs {b}" for a, b in combinations(("american", "bengali", "cantonese"), 2)), MEAN_PAIRWISE, ALL_ACCENTS)
PUBLISHED_DETECTION = (72.6, 71.7, 79.7, 74.9)
PUBLISHED = {
    ("vot", "k"): (80.8, 64.2, 79.0, 73.7, 61.4),
    ("vot", "p"): (81.3, 70.8, 67.1, 72.2, 58.5),
    ("vot", "t"): (84.1, 68.6, 83.6, 77.5, 67.0),
    ("vot", "all"): (82.3, 67.9, 77.4, 74.8, 62.8),
    ("dmft", "k"): (67.5, 80.4, 71.4, 73.8, 50.9),
    ("dmft", "p"): (75.7, 77.6, 52.9, 69.9, 61.1),
    ("dmft", "t"): (64.6, 78.8, 57.1, 68.4, 53.3),
    ("dmft", "all"): (68.3, 79.0, 60.9, 70.6, 54.7),
    ("dmt", "k"): (43.1, 47.1, 48.7, 46.4, 37.4),
    ("dmt", "p"): (78.9, 60.8, 73.9, 69.0, 53.5),
    ("dmt", "t"): (70.1, 61.3, 61.9, 64.1, 49.8),
    ("dmt", "all"): (62.4, 56.7, 60.6, 59.5, 46.6),
    ("dwtlfr", "k"): (44.8, 58.0, 50.5, 51.7, 32.2),
    ("dwtlfr", "p"): (72.2, 71.9, 53.9, 66.7, 56.6),
    ("dwtlfr", "t"): (73.2, 81.0, 69.1, 75.3, 61.5),
    ("dwtlfr", "all"): (62.7, 71.0, 58.4, 64.9, 50.2),
    ("dwthfr", "k"): (54.5, 50.0, 58.0, 53.8, 38.9),
    ("dwthfr", "p"): (43.3, 47.6, 50.9, 47.6, 34.1),
    ("dwthfr", "t"): (53.6, 48.9, 49.2, 50.4, 33.4),
    ("dwthfr", "all"): (51.5, 48.9, 52.7, 50.7, 35.4),
}


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |")


def detections(
    corpus: str, context: str, *, speakers: Sequence[str] = (), rate: int = 16_000, windows: str | None = None
) -> DataFrame:
    """Each labelled VOT beside teo's, in milliseconds; teo's is NaN where it gave none."""
    paths = {path.stem: path for path in (corpora() / corpus).rglob("*.flac")}
    rows = []
    for label in read_rows(corpora() / corpus / "reference.csv"):
        if (label["measure"], label["context"]) != ("vot", context) or (speakers and label["speaker"] not in speakers):
            continue
        path, anchor = paths[label["file"]], float(label["anchor"])
        with open_recording(path) as recording:
            samples = soxr.resample(recording.frames(0, recording.length), recording.rate, rate)
        result = autopreasp.measure(
            samples, path.with_suffix(".TextGrid"), rate=rate, measure="vot", model="teo", windows=windows
        )
        found = next((row for row in result.rows if row["phone_start"] <= anchor < row["phone_end"]), {})
        manual = 1000 * (float(label["end"]) - float(label["start"]))
        rows.append(
            (label["speaker"], found.get("phone", "").lower(), manual, found.get("duration_ms"), found.get("review"))
        )
    table = DataFrame(rows, columns=["speaker", "stop", "manual", "teo", "review"]).astype(
        {"teo": float, "review": bool}
    )
    table["error"] = (table["teo"].fillna(0) - table["manual"]).abs()
    table["hit"] = table["error"] / (table["manual"] + 0.001) < 0.1  # Equation 10
    return table


def percent(hits: Sequence[bool]) -> str:
    return f"{100 * np.mean(hits):.1f}" if len(hits) else ""


def detection_tables() -> None:
    others = FOLDS[2] + FOLDS[3]
    sets = {
        UNSEEN: detections("aberystwyth", "voiceless", speakers=others),
        "The same at 8 kHz": detections("aberystwyth", "voiceless", speakers=others, rate=8000),
        "Their /b d g/": detections("aberystwyth", "voiced", speakers=others),
        "Aberystwyth, tuning speakers": detections("aberystwyth", "voiceless", speakers=TUNING_SPEAKERS),
        "vot-sentences, /p/": detections("vot-sentences", "voiceless"),
        "vot-windows, positive VOT": detections("vot-windows", "positive", windows="window"),
    }
    rows: list[Sequence[object]] = [("The paper", 546, *PUBLISHED_DETECTION, *[""] * 4)]
    for name, table in sets.items():
        by_stop = (percent(table["hit"][table["stop"] == stop]) for stop in STOPS)
        shares = (
            table["hit"],
            table["error"] <= 5,
            table["teo"].notna(),
            table["review"],
            table["hit"][~table["review"]],
        )
        rows.append((name, len(table), *by_stop, *map(percent, shares)))
    columns = (
        "Tokens of",
        "n",
        "/k/",
        "/p/",
        "/t/",
        "All",
        "Within 5 ms",
        "Measured",
        "Flagged",
        "All, if not flagged",
    )
    print_table("Table 2: VOTs with under 10% error (%)", columns, rows)

    rows = []
    for speaker, own in [*sets[UNSEEN].groupby("speaker"), ("All", sets[UNSEEN])]:
        hits = own[own["hit"]]
        means = (hits[hits["stop"] == stop][["manual", "teo"]].mean() for stop in STOPS)
        cells = ("" if mean.isna().any() else "{:.1f}, {:.1f}".format(*mean) for mean in means)
        rows.append((speaker, percent(own["hit"]), *cells, f"{hits['error'].mean():.1f}", f"{own['error'].mean():.1f}"))
    columns = ("Speaker", "Under 10% (%)", "/k/", "/p/", "/t/", "Their mean error", "Mean error of all tokens")
    print_table("Table 3: mean VOT, labelled and by teo, of the tokens with under 10% error (ms)", columns, rows)


def accent_tables(evaluation: accent.AccentEvaluation) -> None:
    scores = evaluation.scores.set_index(["method", "level", "stop", "task"])[["balanced_accuracy", "low", "high", "p"]]

    def beside_paper(method: str, stop: str) -> list[str]:
        ours = (scores["balanced_accuracy"].get((method, "token", stop, task), np.nan) for task in TASKS)
        return [stop, *(f"{100 * a:.1f} ({b})" for a, b in zip(ours, PUBLISHED[method, stop], strict=True))]

    def with_interval(method: str, level: str, task: str) -> str:
        value, low, high, p = scores.loc[method, level, "all", task]
        return f"{100 * value:.1f} ({100 * low:.0f} to {100 * high:.0f}){' †' * bool(p > 0.05)}"

    stops = (*STOPS, "all")
    print_table("Table 4: accents by VOT (%)", ("Stop", *TASKS), (beside_paper("vot", stop) for stop in stops))
    rows = [[method, *beside_paper(method, stop)] for method in TRANSFORMS for stop in stops]
    print_table("Table 5: accents by HMM (%)", ("Features", "Stop", *TASKS), rows)
    views = [(level, task) for level in ("token", "speaker") for task in TASKS[-2:]]
    rows = [
        [method, *(with_interval(method, *view) for view in views)] for method in evaluation.scores["method"].unique()
    ]
    print_table("Every method (%, with 95% intervals)", ("Method", *(f"Each {a}, {b}" for a, b in views)), rows)
    print(f"\n† Not above chance (p > 0.05). The folds chose: {', '.join(evaluation.choices)}.")


def figure_6(corpus: accent.Corpus) -> Figure:
    fitted = accent.VotClassifier().fit(corpus.stops, corpus.accents)
    vots, accents = vots_of(corpus.stops), np.array(corpus.accents)
    phones, milliseconds = np.array([stop.phone for stop in corpus.stops]), np.linspace(1, 160, 160)
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    for axes, stop in zip(figure.subplots(1, 3, sharey=True), STOPS, strict=True):
        for number, name in enumerate(fitted.classes_):
            own, curve = vots[(phones == stop) & (accents == name) & ~np.isnan(vots)], fitted.distribution(name, stop)
            family = {"norm": "Gaussian", "gamma": "Gamma", "weibull_min": "Weibull"}[curve.dist.name]
            label = f"{name.title()} ({family}, n = {len(own)})"
            axes.plot(milliseconds, curve.pdf(milliseconds), color=f"C{number}", label=label)
            axes.plot(own, np.full(len(own), -0.0015 * (number + 1)), "|", color=f"C{number}")
        axes.set(title=f"/{stop}/", xlabel="VOT (ms)", xlim=(0, 160), ylim=(-0.006, 0.036))
        axes.legend(frameon=False, fontsize=8)
    figure.axes[0].set_ylabel("Density")
    return figure


def figure_3() -> Figure:
    speech = synthesise([Syllable("cat", ("K", "AE", "T"), vot=0.07)])
    token = Token(("vot",), speech.grid.tiers[1].labelled[0], place="dorsal")
    return plot_signals(speech.audio, load_model("teo").detector.detect(speech.audio, [token])[0].measurements[0])


@click.command(help=__doc__)
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--model", default="teo", show_default=True, help="What measures VOT for Tables 4 and 5 and Figure 6.")
def main(out: Path, model: str) -> None:
    detection_tables()
    corpus = accent.read_corpus(corpora() / "accents", corpora() / "accents" / "speakers.csv", model=model)
    with progress_bar("classifier") as progress:
        evaluation = accent.cross_validate(corpus, progress=progress)
    accent_tables(evaluation)
    measured = int((~np.isnan(vots_of(corpus.stops))).sum())
    print(f"{len(set(corpus.speakers))} speakers, {len(corpus.stops)} stops, {measured} of them with a VOT.")
    evaluation.save(out)
    for name, figure in (("hansen-figure-3.png", figure_3()), ("hansen-figure-6.png", figure_6(corpus))):
        with replacing(out / name) as scratch:
            figure.savefig(scratch, format="png", dpi=100)


if __name__ == "__main__":
    main()
