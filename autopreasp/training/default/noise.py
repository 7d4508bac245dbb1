"""Noise with the spectrum of a piece of real sound, and other small signal tools for editing clips."""

import numpy as np
from numpy.random import Generator
from scipy import fft

from autopreasp.features.spectra import MILLISECOND, RATE, Frames

_SIZE = 256
HERTZ = fft.rfftfreq(_SIZE, 1 / RATE)
_LAG_WINDOW = np.exp(-0.5 * (np.minimum(np.arange(2048), np.arange(2048, 0, -1)) / 22) ** 2)


def envelope(samples: Frames) -> Frames:
    """The amplitude spectrum at `HERTZ`, too smooth to show harmonics, such that white noise gives its own RMS."""
    samples = samples[-1024:]
    if len(samples) < 16:
        return np.zeros(len(HERTZ), np.float32)
    window = np.hanning(len(samples))
    power = np.abs(fft.rfft(samples * window, 2048)) ** 2 / (window @ window)
    smooth = fft.rfft(fft.irfft(power) * _LAG_WINDOW).real[:: 2048 // _SIZE]
    return np.sqrt(np.maximum(smooth, 0)).astype(np.float32)


def background(samples: Frames) -> Frames:
    """The envelope of the quietest 20 ms."""
    size = 20 * MILLISECOND
    blocks = samples[: len(samples) // size * size].reshape(-1, size)
    return envelope(blocks[np.square(np.diff(blocks)).sum(axis=1).argmin()] if len(blocks) else samples)


def filtered(samples: Frames, gains: Frames) -> Frames:
    """A zero-phase filter with the given gain at each of `HERTZ`."""
    size = fft.next_fast_len(len(samples) + 64, real=True)
    response = np.interp(fft.rfftfreq(size, 1 / RATE), HERTZ, gains).astype(np.float32)
    return fft.irfft(fft.rfft(samples, size) * response, size)[: len(samples)]


def shaped(gains: Frames, length: int, random: Generator) -> Frames:
    return filtered(random.standard_normal(length, np.float32), gains)


def low_pass(hertz: float, order: float = 2) -> Frames:
    return 1 / np.sqrt(1 + (HERTZ / hertz) ** (2 * order))


def high_pass(hertz: float, order: float = 2) -> Frames:
    return np.sqrt(1 - low_pass(hertz, order) ** 2)


def wander(length: int, knots: int, decibels: float, random: Generator) -> Frames:
    """A gain that drifts through a few random levels."""
    levels = 10 ** (random.normal(0, decibels, knots) / 20)
    return np.interp(np.linspace(0, knots - 1, length), np.arange(knots), levels).astype(np.float32)


def ramp(length: int, start: float, end: float) -> Frames:
    """From 0 up to 1 between two times in milliseconds."""
    return np.clip((np.arange(length, dtype=np.float32) / MILLISECOND - start) / max(end - start, 0.1), 0, 1)


def rms(samples: Frames) -> float:
    return float(np.sqrt(np.square(samples).sum() / max(len(samples), 1))) + 1e-9


def gain(decibels: float) -> float:
    return 10 ** (decibels / 20)


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))
