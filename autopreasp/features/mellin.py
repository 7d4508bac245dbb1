"""The discrete Mellin transform, and the same after a Fourier transform (Hansen, Gray and Kim 2010, section 3).

Both work along the last axis, so they take one frame or a matrix of them.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def dmt(frames: ArrayLike, size: int | None = None) -> NDArray[np.complex128]:
    """Equation 7: Φ[m] = Σ f[n]·exp(−j·2π·m·ln(n) / M), with n from 1. `size` is M, by default the frame's length."""
    values = np.asarray(frames)
    size = size or values.shape[-1]
    return values @ np.exp(-2j * np.pi * np.outer(np.log(np.arange(1, values.shape[-1] + 1)), np.arange(size)) / size)


def dmft(frames: ArrayLike, size: int | None = None) -> NDArray[np.complex128]:
    """The Mellin transform of the magnitude spectrum, which does not depend on where in the frame a pulse falls."""
    values = np.asarray(frames)
    return dmt(np.abs(np.fft.rfft(values)), size or values.shape[-1])
