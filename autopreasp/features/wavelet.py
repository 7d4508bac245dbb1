"""The Morlet wavelet transform at one scale, left in the frequency domain (Hansen, Gray and Kim 2010, section 3.3)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

MORLET_FREQUENCY = 6.0  # the usual choice: the wavelet at scale s peaks at 6 / s radians a sample
SMALLEST_SCALE = 2.0  # samples


def wavelet_spectrum(frames: ArrayLike, scale: float) -> NDArray[np.complex128]:
    """The product inside Equation 9, along the last axis, from 0 to half the sampling rate. `scale` is in samples."""
    values = np.asarray(frames)
    radians = 2 * np.pi * np.fft.rfftfreq(values.shape[-1])
    wavelet = np.pi**-0.25 * np.exp(-((scale * radians - MORLET_FREQUENCY) ** 2) / 2) * (radians > 0)
    return np.fft.rfft(values) * np.sqrt(2 * np.pi * scale) * wavelet


def dwt_lfr(frames: ArrayLike) -> NDArray[np.complex128]:
    """At the lowest frequency resolution: the smallest scale."""
    return wavelet_spectrum(frames, SMALLEST_SCALE)


def dwt_hfr(frames: ArrayLike) -> NDArray[np.complex128]:
    """At the highest frequency resolution: a scale as long as the frame."""
    return wavelet_spectrum(frames, np.shape(frames)[-1])
