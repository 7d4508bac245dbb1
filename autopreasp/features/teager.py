"""The Teager energy operator, and the separation of a signal into amplitude and frequency (DESA-1).

Equation numbers are those of Hansen, Gray and Kim (2010). Each function takes the samples of one channel and
returns arrays of the same length; at either end, where an operator lacks neighbours, its nearest value is repeated.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Signal = NDArray[np.float64]
Band = tuple[float, float]  # in Hz

_ORDER = 3  # of the Butterworth magnitude at each edge of a band; steeper edges ring, and smear a burst
_RINGING = 0.03  # seconds of padding, so that the end of the signal does not wrap round to its start


class Modulation(NamedTuple):
    amplitude: Signal  # in the signal's own unit
    frequency: Signal  # in radians a sample; times rate / 2π gives Hz


def teo(samples: ArrayLike) -> Signal:
    """Equation 2: x(n)² − x(n−1)·x(n+1). For A·cos(Ωn + φ) it is A²·sin²(Ω)."""
    x = _checked(samples)
    return np.pad(_energy(x), 1, "edge")


def differential_teo(samples: ArrayLike) -> Signal:
    """Equation 3: the mean Teager energy of the backward and the forward difference."""
    energy = _energy(np.diff(_checked(samples)))
    return np.pad((energy[:-1] + energy[1:]) / 2, 2, "edge")


def desa1(samples: ArrayLike) -> Modulation:
    """Equations 4 and 5: the amplitude and frequency of a narrow-band signal at each sample.

    Where the equations have no solution, as in silence, the values of the sample before are kept (0 at the start).
    """
    energy, differential = teo(samples), differential_teo(samples)
    cosine = 1 - np.divide(differential, 2 * energy, out=np.zeros_like(energy), where=energy > 0)
    solved = np.abs(cosine) < 1
    cosine = cosine[solved]
    latest = np.cumsum(solved)
    amplitude = np.sqrt(energy[solved] / (1 - cosine**2))
    return Modulation(np.append(0, amplitude)[latest], np.append(0, np.arccos(cosine))[latest])


def band_pass(samples: ArrayLike, rate: float, band: Band) -> Signal:
    """Filter with zero phase, so that no event moves in time."""
    x = _checked(samples)
    size = 1 << (len(x) + round(_RINGING * rate)).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / rate)[1:]
    gain = 1 / (1 + (band[0] / hertz) ** (2 * _ORDER)) / (1 + (hertz / band[1]) ** (2 * _ORDER))
    return np.fft.irfft(np.fft.rfft(x - x.mean(), size) * np.append(0, gain), size)[: len(x)]


def _energy(x: Signal) -> Signal:
    return x[1:-1] ** 2 - x[:-2] * x[2:]


def _checked(samples: ArrayLike) -> Signal:
    x = np.asarray(samples, dtype=np.float64)
    if x.ndim != 1 or len(x) < 5:
        raise ValueError(f"expected one channel of at least 5 samples, not an array of shape {x.shape}")
    return x
