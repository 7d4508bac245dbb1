"""What the builders share: reading a repository, PocketSphinx's tiers, and writing recordings and tables."""

import csv
import subprocess
from pathlib import Path

import numpy as np
import soundfile
from pocketsphinx import Decoder
from praatio import textgrid

RATE = 16000


def new_decoder(**options) -> Decoder:
    return Decoder(samprate=RATE, lm=None, bestpath=False, loglevel="FATAL", **options)


def git(repo: str, *arguments: str) -> bytes:
    return subprocess.check_output(["git", "-C", repo, "-c", "core.quotepath=off", *arguments])


def decode_audio(data: bytes) -> np.ndarray:
    command = f"ffmpeg -v error -i - -ac 1 -ar {RATE} -f s16le -".split()
    return np.frombuffer(subprocess.check_output(command, input=data), np.int16)


def decode_alignment(decoder: Decoder, samples: np.ndarray, text: str) -> None:
    """The first pass places the words, and the second their phones."""
    decoder.set_align_text(text)
    for second_pass in (False, True):
        if second_pass:
            decoder.set_alignment()
        decoder.start_utt()
        decoder.process_raw(samples.tobytes(), full_utt=True)
        decoder.end_utt()


def align(decoder: Decoder, samples: np.ndarray, text: str) -> list[tuple[tuple, list[tuple]]]:
    """Return (word, its phones) pairs, each a (start, end, label). Raises RuntimeError."""
    decode_alignment(decoder, samples, text)

    def span(entry) -> tuple[float, float, str]:
        end = min((entry.start + entry.duration) / 100, len(samples) / RATE)
        return entry.start / 100, end, entry.name.split("(")[0].rstrip("_")

    return [(span(w), [span(p) for p in w]) for w in decoder.get_alignment() if w.name[0] not in "<["]


def write_table(path: Path, header: list[str], rows: list) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def save(base: Path, samples: np.ndarray, words: list[tuple[tuple, list[tuple]]]) -> None:
    base.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(f"{base}.flac", samples, RATE)
    length = len(samples) / RATE
    grid = textgrid.Textgrid(0, length)
    grid.addTier(textgrid.IntervalTier("words", [word for word, _ in words], 0, length))
    grid.addTier(textgrid.IntervalTier("phones", [p for _, ps in words for p in ps], 0, length))
    grid.save(f"{base}.TextGrid", "short_textgrid", True)
