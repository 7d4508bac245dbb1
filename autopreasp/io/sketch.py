"""What a recording is known by: a few numbers that change with its sound or its timing.

They stay the same when it is renamed, made louder, resampled, or saved in another lossless format.
"""

from base64 import b64decode, b64encode
from hashlib import shake_128

import numpy as np

from autopreasp.io.sound import Recording

_PROBE_MS, _MOST_PROBES, _NUMBERS = 250, 64, 16
_SAME_LENGTH_MS = 1
_AUDIBLE = 0.15  # of the loudest probe; quieter ones are mostly noise and rounding
_ALIKE = 0.9  # as a cosine: the same sound gives over 0.99, and another about 0.2
_MOST_CHANGED = 0.05  # of the probes, as where a name was bleeped out
_SIGNS = np.unpackbits(np.frombuffer(shake_128(b"autopreasp").digest(_PROBE_MS * _NUMBERS // 8), np.uint8))
_PROJECTION = (2.0 * _SIGNS - 1).reshape(_PROBE_MS, _NUMBERS).astype(np.float32)


def length_ms(sketch: str) -> int:
    return int(sketch.partition(":")[0])


def sketch_of(recording: Recording) -> str:
    """Its length, and random projections of the waveform below 500 Hz in up to 64 evenly spread stretches."""
    length = round(1000 * recording.length / recording.rate)
    count = max(length // _PROBE_MS, 1)
    steps = np.arange(_PROBE_MS + 2) * (recording.rate / 1000)
    probes = []
    for block in range(count) if count <= _MOST_PROBES else np.linspace(0, count - 1, _MOST_PROBES).round():
        edges = np.rint(block * _PROBE_MS * recording.rate / 1000 + steps).astype(int)
        frames = recording.frames(int(edges[0]), min(int(edges[-1]), recording.length))
        sums = np.zeros((edges[-1] - edges[0], recording.channels), np.float32)
        sums[: len(frames)] = frames
        means = np.add.reduceat(sums, edges[:-1] - edges[0]) / (edges[1:] - edges[:-1])[:, None]
        probes.append((means[1:] - means[:-1]).T @ _PROJECTION)
    values = np.array(probes)
    values[~np.isfinite(values)] = 0
    loudest = values[:, np.square(values).sum(axis=(0, 2)).argmax()]
    numbers = np.rint(loudest * (127 / (np.abs(loudest).max() or 1))).astype(np.int8)
    return f"{length}:{b64encode(numbers.tobytes()).decode()}"


def near_lengths(sketch: str) -> range:
    """The lengths that a sketch of the same sound can have."""
    return range(length_ms(sketch) - _SAME_LENGTH_MS, length_ms(sketch) + _SAME_LENGTH_MS + 1)


def same_sound(first: str, second: str) -> bool:
    if first == second or not first or not second:
        return bool(first) and first == second
    ours, theirs = (
        np.frombuffer(b64decode(sketch.partition(":")[2]), np.int8).reshape(-1, _NUMBERS).astype(float)
        for sketch in (first, second)
    )
    if length_ms(second) not in near_lengths(first) or len(ours) != len(theirs):
        return False
    sizes = np.linalg.norm([ours, theirs], axis=2)
    heard = (sizes > _AUDIBLE * sizes.max()).any(axis=0)
    alike = np.abs((ours * theirs).sum(axis=1)) > _ALIKE * sizes.prod(axis=0)
    return bool((heard & ~alike).sum() <= _MOST_CHANGED * heard.sum())
