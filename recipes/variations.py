"""The corpus's clips as other recordings: noisy, band-limited, compressed, badly aligned, or joined into one file."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile
import soxr
from scipy.signal import fftconvolve

from autopreasp.io.textgrid import read_textgrid, write_textgrid
from autopreasp.records import Grid, Interval, Tier
from autopreasp.training.default import homes

RATE = 16_000
Change = Callable[[np.ndarray, np.random.Generator], tuple[np.ndarray, int]]


def pink_noise(samples: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, int]:
    """From 20 Hz up, 25 dB below the clip's RMS level."""
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE)
    spectrum = np.fft.rfft(random.standard_normal(len(samples))) * (hertz >= 20) / np.sqrt(np.maximum(hertz, 20))
    noise = np.fft.irfft(spectrum, len(samples))
    return samples + noise * samples.std() / noise.std() * 10 ** (-25 / 20), RATE


def in_rooms(rooms: Sequence[np.ndarray]) -> Change:
    """One of these impulse responses, with all but its direct sound 12 dB down."""

    def change(samples: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, int]:
        tail = rooms[random.integers(len(rooms))].astype(float)
        tail[: round(0.0025 * RATE)] = 0
        return 0.7 * (samples + fftconvolve(samples, tail / np.linalg.norm(tail) / 4)[: len(samples)]), RATE

    return change


def at_home(rooms: Sequence[np.ndarray]) -> Change:
    """A room, noise and a codec, with the faults of `training.default.homes` at four times their rate in training."""

    def change(samples: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, int]:
        noisy = pink_noise(in_rooms(rooms)(samples, random)[0], random)[0].astype(np.float32)
        spoiled = homes.coded(homes.at_home(noisy, random, 4), random)
        return 0.7 * spoiled / np.abs(spoiled).max(), RATE

    return change


def at_rate(rate: int, gain: float = 1.0) -> Change:
    return lambda samples, _: (gain * soxr.resample(samples, RATE, rate), rate)


def changed_copies(
    clips: Sequence[Path],
    folder: Path,
    change: Change,
    *,
    suffix: str = ".wav",
    slip: float = 0.0,
    subtype: str | None = None,
) -> Path:
    """`slip` moves every boundary of a clip that many seconds, early or late at random."""
    folder.mkdir(parents=True)
    for clip in clips:
        random = np.random.default_rng(zlib.crc32(clip.name.encode()))
        soundfile.write(folder / (clip.stem + suffix), *change(soundfile.read(clip)[0], random), subtype)
        grid, shift = read_textgrid(clip.with_suffix(".TextGrid")), slip * random.choice([-1, 1])
        tiers = [Tier.filled(t.name, t.start, t.end, _shifted(t, shift)) for t in grid.tiers[:2]]
        write_textgrid(replace(grid, tiers=tuple(tiers)), folder / f"{clip.stem}.TextGrid")
    return folder


def joined(clips: Sequence[Path], path: Path, *, rate: int = RATE, channels: int = 1, each: float = 0.0) -> list[float]:
    """One recording of all the clips, with silence added where they average under `each` seconds; their starts."""
    path.parent.mkdir(parents=True, exist_ok=True)
    starts: list[float] = []
    intervals: dict[str, list[Interval]] = {"words": [], "phones": []}
    prepared: dict[Path, tuple[np.ndarray, Grid]] = {}
    form = "RF64" if len(clips) * each * rate * channels > 1e9 else "WAV"  # WAV ends at 4 GB; Praat reads no RF64
    with soundfile.SoundFile(path, "w", rate, channels, "PCM_16", format=form) as file:
        for count, clip in enumerate(clips, 1):
            if clip not in prepared:
                samples = soxr.resample(soundfile.read(clip, dtype="float32")[0], RATE, rate)
                prepared[clip] = np.append(samples, 0), read_textgrid(clip.with_suffix(".TextGrid"))
            samples, grid = prepared[clip]
            starts.append(file.frames / rate)
            for tier in grid.tiers[:2]:
                intervals[tier.name] += _shifted(tier, starts[-1])
            samples = np.pad(samples, (0, max(round(count * each * rate) - file.frames - len(samples), 1)))
            file.write(np.column_stack([samples * 0.5**channel for channel in range(channels)]))
        end = file.frames / rate
    tiers = (Tier.filled(name, 0, end, items) for name, items in intervals.items())
    write_textgrid(Grid(0, end, tuple(tiers)), path.with_suffix(".TextGrid"))
    return starts


def _shifted(tier: Tier, shift: float) -> list[Interval]:
    return [Interval(start + shift, end + shift, label) for start, end, label in tier.labelled]
