"""Check that the accent method `cues` hears speakers and not their microphones, on AUTOPREASP_CORPORA/accents.

It prints the mean pairwise balanced accuracy, and its range over several ways of dealing speakers into folds.
"""

import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import soundfile
from corpora import corpora, recordings
from hansen_tables import print_table

from autopreasp import accent
from autopreasp.accent import cues
from autopreasp.accent.figures import MEAN_PAIRWISE
from autopreasp.records import Selection
from autopreasp.tokens.tiers import named_tier


def row(name: str, runs: Iterable[accent.Corpus]) -> list[str]:
    figures = []
    for seed, corpus in enumerate(runs):
        scores = accent.cross_validate(corpus, "cues", seed=seed).scores
        figures.append(
            100
            * scores.query("stop == 'all' and task == @task", local_dict={"task": MEAN_PAIRWISE})["balanced_accuracy"]
        )
    return [name, *(f"{level.mean():.1f} ({level.min():.0f} to {level.max():.0f})" for level in np.array(figures).T)]


def through_other_channels(folder: Path) -> Path:
    """A copy in which every speaker has a new, random microphone, noise floor and codec."""
    random = np.random.default_rng(0)
    for path, audio, _, _ in recordings("accents", Selection()):
        size = 1 << len(audio.samples).bit_length()
        gain_db = np.interp(np.linspace(0, 1, size // 2 + 1) ** 0.5, np.linspace(0, 1, 8), random.uniform(-10, 10, 8))
        samples = np.fft.irfft(np.fft.rfft(audio.samples, size) * 10 ** (gain_db / 20))[: len(audio.samples)]
        samples += samples.std() * 10 ** (-random.uniform(25, 40) / 20) * random.standard_normal(len(samples))
        samples *= 0.8 / np.abs(samples).max()
        coded = folder / "coded.ogg"
        soundfile.write(coded, samples, audio.rate, compression_level=random.uniform(0.5, 1))
        soundfile.write(folder / path.name, *soundfile.read(coded))
        coded.unlink()
        shutil.copy(path.with_suffix(".TextGrid"), folder)
    return folder


def pauses_only(corpus: accent.Corpus, folder: Path) -> accent.Corpus:
    """Each stop's cues replaced by the spectrum of its speaker's pauses: the room, the microphone and the codec."""
    spectra = {}
    for path, audio, grid, _ in recordings(str(folder.absolute()), Selection()):
        pauses = [each for each in named_tier(grid, "phones").intervals if not each.label]
        frames = np.concatenate([cues.cepstra(audio, pause.start, pause.end) for pause in pauses])
        spectra[path.stem] = np.resize(np.median(frames, axis=0), len(cues.WEIGHTS))
    return replace(corpus, stops=[replace(stop, cues=spectra[stop.speaker]) for stop in corpus.stops])


def keeping(corpus: accent.Corpus, columns: slice) -> accent.Corpus:
    mask = np.zeros(len(cues.WEIGHTS))
    mask[columns] = 1
    return replace(corpus, stops=[replace(stop, cues=stop.cues * mask) for stop in corpus.stops])


def shuffled(corpus: accent.Corpus, seed: int) -> accent.Corpus:
    truth = dict(zip(corpus.speakers, corpus.accents, strict=True))
    dealt = dict(zip(truth, np.random.default_rng(seed).permutation(list(truth.values())).tolist(), strict=True))
    return replace(corpus, accents=[dealt[speaker] for speaker in corpus.speakers])


@click.command(help=__doc__)
@click.option("--deals", type=click.IntRange(min=1), default=10, show_default=True)
def main(deals: int) -> None:
    folder = corpora() / "accents"
    table = folder / "speakers.csv"
    corpus = accent.read_corpus(folder, table)
    with TemporaryDirectory() as scratch:
        recoded = accent.read_corpus(through_other_channels(Path(scratch)), table)
        recoded_pauses = pauses_only(recoded, Path(scratch))
    variants = {
        "As it is": corpus,
        "`--model teo`": accent.read_corpus(folder, table, model="teo"),
        "`--all-stops`": accent.read_corpus(folder, table, all_stops=True),
        "VOT and durations only": keeping(corpus, slice(cues.TIMINGS)),
        "Spectra only": keeping(corpus, slice(cues.TIMINGS, None)),
        "The spectrum of the pauses, in place of the cues": pauses_only(corpus, folder),
        "With a random filter, noise and codec for each speaker": recoded,
        "The pauses of that copy, in place of the cues": recoded_pauses,
    }
    rows = [row(name, [variant] * deals) for name, variant in variants.items()]
    rows.append(row("Trained again with shuffled accents", (shuffled(corpus, seed) for seed in range(deals))))
    print_table("Checks of cues: mean pairwise (%)", ("Evidence", "Each token", "Each speaker"), rows)


if __name__ == "__main__":
    main()
