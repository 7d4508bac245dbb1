"""Crops of aligned speech, as other voices would have sounded in other rooms. All edits are of the mel spectrum."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.signal import lfilter

from autopreasp.align.states import SILENCE
from autopreasp.features.mel import BANDS, compressed
from autopreasp.features.spectra import Frames

UNLABELLED = -100  # torch's own mark for a frame that teaches nothing
BATCH, CROP = 24, 160
_BANDS = np.arange(BANDS)


class Pool(NamedTuple):
    """The utterances of one corpus, end to end."""

    power: Frames
    states: NDArray[np.int64]
    share: float


def draw(pools: Sequence[Pool], noise: Frames, random: Generator) -> tuple[Frames, NDArray[np.int64]]:
    """Features and states. `noise` is the mel power of real noises."""
    shares = np.array([pool.share for pool in pools])
    crops = [_crop(pools[index], noise, random) for index in random.choice(len(pools), BATCH, p=shares / shares.sum())]
    return np.stack([features for features, _ in crops]), np.stack([states for _, states in crops])


def _crop(pool: Pool, noises: Frames, random: Generator) -> tuple[Frames, NDArray[np.int64]]:
    tempo = np.exp(random.normal(-0.08, 0.2))  # word lists are slower than most of the training speech
    frames = (random.integers(len(pool.states)) + tempo * np.arange(CROP)).astype(int) % len(pool.states)
    power, states = pool.power[frames], pool.states[frames]
    if random.random() < 0.02:  # a stretch with no speech has only its noise to set the level
        power, states = 0 * power, np.full_like(states, SILENCE)

    bands = np.clip(_BANDS + random.normal(0, 0.9) * np.minimum(_BANDS / 12, 1.3), 0, BANDS - 1)  # another vocal tract
    power = power @ np.maximum(1 - np.abs(_BANDS[:, None] - bands), 0).astype(np.float32)
    if random.random() < 0.35:
        fading = 10 ** (-0.06 / random.uniform(0.15, 0.8))  # of the power in one frame, at this reverberation time
        echo = lfilter([0, 1 - fading], [1, -fading], power, axis=0) * _flicker(random, 0.5)
        power = power + echo * _decibels(random.uniform(-22, -2))
    if random.random() < 0.7 or not power.any():
        steady = _curve(random, 4, -2, 3) * _flicker(random, np.linspace(0.7, 0.3, BANDS))
        noise = noises[random.integers(len(noises) - CROP) :][:CROP] if random.random() < 0.3 else steady
        level = random.triangular(-55, -30, -12) if power.any() else random.uniform(-30, 0)
        power = power + noise / noise.mean() * _decibels(level)
    power = power * _curve(random, 4, 0, 2) * _decibels(random.normal(-2, 5))
    if random.random() < 0.25:  # a telephone, an old tape or a low bit rate
        power = power * _decibels(-15 * np.clip(_BANDS - random.uniform(26, 38), 0, 4))
    if random.random() < 0.2:
        power = power * _decibels(-8 * np.clip(random.uniform(1, 5) - _BANDS, 0, 4))
    return compressed(power.astype(np.float32)), states


def _curve(random: Generator, ripple_db: float, tilt_db: float, tilt_spread_db: float) -> Frames:
    """A random smooth response. Tilts are for each sixth of the bands."""
    knots = random.normal(0, ripple_db, 7) + random.normal(tilt_db, tilt_spread_db) * np.arange(-1, 6)
    return _decibels(np.interp(_BANDS, np.linspace(0, BANDS - 1, 7), knots))


def _flicker(random: Generator, spread: float | Frames) -> Frames:
    return np.exp(spread * random.standard_normal((CROP, BANDS), np.float32))


def _decibels(level: float | Frames) -> Frames:
    return np.float32(10) ** (np.asarray(level, np.float32) / 10)
