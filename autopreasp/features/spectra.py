"""The default network's input: level-free log spectra and periodicity, one row every 2 ms of 16 kHz audio."""

import numpy as np
from numpy.typing import NDArray

Frames = NDArray[np.floating]

VERSION = 1  # a network's card names the version that it was trained on
RATE = 16_000
MILLISECOND = RATE // 1000
STEP_MS = 2
BLOCK = 8 * MILLISECOND  # the network's coarsest step; audio is padded to whole blocks

SHORT, SHORT_FFT, SHORT_BANDS = 5 * MILLISECOND, 96, 20  # resolves bursts and single glottal pulses
LONG, LONG_BANDS = 32 * MILLISECOND, 36  # resolves harmonics
BANDS = 2 * SHORT_BANDS + LONG_BANDS
WIDTH = BANDS + 1  # and periodicity
FLOOR = 3e-7  # of the local level: low enough for any room, and above the rounding noise of a quiet 16-bit file


def mel_filters(size: int, bands: int, lowest_hz: float) -> Frames:
    """Triangular filters, bins by bands; none is narrower than a bin."""
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    edges = 700 * (np.geomspace(1 + lowest_hz / 700, 1 + 7600 / 700, bands) - 1)
    widths = np.maximum(np.gradient(edges), hertz[1])
    filters = np.maximum(1 - np.abs(hertz[:, None] - edges) / widths, 0)
    return (filters / filters.sum(axis=0)).astype(np.float32)


def unit_window(size: int) -> Frames:
    window = np.hanning(size + 2)[1:-1]
    return (window / np.linalg.norm(window)).astype(np.float32)


def _short_transform() -> Frames:
    """The windowed Fourier basis, cosines then sines: for so short a window a product beats an FFT."""
    basis = np.fft.rfft(np.eye(SHORT) * unit_window(SHORT), SHORT_FFT)
    return np.hstack([basis.real, basis.imag[:, 1:-1]]).astype(np.float32)  # the first and last sines are zero


def _lag_cosines(low_hz: float, high_hz: float) -> tuple[slice, Frames]:
    """The bins of a band, and the matrix that turns them into an autocorrelation at periods of 2 to 14 ms."""
    hertz = np.fft.rfftfreq(LONG, 1 / RATE)
    bins = slice(*np.searchsorted(hertz, (low_hz, high_hz)))
    periods = np.arange(0.002, 0.014, 0.2 / high_hz)
    return bins, np.cos(2 * np.pi * hertz[bins, None] * periods).astype(np.float32)


_SHORT_TRANSFORM = _short_transform()
_SHORT_FILTERS = mel_filters(SHORT_FFT, SHORT_BANDS, 100)
_SHORT_FILTERS = np.vstack([_SHORT_FILTERS, _SHORT_FILTERS[1:-1]])
_LONG_WINDOW = unit_window(LONG) * LONG**0.5
_LONG_FILTERS = mel_filters(LONG, LONG_BANDS, 80)
_VOICE_BINS, _LAGS = _lag_cosines(70, 1000)
_LEVEL_WINDOW = np.hanning(151).astype(np.float32)  # 600 ms

# Freeing one large block teaches glibc to keep freed memory. Otherwise it gives back every token's work arrays and
# faults them in again, which doubles the time spent here.
np.empty(16 << 20, np.uint8)


def network_input(samples: Frames) -> Frames:
    """Steps by `WIDTH` features. Step `i` describes milliseconds `2 i` and `2 i + 1`.

    Energies are relative to the level of the surrounding speech, so the recording level changes nothing.
    """
    length = len(samples) + -len(samples) % BLOCK
    padded = np.zeros(length + LONG, np.float32)
    padded[LONG // 2 : LONG // 2 + len(samples)] = samples
    steps = length // (STEP_MS * MILLISECOND)

    short = _frames(padded[(LONG - SHORT) // 2 :], SHORT, MILLISECOND)[: steps * STEP_MS].copy() @ _SHORT_TRANSFORM
    short_bands = np.square(short, out=short) @ _SHORT_FILTERS

    # The long window changes slowly, so it is taken at every other step and interpolated.
    long = _frames(padded, LONG, 2 * STEP_MS * MILLISECOND) * _LONG_WINDOW
    magnitude = np.abs(np.fft.rfft(long, norm="ortho"))  # unscaled, NumPy works in double precision
    periodicity = _periodicity(magnitude[:, _VOICE_BINS])
    long_bands = np.square(magnitude, out=magnitude) @ _LONG_FILTERS
    slow = np.column_stack([_local_level(long_bands), long_bands, periodicity])
    slow = np.hstack([slow[:-1], (slow[:-1] + slow[1:]) / 2]).reshape(steps, -1)

    bands = np.hstack([short_bands.reshape(steps, -1), slow[:, 1:-1]])
    bands /= slow[:, :1]
    bands += FLOOR
    return np.hstack([(np.log(bands, out=bands) + 6) / 4, slow[:, -1:]])


def _frames(samples: Frames, size: int, step: int) -> Frames:
    """As `sliding_window_view`, whose checks would take a tenth of the time for a word."""
    shape, strides = ((len(samples) - size) // step + 1, size), (step * samples.itemsize, samples.itemsize)
    return np.ndarray(shape, samples.dtype, samples.data, strides=strides)


def _local_level(bands: Frames) -> Frames:
    energy = bands[:, 3:].mean(axis=1)  # the lowest bands hold hum and rumble
    half = len(_LEVEL_WINDOW) // 2
    weighted = np.convolve(energy, _LEVEL_WINDOW)[half : half + len(energy)]
    return weighted / half + np.float32(1e-20)


def _periodicity(magnitude: Frames) -> Frames:
    return 4 * (_LAGS.T @ magnitude.T).max(axis=0) / (magnitude.sum(axis=1) + np.float32(1e-12)) - 1
